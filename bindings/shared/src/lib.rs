//! The library as the Python and JavaScript packages call it: arguments come by name as text, and results go as JSON.
//!
//! Every error is a message for the package's user. The packages' own tests cover this crate.
#![expect(
    clippy::missing_errors_doc,
    reason = "every error is a bad argument, which its message names"
)]

pub mod arguments;
pub mod games;
pub mod reading;
pub mod results;
mod session;
mod tree;

pub use self::session::Session;

/// A keyword argument: its name, and its value as text.
pub type Argument = (String, String);

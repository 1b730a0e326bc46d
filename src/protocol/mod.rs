//! The messages of the line protocol, for authors of GUIs and harnesses. `protocol.md` says what each one does.
//!
//! A harness sends an engine [`Command`]s, and reads its [`Reply`]s. Each is one line: `to_string` writes it, without
//! the newline, and `parse` reads it. They work with any UGI engine, and do no input or output themselves.
//!
//! ```
//! use ninefold::engine::{Limits, Score};
//! use ninefold::game::{Position, Variant};
//! use ninefold::protocol::{Command, Reply, Setup};
//!
//! let setup = Setup::new(&Position::start(Variant::Ultimate), &["e5".parse()?]);
//! assert_eq!(Command::Position(setup).to_string(), "position startpos moves e5");
//! assert_eq!(Command::Go(Limits::default().nodes(1000)).to_string(), "go nodes 1000");
//!
//! for line in ["info depth 3 score cp -20 pv d6 b8", "bestmove d6"] {
//!     match line.parse()? {
//!         Reply::Info(info) => assert_eq!(info.score, Some(Score::Centipawns(-20))),
//!         Reply::BestMove { best, .. } => assert_eq!(best, Some("d6".parse()?)),
//!         _ => {}
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`codingame`] has the other protocol that ninefold speaks.

pub mod codingame;
mod command;
mod error;
mod go;
mod info;
mod option;
mod reply;
mod setup;

pub use self::command::{Command, Query};
pub use self::error::Error;
pub use self::info::Info;
pub use self::option::{OptionInfo, Values};
pub use self::reply::Reply;
pub use self::setup::Setup;

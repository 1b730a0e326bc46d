//! An engine for Ultimate Tic-Tac-Toe and the classic game.
//!
//! [`game`] has the rules, [`notation`] reads and writes games, [`reader`] reads files of them, [`engine`] has the searches, [`review`] judges a
//! game's moves, and [`certificate`] checks proofs. A program written against them keeps working in later releases. A
//! search needs no threads, files or clock, so the library also builds for `wasm32-unknown-unknown`.

pub mod bench;
pub mod book;
pub mod certificate;
pub mod engine;
pub mod game;
pub mod notation;
pub mod protocol;
pub mod reader;
pub mod review;
pub mod selfplay;
pub mod text;

mod eval;
mod memory;
mod names;
mod rng;
mod search;
mod solution;

pub use self::names::NameError;
#[cfg(feature = "cost-training")]
pub use self::search::solve::training as cost_training;

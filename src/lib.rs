//! An engine for Ultimate Tic-Tac-Toe and the classic game.
//!
//! [`game`] has the rules and the notation, and [`engine`] the searches. These two modules are the whole public
//! API, and a program written against them keeps working in later releases.

pub mod engine;
pub mod game;

mod analysis;
mod bench;
mod eval;
mod input;
mod lines;
#[cfg(feature = "play")]
mod play;
mod protocol;
mod rng;
mod search;
mod selfplay;
mod shard;
mod stats;
mod tournament;

// Public only so that the binary can call it: it is no part of the API.
#[doc(hidden)]
pub mod cli;

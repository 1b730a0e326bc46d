//! An engine for Ultimate Tic-Tac-Toe and the classic game.
//!
//! ```
//! use ninefold::engine::{Engine, Limits, Options};
//! use ninefold::notation::Game;
//!
//! let game: Game = "1. e5 d6".parse()?;
//! let mut engine = Engine::new(Options::default())?;
//! engine.set_position(game.end());
//! let best = engine.search(&Limits::default().nodes(10_000))?.lines[0].pv[0];
//! assert!(game.end().legal_moves().any(|mv| mv == best));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Play by the rules | [`game`] |
//! | Search or solve a position | [`engine`] |
//! | Read one game, or write it as PGN | [`notation`] |
//! | Read a file of games | [`reader`], or [`selfplay`] for the labels of training games |
//! | Judge a game's moves | [`review`] |
//! | Build or look up an opening book | [`book`] |
//! | Check a proof | [`certificate`] |
//! | Talk to any UGI engine | [`protocol`] |
//!
//! With `default-features = false`, none of the program's dependencies are compiled. A search needs no threads, files
//! or clock, so the library also builds for `wasm32-unknown-unknown`.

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

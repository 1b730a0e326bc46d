//! The rules of Ultimate Tic-Tac-Toe and the classic game, and a position's FEN.
//!
//! ```
//! use ninefold::game::{Player, Position, Variant};
//!
//! let mut position = Position::start(Variant::Ultimate);
//! position.play("e5".parse()?)?;
//! assert_eq!(position.mover(), Player::O);
//! assert_eq!(position.target(), Some(4));
//! assert_eq!(position.to_string(), "9/9/9/9/4x4/9/9/9/9 o 1 e5");
//! # Ok::<(), ninefold::game::MoveError>(())
//! ```

mod classic;
mod diagram;
mod error;
pub(crate) mod fen;
pub(crate) mod grid;
mod moves;
mod playout;
mod position;
mod rules;
mod symmetry;
mod terms;
mod ultimate;

pub use error::{PositionError, TiebreakConflict};
pub use moves::{Move, MoveError};
pub use position::Position;
pub use symmetry::Symmetry;
pub use terms::{BoardState, Outcome, Player, Tiebreak, Variant};

pub(crate) use classic::Classic;
pub(crate) use error::PositionErrorKind;
pub(crate) use moves::MoveList;
pub(crate) use playout::Playout;
pub(crate) use position::State;
pub(crate) use rules::{Game, scramble};
pub(crate) use ultimate::{Marks, Ultimate};

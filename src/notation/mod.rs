//! A position or a game from text in any notation, and a game as PGN.
//!
//! | Form | Example |
//! |---|---|
//! | A position: a FEN, or the form of ultimattt or uttt.ai | `9/9/9/9/4x4/9/9/9/9 o 1 e5` |
//! | Moves, in any [`Notation`] | `e5 d6`, `1. e5, d6 1-0` |
//! | A position, then moves | `startpos moves e5`, `fen 3/1x1/3 o moves a1` |
//! | EPD | `3/1x1/3 o bm a1; id "corner";` |
//! | PGN | `[FEN "3/1x1/3 o 1"] 1... a1 {or any corner} (1... c3) *` |
//! | A link to uttt.ai, or a line of its data sets | `https://uttt.ai/init?actions=x40o36` |
//!
//! ```
//! use ninefold::game::{Tiebreak, Variant};
//! use ninefold::notation::{self, Game, Notation};
//!
//! let game: Game = "1. e5 {the centre} d6 2. c8 *".parse()?;
//! assert_eq!(game.end().to_string(), "9/2x6/9/3o5/4x4/9/9/9/9 o 2 c8");
//!
//! let same = notation::read("40 36 5", Notation::Index, Variant::Ultimate, Tiebreak::Draw)?;
//! assert_eq!(same.moves, game.moves);
//! assert!(game.to_pgn().contains("1. e5 {the centre} 1... d6 2. c8 *"));
//! # Ok::<(), notation::Error>(())
//! ```

mod error;
mod foreign;
mod game;
mod lexer;
mod moves;
mod movetext;
mod parser;
pub(crate) mod pgn;
mod plies;
mod position;
mod setup;
mod tree;

use std::str::FromStr;

pub use self::error::{Error, Warning};
pub use self::game::Game;
pub use self::lexer::{is_blank, read_result};
pub use self::moves::Notation;
pub use self::parser::{Parser, Progress};
pub use self::tree::{Annotation, Variation};
use crate::game::{Tiebreak, Variant};

/// Reads one position or game. `variant` and `tiebreak` hold unless the text names its own, as a FEN does its game.
/// A result that fits only one tiebreak names that one.
///
/// ```
/// use ninefold::game::{Tiebreak, Variant};
/// use ninefold::notation::{Notation, read};
///
/// let game = read("1 1\n0 0", Notation::RowCol, Variant::Classic, Tiebreak::Draw)?;
/// assert_eq!(game.end().to_string(), "o2/1x1/3 x 2");
/// # Ok::<(), ninefold::notation::Error>(())
/// ```
///
/// # Errors
/// If the text is not exactly one position or game, or a move is illegal.
pub fn read(
    text: &str,
    notation: Notation,
    variant: Variant,
    tiebreak: Tiebreak,
) -> Result<Game, Error> {
    let mut parser = Parser::new(notation);
    parser.push(text);
    parser.finish(variant, tiebreak)
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser = Parser::new(Notation::default());
        parser.push(text);
        let mut game = parser.game(Variant::default())?;
        game.apply_result();
        Ok(game)
    }
}

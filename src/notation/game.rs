//! A game, with what its text says about it.

use std::str::FromStr;

use super::{Error, Notation, Warning};
use crate::game::{Move, Outcome, Player, Position, Tiebreak, Variant};

/// A position and the moves played from it. A position alone is a game of no moves.
///
/// It parses as [`read`](super::read) does in the default notation, game and tiebreak.
///
/// ```
/// use ninefold::game::{Outcome, Player};
/// use ninefold::notation::Game;
///
/// let game: Game = "[White \"one\"]\n[Round \"3\"]\n\n1. e5 d6 0-1".parse()?;
/// assert_eq!((game.name(Player::X), game.name(Player::O)), (Some("one"), None));
/// assert_eq!(game.tag("round"), Some("3"));
/// assert_eq!(game.result, Some(Outcome::OWins));
/// assert_eq!(game.positions().count(), 3);
/// # Ok::<(), ninefold::notation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The position before the first move.
    pub start: Position,
    /// The moves, each legal in its turn.
    pub moves: Vec<Move>,
    /// The result as it is stated. A game lost on time has one that its moves do not show.
    pub result: Option<Outcome>,
    /// PGN's tags or EPD's operations, as names and values in their order.
    pub tags: Vec<(String, String)>,
    /// Why the text may mean another game.
    pub warnings: Vec<Warning>,
}

impl Game {
    /// A game of legal moves, with no result or tags.
    pub fn new(start: Position, moves: Vec<Move>) -> Self {
        Self { start, moves, result: None, tags: Vec::new(), warnings: Vec::new() }
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start), move |&(mut position)| {
            position.play(*moves.next()?).ok().map(|()| position)
        })
    }

    /// The position after the last move.
    pub fn end(&self) -> Position {
        self.positions().last().unwrap_or(self.start)
    }

    /// A tag's value, by its name in any letter case. PGN's `?` for an unknown value gives `None`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// Who played a side: X is PGN's `White`, and O its `Black`. The tags `X` and `O` are read too.
    pub fn name(&self, player: Player) -> Option<&str> {
        [["X", "White"], ["O", "Black"]][player.index()].into_iter().find_map(|tag| self.tag(tag))
    }
}

pub(super) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = tags.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name))?;
    (!["", "?", "??"].contains(&value.as_str())).then_some(value)
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        super::read(text, Notation::default(), Variant::default(), Tiebreak::default())
    }
}

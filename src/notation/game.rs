//! A game, with what its text says about it.

use super::tree::{self, Annotation};
use super::{Error, Warning};
use crate::game::{Move, Outcome, Player, Position, Tiebreak};

/// A position and the tree of moves played from it. A position alone is a game of no moves.
///
/// It parses as [`read`](super::read) does in the default notation and game. Its start
/// [states](Position::stated_tiebreak) a tiebreak only if the text does.
///
/// ```
/// use ninefold::game::{Outcome, Player};
/// use ninefold::notation::Game;
///
/// let game: Game = "[White \"one\"]\n[Round \"3\"]\n\n1. e5! d6 (1... e6 {sharper}) 0-1".parse()?;
/// assert_eq!((game.name(Player::X), game.name(Player::O)), (Some("one"), None));
/// assert_eq!(game.tag("round"), Some("3"));
/// assert_eq!(game.result, Some(Outcome::OWins));
/// assert_eq!(game.positions().count(), 3);
/// assert_eq!(game.annotations[0].glyphs, [1]);
/// assert_eq!(game.annotations[1].variations[0].annotations[0].comment, "sharper");
/// # Ok::<(), ninefold::notation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The position before the first move.
    pub start: Position,
    /// The main line's moves, each legal in its turn.
    pub moves: Vec<Move>,
    /// The result as it is stated. A game lost on time has one that its moves do not show.
    pub result: Option<Outcome>,
    /// PGN's tags or EPD's operations, as names and values in their order.
    pub tags: Vec<(String, String)>,
    /// Why the text may mean another game.
    pub warnings: Vec<Warning>,
    /// The comment before the first move, or nothing.
    pub comment: String,
    /// The glyphs, comments and variations of each move, up to the last move that has any.
    pub annotations: Vec<Annotation>,
    /// The details of [`Warning::Variation`].
    pub(crate) unplayable: Vec<String>,
}

impl Game {
    /// A game of legal moves, with no result or tags.
    pub fn new(start: Position, moves: Vec<Move>) -> Self {
        Self {
            start,
            moves,
            result: None,
            tags: Vec::new(),
            warnings: Vec::new(),
            comment: String::new(),
            annotations: Vec::new(),
            unplayable: Vec::new(),
        }
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        tree::positions(self.start, &self.moves)
    }

    /// The position after the last move.
    pub fn end(&self) -> Position {
        self.positions().last().unwrap_or(self.start)
    }

    /// Every variation, in the order of PGN: the number of moves before it, and all the moves from the start to its end.
    ///
    /// ```
    /// let game: ninefold::notation::Game = "1. e5 d6 (1... e6 2. e9 (2. d9))".parse()?;
    /// assert_eq!(format!("{:?}", game.branches()), "[(1, [e5, e6, e9]), (2, [e5, e6, d9])]");
    /// # Ok::<(), ninefold::notation::Error>(())
    /// ```
    pub fn branches(&self) -> Vec<(usize, Vec<Move>)> {
        let mut branches = Vec::new();
        add_branches(0, &self.moves, &self.annotations, &mut branches);
        branches
    }

    /// Checks a game that was not read from text.
    ///
    /// # Errors
    /// If a move of the main line or of a variation is illegal.
    pub fn check(&self) -> Result<(), Error> {
        self.branches().iter().map(|(_, path)| path).chain([&self.moves]).try_for_each(|path| {
            let mut position = self.start;
            (1..).zip(path).try_for_each(|(ply, &mv)| {
                position.play(mv).map_err(|cause| Error::Move(ply, cause))
            })
        })
    }

    /// Compares the stated result with the moves, as reading a game does. If no tiebreak is stated and the result fits
    /// only one, the game takes that one. If the result contradicts the moves, the game gets [`Warning::Result`].
    pub fn apply_result(&mut self) {
        let Some(result) = self.result else { return };
        let end = self.end();
        let fits = |tiebreak| {
            end.under(tiebreak).is_ok_and(|end| end.outcome().is_none_or(|own| own == result))
        };
        match (fits(Tiebreak::Draw), fits(Tiebreak::Count)) {
            (true, true) => {}
            (true, false) => self.start = self.start.with_tiebreak(Tiebreak::Draw),
            (false, true) => self.start = self.start.with_tiebreak(Tiebreak::Count),
            (false, false) if self.warnings.contains(&Warning::Result) => {}
            (false, false) => self.warnings.push(Warning::Result),
        }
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

/// Adds the variations of a line that has `shared` moves of `path` before it.
fn add_branches(
    shared: usize,
    path: &[Move],
    annotations: &[Annotation],
    branches: &mut Vec<(usize, Vec<Move>)>,
) {
    for (index, annotation) in annotations.iter().enumerate().take(path.len() - shared) {
        for variation in &annotation.variations {
            let branch = [&path[..shared + index], &variation.moves].concat();
            branches.push((shared + index, branch.clone()));
            add_branches(shared + index, &branch, &variation.annotations, branches);
        }
    }
}

/// `Tie-break` and `Set_Up` are `Tiebreak` and `SetUp`.
pub(super) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = tags.iter().find(|(tag, _)| letters(tag).eq(letters(name)))?;
    (!["", "?", "??"].contains(&value.as_str())).then_some(value)
}

/// What tells a tag's name from others.
pub(super) fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}

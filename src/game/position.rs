//! A position of either game, as users see it.

use std::hash::{Hash, Hasher};

use super::error::{PositionErrorKind, TiebreakConflict};
use super::grid::{self, Mask};
use super::ultimate::Marks;
use super::{
    BoardState, Classic, Game, Move, MoveError, Outcome, Player, Symmetry, Tiebreak, Ultimate,
    Variant,
};

/// The rules' view of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum State {
    Ultimate(Ultimate),
    Classic(Classic),
}

/// Evaluates an expression on the state of either game.
macro_rules! on_state {
    ($position:expr, $state:ident => $expression:expr) => {
        match &$position.state {
            State::Ultimate($state) => $expression,
            State::Classic($state) => $expression,
        }
    };
}

/// A valid position of either game, with the rules that it is played under.
///
/// It prints as a FEN. It parses from a FEN or from the notations of ultimattt and uttt.ai, under [`Tiebreak::Draw`].
/// Serde keeps the tiebreak too:
///
/// ```
/// use ninefold::game::{Position, Tiebreak, Variant};
///
/// let position = Position::start(Variant::Ultimate).with_tiebreak(Tiebreak::Count);
/// let json = serde_json::to_string(&position)?;
/// assert_eq!(json, r#"{"fen":"9/9/9/9/9/9/9/9/9 x 1 0000","tiebreak":"count"}"#);
/// assert_eq!(serde_json::from_str::<Position>(&json)?, position);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Eq)]
pub struct Position {
    state: State,
    last_move: Option<Move>,
    move_number: u32,
    /// Whether the tiebreak was chosen, and is not merely the default. Comparisons ignore it.
    states_tiebreak: bool,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (self.state, self.last_move, self.move_number)
            == (other.state, other.last_move, other.move_number)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.state, self.last_move, self.move_number).hash(hasher);
    }
}

impl Position {
    /// The empty board, under [`Tiebreak::Draw`].
    pub fn start(variant: Variant) -> Self {
        let state = match variant {
            Variant::Ultimate => State::Ultimate(Ultimate::START),
            Variant::Classic => State::Classic(Classic::START),
        };
        Self::new(state, None)
    }

    fn new(state: State, last_move: Option<Move>) -> Self {
        Self { state, last_move, move_number: 1, states_tiebreak: false }
    }

    /// The position with these marks. Its move number follows from O's marks.
    pub(crate) fn set_up(
        variant: Variant,
        marks: Marks,
        mover: Player,
        last_move: Option<Move>,
    ) -> Result<Self, PositionErrorKind> {
        let state = match variant {
            Variant::Ultimate => {
                State::Ultimate(Ultimate::new(marks, mover, last_move.map(Move::cell))?)
            }
            Variant::Classic => State::Classic(Classic::new(marks[Move::CLASSIC_BOARD], mover)?),
        };
        let position = Self::new(state, last_move);
        match last_move {
            Some(mv) if position.mark(mv) != Some(mover.opponent()) => {
                Err(PositionErrorKind::LastMove(mv))
            }
            _ => Ok(position.with_move_number(position.mark_count_of(Player::O) + 1)),
        }
    }

    /// A position with this state, for a message. Its last move is one that could have led there.
    pub(crate) fn of(state: &Ultimate) -> Self {
        let position = Self::new(State::Ultimate(*state), None);
        let last_move = Move::all().find(|&mv| {
            position.mark(mv) == Some(state.mover().opponent())
                && state.sent_to(mv.cell()) == state.playable()
        });
        Self { last_move, move_number: position.mark_count_of(Player::O) + 1, ..position }
    }

    pub(super) fn with_move_number(self, move_number: u32) -> Self {
        Self { move_number, ..self }
    }

    /// The same position under this tiebreak, whatever it stated before. A classic position has none, and stays as it is.
    #[must_use]
    pub fn with_tiebreak(self, tiebreak: Tiebreak) -> Self {
        match self.state {
            State::Ultimate(state) => Self {
                state: State::Ultimate(state.with_tiebreak(tiebreak)),
                states_tiebreak: true,
                ..self
            },
            State::Classic(_) => self,
        }
    }

    /// The position under a tiebreak that a user has stated elsewhere, such as a flag or an engine's option.
    ///
    /// ```
    /// use ninefold::game::{Position, Tiebreak, Variant};
    ///
    /// let position = Position::start(Variant::Ultimate);
    /// assert_eq!(position.stated_tiebreak(), None);
    /// let position = position.under(Tiebreak::Count)?;
    /// assert_eq!(position.stated_tiebreak(), Some(Tiebreak::Count));
    /// assert!(position.under(Tiebreak::Draw).is_err());
    /// # Ok::<(), ninefold::game::TiebreakConflict>(())
    /// ```
    ///
    /// # Errors
    /// If the position already states another tiebreak.
    pub fn under(self, tiebreak: Tiebreak) -> Result<Self, TiebreakConflict> {
        match self.stated_tiebreak() {
            Some(own) if own != tiebreak => Err(TiebreakConflict { own, given: tiebreak }),
            _ => Ok(self.with_tiebreak(tiebreak)),
        }
    }

    /// The tiebreak, if the position was given one. `None` for the start and for a bare FEN, which only have the default.
    pub fn stated_tiebreak(&self) -> Option<Tiebreak> {
        self.states_tiebreak.then(|| self.tiebreak())
    }

    /// The game that this is a position of.
    pub fn variant(&self) -> Variant {
        match self.state {
            State::Ultimate(_) => Variant::Ultimate,
            State::Classic(_) => Variant::Classic,
        }
    }

    /// What decides a game with no line.
    pub fn tiebreak(&self) -> Tiebreak {
        match self.state {
            State::Ultimate(state) => state.tiebreak(),
            State::Classic(_) => Tiebreak::Draw,
        }
    }

    /// The side to move; in a finished game, the side that would be next.
    pub fn mover(&self) -> Player {
        on_state!(self, state => state.mover())
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        on_state!(self, state => state.outcome())
    }

    /// The legal moves, in their sort order: none in a finished game.
    pub fn moves(&self) -> Vec<Move> {
        self.legal_moves().collect()
    }

    /// The same moves as [`Position::moves`], without allocating.
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = Move> + Clone + use<> {
        on_state!(self, state => state.moves()).into_iter()
    }

    /// The move that led here, where it is known.
    pub fn last_move(&self) -> Option<Move> {
        self.last_move
    }

    /// The move number, which starts at 1 and grows after each move of O.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// The board that the mover is sent to: `None` on a free move, in a finished game and in the classic game.
    pub fn target(&self) -> Option<usize> {
        let State::Ultimate(state) = self.state else { return None };
        self.last_move.map(Move::cell).filter(|&board| grid::contains(state.playable(), board))
    }

    /// Whose mark is in a cell.
    pub fn mark(&self, cell: Move) -> Option<Player> {
        [Player::X, Player::O]
            .into_iter()
            .find(|&player| grid::contains(self.marks(player, cell.board()), cell.cell()))
    }

    /// How many cells hold a mark.
    pub fn mark_count(&self) -> usize {
        (self.mark_count_of(Player::X) + self.mark_count_of(Player::O)) as usize
    }

    /// The nine small boards in reading order; in the classic game, the cells.
    pub fn boards(&self) -> [BoardState; 9] {
        std::array::from_fn(|place| match self.state {
            State::Ultimate(state) => state.board_state(place),
            State::Classic(_) => match self.mark(Move::at(Move::CLASSIC_BOARD, place)) {
                Some(Player::X) => BoardState::X,
                Some(Player::O) => BoardState::O,
                None => BoardState::Open,
            },
        })
    }

    /// The three of [`Position::boards`] that won the game, if a line did.
    pub fn winning_line(&self) -> Option<[usize; 3]> {
        let winner = self.outcome()?.winner()?;
        let line = grid::first_line(match self.state {
            State::Ultimate(state) => state.won(winner),
            State::Classic(state) => state.marks(winner),
        })?;
        let mut places = grid::places(line);
        Some([places.next()?, places.next()?, places.next()?])
    }

    /// Whether the mark counts do not fit the side to move, as in a composed puzzle.
    pub fn is_composed(&self) -> bool {
        self.mark_count_of(Player::X)
            != self.mark_count_of(Player::O) + u32::from(self.mover() == Player::O)
    }

    /// Reads a move and checks that it is legal here.
    ///
    /// # Errors
    /// If the text is no move of this game, or the move is illegal.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let mv = text.parse()?;
        if self.variant() == Variant::Classic && !text.ends_with(|last: char| last.is_ascii_digit())
        {
            return Err(MoveError::Unreadable(text.into()));
        }
        self.check(mv).map(|()| mv)
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is illegal. The position then stays as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.check(mv)?;
        self.move_number = self.move_number.saturating_add(u32::from(self.mover() == Player::O));
        self.last_move = Some(mv);
        self.state = match self.state {
            State::Ultimate(state) => State::Ultimate(state.after(mv)),
            State::Classic(state) => State::Classic(state.after(mv)),
        };
        Ok(())
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(mut self, mv: Move) -> Self {
        self.play(mv).expect("the move is legal");
        self
    }

    /// A move that wins the game at once.
    pub(crate) fn winning_move(&self) -> Option<Move> {
        on_state!(self, state => state.winning_move())
    }

    /// The number of move sequences of exactly `depth` plies.
    pub fn perft(&self, depth: u32) -> u64 {
        self.perft_while(depth, &|| true).unwrap_or_default()
    }

    /// As [`Position::perft`], but gives up soon after `keep_going` says no.
    ///
    /// ```
    /// let position = ninefold::game::Position::start(Default::default());
    /// assert_eq!(position.perft_while(9, &|| false), None);
    /// ```
    pub fn perft_while(&self, depth: u32, keep_going: &impl Fn() -> bool) -> Option<u64> {
        on_state!(self, state => state.perft(depth, keep_going))
    }

    /// Checks that a move is legal.
    ///
    /// ```
    /// use ninefold::game::{MoveError, Position};
    ///
    /// let position: Position = "3/1x1/3 o".parse()?;
    /// assert!(matches!(position.check("b2".parse()?), Err(MoveError::Taken(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Why it is not.
    pub fn check(&self, mv: Move) -> Result<(), MoveError> {
        if on_state!(self, state => state.is_legal(mv)) {
            return Ok(());
        }
        Err(match (self.state, self.target()) {
            (State::Classic(_), _) if mv.board() != Move::CLASSIC_BOARD => MoveError::OffBoard(mv),
            _ if self.outcome().is_some() => MoveError::GameOver(mv),
            _ if self.mark(mv).is_some() => MoveError::Taken(mv),
            (State::Ultimate(state), Some(target)) if grid::contains(state.open(), mv.board()) => {
                MoveError::WrongBoard(mv, target)
            }
            _ => MoveError::ClosedBoard(mv),
        })
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// A 64-bit hash of all that bears on the rest of the game. It may change between releases.
    ///
    /// ```
    /// use ninefold::game::Position;
    ///
    /// let [early, late] = ["3/1x1/3 o 1", "3/1x1/3 o 9"].map(|fen| fen.parse::<Position>().unwrap());
    /// assert_eq!(early.key(), late.key());
    /// ```
    pub fn key(&self) -> u64 {
        on_state!(self, state => state.key())
    }

    /// The one image that stands for all of a position's reflections and rotations, and a [`Symmetry`] that gives it.
    pub fn canonical(&self) -> (Self, Symmetry) {
        // Images with one key may still differ in closed boards and in the last move.
        let order = |image: &Self| {
            let marks: Marks = std::array::from_fn(|board| {
                [Player::X, Player::O].map(|player| image.marks(player, board))
            });
            (image.key(), marks, image.last_move)
        };
        let images = Symmetry::all().map(|symmetry| (self.transformed(symmetry), symmetry));
        images
            .min_by_key(|(image, _)| order(image))
            .unwrap_or_else(|| unreachable!("there are eight"))
    }

    /// The other moves that are mirror images of a move here, and so have the same value. They are sorted.
    ///
    /// ```
    /// let position: ninefold::game::Position = "3/1x1/3 o".parse()?;
    /// assert_eq!(format!("{:?}", position.mirror_images("a1".parse()?)), "[a3, c3, c1]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mirror_images(&self, mv: Move) -> Vec<Move> {
        let own = Symmetry::all().filter(|&turn| self.transformed(turn).key() == self.key());
        let images = own.map(|symmetry| symmetry.apply(mv, self.variant()));
        let mut others: Vec<Move> = images.filter(|&image| image != mv).collect();
        others.sort_unstable();
        others.dedup();
        others
    }

    /// The position's image under a [`Symmetry`].
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let state = match self.state {
            State::Ultimate(state) => State::Ultimate(state.transformed(symmetry)),
            State::Classic(state) => State::Classic(state.transformed(symmetry)),
        };
        let last_move = self.last_move.map(|mv| symmetry.apply(mv, self.variant()));
        Self { state, last_move, ..*self }
    }

    fn marks(&self, player: Player, board: usize) -> Mask {
        match self.state {
            State::Ultimate(state) => state.marks(player, board),
            State::Classic(state) if board == Move::CLASSIC_BOARD => state.marks(player),
            State::Classic(_) => 0,
        }
    }

    fn mark_count_of(&self, player: Player) -> u32 {
        (0..9).map(|board| u32::from(grid::count(self.marks(player, board)))).sum()
    }
}

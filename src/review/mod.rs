//! Game review: what each move cost, a label for it, and the reasons.
//!
//! A game is evaluated from its end backwards: by the solver as far back as it can prove, and by a search before that.
//! Under node and depth limits a review repeats exactly, and a game's mirror image gets the mirror image of its review.
//!
//! ```
//! use ninefold::engine::{Limits, Options};
//! use ninefold::game::{Position, Variant};
//! use ninefold::review::{Game, Label, ReasonKind, Reviewer};
//!
//! let moves: Result<Vec<_>, _> = "a3 b2 c1 c3 a1 a2 b1".split(' ').map(str::parse).collect();
//! let game = Game::new(Position::start(Variant::Classic), moves?);
//! let review = Reviewer::new(Options::default())?.review(&game, &Limits::default())?;
//!
//! let error = &review.moves[3];
//! assert_eq!((error.label, error.before, error.after), (Label::Blunder, 0.5, 0.0));
//! assert!(error.before_proven && error.after_proven);
//! assert_eq!(error.reasons[0].kind, ReasonKind::DoubleThreat);
//! assert_eq!(error.refutation[0].to_string(), "a1");
//! assert_eq!(review.summary.o.blunders, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod evaluation;
mod evaluator;
mod explainer;
mod label;
mod reason;
mod report;
mod variation;

use std::collections::HashSet;

use thiserror::Error;

use self::evaluation::Evaluation;
use self::evaluator::GameEvaluator;
use self::explainer::Explainer;
pub use self::label::Label;
pub use self::reason::{Reason, ReasonKind};
pub use self::report::{ErrorCounts, MoveReview, Review, Summary};
use crate::engine::{self, Control, Engine, Level, Limits, Network, Options, Search};
use crate::game::{Move, MoveError, Position, Symmetry, Variant};

/// A game to review.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The first position. Its game and tiebreak are the review's.
    pub start: Position,
    /// The moves from there. They need not reach the end.
    pub moves: Vec<Move>,
    /// How many of the first moves were given to the players, as in a match. They get [`Label::Opening`].
    pub opening: usize,
}

impl Game {
    /// A game whose players chose every move.
    pub fn new(start: Position, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { start, moves: moves.into_iter().collect(), opening: 0 }
    }

    /// The start, then the position after each move.
    fn positions(&self) -> Result<Vec<Position>, Error> {
        let (mut position, mut positions) = (self.start, vec![self.start]);
        for (&mv, ply) in self.moves.iter().zip(1..) {
            position.play(mv).map_err(|cause| Error::IllegalMove { ply, cause })?;
            positions.push(position);
        }
        Ok(positions)
    }

    /// The symmetry that maps this game and each of its images to one and the same game.
    fn canonical_symmetry(&self) -> Symmetry {
        let (canonical, first) = self.start.canonical();
        let images = |&symmetry: &Symmetry| -> Vec<Move> {
            self.moves.iter().map(|&mv| symmetry.apply(mv, self.start.variant())).collect()
        };
        let fitting =
            Symmetry::all().filter(|&symmetry| self.start.transformed(symmetry) == canonical);
        fitting.min_by_key(images).unwrap_or(first)
    }
}

/// Why a game has no review.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// One of its moves is illegal.
    #[error("ply {ply}: {cause}")]
    #[non_exhaustive]
    IllegalMove {
        /// Which, counted from 1.
        ply: usize,
        /// Why.
        cause: MoveError,
    },
    /// [`Control::stop`] was called.
    #[error("the review was stopped")]
    Stopped,
    /// The engine refused the options or the limits.
    #[error(transparent)]
    Engine(#[from] engine::Error),
}

/// Reviews games, each with no memory of the last. It holds two tables of `Hash`: the search's and the solver's.
#[derive(Debug)]
pub struct Reviewer {
    options: Options,
    searcher: Engine,
    solver: Engine,
}

impl Reviewer {
    /// The nodes for each search, where the limits would end none.
    pub const DEFAULT_NODES: u64 = 100_000;

    /// A reviewer with these options. Those that weaken the engine, `MultiPV` and `OwnBook` have no effect.
    ///
    /// # Errors
    /// As [`Engine::new`].
    pub fn new(options: Options) -> Result<Self, Error> {
        Ok(Self {
            searcher: Engine::new(options.clone())?,
            solver: Engine::new(options.clone())?,
            options,
        })
    }

    /// Sets the options for later reviews. If the engine refuses one, the next review returns that error.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Uses a network from memory, as [`Engine::set_network`] does.
    pub fn set_network(&mut self, network: Network) {
        self.searcher.set_network(network.clone());
        self.solver.set_network(network);
    }

    /// Reviews a game. `limits` are for each search, and the solver's limits are multiples of them.
    ///
    /// # Errors
    /// If a move is illegal, or the engine refuses the options or the limits.
    pub fn review(&mut self, game: &Game, limits: &Limits) -> Result<Review, Error> {
        self.review_with(game, limits, &Control::default(), |_| {})
    }

    /// As [`Reviewer::review`], under a control. After each move, `on_progress` is told how many are done.
    ///
    /// ```
    /// use ninefold::engine::{Control, Limits, Options};
    /// use ninefold::game::{Position, Variant};
    /// use ninefold::review::{Error, Game, Reviewer};
    ///
    /// let game = Game::new(Position::start(Variant::Ultimate), ["e5".parse()?, "d6".parse()?]);
    /// let (limits, control) = (Limits::default().nodes(500), Control::default());
    /// let mut reviewer = Reviewer::new(Options::default())?;
    /// let review = reviewer.review_with(&game, &limits, &control, |done| {
    ///     assert_eq!(done, 1);
    ///     control.stop();
    /// });
    /// assert!(matches!(review, Err(Error::Stopped)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Reviewer::review`], and [`Error::Stopped`].
    pub fn review_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_progress: impl FnMut(usize),
    ) -> Result<Review, Error> {
        // The search does not treat mirror images alike, so it sees only the canonical image.
        let (positions, symmetry) = (game.positions()?, game.canonical_symmetry());
        let images: Vec<_> =
            positions.iter().map(|position| position.transformed(symmetry)).collect();
        let variant = game.start.variant();
        let to_game = |mv| symmetry.inverse().apply(mv, variant);
        let line_in_game = |line: &[Move]| line.iter().copied().map(to_game).collect();

        self.new_game(&game.start)?;
        let mut evaluator =
            GameEvaluator::new(&mut self.searcher, &mut self.solver, limits, control)?;
        let mut best = evaluator.position(&images[game.moves.len()])?;
        let mut moves = Vec::new();
        for (index, &mv) in game.moves.iter().enumerate().rev() {
            let played = best.before(symmetry.apply(mv, variant));
            best = evaluator.best_move(&images[index], &played)?;
            let label =
                if index < game.opening { Label::Opening } else { Label::of(&played, &best) };
            let explainer = Explainer::new(&images[index], symmetry.inverse(), &played, &best);
            let mut reasons = explainer.reasons(label);
            if let Some((praise, alternatives)) = explainer.sacrifice(label)
                && label::is_needed(&played, &evaluator.best_of(&images[index], &alternatives)?)
            {
                reasons.push(praise);
            }
            let has_better = !matches!(label, Label::Best | Label::Opening);
            let thousandths = |value: &Evaluation| libm::round(1000.0 * value.score) / 1000.0;
            moves.push(MoveReview {
                ply: index + 1,
                number: positions[index].move_number(),
                side: positions[index].mover(),
                played: mv,
                before: thousandths(&best),
                after: thousandths(&played),
                before_proven: best.is_proven,
                after_proven: played.is_proven,
                label,
                better: has_better.then(|| to_game(best.pv[0])),
                pv: line_in_game(if has_better { &best.pv } else { &played.pv }),
                refutation: line_in_game(if label.is_error() { &played.pv[1..] } else { &[] }),
                missed_win: has_better && label::misses_win(&played, &best),
                reasons,
                reached: positions[index + 1],
            });
            on_progress(moves.len());
        }
        moves.reverse();
        drop_repeated_sacrifices(&mut moves);
        Ok(Review::new(moves))
    }

    fn new_game(&mut self, start: &Position) -> Result<(), Error> {
        let mut options = self.options.clone();
        (options.game, options.tiebreak) = (start.variant(), start.tiebreak());
        (options.level, options.multi_pv, options.own_book) = (Level::Expert, 1, false);
        options.skill = Options::default().skill;
        // The classic policy has no score.
        if options.game == Variant::Classic {
            options.search = Search::AlphaBeta;
        }
        for engine in [&mut self.searcher, &mut self.solver] {
            engine.configure(options.clone())?;
            engine.new_game();
        }
        Ok(())
    }
}

/// A board is sacrificed once, however often it is offered again.
fn drop_repeated_sacrifices(moves: &mut [MoveReview]) {
    let mut offered = HashSet::new();
    for MoveReview { side, reasons, .. } in moves {
        reasons.retain(|reason| {
            reason.kind != ReasonKind::Sacrifice || offered.insert((*side, reason.text.clone()))
        });
    }
}

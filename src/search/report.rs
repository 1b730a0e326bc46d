//! What a search says.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::eval;
use crate::game::{Move, Position};
use crate::solution::Solution;

/// The value of a line for the side to move.
///
/// ```
/// use ninefold::engine::Score;
///
/// assert_eq!(serde_json::to_string(&[Score::Centipawns(35), Score::Mate(-2)])?, r#"[{"cp":35},{"mate":-2}]"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// 400·log10(p / (1 − p)) for an expected score p.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// A proven end within this many of the mover's own moves: negative when the mover loses.
    Mate(i32),
}

impl Score {
    /// A proven end within `plies`.
    pub(crate) fn mate(wins: bool, plies: u32) -> Self {
        let moves = plies.div_ceil(2) as i32;
        Self::Mate(if wins { moves } else { -moves })
    }

    /// The expected score: 0 for a certain loss, 1 for a certain win.
    ///
    /// `Mate(0)` gives 0, though under the count rule the mover may have won a finished game: read the line's `wdl`.
    pub fn expected(self) -> f64 {
        match self {
            Self::Centipawns(value) => eval::expected_score(value),
            Self::Mate(moves) => f64::from(moves > 0),
        }
    }
}

/// The mover's chances, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wdl {
    /// Of winning.
    pub win: u16,
    /// Of drawing.
    pub draw: u16,
    /// Of losing.
    pub loss: u16,
}

impl Wdl {
    /// The chances for an expected score p: P(draw) = drawishness · 2 · min(p, 1 − p), and P(win) = p − P(draw) / 2.
    pub(crate) fn new(score: Score, drawishness: f64) -> Self {
        let expected = score.expected();
        let half_draw = drawishness * expected.min(1.0 - expected);
        let win = libm::round(1000.0 * (expected - half_draw)) as u16;
        let loss = (libm::round(1000.0 * (1.0 - expected - half_draw)) as u16).min(1000 - win);
        Self { win, draw: 1000 - win - loss, loss }
    }
}

/// A root move, with what the search expects of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// Its value.
    pub score: Score,
    /// Its chances.
    pub wdl: Wdl,
    /// The principal variation: the move, then the best play found for both sides.
    pub pv: Vec<Move>,
    /// For MCTS, the simulations that went through the move.
    pub visits: Option<u64>,
}

impl Line {
    /// The mover's value of a finished game, as a line with no moves.
    ///
    /// ```
    /// let line = ninefold::engine::Line::of_finished(&"xxx/oo1/3 o".parse()?).unwrap();
    /// assert_eq!((line.wdl.loss, line.pv.len()), (1000, 0));
    /// # Ok::<(), ninefold::game::PositionError>(())
    /// ```
    pub fn of_finished(position: &Position) -> Option<Self> {
        let Some(winner) = position.outcome()?.winner() else {
            return Some(Self::proven_draw(Vec::new()));
        };
        let win = if winner == position.mover() { 1000 } else { 0 };
        let wdl = Wdl { win, draw: 0, loss: 1000 - win };
        Some(Self { wdl, ..Self::new(Score::Mate(0), Vec::new()) })
    }

    /// A line that knows nothing about draws.
    pub(crate) fn new(score: Score, pv: Vec<Move>) -> Self {
        Self::with_drawishness(score, pv, eval::expected_score(eval::UNKNOWN_DRAWISHNESS))
    }

    pub(crate) fn with_drawishness(score: Score, pv: Vec<Move>, drawishness: f64) -> Self {
        Self { score, wdl: Wdl::new(score, drawishness), pv, visits: None }
    }

    pub(crate) fn proven_draw(pv: Vec<Move>) -> Self {
        Self {
            score: Score::Centipawns(0),
            wdl: Wdl { win: 0, draw: 1000, loss: 0 },
            pv,
            visits: None,
        }
    }
}

/// The state of a search, as it goes on or at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The nominal depth in plies: at most what the game can still last. Some lines are searched less deep, and some deeper.
    pub depth: u32,
    /// The selective depth: the deepest ply reached, and at least `depth`. No line is longer.
    pub seldepth: u32,
    /// The nodes searched.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// The best lines, best first: none in a finished game.
    pub lines: Vec<Line>,
    /// The exact value, in the final report of a solve.
    pub solution: Option<Solution>,
    /// For MCTS, every move that it chose among, in their sort order, with the simulations that went through it.
    /// Those of earlier searches count if their tree was kept. Mirror images share theirs evenly. Other searches leave it empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub visits: Vec<(Move, u64)>,
}

impl Report {
    /// The report with its depths as they are defined. An iteration's number may pass the end of the game, and a
    /// line may be completed from an earlier search.
    pub(crate) fn with_bounded_depths(self, plies_left: u8) -> Self {
        let depth = self.depth.min(plies_left.into());
        let lengths = self.lines.iter().map(|line| line.pv.len() as u32);
        let seldepth = lengths.fold(self.seldepth.max(depth), u32::max);
        Self { depth, seldepth, ..self }
    }

    /// The move to play: `None` in a finished game.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.pv.first().copied()
    }

    /// The reply that the search expects.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.pv.get(1).copied()
    }

    /// The speed of the search.
    ///
    /// ```
    /// assert_eq!(ninefold::engine::Report::default().nodes_per_second(), 0);
    /// ```
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }
}

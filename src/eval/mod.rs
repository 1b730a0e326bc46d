//! Static evaluation: the value of a position, without searching.

mod calibration;
mod handcrafted;
mod nnue;
mod noisy;
pub mod simd;

pub use calibration::Calibration;
pub use handcrafted::Handcrafted;
pub use nnue::{Model, NetworkError, Nnue};
pub use noisy::Noisy;

use crate::game::{Classic, Game, Move};

/// The largest size of an evaluation, in centipawns. Proven results lie beyond it.
pub const MAX_VALUE: i32 = 3000;
pub const MAX_UNCERTAINTY: i32 = 511;
/// The [`WdlEval::drawishness`] that makes the three results of a level position equally likely.
pub const UNKNOWN_DRAWISHNESS: i32 = -120;

/// A position's value, and how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticEval {
    /// The mover's value in centipawns: 400·log10 of the odds, within [`MAX_VALUE`].
    pub value: i32,
    /// How many centipawns a short search is expected to move the value by: from 1 to [`MAX_UNCERTAINTY`].
    pub uncertainty: i32,
}

/// A position's value and its chance of a draw, in whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WdlEval {
    /// As [`StaticEval::value`].
    pub value: i32,
    /// 400·log10(d / (1 − d)), where P(draw) = d · 2 · min(p, 1 − p) for an expected score p.
    pub drawishness: i32,
}

/// What a search knows of the game beyond its rules.
pub trait Evaluator<G: Game>: Send {
    /// Whether its values and policy are good enough to prune and reduce by.
    const SELECTIVE: bool = false;

    /// The static evaluation of an unfinished position.
    fn evaluate(&mut self, state: &G) -> StaticEval;

    /// The value and the drawishness of an unfinished position, for the price of one.
    fn evaluate_wdl(&mut self, state: &G) -> WdlEval {
        WdlEval { value: self.evaluate(state).value, drawishness: UNKNOWN_DRAWISHNESS }
    }

    /// The calibration under this position's rules.
    fn calibration(&self, _state: &G) -> Calibration {
        Calibration::NONE
    }

    /// Gives each legal move its policy logit, in hundredths. It is cheapest just after `evaluate`.
    fn policy(&mut self, state: &G, moves: &mut [(i32, Move)]);
}

impl<G: Game, E: Evaluator<G>> Evaluator<G> for &mut E {
    const SELECTIVE: bool = E::SELECTIVE;

    fn evaluate(&mut self, state: &G) -> StaticEval {
        E::evaluate(self, state)
    }

    fn evaluate_wdl(&mut self, state: &G) -> WdlEval {
        E::evaluate_wdl(self, state)
    }

    fn calibration(&self, state: &G) -> Calibration {
        E::calibration(self, state)
    }

    fn policy(&mut self, state: &G, moves: &mut [(i32, Move)]) {
        E::policy(self, state, moves);
    }
}

/// Calls every position level. The classic game needs no more, as a search sees to its end.
#[derive(Clone, Copy)]
pub struct ZeroEval;

impl Evaluator<Classic> for ZeroEval {
    fn evaluate(&mut self, _state: &Classic) -> StaticEval {
        StaticEval { value: 0, uncertainty: MAX_UNCERTAINTY }
    }

    fn policy(&mut self, _state: &Classic, moves: &mut [(i32, Move)]) {
        for (logit, _) in moves {
            *logit = 0;
        }
    }
}

/// The expected score, from 0 to 1, that a value in centipawns stands for.
pub fn expected_score(centipawns: i32) -> f64 {
    1.0 / (1.0 + libm::exp10(f64::from(-centipawns) / 400.0))
}

/// The value in centipawns of an expected score, within [`MAX_VALUE`].
pub fn centipawns(expected_score: f64) -> i32 {
    let value = 400.0 * libm::log10(expected_score / (1.0 - expected_score));
    (libm::round(value) as i32).clamp(-MAX_VALUE, MAX_VALUE)
}

//! How much of a clock a move deserves: more when the position is sharp, and while the search changes its mind.

use super::tuning;
use crate::eval;

/// What each iteration keeps of the earlier ones' unrest.
const MEMORY: f64 = 0.7;
/// The measures of an ordinary move.
const USUAL_DOUBT: f64 = 35.0;
const USUAL_FOCUS: f64 = 0.65;
const USUAL_SWITCHES: f64 = 0.3;
/// A fall in the expected score counts in full at this size.
const LARGE_FALL: f64 = 0.033;

/// What a whole iteration showed.
#[derive(Clone, Copy)]
pub struct Iteration {
    /// The best values before and after it.
    pub values: [i32; 2],
    pub changed_move: bool,
    pub nodes: u64,
    /// Those of them under the move that was tried first.
    pub first_move_nodes: u64,
}

#[derive(Clone, Copy)]
pub struct Pace {
    doubt: f64,
    focus: f64,
    switches: f64,
    fall: f64,
}

impl Pace {
    /// `doubt` is the evaluator's, about the root.
    pub fn new(doubt: i32) -> Self {
        Self { doubt: doubt.clamp(10, 120).into(), focus: 0.5, switches: 0.0, fall: 0.0 }
    }

    pub fn note(&mut self, iteration: Iteration) {
        let [before, after] = iteration.values.map(eval::expected_score);
        let focus = iteration.first_move_nodes as f64 / iteration.nodes.max(1) as f64;
        self.focus = self.focus.midpoint(focus);
        self.switches = MEMORY * self.switches + f64::from(iteration.changed_move);
        self.fall = MEMORY * self.fall + before - after;
    }

    /// The percentage of an ordinary move's time after which no iteration starts.
    pub fn patience(self) -> u32 {
        let terms = [
            (tuning::TIME_FOR_DOUBT, libm::log(self.doubt / USUAL_DOUBT)),
            (tuning::TIME_FOR_RIVALS, USUAL_FOCUS - self.focus),
            (tuning::TIME_FOR_SWITCHES, self.switches - USUAL_SWITCHES),
            (tuning::TIME_FOR_FALL, (self.fall / LARGE_FALL).clamp(-1.0, 1.0)),
        ];
        let hundredths: f64 = terms.iter().map(|&(weight, term)| f64::from(weight) * term).sum();
        (f64::from(tuning::PATIENCE) * libm::exp(hundredths / 100.0)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_trouble_earns_more_time() {
        let patience = |doubt, iteration| {
            let mut pace = Pace::new(doubt);
            pace.note(iteration);
            pace.patience()
        };
        let calm =
            Iteration { values: [20, 20], changed_move: false, nodes: 100, first_move_nodes: 90 };
        for (doubt, iteration) in [
            (60, calm),
            (30, Iteration { values: [20, -10], ..calm }),
            (30, Iteration { changed_move: true, ..calm }),
            (30, Iteration { first_move_nodes: 40, ..calm }),
        ] {
            assert!(patience(doubt, iteration) > patience(30, calm));
        }
    }
}

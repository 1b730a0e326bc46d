//! The steps of `Skill`: how each one plays, and how strong it is.

use super::level::Handicap;
use super::options::{FULL_SKILL, Level, Options};
use crate::search::skill::Careless;

const STEPS: usize = FULL_SKILL as usize - 1;

/// `Skill` 1 and up. The ratings never change, so that those measured by different versions can be compared:
/// `scripts/adopt.py --all` rewrites the other numbers to keep them true.
///
/// Fitted for network ed90d236.
const LADDER: [Step; STEPS] = [
    careless(0, 0, 1500),
    careless(109, 7, 487),
    careless(214, 22, 289),
    careless(344, 41, 213),
    careless(456, 54, 182),
    careless(566, 69, 152),
    careless(680, 81, 124),
    careless(805, 90, 97),
    careless(905, 95, 65),
    careless(993, 99, 28),
    short_search(1140, 26),
    short_search(1270, 45),
    short_search(1394, 90),
    short_search(1513, 187),
    short_search(1637, 368),
    short_search(1754, 744),
    short_search(1887, 1598),
    short_search(2017, 3694),
    short_search(2140, 11_070),
];

/// The Elo of `Skill` 1 to 19 over `Skill` 1. `Skill` 20 has no cap on its nodes, and so no fixed strength.
pub const SKILL_ELO: [f64; STEPS] = {
    let (mut ratings, mut step) = ([0.0; STEPS], 0);
    while step < STEPS {
        ratings[step] = LADDER[step].0 as f64;
        step += 1;
    }
    ratings
};

/// A rating, and the player that has it.
type Step = (u16, Handicap);

const fn careless(elo: u16, attention: u32, error: i32) -> Step {
    (elo, Handicap::Careless(Careless { attention, error }))
}

const fn short_search(elo: u16, nodes: u64) -> Step {
    (elo, Handicap::ShortSearch { nodes })
}

impl Handicap {
    /// `None` at full strength.
    pub fn of(options: &Options) -> Option<Self> {
        Some(match options.level {
            Level::Expert => LADDER.get(usize::from(options.skill).checked_sub(1)?)?.1,
            Level::Normal => Self::Handcrafted { depth: 3, nodes: 1000, error: 40 },
            Level::Easy => Self::Handcrafted { depth: 1, nodes: 200, error: 1000 },
        })
    }
}

//! The steps of `Skill`: how each one plays, and how strong it is.

use super::level::Handicap;
use super::options::{FULL_SKILL, Level, Options};
use crate::search::skill::Careless;

const STEPS: usize = FULL_SKILL as usize - 1;

/// `Skill` 1 and up. The ratings never change, so that those measured by different versions can be compared:
/// `scripts/adopt.py --all` rewrites the other numbers to keep them true.
///
/// Fitted for network 8edd437c.
const LADDER: [Step; STEPS] = [
    careless(0, 0, 1500),
    careless(109, 7, 450),
    careless(214, 22, 290),
    careless(344, 40, 215),
    careless(456, 56, 178),
    careless(566, 71, 148),
    careless(680, 83, 120),
    careless(805, 92, 90),
    careless(905, 97, 55),
    careless(993, 100, 15),
    short_search(1140, 32),
    short_search(1270, 60),
    short_search(1394, 145),
    short_search(1513, 290),
    short_search(1637, 580),
    short_search(1754, 1200),
    short_search(1887, 2700),
    short_search(2017, 7800),
    short_search(2140, 26_000),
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

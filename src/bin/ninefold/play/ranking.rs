//! The leaderboard, worked out from the finished games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

use ninefold::engine::Level;
use serde::Serialize;

use super::Profile;
use super::setup::Setup;
use super::store::Finished;
use crate::table::table;

/// Every profile that has finished a ranked game, best first.
#[derive(Debug, Default, Serialize)]
pub struct Leaderboard {
    profiles: Vec<Standing>,
}

#[derive(Debug, Default, Serialize)]
struct Standing {
    /// Equal points share a rank.
    rank: usize,
    profile: Profile,
    points: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The quickest win that earned points at each level, the hardest level first.
    best: Vec<Win>,
}

#[derive(Debug, Serialize)]
struct Win {
    level: Level,
    /// The winner's own moves.
    moves: usize,
}

impl Leaderboard {
    pub(super) fn of(games: &[Finished]) -> Self {
        let (mut standings, mut seen) = (BTreeMap::new(), HashSet::new());
        for game in games {
            let details = &game.round.details;
            if details.setup.ranked_level().is_some() && seen.insert(&details.id) {
                let first = || Standing { profile: details.profile.clone(), ..Standing::default() };
                standings.entry(details.profile.key()).or_insert_with(first).add(game);
            }
        }
        let mut profiles: Vec<Standing> = standings.into_values().collect();
        profiles.sort_by_key(|standing| Reverse(standing.points));
        for place in 0..profiles.len() {
            let points = profiles[place].points;
            profiles[place].rank = 1 + profiles.partition_point(|other| other.points > points);
        }
        Self { profiles }
    }

    pub(super) fn points_of(&self, profile: &Profile) -> u64 {
        self.place_of(profile).map_or(0, |place| self.profiles[place].points)
    }

    /// A profile's place in the table, from 0.
    pub(super) fn place_of(&self, profile: &Profile) -> Option<usize> {
        self.profiles.iter().position(|standing| standing.profile == *profile)
    }
}

impl Standing {
    fn add(&mut self, Finished { round, points, .. }: &Finished) {
        let setup = round.setup();
        self.points += u64::from(*points);
        match round.winner() {
            Some(winner) if winner == setup.side => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += 1,
        }
        if *points > 0 {
            self.best.push(Win { level: setup.level, moves: round.moves().len().div_ceil(2) });
            let worth = |level| Setup { level, ..setup }.points();
            self.best.sort_by_key(|win| (Reverse(worth(win.level)), win.moves));
            self.best.dedup_by_key(|win| win.level);
        }
    }
}

/// A heading, then a row for each profile.
impl fmt::Display for Leaderboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.profiles.is_empty() {
            return writeln!(f, "No results yet. Beat the computer at Ultimate to earn points.");
        }
        let row = |Standing { rank, profile, points, wins, draws, losses, best }: &Standing| {
            let best = best.first().map(|Win { level, moves }| format!("{level} in {moves} moves"));
            let counts = [points, wins, draws, losses].map(u64::to_string);
            [&[rank.to_string(), profile.to_string()][..], &counts, &[best.unwrap_or("-".into())]]
                .concat()
        };
        let titles = ["#", "<Profile", "Points", "Won", "Drawn", "Lost", "<Best win"];
        f.write_str(&table(&titles, self.profiles.iter().map(row)))
    }
}

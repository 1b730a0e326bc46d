//! The score of each pairing. It depends on which games there are, and never on the order that they came in.
//!
//! A game is a *repeat* if one with a lower number is the same game. A pair that holds a repeat is left out of the
//! results, as it is no new evidence.

mod entries;

use std::cmp::Reverse;

use ninefold::game::Player;
use serde::Serialize;

use self::entries::{Entries, Entry, Pair};
use super::header::Header;
use super::schedule::Schedule;
use crate::record::Record;
use crate::stats::{Pentanomial, Sprt, Verdict};

/// Results from the side of a pairing's first engine, `a`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Losses, draws and wins, as X and as O.
    pub results: [[u64; 3]; 2],
    pub pentanomial: Pentanomial,
    /// The games that `a` and `b` lost by each of `Reason::FORFEITS`.
    pub forfeits: [[u64; 3]; 2],
    /// All games, those left out of the results too.
    pub played: u64,
    pub repeats: u64,
    pub repeated_pairs: u64,
}

impl Tally {
    pub fn pairs(&self) -> u64 {
        self.pentanomial.iter().sum()
    }

    /// Adds `change`, 1 or −1, to each count that the pair is in.
    fn count(&mut self, pair: Pair, change: i64) {
        let bump = |count: &mut u64| *count = count.wrapping_add_signed(change);
        let is_repeated = pair.iter().flatten().any(|&(_, is_repeat)| is_repeat);
        for (side, game) in pair.into_iter().enumerate() {
            let Some((entry, is_repeat)) = game else { continue };
            bump(&mut self.played);
            if is_repeat {
                bump(&mut self.repeats);
            } else if !is_repeated {
                bump(&mut self.results[side][entry.half_points()]);
                if let Some(kind) = entry.forfeit() {
                    bump(&mut self.forfeits[entry.half_points() / 2][kind]);
                }
            }
        }
        if is_repeated {
            bump(&mut self.repeated_pairs);
        } else if let [Some((first, _)), Some((second, _))] = pair {
            bump(&mut self.pentanomial[first.half_points() + second.half_points()]);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    all: Tally,
    /// The pairs in order, up to the first gap or the pairing's end.
    pub in_order: Tally,
    /// How many of the last of those were repeated.
    repeats_in_a_row: u64,
    pub llr: f64,
    pub verdict: Option<Verdict>,
    pub is_stopped_by_repeats: bool,
}

impl Score {
    /// The games that count. Those after the verdict do not, as a match without concurrency would not have played them.
    pub fn tally(&self) -> &Tally {
        if self.has_ended() { &self.in_order } else { &self.all }
    }

    fn has_ended(&self) -> bool {
        self.verdict.is_some() || self.is_stopped_by_repeats
    }

    fn rounds_in_order(&self) -> u64 {
        self.in_order.played / 2
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SlowestMove {
    /// In milliseconds.
    pub time: u64,
    pub game: u64,
    /// Its place in the game's moves, from 1.
    pub ply: usize,
}

pub struct Standings {
    pub header: Header,
    pub schedule: Schedule,
    /// One for each pairing.
    pub scores: Vec<Score>,
    /// One for each engine.
    pub slowest_moves: Vec<Option<SlowestMove>>,
    entries: Entries,
    /// How many games came a second time with other moves.
    pub conflicts: u64,
}

impl Standings {
    pub fn new(header: &Header) -> Self {
        let schedule = header.schedule();
        Self {
            scores: vec![Score::default(); schedule.pairings.len()],
            schedule,
            slowest_moves: vec![None; header.engines.len()],
            header: header.clone(),
            entries: Entries::default(),
            conflicts: 0,
        }
    }

    /// Counts a game, unless one with its number is in already.
    pub fn add(&mut self, record: &Record) -> bool {
        let (game, start) = (record.game, record.start(self.header.settings.tiebreak).ok());
        let entry = Entry::new(record, start);
        if let Some(known) = self.entries.get(game) {
            self.conflicts += u64::from(known != entry);
            return false;
        }
        // A later game that came first now becomes the repeat, so its pair is counted afresh too.
        let displaced = self.entries.original(entry).filter(|&other| other / 2 > game / 2);
        let changed = || [game].into_iter().chain(displaced);
        changed().for_each(|game| self.count_pair_of(game, -1));
        self.entries.insert(game, entry);
        changed().for_each(|game| self.count_pair_of(game, 1));
        self.advance_in_order(self.schedule.slot(game).pairing);
        self.note_slowest_moves(record, start.map_or(Player::X, |start| start.mover()));
        true
    }

    fn count_pair_of(&mut self, game: u64, change: i64) {
        self.scores[self.schedule.slot(game).pairing].all.count(self.entries.pair_of(game), change);
    }

    fn advance_in_order(&mut self, pairing: usize) {
        let score = &mut self.scores[pairing];
        while !score.has_ended() {
            let pair =
                self.entries.pair_of(self.schedule.first_game(score.rounds_in_order(), pairing));
            let [Some((_, first_repeats)), Some((_, second_repeats))] = pair else { break };
            score.in_order.count(pair, 1);
            if first_repeats || second_repeats {
                score.repeats_in_a_row += 1;
                score.is_stopped_by_repeats =
                    self.header.settings.repeat_limit == Some(score.repeats_in_a_row);
                continue;
            }
            score.repeats_in_a_row = 0;
            if let Some(sprt) = self.header.settings.sprt {
                score.llr = sprt.llr(score.in_order.pentanomial);
                score.verdict = Sprt::verdict(score.llr);
            }
        }
    }

    fn note_slowest_moves(&mut self, record: &Record, first_mover: Player) {
        let seats = self.schedule.slot(record.game).seats;
        for (index, search) in record.searches.iter().enumerate() {
            let engine = seats[(first_mover.index() + index) % 2];
            // A bot's first turn includes its start, and has a limit of its own.
            let is_start = index < 2 && self.header.engines[engine].is_bot();
            let Some(search) = search.filter(|_| !is_start) else { continue };
            let found = SlowestMove { time: search.time, game: record.game, ply: index + 1 };
            let order = |slowest: SlowestMove| (slowest.time, Reverse(slowest.game));
            let slowest = &mut self.slowest_moves[engine];
            if slowest.is_none_or(|slowest| order(found) > order(slowest)) {
                *slowest = Some(found);
            }
        }
    }

    pub fn has(&self, game: u64) -> bool {
        self.entries.get(game).is_some()
    }

    /// Whether a game comes after its pairing's verdict, or its stop for repeats.
    pub fn is_past_end(&self, game: u64) -> bool {
        let slot = self.schedule.slot(game);
        let score = &self.scores[slot.pairing];
        score.has_ended() && slot.round >= score.rounds_in_order()
    }

    pub fn has_ended(&self) -> bool {
        self.scores.iter().all(Score::has_ended)
    }

    pub fn is_stopped_by_repeats(&self) -> bool {
        self.scores.iter().any(|score| score.is_stopped_by_repeats)
    }

    /// Each pairing's games that count.
    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.scores.iter().map(Score::tally)
    }

    pub fn games(&self) -> u64 {
        self.tallies().map(|tally| tally.played).sum()
    }
}

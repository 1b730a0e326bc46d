//! The score of each pairing. It depends on which games there are, and never on the order that they came in.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;

use super::header::Header;
use super::schedule::Schedule;
use crate::record::{Reason, Record};
use crate::stats::{Pentanomial, Sprt, Verdict};

/// A game in eight bytes: a hash of its players and moves, then its kind of forfeit and `a`'s half points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(NonZero<u64>);

impl Entry {
    fn new(record: &Record) -> Self {
        let mut hasher = DefaultHasher::new();
        (&record.x, &record.o, &record.fen, &record.moves).hash(&mut hasher);
        let a_is_x = record.game.is_multiple_of(2);
        let half_points = record
            .result
            .winner()
            .map_or(1, |winner| 2 * u64::from((winner.index() == 0) == a_is_x));
        let forfeit =
            Reason::FORFEITS.iter().position(|&reason| reason == record.reason).unwrap_or(3);
        Self(NonZero::<u64>::MIN | hasher.finish() << 5 | (forfeit as u64) << 3 | half_points << 1)
    }

    fn half_points(self) -> usize {
        (self.0.get() >> 1 & 3) as usize
    }

    /// The place in [`Reason::FORFEITS`].
    fn forfeit(self) -> Option<usize> {
        Some((self.0.get() >> 3 & 3) as usize).filter(|&kind| kind < 3)
    }
}

/// The games by number, in pages so that a long match takes little memory and a stray number takes no more.
#[derive(Default)]
struct Entries(BTreeMap<u64, Box<[Option<Entry>; Self::PAGE as usize]>>);

impl Entries {
    const PAGE: u64 = 128;

    fn get(&self, game: u64) -> Option<Entry> {
        self.0.get(&(game / Self::PAGE))?[(game % Self::PAGE) as usize]
    }

    fn insert(&mut self, game: u64, entry: Entry) {
        let page = self.0.entry(game / Self::PAGE).or_insert_with(|| Box::new([None; _]));
        page[(game % Self::PAGE) as usize] = Some(entry);
    }

    fn iter(&self) -> impl Iterator<Item = (u64, Entry)> {
        self.0.iter().flat_map(|(page, entries)| {
            let places = (0..Self::PAGE).zip(entries.iter());
            places.filter_map(move |(place, entry)| Some((page * Self::PAGE + place, (*entry)?)))
        })
    }
}

/// Results from the side of a pairing's first engine, `a`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Losses, draws and wins.
    pub results: [u64; 3],
    pub pentanomial: Pentanomial,
    /// The games that `a` and `b` lost by each of [`Reason::FORFEITS`].
    pub forfeits: [[u64; 3]; 2],
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn pairs(&self) -> u64 {
        self.pentanomial.iter().sum()
    }

    /// Counts a game, and its pair if the other game has been counted.
    fn add(&mut self, entry: Entry, other: Option<Entry>) {
        self.results[entry.half_points()] += 1;
        if let Some(kind) = entry.forfeit() {
            self.forfeits[entry.half_points() / 2][kind] += 1;
        }
        if let Some(other) = other {
            self.pentanomial[entry.half_points() + other.half_points()] += 1;
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    all: Tally,
    /// The pairs that the SPRT has read: those in order up to the first gap, or up to its verdict.
    pub tested: Tally,
    pub llr: f64,
    pub verdict: Option<Verdict>,
}

impl Score {
    /// The games that count. Those after a verdict do not, as a single run would never have played them.
    pub fn tally(&self) -> &Tally {
        if self.verdict.is_some() { &self.tested } else { &self.all }
    }
}

pub struct Standings {
    pub schedule: Schedule,
    /// One for each pairing.
    pub scores: Vec<Score>,
    sprt: Option<Sprt>,
    entries: Entries,
    /// How many games came a second time with other moves.
    pub conflicts: u64,
}

impl Standings {
    pub fn new(header: &Header) -> Self {
        let schedule = header.schedule();
        let scores = vec![Score::default(); schedule.pairings.len()];
        Self {
            schedule,
            scores,
            sprt: header.settings.sprt,
            entries: Entries::default(),
            conflicts: 0,
        }
    }

    /// Counts a game, unless one with its number is in already.
    pub fn add(&mut self, record: &Record) -> bool {
        let entry = Entry::new(record);
        if let Some(known) = self.entries.get(record.game) {
            self.conflicts += u64::from(known != entry);
            return false;
        }
        self.entries.insert(record.game, entry);
        let pairing = self.schedule.slot(record.game).pairing;
        self.scores[pairing].all.add(entry, self.entries.get(record.game ^ 1));
        self.advance_test(pairing);
        true
    }

    fn advance_test(&mut self, pairing: usize) {
        let (Some(sprt), score) = (self.sprt, &mut self.scores[pairing]) else { return };
        while score.verdict.is_none() {
            let games = self.schedule.games_of(score.tested.pairs(), pairing);
            let [Some(first), Some(second)] = games.map(|game| self.entries.get(game)) else {
                break;
            };
            score.tested.add(first, None);
            score.tested.add(second, Some(first));
            score.llr = sprt.llr(score.tested.pentanomial);
            score.verdict = Sprt::verdict(score.llr);
        }
    }

    pub fn has(&self, game: u64) -> bool {
        self.entries.get(game).is_some()
    }

    /// Whether a game comes after its pairing's verdict.
    pub fn is_past_verdict(&self, game: u64) -> bool {
        let slot = self.schedule.slot(game);
        let score = &self.scores[slot.pairing];
        score.verdict.is_some() && slot.round >= score.tested.pairs()
    }

    pub fn is_decided(&self) -> bool {
        self.scores.iter().all(|score| score.verdict.is_some())
    }

    pub fn games(&self) -> u64 {
        self.scores.iter().map(|score| score.tally().games()).sum()
    }

    /// How many games have the players and the moves of another.
    pub fn repeats(&self) -> u64 {
        let counted = self.entries.iter().filter(|&(game, _)| !self.is_past_verdict(game));
        let mut entries = Vec::with_capacity(self.games() as usize);
        entries.extend(counted.map(|(_, entry)| entry));
        entries.sort_unstable();
        entries.windows(2).filter(|both| both[0] == both[1]).count() as u64
    }
}

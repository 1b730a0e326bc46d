//! The games of a match in a few bytes each, and which of them repeat an earlier one.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;

use ninefold::game::{Move, Position, Variant};

use crate::record::{Reason, Record};

/// A game in eight bytes: its identity, then its kind of forfeit and `a`'s half points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(NonZero<u64>);

impl Entry {
    pub fn new(record: &Record, start: Option<Position>) -> Self {
        let mut hasher = DefaultHasher::new();
        (&record.x, &record.o).hash(&mut hasher);
        let ultimate = start.filter(|start| start.variant() == Variant::Ultimate);
        match ultimate.and_then(|start| record.end(start).ok()) {
            // The final marks also match a game's mirror images and transpositions.
            Some(end) => {
                let end = end.canonical().0;
                Move::all().for_each(|cell| {
                    hasher.write_u8(end.mark(cell).map_or(2, |side| side.index() as u8));
                });
            }
            // Many different classic games end with the same marks.
            None => (&record.fen, &record.moves).hash(&mut hasher),
        }
        let half_points = record.half_points_of_first_engine() as u64;
        let forfeit =
            Reason::FORFEITS.iter().position(|&reason| reason == record.reason).unwrap_or(3);
        Self(NonZero::<u64>::MIN | hasher.finish() << 5 | (forfeit as u64) << 3 | half_points << 1)
    }

    fn identity(self) -> u64 {
        self.0.get() >> 5
    }

    pub fn half_points(self) -> usize {
        (self.0.get() >> 1 & 3) as usize
    }

    /// The place in [`Reason::FORFEITS`].
    pub fn forfeit(self) -> Option<usize> {
        Some((self.0.get() >> 3 & 3) as usize).filter(|&kind| kind < 3)
    }
}

/// A pair's games so far, each with whether it is a repeat.
pub type Pair = [Option<(Entry, bool)>; 2];

#[derive(Default)]
pub struct Entries {
    /// The games by number, in pages so that a long match takes little memory and a stray number takes no more.
    pages: BTreeMap<u64, Box<[Option<Entry>; Self::PAGE as usize]>>,
    /// The lowest number of each identity.
    originals: HashMap<u64, u64>,
}

impl Entries {
    const PAGE: u64 = 128;

    pub fn get(&self, game: u64) -> Option<Entry> {
        self.pages.get(&(game / Self::PAGE))?[(game % Self::PAGE) as usize]
    }

    pub fn original(&self, entry: Entry) -> Option<u64> {
        self.originals.get(&entry.identity()).copied()
    }

    pub fn pair_of(&self, game: u64) -> Pair {
        [game & !1, game | 1]
            .map(|game| self.get(game).map(|entry| (entry, self.original(entry) != Some(game))))
    }

    pub fn insert(&mut self, game: u64, entry: Entry) {
        let page = self.pages.entry(game / Self::PAGE).or_insert_with(|| Box::new([None; _]));
        page[(game % Self::PAGE) as usize] = Some(entry);
        let original = self.originals.entry(entry.identity()).or_insert(game);
        *original = game.min(*original);
    }
}

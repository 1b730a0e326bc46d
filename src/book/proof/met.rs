//! The set of positions that a walk has met.
//!
//! It holds millions of hashes, and the walk cannot go on until it knows whether one is new. So a Bloom filter, which is
//! small enough for the CPU's cache, answers for most new ones, and they enter the table once their slots are loaded.

use std::io;

use arrayvec::ArrayVec;
use zerocopy::FromBytes;

use crate::memory::{Memory, prefetch};

pub struct Met {
    /// Each hash sets three bits of one word.
    filter: Vec<u64>,
    /// The hashes that are in the filter, and not yet in the table.
    waiting: ArrayVec<u64, 32>,
    /// A hash table with linear probing. An empty slot is 0.
    table: Memory,
}

impl Met {
    /// A set for fewer than `capacity` hashes.
    pub fn new(capacity: usize) -> io::Result<Self> {
        let table = Memory::new(capacity.div_ceil((1 << 20) / size_of::<u64>()))?;
        Ok(Self { filter: vec![0; capacity.div_ceil(16)], waiting: ArrayVec::new(), table })
    }

    /// Adds a hash, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, hash: u64) -> bool {
        let hash = hash.max(1);
        let slots = <[u64]>::mut_from_bytes(self.table.bytes()).expect("the memory is aligned");
        prefetch(&slots[place_of(hash, slots)]);
        let (place, bits) =
            (place_of(hash, &self.filter), [0, 6, 12].map(|shift| 1 << (hash >> shift & 63)));
        let (word, bits) = (self.filter[place], bits[0] | bits[1] | bits[2]);
        if word & bits == bits {
            return !self.waiting.contains(&hash) && insert(slots, hash);
        }
        self.filter[place] = word | bits;
        if self.waiting.is_full() {
            // The older half has been loaded by now.
            for old in self.waiting.drain(..16) {
                insert(slots, old);
            }
        }
        self.waiting.push(hash);
        true
    }
}

#[inline]
fn place_of(hash: u64, words: &[u64]) -> usize {
    (((hash >> 32) * words.len() as u64) >> 32) as usize
}

#[inline]
fn insert(slots: &mut [u64], hash: u64) -> bool {
    let mut place = place_of(hash, slots);
    while slots[place] != 0 && slots[place] != hash {
        place = if place + 1 == slots.len() { 0 } else { place + 1 };
    }
    std::mem::replace(&mut slots[place], hash) == 0
}

#[test]
fn it_agrees_with_a_plain_set_until_it_is_full() {
    use crate::game::scramble;

    let (mut met, mut plain) = (Met::new(1 << 17).unwrap(), std::collections::HashSet::new());
    for step in 0..300_000 {
        let hash = scramble(if step % 2 == 0 { scramble(step) % 130_000 } else { step / 8 });
        assert_eq!(met.insert(hash), plain.insert(hash));
    }
}

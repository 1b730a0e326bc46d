//! A transposition table from 64-bit keys to 64-bit entries, which grows with the search.
//!
//! It uses linear hashing: buckets split one at a time, as nodes are searched. So a short search stays in the
//! CPU's cache, an empty table costs microseconds whatever `Hash` is, and growth never makes a pause.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

const FIRST_BUCKETS: usize = 1 << 10;

/// An entry, and its key mixed with it, so that a write torn by another thread matches no key.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

type Bucket = [Slot; 2];

impl Slot {
    #[inline]
    fn read(&self) -> (u64, u64) {
        let entry = self.entry.load(Relaxed);
        (self.check.load(Relaxed) ^ entry, entry)
    }

    #[inline]
    fn write(&self, key: u64, entry: u64) {
        self.check.store(key ^ entry, Relaxed);
        self.entry.store(entry, Relaxed);
    }
}

/// How much of the memory a table has taken. A search keeps it between moves; the default is an empty table.
#[derive(Default)]
pub struct Extent(AtomicUsize);

#[derive(Clone, Copy)]
pub struct Table<'a> {
    buckets: &'a [Bucket],
    used: &'a AtomicUsize,
}

impl<'a> Table<'a> {
    pub fn new(memory: &'a mut [u8], extent: &'a Extent) -> Self {
        let (buckets, _) =
            <[Bucket]>::mut_from_prefix(memory).expect("the memory is aligned to 8 bytes");
        if extent.0.load(Relaxed) == 0 {
            let first = FIRST_BUCKETS.min(buckets.len());
            buckets[..first].iter().flatten().for_each(|slot| slot.write(0, 0));
            extent.0.store(first, Relaxed);
        }
        Self { buckets, used: &extent.0 }
    }

    #[inline]
    pub fn get(self, key: u64) -> Option<u64> {
        let [first, second] = self.bucket(key).each_ref().map(Slot::read);
        let (found, entry) = select_unpredictable(first.0 == key, first, second);
        (found == key).then_some(entry)
    }

    /// As [`Table::get`], with 0 for a miss. It has no branch, so that several look-ups wait for memory together.
    #[inline]
    pub fn get_or_zero(self, key: u64) -> u64 {
        let [first, second] = self.bucket(key).each_ref().map(Slot::read);
        let other = select_unpredictable(second.0 == key, second.1, 0);
        select_unpredictable(first.0 == key, first.1, other)
    }

    /// Starts to load a key's bucket, so that a later `get` or `put` need not wait for memory.
    #[inline]
    pub fn prefetch(self, key: u64) {
        crate::memory::prefetch(self.bucket(key));
    }

    /// Stores an entry over the same key's, or else over the one of least `priority`. An empty slot's entry is 0.
    #[inline]
    pub fn put(self, key: u64, entry: u64, priority: impl Fn(u64) -> i32) {
        let bucket = self.bucket(key);
        let [(first_key, first), (second_key, second)] = bucket.each_ref().map(Slot::read);
        let use_second =
            (first_key != key) & ((second_key == key) | (priority(second) < priority(first)));
        bucket[usize::from(use_second)].write(key, entry);
    }

    /// Grows to `buckets` buckets, as far as the memory allows. One thread at a time may do so.
    pub fn grow_to(self, buckets: u64) {
        let used = self.used.load(Relaxed);
        let wanted = buckets.min(self.buckets.len() as u64) as usize;
        for new in used..wanted {
            let half = 1 << new.ilog2();
            for (from, to) in self.buckets[new - half].iter().zip(&self.buckets[new]) {
                let (key, entry) = from.read();
                let (kept, freed) =
                    select_unpredictable(key as usize & half == 0, (from, to), (to, from));
                kept.write(key, entry);
                freed.write(0, 0);
            }
        }
        self.used.store(used.max(wanted), Relaxed);
    }

    #[inline]
    fn bucket(self, key: u64) -> &'a Bucket {
        let used = self.used.load(Relaxed);
        let half = 1 << used.ilog2();
        let index = key as usize & (2 * half - 1);
        &self.buckets[select_unpredictable(index < used, index, index & (half - 1))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Memory;

    fn keys() -> impl Iterator<Item = u64> {
        (1..500_u64).map(|number| number.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    #[test]
    fn entries_survive_growth_into_dirty_memory() {
        let (mut memory, extent) = (Memory::new(1).unwrap(), Extent::default());
        memory.bytes().fill(0xA5);
        let table = Table::new(memory.bytes(), &extent);
        keys().for_each(|key| table.put(key, !key, |entry| i32::from(entry != 0)));
        for buckets in [1025, 3000, 4096, u64::MAX] {
            table.grow_to(buckets);
            assert!(keys().all(|key| table.get(key) == Some(!key)), "{buckets} buckets");
        }
    }

    #[test]
    fn a_new_table_holds_nothing_of_the_last() {
        let (mut memory, old, new) =
            (Memory::new(1).unwrap(), Extent::default(), Extent::default());
        let table = Table::new(memory.bytes(), &old);
        table.grow_to(u64::MAX);
        keys().for_each(|key| table.put(key, 1, |_| 0));
        let table = Table::new(memory.bytes(), &new);
        table.grow_to(u64::MAX);
        assert!(keys().all(|key| table.get(key).is_none()));
    }
}

//! The positions that threads are searching, so that each can take one that no other has.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 12;

/// A set of keys. A mark may be overwritten, which only repeats some work.
pub struct BusyTable(Box<[AtomicU64]>);

impl Default for BusyTable {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl BusyTable {
    /// Marks a position as busy until the claim is dropped, unless it is busy already.
    #[inline]
    pub fn claim(&self, key: u64) -> Option<BusyGuard<'_>> {
        let mark = &self.0[key as usize % SLOTS];
        (mark.load(Relaxed) != key).then(|| {
            mark.store(key, Relaxed);
            BusyGuard(mark)
        })
    }
}

pub struct BusyGuard<'a>(&'a AtomicU64);

impl Drop for BusyGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

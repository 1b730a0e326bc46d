//! How far a question is from its answer, and how the table stores that.

/// The cost of what cannot be shown.
pub const NEVER: u64 = 1 << 56;
/// The highest cost of an open question: the sum over a position's moves still stays below [`NEVER`].
pub const DEAREST: u64 = 1 << 48;

/// The proof numbers of a question, for its mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The estimated cost of showing that the mover succeeds: 0 once that is proven.
    pub success: u64,
    /// The same, of showing that the mover fails.
    pub failure: u64,
    /// Once the attacker is proven to win: within this many plies.
    pub plies: u8,
}

impl Standing {
    #[inline]
    pub const fn settled(succeeds: bool, plies: u8) -> Self {
        let (success, failure) = if succeeds { (0, NEVER) } else { (NEVER, 0) };
        Self { success, failure, plies }
    }

    #[inline]
    pub fn open(success: u64, failure: u64) -> Self {
        Self { success: success.min(DEAREST), failure: failure.min(DEAREST), plies: 0 }
    }

    /// Whether the mover succeeds, if that is known.
    #[inline]
    pub fn answer(self) -> Option<bool> {
        (self.success == 0 || self.failure == 0).then_some(self.success == 0)
    }
}

/// A standing in the table: from the top, each cost as 20 bits of a float, then the plies, the age and the work.
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

impl Entry {
    /// `work` is the nodes that it took. Rounding leaves 0 and [`NEVER`] as they are, and makes no other cost either.
    #[inline]
    pub fn new(standing: Standing, work: u64, age: u8) -> Self {
        let short = |cost: u64| u64::from((cost as i64 as f32).to_bits() >> 11);
        let costs = short(standing.success) << 20 | short(standing.failure);
        let [plies, age] = [standing.plies, age].map(u64::from);
        Self(costs << 24 | plies << 16 | age << 8 | u64::from((work + 1).ilog2() + 1))
    }

    #[inline]
    pub fn standing(self) -> Standing {
        let cost = |bits: u64| f32::from_bits((bits as u32 & 0xF_FFFF) << 11) as i64 as u64;
        let plies = (self.0 >> 16) as u8;
        Standing { success: cost(self.0 >> 44), failure: cost(self.0 >> 24), plies }
    }

    /// The nodes that it took, rounded down.
    #[inline]
    pub fn work(self) -> u64 {
        (1 << (self.0 & 63)) >> 1
    }

    /// What it is worth keeping: the logarithm of its work, less for each solve since. An empty slot is worth least.
    #[inline]
    pub fn worth(self, age: u8) -> i32 {
        let solves_since = age.wrapping_sub((self.0 >> 8) as u8);
        if self.0 == 0 { i32::MIN } else { i32::from(self.0 as u8) - 2 * i32::from(solves_since) }
    }
}

//! Proof and disproof numbers, and their packed form in the transposition table.

/// The proof number of a disproven node, and the disproof number of a proven one.
pub const INFINITY: u64 = 1 << 56;
/// The cap on an unsolved node's numbers, so that a sum over 81 children stays below [`INFINITY`].
pub const MAX_FINITE: u64 = 1 << 48;

/// A node's numbers in negamax form, for the goal of its mover: φ and δ in the df-pn literature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    /// The estimated cost of proving that the mover succeeds: 0 once that is proven.
    pub proof: u64,
    /// The estimated cost of proving that the mover fails: 0 once that is proven.
    pub disproof: u64,
    /// Once the attacker is proven to win: an upper bound on the plies that it takes.
    pub plies: u8,
}

impl ProofNumbers {
    #[inline]
    pub const fn solved(succeeds: bool, plies: u8) -> Self {
        let (proof, disproof) = if succeeds { (0, INFINITY) } else { (INFINITY, 0) };
        Self { proof, disproof, plies }
    }

    #[inline]
    pub fn unsolved(proof: u64, disproof: u64) -> Self {
        Self { proof: proof.min(MAX_FINITE), disproof: disproof.min(MAX_FINITE), plies: 0 }
    }

    /// Whether the mover succeeds, if the node is solved.
    #[inline]
    pub fn result(self) -> Option<bool> {
        (self.proof == 0 || self.disproof == 0).then_some(self.proof == 0)
    }
}

/// A table entry. From the top bit: proof and disproof number (20 bits of an `f32` each), plies, age and work (8 each).
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

impl Entry {
    /// `work` is the nodes searched below it. Rounding keeps 0 and [`INFINITY`], and turns no other number into either.
    #[inline]
    pub fn new(numbers: ProofNumbers, work: u64, age: u8) -> Self {
        let pack = |number: u64| u64::from((number as i64 as f32).to_bits() >> 11);
        let packed = pack(numbers.proof) << 20 | pack(numbers.disproof);
        let [plies, age] = [numbers.plies, age].map(u64::from);
        Self(packed << 24 | plies << 16 | age << 8 | u64::from((work + 1).ilog2() + 1))
    }

    #[inline]
    pub fn numbers(self) -> ProofNumbers {
        let unpack = |bits: u64| f32::from_bits((bits as u32 & 0xF_FFFF) << 11) as i64 as u64;
        let plies = (self.0 >> 16) as u8;
        ProofNumbers { proof: unpack(self.0 >> 44), disproof: unpack(self.0 >> 24), plies }
    }

    /// Its numbers, if the node is solved.
    #[inline]
    pub fn solved(self) -> Option<ProofNumbers> {
        Some(self.numbers()).filter(|numbers| numbers.result().is_some())
    }

    /// The nodes searched below it, rounded down to a power of two.
    #[inline]
    pub fn work(self) -> u64 {
        (1 << (self.0 & 63)) >> 1
    }

    /// The replacement priority: log2(work) − 2 · solves since it was stored. An empty slot has the lowest.
    #[inline]
    pub fn priority(self, age: u8) -> i32 {
        let solves_since = age.wrapping_sub((self.0 >> 8) as u8);
        if self.0 == 0 { i32::MIN } else { i32::from(self.0 as u8) - 2 * i32::from(solves_since) }
    }
}

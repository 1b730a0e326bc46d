//! What a move is worth to the side that makes it: an estimate or a proof, in 16 bits.

/// Ordered so that the greatest of a position's moves says what is proven of the position:
/// wins (the nearest first), then estimates, then the draw, then losses (the farthest first).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub i16);

/// How a proven line ends, and within how many plies, its first move included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Win(u32),
    Draw,
    Loss(u32),
}

impl Value {
    /// The size of the most confident estimate.
    pub const SURE: i32 = 30_000;
    pub const ZERO: Self = Self(0);
    pub const DRAW: Self = Self(-31_000);
    /// The value of an edge that holds no move: less than any other.
    pub const ABSENT: Self = Self(i16::MIN);
    const END: i16 = 32_000;

    #[inline]
    pub fn estimate(size: i32) -> Self {
        debug_assert!(size.abs() <= Self::SURE);
        Self(size as i16)
    }

    pub const fn win(plies: u32) -> Self {
        Self(Self::END - plies as i16)
    }

    pub const fn loss(plies: u32) -> Self {
        Self(plies as i16 - Self::END)
    }

    /// Whether this is an estimate, which more search may change.
    #[inline]
    pub fn is_open(self) -> bool {
        (-Self::SURE..=Self::SURE).contains(&self.get())
    }

    #[inline]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline]
    pub fn proof(self) -> Option<Proof> {
        let plies = (i32::from(Self::END) - self.get().abs()) as u32;
        match self {
            _ if self.is_open() => None,
            Self::DRAW => Some(Proof::Draw),
            Self(1..) => Some(Proof::Win(plies)),
            _ => Some(Proof::Loss(plies)),
        }
    }

    /// The value of the move before, when this is the best reply to it.
    #[inline]
    pub fn before(self) -> Self {
        match self.proof() {
            None => Self(-self.0),
            Some(Proof::Win(plies)) => Self::loss(plies + 1),
            Some(Proof::Draw) => self,
            Some(Proof::Loss(plies)) => Self::win(plies + 1),
        }
    }
}

/// The value that a root move must beat to be reported, with a draw as 0.
#[derive(Clone, Copy, Default)]
pub struct RootValue(pub i32);

impl RootValue {
    /// How much better than in the root's best line the mover stands, with an estimate of `value` at `ply`.
    #[inline]
    pub fn lead(self, value: Value, ply: u32) -> i32 {
        value.get() - if ply.is_multiple_of(2) { self.0 } else { -self.0 }
    }
}

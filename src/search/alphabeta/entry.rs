//! What the transposition table remembers of a node, packed into 64 bits.

use crate::game::Move;

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The search's value, with a mate counted from this node.
    pub value: i32,
    /// The evaluator's value.
    pub estimate: i32,
    pub best: Option<Move>,
    pub depth: i32,
    pub bound: Bound,
    /// Which search stored it.
    pub age: u8,
}

impl Entry {
    #[inline]
    pub fn pack(self) -> u64 {
        let [value, estimate] =
            [self.value, self.estimate].map(|number| (number as i16).to_le_bytes());
        let best = self.best.map_or(u8::MAX, |mv| mv.index() as u8);
        let (depth, bound) = (self.depth as u8, self.bound as u8);
        u64::from_le_bytes([
            value[0],
            value[1],
            estimate[0],
            estimate[1],
            best,
            depth,
            bound,
            self.age,
        ])
    }

    #[inline]
    pub fn unpack(packed: u64) -> Self {
        let [.., best, depth, bound, age] = packed.to_le_bytes();
        Self {
            value: (packed as i16).into(),
            estimate: ((packed >> 16) as i16).into(),
            best: Move::from_index(best.into()),
            depth: depth.into(),
            bound: match bound {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            age,
        }
    }

    /// How much the entry deserves its slot: deep ones do, until later searches leave them behind.
    #[inline]
    pub fn worth(self, age: u8) -> i32 {
        if self.depth == 0 {
            i32::MIN
        } else {
            self.depth - 4 * i32::from(age.wrapping_sub(self.age))
        }
    }
}

impl Bound {
    /// Whether a value with this bound answers for a window.
    #[inline]
    pub fn settles(self, value: i32, alpha: i32, beta: i32) -> bool {
        match self {
            Self::Lower => value >= beta,
            Self::Upper => value <= alpha,
            Self::Exact => true,
        }
    }
}

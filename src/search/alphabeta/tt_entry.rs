//! What the transposition table remembers of a node, packed into 64 bits.

use std::hint::select_unpredictable;

use super::reductions::PLY;
use crate::eval::{MAX_VALUE, StaticEval};
use crate::game::Move;

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The node was evaluated and not searched.
    None,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// The search's value, with a mate counted from this node.
    pub value: i32,
    pub eval: StaticEval,
    pub best: Option<Move>,
    pub depth: i32,
    pub bound: Bound,
    /// Which search stored it, below [`TtEntry::AGES`].
    pub age: u8,
}

/// A run of bits: its lowest, and how many.
#[derive(Clone, Copy)]
struct Field(u32, u32);

const VALUE: Field = Field(0, 16);
const EVAL: Field = Field(16, 13);
const UNCERTAINTY: Field = Field(29, 9);
const BEST: Field = Field(38, 7);
const DEPTH: Field = Field(45, 11);
const BOUND: Field = Field(56, 2);
const AGE: Field = Field(58, 6);

impl Field {
    #[inline]
    fn holding(self, number: i32) -> u64 {
        (number as u64 & ((1 << self.1) - 1)) << self.0
    }

    #[inline]
    fn of(self, packed: u64) -> i32 {
        (packed >> self.0 & ((1 << self.1) - 1)) as i32
    }

    #[inline]
    fn signed_of(self, packed: u64) -> i32 {
        ((packed << (64 - self.0 - self.1)) as i64 >> (64 - self.1)) as i32
    }
}

impl TtEntry {
    pub const AGES: u8 = 1 << AGE.1;

    #[inline]
    pub fn unsearched(eval: StaticEval, age: u8) -> Self {
        Self { value: 0, eval, best: None, depth: 0, bound: Bound::None, age }
    }

    /// Whether it holds a search's result, and not only a static eval.
    #[inline]
    pub fn is_searched(&self) -> bool {
        self.bound != Bound::None
    }

    #[inline]
    pub fn pack(self) -> u64 {
        VALUE.holding(self.value)
            | EVAL.holding(self.eval.value)
            | UNCERTAINTY.holding(self.eval.uncertainty)
            | BEST.holding(self.best.map_or(Move::COUNT, Move::index) as i32)
            | DEPTH.holding(self.depth)
            | BOUND.holding(self.bound as i32)
            | AGE.holding(self.age.into())
    }

    #[inline]
    pub fn unpack(packed: u64) -> Self {
        Self {
            value: VALUE.signed_of(packed),
            eval: StaticEval { value: EVAL.signed_of(packed), uncertainty: UNCERTAINTY.of(packed) },
            best: Move::from_index(BEST.of(packed) as usize),
            depth: DEPTH.of(packed),
            bound: match BOUND.of(packed) {
                0 => Bound::None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            age: AGE.of(packed) as u8,
        }
    }

    /// The static eval, or the stored value where its bound shows the eval wrong. It is never a proven value.
    #[inline]
    pub fn adjusted_eval(&self) -> i32 {
        let eval = self.eval.value;
        let wrong = self.bound.allows_cutoff(self.value, eval, eval);
        select_unpredictable(wrong, self.value.clamp(-MAX_VALUE, MAX_VALUE), eval)
    }

    /// The replacement priority of a packed entry: its depth, less four plies for each search since it was stored.
    #[inline]
    pub fn priority(packed: u64, age: u8) -> i32 {
        let searches_ago = (i32::from(age) - AGE.of(packed)) & i32::from(Self::AGES - 1);
        if packed == 0 { i32::MIN } else { DEPTH.of(packed) - 4 * PLY * searches_ago }
    }
}

impl Bound {
    /// Whether a value with this bound answers for a window.
    #[inline]
    pub fn allows_cutoff(self, value: i32, alpha: i32, beta: i32) -> bool {
        // A `match` would be a jump that is hard to predict.
        let sides = (u8::from(value >= beta) * Self::Lower as u8)
            | (u8::from(value <= alpha) * Self::Upper as u8);
        self as u8 & sides != 0 || self == Self::Exact
    }
}

#[cfg(test)]
mod tests {
    use super::super::reductions::EXHAUSTIVE;
    use super::super::value::mate_in;
    use super::*;
    use crate::eval::MAX_UNCERTAINTY;

    #[test]
    fn the_extremes_of_every_field_survive_packing() {
        let eval = StaticEval { value: MAX_VALUE, uncertainty: MAX_UNCERTAINTY };
        let best = Move::from_index(80);
        let high = TtEntry {
            value: mate_in(0),
            eval,
            best,
            depth: EXHAUSTIVE,
            bound: Bound::Exact,
            age: TtEntry::AGES - 1,
        };
        let low = TtEntry {
            value: -mate_in(0),
            ..TtEntry::unsearched(StaticEval { value: -MAX_VALUE, uncertainty: 1 }, 0)
        };
        for entry in [
            high,
            low,
            TtEntry { bound: Bound::Lower, ..high },
            TtEntry { bound: Bound::Upper, ..low },
        ] {
            assert_eq!(TtEntry::unpack(entry.pack()), entry);
        }
    }
}

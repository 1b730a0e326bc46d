//! A node's children, and the node's own numbers from theirs.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::cost::Prediction;
use super::numbers::{INFINITY, ProofNumbers};
use crate::game::Move;

/// A move, and the numbers of the node after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub numbers: ProofNumbers,
    /// Kept, if one was made, to update the correction history once the child is solved.
    pub prediction: Option<Prediction>,
}

pub type Children = ArrayVec<Child, { Move::COUNT }>;

/// An unsolved node's most-proving child.
pub struct Selection {
    pub best: usize,
    /// The node's proof number is the least of its children's disproof numbers, and its disproof number is the sum of
    /// their proof numbers.
    pub numbers: ProofNumbers,
    /// The second least of the children's disproof numbers.
    pub second: u64,
}

/// Breaks with the node's numbers if it is solved.
#[inline]
pub fn select(children: &[Child]) -> ControlFlow<ProofNumbers, Selection> {
    let (mut best, mut least, mut second, mut sum) = (0, INFINITY, INFINITY, 0);
    for (index, Child { numbers, .. }) in children.iter().enumerate() {
        if numbers.disproof == 0 {
            return ControlFlow::Break(ProofNumbers::solved(true, numbers.plies + 1));
        }
        sum += numbers.proof;
        second = second.min(numbers.disproof.max(least));
        if numbers.disproof < least {
            (best, least) = (index, numbers.disproof);
        }
    }
    if sum == 0 {
        // A move that is no candidate loses in two plies.
        let longest = children.iter().map(|child| child.numbers.plies).fold(1, u8::max);
        return ControlFlow::Break(ProofNumbers::solved(false, longest + 1));
    }
    ControlFlow::Continue(Selection { best, numbers: ProofNumbers::unsolved(least, sum), second })
}

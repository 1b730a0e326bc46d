//! Certificates: proofs of a position's value that anyone can check. `docs/proofs.md` gives the format.
//!
//! [`verify`] depends only on the rules. It uses no search and no network, and tells positions apart by their contents.
//!
//! ```
//! use ninefold::certificate::{self, Attempt, Claim};
//! use ninefold::engine::{Control, Engine, Solution};
//! use ninefold::game::{Player, Position};
//!
//! let position: Position = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7".parse()?;
//! let claim = Claim::win(position, Player::O);
//! let mut engine = Engine::new(Default::default())?;
//! let Attempt::Solved { holds: true, moves, .. } = engine.prove(&claim, u64::MAX, &Control::default())?.0 else {
//!     panic!("O wins")
//! };
//!
//! let mut file = certificate::header(&position, Solution::Win, 1).into_bytes();
//! file.extend(claim.tree(&moves));
//! assert_eq!(certificate::verify(&file[..])?, (position, Solution::Win));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
pub(crate) mod identity;
pub(crate) mod index;
pub(crate) mod tree;
pub(crate) mod verify;

use serde::{Deserialize, Serialize};

pub use self::error::Error;
pub use self::verify::{position, verify};
use crate::game::{Move, Player, Position};
use crate::solution::Solution;

pub(crate) const MAGIC: &str = "ninefold-certificate";
const FORMAT: u8 = 2;

/// That one side, the prover, can force a result from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The position, with its tiebreak.
    pub position: Position,
    /// The side that forces the result.
    pub prover: Player,
    /// Whether the result is a win. Otherwise a draw will do too.
    pub must_win: bool,
}

impl Claim {
    /// That `prover` can force a win.
    pub fn win(position: Position, prover: Player) -> Self {
        Self { position, prover, must_win: true }
    }

    /// The claim that holds exactly when this one fails.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self { prover: self.prover.opponent(), must_win: !self.must_win, ..self }
    }

    /// A certificate's lemma that proves the claim by itself, from the moves of [`Attempt::Solved`].
    pub fn tree(&self, moves: &[u8]) -> Vec<u8> {
        [self.heading("tree", moves.len()).as_bytes(), moves].concat()
    }

    /// A lemma that proves the claim from earlier ones: that after one of the prover's moves, or after each reply.
    pub fn step(&self) -> Vec<u8> {
        self.heading("step", 0).into_bytes()
    }

    fn heading(&self, kind: &str, bytes: usize) -> String {
        let goal = if self.must_win { "wins" } else { "holds" };
        format!("{kind} {} {goal} {bytes} {}\n", self.prover, self.position)
    }
}

/// A certificate's first line, which `lemmas` lemmas follow. `solution` is the value for the side to move.
pub fn header(position: &Position, solution: Solution, lemmas: usize) -> String {
    format!("{MAGIC} {FORMAT} {} {solution} {lemmas} {position}\n", position.tiebreak())
}

/// What [`Engine::prove`](crate::engine::Engine::prove) found.
#[derive(Clone, Debug, PartialEq)]
pub enum Attempt {
    /// The claim or its opposite is proven.
    Solved {
        /// Whether it is the claim itself.
        holds: bool,
        /// A move that reaches the mover's goal, or else the one that holds out longest. A finished game has none.
        best_move: Option<Move>,
        /// The proof, for [`Claim::tree`].
        moves: Vec<u8>,
    },
    /// A limit came first, or a collision of hashes spoilt the proof.
    Open {
        /// A rough guess at the further nodes that it would take: 0 if only the writing is left, and `f64::MAX`
        /// after a collision.
        nodes_left: f64,
    },
}

//! Proofs for certificates.

use super::{Control, Engine, Error, Limits};
use crate::certificate::tree::Goal;
use crate::certificate::{Attempt, Claim};
use crate::game::State;
use crate::search::Budget;

impl Engine {
    /// Tries to prove a claim or its opposite in `nodes` nodes, and then writes the proof out. Gives all the nodes used too.
    ///
    /// It keeps its table from one call to the next, unless a search comes between. [`crate::certificate`] has an example.
    ///
    /// # Errors
    /// In the classic game, which has no certificates.
    pub fn prove(
        &mut self,
        claim: &Claim,
        nodes: u64,
        control: &Control,
    ) -> Result<(Attempt, u64), Error> {
        let State::Ultimate(root) = *claim.position.state() else {
            return Err(Error::ProofNeedsUltimate);
        };
        let limits = [Limits::default().nodes(nodes), Limits::default()];
        let budgets = limits
            .each_ref()
            .map(|limits| Budget::start(limits, control, &root, self.options.move_overhead));
        let goal = Goal { prover: claim.prover, must_win: claim.must_win };
        Ok(self.state.solver().certify(
            (root, goal),
            budgets.each_ref(),
            self.memory.bytes(),
            &mut self.evaluators[0],
        ))
    }
}

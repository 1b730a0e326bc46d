//! One proof, written out as a certificate's tree.

use arrayvec::ArrayVec;

use super::Solver;
use super::cost::Prediction;
use super::dfpn::{Aborted, Dfpn, SolveState};
use super::node::ProofNode;
use super::numbers::Entry;
use super::ultimate::UltimateNode;
use crate::certificate::Attempt;
use crate::certificate::tree::{self, Goal, Stop, Walk};
use crate::eval::Evaluator;
use crate::game::{Game, Move, Ultimate};
use crate::search::Budget;
use crate::search::table::{Extent, Table};

impl Solver {
    /// Proves or refutes that a goal can be reached, and gives the nodes that it took.
    ///
    /// The first budget is for finding the proof. The second is for writing it, which proves again what the table has lost.
    pub fn certify(
        &mut self,
        (root, goal): (Ultimate, Goal),
        [finding, writing]: [&Budget; 2],
        memory: &mut [u8],
        evaluator: &mut impl Evaluator<Ultimate>,
    ) -> (Attempt, u64) {
        let attacker = if goal.must_win { goal.prover } else { goal.prover.opponent() };
        let node = |state: &Ultimate| UltimateNode::new(*state, attacker);
        let on_poll = &mut |state: &mut SolveState<_>| {
            state.grow_table(state.nodes);
            true
        };
        let mut dfpn =
            Dfpn::<UltimateNode, _>::new(self.context(memory, finding, None), evaluator, on_poll);

        let (winner, best_move) = match root.outcome() {
            Some(outcome) if outcome.winner() == Some(attacker) => (attacker, None),
            Some(_) => (attacker.opponent(), None),
            None => match dfpn.solve_root(&node(&root), &root.moves()) {
                Ok(child) if child.numbers.disproof == 0 => (root.mover(), Some(child.mv)),
                Ok(child) => (root.mover().opponent(), Some(child.mv)),
                Err(Aborted) => {
                    let nodes = dfpn.state.nodes;
                    dfpn.budget = writing;
                    let numbers = dfpn.root_numbers(&node(&root), &root.moves());
                    let least =
                        numbers.map_or(u64::MAX, |numbers| numbers.proof.min(numbers.disproof));
                    return (Attempt::Open { nodes_left: Prediction::cost_of(least) }, nodes);
                }
            },
        };

        dfpn.budget = writing;
        let mut digits = Vec::new();
        let choose = |state: &Ultimate| {
            let (node, moves) = (node(state), state.moves());
            dfpn.count_node()?;
            let mv = match known_success(dfpn.state.table, &node, &moves) {
                Some(mv) => mv,
                None => dfpn.solve_root(&node, &moves)?.mv,
            };
            tree::push_digits(&mut digits, state, mv);
            Ok(mv)
        };
        let proven = Goal { prover: winner, must_win: winner == attacker };
        let attempt = match Walk::run(&root, proven, choose) {
            Ok(()) => Attempt::Solved {
                holds: winner == goal.prover,
                best_move,
                moves: tree::pack(&digits),
            },
            Err(Stop::NoMove(Aborted)) => Attempt::Open { nodes_left: 0.0 },
            // Only a collision of hashes leads here, so the table is dropped.
            Err(Stop::Missed(_)) => {
                let nodes = dfpn.state.nodes;
                drop(dfpn);
                self.extent = Extent::default();
                return (Attempt::Open { nodes_left: f64::MAX }, nodes);
            }
        };
        (attempt, dfpn.state.nodes)
    }
}

/// A move that succeeds with no search. The quickest static result comes first, as it keeps the certificate small.
fn known_success(table: Table, node: &UltimateNode, moves: &[Move]) -> Option<Move> {
    let (mut quickest, mut open) = (None, ArrayVec::<_, { Move::COUNT }>::new());
    for &mv in moves {
        let child = node.after(mv);
        match child.static_result().map(|numbers| (numbers.disproof, numbers.plies)) {
            Some((0, 0)) => return Some(mv),
            Some((0, plies)) if quickest.is_none_or(|(least, _)| plies < least) => {
                quickest = Some((plies, mv));
            }
            Some(_) => {}
            None => open.push((mv, child.key())),
        }
    }
    if let Some((_, mv)) = quickest {
        return Some(mv);
    }
    open.iter().for_each(|&(_, key)| table.prefetch(key));
    let fails = |key| table.get(key).is_some_and(|entry| Entry(entry).numbers().disproof == 0);
    open.into_iter().find(|&(_, key)| fails(key)).map(|(mv, _)| mv)
}

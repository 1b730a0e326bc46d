//! One job of a proof: solve a position, or else rank its moves so that each can be a job.

use std::time::Instant;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use ninefold::certificate::{Attempt, Claim};
use ninefold::engine::{Control, Engine, Limits, Line, Options};
use ninefold::game::{Move, Player, Position};
use serde::{Deserialize, Serialize};

/// A move with this chance of success is expected to succeed, so that no other is worked on.
pub const LIKELY: f64 = 0.5;
/// The solver's first try gets the job's nodes divided by this.
const FIRST_TRY_DIVISOR: u64 = 64;
/// The same, for the search that values every move.
const ALL_MOVES_DIVISOR: u64 = 128;
/// The same, for the search that chooses the best move.
const BEST_MOVE_DIVISOR: u64 = 16;
/// A solve goes on after its first try if the solver's guess at the rest is within this many times the job's nodes.
const MAX_PREDICTED_COST: f64 = 2.5;
/// The MiB of a worker's `Hash` that go to alpha-beta.
const ALPHABETA_HASH: usize = 8;

/// Whether the attacker can force a win.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub position: Position,
    pub attacker: Player,
    /// The most nodes for solving it.
    pub nodes: u64,
}

impl Job {
    /// The claim that is true if the mover succeeds, or fails. The attacker succeeds by a win, and the defender by any other result.
    pub fn claim(&self, mover_succeeds: bool) -> Claim {
        let claim = Claim::win(self.position, self.attacker);
        if mover_succeeds == self.mover_attacks() { claim } else { claim.opposite() }
    }

    pub fn after(mut self, mv: Move) -> Result<Self> {
        self.position.play(mv)?;
        Ok(self)
    }

    fn mover_attacks(&self) -> bool {
        self.position.mover() == self.attacker
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub job: Job,
    pub nodes: u64,
    pub seconds: f64,
    pub finding: Finding,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    Solved {
        mover_succeeds: bool,
        best_move: Option<Move>,
        /// The proof tree's moves, in Base64.
        moves: String,
    },
    /// Every move, best first, with the mover's chance of success after it.
    Split(Vec<(Move, f64)>),
}

pub struct Worker {
    solver: Engine,
    /// An engine of its own, as a search would clear the solver's table.
    alphabeta: Engine,
    control: Control,
}

impl Worker {
    pub fn new(options: &Options, control: Control) -> Result<Self> {
        let mut options = options.clone();
        let alphabeta_hash = ALPHABETA_HASH.min(options.hash.div_ceil(4));
        options.hash = (options.hash - alphabeta_hash).max(1);
        let solver = Engine::new(options.clone())?;
        options.hash = alphabeta_hash;
        Ok(Self { solver, alphabeta: Engine::new(options)?, control })
    }

    pub fn answer(&mut self, job: Job) -> Result<Answer> {
        let (started, claim) = (Instant::now(), job.claim(true));
        // The solver needs a node for each move to see that a position is decided.
        let first_try = (job.nodes / FIRST_TRY_DIVISOR).max(Move::COUNT as u64);
        let (mut attempt, mut nodes) = self.solver.prove(&claim, first_try, &self.control)?;
        if matches!(attempt, Attempt::Open { nodes_left } if nodes_left < MAX_PREDICTED_COST * job.nodes as f64)
        {
            let (second, more) = self.solver.prove(&claim, job.nodes, &self.control)?;
            (attempt, nodes) = (second, nodes + more);
        }
        let finding = match attempt {
            Attempt::Solved { holds, best_move, moves } => Finding::Solved {
                mover_succeeds: holds,
                best_move,
                moves: BASE64_STANDARD.encode(moves),
            },
            Attempt::Open { .. } => Finding::Split(self.rank(&job, &mut nodes)?),
        };
        Ok(Answer { job, nodes, seconds: started.elapsed().as_secs_f64(), finding })
    }

    fn rank(&mut self, job: &Job, nodes: &mut u64) -> Result<Vec<(Move, f64)>> {
        let chance = |line: &Line| {
            let draw = if job.mover_attacks() { 0 } else { line.wdl.draw };
            // Strictly between 0 and 1, which are kept for solved jobs.
            (line.pv[0], (f64::from(line.wdl.win + draw) + 0.5) / 1001.0)
        };
        let mut search = |lines, divisor| -> Result<Vec<_>> {
            let mut options = self.alphabeta.options().clone();
            (options.multi_pv, options.tiebreak) = (lines, job.position.tiebreak());
            self.alphabeta.configure(options)?;
            self.alphabeta.set_position(job.position);
            let limits = Limits::default().nodes(job.nodes / divisor);
            let report = self.alphabeta.search_with(&limits, &self.control, |_| {})?;
            *nodes += report.nodes;
            Ok(report.lines.iter().map(chance).collect())
        };
        let others = search(Move::COUNT, ALL_MOVES_DIVISOR)?;
        let mut ranked = search(1, BEST_MOVE_DIVISOR)?;
        if let Some(&(best, top)) = ranked.first() {
            let others = others.into_iter().filter(|&(mv, _)| mv != best);
            ranked.extend(others.map(|(mv, chance)| (mv, chance.min(top))));
        }
        Ok(ranked)
    }
}

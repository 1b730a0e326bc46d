//! One job of a proof: solve a position, or else rank its moves so that each can be a job.

use std::time::Instant;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use ninefold::certificate::{Attempt, Claim};
use ninefold::engine::{Control, Engine, Limits, Line, Options};
use ninefold::game::{Move, Player, Position};
use serde::{Deserialize, Serialize};

/// The shares of a job's nodes for a first try, for a look at every move, and for choosing the best.
const PROBE_DIVISOR: u64 = 64;
const LOOK_DIVISOR: u64 = 128;
const CHOICE_DIVISOR: u64 = 16;
/// A solve goes on after its first try if the solver's guess at the rest is within this many times the job's nodes.
const MOST_GUESSED: f64 = 2.5;
/// The MiB of a worker's `Hash` that go to alpha-beta.
const GUIDE_HASH: usize = 8;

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
    guide: Engine,
    control: Control,
}

impl Worker {
    pub fn new(options: &Options, control: Control) -> Result<Self> {
        let mut options = options.clone();
        let guide_hash = GUIDE_HASH.min(options.hash.div_ceil(4));
        options.hash = (options.hash - guide_hash).max(1);
        let solver = Engine::new(options.clone())?;
        options.hash = guide_hash;
        Ok(Self { solver, guide: Engine::new(options)?, control })
    }

    pub fn answer(&mut self, job: Job) -> Result<Answer> {
        let (started, claim) = (Instant::now(), job.claim(true));
        // The solver needs a node for each move to see that a position is decided.
        let probe = (job.nodes / PROBE_DIVISOR).max(Move::COUNT as u64);
        let (mut attempt, mut nodes) = self.solver.prove(&claim, probe, &self.control)?;
        if matches!(attempt, Attempt::Open { nodes_left } if nodes_left < MOST_GUESSED * job.nodes as f64)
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
            // Only a proof may say 0 or 1.
            (line.pv[0], (f64::from(line.wdl.win + draw) + 0.5) / 1001.0)
        };
        let mut search = |lines, divisor| -> Result<Vec<_>> {
            let mut options = self.guide.options().clone();
            (options.multi_pv, options.tiebreak) = (lines, job.position.tiebreak());
            self.guide.configure(options)?;
            self.guide.set_position(job.position);
            let report = self.guide.search_with(
                &Limits::default().nodes(job.nodes / divisor),
                &self.control,
                |_| {},
            )?;
            *nodes += report.nodes;
            Ok(report.lines.iter().map(chance).collect())
        };
        let others = search(Move::COUNT, LOOK_DIVISOR)?;
        let mut ranked = search(1, CHOICE_DIVISOR)?;
        if let Some(&(best, top)) = ranked.first() {
            ranked.extend(
                others
                    .into_iter()
                    .filter(|&(mv, _)| mv != best)
                    .map(|(mv, chance)| (mv, chance.min(top))),
            );
        }
        Ok(ranked)
    }
}

//! Long proofs: a tree of jobs above, the solver below, and a certificate at the end. `docs/proofs.md` has the method.

pub mod estimate;
mod job;
mod journal;
mod pool;
mod tree;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use ninefold::certificate;
use ninefold::engine::{Solution, Wdl};
use ninefold::game::{Move, Position};
use serde::Serialize;

use self::job::{Answer, Finding};
pub use self::job::{Job, Worker};
use self::journal::Journal;
pub use self::pool::Pool;
use self::tree::{Key, Lemma, Solved, Tree, key};
use crate::output::{Kind, Replacement, may_start_with};

const CERTIFICATE: Kind =
    Kind { name: "a certificate", matches: |head| may_start_with(head, b"ninefold-certificate") };

/// The work of all the runs of a proof.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Cost {
    pub jobs: u64,
    pub nodes: u64,
    /// The sum of the jobs' times.
    pub seconds: f64,
}

impl Cost {
    fn add(&mut self, answer: &Answer) {
        self.jobs += 1;
        self.nodes = self.nodes.saturating_add(answer.nodes);
        self.seconds += answer.seconds;
    }
}

#[derive(Serialize)]
pub struct Proof {
    pub solution: Solution,
    pub bestmove: Option<Move>,
    pub certificate: PathBuf,
    #[serde(flatten)]
    pub cost: Cost,
}

/// Whether the mover can force a win, and whether the opponent can. The side with the better chances comes first.
pub fn questions(position: Position, chances: Wdl, nodes: u64) -> [Job; 2] {
    let mover = position.mover();
    let first = if chances.win >= chances.loss { mover } else { mover.opponent() };
    [first, first.opponent()].map(|attacker| Job { position, attacker, nodes })
}

struct Prover<'a> {
    tree: Tree,
    journal: Journal,
    pool: Pool,
    running: HashSet<Key>,
    cost: Cost,
    on_progress: &'a mut dyn FnMut(Cost, f64),
}

/// Proves a position, or resumes its proof, in `folder`. `on_progress` is told the cost and the share done.
pub fn run(
    questions: [Job; 2],
    folder: &Path,
    pool: Pool,
    on_progress: &mut dyn FnMut(Cost, f64),
) -> Result<Proof> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    let (position, mut tree, mut cost) = (questions[0].position, Tree::default(), Cost::default());
    let path = folder.join("certificate");
    let file = Replacement::prepare(&path, CERTIFICATE, &[])?;
    let refusal = || format!("cannot replace {}, which is left as it is", path.display());
    check_certificate(&path, position).with_context(refusal)?;
    let journal = Journal::open(&folder.join("journal"), position, |answer, offset| {
        cost.add(answer);
        tree.add(answer, offset)
    })?;
    let mut prover = Prover { tree, journal, pool, running: HashSet::new(), cost, on_progress };

    let (mut solution, mut bestmove, mut proven_roots) = (Solution::Draw, None, Vec::new());
    for question in questions {
        let Solved { mover_succeeds, best_move } = prover.solve(question)?;
        let mover_attacks = question.attacker == position.mover();
        let attacker_wins = mover_succeeds == mover_attacks;
        if attacker_wins || !mover_attacks {
            bestmove = best_move;
        }
        if attacker_wins {
            (solution, proven_roots) =
                (if mover_attacks { Solution::Win } else { Solution::Loss }, vec![question]);
            break;
        }
        proven_roots.push(question);
    }

    let Prover { tree, journal, pool, cost, .. } = prover;
    drop(pool);
    let mut lemmas = Vec::new();
    for question in &proven_roots {
        tree.lemmas(key(question), &mut HashSet::new(), &mut lemmas);
    }
    file.write_with(|out| {
        out.write_all(certificate::header(&position, solution, lemmas.len()).as_bytes())?;
        let mut parts = lemmas.iter().map(|lemma| bytes_of(lemma, &journal));
        parts.try_for_each(|part| out.write_all(&part.map_err(io::Error::other)?))
    })?;
    Ok(Proof { solution, bestmove, certificate: path, cost })
}

/// Refuses a certificate of another position or rule, whose journal may be gone.
fn check_certificate(path: &Path, position: Position) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let mut file = BufReader::new(File::open(path)?);
    // A file with no whole line proves nothing.
    if !file.fill_buf()?.contains(&b'\n') {
        return Ok(());
    }
    journal::check_position(certificate::position(file)?, position)
}

impl Prover<'_> {
    fn solve(&mut self, root: Job) -> Result<Solved> {
        loop {
            (self.on_progress)(self.cost, self.tree.share_done(key(&root)));
            if let Some(solved) = self.tree.solved(&root) {
                return Ok(solved);
            }
            for job in
                self.tree.next_jobs(root, &self.running, self.pool.size - self.running.len())?
            {
                self.running.insert(key(&job));
                self.pool.submit(job)?;
            }
            let answer = self.pool.next_answer()?;
            ensure!(
                self.running.remove(&key(&answer.job)),
                "an answer came for a job that is not under way"
            );
            self.cost.add(&answer);
            self.tree.add(&answer, self.journal.append(&answer)?)?;
        }
    }
}

fn bytes_of(lemma: &Lemma, journal: &Journal) -> Result<Vec<u8>> {
    match *lemma {
        Lemma::Step(claim) => Ok(claim.step()),
        Lemma::Tree { claim, offset } => match journal.read(offset)?.finding {
            Finding::Solved { moves, .. } => Ok(claim.tree(&BASE64_STANDARD.decode(moves)?)),
            Finding::Split(_) => bail!("the journal was changed during the proof"),
        },
    }
}

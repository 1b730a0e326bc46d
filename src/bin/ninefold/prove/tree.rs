//! The tree of jobs. It follows from the answers alone, in any order, so a proof can resume from its journal.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use ninefold::certificate::Claim;
use ninefold::game::{Move, Player};

use super::job::{Answer, Finding, Job, LIKELY};

/// Shared by a job's transpositions and mirror images.
pub type Key = (u64, Player);

pub fn key(job: &Job) -> Key {
    (job.position.canonical().0.key(), job.attacker)
}

struct Edge {
    mv: Move,
    key: Key,
    /// The mover's chance of success by this move, until the job after it is answered.
    prior: f64,
}

#[derive(Clone, Copy)]
pub struct Solved {
    pub mover_succeeds: bool,
    pub best_move: Option<Move>,
}

struct Node {
    job: Job,
    /// Empty if the solver solved it.
    edges: Vec<Edge>,
    solved: Option<Solved>,
    /// Where its answer is in the journal.
    offset: u64,
}

/// A part of a certificate.
pub enum Lemma {
    Tree { claim: Claim, offset: u64 },
    Step(Claim),
}

#[derive(Default)]
pub struct Tree {
    nodes: HashMap<Key, Node>,
    /// What [`Tree::chance`] has found since the last answer.
    chances: HashMap<Key, f64>,
}

impl Tree {
    pub fn add(&mut self, Answer { job, finding, .. }: &Answer, offset: u64) -> Result<()> {
        let (edges, solved) = match *finding {
            Finding::Solved { mover_succeeds, best_move, .. } => {
                (Vec::new(), Some(Solved { mover_succeeds, best_move }))
            }
            Finding::Split(ref ranked) => {
                let mut moves: Vec<_> = ranked.iter().map(|&(mv, _)| mv).collect();
                moves.sort();
                let is_valid = ranked.iter().all(|&(_, prior)| prior > 0.0 && prior < 1.0);
                ensure!(
                    is_valid && !moves.is_empty() && moves == job.position.moves(),
                    "an answer does not rank the legal moves"
                );
                let edge = |&(mv, prior)| Ok(Edge { mv, key: key(&job.after(mv)?), prior });
                (ranked.iter().map(edge).collect::<Result<_>>()?, None)
            }
        };
        self.nodes.entry(key(job)).or_insert(Node { job: *job, edges, solved, offset });
        self.chances.clear();
        Ok(())
    }

    pub fn solved(&mut self, job: &Job) -> Option<Solved> {
        self.chance(key(job))?;
        self.nodes[&key(job)].solved
    }

    /// The mover's chance of success, by minimax. It marks the node as solved once its children show that.
    fn chance(&mut self, key: Key) -> Option<f64> {
        if let Some(solved) = self.nodes.get(&key)?.solved {
            return Some(f64::from(u8::from(solved.mover_succeeds)));
        }
        if let Some(&chance) = self.chances.get(&key) {
            return Some(chance);
        }
        let best = self.by_move(key).into_iter().fold(0.0, f64::max);
        let result = |edge: &Edge| Some(self.nodes.get(&edge.key)?.solved?.mover_succeeds);
        let edges = &self.nodes[&key].edges;
        let solved = match edges.iter().find(|edge| result(edge) == Some(false)) {
            Some(edge) => Some(Solved { mover_succeeds: true, best_move: Some(edge.mv) }),
            None if edges.iter().all(|edge| result(edge).is_some()) => {
                Some(Solved { mover_succeeds: false, best_move: Some(edges[0].mv) })
            }
            None => None,
        };
        self.nodes.get_mut(&key)?.solved = solved;
        self.chances.insert(key, best);
        Some(best)
    }

    /// The mover's chance of success by each move of a split node.
    fn by_move(&mut self, key: Key) -> Vec<f64> {
        let edges: Vec<_> =
            self.nodes[&key].edges.iter().map(|edge| (edge.key, edge.prior)).collect();
        edges
            .into_iter()
            .map(|(key, prior)| self.chance(key).map_or(prior, |chance| 1.0 - chance))
            .collect()
    }

    /// The moves that the likely proof needs: the first that should succeed, or else all, the most dangerous first.
    ///
    /// Taking the first and not the best keeps to a move that has had work, while it is good enough.
    fn needed(&mut self, key: Key) -> Vec<(Move, Key)> {
        let chances = self.by_move(key);
        let mut edges: Vec<_> = self.nodes[&key].edges.iter().zip(chances).collect();
        match edges.iter().position(|&(_, chance)| chance >= LIKELY) {
            Some(place) => edges = vec![edges[place]],
            None => edges.sort_by(|(_, one), (_, other)| other.total_cmp(one)),
        }
        edges.into_iter().map(|(edge, _)| (edge.mv, edge.key)).collect()
    }

    /// Up to `count` jobs that the likely proof needs, depth first, and that are not `running`.
    pub fn next_jobs(
        &mut self,
        root: Job,
        running: &HashSet<Key>,
        count: usize,
    ) -> Result<Vec<Job>> {
        let (mut jobs, mut seen, mut stack) =
            (Vec::new(), running.clone(), vec![(root, key(&root))]);
        while jobs.len() < count
            && let Some((job, key)) = stack.pop()
        {
            if !seen.insert(key) {
                continue;
            }
            if self.chance(key).is_none() {
                jobs.push(Job { nodes: root.nodes, ..job });
            } else if self.nodes[&key].solved.is_none() {
                // The moves are those of the image that was answered.
                let job = self.nodes[&key].job;
                for (mv, key) in self.needed(key).into_iter().rev() {
                    stack.push((job.after(mv)?, key));
                }
            }
        }
        Ok(jobs)
    }

    /// How much of the likely proof is done, from 0 to 1, if each of a node's needed moves counts alike.
    pub fn share_done(&mut self, key: Key) -> f64 {
        if self.chance(key).is_none() {
            return 0.0;
        }
        if self.nodes[&key].solved.is_some() {
            return 1.0;
        }
        let needed = self.needed(key);
        needed.iter().map(|&(_, key)| self.share_done(key)).sum::<f64>() / needed.len() as f64
    }

    /// Adds the lemmas that prove a solved node, each after those that it rests on.
    pub fn lemmas(&self, key: Key, seen: &mut HashSet<Key>, lemmas: &mut Vec<Lemma>) {
        let Some(Node { job, edges, solved: Some(solved), offset }) = self.nodes.get(&key) else {
            return;
        };
        if !seen.insert(key) {
            return;
        }
        for edge in
            edges.iter().filter(|edge| !solved.mover_succeeds || Some(edge.mv) == solved.best_move)
        {
            self.lemmas(edge.key, seen, lemmas);
        }
        let claim = job.claim(solved.mover_succeeds);
        lemmas.push(if edges.is_empty() {
            Lemma::Tree { claim, offset: *offset }
        } else {
            Lemma::Step(claim)
        });
    }
}

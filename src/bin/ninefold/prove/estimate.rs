//! Knuth's estimate of a proof's cost: random descents through its tree of jobs, each weighted by its branching.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow};
use ninefold::game::Move;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Serialize;

use super::job::{Answer, Finding, Job, LIKELY, Worker};
use super::tree::{Key, key};
use crate::ordered;
use crate::progress::Progress;
use crate::rng::{self, Purpose, Stream};

const RESAMPLES: usize = 2000;

/// A mean, and its 95% interval.
#[derive(Clone, Copy, Serialize)]
pub struct Interval {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Serialize)]
pub struct Estimate {
    pub samples: u64,
    pub nodes: Interval,
    /// On one core of this machine.
    pub seconds: Interval,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    nodes: f64,
    seconds: f64,
}

impl Cost {
    fn add(&mut self, other: Self, weight: f64) {
        self.nodes += weight * other.nodes;
        self.seconds += weight * other.seconds;
    }
}

struct Descent {
    cost: Cost,
    /// As far as this descent saw.
    mover_succeeds: bool,
}

/// A cache of answers, as all descents start with the same jobs.
type Answers = Mutex<HashMap<Key, Arc<OnceLock<Result<Answer, String>>>>>;

fn answer(job: Job, answers: &Answers, worker: &mut Worker) -> Result<Answer> {
    let lock = || answers.lock().unwrap_or_else(PoisonError::into_inner);
    let cell = lock().entry(key(&job)).or_default().clone();
    let work = || {
        let mut answer = worker.answer(job).map_err(|cause| format!("{cause:#}"))?;
        if let Finding::Solved { moves, .. } = &mut answer.finding {
            *moves = String::new();
        }
        Ok(answer)
    };
    cell.get_or_init(work).clone().map_err(|cause| anyhow!(cause))
}

pub fn run(questions: [Job; 2], samples: u64, seed: u64, workers: Vec<Worker>) -> Result<Estimate> {
    let answers = Arc::new(Answers::default());
    let work = move |worker: &mut Worker, index| {
        sample(questions, &answers, worker, &mut rng::stream(seed, Purpose::Estimate, [index, 0]))
    };
    let (tasks, sink) =
        ((0..samples).map(Ok), (Vec::new(), Progress::new("samples", Some(samples))));
    let (costs, _) = ordered::run(tasks, workers, work, sink, |(costs, progress), cost| {
        progress.advance();
        progress.report(String::new);
        cost.map(|cost| costs.push((cost.nodes, cost.seconds)))
    })?;
    let mut rng = rng::stream(seed, Purpose::Estimate, [0, 1]);
    let (nodes, seconds): (Vec<_>, Vec<_>) = costs.into_iter().unzip();
    let [nodes, seconds] = [nodes, seconds].map(|values| bootstrap(&values, &mut rng));
    Ok(Estimate { samples, nodes, seconds })
}

/// One estimate of the whole proof. The second question counts unless the first one's attacker seems to win.
fn sample(
    questions: [Job; 2],
    answers: &Answers,
    worker: &mut Worker,
    rng: &mut Stream,
) -> Result<Cost> {
    let mut cost = Cost::default();
    for question in questions {
        let descent = descend(question, answers, worker, rng)?;
        cost.add(descent.cost, 1.0);
        if question.claim(descent.mover_succeeds).must_win {
            break;
        }
    }
    Ok(cost)
}

/// Estimates the proof below a job. Like a proof, it turns to the next move when a chosen one is refuted.
fn descend(job: Job, answers: &Answers, worker: &mut Worker, rng: &mut Stream) -> Result<Descent> {
    let Answer { job, nodes, seconds, finding } = answer(job, answers, worker)?;
    let mut cost = Cost { nodes: nodes as f64, seconds };
    let ranked = match finding {
        Finding::Solved { mover_succeeds, .. } => return Ok(Descent { cost, mover_succeeds }),
        Finding::Split(ranked) => ranked,
    };
    let children = distinct_children(job, &ranked)?;
    let (likely, unlikely): (Vec<_>, Vec<_>) =
        children.into_iter().partition(|&(_, chance)| chance >= LIKELY);
    for (child, _) in likely {
        let below = descend(child, answers, worker, rng)?;
        cost.add(below.cost, 1.0);
        if !below.mover_succeeds {
            return Ok(Descent { cost, mover_succeeds: true });
        }
    }
    // Importance sampling: a better move takes far longer to refute, so it is drawn more often.
    let Ok(&(child, chance)) = unlikely.choose_weighted(rng, |&(_, chance)| chance) else {
        return Ok(Descent { cost, mover_succeeds: false });
    };
    let below = descend(child, answers, worker, rng)?;
    let mover_succeeds = !below.mover_succeeds;
    // A move that is refuted stands for all the others. One that succeeds makes them needless.
    let all_chances: f64 = unlikely.iter().map(|&(_, chance)| chance).sum();
    cost.add(below.cost, if mover_succeeds { 1.0 } else { all_chances / chance });
    Ok(Descent { cost, mover_succeeds })
}

/// The job after each move, with the mover's chance by it. Mirror images count once.
fn distinct_children(job: Job, ranked: &[(Move, f64)]) -> Result<Vec<(Job, f64)>> {
    let mut children: Vec<(Job, f64)> = Vec::new();
    for &(mv, chance) in ranked {
        let child = job.after(mv)?;
        if children.iter().all(|(other, _)| key(other) != key(&child)) {
            children.push((child, chance));
        }
    }
    Ok(children)
}

/// The bootstrap's percentile interval.
fn bootstrap(values: &[f64], rng: &mut Stream) -> Interval {
    let count = values.len();
    let mut resample =
        || (0..count).map(|_| values[rng.random_range(0..count)]).sum::<f64>() / count as f64;
    let mut means: Vec<_> = (0..RESAMPLES).map(|_| resample()).collect();
    means.sort_by(f64::total_cmp);
    let mean = values.iter().sum::<f64>() / count as f64;
    Interval { mean, low: means[RESAMPLES / 40], high: means[RESAMPLES - 1 - RESAMPLES / 40] }
}

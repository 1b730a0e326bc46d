//! Knuth's estimate of a proof's cost: random descents through its tree of jobs, each weighted by its branching.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};
use ninefold::game::Move;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Serialize;

use super::job::{Answer, Finding, Job, Worker};
use super::tree::{Key, key};
use crate::ordered;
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
    pub samples: usize,
    pub nodes: Interval,
    /// On one core of this machine.
    pub seconds: Interval,
}

/// The answers that the descents share, as they start alike. Each is worked out once.
#[derive(Clone, Default)]
struct Answers(Arc<Mutex<HashMap<Key, Arc<AnswerCell>>>>);

type AnswerCell = OnceLock<Result<Answer, String>>;

impl Answers {
    fn get(&self, job: Job, worker: &mut Worker) -> Result<Answer> {
        let cell = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key(&job))
            .or_default()
            .clone();
        let work = || {
            let mut answer = worker.answer(job).map_err(|cause| format!("{cause:#}"))?;
            if let Finding::Solved { moves, .. } = &mut answer.finding {
                *moves = String::new();
            }
            Ok(answer)
        };
        cell.get_or_init(work).clone().map_err(|cause| anyhow!(cause))
    }
}

/// `on_progress` is told how many samples are done.
pub fn run(
    questions: [Job; 2],
    (samples, seed): (u64, u64),
    workers: Vec<Worker>,
    mut on_progress: impl FnMut(u64) + Send + 'static,
) -> Result<Estimate> {
    let (answers, found) = (Answers::default(), Arc::new(Mutex::new(Vec::new())));
    let sampler = |mut worker: Worker| {
        let answers = answers.clone();
        move |index| {
            sample(
                questions,
                &answers,
                &mut worker,
                &mut rng::stream(seed, Purpose::Estimate, [index, 0]),
            )
        }
    };
    let costs = found.clone();
    ordered::run(
        (0..samples).map(Ok),
        workers.into_iter().map(sampler).collect(),
        move |cost: Result<_>| {
            let mut costs = costs.lock().unwrap_or_else(PoisonError::into_inner);
            costs.push(cost?);
            on_progress(costs.len() as u64);
            Ok(())
        },
    )
    .map(drop)?;
    let costs = found.lock().unwrap_or_else(PoisonError::into_inner);
    let mut rng = rng::stream(seed, Purpose::Estimate, [0, 1]);
    let [nodes, seconds] = [0, 1]
        .map(|unit| bootstrap(&costs.iter().map(|cost| cost[unit]).collect::<Vec<_>>(), &mut rng));
    Ok(Estimate { samples: costs.len(), nodes, seconds })
}

/// One estimate of the nodes and the seconds. The second question counts unless the first one's attacker should win.
fn sample(
    questions: [Job; 2],
    answers: &Answers,
    worker: &mut Worker,
    rng: &mut Stream,
) -> Result<[f64; 2]> {
    let mut cost = [0.0; 2];
    for question in questions {
        let (mut next, mut weight) = (Some(question), 1.0);
        while let Some(job) = next.take() {
            let Answer { job, nodes, seconds, finding } = answers.get(job, worker)?;
            cost = [cost[0] + weight * nodes as f64, cost[1] + weight * seconds];
            if let Finding::Split(ranked) = finding {
                let (child, share) = descend(job, &ranked, rng)?;
                (next, weight) = (Some(child), weight / share);
            }
        }
        let mover_succeeds = match answers.get(question, worker)?.finding {
            Finding::Solved { mover_succeeds, .. } => mover_succeeds,
            Finding::Split(ranked) => ranked[0].1 >= 0.5,
        };
        if question.claim(mover_succeeds).must_win {
            break;
        }
    }
    Ok(cost)
}

/// A child that the proof needs, and the probability with which it was drawn.
fn descend(job: Job, ranked: &[(Move, f64)], rng: &mut Stream) -> Result<(Job, f64)> {
    let needed = if ranked[0].1 >= 0.5 { &ranked[..1] } else { ranked };
    let mut children: Vec<(Job, f64)> = Vec::new();
    for &(mv, chance) in needed {
        let child = job.after(mv)?;
        if children.iter().all(|(other, _)| key(other) != key(&child)) {
            children.push((child, chance));
        }
    }
    // Importance sampling: a better reply takes far longer to refute, so it is drawn more often.
    let &(child, chance) =
        children.choose_weighted(rng, |&(_, chance)| chance).ok().context("a job has no moves")?;
    Ok((child, chance / children.iter().map(|&(_, chance)| chance).sum::<f64>()))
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

//! One game of self-play, which follows from the seed and its index alone.
//!
//! Half the games are main games, close to good play. The rest are side games: a search spends most of its nodes
//! after bad moves, and the network must know those positions too.

use std::ops::RangeInclusive;

use anyhow::Result;
use ninefold::engine::{Engine, Limits, Report, Score, Solution};
use ninefold::game::{Move, Position, Tiebreak};
use ninefold::selfplay::Record;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Plan;
use crate::rng::{self, Purpose, Stream};

const OPENING_PLIES: RangeInclusive<usize> = 0..=8;
/// Where a side game branches off, by any move. The moves before that get a short search, and no label.
const BRANCH_PLY: RangeInclusive<usize> = 8..=36;
const SHORT_SEARCH_DIVISOR: u64 = 20;
/// One move in this many tries a random move: in a main game, and in a side game.
const EXPLORE_ONE_IN: [u32; 2] = [7, 4];
/// The most expected score that a random move may give up, unless the mover stays ahead. Close games teach most.
const AFFORDABLE_LOSS: f64 = 0.10;
/// In a side game, a mover with this expected score plays the random move whatever it costs.
const CLEAR_LEAD: f64 = 0.62;
/// The share of the nodes that a move gets when the game is decided.
const LEAST_NODE_SHARE: f64 = 0.15;

struct Ply {
    position: Position,
    played: Move,
    /// The search's choice and score.
    label: Option<(Move, Score)>,
}

pub fn play(engine: &mut Engine, plan: &Plan, index: u64) -> Result<Record> {
    let mut rng = rng::stream(plan.options.seed, Purpose::SelfPlay, [index, 0]);
    let either = if rng.random() { Tiebreak::Count } else { Tiebreak::Draw };
    let tiebreak = plan.tiebreak.unwrap_or(either);
    let mut options = plan.options.clone();
    (options.tiebreak, options.seed) = (tiebreak, rng.random());
    engine.configure(options)?;
    engine.new_game();

    let mut plies = play_moves(engine, plan.nodes, &mut rng)?;
    let outcome = engine.position().outcome();
    label_exactly(engine, plan.nodes, &mut plies)?;

    let mut record = Record::new(index, tiebreak);
    for ply in plies {
        record.push(ply.played, ply.label);
    }
    if let Some(outcome) = outcome {
        record.finish(outcome);
    }
    Ok(record)
}

fn play_moves(engine: &mut Engine, nodes: u64, rng: &mut Stream) -> Result<Vec<Ply>> {
    let opening = rng.random_range(OPENING_PLIES);
    let branch = rng.random::<bool>().then(|| rng.random_range(BRANCH_PLY));
    let (mut plies, mut expected) = (Vec::new(), 0.5);
    while let Some(&random) = engine.position().moves().choose(rng) {
        let (position, ply) = (*engine.position(), plies.len());
        let has_branched = branch.is_some_and(|branch| ply > branch);
        let is_labelled = branch.is_none() || has_branched;
        let searched = if ply < opening || branch == Some(ply) {
            None
        } else {
            let nodes = if is_labelled {
                scaled(nodes, ply, expected)
            } else {
                nodes / SHORT_SEARCH_DIVISOR
            };
            choice(&engine.search(&Limits::default().nodes(nodes.max(1)))?)
        };
        expected = searched.map_or(0.5, |(_, score)| score.expected());
        let explores =
            |rng: &mut Stream| rng.random_ratio(1, EXPLORE_ONE_IN[usize::from(branch.is_some())]);
        let played = match searched {
            Some((best, Score::Mate(_))) => best,
            Some((best, _)) if !explores(rng) => best,
            Some(_) if has_branched && expected >= CLEAR_LEAD => random,
            Some((best, _)) if !is_affordable(engine, random, expected)? => best,
            _ => random,
        };
        if searched.is_some_and(|(best, _)| best != played) {
            expected = 0.5;
        }
        plies.push(Ply { position, played, label: searched.filter(|_| is_labelled) });
        engine.play(played)?;
    }
    Ok(plies)
}

/// The nodes for a move at this ply, after one with this expected score p.
///
/// They go where a search changes a label most: from the middle game on, and in proportion to p · (1 − p).
fn scaled(nodes: u64, ply: usize, expected: f64) -> u64 {
    let by_phase = (0.1 * ply as f64 - 0.9).clamp(0.4, 1.6);
    let closeness = 4.0 * expected * (1.0 - expected);
    (nodes as f64 * by_phase * (LEAST_NODE_SHARE + (1.0 - LEAST_NODE_SHARE) * closeness)) as u64
}

fn choice(report: &Report) -> Option<(Move, Score)> {
    report.lines.first().map(|line| (line.pv[0], line.score))
}

fn is_affordable(engine: &mut Engine, mv: Move, best: f64) -> Result<bool> {
    let glance = engine.search(&Limits::default().nodes(10).search_moves([mv]))?;
    Ok(choice(&glance)
        .is_some_and(|(_, score)| score.expected() >= (best - AFFORDABLE_LOSS).min(0.5)))
}

/// Replaces estimates with the solver's values, from the end of the game back to the first that it cannot find.
fn label_exactly(engine: &mut Engine, nodes: u64, plies: &mut [Ply]) -> Result<()> {
    for ply in plies.iter_mut().rev() {
        let Some((_, Score::Centipawns(_))) = ply.label else { continue };
        engine.set_position(ply.position);
        let report = engine.search(&Limits::default().nodes(nodes).solve())?;
        if report.solution == Some(Solution::Unknown) {
            break;
        }
        ply.label = choice(&report);
    }
    Ok(())
}

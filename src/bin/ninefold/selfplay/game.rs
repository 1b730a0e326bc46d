//! One game of self-play, which follows from the seed and its index alone.

use ninefold::engine::{Engine, Limits, Score};
use ninefold::game::{Move, Tiebreak};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Plan;
use super::record::Record;
use crate::rng::{self, Purpose};

const MOST_OPENING_PLIES: u32 = 10;
/// One move in this many tries a random move, since a search must also judge what good play avoids.
const EXPLORE_ONE_IN: u32 = 6;
/// The most expected score that a random move may give up, unless the mover stays ahead. Close games teach most.
const AFFORDABLE_LOSS: f64 = 0.12;

pub fn play(engine: &mut Engine, plan: &Plan, index: u64) -> anyhow::Result<Record> {
    let mut rng = rng::stream(plan.options.seed, Purpose::SelfPlay, [index, 0]);
    let either = if rng.random() { Tiebreak::Count } else { Tiebreak::Draw };
    let tiebreak = plan.tiebreak.unwrap_or(either);
    let mut options = plan.options.clone();
    (options.tiebreak, options.seed) = (tiebreak, rng.random());
    engine.configure(options)?;
    engine.new_game();

    let mut record = Record::new(index, tiebreak);
    let mut position = *engine.position();
    let mut opening = 0..rng.random_range(1..=MOST_OPENING_PLIES);
    while let Some(&random) = position.moves().choose(&mut rng) {
        engine.set_position(position);
        let searched = if opening.next().is_some() {
            None
        } else {
            search(engine, &Limits::default().nodes(plan.nodes))?
        };
        let played = match searched {
            None => random,
            Some((_, score))
                if rng.random_ratio(1, EXPLORE_ONE_IN) && is_affordable(engine, random, score)? =>
            {
                random
            }
            Some((best, _)) => best,
        };
        record.push(played, searched);
        position.play(played)?;
    }
    if let Some(outcome) = position.outcome() {
        record.finish(outcome);
    }
    Ok(record)
}

fn search(engine: &mut Engine, limits: &Limits) -> anyhow::Result<Option<(Move, Score)>> {
    let report = engine.search(limits)?;
    Ok(report.best_move().zip(report.lines.first().map(|line| line.score)))
}

fn is_affordable(engine: &mut Engine, mv: Move, best: Score) -> anyhow::Result<bool> {
    let glance = search(engine, &Limits::default().nodes(10).search_moves([mv]))?;
    Ok(glance
        .is_some_and(|(_, score)| score.expected() >= (best.expected() - AFFORDABLE_LOSS).min(0.5)))
}

//! Games of the engine against itself, to train the network on.

mod file;
mod game;
mod record;

use std::path::Path;

use anyhow::Context;
use ninefold::engine::{Engine, Options};
use ninefold::game::Tiebreak;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::file::GameFile;
use crate::shard::Shard;

/// Each job plays about this many nodes' worth of moves between writes: a second's work or less.
const BATCH_NODES: u64 = 40_000;

/// What decides the games. The same plan gives the same file, byte for byte, on any number of jobs.
pub struct Plan {
    pub options: Options,
    /// `None` draws one for each game.
    pub tiebreak: Option<Tiebreak>,
    /// The nodes for each move.
    pub nodes: u64,
    /// The games of all shards together.
    pub games: u64,
    pub shard: Shard,
}

impl Plan {
    /// All but the number of games, which may grow.
    fn header(&self, engine: &Engine) -> Value {
        json!({
            "kind": file::KIND,
            "format": file::FORMAT,
            "multipv": self.options.multi_pv,
            "engine": env!("CARGO_PKG_VERSION"),
            "network": engine.network().id(),
            "search": self.options.search,
            "level": self.options.level,
            "mctsleaf": self.options.mcts_leaf,
            "ownbook": self.options.own_book,
            "hash": self.options.hash,
            "seed": self.options.seed,
            "tiebreak": self.tiebreak,
            "nodes": self.nodes,
            "shard": self.shard.to_string(),
        })
    }
}

/// Plays the games that the file lacks. `on_progress` is told how many it holds.
pub fn run(
    plan: &Plan,
    path: &Path,
    jobs: usize,
    mut on_progress: impl FnMut(u64),
) -> anyhow::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
    let mut engines =
        (0..jobs).map(|_| Engine::new(plan.options.clone())).collect::<Result<Vec<_>, _>>()?;
    let cannot_write = || format!("cannot write to {}", path.display());
    let mut file = GameFile::open(path, &plan.header(&engines[0]), |place| plan.shard.item(place))
        .with_context(cannot_write)?;

    let per_job = (BATCH_NODES / plan.nodes.max(100)).max(1) as usize;
    let own_games = plan.shard.share(plan.games);
    let mut done = file.games;
    on_progress(done);
    while done < own_games {
        let batch: Vec<u64> =
            (done..own_games).take(per_job * jobs).map(|place| plan.shard.item(place)).collect();
        let play_all = |(engine, indices): (&mut Engine, &[u64])| {
            indices
                .iter()
                .map(|&index| game::play(engine, plan, index))
                .collect::<anyhow::Result<Vec<_>>>()
        };
        let played: anyhow::Result<Vec<_>> = pool.install(|| {
            engines.par_iter_mut().zip(batch.par_chunks(per_job)).map(play_all).collect()
        });
        file.append(&played?.concat()).with_context(cannot_write)?;
        done += batch.len() as u64;
        on_progress(done);
    }
    Ok(())
}

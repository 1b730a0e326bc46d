//! Games of the engine against itself, to train the network on.

mod file;
mod game;
mod record;

use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::file::GameFile;
use crate::engine::{Engine, Options};
use crate::game::Tiebreak;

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
    /// Which shard this is, from 1, and of how many.
    pub shard: (u64, u64),
}

impl Plan {
    /// The index of the shard's game at a place in its file.
    fn index_of(&self, place: u64) -> u64 {
        place * self.shard.1 + self.shard.0 - 1
    }

    /// How many games fall to the shard.
    pub fn own_games(&self) -> u64 {
        self.games.saturating_sub(self.shard.0 - 1).div_ceil(self.shard.1)
    }

    /// All but the number of games, which may grow.
    fn header(&self, engine: &Engine) -> Value {
        json!({
            "kind": file::KIND,
            "format": file::FORMAT,
            "engine": env!("CARGO_PKG_VERSION"),
            "network": engine.network_id(),
            "search": self.options.search,
            "level": self.options.level,
            "mctsleaf": self.options.mcts_leaf,
            "hash": self.options.hash,
            "seed": self.options.seed,
            "tiebreak": self.tiebreak,
            "nodes": self.nodes,
            "shard": format!("{}/{}", self.shard.0, self.shard.1),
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
    let mut file = GameFile::open(path, &plan.header(&engines[0]), |place| plan.index_of(place))
        .with_context(cannot_write)?;

    let per_job = (BATCH_NODES / plan.nodes.max(100)).max(1) as usize;
    let mut done = file.games;
    on_progress(done);
    while done < plan.own_games() {
        let batch: Vec<u64> = (done..plan.own_games())
            .take(per_job * jobs)
            .map(|place| plan.index_of(place))
            .collect();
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

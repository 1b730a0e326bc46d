//! Games of the engine against itself, to train the network on.

mod file;
mod game;

use std::path::Path;

use ninefold::engine::{Engine, Options};
use ninefold::game::Tiebreak;
use ninefold::selfplay;
use serde_json::{Value, json};
use zerocopy::IntoBytes;

use crate::console::say;
use crate::ordered;
use crate::progress::Progress;
use crate::shard::Shard;

/// What decides the games. The same plan gives the same file, byte for byte, on any number of jobs.
#[derive(Clone)]
pub struct Plan {
    pub options: Options,
    /// `None` draws one for each game.
    pub tiebreak: Option<Tiebreak>,
    /// The nodes for each move of a close game.
    pub nodes: u64,
    /// The games of all shards together.
    pub games: u64,
    pub shard: Shard,
}

impl Plan {
    /// All but the number of games, which may grow.
    fn header(&self, engine: &Engine) -> Value {
        let mut header = json!({
            "kind": selfplay::KIND,
            "format": selfplay::FORMAT,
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
        });
        // Files from before these options have no such keys.
        if self.options.skill != Options::default().skill {
            header["skill"] = self.options.skill.into();
        }
        if let Some(path) = &self.options.book_file {
            header["bookfile"] = path.to_string_lossy().into();
        }
        if self.options.book_margin > 0 {
            header["bookmargin"] = self.options.book_margin.into();
        }
        header
    }
}

/// Plays the games that the file lacks.
pub fn run(plan: Plan, path: &Path, jobs: usize) -> anyhow::Result<()> {
    let engines =
        (0..jobs).map(|_| Engine::new(plan.options.clone())).collect::<Result<Vec<_>, _>>()?;
    let (shard, inputs) = (plan.shard, Vec::from_iter(plan.options.eval_file.as_deref()));
    let (journal, done) =
        file::open(path, &inputs, &plan.header(&engines[0]), |place| shard.item(place))?;
    let wanted = shard.share(plan.games);
    if done > wanted {
        let name = path.display();
        say(&format!(
            "note: {name} already holds {done} games, more than --games asks for: all are kept"
        ));
    }

    let progress = Progress::new("games", Some(wanted));
    progress.resume_at(done);
    let games = (done..wanted).map(move |place| Ok(shard.item(place)));
    let play = move |engine: &mut Engine, index| game::play(engine, &plan, index);
    let (mut journal, _) =
        ordered::run(games, engines, play, (journal, progress), |(journal, progress), record| {
            progress.advance();
            progress.report(String::new);
            journal.append(record?.as_bytes())
        })?;
    journal.sync()
}

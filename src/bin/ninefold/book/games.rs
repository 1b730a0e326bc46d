//! `book build --games`: the positions of a file's games, as roots.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ninefold::book::Builder;
use ninefold::game::Variant;
use ninefold::notation::Game;
use ninefold::reader::EntryError;

use crate::console::say;
use crate::input::{self, Settings};

/// More messages than this would bury the progress.
const MOST_MESSAGES: u64 = 20;

/// Adds every position of the games and of their variations. It names the entries that cannot be used, and counts them.
pub fn add(builder: &mut Builder, path: &Path, settings: &Settings) -> Result<u64> {
    let (name, mut good, mut bad) = (input::name(path), 0_u64, 0);
    for entry in input::open(path, settings)? {
        let entry = entry?;
        let place = || format!("{name}, line {}", entry.line);
        let cause = match &entry.record {
            Ok(record) if record.game.start.variant() == Variant::Ultimate => {
                add_game(builder, &record.game).with_context(place)?;
                good += 1;
                continue;
            }
            Ok(_) => "it is a classic game".into(),
            Err(cause @ EntryError::Tiebreak(_)) => {
                bail!("{}: {cause}: a book has one tiebreak", place())
            }
            Err(cause) => input::describe(cause),
        };
        bad += 1;
        if bad <= MOST_MESSAGES {
            say(&format!("error: {}: {cause}", place()));
        }
    }
    ensure!(good > 0, "{name} holds no game of Ultimate");
    Ok(bad)
}

fn add_game(builder: &mut Builder, game: &Game) -> Result<()> {
    for (shared, moves) in [(0, game.moves.clone())].into_iter().chain(game.branches()) {
        for position in Game::new(game.start, moves).positions().skip(shared) {
            builder.add_root(&position)?;
        }
    }
    Ok(())
}

//! A match's games as PGN.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ninefold::notation::Game;

use super::header::Header;
use crate::output::{Kind, Replacement};
use crate::record::{Reason, Record};

const EVENT: &str = "ninefold match";

/// Another program's PGN may be the only copy of its games, so it is not of this kind.
const PGN: Kind = Kind {
    name: "PGN that ninefold wrote",
    matches: |head| head.starts_with(format!("[Event \"{EVENT}\"]").as_bytes()),
};

/// Prepares `--pgn`. A file that has gained notes or other games since `report` wrote it is refused.
pub fn prepare_pgn(path: &Path, others: &[&Path]) -> Result<Replacement> {
    let replacement = Replacement::prepare(path, PGN, others)?;
    if !replacement.is_stdout() && path.is_file() {
        let refusal = || format!("cannot replace {replacement}, which is left as it is");
        check_unedited(path).with_context(refusal)?;
    }
    Ok(replacement)
}

fn check_unedited(path: &Path) -> Result<()> {
    for (line, number) in BufReader::new(File::open(path)?).split(b'\n').zip(1_u64..) {
        let line = line?;
        let is_ours = match &line[..] {
            event if event.starts_with(b"[Event ") => (PGN.matches)(event),
            [b'[', ..] => true,
            moves => !moves.iter().any(|byte| b"{(;%$!?".contains(byte)),
        };
        ensure!(is_ours, "line {number} has a note or a game that no journal holds");
    }
    Ok(())
}

/// A game whose moves are legal.
pub fn game(header: &Header, record: &Record) -> Result<Game> {
    let start = record.start(header.settings.tiebreak)?;
    let termination = match record.reason {
        Reason::Resigned | Reason::Line | Reason::Full | Reason::Count => "normal",
        Reason::Illegal => "rules infraction",
        Reason::Time => "time forfeit",
        Reason::Crash => "abandoned",
    };
    let round = u128::from(header.schedule().slot(record.game).round) + 1;
    let tags = [
        ("Event", Some(EVENT.into())),
        ("Round", Some(round.to_string())),
        ("White", Some(record.x.clone())),
        ("Black", Some(record.o.clone())),
        ("Termination", Some(termination.into())),
        ("GameId", Some(record.game.to_string())),
        ("Reason", Some(record.reason.to_string())),
        ("Detail", record.detail.clone()),
        ("OpeningPlies", record.opening.map(|plies| plies.to_string())),
    ];
    let mut game = Game::new(start, record.moves.clone());
    game.result = Some(record.result);
    game.tags = tags.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect();
    Ok(game)
}

//! A match's games as PGN.

use anyhow::Result;
use ninefold::game::Position;
use ninefold::notation::Game;

use super::header::Header;
use crate::output::Kind;
use crate::record::{Reason, Record};

const EVENT: &str = "ninefold match";

/// Another program's PGN may be the only copy of its games, so it is not of this kind.
pub const PGN: Kind = Kind {
    name: "PGN that ninefold wrote",
    matches: |head| head.starts_with(format!("[Event \"{EVENT}\"]").as_bytes()),
};

/// A game whose moves are legal.
pub fn game(header: &Header, record: &Record) -> Result<Game> {
    let start = record.fen.parse::<Position>()?.with_tiebreak(header.settings.tiebreak);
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

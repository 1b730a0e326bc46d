//! The words after `go`.

use std::fmt;
use std::ops::RangeInclusive;

use super::error::Cause;
use super::info::{field, list};
use crate::engine::{self, LimitSpec, Limits};
use crate::game::Move;

pub fn write(f: &mut fmt::Formatter<'_>, limits: &Limits) -> fmt::Result {
    f.write_str("go")?;
    let switches =
        [("solve", limits.solve), ("infinite", limits.infinite), ("ponder", limits.ponder)];
    switches.iter().filter(|(_, is_on)| *is_on).try_for_each(|(name, _)| write!(f, " {name}"))?;
    field(f, "depth", limits.depth)?;
    field(f, "nodes", limits.nodes)?;
    let increment = |side: usize| {
        Some(limits.increments[side])
            .filter(|gain| limits.clocks[side].is_some() || !gain.is_zero())
    };
    for (name, time) in [
        ("movetime", limits.movetime),
        ("p1time", limits.clocks[0]),
        ("p2time", limits.clocks[1]),
        ("p1inc", increment(0)),
        ("p2inc", increment(1)),
    ] {
        field(f, name, time.map(|time| time.as_millis()))?;
    }
    field(f, "movestogo", limits.moves_to_go)?;
    list(f, "searchmoves", &limits.search_moves)
}

pub fn perft_depth(words: &[&str]) -> Result<u32, Cause> {
    match words {
        [] => Err(Cause::missing("perft", "a depth")),
        [depth] => number("perft", depth, 0..=u32::MAX.into()).map(|depth| depth as u32),
        [depth, word, ..] => Err(Cause::trailing(word, depth)),
    }
}

pub fn limits(mut words: &[&str]) -> Result<Limits, Cause> {
    let mut limits = Limits::default();
    while let Some(&name) = words.split_off_first() {
        match name {
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            "solve" => limits.solve = true,
            "searchmoves" => limits.search_moves.extend(take_moves(&mut words)?),
            _ => {
                let unknown = || Cause::unexpected(name, "a limit of 'go': 'help' lists them");
                let limit = LimitSpec::find(name).ok_or_else(unknown)?;
                let value =
                    words.split_off_first().ok_or_else(|| Cause::missing(name, "a number"))?;
                limits = limit.apply(limits, number(name, value, limit.range.clone())?);
            }
        }
    }
    Ok(limits)
}

/// Takes the moves at the start of `words`. A short word that names no limit is taken for a move.
fn take_moves(words: &mut &[&str]) -> Result<Vec<Move>, Cause> {
    let is_move = |word: &&&str| word.len() < 5 && LimitSpec::find(word).is_none();
    match words.split_at(words.iter().take_while(is_move).count()) {
        ([], [word, ..]) => Err(Cause::unexpected(word, "a move, which follows 'searchmoves'")),
        ([], []) => Err(Cause::missing("searchmoves", "a move")),
        (moves, rest) => {
            *words = rest;
            let moves: Result<_, _> = moves.iter().map(|word| word.parse()).collect();
            Ok(moves.map_err(engine::Error::SearchMove)?)
        }
    }
}

fn number(limit: &str, word: &str, range: RangeInclusive<i128>) -> Result<i128, Cause> {
    word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| Cause::Number {
        limit: limit.into(),
        word: word.into(),
        least: *range.start(),
        most: *range.end(),
    })
}

//! Keyword arguments to options and limits, by the library's tables of them.

use anyhow::{Result, bail};
use ninefold::engine::{Error, LimitSpec, Limits, OptionSpec, Options};
use ninefold::game::Position;
use ninefold::text::quoted;

use crate::Argument;

/// The options with some changed. A name may be in snake case or camel case.
pub fn options(mut options: Options, changes: &[Argument]) -> Result<Options> {
    for (name, value) in changes {
        let option = OptionSpec::find(&plain(name));
        option.ok_or_else(|| Error::UnknownOption(name.clone()))?.set(&mut options, value)?;
    }
    Ok(options)
}

/// The limits of a search of `position`, under the protocol's names.
pub fn limits(position: &Position, arguments: &[Argument]) -> Result<Limits> {
    arguments.iter().try_fold(Limits::default(), |limits, argument| {
        match plain(&argument.0).as_str() {
            "infinite" => switch(limits, Limits::infinite, argument),
            "ponder" => switch(limits, Limits::ponder, argument),
            "solve" => switch(limits, Limits::solve, argument),
            "searchmoves" => {
                let moves = argument.1.split_whitespace().map(|word| position.parse_move(word));
                let moves: Vec<_> = moves.collect::<Result<_, _>>().map_err(Error::SearchMove)?;
                if moves.is_empty() {
                    bail!("searchmoves is empty: leave it out to search every move");
                }
                Ok(limits.search_moves(moves))
            }
            _ => number(limits, argument),
        }
    })
}

/// As [`limits`], but only those that take a number.
pub fn bounds(arguments: &[Argument]) -> Result<Limits> {
    arguments.iter().try_fold(Limits::default(), number)
}

pub(crate) fn plain(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

fn switch(limits: Limits, set: fn(Limits) -> Limits, (name, value): &Argument) -> Result<Limits> {
    match value.to_ascii_lowercase().as_str() {
        "true" => Ok(set(limits)),
        "false" => Ok(limits),
        _ => bail!("{name} cannot be {}: it takes true or false", quoted(value)),
    }
}

fn number(limits: Limits, (name, value): &Argument) -> Result<Limits> {
    let Some(limit) = LimitSpec::find(&plain(name)) else {
        let known: Vec<_> = LimitSpec::ALL.iter().map(|limit| limit.name).collect();
        bail!("unknown limit {}: the limits are {}", quoted(name), known.join(", "));
    };
    let Some(number) = value.parse().ok().filter(|number| limit.range.contains(number)) else {
        let most = limit.range.end();
        bail!("{name} cannot be {}: it takes a whole number from 0 to {most}", quoted(value));
    };
    Ok(limit.apply(limits, number))
}

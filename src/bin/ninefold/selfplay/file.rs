//! A self-play file: a journal whose header says how the games were made, and whose records are the games in order.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use ninefold::selfplay::{self, Record};
use ninefold::text::printable;
use serde_json::{Map, Value};
use zerocopy::FromBytes;

use crate::console::say;
use crate::journal::{Format, Journal};

const FORMAT: Format = Format {
    name: "a self-play file",
    kind: Some(selfplay::KIND),
    version: selfplay::FORMAT,
    start: r#"{"engine":"#,
};

/// Starts a file, or resumes one with the same settings. Also gives the number of games that it holds.
///
/// `index_of` gives the game that belongs at each place.
pub fn open(
    path: &Path,
    inputs: &[&Path],
    header: &Value,
    index_of: impl Fn(u64) -> u64,
) -> Result<(Journal, u64)> {
    let mut games = 0;
    let journal = Journal::open(path, inputs, &FORMAT, header, |found, reader| {
        check_same(&found, header)?;
        let parse = |bytes: &[u8]| Record::read_from_bytes(bytes).ok();
        let is_valid = |bytes: &[u8]| parse(bytes).is_some_and(|record| record.is_valid());
        while let Some(record) = reader.next_record(size_of::<Record>(), is_valid)?.and_then(parse)
        {
            let (index, expected) = (record.index(), index_of(games));
            ensure!(
                index == expected,
                "it is damaged: game {index} stands where game {expected} belongs"
            );
            games += 1;
        }
        if reader.torn_bytes >= size_of::<Record>() as u64 {
            let (name, first) = (path.display(), games + 1);
            say(&format!(
                "warning: {name} is damaged from record {first} to its end: those games are played again"
            ));
        }
        Ok(())
    })?;
    Ok((journal, games))
}

fn check_same(found: &Value, wanted: &Value) -> Result<()> {
    let difference = |key: &str| printable(&format!("{key} {}, not {}", found[key], wanted[key]));
    let mut keys = [wanted, found].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    if let Some(key) = keys.find(|&key| key != "engine" && found[key] != wanted[key]) {
        bail!("its games were made with {}: choose another file", difference(key));
    }
    // Another version may choose other moves, but the network and the settings give its labels the same meaning.
    if found["engine"] != wanted["engine"] {
        say(&format!("note: the file's first games were made with {}", difference("engine")));
    }
    Ok(())
}

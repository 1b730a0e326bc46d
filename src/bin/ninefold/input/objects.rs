//! JSON objects: a user's, and those that ninefold itself writes.

use anyhow::{Result, ensure};
use ninefold::text::quoted;
use serde_json::Value;

use super::fields::{self, Fields, GAME_KEYS, POSITION_KEYS, find};
use super::{Entry, Record, Settings};
use crate::record::{self, FORMAT};

/// What `play` adds to a journal's game.
const PLAY_KEYS: [&str; 2] = ["points", "play"];
/// What `analyze` writes of a position. Beside a `bestmove` these are an earlier answer, and no limits.
const ANSWER_KEYS: [&str; 11] = [
    "line", "ply", "bestmove", "score", "wdl", "pv", "visits", "depth", "nodes", "lines",
    "solution",
];

/// Takes the rules from a journal's header, and says whether the object is one.
pub fn read_header(fields: &Fields, settings: &mut Settings) -> Result<bool> {
    let has = |key| find(fields, key).is_some();
    let Some(format) = find(fields, "format") else { return Ok(false) };
    let is_header = (has("game") || fields.len() == 1 || *format != FORMAT)
        && !POSITION_KEYS.into_iter().any(has);
    let format = fields::text(format);
    ensure!(
        format == FORMAT.to_string() || !(is_header || has("saved_at")),
        "the file has format {}, and this version of ninefold reads format {FORMAT}",
        quoted(&format)
    );
    for key in ["game", "tiebreak"].into_iter().filter(|_| is_header) {
        if let Some(value) = find(fields, key) {
            settings.options.set(key, &fields::text(value))?;
        }
    }
    Ok(is_header)
}

/// Reads an object that is no header. `index` holds unless it is a journal's game.
pub fn read(
    mut fields: Fields,
    settings: &Settings,
    in_journal: bool,
    line: u64,
    index: u64,
) -> Entry {
    if fields.iter().any(|(key, _)| key == "bestmove") {
        fields.retain(|(key, _)| !ANSWER_KEYS.contains(&key.as_str()));
    }
    if find(&fields, "format").and(find(&fields, "saved_at")).is_some() {
        // A game that `play` saved. Its level and seed are the opponent's, and no options for the analysis.
        let variant = find(&fields, "variant").cloned().unwrap_or_default();
        let tiebreak = find(&fields, "tiebreak").cloned().unwrap_or("draw".into());
        fields.retain(|(key, _)| GAME_KEYS.contains(&key.as_str()));
        fields.extend([("game".into(), variant), ("tiebreak".into(), tiebreak)]);
    }
    let number = find(&fields, "game").and_then(Value::as_u64);
    let opening = find(&fields, "opening").and_then(Value::as_u64).unwrap_or(0) as usize;
    let detail = find(&fields, "detail").map(fields::text);
    if number.is_some() {
        // A journal's games carry more than is needed here. Without its header, any other key is the user's.
        fields.retain(|(key, _)| match fields::normalize(key).as_str() {
            key if in_journal => GAME_KEYS.contains(&key) || key == "tiebreak",
            key => !record::Record::JOURNAL_KEYS.contains(&key) && !PLAY_KEYS.contains(&key),
        });
    }
    let record = fields::record(&fields, settings)
        .map(|record| if number.is_some() { Record { detail, opening, ..record } } else { record });
    let id = find(&fields, "id").cloned().or(number.map(Value::from));
    Entry { line, index: number.unwrap_or(index), id, record, warnings: Vec::new() }
}

//! What `Game` calls.

use ninefold::reader::{Reader, Record};
use ninefold_bindings::games;
use ninefold_bindings::reading::Rules;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::code::{decode, encode};
use crate::{Result, error, messages, reading};

#[wasm_bindgen]
pub fn read_game(text: &str, keywords: &str) -> Result<String> {
    Ok(describe(&reading(keywords)?.read(text).map_err(error)?).to_string())
}

/// Each game, or its `error`.
#[wasm_bindgen]
pub fn read_games(text: &str, keywords: &str) -> Result<Vec<String>> {
    let reading = reading(keywords)?;
    let mut reader = Reader::from_text(text, &reading.settings);
    let mut entries = Vec::new();
    for entry in &mut reader {
        entries.push(reading.open(entry?));
    }
    // A warning about the whole text goes with its last game.
    if let Some(last) = entries.iter_mut().rev().flatten().next() {
        last.warnings.extend(reader.last_warning());
    }
    let described = entries.into_iter().map(|entry| match entry {
        Ok(record) => describe(&record).to_string(),
        Err(cause) => json!({ "error": cause.to_string() }).to_string(),
    });
    Ok(described.collect())
}

/// The PGN, and the warnings.
#[wasm_bindgen]
pub fn write_pgn(start: &str, contents: &str) -> Result<String> {
    let game = games::restore(decode(start)?, contents, Rules::default()).map_err(error)?;
    Ok(json!([game.to_pgn(), messages(&game.warnings)]).to_string())
}

fn describe(record: &Record) -> Value {
    let mut fields = games::describe(record);
    fields["start"] = encode(record.game.start).into();
    fields["warnings"] = messages(&record.warnings);
    fields
}

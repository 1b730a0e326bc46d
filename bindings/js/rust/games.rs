//! What `Game` calls.

use ninefold::notation::Game;
use ninefold::reader::{Reader, Record};
use ninefold_bindings::games::{self, messages};
use ninefold_bindings::reading::Rules;
use serde_json::{Value, from_str, json};
use wasm_bindgen::prelude::*;

use crate::code::{decode, encode};
use crate::{Result, error, reading};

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
pub fn write_pgn(json: &str) -> Result<String> {
    let game = restore(json, Rules::default())?;
    Ok(json!([game.to_pgn(), messages(&game.warnings)]).to_string())
}

/// The game from `toJson` in game.ts.
pub fn restore(json: &str, rules: Rules) -> Result<Game> {
    let (start, contents): (String, String) = from_str(json)?;
    games::restore(decode(&start)?, &contents, rules).map_err(error)
}

fn describe(record: &Record) -> Value {
    let mut fields = games::describe(record);
    fields["start"] = encode(record.game.start).into();
    fields["warnings"] = messages(&record.warnings).into();
    fields
}

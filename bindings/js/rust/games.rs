//! What `Game` calls.

use ninefold_bindings::games::{self, Reading};
use serde_json::from_str;
use wasm_bindgen::prelude::*;

use crate::{Result, error};

#[wasm_bindgen]
pub fn read_game(
    text: &str,
    game: Option<String>,
    tiebreak: Option<String>,
    notation: Option<String>,
) -> Result<String> {
    let (game, tiebreak, notation) = (game.as_deref(), tiebreak.as_deref(), notation.as_deref());
    let game = games::read(Some(text), &Reading { game, tiebreak, notation }).map_err(error)?;
    Ok(games::describe(&game).to_string())
}

#[wasm_bindgen]
pub fn write_pgn(start: &str, moves: Vec<String>, result: &str, tags: &str) -> Result<String> {
    games::pgn(from_str(start)?, &moves, result, from_str(tags)?).map_err(error)
}

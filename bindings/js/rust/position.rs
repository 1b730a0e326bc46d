//! What `Position` calls. Each function takes a position as its [code](crate::code).

use ninefold::engine::classic_policy;
use ninefold::game::{self, Move, Outcome};
use ninefold_bindings::results;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::code::{decode, encode};
use crate::{Result, error, reading};

/// The last position of a text, or with none the empty board.
#[wasm_bindgen]
pub fn read_position(text: Option<String>, keywords: &str) -> Result<String> {
    let reading = reading(keywords)?;
    let read = |text: String| reading.read(&text).map(|record| record.game.end());
    text.map_or_else(|| reading.start(), read).map(encode).map_err(error)
}

/// The position under the rules among the keywords.
#[wasm_bindgen]
pub fn restate(code: &str, keywords: &str) -> Result<String> {
    reading(keywords)?.rules.apply(decode(code)?).map(encode).map_err(error)
}

#[wasm_bindgen]
pub fn play(code: &str, name: &str) -> Result<String> {
    let mut position = decode(code)?;
    position.play(position.parse_move(name)?)?;
    Ok(encode(position))
}

#[wasm_bindgen]
pub fn game(code: &str) -> Result<String> {
    Ok(decode(code)?.variant().to_string())
}

/// The names with spaces between them, as one string crosses faster than many.
#[wasm_bindgen]
pub fn moves(code: &str) -> Result<String> {
    Ok(move_names(&decode(code)?).join(" "))
}

#[wasm_bindgen]
pub fn distinct_moves(code: &str) -> Result<String> {
    Ok(json!(results::distinct_moves(&decode(code)?)).to_string())
}

#[wasm_bindgen]
pub fn result(code: &str) -> Result<String> {
    Ok(Outcome::name_or_none(decode(code)?.outcome()))
}

#[wasm_bindgen]
pub fn mover(code: &str) -> Result<String> {
    Ok(decode(code)?.mover().to_string())
}

#[wasm_bindgen]
pub fn policy(code: &str) -> Result<Option<String>> {
    Ok(classic_policy(&decode(code)?).map(|mv| mv.to_string()))
}

#[wasm_bindgen]
pub fn key(code: &str) -> Result<u64> {
    Ok(decode(code)?.key())
}

#[wasm_bindgen]
pub fn diagram(code: &str) -> Result<String> {
    Ok(decode(code)?.diagram())
}

#[wasm_bindgen]
pub fn state(code: &str) -> Result<String> {
    let position = &decode(code)?;
    let width = position.variant().width();
    let rows = (0..width).rev();
    let cells = rows.flat_map(|row| (0..width).filter_map(move |column| Move::new(column, row)));
    let state = json!({
        "fen": position.to_string(),
        "game": position.variant(),
        "tiebreak": position.tiebreak(),
        "to_move": position.mover(),
        "move_number": position.move_number(),
        "moves": move_names(position),
        "last_move": position.last_move(),
        "target": position.target(),
        "playable": playable(position),
        "boards": position.boards(),
        "line": position.winning_line(),
        "result": Outcome::name_or_none(position.outcome()),
        "width": width,
        "cells": cells.map(|cell| describe(position, cell)).collect::<Value>(),
    });
    Ok(state.to_string())
}

/// The name of the move with this index.
#[wasm_bindgen]
pub fn move_name(index: &str) -> Result<String> {
    let mv = index.parse().ok().and_then(Move::from_index).map(|mv| mv.to_string());
    mv.ok_or_else(|| error(format!("{index} is not a move's index, which is from 0 to 80")))
}

#[wasm_bindgen]
pub fn move_index(name: &str) -> Result<usize> {
    Ok(name.parse::<Move>()?.index())
}

fn move_names(position: &game::Position) -> Vec<String> {
    let mut names: Vec<_> = position.legal_moves().map(|mv| mv.to_string()).collect();
    names.sort_unstable();
    names
}

/// The small boards that hold a legal move.
fn playable(position: &game::Position) -> Vec<usize> {
    let mut boards: Vec<_> = position.legal_moves().map(Move::board).collect();
    boards.dedup();
    boards.retain(|_| position.variant() == game::Variant::Ultimate);
    boards
}

fn describe(position: &game::Position, cell: Move) -> Value {
    let mut next = *position;
    let legal = next.play(cell).is_ok();
    json!({
        "name": cell,
        "board": (position.variant() == game::Variant::Ultimate).then_some(cell.board()),
        "place": cell.cell(),
        "mark": position.mark(cell),
        "legal": legal,
        "sends_to": if legal { playable(&next) } else { Vec::new() },
    })
}

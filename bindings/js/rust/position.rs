//! What `Position` calls.

use ninefold::engine::classic_policy;
use ninefold::game::{self, Move, Outcome};
use ninefold_bindings::games;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Result, error};

#[wasm_bindgen]
pub struct Position(game::Position);

#[wasm_bindgen]
impl Position {
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: Option<String>,
        game: Option<String>,
        tiebreak: Option<String>,
        notation: Option<String>,
    ) -> Result<Self> {
        let (game, tiebreak, notation) =
            (game.as_deref(), tiebreak.as_deref(), notation.as_deref());
        games::read(text.as_deref(), &games::Reading { game, tiebreak, notation })
            .map(|game| Self(game.end()))
            .map_err(error)
    }

    pub fn copy(&self) -> Self {
        Self(self.0)
    }

    pub fn play(&mut self, name: &str) -> Result<()> {
        Ok(self.0.play(self.0.parse_move(name)?)?)
    }

    pub fn game(&self) -> String {
        self.0.variant().to_string()
    }

    pub fn tiebreak(&self) -> String {
        self.0.tiebreak().to_string()
    }

    pub fn moves(&self) -> Vec<String> {
        let mut names: Vec<_> = self.0.legal_moves().map(|mv| mv.to_string()).collect();
        names.sort();
        names
    }

    pub fn fen(&self) -> String {
        self.0.to_string()
    }

    pub fn result(&self) -> String {
        Outcome::name_or_none(self.0.outcome())
    }

    pub fn mover(&self) -> String {
        self.0.mover().to_string()
    }

    pub fn policy(&self) -> Option<String> {
        classic_policy(&self.0).map(|mv| mv.to_string())
    }

    pub fn key(&self) -> u64 {
        self.0.key()
    }

    pub fn diagram(&self) -> String {
        self.0.diagram()
    }

    pub fn state(&self) -> String {
        let (position, width) = (&self.0, self.0.variant().width());
        let rows = (0..width).rev();
        let cells =
            rows.flat_map(|row| (0..width).filter_map(move |column| Move::new(column, row)));
        let state = json!({
            "fen": self.fen(),
            "game": position.variant(),
            "tiebreak": position.tiebreak(),
            "to_move": position.mover(),
            "move_number": position.move_number(),
            "moves": self.moves(),
            "last_move": position.last_move(),
            "target": position.target(),
            "playable": playable(position),
            "boards": position.boards(),
            "line": position.winning_line(),
            "result": self.result(),
            "width": width,
            "cells": cells.map(|cell| describe(position, cell)).collect::<Value>(),
        });
        state.to_string()
    }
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

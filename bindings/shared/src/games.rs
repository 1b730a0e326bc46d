//! A package's `Game`, as JSON. Its start crosses beside it, in the package's own form of a position.

use anyhow::{Result, anyhow};
use ninefold::game::{Outcome, Position};
use ninefold::notation::Game;
use ninefold::reader::Record;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::reading::Rules;
use crate::tree::{self, Node};

/// What a package sends.
#[derive(Deserialize)]
struct Contents {
    nodes: Vec<Node>,
    comment: String,
    result: String,
    tags: Vec<(String, String)>,
}

/// A game that has been read. Its result is the stated one, or else that of its moves.
pub fn describe(record: &Record) -> Value {
    let game = &record.game;
    json!({
        "nodes": tree::nodes(game),
        "comment": game.comment,
        "result": Outcome::name_or_none(game.result.or(game.end().outcome())),
        "tags": game.tags,
    })
}

/// The game that a package has sent, under `rules`. As in PGN, its `Tiebreak` tag states a rule and its result may
/// imply one.
pub fn restore(start: Position, json: &str, rules: Rules) -> Result<Game> {
    let Contents { nodes, comment, result, tags } =
        serde_json::from_str(json).map_err(|cause| anyhow!("the game is malformed: {cause}"))?;
    let mut game = tree::game(rules.apply(start)?, comment, nodes)?;
    game.tags = tags;
    if let Some(name) = game.tag("Tiebreak") {
        let tagged = name.parse().map_err(|cause| anyhow!("the tag Tiebreak: {cause}"))?;
        game.start = game
            .start
            .under(tagged)
            .map_err(|cause| anyhow!("{cause} by the game's tag Tiebreak"))?;
    }
    if result != "none" {
        game.result = Some(result.parse().map_err(|cause| anyhow!("result: {cause}"))?);
    }
    game.apply_result();
    Ok(game)
}

/// Warnings as their messages.
pub fn messages(warnings: &[impl ToString]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}

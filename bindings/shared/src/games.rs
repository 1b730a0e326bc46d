//! A package's `Game`, as JSON. Its start crosses beside it, in the package's own form of a position.

use anyhow::{Result, anyhow, bail};
use ninefold::game::{Outcome, Position, Variant};
use ninefold::notation::Game;
use ninefold::reader::Record;
use ninefold::text::quoted;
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
    // Some programs give the last position as `FEN`. Left in, that tag would get the game refused when it comes back.
    let tags: Vec<_> = game.tags.iter().filter(|tag| !contradicts(tag, game.start)).collect();
    json!({
        "tree": tree::nodes(&game.moves, &game.annotations, String::new()),
        "comment": game.comment,
        "result": Outcome::name_or_none(game.result.or(game.end().outcome())),
        "tags": tags,
    })
}

/// The game that a package has sent, under `rules`. As in PGN, its `Tiebreak` tag states a rule and its result may
/// imply one.
pub fn restore(start: Position, json: &str, rules: Rules) -> Result<Game> {
    let Contents { nodes, comment, result, tags } =
        serde_json::from_str(json).map_err(|cause| anyhow!("the game is malformed: {cause}"))?;
    let mut game = tree::game(rules.apply(start)?, comment, nodes)?;
    if let Some((name, value)) = tags.iter().find(|tag| contradicts(tag, start)) {
        bail!("the game starts from {start}, but {} was given by its tag {name}", quoted(value));
    }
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

/// Whether a tag names another start or another game.
fn contradicts((name, value): &(String, String), start: Position) -> bool {
    match name.to_ascii_lowercase().as_str() {
        "fen" => value.parse::<Position>().is_ok_and(|own| own.to_string() != start.to_string()),
        "variant" => value.parse::<Variant>().is_ok_and(|own| own != start.variant()),
        _ => false,
    }
}

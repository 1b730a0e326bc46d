//! Positions and games, from text and to it.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use ninefold::NameError;
use ninefold::game::{Move, Outcome, Position};
use ninefold::notation::{self, Game};
use serde_json::{Value, json};

/// How a text is read, by the names of the values. Each has a default.
pub struct Reading<'a> {
    /// The game, unless the text names its own.
    pub game: Option<&'a str>,
    /// The tiebreak, unless the text names its own.
    pub tiebreak: Option<&'a str>,
    /// The notation of the moves.
    pub notation: Option<&'a str>,
}

/// The game in a text, or with none a game that has not begun.
pub fn read(text: Option<&str>, reading: &Reading) -> Result<Game> {
    let (variant, tiebreak) = (named("game", reading.game)?, named("tiebreak", reading.tiebreak)?);
    let notation = named("notation", reading.notation)?;
    Ok(match text {
        Some(text) => notation::read(text, notation, variant, tiebreak)?,
        None => Game::new(Position::start(variant).with_tiebreak(tiebreak), Vec::new()),
    })
}

/// A game as JSON. Its result is the stated one, or else that of its moves.
pub fn describe(game: &Game) -> Value {
    json!({
        "start": game.start,
        "moves": game.moves,
        "result": Outcome::name_or_none(game.result.or(game.end().outcome())),
        "tags": game.tags,
        "warnings": game.warnings.iter().map(ToString::to_string).collect::<Value>(),
    })
}

/// A game as PGN.
pub fn pgn(
    start: Position,
    moves: &[String],
    result: &str,
    tags: Vec<(String, String)>,
) -> Result<String> {
    let mut game = Game::new(start, legal_moves(start, moves)?);
    game.result = (result != "none").then(|| parse("result", result)).transpose()?;
    game.tags = tags;
    Ok(game.to_pgn())
}

/// The moves with these names, if each is legal in its turn.
pub(crate) fn legal_moves(mut position: Position, names: &[String]) -> Result<Vec<Move>> {
    let play = |(number, name): (usize, &String)| {
        let played = position.parse_move(name).and_then(|mv| position.play(mv).map(|()| mv));
        played.map_err(|cause| anyhow!("{cause} (move {number} of the game)"))
    };
    (1..).zip(names).map(play).collect()
}

fn named<T: FromStr<Err = NameError> + Default>(keyword: &str, name: Option<&str>) -> Result<T> {
    name.map_or(Ok(T::default()), |name| parse(keyword, name))
}

fn parse<T: FromStr<Err = NameError>>(keyword: &str, name: &str) -> Result<T> {
    name.parse().map_err(|cause| anyhow!("{keyword}: {cause}"))
}

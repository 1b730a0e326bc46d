//! The position that a line starts with: `startpos`, a FEN or another program's form, EPD, or a link to uttt.ai.

use super::lexer::{is_filler, read_terminator, starts_comment};
use super::position::{self, Form};
use super::{Error, Warning};
use crate::game::{Move, Position, Variant};

/// The most words in a position: `3 3 3`, the rows, the side, the move number and the last move.
const MAX_FIELDS: usize = 7;

/// What a text says before its moves.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// `None` for `startpos`, which is of either game.
    pub position: Option<Position>,
    /// A link's moves.
    pub moves: Vec<Move>,
    /// EPD's operations.
    pub tags: Vec<(String, String)>,
    pub warning: Option<Warning>,
}

/// Reads the setup that a line starts with, if any, and returns the rest of the line.
pub fn read(line: &str) -> Result<(Option<Setup>, &str), Error> {
    let text = after_keyword(line, "position").unwrap_or(line);
    let after_fen = after_keyword(text, "fen");
    let text = after_fen.unwrap_or(text);
    let (first, after_first) = next_word(text).unwrap_or_default();
    let (setup, rest) = if first.eq_ignore_ascii_case("startpos") {
        (Some(Setup::default()), after_first)
    } else if first.to_ascii_lowercase().contains("uttt.ai/") {
        let query = first.split_once('?').map_or(first, |(_, query)| query);
        (Some(read_link(query.trim_end_matches(['>', '.']))?), after_first)
    } else if let Some(digits) = first.strip_prefix("evaluatedState{") {
        (Some(Setup::at(digits)?), "")
    } else if first.contains("://") || first.starts_with("www.") {
        return Err(Error::Address(first.into()));
    } else if after_fen.is_some() || Form::of(first).is_some() || has_size(text) {
        let (fields, rest) = position_fields(text);
        match Setup::at(&fields.join(" ")) {
            Ok(setup) => (Some(setup), rest),
            Err(error) => (Some(read_epd(text).ok_or(error)?), ""),
        }
    } else {
        (None, text)
    };
    Ok((setup, after_keyword(rest, "moves").unwrap_or(rest)))
}

impl Setup {
    fn at(text: &str) -> Result<Self, Error> {
        let (position, agrees) = position::read(text)?;
        let warning = (!agrees).then_some(Warning::BoardResults);
        Ok(Self { position: Some(position), warning, ..Self::default() })
    }
}

/// The next word without the filler around it, and the text after it. `None` at a comment.
fn next_word(text: &str) -> Option<(&str, &str)> {
    let start = text.trim_start_matches(is_filler);
    let (word, rest) = start.split_at(start.find(char::is_whitespace).unwrap_or(start.len()));
    (!word.is_empty() && !starts_comment(word)).then(|| (word.trim_end_matches(is_filler), rest))
}

fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    next_word(text).filter(|(word, _)| word.eq_ignore_ascii_case(keyword)).map(|(_, rest)| rest)
}

/// Whether a text starts with the `3 3 3` that other programs write before a classic FEN.
fn has_size(text: &str) -> bool {
    (0..3).try_fold(text, |text, _| after_keyword(text, "3")).is_some()
}

/// The words up to `moves` or a final result, and the text after them.
fn position_fields(mut text: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    while let Some((word, rest)) = next_word(text) {
        let is_result = read_terminator(word).is_some() && next_word(rest).is_none();
        if is_result || word.eq_ignore_ascii_case("moves") {
            break;
        }
        fields.push(word);
        text = rest;
    }
    (fields, text)
}

/// Reads `state=` and 93 digits, or `actions=x40o36`.
fn read_link(query: &str) -> Result<Setup, Error> {
    let malformed = || Error::Link(query.into());
    let value = |name| query.split(['&', '#']).find_map(|pair| pair.strip_prefix(name));
    if let Some(digits) = value("state=") {
        return Setup::at(digits);
    }
    let actions = value("actions=").ok_or_else(malformed)?.to_ascii_lowercase();
    let (mut moves, mut rest) = (Vec::new(), actions.as_str());
    while !rest.is_empty() {
        let action = rest.strip_prefix(['x', 'o'][moves.len() % 2]).ok_or_else(malformed)?;
        rest = action.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let index = action[..action.len() - rest.len()].parse().ok();
        moves.push(index.and_then(Move::from_index).ok_or_else(malformed)?);
    }
    Ok(Setup { position: Some(Position::start(Variant::Ultimate)), moves, ..Setup::default() })
}

/// Reads a position and the operations after it: `… o 3 a4 bm b2; id "one";` or `… o 3 a4;D1 9;D2 80`.
fn read_epd(text: &str) -> Option<Setup> {
    let text = text.trim_start_matches(is_filler);
    let ends = text.match_indices([' ', '\t', ';']).map(|(at, _)| at);
    let mut ends = ends.filter(|&at| !text[..at].ends_with([' ', '\t'])).take(MAX_FIELDS);
    ends.find_map(|end| {
        Some(Setup { tags: read_operations(&text[end..])?, ..Setup::at(&text[..end]).ok()? })
    })
}

fn read_operations(text: &str) -> Option<Vec<(String, String)>> {
    let mut in_string = false;
    let operations = text.split(|symbol| {
        in_string ^= symbol == '"';
        symbol == ';' && !in_string
    });
    let operations = operations.map(str::trim).filter(|operation| !operation.is_empty());
    let read = |operation: &str| {
        let (opcode, operands) =
            operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        let is_name = opcode.starts_with(|symbol: char| symbol.is_ascii_alphabetic())
            && opcode.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_');
        // Moves must not be dropped as an operation, though `id`, `c1` and `D1` are opcodes as well as moves.
        let is_move = |word: &str| word.parse::<Move>().is_ok();
        let operands = operands.trim();
        let first = operands.split([' ', '\t', ',']).next().unwrap_or_default();
        let has_moves = ["move", "moves"].contains(&opcode.to_ascii_lowercase().as_str())
            || (is_move(opcode) && opcode != "id" && (first.is_empty() || is_move(first)));
        let is_ended = text.contains(';') || ["bm", "am", "id"].contains(&opcode);
        (is_name && is_ended && !has_moves)
            .then(|| (opcode.to_owned(), operands.trim_matches('"').to_owned()))
    };
    operations.take_while(|operation| !starts_comment(operation)).map(read).collect()
}

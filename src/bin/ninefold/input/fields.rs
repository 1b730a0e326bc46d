//! From named fields, a JSON object's or a table row's, to a record.

use ninefold::engine::{LimitSpec, OptionKind, OptionSpec, Options};
use ninefold::game::{Move, Position};
use serde_json::Value;

use super::notation::{self, Stated, Written};
use super::{EntryError, Record};

/// Keys as they were written, with their values, in order.
pub type Fields = Vec<(String, Value)>;

/// The keys that describe a game.
pub const GAME_KEYS: [&str; 8] = ["id", "position", "fen", "moves", "x", "o", "result", "reason"];

const OTHER_KEYS: [&str; 2] = ["solve", "searchmoves"];

/// A key in lower case and without breaks, so that `MultiPV` and `move_time` are known.
pub fn plain_key(key: &str) -> String {
    key.chars()
        .filter(|&symbol| !symbol.is_whitespace() && !"-_".contains(symbol))
        .collect::<String>()
        .to_lowercase()
}

/// Every key, in its plain form.
pub fn keys() -> impl Iterator<Item = String> {
    let limits = LimitSpec::ALL.iter().map(|limit| limit.name);
    let options = OptionSpec::ALL.iter().map(|option| option.name);
    GAME_KEYS.into_iter().chain(limits).chain(OTHER_KEYS).chain(options).map(plain_key)
}

pub fn find<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields
        .iter()
        .find(|(key, value)| key.trim().eq_ignore_ascii_case(name) && !value.is_null())
        .map(|(_, value)| value)
}

/// A value as the text that a user would type for it. A list is its items.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" "),
        _ => value.to_string(),
    }
}

/// The record that a text stands for.
pub fn record_of_text(text: &str, options: &Options) -> Result<Record, EntryError> {
    record_of_written(notation::read(text)?, options)
}

pub fn record_of_written(written: Written, options: &Options) -> Result<Record, EntryError> {
    if written.is_empty() {
        return Err(EntryError::NoPosition);
    }
    Draft { written, has_position: true, ..Draft::new(options) }.finish()
}

/// The record that fields stand for. A null is as good as no field.
pub fn record(fields: &Fields, options: &Options) -> Result<Record, EntryError> {
    let mut draft = Draft::new(options);
    let mut seen = Vec::new();
    for (key, value) in fields {
        let name = plain_key(key);
        if !is_known(&name) {
            return Err(EntryError::UnknownKey { key: key.clone(), nearest: nearest_key(&name) });
        }
        if value.is_null() {
            continue;
        }
        let meaning = if name == "fen" { "position".into() } else { name.clone() };
        if seen.contains(&meaning) {
            return Err(EntryError::Twice(meaning));
        }
        seen.push(meaning);
        draft.set(&name, text(value).trim())?;
    }
    draft.finish()
}

/// Reads 1000 as data frames and spreadsheets write it too: `1000.0` or `1E+03`. `1.000` could be two numbers.
fn whole_number(text: &str) -> Option<u64> {
    const MOST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let float =
        || text.parse::<f64>().ok().filter(|_| text.ends_with(".0") || text.contains(['e', 'E']));
    let is_whole = |number: &f64| (0.0..MOST_EXACT).contains(number) && number.fract() == 0.0;
    text.parse().ok().or_else(|| float().filter(is_whole).map(|number| number as u64))
}

/// Whether a cell is what a spreadsheet leaves of a failed formula, such as `#REF!`.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    cell == "#N/A"
        || (cell.starts_with('#')
            && cell.ends_with(['!', '?'])
            && !cell.contains(char::is_lowercase))
}

fn is_known(name: &str) -> bool {
    GAME_KEYS.contains(&name)
        || OTHER_KEYS.contains(&name)
        || LimitSpec::find(name).is_some()
        || OptionSpec::find(name).is_some()
}

fn nearest_key(name: &str) -> Option<String> {
    let near =
        keys().filter(|_| name.len() < 32).map(|key| (strsim::osa_distance(name, &key), key));
    near.filter(|(distance, key)| *distance <= key.len() / 3).min().map(|(_, key)| key)
}

struct Draft {
    record: Record,
    written: Written,
    /// The text of `moves`, which follow any in `position`.
    moves: Option<Written>,
    has_position: bool,
    names_game: bool,
}

impl Draft {
    fn new(options: &Options) -> Self {
        let record = Record {
            options: options.clone(),
            ..Record::new(Position::start(options.game), Vec::new())
        };
        Self {
            record,
            written: Written::default(),
            moves: None,
            has_position: false,
            names_game: false,
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), EntryError> {
        let bad =
            |expected| EntryError::BadValue { key: key.into(), value: value.into(), expected };
        let record = &mut self.record;
        match key {
            "id" => {}
            "position" | "fen" | "moves" if value.starts_with('#') => {
                return Err(bad("a position or moves"));
            }
            "result" if value.parse::<Move>().is_ok() => {
                return Err(bad("a result: put quotes around a list of moves"));
            }
            "position" | "fen" => {
                self.written = notation::read(value)?;
                self.has_position = !self.written.is_empty();
            }
            "moves" => self.moves = Some(notation::read(value)?),
            "x" => record.names[0] = Some(value.into()),
            "o" => record.names[1] = Some(value.into()),
            "result" => record.result = notation::read_result(value).and_then(Stated::outcome),
            "reason" => record.reason = Some(value.into()),
            "solve" => {
                record.limits.solve =
                    value.to_lowercase().parse().map_err(|_| bad("true or false"))?;
            }
            "searchmoves" => {
                let words = notation::read(value)?.moves;
                let moves: Result<_, _> = words.iter().map(|word| word.parse()).collect();
                record.limits.search_moves = moves.map_err(|_| bad("a list of moves"))?;
            }
            _ => {
                if let Some(limit) = LimitSpec::find(key) {
                    let number = whole_number(value).ok_or_else(|| bad("a whole number from 0"))?;
                    record.limits = limit.apply(std::mem::take(&mut record.limits), number.into());
                } else {
                    let takes_number = OptionSpec::find(key)
                        .is_some_and(|option| matches!(option.kind, OptionKind::Spin { .. }));
                    let number = whole_number(value)
                        .filter(|_| takes_number)
                        .map(|number| number.to_string());
                    record.options.set(key, number.as_deref().unwrap_or(value))?;
                    self.names_game |= key == "game";
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Record, EntryError> {
        let Self { mut record, mut written, moves, has_position, names_game } = self;
        match moves {
            None if !has_position => return Err(EntryError::NoPosition),
            None => {}
            Some(more) if !has_position => written = more,
            Some(Written { position: Some(_), .. }) => {
                return Err(EntryError::Twice("position".into()));
            }
            Some(more) => {
                written.moves.extend(more.moves);
                written.result = more.result.or(written.result);
            }
        }
        let (game, tiebreak) = (record.options.game, record.options.tiebreak);
        let start = match (written.position, written.first_number) {
            (Some(position), _) if names_game && position.variant() != game => {
                return Err(EntryError::WrongGame { game, found: position.variant() });
            }
            (Some(position), _) => position,
            (None, Some(number @ 2..)) => return Err(EntryError::NumberedFrom(number)),
            (None, _) if written.starts_with_reply => return Err(EntryError::StartsWithReply),
            (None, _) => Position::start(game),
        };
        record.options.game = start.variant();
        record.result = record.result.or(written.result);
        record.start = start.with_tiebreak(tiebreak);
        match written.play(record.start) {
            Ok(moves) => Ok(Record { moves, ..record }),
            Err(error) => as_history(&written, record).ok_or(error),
        }
    }
}

/// The record of a game whose moves lead to its position and do not follow it, as many exports have it.
fn as_history(written: &Written, record: Record) -> Option<Record> {
    let end = record.start;
    let start = Position::start(end.variant()).with_tiebreak(end.tiebreak());
    let game = Record { start, moves: written.play(start).ok()?, ..record };
    let reached = game.end();
    let same_marks = Move::all().all(|cell| reached.mark(cell) == end.mark(cell));
    (same_marks && reached.key() == end.key()).then_some(game)
}

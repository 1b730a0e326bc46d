//! From named fields, a JSON object's or a table row's, to a record.

use std::sync::LazyLock;

use serde_json::Value;

use super::entry::{check_unread, is_same};
use super::json::starts_object;
use super::{EntryError, Record, Settings};
use crate::engine::{LimitSpec, OptionKind, OptionSpec, Options};
use crate::game::{Move, Position};
use crate::notation::{self, Game, Parser};

/// A value under a known key.
pub struct Field {
    pub key: &'static str,
    pub value: String,
}

/// The keys that hold a position or moves.
pub const POSITION_KEYS: [&str; 4] = ["position", "fen", "moves", "start"];
/// The keys that describe a game.
pub const GAME_KEYS: [&str; 9] =
    ["id", "position", "fen", "moves", "start", "x", "o", "result", "reason"];
/// Other names for keys.
const ALIASES: [(&str, &str); 6] = [
    ("start", "opening startfen startpos startposition startingfen startingposition"),
    ("start", "initialfen initialposition openingfen openingposition openingmoves"),
    ("x", "white"),
    ("o", "black"),
    ("game", "variant"),
    ("tiebreak", "tiebreaker tiebreakrule rule rules"),
];

/// The keys, in lower case.
static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let limits = LimitSpec::ALL.iter().map(|limit| limit.name).chain(["solve", "searchmoves"]);
    let options = OptionSpec::ALL.iter().map(|option| option.name);
    GAME_KEYS.into_iter().chain(limits).chain(options).map(normalize).collect()
});

/// A name in lower case and without breaks, so that `MultiPV` and `move_time` are known.
pub fn normalize(name: &str) -> String {
    let is_break = |symbol: char| {
        symbol.is_whitespace() || matches!(symbol, '-' | '_' | '\u{2010}'..='\u{2015}')
    };
    name.chars().filter(|&symbol| !is_break(symbol)).flat_map(char::to_lowercase).collect()
}

/// The key that a normalized name stands for.
pub fn key_of(word: &str) -> Option<&'static str> {
    let alias = || ALIASES.iter().find(|(_, names)| names.split(' ').any(|name| name == word));
    KEYS.iter().map(String::as_str).find(|&key| key == word).or_else(|| Some(alias()?.0))
}

/// The error for a name that stands for no key. It suggests the nearest one.
pub fn unknown_key(name: &str) -> EntryError {
    let word = normalize(name);
    let keys = KEYS.iter().map(String::as_str).filter(|_| word.len() < 32);
    let near = keys.map(|key| (strsim::osa_distance(&word, key), key));
    let nearest = near.filter(|(distance, key)| *distance <= key.len() / 3).min();
    EntryError::UnknownKey { key: name.into(), nearest: nearest.map(|(_, key)| key) }
}

/// A value as the text that a user would type for it. A list is its items.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" "),
        // Data frames write 40 as `40.0`.
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        _ => value.to_string(),
    }
}

/// The record that fields stand for.
pub fn record(fields: &[Field], settings: &Settings) -> Result<Record, EntryError> {
    let get =
        |key: &str| fields.iter().find(|field| field.key == key).map(|field| field.value.as_str());
    let empty = |variant| Game::new(Position::start(variant), Vec::new());
    let mut record = Record::new(empty(settings.game));
    let mut rules = Options::for_rules(settings.game, Options::default().tiebreak);
    for (place, field) in fields.iter().enumerate() {
        set(field, &mut record, &mut rules)?;
        let meaning = |field: &Field| if field.key == "fen" { "position" } else { field.key };
        if fields[..place].iter().any(|earlier| meaning(earlier) == meaning(field)) {
            return Err(EntryError::Twice(field.key));
        }
    }
    let parser = |texts: &[Option<&str>]| {
        let mut parser = Parser::new(settings.notation);
        texts.iter().flatten().for_each(|text| parser.push(text));
        parser
    };
    let parse = |texts: &[Option<&str>]| parser(texts).game(rules.game);
    let (start, position, moves) = (get("start"), get("position").or(get("fen")), get("moves"));
    let mut game = match read_game(start, position, moves, parse) {
        Err(notation::Error::Empty) if moves.is_some() => empty(rules.game),
        game => game?,
    };
    let found = game.start.variant();
    if get("game").is_some() && found != rules.game {
        return Err(EntryError::WrongGame { game: rules.game, found });
    } else if get("tiebreak").is_some() {
        game.start = game.start.under(rules.tiebreak)?;
    }
    if let Some(text) = get("searchmoves") {
        let cells: Result<_, _> = parser(&[Some(text)]).cells(found).into_iter().collect();
        record.limits.search_moves =
            cells.map_err(|_| bad_value("searchmoves", text, "a list of moves"))?;
    }
    if let Some(start) = start.filter(|_| position.is_some()) {
        record.warnings.extend(check_unread(&game, "start", start)?);
    }
    game.result = get("result").and_then(notation::read_result).or(game.result);
    let tags = [("x", "White"), ("o", "Black"), ("reason", "Reason")].into_iter();
    game.tags.splice(..0, tags.filter_map(|(key, tag)| Some((tag.into(), get(key)?.into()))));
    Ok(Record { game, ..record })
}

/// Moves follow their position or their start. But exports also give a start and the position at the end, or an
/// opening and the whole game.
fn read_game(
    start: Option<&str>,
    position: Option<&str>,
    moves: Option<&str>,
    parse: impl Fn(&[Option<&str>]) -> Result<Game, notation::Error>,
) -> Result<Game, notation::Error> {
    parse(&[position.or(start), moves]).or_else(|cause| {
        let (from, through) = if position.is_some() { (start, position) } else { (None, start) };
        let other = start.and_then(|_| parse(&[from, moves]).ok().zip(parse(&[through]).ok()));
        let reaches = |(game, goal): &(Game, Game)| match position {
            Some(_) => is_same(game.end(), goal.end()),
            None => game.positions().any(|own| is_same(own, goal.end())),
        };
        other.filter(reaches).map(|(game, _)| game).ok_or(cause)
    })
}

/// Takes an option or a limit. Of a game's keys it only checks the value.
fn set(
    &Field { key, ref value }: &Field,
    record: &mut Record,
    rules: &mut Options,
) -> Result<(), EntryError> {
    let bad = |expected| bad_value(key, value, expected);
    // The parser would skip either as a comment.
    let is_skipped = value.starts_with('#') || (starts_object(value) && value.contains(':'));
    if POSITION_KEYS.contains(&key) && is_skipped {
        return Err(bad("a position or moves"));
    } else if key == "result" && value.parse::<Move>().is_ok() {
        return Err(bad("a result: put quotes around a list of moves"));
    } else if key == "solve" {
        record.limits.solve = value.to_lowercase().parse().map_err(|_| bad("true or false"))?;
    } else if let Some(limit) = LimitSpec::find(key) {
        let number = whole_number(value).ok_or_else(|| bad("a whole number from 0"))?;
        record.limits = limit.apply(std::mem::take(&mut record.limits), number.into());
    } else if let Some(option) = OptionSpec::find(key) {
        let number = whole_number(value).filter(|_| matches!(option.kind, OptionKind::Spin { .. }));
        let value = number.map_or(value.into(), |number| number.to_string());
        option.set(rules, &value)?;
        record.options.push((option, value));
    }
    Ok(())
}

fn bad_value(key: &'static str, value: &str, expected: &'static str) -> EntryError {
    EntryError::BadValue { key, value: value.into(), expected }
}

/// Reads 1000 as data frames and spreadsheets write it too: `1000.0` or `1E+03`. `1.000` could be two numbers.
fn whole_number(text: &str) -> Option<u64> {
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let float =
        || text.parse::<f64>().ok().filter(|_| text.ends_with(".0") || text.contains(['e', 'E']));
    let is_whole = |number: &f64| (0.0..MAX_EXACT).contains(number) && number.fract() == 0.0;
    text.parse().ok().or_else(|| float().filter(is_whole).map(|number| number as u64))
}

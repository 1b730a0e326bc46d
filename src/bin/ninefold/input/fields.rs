//! From named fields, a JSON object's or a table row's, to a record.

use ninefold::engine::{LimitSpec, Limits, OptionKind, OptionSpec, Options};
use ninefold::game::{Move, Position};
use ninefold::notation::{self, Game, Parser};
use serde_json::Value;

use super::{EntryError, Record, Settings};

/// Keys as they were written, with their values, in order.
pub type Fields = Vec<(String, Value)>;

/// The keys that hold a position or moves, in the order in which their texts are joined.
pub const POSITION_KEYS: [&str; 3] = ["position", "fen", "moves"];
/// The keys that describe a game.
pub const GAME_KEYS: [&str; 8] = ["id", "position", "fen", "moves", "x", "o", "result", "reason"];
const SEARCH_KEYS: [&str; 2] = ["solve", "searchmoves"];

/// A key in lower case and without breaks, so that `MultiPV` and `move_time` are known.
pub fn normalize(key: &str) -> String {
    key.to_lowercase().replace(|symbol: char| symbol.is_whitespace() || "-_".contains(symbol), "")
}

/// Every key, normalized.
pub fn keys() -> &'static [String] {
    static KEYS: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
        let limits = LimitSpec::ALL.iter().map(|limit| limit.name);
        let options = OptionSpec::ALL.iter().map(|option| option.name);
        GAME_KEYS
            .into_iter()
            .chain(limits)
            .chain(SEARCH_KEYS)
            .chain(options)
            .map(normalize)
            .collect()
    });
    &KEYS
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
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" "),
        // Data frames write 40 as `40.0`.
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        _ => value.to_string(),
    }
}

/// The record that a text stands for.
pub fn record_of_text(text: &str, settings: &Settings) -> Result<Record, EntryError> {
    let Settings { notation, options, .. } = settings;
    Ok(Record::new(
        notation::read(text, *notation, options.game, options.tiebreak)?,
        options.clone(),
    ))
}

/// The record that fields stand for. A null is as good as no field.
pub fn record(fields: &Fields, settings: &Settings) -> Result<Record, EntryError> {
    let (mut options, mut limits) = (settings.options.clone(), Limits::default());
    let mut values: Vec<(String, String)> = Vec::new();
    for (key, value) in fields {
        let name = normalize(key);
        if !keys().contains(&name) {
            return Err(EntryError::UnknownKey { key: key.clone(), nearest: nearest_key(&name) });
        } else if value.is_null() {
            continue;
        }
        let value = text(value);
        limits = set(&name, &value, &mut options, limits)?;
        let name = if name == "fen" { "position".into() } else { name };
        if values.iter().any(|(earlier, _)| *earlier == name) {
            return Err(EntryError::Twice(name));
        }
        values.push((name, value));
    }
    let get =
        |name: &str| values.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
    let parse = |names: &[&str]| {
        let mut parser = Parser::new(settings.notation);
        names.iter().filter_map(|name| get(name)).for_each(|text| parser.push(text));
        parser
    };
    let mut game = match parse(&POSITION_KEYS).finish(options.game, options.tiebreak) {
        Err(notation::Error::Empty) if get("moves").is_some() => {
            Game::new(Position::start(options.game).with_tiebreak(options.tiebreak), Vec::new())
        }
        game => game?,
    };
    let found = game.start.variant();
    if get("game").is_some() && found != options.game {
        return Err(EntryError::WrongGame { game: options.game, found });
    }
    let cells: Result<_, _> = parse(&["searchmoves"]).cells(found).into_iter().collect();
    limits.search_moves = cells.map_err(|_| {
        bad_value("searchmoves", get("searchmoves").unwrap_or_default(), "a list of moves")
    })?;
    game.result = get("result").and_then(notation::read_result).or(game.result);
    let mut record = Record { limits, ..Record::new(game, options) };
    let [x, o] = &mut record.names;
    for (key, field) in [("x", x), ("o", o), ("reason", &mut record.reason)] {
        *field = get(key).map(String::from).or(field.take());
    }
    Ok(record)
}

/// Sets an option or a limit. Of a game's keys it only checks the value.
fn set(
    key: &str,
    value: &str,
    options: &mut Options,
    mut limits: Limits,
) -> Result<Limits, EntryError> {
    let bad = |expected| bad_value(key, value, expected);
    if POSITION_KEYS.contains(&key) && value.starts_with('#') {
        return Err(bad("a position or moves"));
    } else if key == "result" && value.parse::<Move>().is_ok() {
        return Err(bad("a result: put quotes around a list of moves"));
    } else if key == "solve" {
        limits.solve = value.to_lowercase().parse().map_err(|_| bad("true or false"))?;
    } else if let Some(limit) = LimitSpec::find(key) {
        let number = whole_number(value).ok_or_else(|| bad("a whole number from 0"))?;
        limits = limit.apply(limits, number.into());
    } else if let Some(option) = OptionSpec::find(key) {
        let number = whole_number(value).filter(|_| matches!(option.kind, OptionKind::Spin { .. }));
        options.set(key, &number.map_or(value.into(), |number| number.to_string()))?;
    }
    Ok(limits)
}

fn bad_value(key: &str, value: &str, expected: &'static str) -> EntryError {
    EntryError::BadValue { key: key.into(), value: value.into(), expected }
}

/// Reads 1000 as data frames and spreadsheets write it too: `1000.0` or `1E+03`. `1.000` could be two numbers.
fn whole_number(text: &str) -> Option<u64> {
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let float =
        || text.parse::<f64>().ok().filter(|_| text.ends_with(".0") || text.contains(['e', 'E']));
    let is_whole = |number: &f64| (0.0..MAX_EXACT).contains(number) && number.fract() == 0.0;
    text.parse().ok().or_else(|| float().filter(is_whole).map(|number| number as u64))
}

fn nearest_key(name: &str) -> Option<String> {
    let keys = keys().iter().filter(|_| name.len() < 32);
    let near = keys.map(|key| (strsim::osa_distance(name, key), key));
    near.filter(|(distance, key)| *distance <= key.len() / 3).min().map(|(_, key)| key.clone())
}

//! CSV and TSV: finding the header, and reading the rows under it.

use ninefold::game::{Move, Variant};
use serde_json::Value;

use super::fields::{self, Fields};
use super::{EntryError, notation};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
const POSITION_KEYS: [&str; 3] = ["position", "fen", "moves"];

pub struct Header {
    delimiter: char,
    names: Vec<String>,
    /// For each column, its key, or `None` if it is the user's own.
    keys: Vec<Option<String>>,
}

impl Header {
    /// The header that a line is, if it names a column of positions or moves.
    pub fn read(line: &str) -> Option<Self> {
        let headers =
            DELIMITERS.into_iter().filter_map(|delimiter| Self::split_at(line, delimiter));
        headers.max_by_key(|header| header.keys.len())
    }

    fn split_at(line: &str, delimiter: char) -> Option<Self> {
        let cells = split(line.strip_prefix('#').unwrap_or(line), delimiter)?;
        let mut names: Vec<String> = cells.iter().map(|cell| fields::plain_key(cell)).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if !names.iter().any(|name| POSITION_KEYS.contains(&name.as_str()))
            || cells.iter().any(|cell| is_play(cell))
        {
            return None;
        }
        // In a table of answers, these are what a search gave. A level or a hash is a puzzle's, not the engine's.
        let holds_answers = names.iter().any(|name| name == "bestmove");
        let is_data = |name: &str| {
            ["level", "hash"].contains(&name)
                || (holds_answers && ["depth", "nodes", "multipv"].contains(&name))
        };
        let known: Vec<String> = fields::keys().filter(|key| !is_data(key)).collect();
        let keys = names.iter().map(|name| known.contains(name).then(|| name.clone())).collect();
        Some(Self { delimiter, names, keys })
    }

    /// Whether this is plainly the header of a joined file, and not a bad row that happens to hold a key's name.
    pub fn may_follow(&self, earlier: &Self) -> bool {
        let mut columns = self.names.iter().zip(&self.keys);
        columns.all(|(name, key)| key.is_some() || name.is_empty() || earlier.names.contains(name))
    }

    /// Whether a line that starts with `#` is a row all the same, as `#12,e5` and `#N/A,12` are.
    pub fn is_row(&self, line: &str) -> bool {
        let fields = self.fields(&self.cells(line).unwrap_or_default());
        let mut cells =
            POSITION_KEYS.iter().filter_map(|key| fields::find(&fields, key)).map(fields::text);
        cells.any(|cell| is_play(&cell) || fields::is_spreadsheet_error(&cell))
    }

    /// Whether there is one column, whose rows are then lines like any other.
    pub fn is_single(&self) -> bool {
        self.keys.len() == 1
    }

    /// Whether a row is empty, or the rule under a Markdown header.
    pub fn is_blank(&self, row: &str) -> bool {
        row.chars().all(|symbol| {
            symbol == self.delimiter || symbol.is_whitespace() || "\"-:".contains(symbol)
        })
    }

    /// The cells of a row: `None` while a quote is open, as a cell may hold line breaks.
    pub fn cells(&self, row: &str) -> Option<Vec<String>> {
        split(row, self.delimiter)
    }

    /// The cells under known keys. An empty cell gives no field, so a row of totals is not taken for the start.
    pub fn fields(&self, cells: &[String]) -> Fields {
        let last = self.keys.len() - 1;
        let field = |(column, (key, cell)): (usize, (&Option<String>, &String))| {
            let key = key.as_deref()?;
            let value = match key {
                _ if column == last && self.ends_with_position() => cells[last..]
                    .join(&self.delimiter.to_string())
                    .trim_end_matches(self.delimiter)
                    .into(),
                // A game's number is no option.
                "game" if cell.parse::<Variant>().ok().is_none() => return None,
                _ => cell.clone(),
            };
            (!value.is_empty()).then(|| (key.into(), Value::String(value)))
        };
        self.keys.iter().zip(cells).enumerate().filter_map(field).collect()
    }

    /// Refuses a row whose cells may have slipped into the wrong columns.
    pub fn check(&self, cells: &[String]) -> Result<(), EntryError> {
        let (found, expected) = (
            cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1),
            self.keys.len(),
        );
        if found > expected && !self.ends_with_position() {
            return Err(EntryError::Cells { found, expected, delimiter: self.delimiter });
        }
        Ok(())
    }

    /// The last column takes the rest of the row then, as nobody quotes `e5,d6` by hand.
    fn ends_with_position(&self) -> bool {
        self.keys.last().and_then(Option::as_deref).is_some_and(|key| POSITION_KEYS.contains(&key))
    }
}

/// Whether a cell holds a position or moves, which makes its line a row whatever the other cells say.
fn is_play(cell: &str) -> bool {
    // Two letters alone, such as `id` or `AI`, are a column's name sooner than a move of ultimattt's.
    let is_name = cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_move = |word: &String| {
        word.parse::<Move>().is_ok() && !word.eq_ignore_ascii_case("id") && !is_name
    };
    notation::read(cell).is_ok_and(|written| {
        written.position.is_some() || written.moves.first().is_some_and(is_move)
    })
}

/// Splits a row as spreadsheets do, but for allowing space around a quoted cell, as people type it.
fn split(row: &str, delimiter: char) -> Option<Vec<String>> {
    let (mut cells, mut rest) = (Vec::new(), row);
    loop {
        let mut cell = String::new();
        rest =
            rest.trim_start_matches(|symbol: char| symbol != delimiter && symbol.is_whitespace());
        // Each turn takes a quoted run. One that follows at once makes a doubled quote.
        while let Some(inside) = rest.strip_prefix('"') {
            let (run, after) = inside.split_once('"')?;
            cell += run;
            cell.extend(after.starts_with('"').then_some('"'));
            rest = after;
        }
        let (bare, after) =
            rest.split_once(delimiter).map_or((rest, None), |(bare, after)| (bare, Some(after)));
        // A stray quote has met the opening one of a later row.
        if cell.contains('\n') && !bare.trim().is_empty() {
            return None;
        }
        cells.push(cell + bare.trim_end());
        match after {
            Some(after) => rest = after,
            None => return Some(cells),
        }
    }
}

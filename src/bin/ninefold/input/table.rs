//! CSV and TSV: finding the header, and reading the rows under it.

use std::io;

use ninefold::engine::{LimitSpec, OptionSpec};
use ninefold::game::Variant;
use ninefold::notation::{Notation, Parser};
use serde_json::Value;

use super::fields::{self, Fields, POSITION_KEYS};
use super::source::{Line, Source};
use super::{Entry, EntryError, Record, Settings};
use crate::lines::MAX_LINE;

/// The most lines that a title above a header, or one quoted cell, may take.
pub const LOOK_AHEAD: usize = 50;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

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

    /// The header that a comment may be: two or more columns, each named by one word.
    pub fn read_comment(line: &str) -> Option<Self> {
        let line = line.strip_prefix('#')?.trim_start_matches(['#', ' ']);
        Self::read(line).filter(|header| {
            let is_prose = |name: &str| name.trim().contains(' ');
            !header.is_single()
                && (header.delimiter == '\t' || !line.split(header.delimiter).any(is_prose))
        })
    }

    fn split_at(line: &str, delimiter: char) -> Option<Self> {
        let cells = split(line.strip_prefix('#').unwrap_or(line), delimiter)?;
        let mut names: Vec<String> = cells.iter().map(|cell| fields::normalize(cell)).collect();
        // A spreadsheet may have quoted or moved the first cell of `# id`.
        if !names.iter().any(|name| name == "id") {
            names.iter_mut().filter(|name| *name == "#id").for_each(|name| *name = "id".into());
        }
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if !names.iter().any(|name| POSITION_KEYS.contains(&name.as_str()))
            || cells.iter().any(|cell| holds_game(cell))
        {
            return None;
        }
        // In a table of answers, these are what a search gave. A level, a skill or a hash is a puzzle's.
        let holds_answers = names.iter().any(|name| name == "bestmove");
        let is_data = |name: &str| {
            ["level", "skill", "hash"].contains(&name)
                || (holds_answers && ["depth", "nodes", "multipv"].contains(&name))
        };
        let is_key = |name: &String| fields::keys().contains(name) && !is_data(name);
        let keys = names.iter().map(|name| is_key(name).then(|| name.clone())).collect();
        Some(Self { delimiter, names, keys })
    }

    /// Whether this is plainly the header of a joined file, and not a bad row that happens to hold a key's name.
    pub fn may_follow(&self, earlier: &Self) -> bool {
        let mut columns = self.names.iter().zip(&self.keys);
        columns.all(|(name, key)| key.is_some() || name.is_empty() || earlier.names.contains(name))
    }

    /// Whether a line that starts with `#` is a row all the same, as `#12,e5` and `#N/A,12` are.
    pub fn is_row(&self, line: &str) -> bool {
        let fields = self.fields(&split(line, self.delimiter).unwrap_or_default());
        let mut cells =
            POSITION_KEYS.iter().filter_map(|key| fields::find(&fields, key)).map(fields::text);
        cells.any(|cell| holds_game(&cell) || is_spreadsheet_error(&cell))
    }

    pub fn is_single(&self) -> bool {
        self.keys.len() == 1
    }

    /// Whether a row is empty, or the rule under a Markdown header.
    pub fn is_blank(&self, row: &str) -> bool {
        row.chars().all(|symbol| {
            symbol == self.delimiter || symbol.is_whitespace() || "\"-:".contains(symbol)
        })
    }

    /// Whether a line is a good row, with a cell for each column.
    pub fn fits(&self, line: &str, settings: &Settings) -> bool {
        let cells = split(line, self.delimiter).unwrap_or_default();
        cells.len() >= self.keys.len()
            && self.record(&cells, &self.fields(&cells), settings).is_ok()
    }

    /// Reads the row that starts on a line. A quoted cell may hold line breaks.
    pub fn read_row(
        &self,
        line: &Line,
        source: &mut Source,
        settings: &Settings,
        index: u64,
    ) -> io::Result<Entry> {
        let (mut row, mut more, line) = (line.text().to_owned(), Vec::new(), line.number);
        loop {
            if let Some(cells) = split(&row, self.delimiter) {
                let fields = self.fields(&cells);
                let (id, record) =
                    (fields::find(&fields, "id").cloned(), self.record(&cells, &fields, settings));
                let warnings =
                    fields.iter().filter_map(|(key, _)| replaced_flag(key, settings)).collect();
                return Ok(Entry { line, index, id, record, warnings });
            }
            let has_room = more.len() < LOOK_AHEAD && row.len() <= MAX_LINE;
            let Some(next) = has_room.then(|| source.next_line()).transpose()?.flatten() else {
                break;
            };
            row = row + "\n" + next.text();
            more.push(next);
        }
        source.unread(more);
        Ok(Entry {
            line,
            index,
            id: None,
            record: Err(EntryError::OpenQuote),
            warnings: Vec::new(),
        })
    }

    /// The cells under known keys. An empty cell gives no field, so a row of totals is not taken for the start.
    fn fields(&self, cells: &[String]) -> Fields {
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
    fn record(
        &self,
        cells: &[String],
        fields: &Fields,
        settings: &Settings,
    ) -> Result<Record, EntryError> {
        let found = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
        if found > self.keys.len() && !self.ends_with_position() {
            return Err(EntryError::Cells {
                found,
                expected: self.keys.len(),
                delimiter: self.delimiter,
            });
        }
        fields::record(fields, settings)
    }

    /// The last column takes the rest of the row then, as nobody quotes `e5,d6` by hand.
    fn ends_with_position(&self) -> bool {
        self.keys.last().and_then(Option::as_deref).is_some_and(|key| POSITION_KEYS.contains(&key))
    }
}

/// A warning if a column takes the place of a flag. A row's limits replace all of the command's.
fn replaced_flag(key: &str, settings: &Settings) -> Option<String> {
    let is_limit = |name: &str| LimitSpec::find(name).is_some();
    let replaces =
        |flag: &&&str| fields::normalize(flag) == key || (is_limit(flag) && is_limit(key));
    let flag = settings.flags.iter().find(replaces)?;
    let flag = OptionSpec::find(flag).map_or(*flag, |option| option.flag);
    Some(format!("the column '{key}' replaces --{flag}: if it is data and no setting, rename it"))
}

/// Whether a cell is what a spreadsheet leaves of a failed formula, such as `#REF!`.
fn is_spreadsheet_error(cell: &str) -> bool {
    cell == "#N/A"
        || (cell.starts_with('#')
            && cell.ends_with(['!', '?'])
            && !cell.contains(char::is_lowercase))
}

/// Whether a cell holds a position or moves, which makes its line a row whatever the other cells say.
fn holds_game(cell: &str) -> bool {
    // Two letters alone, such as `AI`, are a column's name sooner than a move of ultimattt's. So is `id`, anywhere.
    let is_name = (cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_alphabetic()))
        || cell
            .trim_start_matches(|symbol: char| !symbol.is_alphanumeric())
            .to_lowercase()
            .starts_with("id");
    let mut parser = Parser::new(Notation::A1);
    parser.push(cell);
    parser.position().is_some()
        || (!is_name && matches!(parser.cells(Variant::Ultimate)[..], [Ok(_), ..]))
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

//! CSV and TSV: finding the header, and reading the rows under it.

use std::io::{self, Cursor, SeekFrom};

use serde_json::Value;

use super::entry::{check_unread, may_be_position};
use super::fields::{self, Field, GAME_KEYS, POSITION_KEYS};
use super::source::{Line, MAX_LINE, Source};
use super::{Entry, EntryError, Record, Settings};
use crate::game::{Tiebreak, Variant};
use crate::notation::{Notation, Parser};

/// The most lines that a title above a header, or one quoted cell, may take.
pub const LOOK_AHEAD: usize = 50;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// Columns that hold the start in some tables, and a time or an opening's name in others.
const MAYBE_START: [&str; 2] = ["start", "opening"];

pub struct Header {
    delimiter: char,
    splitter: Splitter,
    columns: Vec<Column>,
}

struct Column {
    title: String,
    /// The title, normalized.
    name: String,
    /// `None` if the column is the user's own.
    key: Option<&'static str>,
}

impl Column {
    fn holds_positions(&self) -> bool {
        self.key.is_some_and(|key| POSITION_KEYS.contains(&key))
            && !MAYBE_START.contains(&self.name.as_str())
    }

    /// The key of a cell in this column, as some names are also used for other things.
    fn key_for(&self, cell: &str, notation: Notation) -> Option<&'static str> {
        self.key.filter(|&key| match key {
            "game" => cell.parse::<Variant>().is_ok(),
            "tiebreak" if self.name.starts_with("rule") => cell.parse::<Tiebreak>().is_ok(),
            // A single number is more likely the length of the opening.
            "start" if !self.holds_positions() => {
                may_be_position(cell)
                    || (holds_game(cell, notation) && cell.parse::<u64>().is_err())
            }
            _ => true,
        })
    }
}

impl Header {
    /// The header that a line is, if it names a column of positions or moves.
    pub fn read(line: &str) -> Option<Self> {
        // Every bad row is tried as a header, and a splitter is slow to make.
        let letters = fields::normalize(&line.replace('\t', ","));
        let names_positions = |cell: &str| {
            ["pos", "position", "fen", "moves"]
                .iter()
                .any(|end| cell.trim_end_matches('"').ends_with(end))
        };
        letters.split(DELIMITERS).any(names_positions).then_some(())?;
        let headers =
            DELIMITERS.into_iter().filter_map(|delimiter| Self::split_at(line, delimiter));
        headers.max_by_key(|header| header.columns.len())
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
        let mut splitter = Splitter::new(delimiter);
        let cells = splitter.split(line.strip_prefix('#').unwrap_or(line))?;
        let mut names: Vec<String> = cells.iter().map(|cell| fields::normalize(cell)).collect();
        // A spreadsheet may have quoted or moved the first cell of `# id`.
        if !names.iter().any(|name| name == "id") {
            names.iter_mut().filter(|name| *name == "#id").for_each(|name| *name = "id".into());
        }
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if cells.iter().any(|cell| holds_game(cell, Notation::A1)) {
            return None;
        }
        // In a table of answers, these are what a search gave. A level, a skill or a hash is a puzzle's.
        let has = |wanted| names.iter().any(|name| name == wanted);
        let (holds_answers, has_path) = (has("bestmove"), has("ply") && has("fen"));
        let is_data = |name: &str| {
            ["level", "skill", "hash"].contains(&name)
                || (holds_answers
                    && (["depth", "nodes", "multipv"].contains(&name)
                        || has_path && name == "moves"))
        };
        let column = |(name, title): (String, String)| Column {
            key: fields::key_of(&name).filter(|_| !is_data(&name)),
            name,
            title,
        };
        let columns: Vec<Column> = names.into_iter().zip(cells).map(column).collect();
        columns.iter().any(Column::holds_positions).then_some(Self { delimiter, splitter, columns })
    }

    /// Whether this is plainly the header of a joined file, and not a bad row that happens to hold a key's name.
    pub fn may_follow(&self, earlier: &Self) -> bool {
        let is_earlier = |name: &str| earlier.columns.iter().any(|column| column.name == name);
        self.columns
            .iter()
            .all(|Column { name, key, .. }| key.is_some() || name.is_empty() || is_earlier(name))
    }

    /// Whether a line that starts with `#` is a row all the same, as `#12,e5` and `#N/A,12` are.
    pub fn is_row(&mut self, line: &str) -> bool {
        let cells = self.splitter.split(line).unwrap_or_default();
        let mut cells =
            self.columns.iter().zip(cells).filter(|(column, _)| column.holds_positions());
        cells.any(|(_, cell)| holds_game(&cell, Notation::A1) || is_spreadsheet_error(&cell))
    }

    pub fn is_single(&self) -> bool {
        self.columns.len() == 1
    }

    /// Whether a row is empty, or the rule under a Markdown header.
    pub fn is_blank(&self, row: &str) -> bool {
        row.chars().all(|symbol| {
            symbol == self.delimiter || symbol.is_whitespace() || "\"-:".contains(symbol)
        })
    }

    /// Whether a line is a good row, with a cell for each column.
    pub fn fits(&mut self, line: &str, settings: &Settings) -> bool {
        let cells = self.splitter.split(line).unwrap_or_default();
        cells.len() >= self.columns.len() && self.record(cells, settings).1.is_ok()
    }

    /// Reads the row that starts on a line. A quoted cell may hold line breaks.
    pub fn read_row(
        &mut self,
        line: &Line,
        source: &mut Source,
        settings: &Settings,
        index: u64,
    ) -> io::Result<Entry> {
        let (mut row, mut more, line) = (line.text().to_owned(), Vec::new(), line.number);
        loop {
            if let Some(cells) = self.splitter.split(&row) {
                let (id, record) = self.record(cells, settings);
                return Ok(Entry { line, index, id, record });
            }
            let has_room = more.len() < LOOK_AHEAD && row.len() <= MAX_LINE;
            let Some(next) = has_room.then(|| source.next_line()).transpose()?.flatten() else {
                break;
            };
            row = row + "\n" + next.text();
            more.push(next);
        }
        source.unread(more);
        Ok(Entry::new(line, index, Err(EntryError::OpenQuote)))
    }

    /// A row's id and record.
    fn record(
        &self,
        mut cells: Vec<String>,
        settings: &Settings,
    ) -> (Option<Value>, Result<Record, EntryError>) {
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let (expected, delimiter) = (self.columns.len(), self.delimiter);
        // A last column of moves takes the rest of the row, as nobody quotes `e5,d6` by hand.
        if cells.len() > expected && self.columns[expected - 1].holds_positions() {
            let rest = cells.split_off(expected - 1);
            cells.push(rest.join(&delimiter.to_string()));
        }
        let (found, mut fields, mut unread) = (cells.len(), Vec::<Field>::new(), Vec::new());
        // An empty cell gives no field, so a row of totals is not taken for the start.
        let mut cells: Vec<_> =
            self.columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()).collect();
        // A key's own name comes before its aliases.
        let is_alias = |column: &Column| column.key != Some(&column.name) || column.name == "start";
        cells.sort_by_key(|(column, _)| is_alias(column));
        for (column, value) in cells {
            match column.key_for(&value, settings.notation) {
                Some(key) if !is_alias(column) || fields.iter().all(|field| field.key != key) => {
                    fields.push(Field { key, value });
                }
                _ => unread.push((&column.title, value)),
            }
        }
        let record = || {
            if found > expected {
                return Err(EntryError::Cells { found, expected, delimiter });
            }
            let mut record = fields::record(&fields, settings)?;
            for (title, value) in unread {
                record.warnings.extend(check_unread(&record.game, title, &value)?);
            }
            let keys = fields.iter().map(|field| field.key);
            record.columns = keys.filter(|key| !GAME_KEYS.contains(key)).collect();
            Ok(record)
        };
        (fields.iter().find(|field| field.key == "id").map(|id| id.value.as_str().into()), record())
    }
}

/// Whether a cell is what a spreadsheet leaves of a failed formula, such as `#REF!`.
fn is_spreadsheet_error(cell: &str) -> bool {
    cell == "#N/A"
        || (cell.starts_with('#')
            && cell.ends_with(['!', '?'])
            && !cell.contains(char::is_lowercase))
}

/// Whether a cell holds a position or moves, which makes its line a row whatever the other cells say.
fn holds_game(cell: &str, notation: Notation) -> bool {
    // Two letters alone, such as `AI`, are a column's name sooner than a move of ultimattt's. So is `id`, anywhere.
    let is_name = (cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_alphabetic()))
        || cell
            .trim_start_matches(|symbol: char| !symbol.is_alphanumeric())
            .to_lowercase()
            .starts_with("id");
    let mut parser = Parser::new(notation);
    parser.push(cell);
    parser.position().is_some()
        || (!is_name && matches!(parser.cells(Variant::Ultimate)[..], [Ok(_), ..]))
}

/// Splits one row at a time, so that a bad row cannot take the next with it.
struct Splitter {
    delimiter: char,
    csv: csv::Reader<Cursor<String>>,
}

impl Splitter {
    fn new(delimiter: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
        Self { delimiter, csv: builder.from_reader(Cursor::default()) }
    }

    /// The cells, without space around them; `None` if a quote is open.
    fn split(&mut self, row: &str) -> Option<Vec<String>> {
        // The first line break ends the row, unless it is inside quotes.
        *self.csv.get_mut() = Cursor::new([row, "\n\n"].concat());
        self.csv.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
        let mut cells = csv::StringRecord::with_capacity(row.len(), 16);
        self.csv.read_record(&mut cells).ok()?;
        // People type a space before a quoted cell, and CSV then takes the quote for text.
        if let Some(cell) = cells
            .iter()
            .find(|cell| cell.starts_with(' ') && cell.trim_start_matches(' ').starts_with('"'))
        {
            let typed =
                format!("{}{}\"", self.delimiter, &cell[..cell.len() - cell.trim_start().len()]);
            if typed.len() < 64 && row.contains(&typed) {
                return self.split(&row.replace(&typed, &format!("{}\"", self.delimiter)));
            }
        }
        // A stray quote that meets the opening one of a later row makes a cell that was never written.
        let is_written = |cell: &str| {
            !cell.contains('\n') || row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        cells.iter().all(is_written).then(|| cells.iter().map(|cell| cell.trim().into()).collect())
    }
}

//! Tells the forms apart, a line at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use ninefold::engine::Options;
use ninefold::text::quoted;
use serde_json::Value;

use super::fields::{self, Fields, GAME_KEYS};
use super::json::{self, Item, Splitter};
use super::source::{Line, Source};
use super::table::Header;
use super::{Entry, EntryError, Record, decode, notation};
use crate::lines::{MAX_LINE, without_bom};
use crate::record::{self, FORMAT as JOURNAL_FORMAT};

/// What `analyze` writes of a position. Beside a `bestmove` these are an earlier answer, and no limits.
const ANSWER_KEYS: [&str; 10] =
    ["line", "ply", "bestmove", "score", "wdl", "pv", "depth", "nodes", "lines", "solution"];
/// The most lines that a title above a header, or one quoted cell, may take.
const LOOK_AHEAD: usize = 50;

/// The entries of a file, in order. An `Err` is a fault of the whole file, and the last item.
pub struct Reader {
    name: String,
    source: Source,
    options: Options,
    header: Option<Header>,
    splitter: Option<Splitter>,
    /// How many entries have been given. A title, and the first header, come before any.
    entries: u64,
    in_journal: bool,
    is_done: bool,
    /// JSON values that are whole but not yet read.
    items: VecDeque<Item>,
}

impl Reader {
    /// Reads a file, or stdin for `-`. `options` holds wherever the file says nothing else.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("stdin", io::stdin(), true, options);
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let is_pipe = !file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self::new(&name, file, is_pipe, options)
    }

    pub(super) fn new(
        name: &str,
        input: impl Read + Send + 'static,
        is_pipe: bool,
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            source: Source::new(input, is_pipe).with_context(|| format!("cannot read {name}"))?,
            options: options.clone(),
            header: None,
            splitter: None,
            entries: 0,
            in_journal: false,
            is_done: false,
            items: VecDeque::new(),
        })
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        loop {
            let entry = if let Some(item) = self.items.pop_front() {
                self.read_item(item)?
            } else if let Some(line) = self.source.next_line()? {
                self.read_line(line)?
            } else if self.splitter.is_some() {
                self.tear();
                None
            } else {
                return Ok(None);
            };
            if entry.is_some() {
                self.entries += 1;
                return Ok(entry);
            }
        }
    }

    fn read_line(&mut self, line: Line) -> Result<Option<Entry>> {
        let whole = decode::text(&line.bytes);
        let (text, number) = (whole.trim(), line.number);
        if line.is_first && is_comment(text) {
            return Ok(None);
        }
        if self.splitter.is_none() && self.header.is_none() && line.is_first {
            self.splitter = self.splitter_for(text, number)?;
        }
        if self.splitter.is_some() {
            self.split(line);
            return Ok(None);
        }
        if line.is_long {
            return Ok(line.is_first.then_some(self.entry(number, Err(EntryError::TooLong))));
        }
        if self.take_header_with_id(&whole) {
            return Ok(None);
        }
        let entry = match &self.header {
            Some(header) if header.is_blank(text) => return Ok(None),
            Some(_) => self.read_row(whole.clone(), number)?,
            None if notation::is_blank(text) => return Ok(None),
            None => match unquote(text) {
                object if object.starts_with('{') => return self.read_object(&object, number),
                text => self.read_game(&text, number)?,
            },
        };
        let is_note = text.starts_with('#')
            && !self.header.as_ref().is_some_and(|header| header.is_row(text));
        let is_no_entry =
            entry.record.is_err() && (self.take_header(&whole) || is_note || self.skip_title()?);
        Ok((!is_no_entry).then_some(entry))
    }

    /// Takes a header at the top, or another one in a table, as joined files have.
    fn take_header(&mut self, text: &str) -> bool {
        let header =
            (self.entries == 0 || self.header.is_some()).then(|| Header::read(text)).flatten();
        let header =
            header.filter(|new| self.header.as_ref().is_none_or(|old| new.may_follow(old)));
        let found = header.is_some();
        if let Some(header) = header {
            self.header = (!header.is_single()).then_some(header);
        }
        found
    }

    /// `id` is also one of ultimattt's moves, so this header must be looked for before moves are.
    fn take_header_with_id(&mut self, text: &str) -> bool {
        text.split(|symbol: char| !symbol.is_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case("id"))
            && self.take_header(text)
    }

    /// After an unreadable line at the top: if a header comes before any entry, skips to it.
    fn skip_title(&mut self) -> io::Result<bool> {
        let mut seen = Vec::new();
        while self.entries == 0 && self.header.is_none() && seen.len() < LOOK_AHEAD {
            let Some(line) = self.source.look_ahead()? else { break };
            let text = decode::text(&line.bytes);
            let is_entry = line.is_long
                || text.trim_start().starts_with('{')
                || fields::record_of_text(&text, &self.options).is_ok();
            let take = if is_entry { Self::take_header_with_id } else { Self::take_header };
            if !is_comment(text.trim()) && take(self, &text) {
                return Ok(true);
            }
            seen.push(line);
            if is_entry {
                break;
            }
        }
        self.source.put_back(seen);
        Ok(false)
    }

    /// Reads a position or moves. Numbered moves may go on over the next lines, as on a score sheet.
    fn read_game(&mut self, text: &str, line: u64) -> io::Result<Entry> {
        let mut written = notation::read(text);
        while let Ok(game) = &mut written
            && game.may_go_on()
            && let Some(next) = self.source.look_ahead()?
        {
            let more = (!next.is_long).then(|| notation::read(&decode::text(&next.bytes)));
            if !more.and_then(Result::ok).is_some_and(|more| game.go_on_with(more)) {
                self.source.put_back([next]);
                break;
            }
        }
        Ok(self
            .entry(line, written.and_then(|game| fields::record_of_written(game, &self.options))))
    }

    fn read_row(&mut self, mut row: String, line: u64) -> io::Result<Entry> {
        let mut more = Vec::new();
        while let Some(header) = &self.header {
            if let Some(cells) = header.cells(&row) {
                let fields = header.fields(&cells);
                let record =
                    header.check(&cells).and_then(|()| fields::record(&fields, &self.options));
                return Ok(Entry {
                    id: fields::find(&fields, "id").cloned(),
                    ..self.entry(line, record)
                });
            }
            let has_room = more.len() < LOOK_AHEAD && row.len() <= MAX_LINE;
            let Some(next) = has_room.then(|| self.source.next_line()).transpose()?.flatten()
            else {
                break;
            };
            row = row + "\n" + &decode::text(&next.bytes);
            more.push(next);
        }
        self.source.put_back(more);
        Ok(self.entry(line, Err(EntryError::OpenQuote)))
    }

    /// A splitter, if this line opens a JSON value that may span lines.
    fn splitter_for(&mut self, text: &str, line: u64) -> io::Result<Option<Splitter>> {
        if !json::is_half_an_object(text) {
            return Ok(Splitter::opened_by(text, line));
        }
        // With nothing after it, or another object, it is a torn line of JSON Lines.
        let next = self.source.look_ahead()?;
        let goes_on = next.as_ref().is_some_and(|next| !next.bytes.starts_with(b"{"));
        self.source.put_back(next);
        Ok(goes_on.then(|| Splitter::new(false, line)))
    }

    /// Gives a line to the JSON value that is open.
    fn split(&mut self, line: Line) {
        let Some(splitter) = &mut self.splitter else { return };
        let bytes = if line.is_first { without_bom(&line.bytes) } else { &line.bytes };
        if line.is_first && !splitter.continues_with(bytes) {
            self.source.put_back([line]);
            return self.tear();
        }
        let mut items = Vec::new();
        if let Some(rest) = splitter.feed(bytes, line.number, &mut items) {
            self.splitter = None;
            self.source.put_back([Line {
                bytes: rest.to_vec(),
                is_first: true,
                is_long: false,
                ..line
            }]);
        }
        self.items.extend(items);
    }

    fn tear(&mut self) {
        self.items.extend(self.splitter.take().into_iter().flat_map(Splitter::tear));
    }

    fn read_item(&mut self, Item { line, index, text }: Item) -> Result<Option<Entry>> {
        let mut entry = match text {
            Ok(text) if text.starts_with('{') => self.read_object(&text, line)?,
            text => {
                let value = text.and_then(|text| json::parse::<Value>(&text));
                let record = value
                    .and_then(|value| fields::record_of_text(&fields::text(&value), &self.options));
                Some(self.entry(line, record))
            }
        };
        if let Some(index) = index {
            entry = entry.map(|entry| Entry {
                record: entry.record.map_err(|error| EntryError::Item(index, error.into())),
                ..entry
            });
        }
        Ok(entry)
    }

    fn read_object(&mut self, text: &str, line: u64) -> Result<Option<Entry>> {
        let mut fields = match json::object(text) {
            Ok(fields) => fields,
            Err(error) => return Ok(Some(self.entry(line, Err(error)))),
        };
        let has = |key| fields::find(&fields, key).is_some();
        let format = fields::find(&fields, "format");
        let is_header = format
            .is_some_and(|format| has("game") || fields.len() == 1 || *format != JOURNAL_FORMAT);
        if is_header && !["position", "fen", "moves"].into_iter().any(has) {
            return self
                .take_journal_header(&fields)
                .map(|()| None)
                .with_context(|| format!("line {line}"));
        }
        if fields.iter().any(|(key, _)| key == "bestmove") {
            fields.retain(|(key, _)| !ANSWER_KEYS.contains(&key.as_str()));
        }
        let index = fields::find(&fields, "game").and_then(Value::as_u64);
        if index.is_some() {
            // A journal's games carry more than is needed here. Without its header, any other key is the user's.
            fields.retain(|(key, _)| match fields::plain_key(key).as_str() {
                key if self.in_journal => GAME_KEYS.contains(&key),
                key => !record::Record::JOURNAL_KEYS.contains(&key),
            });
        }
        let id = fields::find(&fields, "id").cloned().or(index.map(Value::from));
        let record = fields::record(&fields, &self.options);
        Ok(Some(Entry { line, index: index.unwrap_or(self.entries), id, record }))
    }

    fn entry(&self, line: u64, record: Result<Record, EntryError>) -> Entry {
        Entry { line, index: self.entries, id: None, record }
    }

    fn take_journal_header(&mut self, fields: &Fields) -> Result<()> {
        let format = fields::find(fields, "format").map(fields::text).unwrap_or_default();
        if format != JOURNAL_FORMAT.to_string() {
            bail!(
                "the journal has format {}, and this version of ninefold reads format {JOURNAL_FORMAT}",
                quoted(&format)
            );
        }
        self.in_journal = true;
        for key in ["game", "tiebreak"] {
            if let Some(value) = fields::find(fields, key) {
                self.options.set(key, &fields::text(value))?;
            }
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let next =
            self.next_entry().with_context(|| format!("cannot read {}", self.name)).transpose();
        self.is_done = !matches!(next, Some(Ok(_)));
        next
    }
}

/// A line such as `#12,e5` may be a row or a header, so it is a comment only once it has failed to be one.
fn is_comment(text: &str) -> bool {
    text.starts_with("//")
        || text.starts_with("```")
        || text
            .strip_prefix('#')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

/// A line without the quotes that a spreadsheet, a shell or a JSON writer put around it.
fn unquote(text: &str) -> String {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        (Some(inside), _) => json::parse(text).unwrap_or_else(|_| inside.replace("\"\"", "\"")),
        (None, inside) => inside.unwrap_or(text).into(),
    }
}

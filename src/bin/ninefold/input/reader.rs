//! Tells the formats apart, a line at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ninefold::notation::Error::{Empty, Move, Unclosed};
use ninefold::notation::{self, Notation};
use serde_json::Value;

use super::games::{self, Chain, is_comment, unquote};
use super::json::{self, Item, Splitter};
use super::source::{Line, PIPE_TIMEOUT, Source};
use super::table::{Header, LOOK_AHEAD};
use super::{Entry, EntryError, Format, Record, Settings, fields, objects};

/// The entries of a file, in order. An `Err` is a fault of the whole file, and the last item.
pub struct Reader {
    name: String,
    source: Source,
    settings: Settings,
    header: Option<Header>,
    /// A comment since the last good entry that looks like a header, as `# id,moves` does.
    commented_header: Option<Header>,
    splitter: Option<Splitter>,
    chain: Chain,
    /// How many entries have been given. A title, and the first header, come before any.
    entries: u64,
    in_journal: bool,
    in_pgn: bool,
    is_done: bool,
}

impl Reader {
    /// Reads a file, or stdin for `-`.
    pub fn open(path: &Path, settings: &Settings) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("stdin", io::stdin(), true, settings);
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let is_pipe = !file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self::new(&name, file, is_pipe, settings)
    }

    pub fn new(
        name: &str,
        input: impl Read + Send + 'static,
        is_pipe: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let timeout =
            if is_pipe && settings.format == Format::Auto { PIPE_TIMEOUT } else { Duration::MAX };
        Ok(Self {
            name: name.into(),
            source: Source::new(input, timeout).with_context(|| format!("cannot read {name}"))?,
            settings: settings.clone(),
            header: None,
            commented_header: None,
            splitter: None,
            chain: Chain::default(),
            entries: 0,
            in_journal: false,
            in_pgn: settings.format == Format::Pgn,
            is_done: false,
        })
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        let mut entry = loop {
            let entry = if let Some(splitter) = &mut self.splitter {
                let item = splitter.next(&mut self.source)?;
                self.splitter.take_if(|_| item.is_none());
                item.map_or(Ok(None), |item| self.read_item(item))?
            } else {
                let Some(line) = self.source.next_line()? else { return Ok(None) };
                self.read_line(line)?
            };
            if let Some(entry) = entry {
                break entry;
            }
        };
        ensure!(
            self.settings.format != Format::Table || self.header.is_some(),
            "line {}: no header before it names a column 'position', 'fen' or 'moves'",
            entry.line
        );
        if let Ok(Record { game, .. }) = &entry.record {
            let number =
                game.tag("GameId").map(|id| json::parse::<u64>(id).map_or(id.into(), Value::from));
            entry.id = entry.id.or(game.tag("id").map(Value::from)).or(number);
            entry.warnings.extend(game.warnings.iter().map(ToString::to_string));
            self.commented_header = None;
        }
        self.entries += 1;
        Ok(Some(entry))
    }

    fn read_line(&mut self, line: Line) -> Result<Option<Entry>> {
        let (text, number, format) = (line.text().trim_start(), line.number, self.settings.format);
        if line.is_continued || (text.is_empty() && !line.is_cut) {
            return Ok(None);
        } else if is_comment(text) {
            self.commented_header = Header::read_comment(text).or(self.commented_header.take());
            return Ok(None);
        } else if self.header.is_none() {
            self.splitter = Splitter::open(&line, &mut self.source, &self.settings)?;
        }
        match format {
            _ if self.splitter.is_some() => {
                self.source.unread([line]);
                Ok(None)
            }
            _ if line.is_cut => Ok(Some(self.entry(number, Err(EntryError::TooLong("line"))))),
            Format::Auto | Format::Table => self.read_row_or_game(line),
            Format::Json => {
                self.read_item(Item { line: number, index: None, text: Ok(text.into()) })
            }
            _ if json::starts_object(text) && format != Format::Pgn => {
                Ok(Some(self.entry(number, Err(EntryError::UnexpectedJson))))
            }
            _ if notation::is_blank(text) && format == Format::Lines => Ok(None),
            _ => self.read_game(line),
        }
    }

    fn read_row_or_game(&mut self, line: Line) -> Result<Option<Entry>> {
        // Many games may share a line, and what follows would read all of it again for each.
        if line.is_remainder() && line.text().trim_start().starts_with('[') {
            return self.read_game(line);
        }
        let (whole, number) = (line.text().to_owned(), line.number);
        if self.take_header_with_id(&whole) {
            return Ok(None);
        }
        let (text, warning) = (whole.trim(), self.take_commented_header(&whole));
        let entry = match &self.header {
            Some(header) if header.is_blank(text) => None,
            Some(header) => {
                Some(header.read_row(&line, &mut self.source, &self.settings, self.entries)?)
            }
            None if notation::is_blank(text) => None,
            None if json::starts_object(&unquote(text)) => {
                return self.read_object(&unquote(text), number);
            }
            None => self.read_game(line)?,
        };
        let Some(mut entry) = entry else {
            self.take_header(&whole);
            return Ok(None);
        };
        entry.warnings.extend(warning.map(String::from));
        let is_note = text.starts_with('#')
            && !self.header.as_ref().is_some_and(|header| header.is_row(text));
        let is_no_entry =
            entry.record.is_err() && (self.take_header(&whole) || is_note || self.skip_title()?);
        Ok((!is_no_entry).then_some(entry))
    }

    /// Reads the game that starts on a line; `None` if the line turns out to be a comment.
    fn read_game(&mut self, line: Line) -> Result<Option<Entry>> {
        let (number, text) = (line.number, line.text().trim_start());
        let has_tag = text.starts_with('[');
        let is_note = text.starts_with(['#', '%'])
            || (self.entries == 0 || self.in_pgn) && text.starts_with("; ");
        // A brace that opens no game is more likely broken JSON than a comment.
        let json =
            (text.starts_with('{') && !self.in_pgn).then(|| json::object(text).err()).flatten();
        let record = match games::read(line, &mut self.source, &self.settings)? {
            Err(_) if is_note && self.settings.format == Format::Auto => return Ok(None),
            Err(EntryError::Notation(Empty)) if is_note || self.in_pgn => return Ok(None),
            Err(error @ EntryError::Notation(Empty | Unclosed(_))) => Err(json.unwrap_or(error)),
            record => record,
        };
        let game = record.as_ref().ok().map(|record| &record.game);
        self.in_pgn |= game.is_some_and(|game| !game.tags.is_empty()) && has_tag;
        let is_chain = self.settings.format == Format::Auto
            && self.chain.is_found(self.entries, game, &mut self.source)?;
        let warnings = is_chain.then(|| Chain::WARNING.into()).into_iter().collect();
        Ok(Some(Entry { warnings, ..self.entry(number, record) }))
    }

    /// Takes a header at the top, or another one in a table, as joined files have.
    fn take_header(&mut self, text: &str) -> bool {
        let header =
            (self.entries == 0 || self.header.is_some()).then(|| Header::read(text)).flatten();
        let Some(header) =
            header.filter(|new| self.header.as_ref().is_none_or(|old| new.may_follow(old)))
        else {
            return false;
        };
        // The rows of a single column are lines like any other.
        self.header =
            (!header.is_single() || self.settings.format == Format::Table).then_some(header);
        true
    }

    /// `id` is also one of ultimattt's moves, so this header must be looked for before moves are.
    fn take_header_with_id(&mut self, text: &str) -> bool {
        text.split(|symbol: char| !symbol.is_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case("id"))
            && self.take_header(text)
    }

    /// Takes a comment for the header if a line fits it and is no game as a whole. Returns a warning if in doubt.
    fn take_commented_header(&mut self, text: &str) -> Option<&'static str> {
        self.commented_header
            .as_ref()
            .filter(|header| self.header.is_none() && header.fits(text, &self.settings))?;
        let is_guess =
            self.settings.format == Format::Auto && self.settings.notation == Notation::A1;
        let warning = match fields::record_of_text(text, &self.settings) {
            Ok(_) if is_guess => {
                return Some(
                    "a comment above looks like a header: if it is one, give --input-format table",
                );
            }
            Err(EntryError::Notation(Move(2.., _))) if is_guess && !text.contains('\t') => Some(
                "a comment above is taken for a header: if it is none, give --input-format lines",
            ),
            _ => None,
        };
        self.header = self.commented_header.take();
        warning
    }

    /// After an unreadable line at the top: if a header comes before any entry, skips to it.
    fn skip_title(&mut self) -> io::Result<bool> {
        let (mut seen, mut commented) = (Vec::new(), None);
        while self.entries == 0 && self.header.is_none() && seen.len() < LOOK_AHEAD {
            let Some(line) = self.source.look_ahead()? else { break };
            let text = line.text();
            let is_entry = line.is_long()
                || text.trim_start().starts_with('{')
                || fields::record_of_text(text, &self.settings).is_ok();
            let take = if is_entry { Self::take_header_with_id } else { Self::take_header };
            if is_comment(text) {
                commented = Header::read_comment(text.trim_start()).or(commented);
            } else if take(self, text) {
                return Ok(true);
            } else if !is_entry
                && commented.as_ref().is_some_and(|header| header.fits(text, &self.settings))
            {
                self.header = commented;
                self.source.unread([line]);
                return Ok(true);
            }
            seen.push(line);
            if is_entry {
                break;
            }
        }
        self.source.unread(seen);
        Ok(false)
    }

    fn read_item(&mut self, Item { line, index, text }: Item) -> Result<Option<Entry>> {
        let entry = match text {
            Ok(text) if text.starts_with('{') => self.read_object(text.trim_end(), line)?,
            text => {
                let value = text.and_then(|text| json::parse::<Value>(&text));
                let record = value.and_then(|value| {
                    fields::record_of_text(&fields::text(&value), &self.settings)
                });
                Some(self.entry(line, record))
            }
        };
        Ok(entry.map(|entry| match (index, entry.record) {
            (Some(index), Err(error)) => {
                Entry { record: Err(EntryError::Item(index, error.into())), ..entry }
            }
            (_, record) => Entry { record, ..entry },
        }))
    }

    fn read_object(&mut self, text: &str, line: u64) -> Result<Option<Entry>> {
        let fields = match json::object(text) {
            Ok(fields) => fields,
            Err(error) => return Ok(Some(self.entry(line, Err(error)))),
        };
        let is_header = objects::read_header(&fields, &mut self.settings)
            .with_context(|| format!("line {line}"))?;
        self.in_journal |= is_header;
        Ok((!is_header)
            .then(|| objects::read(fields, &self.settings, self.in_journal, line, self.entries)))
    }

    fn entry(&self, line: u64, record: Result<Record, EntryError>) -> Entry {
        Entry { line, index: self.entries, id: None, record, warnings: Vec::new() }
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
        self.is_done = !matches!(next, Some(Ok(_))) || self.settings.format == Format::Game;
        next
    }
}

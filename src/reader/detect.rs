//! Tells the formats apart, a line at a time.

use std::io;

use super::array::Array;
use super::games::{self, Chain, record_of_text, unquote};
use super::json::{self, Item, Json};
use super::objects::Journal;
use super::source::{Input, Line, Source, is_comment};
use super::table::{Header, LOOK_AHEAD};
use super::{Entry, EntryError, Error, Format, Record, Settings, Warning, fields};
use crate::game::{MoveError, Tiebreak};
use crate::notation::Error::{Empty, Move, Numeric, Position, Unclosed, WrongNotation};
use crate::notation::{self, Notation};

type Result<T> = std::result::Result<T, Error>;

pub struct Detector<'a> {
    source: Source<'a>,
    /// The user's, with the rules of the latest journal's header.
    settings: Settings,
    stated_tiebreak: Option<Tiebreak>,
    header: Option<Header>,
    /// A comment since the last good entry that looks like a header, as `# id,moves` does.
    commented_header: Option<Header>,
    array: Option<Array>,
    journal: Option<Journal>,
    chain: Chain,
    /// How many entries have been given. A title comes before any.
    entries: u64,
    /// Whether one of them was good. The first header comes before that.
    has_game: bool,
    in_pgn: bool,
}

impl<'a> Detector<'a> {
    pub fn new(input: Input<'a>, settings: &Settings) -> Self {
        Self {
            source: Source::new(input),
            settings: settings.clone(),
            stated_tiebreak: settings.tiebreak,
            header: None,
            commented_header: None,
            array: None,
            journal: None,
            chain: Chain::default(),
            entries: 0,
            has_game: false,
            in_pgn: settings.format == Format::Pgn,
        }
    }

    pub fn last_warning(&self) -> Option<Warning> {
        self.chain.is_whole_file(self.entries).then_some(Warning::Chain)
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        if self.settings.format == Format::Game && self.entries > 0 {
            return Ok(None);
        }
        let mut entry = loop {
            let entry = if let Some(array) = &mut self.array {
                let item = array.next(&mut self.source, self.settings.notation)?;
                self.array.take_if(|_| item.is_none());
                item.map_or(Ok(None), |item| self.read_item(item))?
            } else {
                let Some(line) = self.source.next_line()? else { return Ok(None) };
                self.read_line(line)?
            };
            if let Some(entry) = entry {
                break entry.finish(&self.settings);
            }
        };
        match self.source.take_invalid() {
            Some(line) if line >= entry.line => {
                entry = self.entry(entry.line, Err(EntryError::Encoding));
            }
            _ if self.settings.format == Format::Table && self.header.is_none() => {
                return Err(Error::NoHeader(entry.line));
            }
            invalid => warn(&mut entry, invalid.map(|_| Warning::Encoding)),
        }
        if entry.record.is_ok() {
            (self.commented_header, self.has_game) = (None, true);
        }
        self.entries += 1;
        Ok(Some(entry))
    }

    fn read_line(&mut self, line: Line) -> Result<Option<Entry>> {
        let (text, number, format) = (line.text().trim_start(), line.number, self.settings.format);
        let may_be_json = format == Format::Auto && self.header.is_none();
        match format {
            _ if line.is_continued || (text.is_empty() && !line.is_cut) => Ok(None),
            _ if is_comment(text) => {
                self.commented_header = Header::read_comment(text).or(self.commented_header.take());
                Ok(None)
            }
            _ if (format == Format::Json && text.starts_with('['))
                || (may_be_json && json::starts_array(text)) =>
            {
                self.array = Some(Array::open(line, &mut self.source));
                Ok(None)
            }
            _ if format == Format::Json || (may_be_json && json::starts_object(text)) => {
                self.read_json(line)
            }
            _ if line.is_cut => Ok(Some(self.entry(number, Err(EntryError::TooLong("line"))))),
            Format::Auto | Format::Table => self.read_row_or_game(line),
            _ if json::starts_object(text) && format != Format::Pgn => {
                Ok(Some(self.entry(number, Err(EntryError::UnexpectedJson))))
            }
            _ if notation::is_blank(text) && format == Format::Lines => Ok(None),
            _ => self.read_game(line),
        }
    }

    fn read_json(&mut self, line: Line) -> Result<Option<Entry>> {
        let (number, is_named) = (line.number, self.settings.format == Format::Json);
        // A line that does not plainly go on is cut short, and is answered without waiting for another.
        let may_span = is_named || line.text().trim_end().ends_with(['{', '[', ':', ',']);
        let (mut value, rest) = json::read(line, &mut self.source, may_span)?;
        if let Some(rest) = rest.filter(|_| value.is_ok()) {
            let text = rest.text().trim_start_matches([',', ' ', '\t', '\u{FEFF}']);
            if is_named
                || notation::is_blank(text)
                || text.starts_with(['{', '['])
                || is_comment(text)
            {
                json::unread_rest(rest, &mut self.source);
            } else {
                value = Err(EntryError::Json("other text follows the object".into()));
            }
        }
        self.read_item(Item { line: number, place: None, value })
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
        let entry = match &mut self.header {
            Some(header) if header.is_blank(text) => None,
            Some(header) => {
                Some(header.read_row(&line, &mut self.source, &self.settings, self.entries)?)
            }
            None if notation::is_blank(text) => None,
            None if json::starts_object(&unquote(text)) => {
                let value = json::object(&unquote(text)).map(Json::Object);
                return self.read_item(Item { line: number, place: None, value });
            }
            None => self.read_game(line)?,
        };
        let Some(mut entry) = entry else {
            self.take_header(&whole);
            return Ok(None);
        };
        warn(&mut entry, warning);
        let is_note = text.starts_with('#')
            && !self.header.as_mut().is_some_and(|header| header.is_row(text));
        let is_no_entry = match &entry.record {
            Ok(_) => false,
            Err(error) => {
                self.take_header(&whole)
                    || is_note
                    || (may_be_title(text, error) && self.skip_title()?)
            }
        };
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
        let is_chain = self.settings.format == Format::Auto && self.chain.add(self.entries, game);
        let mut entry = self.entry(number, record);
        warn(&mut entry, is_chain.then_some(Warning::Chain));
        Ok(Some(entry))
    }

    /// A header comes at the top, or in a table, as files are joined.
    fn may_have_header(&self) -> bool {
        !self.has_game || self.header.is_some()
    }

    fn take_header(&mut self, text: &str) -> bool {
        let header = self.may_have_header().then(|| Header::read(text)).flatten();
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
        let mut words = text.split(|symbol: char| !symbol.is_alphanumeric());
        self.may_have_header()
            && words.any(|word| word.eq_ignore_ascii_case("id"))
            && self.take_header(text)
    }

    /// Takes a comment for the header if a line fits it and is no game as a whole. Returns a warning if in doubt.
    fn take_commented_header(&mut self, text: &str) -> Option<Warning> {
        let header = self.commented_header.as_mut().filter(|_| self.header.is_none())?;
        header.fits(text, &self.settings).then_some(())?;
        let is_guess =
            self.settings.format == Format::Auto && self.settings.notation == Notation::A1;
        let warning = match record_of_text(text, &self.settings) {
            Ok(_) if is_guess => return Some(Warning::HeaderAsComment),
            Err(EntryError::Notation(Move(2.., _))) if is_guess && !text.contains('\t') => {
                Some(Warning::CommentAsHeader)
            }
            _ => None,
        };
        self.header = self.commented_header.take();
        warning
    }

    /// After an unreadable line at the top: if a header comes before any entry, skips to it.
    fn skip_title(&mut self) -> io::Result<bool> {
        let (mut seen, mut commented) = (Vec::new(), None);
        while self.entries == 0 && self.header.is_none() && seen.len() < LOOK_AHEAD {
            let Some(line) = self.source.next_line()? else { break };
            let text = line.text();
            let is_entry = line.is_long()
                || text.trim_start().starts_with('{')
                || record_of_text(text, &self.settings).is_ok();
            let take = if is_entry { Self::take_header_with_id } else { Self::take_header };
            if is_comment(text) {
                commented = Header::read_comment(text.trim_start()).or(commented);
            } else if take(self, text) {
                return Ok(true);
            } else if !is_entry
                && commented.as_mut().is_some_and(|header| header.fits(text, &self.settings))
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

    fn read_item(&mut self, Item { line, place, value }: Item) -> Result<Option<Entry>> {
        let mut entry = match value {
            Ok(Json::Object(object)) => {
                if let Some(journal) =
                    object.read_header(line, self.stated_tiebreak, &mut self.settings)?
                {
                    self.journal = Some(journal);
                    return Ok(None);
                }
                object.read(&self.settings, self.journal, line, self.entries)
            }
            Ok(Json::Other(value)) => {
                self.entry(line, record_of_text(&fields::text(&value), &self.settings))
            }
            Err(error) => self.entry(line, Err(error)),
        };
        if let Some(place) = place {
            entry.record = entry.record.map_err(|error| EntryError::Item(place, error.into()));
        }
        Ok(Some(entry))
    }

    fn entry(&self, line: u64, record: std::result::Result<Record, EntryError>) -> Entry {
        Entry::new(line, self.entries, record)
    }
}

fn warn(entry: &mut Entry, warning: Option<Warning>) {
    if let Ok(record) = &mut entry.record {
        record.warnings.extend(warning);
    }
}

/// Whether an unreadable line may be a table's title, which only later lines can show. A line that looks like a
/// mistyped game is not, so that a script on a pipe gets its error at once.
fn may_be_title(text: &str, error: &EntryError) -> bool {
    match error {
        _ if text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) => false,
        EntryError::Notation(Move(ply, MoveError::Unreadable(word))) => *ply == 1 || word.len() > 3,
        EntryError::Notation(Move(..) | WrongNotation { .. }) => false,
        // A date is one word of numbers, or has the shape of a classic position.
        EntryError::Notation(Numeric) => !text.contains([' ', ',']) || text.ends_with(','),
        EntryError::Notation(Position(_)) => text.matches('/').count() == 2,
        _ => true,
    }
}

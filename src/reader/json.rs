//! JSON values that may span lines. After a bad value, reading resumes at the next.

use std::{fmt, io};

use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::EntryError;
use super::source::{Line, MAX_LINE, Source, is_comment};

/// An object's keys and values as they were written. A map would drop a repeated key in silence.
#[derive(Default)]
pub struct Object(pub Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

pub enum Json {
    Object(Object),
    Other(Value),
}

pub struct Item {
    pub line: u64,
    /// Its place in an array, from 1.
    pub place: Option<u64>,
    pub value: Result<Json, EntryError>,
}

/// Whether a text starts an object, and not a comment of PGN. A mistyped one may lack the quote before its first key.
pub fn starts_object(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').unwrap_or_default().trim_start();
    let is_key =
        |key| inside.strip_prefix(key).is_some_and(|rest: &str| rest.starts_with([':', '"']));
    starts(text, '{', &['"', '\'', '}'])
        || ["id", "fen", "moves", "position"].into_iter().any(is_key)
}

/// Whether a text starts an array, and not a tag of PGN or a list of bare moves.
pub fn starts_array(text: &str) -> bool {
    starts(text, '[', &['"', '{', '[', ']'])
}

fn starts(text: &str, bracket: char, next: &[char]) -> bool {
    let inside = text.trim_start().strip_prefix(bracket).map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(next))
}

pub fn object(text: &str) -> Result<Object, EntryError> {
    serde_json::from_str(text).map_err(|cause| invalid(&cause, &[]))
}

/// The parser counts lines and columns from the start of the value. `lines` are those that it was given, if several.
fn invalid(cause: &serde_json::Error, lines: &[Line]) -> EntryError {
    let text = cause.to_string();
    let what = text.split(" at line ").next().unwrap_or_default();
    let starts = lines.iter().skip(1).filter(|line| !line.is_continued);
    let later_line = starts.take(cause.line().saturating_sub(1)).last();
    EntryError::Json(match later_line {
        _ if cause.is_eof() || cause.column() == 0 => {
            "it is never closed: it may be cut short, as the last line of an interrupted match's journal can be".into()
        }
        None => format!("{what} at column {}", cause.column()),
        Some(line) => format!("{what} on line {}", line.number),
    })
}

/// A value or its error, and what is left of its last line. After an error, that is `None` if nothing on it can be read.
pub type Parsed<T> = (Result<T, EntryError>, Option<Line>);

/// Reads the value that a line starts with. It takes more lines only if `may_span`.
pub fn read(line: Line, source: &mut Source, may_span: bool) -> io::Result<Parsed<Json>> {
    Ok(if line.text().trim_start().starts_with('{') {
        let (object, rest) = read_as(line, source, may_span)?;
        (object.map(Json::Object), rest)
    } else {
        let (value, rest) = read_as(line, source, may_span)?;
        (value.map(Json::Other), rest)
    })
}

fn read_as<T: DeserializeOwned>(
    line: Line,
    source: &mut Source,
    may_span: bool,
) -> io::Result<Parsed<T>> {
    let mut values = serde_json::Deserializer::from_str(line.text()).into_iter();
    let (value, length) = (values.next(), values.byte_offset());
    Ok(match value {
        Some(Ok(value)) if !line.is_cut || length < line.text().len() => {
            (Ok(value), Some(line.skip(length)))
        }
        Some(Err(cause)) if !cause.is_eof() => {
            // In an array of objects, the next item follows `},`.
            let from = cause.column().saturating_sub(1);
            let end = line.text().as_bytes().windows(2).skip(from).position(|pair| pair == b"},");
            (Err(invalid(&cause, &[])), end.map(|end| line.skip(from + end + 1)))
        }
        Some(Err(cause)) if !may_span && !line.is_cut => (Err(invalid(&cause, &[])), None),
        _ => Feed { indent: line.indent(), source, lines: vec![line], at: 0, size: 0 }.parse()?,
    })
}

/// Gives the parser a value's bytes, and takes no line that the value does not need.
struct Feed<'a, 'b> {
    source: &'a mut Source<'b>,
    /// That of the value's first line.
    indent: usize,
    lines: Vec<Line>,
    /// How many bytes have been given: of the last line, with its line break, and in all.
    at: usize,
    size: usize,
}

impl io::Read for Feed<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(last) = self.lines.last().filter(|_| self.size <= MAX_LINE) {
            if self.at < last.text().len() + usize::from(!last.is_cut) {
                buffer[0] = *last.text().as_bytes().get(self.at).unwrap_or(&b'\n');
                (self.at, self.size) = (self.at + 1, self.size + 1);
                return Ok(1);
            }
            let Some(next) = self.source.next_line()? else { break };
            // An object that is indented no further is the next entry, and this value was cut short.
            if !next.is_continued
                && next.indent() <= self.indent
                && next.text().trim_start().starts_with('{')
            {
                self.source.unread([next]);
                break;
            }
            let is_blank = !next.is_cut && next.text().trim_ascii().is_empty();
            if next.is_continued || !(is_blank || is_comment(next.text())) {
                self.lines.push(next);
                self.at = 0;
            }
        }
        Ok(0)
    }
}

impl Feed<'_, '_> {
    fn parse<T: DeserializeOwned>(mut self) -> io::Result<Parsed<T>> {
        let mut values = serde_json::Deserializer::from_reader(&mut self).into_iter();
        let (value, length) = (values.next(), values.byte_offset());
        let error = match value {
            _ if self.size > MAX_LINE => EntryError::TooLong("value"),
            Some(Ok(value)) => {
                // The parser may have looked one byte past the value.
                let used = self.at + length - self.size;
                return Ok((Ok(value), self.lines.pop().map(|last| last.skip(used))));
            }
            Some(Err(cause)) if cause.is_io() => return Err(cause.into()),
            Some(Err(cause)) => invalid(&cause, &self.lines),
            None => EntryError::Json("there is no value".into()),
        };
        Ok((Err(error), self.skip_value()?))
    }

    /// Skips the later lines of a bad value, which show by their indentation. Returns what follows its closing bracket.
    fn skip_value(self) -> io::Result<Option<Line>> {
        let spans_lines = self.lines.iter().skip(1).any(|line| !line.is_continued);
        self.source.unread(self.lines.into_iter().skip(1).filter(|line| !line.is_continued));
        while let Some(line) = spans_lines.then(|| self.source.next_line()).transpose()?.flatten() {
            let (indent, first) = (line.indent(), line.text().trim_start().chars().next());
            match first {
                _ if indent > self.indent || line.is_continued => {}
                None | Some('"' | ',' | ':') => {}
                Some('}' | ']') if indent == self.indent => {
                    let length = line.text().len() - line.text().trim_start().len() + 1;
                    return Ok(Some(line.skip(length)));
                }
                _ => {
                    self.source.unread([line]);
                    break;
                }
            }
        }
        Ok(None)
    }
}

/// Has what follows a value read as a line of its own, if there is anything.
pub fn unread_rest(line: Line, source: &mut Source) {
    let length = line.text().trim_start_matches([',', ' ', '\t', '\u{FEFF}']).len();
    if length > 0 || line.is_cut {
        source.unread_end(line, length);
    }
}

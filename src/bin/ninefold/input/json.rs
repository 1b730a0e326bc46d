//! JSON: objects with their keys as written, and the items of an array too large to hold.

use std::collections::VecDeque;
use std::{fmt, io};

use ninefold::game::Move;
use ninefold::notation::Notation;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::error::Category;

use super::fields::Fields;
use super::games::is_comment;
use super::source::{Line, Source};
use super::{EntryError, Format, Settings};
use crate::lines::MAX_LINE;

/// An object's fields. A map would drop a repeated key in silence.
struct Object(Fields);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Fields::new()))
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

pub fn object(text: &str) -> Result<Fields, EntryError> {
    parse::<Object>(text.trim_end_matches(',')).map(|object| object.0)
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, EntryError> {
    serde_json::from_str(text).map_err(|cause| match cause.classify() {
        Category::Eof => EntryError::Json(
            "it is cut short, as the last line of an interrupted match's journal may be".into(),
        ),
        // The parser counts lines from the start of this text, not of the file.
        _ => EntryError::Json(cause.to_string().replace(" line 1 ", " ")),
    })
}

/// Whether a text starts an object, and not a comment of PGN.
pub fn starts_object(text: &str) -> bool {
    starts(text, '{', &['"', '\'', '}'])
}

/// Whether a text starts an array, and not a tag of PGN or a list of bare moves.
pub fn starts_array(text: &str) -> bool {
    starts(text, '[', &['"', '{', '[', ']'])
}

fn starts(text: &str, bracket: char, next: &[char]) -> bool {
    let inside = text.trim_start().strip_prefix(bracket).map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(next))
}

/// The text of one value.
pub struct Item {
    pub line: u64,
    /// Its place in the array, from 1.
    pub index: Option<u64>,
    pub text: Result<String, EntryError>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Structure,
    String,
    Escape,
}

/// Cuts an array into its items, or finds the end of an object that spans lines. Unlike a JSON parser, it goes on
/// after a bad item, and takes a line that cannot continue a torn value for one of its own.
#[derive(Default)]
pub struct Splitter {
    format: Format,
    notation: Notation,
    is_array: bool,
    first_line: u64,
    depth: usize,
    place: Place,
    /// The latest character that was not space.
    last: char,
    item: String,
    item_line: u64,
    count: u64,
    /// The items that are whole. They are held back while each is a single move: an array of nothing else is one game.
    items: VecDeque<Item>,
    has_games: bool,
    is_done: bool,
}

impl Splitter {
    /// A splitter for the value that this line opens, if it is one that may span lines.
    pub fn open(line: &Line, source: &mut Source, settings: &Settings) -> io::Result<Option<Self>> {
        let (text, &Settings { format, notation, .. }) = (line.text().trim_start(), settings);
        let opens = match format {
            Format::Json => text.starts_with(['[', '{']),
            Format::Auto if starts_object(text) => spans_lines(text.trim_end(), source)?,
            _ => format == Format::Auto && starts_array(text),
        };
        let (is_array, first_line) = (text.starts_with('['), line.number);
        let splitter =
            Self { format, notation, is_array, first_line, last: '[', ..Self::default() };
        Ok(opens.then_some(Self { item_line: first_line, ..splitter }))
    }

    /// The next item; `None` after the value's end.
    pub fn next(&mut self, source: &mut Source) -> io::Result<Option<Item>> {
        while !self.is_done && (self.items.is_empty() || !self.has_games) {
            match source.next_line()? {
                Some(line) if !line.is_continued && is_comment(line.text()) => {}
                Some(line) if line.is_continued || self.continues_with(line.text()) => {
                    if let Some(length) = self.feed(&line) {
                        source.unread_end(line, length);
                    }
                }
                line => {
                    source.unread(line);
                    self.fail();
                }
            }
        }
        Ok(self.items.pop_front())
    }

    fn continues_with(&self, line: &str) -> bool {
        let wants_value = "[{,:".contains(self.last);
        match line.trim_start().chars().next() {
            _ if self.place != Place::Structure => false,
            None | Some('}' | ']' | ',' | ':') => true,
            Some('{') => wants_value && self.last != '{',
            Some('[' | '"') => wants_value,
            _ => wants_value && (line.starts_with([' ', '\t']) || self.format == Format::Json),
        }
    }

    /// Takes more of the value. Once the value ends, returns the length of what follows it.
    fn feed(&mut self, line: &Line) -> Option<usize> {
        for (at, symbol) in line.text().char_indices() {
            let is_structure = self.place == Place::Structure;
            self.track(symbol);
            match symbol {
                '[' if is_structure && self.is_array && self.depth == 1 => {}
                ',' if is_structure && self.is_array && self.depth == 1 => self.end_item(),
                ']' | '}' if is_structure && self.depth == 0 => {
                    self.item.extend((!self.is_array).then_some(symbol));
                    self.end_value();
                    return Some(
                        line.text()[at + 1..].trim_start_matches([',', ' ', '\u{FEFF}']).len(),
                    );
                }
                _ if self.item.is_empty() && symbol.is_whitespace() => {}
                _ if self.item.is_empty() => {
                    (self.item, self.item_line) = (symbol.into(), line.number);
                }
                _ => self.item.extend((self.item.len() <= MAX_LINE).then_some(symbol)),
            }
        }
        None
    }

    fn track(&mut self, symbol: char) {
        match (self.place, symbol) {
            (Place::Escape, _) | (Place::Structure, '"') => self.place = Place::String,
            (Place::String, '\\') => self.place = Place::Escape,
            (Place::String, '"') => self.place = Place::Structure,
            (Place::Structure, '[' | '{') => self.depth += 1,
            (Place::Structure, ']' | '}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if !symbol.is_whitespace() {
            self.last = symbol;
        }
    }

    fn end_item(&mut self) {
        let item = std::mem::take(&mut self.item);
        if item.is_empty() {
            return;
        }
        self.count += 1;
        self.has_games |= self.count > 3 * Move::COUNT as u64 || !self.is_move(item.trim_end());
        let text = if item.len() > MAX_LINE { Err(EntryError::TooLong("item")) } else { Ok(item) };
        self.items.push_back(Item {
            line: self.item_line,
            index: self.is_array.then_some(self.count),
            text,
        });
    }

    /// Whether an item is a short word: a move, a mistyped one, a move number or a result.
    fn is_move(&self, item: &str) -> bool {
        let is_pair =
            !item.contains(char::is_alphabetic) && item.matches(char::is_numeric).count() == 2;
        let is_word =
            item.len() <= "\"1/2-1/2\"".len() && !item.contains([' ', ',', ';', '[', '{']);
        (is_pair && self.notation == Notation::RowCol) || (is_word && item != "null")
    }

    fn end_value(&mut self) {
        self.end_item();
        self.is_done = true;
        if !self.has_games && self.count > 0 {
            let moves: Vec<String> = self.items.drain(..).flat_map(|item| item.text).collect();
            let text = Ok(format!("[{}]", moves.join(",")));
            self.items.push_back(Item { line: self.first_line, index: None, text });
        }
    }

    /// Ends a value that was never closed.
    fn fail(&mut self) {
        if self.is_array && self.depth == 1 && self.place == Place::Structure {
            self.end_item();
        }
        self.items.retain(|_| self.has_games);
        let kind = if self.is_array { "array" } else { "object" };
        let cause = format!("the {kind} that opens on line {} is never closed", self.first_line);
        self.items.push_back(Item {
            line: self.item_line,
            index: None,
            text: Err(EntryError::Json(cause)),
        });
        self.is_done = true;
    }
}

/// Whether an object goes on past its first line. With nothing after it, or another object, it is a torn line.
fn spans_lines(text: &str, source: &mut Source) -> io::Result<bool> {
    if !text.ends_with(['[', ':', ',']) || text.trim_end_matches([',', ' ']).ends_with('}') {
        return Ok(text == "{");
    }
    let next = source.look_ahead()?;
    let goes_on = next.as_ref().is_some_and(|next| !next.text().starts_with('{'));
    source.unread(next);
    Ok(goes_on)
}

//! JSON: objects with their keys as written, and the items of an array too large to hold.

use std::fmt;

use ninefold::game::Move;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::error::Category;

use super::fields::Fields;
use super::{EntryError, decode};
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

/// Whether a line has the start of an object, and stops where a key or a value must follow.
pub fn is_half_an_object(text: &str) -> bool {
    let ends_whole = text.trim_end_matches([',', ' ']).ends_with('}');
    text.starts_with('{') && text.ends_with(['[', ':', ',']) && !ends_whole
}

/// The text of one value.
pub struct Item {
    pub line: u64,
    /// Its place in the array, from 1.
    pub index: Option<u64>,
    pub text: Result<String, EntryError>,
}

impl Item {
    /// The text, if it is a short word: a move, a mistyped one, a move number or a result.
    fn as_move(&self) -> Option<&str> {
        let text = self.text.as_deref().ok()?;
        let word = text.strip_prefix('"')?.strip_suffix('"')?;
        (word.len() <= "1/2-1/2".len() && !word.contains([' ', ',', ';'])).then_some(text)
    }
}

/// Cuts an array into its items, or finds the end of an object that spans lines. It checks no more than that takes.
pub struct Splitter {
    is_array: bool,
    first_line: u64,
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The latest byte that was not space.
    last: u8,
    item: Vec<u8>,
    item_line: u64,
    count: u64,
    /// The items so far, while each is a single move: an array of nothing else is one game.
    held: Option<Vec<Item>>,
}

impl Splitter {
    /// A splitter for the value that this line opens, if it is one that may span lines.
    pub fn opened_by(text: &str, line: u64) -> Option<Self> {
        let inside = text.strip_prefix('[').map(str::trim_start);
        let is_array =
            inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', '"', ']']));
        (is_array || text == "{").then(|| Self::new(is_array, line))
    }

    pub fn new(is_array: bool, line: u64) -> Self {
        Self {
            is_array,
            first_line: line,
            depth: 0,
            in_string: false,
            escaped: false,
            last: b'[',
            item: Vec::new(),
            item_line: line,
            count: 0,
            held: Some(Vec::new()),
        }
    }

    /// Whether a line can go on with the open value. If not, the value was torn and the line is one of its own.
    pub fn continues_with(&self, line: &[u8]) -> bool {
        let wants_value = b"[{,:".contains(&self.last);
        match line.trim_ascii_start() {
            _ if self.in_string => false,
            [] | [b'}' | b']' | b',', ..] => true,
            [b'{', ..] => wants_value && self.last != b'{',
            [b'[' | b'"', ..] => wants_value,
            _ => wants_value && line[0].is_ascii_whitespace(),
        }
    }

    /// Takes more of the value, and gives each item that is then whole. Once the value ends, returns what follows it.
    pub fn feed<'a>(
        &mut self,
        bytes: &'a [u8],
        line: u64,
        items: &mut Vec<Item>,
    ) -> Option<&'a [u8]> {
        for (at, &byte) in bytes.iter().enumerate() {
            let is_structure = !self.in_string;
            self.follow(byte);
            match byte {
                b'[' if is_structure && self.is_array && self.depth == 1 => {}
                b',' if is_structure && self.is_array && self.depth == 1 => self.end_item(items),
                b']' | b'}' if is_structure && self.depth == 0 => {
                    self.item.extend((!self.is_array).then_some(byte));
                    self.end_item(items);
                    items.extend(self.held_game());
                    return Some(&bytes[at + 1..]);
                }
                _ if self.item.is_empty() && byte.is_ascii_whitespace() => {}
                _ if self.item.is_empty() => (self.item, self.item_line) = (vec![byte], line),
                _ => self.item.extend((self.item.len() <= MAX_LINE).then_some(byte)),
            }
        }
        None
    }

    /// Ends a value that was never closed.
    pub fn tear(mut self) -> Vec<Item> {
        let mut items = Vec::new();
        if self.is_array && self.depth == 1 && !self.in_string {
            self.end_item(&mut items);
        }
        let kind = if self.is_array { "array" } else { "object" };
        let cause = format!("the {kind} that opens on line {} is never closed", self.first_line);
        items.push(Item { line: self.item_line, index: None, text: Err(EntryError::Json(cause)) });
        items
    }

    fn follow(&mut self, byte: u8) {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_string => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            b'[' | b'{' if !self.in_string => self.depth += 1,
            b']' | b'}' if !self.in_string => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            self.last = byte;
        }
    }

    fn end_item(&mut self, items: &mut Vec<Item>) {
        let bytes = std::mem::take(&mut self.item);
        let text = match bytes.len() {
            0 => return,
            1..=MAX_LINE => Ok(decode::text(bytes.trim_ascii_end())),
            _ => Err(EntryError::TooLong),
        };
        self.count += 1;
        let item = Item { line: self.item_line, index: self.is_array.then_some(self.count), text };
        match &mut self.held {
            Some(held) if held.len() < 2 * Move::COUNT && item.as_move().is_some() => {
                held.push(item);
            }
            held => items.extend(held.take().into_iter().flatten().chain([item])),
        }
    }

    fn held_game(&self) -> Option<Item> {
        let moves: Vec<&str> = self.held.iter().flatten().filter_map(Item::as_move).collect();
        let text = Ok(format!("[{}]", moves.join(",")));
        (!moves.is_empty()).then_some(Item { line: self.first_line, index: None, text })
    }
}

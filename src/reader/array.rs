//! A JSON array of any length.
//!
//! `serde_json` finds where each item ends. The commas and the closing bracket are read here, as its own reader of
//! arrays can neither pause between items nor resume after a bad one.

use std::collections::VecDeque;
use std::io;

use serde_json::Value;

use super::EntryError;
use super::json::{self, Item, Json, Parsed};
use super::source::{Line, Source, is_comment};
use crate::game::Move;
use crate::notation::Notation;

/// What was read last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Last {
    /// Or the opening bracket.
    #[default]
    Comma,
    Item,
    /// An item that took the rest of its line with it.
    BrokenItem,
}

/// An array, read an item at a time.
#[derive(Default)]
pub struct Array {
    first_line: u64,
    count: u64,
    /// The items that have been read. They are held back while none is a game, as an array of moves is one game.
    items: VecDeque<Item>,
    has_games: bool,
    last: Last,
    /// The line of the latest item.
    line: u64,
    /// That of the first item to start a line. After a bad item, deeper lines are the rest of it.
    indent: Option<usize>,
    is_done: bool,
}

impl Array {
    /// The array that a line starts with.
    pub fn open(line: Line, source: &mut Source) -> Self {
        let (first_line, length) = (line.number, line.text().find('[').map_or(0, |at| at + 1));
        source.unread([line.skip(length)]);
        Self { first_line, line: first_line, ..Self::default() }
    }

    /// The next item; `None` after the array's end.
    pub fn next(&mut self, source: &mut Source, notation: Notation) -> io::Result<Option<Item>> {
        while !self.is_done && (self.items.is_empty() || !self.has_games) {
            match source.next_line()? {
                Some(line) => self.read(line, source, notation)?,
                None => self.end_unclosed(),
            }
        }
        Ok(self.items.pop_front())
    }

    fn read(&mut self, line: Line, source: &mut Source, notation: Notation) -> io::Result<()> {
        let text = line.text().trim_start();
        let space = line.text().len() - text.len();
        let indent = (!line.is_remainder() && !line.is_continued).then_some(space);
        let is_deeper = self.indent.is_some() && indent > self.indent;
        let starts_value = |symbol: char| "{[\"-".contains(symbol) || symbol.is_ascii_digit();
        match text.chars().next().filter(|_| !is_comment(text)) {
            None => {}
            _ if self.last == Last::BrokenItem && (line.number == self.line || is_deeper) => {}
            Some(',') => {
                self.last = Last::Comma;
                source.unread([line.skip(space + 1)]);
            }
            Some(']') => {
                json::unread_rest(line.skip(space + 1), source);
                self.end();
            }
            Some(first)
                if indent == Some(0) && (self.last == Last::Item || !starts_value(first)) =>
            {
                source.unread([line]);
                self.end_unclosed();
            }
            Some(_) => {
                (self.line, self.indent) = (line.number, self.indent.or(indent));
                let parsed = if indent.is_none() && self.last == Last::Item {
                    (Err(EntryError::Json("expected `,` or `]` before it".into())), None)
                } else {
                    json::read(line.skip(space), source, true)?
                };
                self.add(parsed, source, notation);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        (mut value, mut rest): Parsed<Json>,
        source: &mut Source,
        notation: Notation,
    ) {
        if rest.take_if(|rest| rest.text().trim_start().starts_with(':')).is_some() {
            value = Err(EntryError::Json("a key is outside any object".into()));
        }
        self.count += 1;
        self.has_games |= self.count > 3 * Move::COUNT as u64
            || value.as_ref().is_ok_and(|value| !is_move(value, notation));
        self.items.push_back(Item { line: self.line, place: Some(self.count), value });
        self.last = if rest.is_some() { Last::Item } else { Last::BrokenItem };
        match rest {
            Some(rest) => source.unread([rest]),
            // The closing bracket is most likely lost with the rest of the line.
            None if self.line == self.first_line => self.end(),
            None => {}
        }
    }

    fn end_unclosed(&mut self) {
        let cause = format!("the array that opens on line {} is never closed", self.first_line);
        let value = Err(EntryError::Json(cause));
        self.items.push_back(Item { line: self.line, place: None, value });
        self.end();
    }

    fn end(&mut self) {
        self.is_done = true;
        if !self.has_games && !self.items.is_empty() {
            let moves = self.items.drain(..).map(|item| match item.value? {
                Json::Other(value) => Ok(value),
                Json::Object(_) => Ok(Value::Null),
            });
            let value = moves.collect::<Result<Value, EntryError>>().map(Json::Other);
            self.items.push_back(Item { line: self.first_line, place: None, value });
        }
    }
}

/// Whether an item is a short word: a move, a mistyped one, a move number or a result.
fn is_move(item: &Json, notation: Notation) -> bool {
    let Json::Other(value) = item else { return false };
    let text = value.to_string();
    let is_pair =
        !text.contains(char::is_alphabetic) && text.matches(char::is_numeric).count() == 2;
    let is_word = text.len() <= "\"1/2-1/2\"".len() && !text.contains([' ', ',', ';', '[']);
    (is_pair && notation == Notation::RowCol) || (is_word && !value.is_null())
}

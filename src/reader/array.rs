//! A JSON array of any length.

use std::collections::VecDeque;
use std::io;

use serde_json::Value;

use super::EntryError;
use super::json::{self, Item, Json};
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
        let (text, number) = (line.text().trim_start(), line.number);
        let (space, is_mid_line) =
            (line.text().len() - text.len(), line.is_remainder() || line.is_continued);
        let starts_value =
            text.starts_with(|symbol: char| "{[\"-".contains(symbol) || symbol.is_ascii_digit());
        let is_deeper = !is_mid_line && self.indent.is_some_and(|indent| space > indent);
        if text.is_empty()
            || is_comment(text)
            || (self.last == Last::BrokenItem && (number == self.line || is_deeper))
        {
            return Ok(());
        } else if text.starts_with(',') {
            self.last = Last::Comma;
            source.unread([line.skip(space + 1)]);
            return Ok(());
        } else if text.starts_with(']') {
            json::unread_rest(line.skip(space + 1), source);
            self.end();
            return Ok(());
        } else if !is_mid_line && space == 0 && (self.last == Last::Item || !starts_value) {
            source.unread([line]);
            self.end_unclosed();
            return Ok(());
        }
        self.indent = self.indent.or((!is_mid_line).then_some(space));
        let (mut value, mut rest) = if is_mid_line && self.last == Last::Item {
            (Err(EntryError::Json("expected `,` or `]` before it".into())), None)
        } else {
            json::read(line.skip(space), source, true)?
        };
        if rest.take_if(|rest| rest.text().trim_start().starts_with(':')).is_some() {
            value = Err(EntryError::Json("a key is outside any object".into()));
        }
        self.count += 1;
        self.has_games |= self.count > 3 * Move::COUNT as u64
            || value.as_ref().is_ok_and(|value| !is_move(value, notation));
        self.items.push_back(Item { line: number, place: Some(self.count), value });
        (self.line, self.last) =
            (number, if rest.is_some() { Last::Item } else { Last::BrokenItem });
        match rest {
            Some(rest) => source.unread([rest]),
            // The closing bracket is most likely lost with the rest of the line.
            None if number == self.first_line => self.end(),
            None => {}
        }
        Ok(())
    }

    fn end_unclosed(&mut self) {
        let cause = format!("the array that opens on line {} is never closed", self.first_line);
        self.items.push_back(Item {
            line: self.line,
            place: None,
            value: Err(EntryError::Json(cause)),
        });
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

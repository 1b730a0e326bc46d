//! Numbered lines of bounded length, which can be put back.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::decode::INVALID;

/// The most bytes in a line, a game or a JSON value.
pub const MAX_LINE: usize = 1 << 20;

pub type Input<'a> = Box<dyn BufRead + Send + 'a>;

/// A line, what is left of one, or a mebibyte of a longer one.
pub struct Line {
    pub number: u64,
    text: String,
    offset: usize,
    /// Whether this goes on from an earlier part of a long line.
    pub is_continued: bool,
    /// Whether a later part follows.
    pub is_cut: bool,
}

impl Line {
    pub fn text(&self) -> &str {
        &self.text[self.offset..]
    }

    /// What is left after `length` more bytes.
    pub fn skip(self, length: usize) -> Self {
        Self { offset: self.offset + length, ..self }
    }

    /// The width of the space at the start of the whole line.
    pub fn indent(&self) -> usize {
        self.text.bytes().take(1000).take_while(u8::is_ascii_whitespace).count()
    }

    pub fn is_remainder(&self) -> bool {
        self.offset > 0
    }

    pub fn is_long(&self) -> bool {
        self.is_continued || self.is_cut
    }
}

pub struct Source<'a> {
    input: Input<'a>,
    number: u64,
    after_cr: bool,
    /// Within a long line: the bytes that its next part starts with, and whether that goes on from the last part.
    carry: Option<(Vec<u8>, bool)>,
    unread: VecDeque<Line>,
    /// The numbers of the lines that were not valid in their encoding.
    invalid: VecDeque<u64>,
}

impl<'a> Source<'a> {
    /// `input` is valid UTF-8.
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            number: 0,
            after_cr: false,
            carry: None,
            unread: VecDeque::new(),
            invalid: VecDeque::new(),
        }
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.unread.pop_front() {
            return Ok(Some(line));
        }
        if self.after_cr && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        let is_new = self.carry.is_none();
        let (mut bytes, is_continued) = self.carry.take().unwrap_or_default();
        let is_cut = read_line(&mut self.input, &mut bytes, MAX_LINE + 1)?;
        if bytes.is_empty() {
            return Ok(None);
        }
        self.number += u64::from(is_new);
        self.after_cr = bytes.pop_if(|byte| b"\r\n".contains(byte)) == Some(b'\r');
        if is_cut {
            // The last character may be incomplete, so it waits for the next part.
            let last = bytes.iter().rposition(|byte| byte & 0xC0 != 0x80).unwrap_or(0);
            self.carry = Some((bytes.split_off(last), true));
        }
        self.invalid.extend(bytes.contains(&INVALID).then_some(self.number));
        let mut text = String::from_utf8(bytes).map_err(io::Error::other)?;
        // Any line may have a byte order mark, as files are joined.
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        Ok(Some(Line { number: self.number, text, offset: 0, is_continued, is_cut }))
    }

    /// Has these lines read again.
    pub fn unread(&mut self, lines: impl IntoIterator<Item = Line, IntoIter: DoubleEndedIterator>) {
        lines.into_iter().rev().for_each(|line| self.unread.push_front(line));
    }

    /// Has the last `length` bytes of a line read again, as a line of their own.
    pub fn unread_end(&mut self, line: Line, length: usize) {
        let line = Line { offset: line.text.len() - length, is_continued: false, ..line };
        match &mut self.carry {
            // Too little to tell what it starts.
            Some((next, is_continued)) if line.is_cut && length < 1024 => {
                next.splice(..0, line.text().bytes());
                *is_continued = false;
            }
            _ => self.unread([line]),
        }
    }

    /// The last invalid line among those that have been used since the last call. One that is partly used counts again.
    pub fn take_invalid(&mut self) -> Option<u64> {
        let next = self.unread.front();
        let whole = next.map_or(self.number + 1, |line| line.number);
        let partial =
            next.filter(|line| line.is_remainder() && self.invalid.contains(&whole)).map(|_| whole);
        let used = self.invalid.partition_point(|&number| number < whole);
        partial.max(self.invalid.drain(..used).next_back())
    }
}

/// Adds a line to `bytes`, with its CR or LF. Returns true if it stopped after `limit` bytes instead.
pub fn read_line(
    input: &mut impl BufRead,
    bytes: &mut Vec<u8>,
    mut limit: usize,
) -> io::Result<bool> {
    while limit > 0 {
        let buffer = input.fill_buf()?;
        let buffer = &buffer[..buffer.len().min(limit)];
        let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let length = end.map_or(buffer.len(), |end| end + 1);
        bytes.extend_from_slice(&buffer[..length]);
        input.consume(length);
        limit -= length;
        if length == 0 || end.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A line such as `#12,e5` may be a row or a header, so it is a comment only once it has failed to be one.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("//")
        || text.starts_with("```")
        || text
            .strip_prefix('#')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

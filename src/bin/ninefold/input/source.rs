//! Numbered lines from a file or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::Duration;

use super::decode;
use crate::lines::{self, Found, MAX_LINE};

/// How long a pipe may be silent before its writer is taken to be waiting for an answer.
pub const PIPE_TIMEOUT: Duration = Duration::from_millis(250);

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

    pub fn is_remainder(&self) -> bool {
        self.offset > 0
    }

    pub fn is_long(&self) -> bool {
        self.is_continued || self.is_cut
    }
}

pub struct Source {
    input: BufReader<Chunks>,
    timeout: Duration,
    number: u64,
    /// Within a long line: the bytes that its next part starts with, and whether that goes on from the last part.
    carry: Option<(Vec<u8>, bool)>,
    unread: VecDeque<Line>,
}

impl Source {
    /// [`Source::look_ahead`] waits up to `timeout` for a line to begin.
    pub fn new(input: impl Read + Send + 'static, timeout: Duration) -> io::Result<Self> {
        let (sender, receiver) = sync_channel(1);
        // Only on a thread of its own can a read be waited for with a time limit.
        thread::Builder::new().spawn(move || {
            let ending = decode::transcode(input, |chunk| sender.send(Ok(chunk)).is_ok());
            ending.map_err(|error| sender.send(Err(error))).ok()
        })?;
        let input = BufReader::new(Chunks { receiver, chunk: VecDeque::new() });
        Ok(Self { input, timeout, number: 0, carry: None, unread: VecDeque::new() })
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.unread.pop_front() {
            return Ok(Some(line));
        }
        let mut part = Vec::new();
        let found = lines::read_line(&mut self.input, &mut part, MAX_LINE)?;
        if found == Found::End && self.carry.is_none() {
            return Ok(None);
        }
        self.number += u64::from(self.carry.is_none());
        let (mut bytes, is_continued) = self.carry.take().unwrap_or_default();
        bytes.extend(part);
        let is_cut = found == Found::TooLong;
        if is_cut {
            // The last character may be incomplete, so it waits for the next part.
            let is_inside = |byte: &u8| byte & 0xC0 == 0x80;
            let tail = bytes.iter().rev().take(3).take_while(|byte| is_inside(byte)).count() + 1;
            let is_ended = bytes.ends_with(b"\n");
            self.carry = (!is_ended).then(|| (bytes.split_off(bytes.len() - tail), true));
        }
        let text = decode::text(&bytes);
        Ok(Some(Line { number: self.number, text, offset: 0, is_continued, is_cut }))
    }

    /// As [`Source::next_line`], but `None` too if the writer seems to be waiting for an answer.
    pub fn look_ahead(&mut self) -> io::Result<Option<Line>> {
        let is_ready = !self.unread.is_empty()
            || !self.input.buffer().is_empty()
            || self.input.get_mut().wait(self.timeout)?;
        if is_ready { self.next_line() } else { Ok(None) }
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
}

/// What the reading thread sends.
struct Chunks {
    receiver: Receiver<io::Result<Vec<u8>>>,
    chunk: VecDeque<u8>,
}

impl Chunks {
    /// Whether there is something to read within `timeout`.
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        if self.chunk.is_empty()
            && let Ok(chunk) = self.receiver.recv_timeout(timeout)
        {
            self.chunk = chunk?.into();
        }
        Ok(!self.chunk.is_empty())
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(Duration::MAX)?;
        self.chunk.read(buffer)
    }
}

//! Numbered lines from a file or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use super::decode::Decoder;
use crate::lines::{self, Found, MAX_LINE};

/// How long a pipe may be silent before its writer is taken to be waiting for an answer.
const PATIENCE: Duration = Duration::from_millis(250);

/// A line, or a mebibyte of a longer one.
pub struct Line {
    pub number: u64,
    pub bytes: Vec<u8>,
    /// Whether this starts its line.
    pub is_first: bool,
    /// Whether the line is past the limit.
    pub is_long: bool,
}

pub struct Source {
    pieces: Pieces,
    is_pipe: bool,
    number: u64,
    is_mid_line: bool,
    put_back: VecDeque<Line>,
}

impl Source {
    pub fn new(input: impl Read + Send + 'static, is_pipe: bool) -> io::Result<Self> {
        let (sender, receiver) = sync_channel(1);
        let mut decoder = Decoder::new(input);
        // Only on a thread of its own can a read be waited for with a time limit.
        thread::Builder::new().spawn(move || {
            while let Some(piece) = decoder.next_piece().transpose() {
                let failed = piece.is_err();
                let is_empty = piece.as_ref().is_ok_and(Vec::is_empty);
                if (!is_empty && sender.send(piece).is_err()) || failed {
                    break;
                }
            }
        })?;
        let pieces = Pieces { receiver, current: Cursor::default() };
        Ok(Self { pieces, is_pipe, number: 0, is_mid_line: false, put_back: VecDeque::new() })
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        let is_cut = match lines::read_line(&mut self.pieces, &mut bytes, MAX_LINE)? {
            Found::End => return Ok(None),
            found => found == Found::TooLong,
        };
        let is_first = !std::mem::replace(&mut self.is_mid_line, is_cut && !bytes.ends_with(b"\n"));
        self.number += u64::from(is_first);
        Ok(Some(Line { number: self.number, bytes, is_first, is_long: is_cut || !is_first }))
    }

    /// As [`Source::next_line`], but `None` too if the writer seems to be waiting for an answer.
    pub fn look_ahead(&mut self) -> io::Result<Option<Line>> {
        let is_silent = self.is_pipe && self.put_back.is_empty() && !self.pieces.arrives_soon()?;
        if is_silent { Ok(None) } else { self.next_line() }
    }

    /// Has these lines read again.
    pub fn put_back(
        &mut self,
        lines: impl IntoIterator<Item = Line, IntoIter: DoubleEndedIterator>,
    ) {
        lines.into_iter().rev().for_each(|line| self.put_back.push_front(line));
    }
}

struct Pieces {
    receiver: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Pieces {
    fn arrives_soon(&mut self) -> io::Result<bool> {
        if self.current.fill_buf()?.is_empty() {
            match self.receiver.recv_timeout(PATIENCE) {
                Ok(piece) => self.current = Cursor::new(piece?),
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl BufRead for Pieces {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.current.fill_buf()?.is_empty()
            && let Ok(piece) = self.receiver.recv()
        {
            self.current = Cursor::new(piece?);
        }
        self.current.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.current.consume(amount);
    }
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.current.read(buffer)
    }
}

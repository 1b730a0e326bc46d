//! Numbered lines from a file or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::Duration;

use super::decode;
use crate::lines::{self, Found, MAX_LINE};

/// How long a pipe may be silent before its writer is taken to be waiting for an answer.
const PIPE_TIMEOUT: Duration = Duration::from_millis(250);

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
    input: BufReader<Chunks>,
    is_pipe: bool,
    number: u64,
    is_mid_line: bool,
    put_back: VecDeque<Line>,
}

impl Source {
    pub fn new(input: impl Read + Send + 'static, is_pipe: bool) -> io::Result<Self> {
        let (sender, receiver) = sync_channel(1);
        // Only on a thread of its own can a read be waited for with a time limit.
        thread::Builder::new().spawn(move || {
            let ending = decode::transcode(input, |chunk| sender.send(Ok(chunk)).is_ok());
            ending.map_err(|error| sender.send(Err(error))).ok()
        })?;
        let input = BufReader::new(Chunks { receiver, chunk: VecDeque::new() });
        Ok(Self { input, is_pipe, number: 0, is_mid_line: false, put_back: VecDeque::new() })
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        let is_cut = match lines::read_line(&mut self.input, &mut bytes, MAX_LINE)? {
            Found::End => return Ok(None),
            found => found == Found::TooLong,
        };
        let is_first = !std::mem::replace(&mut self.is_mid_line, is_cut && !bytes.ends_with(b"\n"));
        self.number += u64::from(is_first);
        Ok(Some(Line { number: self.number, bytes, is_first, is_long: is_cut || !is_first }))
    }

    /// As [`Source::next_line`], but `None` too if the writer seems to be waiting for an answer.
    pub fn look_ahead(&mut self) -> io::Result<Option<Line>> {
        let is_silent = self.is_pipe
            && self.put_back.is_empty()
            && self.input.buffer().is_empty()
            && !self.input.get_mut().wait(PIPE_TIMEOUT)?;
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

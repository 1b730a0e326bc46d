//! Where a certificate's lemmas are, for a reader that needs only a few of them. The verifier does not use it.

use std::io::{self, BufRead, Seek, SeekFrom};

use super::error::{Cause, Error};
use super::verify::{Lemma, parse_heading, read_header, read_line};
use crate::game::Position;
use crate::solution::Solution;

/// A certificate's first line and its lemmas' headings.
pub struct Index {
    pub position: Position,
    pub solution: Solution,
    pub lemmas: Vec<Placed>,
}

pub struct Placed {
    pub lemma: Lemma,
    /// Where its heading starts in the file.
    offset: u64,
}

impl Index {
    pub fn read(file: &mut (impl BufRead + Seek)) -> Result<Self, Error> {
        Ok(Self::scan(file)?)
    }

    fn scan(file: &mut (impl BufRead + Seek)) -> Result<Self, Cause> {
        let end = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let (position, root, solution, count) = read_header(file)?;
        let (mut lemmas, mut offset) = (Vec::new(), file.stream_position()?);
        for number in 1..=count {
            let line = read_line(file)?;
            let body = offset + line.len() as u64;
            let lemma = match parse_heading(&line, root.tiebreak()) {
                Some(lemma) if body.saturating_add(lemma.bytes) <= end => lemma,
                None if body < end => return Err(Cause::Heading(number)),
                _ => return Err(Cause::CutShort(number, count)),
            };
            file.seek_relative(lemma.bytes as i64)?;
            let next = body + lemma.bytes;
            lemmas.push(Placed { lemma, offset });
            offset = next;
        }
        if offset < end { Err(Cause::RunsOn) } else { Ok(Self { position, solution, lemmas }) }
    }
}

impl Placed {
    /// The lemma's bytes, or `None` if the file no longer has its heading there.
    pub fn read_moves(&self, file: &mut (impl BufRead + Seek)) -> io::Result<Option<Vec<u8>>> {
        file.seek(SeekFrom::Start(self.offset))?;
        let heading = parse_heading(&read_line(file)?, self.lemma.state.tiebreak());
        if heading.as_ref() != Some(&self.lemma) {
            return Ok(None);
        }
        let mut moves = vec![0; self.lemma.bytes as usize];
        file.read_exact(&mut moves).map(|()| Some(moves))
    }
}

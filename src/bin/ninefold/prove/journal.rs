//! A proof's journal: a line of JSON that names the position, then each answer as a checksum and a line of JSON.

use std::io::{BufRead, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ninefold::game::Position;
use serde::{Deserialize, Serialize};

use super::job::Answer;
use crate::console::say;
use crate::output::{Appender, Kind, may_start_with};

const KIND: &str = "ninefold-proof";
/// It changes with the certificate's format, as an answer holds a tree's moves.
const FORMAT: u64 = 2;
const OUTPUT_KIND: Kind = Kind {
    name: "a proof's journal",
    matches: |head| may_start_with(head, br#"{"kind":"ninefold-proof""#),
};

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    format: u64,
    /// Optional, so that the header of a newer format is still read as far as its version.
    position: Option<Position>,
}

pub struct Journal {
    file: Appender,
    length: u64,
}

impl Journal {
    /// Starts a journal, or carries one on. `on_answer` is given each sound answer, and its offset.
    pub fn open(
        path: &Path,
        position: Position,
        mut on_answer: impl FnMut(&Answer, u64) -> Result<()>,
    ) -> Result<Self> {
        let (file, name) = (Appender::open(path, OUTPUT_KIND, &[])?, path.display());
        let mut contents =
            file.contents()?.with_context(|| format!("{name} is not a regular file"))?;
        let (mut line, mut length, mut damaged) = (Vec::new(), 0, 0);
        while contents.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            if length == 0 {
                check_header(&line, position).with_context(|| format!("cannot carry on {name}"))?;
            } else if parse(&line).is_none_or(|answer| on_answer(&answer, length).is_err()) {
                damaged += 1;
            }
            length += line.len() as u64;
            line.clear();
        }
        if damaged > 0 {
            say(&format!("warning: {name} has damaged lines ({damaged}), which are skipped"));
        }
        file.truncate(length)?;
        let mut journal = Self { file, length };
        if length == 0 {
            journal.write(&serde_json::to_string(&Header {
                kind: KIND.into(),
                format: FORMAT,
                position: Some(position),
            })?)?;
        }
        Ok(journal)
    }

    /// Adds an answer, and gives its offset once it is on the disk.
    pub fn append(&mut self, answer: &Answer) -> Result<u64> {
        let (json, offset) = (serde_json::to_string(answer)?, self.length);
        self.write(&format!("{:08x} {json}", crc32fast::hash(json.as_bytes())))?;
        Ok(offset)
    }

    pub fn read(&self, offset: u64) -> Result<Answer> {
        let (mut contents, mut line) =
            (self.file.contents()?.context("the journal is gone")?, Vec::new());
        contents.seek(SeekFrom::Start(offset))?;
        contents.read_until(b'\n', &mut line)?;
        parse(&line).context("the journal was changed during the proof")
    }

    fn write(&mut self, line: &str) -> Result<()> {
        self.file.append(format!("{line}\n").as_bytes())?;
        self.length += line.len() as u64 + 1;
        self.file.sync()
    }
}

fn check_header(line: &[u8], wanted: Position) -> Result<()> {
    let header: Header = serde_json::from_slice(line).context("its first line is damaged")?;
    ensure!(
        header.format == FORMAT,
        "it has format {}, and this version reads format {FORMAT}",
        header.format
    );
    let found = header.position.context("its first line is damaged")?;
    ensure!(
        found.key() == wanted.key(),
        "it is the proof of {found} under the {} rule: choose another folder",
        found.tiebreak()
    );
    Ok(())
}

fn parse(line: &[u8]) -> Option<Answer> {
    let (checksum, json) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let is_sound = u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    serde_json::from_str(json).ok().filter(|_| is_sound)
}

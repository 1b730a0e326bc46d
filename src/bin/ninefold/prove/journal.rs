//! A proof's journal: a line of JSON that names the position, then each answer as a checksum and a line of JSON.

use std::io::{BufRead, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ninefold::game::Position;
use serde::{Deserialize, Serialize};

use super::job::Answer;
use crate::console::say;
use crate::journal::{self, Format};

const KIND: &str = "ninefold-proof";
/// The version changes with the certificate's, as an answer holds a tree's moves.
const FORMAT: Format = Format {
    name: "a proof's journal",
    kind: Some(KIND),
    version: 2,
    start: r#"{"kind":"ninefold-proof""#,
};

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    format: u64,
    position: Position,
}

pub struct Journal(journal::Journal);

impl Journal {
    /// Starts a journal, or resumes one. `on_answer` is given each valid answer, and its offset.
    pub fn open(
        path: &Path,
        position: Position,
        mut on_answer: impl FnMut(&Answer, u64) -> Result<()>,
    ) -> Result<Self> {
        let name = path.display();
        ensure!(path.is_file() || !path.exists(), "{name} is not a regular file");
        let header = Header { kind: KIND.into(), format: FORMAT.version, position };
        let journal = journal::Journal::open(path, &[], &FORMAT, &header, |found, reader| {
            check_position(found.position, position)?;
            // An answer holds a whole proof tree.
            reader.max_line = u64::MAX;
            let (mut offset, mut damaged) = (reader.offset, 0);
            while reader.next_line()? {
                let added = parse(reader.line()).map(|answer| on_answer(&answer, offset));
                damaged += u64::from(!matches!(added, Some(Ok(()))));
                offset = reader.offset;
            }
            if damaged > 0 {
                say(&format!("warning: {name} has damaged lines ({damaged}), which are skipped"));
            }
            Ok(())
        });
        journal.map(Self)
    }

    /// Adds an answer, and gives its offset once it is on the disk.
    pub fn append(&mut self, answer: &Answer) -> Result<u64> {
        let (json, offset) =
            (serde_json::to_string(answer)?, self.contents()?.seek(SeekFrom::End(0))?);
        self.0.append(format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes())).as_bytes())?;
        self.0.sync().map(|()| offset)
    }

    pub fn read(&self, offset: u64) -> Result<Answer> {
        let mut contents = self.contents()?;
        contents.seek(SeekFrom::Start(offset))?;
        let line =
            contents.lines().find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        let answer = line.transpose()?.and_then(|line| parse(line.trim().as_bytes()));
        answer.context("the journal was changed during the proof")
    }

    fn contents(&self) -> Result<impl BufRead + Seek> {
        self.0.file.contents()?.context("the journal is gone")
    }
}

/// Refuses the work of another proof.
pub fn check_position(found: Position, wanted: Position) -> Result<()> {
    ensure!(
        found.key() == wanted.key(),
        "it is the proof of {found} under the {} rule: choose another folder",
        found.tiebreak()
    );
    Ok(())
}

fn parse(line: &[u8]) -> Option<Answer> {
    let (checksum, json) = str::from_utf8(line).ok()?.split_once(' ')?;
    let is_valid = u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    serde_json::from_str(json).ok().filter(|_| is_valid)
}

//! A self-play file: one line of JSON that says how the games were made, then their records in order.

use std::io::{BufRead, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ninefold::selfplay::{self, Record};
use ninefold::text::printable;
use serde_json::Value;
use zerocopy::{FromZeros, IntoBytes};

use crate::console::say;
use crate::lines::{self, Found, MAX_LINE};
use crate::output::{Appender, Kind};

/// The header says more exactly, and a first write may have been cut short anywhere.
const OUTPUT_KIND: Kind = Kind { name: "a self-play file", matches: |head| head.starts_with(b"{") };

/// A file that is open for more games, and locked against a second writer.
pub struct GameFile {
    file: Appender,
    /// How many sound records it held when it was opened.
    pub games: u64,
}

impl GameFile {
    /// Starts a file, or carries on one with the same header. `index_of` gives the game that belongs at each place.
    pub fn open(
        path: &Path,
        inputs: &[&Path],
        header: &Value,
        index_of: impl Fn(u64) -> u64,
    ) -> Result<Self> {
        let (file, first_line) =
            (Appender::open(path, OUTPUT_KIND, inputs)?, format!("{header}\n"));
        let name = printable(&path.display().to_string());
        let read = |mut contents| -> Result<_> {
            let start = read_header(&mut contents, header)?;
            start.map(|start| Ok((start, count_records(&mut contents, &index_of)?))).transpose()
        };
        let found = file.contents()?.map(read).transpose();
        let Some((start, [games, damaged])) =
            found.with_context(|| format!("cannot write {name}"))?.flatten()
        else {
            file.truncate(0)?;
            file.append(first_line.as_bytes())?;
            return Ok(Self { file, games: 0 });
        };
        if damaged > 0 {
            let first = games + 1;
            say(&format!(
                "warning: {name} is damaged from record {first} to its end: those games are played again"
            ));
        }
        file.truncate(start + games * size_of::<Record>() as u64)?;
        Ok(Self { file, games })
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        self.file.append(record.as_bytes())
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync()
    }
}

/// The length of the header's line: `None` if the file holds only a part of the wanted one.
fn read_header(contents: &mut impl BufRead, wanted: &Value) -> Result<Option<u64>> {
    let head = contents.fill_buf()?;
    if wanted.to_string().as_bytes().starts_with(head) {
        return Ok(None);
    }
    let mut line = Vec::new();
    let is_line = lines::read_line(contents, &mut line, MAX_LINE)? == Found::Line;
    ensure!(is_line, selfplay::Error::Kind);
    let found = selfplay::read_header(&line)?;
    let shown = |key: &str| printable(&found[key].to_string());
    let mut keys =
        wanted.as_object().into_iter().flatten().chain(found.as_object().into_iter().flatten());
    match keys.find(|(key, _)| found[key] != wanted[key]) {
        Some((key, _)) => {
            bail!(
                "its games were made with {} {}, not {}: choose another file",
                printable(key),
                shown(key),
                wanted[key]
            )
        }
        None => Ok(Some(line.len() as u64 + 1)),
    }
}

/// The sound records, and the damaged ones after them. A crash leaves damage only at the end, so any other is refused.
fn count_records(contents: &mut impl BufRead, index_of: impl Fn(u64) -> u64) -> Result<[u64; 2]> {
    let (mut sound, mut damaged) = (0, 0);
    loop {
        let mut record = Record::new_zeroed();
        match contents.read_exact(record.as_mut_bytes()) {
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => return Ok([sound, damaged]),
            read => read?,
        }
        if !record.is_valid() {
            damaged += 1;
            continue;
        }
        ensure!(damaged == 0, "it is damaged at record {}", sound + 1);
        let (index, expected) = (record.index(), index_of(sound));
        ensure!(
            index == expected,
            "it is damaged: game {index} stands where game {expected} belongs"
        );
        sound += 1;
    }
}

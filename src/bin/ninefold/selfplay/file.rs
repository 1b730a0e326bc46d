//! A self-play file: one line of JSON that says how the games were made, then their records in order.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde_json::Value;
use zerocopy::{FromZeros, IntoBytes};

use super::record::Record;
use crate::lines::{self, Found, MAX_LINE};

pub const KIND: &str = "ninefold-selfplay";
pub const FORMAT: u64 = 1;

const RECORD_SIZE: u64 = size_of::<Record>() as u64;

/// A file that is open for more games, and locked against a second writer.
pub struct GameFile {
    file: File,
    /// How many whole records it held when it was opened.
    pub games: u64,
}

impl GameFile {
    /// Starts a file, or carries on one with the same header. `index_of` gives the game that belongs at each place.
    pub fn open(
        path: &Path,
        header: &Value,
        index_of: impl Fn(u64) -> u64,
    ) -> anyhow::Result<Self> {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock().context("another run is writing to it")?;
        let first_line = format!("{header}\n");
        let (mut found, length) = (Vec::new(), file.metadata()?.len());
        let ending = lines::read_line(&mut BufReader::new(&file), &mut found, MAX_LINE)?;
        if length < first_line.len() as u64
            && first_line.as_bytes().starts_with(&found)
            && length == found.len() as u64
        {
            file.rewind()?;
            file.write_all(first_line.as_bytes())?;
            return Ok(Self { file, games: 0 });
        }
        ensure!(ending == Found::Line, "it is not a self-play file");
        check_header(&serde_json::from_slice(&found).unwrap_or_default(), header)?;

        let start = found.len() as u64 + 1;
        let games = length.saturating_sub(start) / RECORD_SIZE;
        file.seek(SeekFrom::Start(start))?;
        let mut records = BufReader::new(&file);
        for place in 0..games {
            let mut record = Record::new_zeroed();
            records.read_exact(record.as_mut_bytes())?;
            let index = record.index();
            ensure!(
                index == index_of(place),
                "it is damaged: game {index} stands where game {} belongs",
                index_of(place)
            );
        }
        // The next record overwrites a torn one.
        file.seek(SeekFrom::Start(start + games * RECORD_SIZE))?;
        Ok(Self { file, games })
    }

    pub fn append(&mut self, records: &[Record]) -> std::io::Result<()> {
        self.file.write_all(records.as_bytes())
    }
}

fn check_header(found: &Value, wanted: &Value) -> anyhow::Result<()> {
    ensure!(found["kind"] == KIND, "it is not a self-play file");
    ensure!(
        found["format"] == FORMAT,
        "it has format {}, and this version writes format {FORMAT}",
        found["format"]
    );
    match wanted.as_object().into_iter().flatten().find(|&(key, value)| found[key] != *value) {
        Some((key, value)) => {
            bail!("its games were made with {key} {}, not {value}: choose another file", found[key])
        }
        None => Ok(()),
    }
}

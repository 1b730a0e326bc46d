//! A match's journal: a header, then a line for each game.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ninefold::game::Tiebreak;

use super::header::Header;
use crate::journal::{Format, Journal, Reader};
use crate::record::{FORMAT, Record};

pub const JOURNAL: Format = Format {
    name: "a match journal",
    kind: None,
    version: FORMAT,
    start: r#"{"format":1,"game":"#,
};

/// Gives `take` each game that follows `header`, which the reader has just read.
pub fn read_games(
    reader: &mut Reader<impl BufRead>,
    header: &Header,
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let schedule = header.schedule();
    let parse = |reader: &Reader<_>| {
        // Shards that were joined end to end repeat the header.
        if reader.line().starts_with(b"{\"format\":") {
            let other: Header = reader.parse_header()?;
            return other.check_same_match(header).context("another match starts").map(|()| None);
        }
        let record: Record = reader.parse()?;
        header.check_seats(&schedule, &record).map(|()| Some(record))
    };
    while reader.next_line()? {
        let record = parse(reader).with_context(|| format!("line {}", reader.number))?;
        record.map(&mut take).transpose()?;
    }
    Ok(())
}

/// The rule of the journal at `path`, if there is one. [`open`] reports any fault in the file.
pub fn tiebreak_of(path: &Path) -> Option<Tiebreak> {
    // Reading a pipe would take its bytes, or wait for them.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let header: Header = Reader::new(BufReader::new(file), &JOURNAL).header().ok()??;
    Some(header.settings.tiebreak)
}

/// Starts a journal, or resumes one of the same match after giving each of its games to `take`.
pub fn open(
    path: &Path,
    others: &[&Path],
    header: &Header,
    mut take: impl FnMut(Record),
) -> Result<Journal> {
    Journal::open(path, others, &JOURNAL, header, |found, reader| {
        found.check_resumable(header).context("it is of another match")?;
        let length = header.schedule().length(header.settings.games);
        read_games(reader, &found, |record| {
            let game = record.game;
            ensure!(game < length, "it holds game {game}, and --games may only grow");
            record.check_moves(header.settings.tiebreak).map(|()| take(record))
        })
    })
}

//! A match's journal: a header, then a line for each game, only ever appended.

use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::header::Header;
use super::jsonl::{Format, Lines, Writer};
use super::schedule::Schedule;
use crate::record::{FORMAT, Record};

pub const JOURNAL: Format = Format { name: "a match journal", version: FORMAT, key: "game" };

pub struct Reader<'a, R> {
    lines: &'a mut Lines<R>,
    pub header: Header,
    schedule: Schedule,
}

impl<'a, R: BufRead> Reader<'a, R> {
    /// `None` if the run that made the file wrote no whole line.
    pub fn new(lines: &'a mut Lines<R>) -> Result<Option<Self>> {
        if !lines.advance()? {
            return Ok(None);
        }
        let header = parse_header(lines)?;
        Ok(Some(Self { lines, schedule: header.schedule(), header }))
    }

    pub fn next_game(&mut self) -> Result<Option<Record>> {
        while self.lines.advance()? {
            let game = self.parse_game().with_context(|| format!("line {}", self.lines.number))?;
            if game.is_some() {
                return Ok(game);
            }
        }
        Ok(None)
    }

    /// `None` for another header of the same match, as in shards that were joined end to end.
    fn parse_game(&self) -> Result<Option<Record>> {
        if self.lines.text().starts_with(b"{\"format\":") {
            let other = parse_header(self.lines)?;
            return other
                .check_same_match(&self.header)
                .context("another match starts")
                .map(|()| None);
        }
        let record: Record = self.lines.parse()?;
        self.header.check_seats(&self.schedule, &record)?;
        Ok(Some(record))
    }
}

fn parse_header(lines: &Lines<impl BufRead>) -> Result<Header> {
    let header: Header = lines.parse_header()?;
    header.check().context("bad header")?;
    Ok(header)
}

/// Starts a journal, or carries on one of the same match after giving each of its games to `take`.
pub fn open(
    path: &Path,
    others: &[&Path],
    header: &Header,
    mut take: impl FnMut(Record),
) -> Result<Writer> {
    Writer::open(path, others, &JOURNAL, header, |lines| {
        let Some(mut reader) = Reader::new(lines)? else { return Ok(()) };
        reader
            .header
            .check_resumable(header)
            .context("it is of another match, and is left as it is")?;
        let length = header.schedule().length(header.settings.games);
        while let Some(record) = reader.next_game()? {
            ensure!(
                record.game < length,
                "it holds game {}, and --games may only grow",
                record.game
            );
            record.check_moves(header.settings.tiebreak)?;
            take(record);
        }
        Ok(())
    })
}

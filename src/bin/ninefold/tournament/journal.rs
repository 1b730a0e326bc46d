//! The journal: a header, then a line for each game, only ever appended.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::header::Header;
use super::schedule::Schedule;
use super::standings::Standings;
use crate::lines::{MAX_LINE, without_bom};
use crate::record::{FORMAT, Record};

/// Reads a journal, up to a last line that was cut short.
pub struct Reader<R> {
    input: R,
    line: Vec<u8>,
    line_number: u64,
    /// How many bytes of whole lines have been read.
    whole: u64,
    header: Option<(Header, Schedule)>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Result<Self> {
        let mut reader = Self { input, line: Vec::new(), line_number: 0, whole: 0, header: None };
        if reader.advance()? {
            let header = reader.parse_header()?;
            let schedule = header.schedule();
            reader.header = Some((header, schedule));
        }
        Ok(reader)
    }

    /// `None` if the run that made the file wrote no whole line.
    pub fn header(&self) -> Option<&Header> {
        self.header.as_ref().map(|(header, _)| header)
    }

    /// Whether the reading ended at a line that was cut short.
    pub fn is_torn(&self) -> bool {
        !self.line.is_empty()
    }

    pub fn next_game(&mut self) -> Result<Option<Record>> {
        while self.header.is_some() && self.advance()? {
            let game = self.parse_game().with_context(|| format!("line {}", self.line_number))?;
            if game.is_some() {
                return Ok(game);
            }
        }
        Ok(None)
    }

    /// Moves to the next whole line that is not blank.
    fn advance(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let length =
                self.input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut self.line)?;
            ensure!(length < MAX_LINE, "line {} is too long for a journal", self.line_number);
            if length == 0 || (self.input.fill_buf()?.is_empty() && self.is_cut_short()) {
                return Ok(false);
            }
            self.whole += length as u64;
            if !self.text().is_empty() {
                return Ok(true);
            }
        }
    }

    fn text(&self) -> &[u8] {
        without_bom(&self.line).trim_ascii()
    }

    fn is_cut_short(&self) -> bool {
        let text = self.text();
        let Err(error) = serde_json::from_slice::<IgnoredAny>(text) else { return false };
        let unfinished = error.is_eof() && !text.is_empty();
        if self.header.is_some() {
            // A power cut can leave any bytes after the last line that was written.
            unfinished || !self.line.ends_with(b"\n")
        } else {
            // Only a cut header of ours may be dropped. Any other text is another kind of file.
            let start = format!("{{\"format\":{FORMAT},\"game\":");
            unfinished
                && text.iter().zip(start.as_bytes()).all(|(found, expected)| found == expected)
        }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.text())
            .map_err(|cause| anyhow!(cause.to_string().replace("line 1 column", "column")))
    }

    fn parse_header(&self) -> Result<Header> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let Ok(Version { format }) = self.parse() else {
            bail!(
                "it is not a match journal, which is JSON Lines in UTF-8 and starts {{\"format\":{FORMAT},"
            );
        };
        ensure!(
            format == FORMAT,
            "it has format {format}, and this version reads format {FORMAT}: use a newer ninefold"
        );
        let header: Header = self.parse().context("bad header")?;
        header.check().context("bad header")?;
        Ok(header)
    }

    /// `None` for another header of the same match, as in shards that were joined end to end.
    fn parse_game(&self) -> Result<Option<Record>> {
        let Some((header, schedule)) = &self.header else { return Ok(None) };
        if self.text().starts_with(b"{\"format\":") {
            let other = self.parse_header()?;
            return other.check_same_match(header).context("another match starts").map(|()| None);
        }
        let record: Record = self.parse()?;
        header.check_seats(schedule, &record)?;
        Ok(Some(record))
    }
}

/// A journal that this run alone may append to.
pub struct Writer {
    file: File,
    path: PathBuf,
    /// When the games last reached the disk; `None` for a pipe or a device.
    synced: Option<Instant>,
}

impl Writer {
    const SYNC_INTERVAL: Duration = Duration::from_secs(2);

    /// Starts a journal, or carries on one of the same match after adding its games to `standings`.
    pub fn open(path: &Path, header: &Header, standings: &mut Standings) -> Result<Self> {
        let opened = Self::resume(path, header, standings);
        let (mut writer, is_new) =
            opened.with_context(|| format!("cannot use the journal {}", path.display()))?;
        if is_new {
            writer.append(header)?;
        }
        Ok(writer)
    }

    fn resume(path: &Path, header: &Header, standings: &mut Standings) -> Result<(Self, bool)> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let file = File::options().append(true).open(path)?;
            return Ok((Self { file, path: path.into(), synced: None }, true));
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // A file system with no locks still holds a journal.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another match is writing to it");
        }
        let mut reader = Reader::new(BufReader::new(&file))?;
        if let Some(found) = reader.header() {
            found
                .check_resumable(header)
                .context("it is of another match, and is left as it is")?;
        }
        let length = header.schedule().length(header.settings.games);
        while let Some(record) = reader.next_game()? {
            ensure!(
                record.game < length,
                "it holds game {}, and --games may only grow",
                record.game
            );
            record.check_moves(header.settings.tiebreak)?;
            standings.add(&record);
        }
        let is_new = reader.header().is_none();
        let whole = if is_new { 0 } else { reader.whole };
        end_with_whole_line(&mut file, whole)?;
        Ok((Self { file, path: path.into(), synced: Some(Instant::now()) }, is_new))
    }

    pub fn append(&mut self, value: &impl Serialize) -> Result<()> {
        self.file.write_all(&line(value)?).with_context(|| self.failure())?;
        if self.synced.is_some_and(|synced| synced.elapsed() > Self::SYNC_INTERVAL) {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        if self.synced.is_some() {
            self.file.sync_data().with_context(|| self.failure())?;
            self.synced = Some(Instant::now());
        }
        Ok(())
    }

    fn failure(&self) -> String {
        format!("cannot write the journal {}", self.path.display())
    }
}

fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// Drops what follows the whole lines, and leaves the file's cursor at the start of a new one.
fn end_with_whole_line(file: &mut File, whole: u64) -> io::Result<()> {
    if file.metadata()?.len() > whole {
        file.set_len(whole)?;
    }
    file.seek(SeekFrom::Start(whole.saturating_sub(1)))?;
    let mut last = [b'\n'];
    if whole > 0 {
        file.read_exact(&mut last)?;
    }
    if last == [b'\n'] { Ok(()) } else { file.write_all(b"\n") }
}

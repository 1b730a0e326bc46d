//! Journals: the files in which long jobs keep their work, so that a later run can resume them.
//!
//! A journal is one line of JSON, the header, and then records that are only ever appended: lines, or binary records
//! of one size. A crash can leave an unfinished record at the end, the *torn tail*, which the next run drops.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::lines::{MAX_LINE, without_bom};
use crate::output::{Appender, Kind, may_start_with};

/// A power cut loses at most about this much work.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A kind of journal.
pub struct Format {
    /// For messages, with its article: `a match journal`.
    pub name: &'static str,
    /// The header's `kind`, if it has one.
    pub kind: Option<&'static str>,
    /// The header's `format`.
    pub version: u64,
    /// How the header starts. This tells a torn header, which may be dropped, from another program's file.
    pub start: &'static str,
}

/// What every header has. It is read first, as a newer version may have changed everything else.
#[derive(Deserialize)]
pub struct Version {
    pub format: u64,
    kind: Option<String>,
}

/// Reads a journal up to its torn tail.
pub struct Reader<R> {
    input: R,
    format: &'static Format,
    line: Vec<u8>,
    has_header: bool,
    lacks_newline: bool,
    /// The most bytes in a line.
    pub max_line: u64,
    /// The number of the current line or record. The header is 1.
    pub number: u64,
    /// The bytes up to the end of the current line or record.
    pub offset: u64,
    /// The bytes in the torn tail, once the reading has ended.
    pub torn_bytes: u64,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R, format: &'static Format) -> Self {
        Self {
            input,
            format,
            line: Vec::new(),
            has_header: false,
            lacks_newline: false,
            max_line: MAX_LINE as u64,
            number: 0,
            offset: 0,
            torn_bytes: 0,
        }
    }

    /// Reads the header: `None` if the file is empty, or holds only a torn one.
    pub fn header<H: DeserializeOwned>(&mut self) -> Result<Option<H>> {
        self.next_line()?.then(|| self.parse_header()).transpose()
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub fn next_line(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            self.number += 1;
            let length = (&mut self.input).take(self.max_line).read_until(b'\n', &mut self.line)?;
            let (length, Format { name, .. }) = (length as u64, self.format);
            ensure!(length < self.max_line, "line {} is too long for {name}", self.number);
            if length == 0 || (self.input.fill_buf()?.is_empty() && self.is_torn()) {
                self.torn_bytes = length;
                return Ok(false);
            }
            self.offset += length;
            self.lacks_newline = !self.line.ends_with(b"\n");
            if !self.line().is_empty() {
                self.has_header = true;
                return Ok(true);
            }
        }
    }

    /// The next binary record of `size` bytes. A crash damages only the end, so a valid record after an invalid one is
    /// an error.
    pub fn next_record(
        &mut self,
        size: usize,
        is_valid: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<&[u8]>> {
        loop {
            self.line.clear();
            let length = (&mut self.input).take(size as u64).read_to_end(&mut self.line)?;
            if length == size && is_valid(&self.line) {
                ensure!(self.torn_bytes == 0, "it is damaged at record {}", self.number);
                (self.number, self.offset) = (self.number + 1, self.offset + size as u64);
                return Ok(Some(&self.line));
            }
            self.torn_bytes += length as u64;
            if length < size {
                return Ok(None);
            }
        }
    }

    /// The current line, trimmed.
    pub fn line(&self) -> &[u8] {
        trimmed(&self.line)
    }

    /// The current line, as JSON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.line())
            .map_err(|cause| anyhow!(cause.to_string().replace("line 1 column", "column")))
    }

    /// The current line, as a header of this kind and version.
    pub fn parse_header<H: DeserializeOwned>(&self) -> Result<H> {
        let Format { name, kind, version, start } = *self.format;
        let found = self.parse::<Version>().ok().filter(|found| found.kind.as_deref() == kind);
        let Some(Version { format, .. }) = found else {
            bail!("it is not {name}, which starts with {start} in UTF-8");
        };
        let advice = if format > version { ": use a newer ninefold" } else { "" };
        ensure!(
            format == version,
            "it has format {format}, and this version reads format {version}{advice}"
        );
        self.parse().with_context(|| format!("it is not {name}, or has a bad header"))
    }

    /// Whether the file's last line is one that was never finished.
    fn is_torn(&self) -> bool {
        let (line, ends) = (self.line(), self.line.ends_with(b"\n"));
        let json = line.starts_with(b"{").then(|| serde_json::from_slice::<IgnoredAny>(line));
        let is_unfinished = matches!(&json, Some(Err(error)) if error.is_eof());
        if self.has_header {
            // A power cut can leave any bytes after the last line that was written.
            is_unfinished || !(ends || matches!(json, Some(Ok(_))))
        } else {
            is_unfinished && may_start_with(line, self.format.start.as_bytes())
        }
    }
}

fn trimmed(text: &[u8]) -> &[u8] {
    without_bom(text).trim_ascii()
}

/// A journal that this run alone may append to.
pub struct Journal {
    pub file: Appender,
    synced: Instant,
}

impl Journal {
    /// Starts a journal with `header`, or resumes one. `others` are the command's other files, which it may not be.
    ///
    /// `resume` is given the header that was found, and must read all the records. If it fails, the file is unchanged.
    pub fn open<H: Serialize + DeserializeOwned>(
        path: &Path,
        others: &[&Path],
        format: &'static Format,
        header: &H,
        resume: impl FnOnce(H, &mut Reader<BufReader<&File>>) -> Result<()>,
    ) -> Result<Self> {
        // The header is checked exactly below.
        let matches = |head: &[u8]| matches!(trimmed(head), [] | [b'{', ..]);
        let file = Appender::open(path, Kind { name: format.name, matches }, others)?;
        let read = |contents| -> Result<_> {
            let mut reader = Reader::new(contents, format);
            let Some(found) = reader.header()? else { return Ok(None) };
            resume(found, &mut reader).map(|()| Some((reader.offset, reader.lacks_newline)))
        };
        let refusal = || format!("cannot resume {}, which is left as it is", path.display());
        let kept = file.contents()?.map_or(Ok(None), read).with_context(refusal)?;
        file.truncate(kept.map_or(0, |(length, _)| length))?;
        let mut journal = Self { file, synced: Instant::now() };
        match kept {
            None => journal.append_json(header)?,
            Some((_, true)) => journal.append(b"\n")?,
            Some((_, false)) => {}
        }
        Ok(journal)
    }

    pub fn append(&mut self, record: &[u8]) -> Result<()> {
        self.file.append(record)?;
        if self.synced.elapsed() > SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    pub fn append_json(&mut self, record: &impl Serialize) -> Result<()> {
        self.append(&json_line(record))
    }

    /// Flushes the journal to its disk. Call it at the end of a run.
    pub fn sync(&mut self) -> Result<()> {
        self.file.sync()?;
        self.synced = Instant::now();
        Ok(())
    }
}

pub fn json_line(record: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("the keys are strings");
    line.push(b'\n');
    line
}

//! A file of JSON Lines that a run appends to and a later run carries on: a header, then a line for each game.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::lines::{MAX_LINE, without_bom};
use crate::output::{Appender, Kind, may_start_with};

/// A kind of such a file.
pub struct Format {
    /// For messages, with its article.
    pub name: &'static str,
    pub version: u64,
    /// The header's key after `format`.
    pub key: &'static str,
}

impl Format {
    fn header_start(&self) -> String {
        format!("{{\"format\":{},\"{}\":", self.version, self.key)
    }
}

/// Reads up to a last line that was cut short.
pub struct Lines<R> {
    input: R,
    format: &'static Format,
    line: Vec<u8>,
    pub number: u64,
    /// How many bytes of whole lines have been read.
    whole_bytes: u64,
    lacks_newline: bool,
    has_header: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, format: &'static Format) -> Self {
        Self {
            input,
            format,
            line: Vec::new(),
            number: 0,
            whole_bytes: 0,
            lacks_newline: false,
            has_header: false,
        }
    }

    /// Moves to the next whole line that is not blank.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            self.number += 1;
            let length =
                self.input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut self.line)?;
            ensure!(length < MAX_LINE, "line {} is too long for {}", self.number, self.format.name);
            if length == 0 || (self.input.fill_buf()?.is_empty() && self.is_cut_short()) {
                return Ok(false);
            }
            self.whole_bytes += length as u64;
            self.lacks_newline = !self.line.ends_with(b"\n");
            if !self.text().is_empty() {
                self.has_header = true;
                return Ok(true);
            }
        }
    }

    /// Whether the reading ended at a line that was cut short.
    pub fn is_torn(&self) -> bool {
        !self.line.is_empty()
    }

    pub fn text(&self) -> &[u8] {
        trimmed(&self.line)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.text())
            .map_err(|cause| anyhow!(cause.to_string().replace("line 1 column", "column")))
    }

    /// Reads the version first, as a newer one may have changed all else.
    pub fn parse_header<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let Format { name, version, .. } = *self.format;
        let Ok(Version { format }) = self.parse() else {
            bail!(
                "it is not {name}, which is JSON Lines in UTF-8 and starts {}",
                self.format.header_start()
            );
        };
        ensure!(
            format == version,
            "it has format {format}, and this version reads format {version}: use a newer ninefold"
        );
        self.parse().with_context(|| format!("it is not {name}, or has a bad header"))
    }

    fn is_cut_short(&self) -> bool {
        let text = self.text();
        let Err(error) = serde_json::from_slice::<IgnoredAny>(text) else { return false };
        let unfinished = error.is_eof() && !text.is_empty();
        if self.has_header {
            // A power cut can leave any bytes after the last line that was written.
            unfinished || !self.line.ends_with(b"\n")
        } else {
            // Only a cut header of ours may be dropped. Any other text is another kind of file.
            unfinished && may_start_with(text, self.format.header_start().as_bytes())
        }
    }
}

fn trimmed(text: &[u8]) -> &[u8] {
    without_bom(text).trim_ascii()
}

/// A file that this run alone may append to.
pub struct Writer {
    file: Appender,
    synced: Instant,
}

impl Writer {
    const SYNC_INTERVAL: Duration = Duration::from_secs(2);

    /// Starts a file with `header`, or carries one on once `read` has accepted all its lines.
    ///
    /// `others` are the command's other files, which this one may not be.
    pub fn open(
        path: &Path,
        others: &[&Path],
        format: &'static Format,
        header: &impl Serialize,
        read: impl FnOnce(&mut Lines<BufReader<&File>>) -> Result<()>,
    ) -> Result<Self> {
        // `read` checks the header itself.
        let matches = |head: &[u8]| matches!(trimmed(head), [] | [b'{', ..]);
        let file = Appender::open(path, Kind { name: format.name, matches }, others)?;
        let mut is_new = true;
        if let Some(contents) = file.contents()? {
            let mut lines = Lines::new(contents, format);
            read(&mut lines).with_context(|| format!("cannot carry on {}", path.display()))?;
            is_new = !lines.has_header;
            file.truncate(if is_new { 0 } else { lines.whole_bytes })?;
            if !is_new && lines.lacks_newline {
                file.append(b"\n")?;
            }
        }
        let mut writer = Self { file, synced: Instant::now() };
        if is_new {
            writer.append(header)?;
        }
        Ok(writer)
    }

    pub fn append(&mut self, value: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.file.append(&line)?;
        if self.synced.elapsed() > Self::SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.file.sync()?;
        self.synced = Instant::now();
        Ok(())
    }
}

//! The files that `ninefold selfplay` writes: a header line of JSON, then a [`Record`] for each game.
//!
//! ```
//! let file: &[u8] = b"{\"kind\":\"ninefold-selfplay\",\"format\":1,\"nodes\":100}\n";
//! let reader = ninefold::selfplay::Reader::new(file)?;
//! assert_eq!(reader.header()["nodes"], 100);
//! for record in reader {
//!     println!("{} labels", record?.plies().filter(|ply| ply.label.is_some()).count());
//! }
//! # Ok::<(), ninefold::selfplay::Error>(())
//! ```

mod record;

use std::io::{self, BufRead, ErrorKind, Read};

use serde_json::Value;
use thiserror::Error;
use zerocopy::{FromZeros, IntoBytes};

pub use self::record::{Ply, Record};
use crate::text::printable;

/// The header's `kind`.
pub const KIND: &str = "ninefold-selfplay";
/// The header's `format`.
pub const FORMAT: u64 = 1;
const MAX_HEADER: u64 = 1 << 16;

/// Why a self-play file cannot be read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// Its first line is not the header of one.
    #[error("it is not a self-play file")]
    Kind,
    /// It has another version of the format.
    #[error("it has format {}, and this version reads format {FORMAT}", printable(.0))]
    Format(String),
    /// The record at this place, counted from 1, is not [valid](Record::is_valid).
    #[error("it is damaged at record {0}")]
    Damaged(u64),
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The settings in a file's first line.
///
/// # Errors
/// If the line is not the header of a self-play file of this format.
pub fn read_header(line: &[u8]) -> Result<Value, Error> {
    let header: Value = serde_json::from_slice(line).unwrap_or_default();
    if header["kind"] != KIND {
        Err(Error::Kind)
    } else if header["format"] != FORMAT {
        Err(Error::Format(header["format"].to_string()))
    } else {
        Ok(header)
    }
}

/// The records of a file, in order. A last record that is still being written is left out.
#[derive(Debug)]
pub struct Reader<R> {
    input: R,
    header: Value,
    records: u64,
}

impl<R: BufRead> Reader<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// As [`read_header`], or if the input fails.
    pub fn new(mut input: R) -> Result<Self, Error> {
        let mut line = Vec::new();
        input.by_ref().take(MAX_HEADER).read_until(b'\n', &mut line)?;
        Ok(Self { header: read_header(&line)?, input, records: 0 })
    }

    /// The settings that the games were played with.
    pub fn header(&self) -> &Value {
        &self.header
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = Record::new_zeroed();
        self.records += 1;
        match self.input.read_exact(record.as_mut_bytes()) {
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => None,
            Err(cause) => Some(Err(cause.into())),
            Ok(()) if record.is_valid() => Some(Ok(record)),
            Ok(()) => Some(Err(Error::Damaged(self.records))),
        }
    }
}

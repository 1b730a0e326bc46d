//! From a file's bytes to UTF-8.

use std::io::{self, BufRead, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use thiserror::Error;

use crate::text::quoted;

/// What takes the place of bytes that are not valid. Unlike U+FFFD, it is in no file of games.
pub const INVALID: u8 = 0;

/// A text encoding: UTF-8 by default. It parses from a label of the WHATWG Encoding Standard, such as `windows-1251`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

/// A word is no label of an encoding.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{} is not the label of an encoding, such as utf-8, utf-16le, windows-1252 or shift_jis", quoted(.0))]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Some).map(Self).ok_or_else(|| UnknownEncoding(label.into()))
    }
}

impl Encoding {
    /// The input as UTF-8, for a reader with a buffer. A byte order mark overrides the encoding.
    pub(super) fn decode(self, input: impl BufRead) -> impl Read {
        Decoded { input, decoder: Some(self.0.unwrap_or(UTF_8).new_decoder()) }
    }
}

struct Decoded<R> {
    input: R,
    /// `None` after the end.
    decoder: Option<Decoder>,
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (room, mut written) = (buffer.len() - 1, 0);
        while let Some(decoder) = self.decoder.as_mut().filter(|_| written == 0) {
            let bytes = self.input.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read);
            (result, read, written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], is_last);
            self.input.consume(read);
            if let DecoderResult::Malformed(..) = result {
                buffer[written] = INVALID;
                written += 1;
            } else if is_last {
                self.decoder = None;
            }
        }
        Ok(written)
    }
}

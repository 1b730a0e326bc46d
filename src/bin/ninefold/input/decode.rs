//! From a file's bytes to text with LF line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::lines::without_bom;

/// Files that are handed over by mistake, by their first bytes.
const NOT_TEXT: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "it is a workbook or a zip archive: save it as CSV"),
    (b"\xD0\xCF\x11\xE0", "it is a workbook: save it as CSV"),
    (b"\x1F\x8B", "it is compressed with gzip: unpack it first"),
    (b"\xFF\xFE\0\0", "it is UTF-32: save it as UTF-8"),
];

/// Passes the input on in chunks as they arrive, with UTF-16 as UTF-8, while `send` returns true.
pub fn transcode(input: impl Read, mut send: impl FnMut(Vec<u8>) -> bool) -> io::Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    let mut read = || {
        let chunk = input.fill_buf()?.to_vec();
        input.consume(chunk.len());
        io::Result::Ok(chunk)
    };
    let mut chunk = read()?;
    if chunk.len() == 1 {
        chunk.extend(read()?);
    }
    let mut decoder = utf_16(&chunk)?.map(Encoding::new_decoder_without_bom_handling);
    let mut after_cr = false;
    while !chunk.is_empty() {
        if let Some(decoder) = &mut decoder {
            let mut text = String::with_capacity(2 * chunk.len() + 8);
            _ = decoder.decode_to_string(&chunk, &mut text, false);
            chunk = text.into_bytes();
        }
        chunk.retain_mut(|byte| {
            let is_crlf = std::mem::replace(&mut after_cr, *byte == b'\r') && *byte == b'\n';
            *byte = if after_cr { b'\n' } else { *byte };
            !is_crlf
        });
        if !chunk.is_empty() && !send(chunk) {
            break;
        }
        chunk = read()?;
    }
    Ok(())
}

/// The form of UTF-16 that a file has, if any. With no BOM, it shows as a zero in every other byte.
fn utf_16(start: &[u8]) -> io::Result<Option<&'static Encoding>> {
    if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, *advice));
    }
    Ok(match start {
        [0xFF, 0xFE, ..] | [1..=255, 0] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=255] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    })
}

/// A line as text. One that is not UTF-8 is read as Windows-1252, which spreadsheets save.
pub fn text(line: &[u8]) -> String {
    let line = without_bom(line);
    str::from_utf8(line)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0.into(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OneByteAtATime<'a>(&'a [u8]);

    impl Read for OneByteAtATime<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn characters_and_line_ends_may_be_split_anywhere() {
        let units = || "\u{FEFF}é🎲\r\nb\rc\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little[..], &big, "é🎲\r\nb\rc\n".as_bytes()] {
            let mut all = Vec::new();
            let collect = |chunk| {
                all.extend(chunk);
                true
            };
            transcode(OneByteAtATime(bytes), collect).unwrap();
            assert_eq!(text(&all), "é🎲\nb\nc\n");
        }
        assert_eq!(text(b"\x80 \x93caf\xE9\x94 \x9F"), "€ “café” Ÿ");
    }
}

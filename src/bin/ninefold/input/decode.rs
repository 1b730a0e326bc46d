//! From a file's bytes to UTF-8 with LF line ends.

use std::io::{self, Read};

const CHUNK: usize = 1 << 16;

/// Files that are handed over by mistake, by their first bytes.
const NOT_TEXT: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "it is a workbook or a zip archive: save it as CSV"),
    (b"\xD0\xCF\x11\xE0", "it is a workbook: save it as CSV"),
    (b"\x1F\x8B", "it is compressed with gzip: unpack it first"),
    (b"\xFF\xFE\0\0", "it is UTF-32: save it as UTF-8"),
];

/// What bytes 0x80 to 0x9F mean in Windows-1252. The others are as in Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Yields the input in pieces as they arrive, so that it never waits for more than it needs.
pub struct Decoder<R> {
    input: R,
    encoding: Option<Encoding>,
    /// Bytes that make no whole character yet.
    pending: Vec<u8>,
    after_cr: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        Self { input, encoding: None, pending: Vec::new(), after_cr: false }
    }

    /// The next piece, which may be empty; `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut buffer = vec![0; CHUNK];
        let count = loop {
            match self.input.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.pending.extend(&buffer[..count]);
        if count == 0 && self.pending.is_empty() {
            return Ok(None);
        }
        if self.encoding.is_none() && self.pending.len() >= 2 {
            self.encoding = Some(sniff(&self.pending)?);
        }
        let mut piece = match self.encoding {
            None if count > 0 => Vec::new(),
            None | Some(Encoding::Bytes) => std::mem::take(&mut self.pending),
            Some(Encoding::Utf16(unit)) => self.take_utf16(unit, count == 0),
        };
        self.end_lines_with_lf(&mut piece);
        Ok(Some(piece))
    }

    fn take_utf16(&mut self, unit: fn([u8; 2]) -> u16, at_end: bool) -> Vec<u8> {
        let mut units: Vec<u16> = self.pending.as_chunks().0.iter().copied().map(unit).collect();
        units.pop_if(|last| !at_end && (0xD800..0xDC00).contains(last));
        self.pending.drain(..if at_end { self.pending.len() } else { 2 * units.len() });
        String::from_utf16_lossy(&units).into_bytes()
    }

    fn end_lines_with_lf(&mut self, piece: &mut Vec<u8>) {
        piece.retain_mut(|byte| {
            let after_cr = std::mem::replace(&mut self.after_cr, *byte == b'\r');
            let ends_crlf = after_cr && *byte == b'\n';
            if self.after_cr {
                *byte = b'\n';
            }
            !ends_crlf
        });
    }
}

fn sniff(start: &[u8]) -> io::Result<Encoding> {
    if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, *advice));
    }
    // With no BOM, UTF-16 shows as a zero in every other byte.
    Ok(match start {
        [0xFF, 0xFE, ..] | [1..=255, 0] | [1..=255, 0, 1..=255, 0, ..] => {
            Encoding::Utf16(u16::from_le_bytes)
        }
        [0xFE, 0xFF, ..] | [0, 1..=255] | [0, 1..=255, 0, 1..=255, ..] => {
            Encoding::Utf16(u16::from_be_bytes)
        }
        _ => Encoding::Bytes,
    })
}

/// A line without the BOM that any line of joined files may start with.
pub fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line)
}

/// A line as text. What is not UTF-8 is taken for Windows-1252, which spreadsheets save.
pub fn text(line: &[u8]) -> String {
    let line = without_bom(line);
    let windows = |&byte: &u8| {
        let special = byte.checked_sub(0x80).and_then(|at| WINDOWS_1252.chars().nth(at.into()));
        special.unwrap_or(byte.into())
    };
    str::from_utf8(line).map_or_else(|_| line.iter().map(windows).collect(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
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
            let mut decoder = Decoder::new(Trickle(bytes));
            let all: Vec<u8> =
                std::iter::from_fn(|| decoder.next_piece().unwrap()).flatten().collect();
            assert_eq!(text(&all), "é🎲\nb\nc\n");
        }
    }

    #[test]
    fn other_bytes_are_windows_1252() {
        assert_eq!(text(b"\x80 \x93caf\xE9\x94 \x9F"), "€ “café” Ÿ");
    }
}

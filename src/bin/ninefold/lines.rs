//! Lines of bounded length, from untrusted input.

use std::io::{self, BufRead, Read};

/// The most bytes in a line of a user's input, its ending aside.
pub const MAX_LINE: usize = 1 << 20;

/// What [`read_line`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// A line, now in the buffer without its LF or CRLF. The input's last line may have had neither.
    Line,
    /// A line past the limit. The buffer holds its start, and [`skip_line`] drops the rest.
    TooLong,
    End,
}

/// Reads one line into `buffer`, holding little more than `limit` bytes of it.
pub fn read_line(
    input: &mut impl BufRead,
    buffer: &mut Vec<u8>,
    limit: usize,
) -> io::Result<Found> {
    buffer.clear();
    if input.by_ref().take(limit as u64 + 2).read_until(b'\n', buffer)? == 0 {
        return Ok(Found::End);
    }
    let line = buffer.strip_suffix(b"\n").unwrap_or(buffer);
    let length = line.strip_suffix(b"\r").unwrap_or(line).len();
    if length > limit {
        return Ok(Found::TooLong);
    }
    buffer.truncate(length);
    Ok(Found::Line)
}

/// A line without its byte order mark. Any line may have one, as files are joined.
pub fn without_bom(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.strip_prefix("\u{FEFF}".as_bytes()) {
        line = rest;
    }
    line
}

/// Drops the rest of a line that was too long, given the buffer that holds its start.
pub fn skip_line(input: &mut impl BufRead, start: &[u8]) -> io::Result<()> {
    if start.ends_with(b"\n") { Ok(()) } else { input.skip_until(b'\n').map(drop) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_costs_only_itself() {
        let mut input: &[u8] = b"abc\r\nabcd\nabcd\r\nabcdefgh\n\nab";
        let (mut buffer, mut lines) = (Vec::new(), Vec::new());
        loop {
            match read_line(&mut input, &mut buffer, 3).unwrap() {
                Found::Line => lines.push(String::from_utf8(buffer.clone()).unwrap()),
                Found::TooLong => {
                    skip_line(&mut input, &buffer).unwrap();
                    lines.push("long".into());
                }
                Found::End => break,
            }
        }
        assert_eq!(lines, ["abc", "long", "long", "long", "", "ab"]);
    }
}

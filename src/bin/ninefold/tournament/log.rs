//! The record of all traffic with the engines.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use ninefold::text::printable;

use crate::output::{Appender, Kind};

const LOG: Kind = Kind { name: "a log of a match", matches: starts_like_a_log };

pub struct Log {
    file: Appender,
    opened: Instant,
}

impl Log {
    /// A resumed match adds to its log. `others` are the command's other files, which this one may not be.
    pub fn open(path: &Path, others: &[&Path]) -> Result<Self> {
        Ok(Self { file: Appender::open_shared(path, LOG, others)?, opened: Instant::now() })
    }

    /// Writes each line of `text` after the time, `who` and a sign for the direction.
    pub fn write(&self, who: &str, sign: char, text: &str) -> Result<()> {
        let (seconds, mut lines) = (self.opened.elapsed().as_secs_f64(), Vec::new());
        for line in text.lines() {
            writeln!(lines, "{seconds:.4} {} {sign} {}", printable(who), printable(line))?;
        }
        // One write, so that the lines of games in parallel do not run into each other.
        self.file.append(&lines)
    }
}

/// A line is seconds to four places, a game's number or `-`, an engine's name, and a direction.
fn starts_like_a_log(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let words: Vec<&str> = head.lines().next().unwrap_or_default().split(' ').collect();
    let [seconds, game, _, rest @ ..] = words.as_slice() else { return false };
    seconds.parse().is_ok_and(|number: f64| format!("{number:.4}") == *seconds)
        && (*game == "-" || game.parse::<u64>().is_ok())
        && rest.iter().any(|word| ["<", ">", "!"].contains(word))
}

//! An `info` line: what a search has found so far.

use std::fmt;
use std::str::FromStr;

use crate::engine::{Report, Score, Wdl};
use crate::game::Move;

/// One line of a search. Another engine may leave out any field; one that cannot be read counts as left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The deepest ply reached.
    pub seldepth: Option<u32>,
    /// The line's rank, from 1.
    pub multipv: Option<u32>,
    /// The value for the side to move.
    pub score: Option<Score>,
    /// The mover's chances.
    pub wdl: Option<Wdl>,
    /// The nodes searched.
    pub nodes: Option<u64>,
    /// The nodes a second.
    pub nps: Option<u64>,
    /// The milliseconds used.
    pub time: Option<u64>,
    /// The principal variation: the move, then the best play found for both sides.
    pub pv: Vec<Move>,
}

impl Info {
    /// Each of a report's lines, best first.
    pub fn lines(report: &Report) -> impl Iterator<Item = Self> {
        (1..).zip(&report.lines).map(|(rank, line)| Self {
            depth: Some(report.depth),
            seldepth: Some(report.seldepth),
            multipv: Some(rank),
            score: Some(line.score),
            wdl: Some(line.wdl),
            nodes: Some(report.nodes),
            nps: Some(report.nodes_per_second()),
            time: Some(report.time.as_millis() as u64),
            pv: line.pv.clone(),
        })
    }

    /// Reads the words after `info`.
    pub(super) fn parse(words: &[&str]) -> Self {
        fn after<T: FromStr>(words: &[&str], key: &str, skipped: usize) -> Option<T> {
            words.iter().skip_while(|&&word| word != key).nth(1 + skipped)?.parse().ok()
        }
        let words = words.split(|&word| word == "string").next().unwrap_or_default();
        let chance = |skipped| after(words, "wdl", skipped);
        let pv = words.iter().skip_while(|&&word| word != "pv").skip(1);
        Self {
            depth: after(words, "depth", 0),
            seldepth: after(words, "seldepth", 0),
            multipv: after(words, "multipv", 0),
            score: after(words, "cp", 0)
                .map(Score::Centipawns)
                .or_else(|| after(words, "mate", 0).map(Score::Mate)),
            wdl: chance(0).and_then(|win| Some(Wdl { win, draw: chance(1)?, loss: chance(2)? })),
            nodes: after(words, "nodes", 0),
            nps: after(words, "nps", 0),
            time: after(words, "time", 0),
            pv: pv.map_while(|word| word.parse().ok()).collect(),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        field(f, "depth", self.depth)?;
        field(f, "seldepth", self.seldepth)?;
        field(f, "multipv", self.multipv)?;
        match self.score {
            Some(Score::Centipawns(value)) => write!(f, " score cp {value}")?,
            Some(Score::Mate(moves)) => write!(f, " score mate {moves}")?,
            None => {}
        }
        field(f, "wdl", self.wdl.map(|Wdl { win, draw, loss }| format!("{win} {draw} {loss}")))?;
        field(f, "nodes", self.nodes)?;
        field(f, "nps", self.nps)?;
        field(f, "time", self.time)?;
        list(f, "pv", &self.pv)
    }
}

/// Writes a keyword and its value, if there is one.
pub(super) fn field(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {key} {value}"))
}

/// Writes a keyword and its moves, if there are any.
pub(super) fn list(f: &mut fmt::Formatter<'_>, key: &str, moves: &[Move]) -> fmt::Result {
    field(f, key, moves.first())?;
    moves.iter().skip(1).try_for_each(|mv| write!(f, " {mv}"))
}

//! What an engine sends to a harness.

use std::fmt;
use std::str::FromStr;

use super::error::{Cause, Error};
use super::info::{Info, field};
use super::option::OptionInfo;
use crate::engine::Solution;
use crate::game::Move;

/// A line from an engine to a harness. A harness should pass over a line that does not parse, unless
/// [`Error::move_error`] says that it is a `bestmove` with no readable move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// `id name`: what the engine calls itself.
    Name(String),
    /// `id author`.
    Author(String),
    /// `option`: one that the engine offers.
    Option(OptionInfo),
    /// `ugiok`: the end of the answer to `ugi`.
    UgiOk,
    /// `uciok`: the end of the answer to `uci`.
    UciOk,
    /// `readyok`: the answer to `isready`.
    ReadyOk,
    /// `info`: a line of a search.
    Info(Info),
    /// `info string error:`, and why a command was refused.
    Error(String),
    /// `info string warning:`, and its text.
    Warning(String),
    /// `info string`, and any other text.
    Text(String),
    /// `solution`: the result of `go solve`.
    Solution(Solution),
    /// `bestmove`: the end of a search.
    BestMove {
        /// `None` in a finished game, and after a refused `go`.
        best: Option<Move>,
        /// The reply that the engine expects.
        ponder: Option<Move>,
    },
    /// `response`: the answer to `query`.
    Response(String),
    /// The count of `go perft` for one move.
    PerftMove(Move, u64),
    /// `Nodes searched:`, the end of `go perft`.
    PerftTotal(u64),
}

impl FromStr for Reply {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self, Error> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let reply = match words[..] {
            ["id", "name", ref name @ ..] => Some(Self::Name(name.join(" "))),
            ["id", "author", ref name @ ..] => Some(Self::Author(name.join(" "))),
            ["option", "name", ref rest @ ..] => Some(Self::Option(OptionInfo::parse(rest))),
            ["ugiok", ..] => Some(Self::UgiOk),
            ["uciok", ..] => Some(Self::UciOk),
            ["readyok", ..] => Some(Self::ReadyOk),
            ["info", "string", ref text @ ..] => Some(message(text.join(" "))),
            ["info", ref rest @ ..] => Some(Self::Info(Info::parse(rest))),
            ["solution", value] => value.parse().ok().map(Self::Solution),
            ["bestmove", "(none)", ..] => Some(Self::BestMove { best: None, ponder: None }),
            ["bestmove", ref rest @ ..] => {
                let best = rest.first().unwrap_or(&"").parse().map_err(Cause::Move)?;
                let ponder = if let [_, "ponder", mv, ..] = rest { mv.parse().ok() } else { None };
                Some(Self::BestMove { best: Some(best), ponder })
            }
            ["response", ref answer @ ..] => Some(Self::Response(answer.join(" "))),
            ["Nodes", "searched:", count] => count.parse().ok().map(Self::PerftTotal),
            [mv, count] => {
                let mv = mv.strip_suffix(':').and_then(|mv| mv.parse().ok());
                mv.zip(count.parse().ok()).map(|(mv, count)| Self::PerftMove(mv, count))
            }
            _ => None,
        };
        reply.ok_or_else(|| Cause::unexpected(line, "a reply").into())
    }
}

fn message(text: String) -> Reply {
    let (kind, rest) = text.split_once(':').unwrap_or_default();
    match kind.to_ascii_lowercase().as_str() {
        "error" => Reply::Error(rest.trim().into()),
        "warning" => Reply::Warning(rest.trim().into()),
        _ => Reply::Text(text),
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Text is written on one line, with single spaces and none trailing.
        let mut words = |start: &str, text: &str| {
            f.write_str(start)?;
            text.split_whitespace().try_for_each(|word| write!(f, " {word}"))
        };
        match self {
            Self::Name(name) => words("id name", name),
            Self::Author(name) => words("id author", name),
            Self::Option(option) => option.fmt(f),
            Self::UgiOk => f.write_str("ugiok"),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::Error(text) => words("info string error:", text),
            Self::Warning(text) => words("info string warning:", text),
            Self::Text(text) => words("info string", text),
            Self::Solution(solution) => write!(f, "solution {solution}"),
            Self::BestMove { best: None, .. } => f.write_str("bestmove (none)"),
            Self::BestMove { best: Some(best), ponder } => {
                write!(f, "bestmove {best}")?;
                field(f, "ponder", *ponder)
            }
            Self::Response(answer) => words("response", answer),
            Self::PerftMove(mv, count) => write!(f, "{mv}: {count}"),
            Self::PerftTotal(count) => write!(f, "Nodes searched: {count}"),
        }
    }
}

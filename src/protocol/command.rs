//! What a harness sends to an engine.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString};

use super::error::{Cause, Error};
use super::go;
use super::setup::Setup;
use crate::engine::Limits;

/// A line from a harness to an engine. `parse` takes UCI's spellings too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `ugi`: asks for the engine's name and options.
    Ugi,
    /// `uci`: the same, in UCI's words.
    Uci,
    /// `isready`: asks for `readyok`.
    IsReady,
    /// `uginewgame`: forgets the earlier searches.
    NewGame,
    /// `setoption name N value V`. Any name is read, as each engine has its own options.
    SetOption {
        /// The name, which may hold spaces.
        name: String,
        /// The rest of the line. A button has none.
        value: Option<String>,
    },
    /// `position`: sets the position to search.
    Position(Setup),
    /// `go`: searches, and ends with `bestmove`.
    Go(Limits),
    /// `go perft N`: counts the move sequences of N plies.
    Perft(u32),
    /// `stop`: ends every search sent so far.
    Stop,
    /// `ponderhit`: starts the clock of a pondering search.
    PonderHit,
    /// `query`: asks about the position.
    Query(Query),
    /// `d`: draws the position, for people.
    Diagram,
    /// `help`: lists the commands, for people.
    Help,
    /// `quit`: exits.
    Quit,
}

/// What `query` asks. The answer is a [`Reply::Response`](super::Reply::Response).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Query {
    /// Whether X is to move.
    P1Turn,
    /// Whether the game is over.
    GameOver,
    /// `p1win`, `p2win`, `draw` or `none`.
    Result,
    /// The FEN.
    Fen,
    /// The legal moves.
    Moves,
    /// The classic policy's move.
    Policy,
    /// All that a GUI draws, as JSON.
    State,
    /// The network's score and policy, as JSON.
    Eval,
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self, Error> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let (&name, arguments) = words.split_first().unwrap_or((&"", &[]));
        let bare = |command| match arguments {
            [] => Ok(command),
            [word, ..] => Err(Cause::trailing(word, name)),
        };
        let command = match (name, arguments) {
            ("ugi", _) => bare(Self::Ugi),
            ("uci", _) => bare(Self::Uci),
            ("uginewgame" | "ucinewgame", _) => bare(Self::NewGame),
            ("d", _) => bare(Self::Diagram),
            // A sender waits on these, so they take effect even with a stray word after them.
            ("isready", _) => Ok(Self::IsReady),
            ("stop", _) => Ok(Self::Stop),
            ("ponderhit", _) => Ok(Self::PonderHit),
            ("quit", _) => Ok(Self::Quit),
            ("help", _) => Ok(Self::Help),
            ("setoption", _) => set_option(line, arguments),
            ("position", _) => Setup::parse(arguments).map(Self::Position),
            ("go", ["perft", rest @ ..]) => go::perft_depth(rest).map(Self::Perft),
            ("go", _) => go::limits(arguments).map(Self::Go),
            ("query", _) => query(arguments).map(Self::Query),
            _ => Err(Cause::UnknownCommand(name.into())),
        };
        Ok(command?)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ugi => f.write_str("ugi"),
            Self::Uci => f.write_str("uci"),
            Self::IsReady => f.write_str("isready"),
            Self::NewGame => f.write_str("uginewgame"),
            Self::SetOption { name, value } => {
                let value = value.as_ref().map_or(String::new(), |value| format!(" value {value}"));
                // A line break would start another command.
                let line = format!("setoption name {name}{value}").replace(['\r', '\n'], " ");
                f.write_str(line.trim_end())
            }
            Self::Position(setup) => write!(f, "position {setup}"),
            Self::Go(limits) => go::write(f, limits),
            Self::Perft(depth) => write!(f, "go perft {depth}"),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Query(query) => write!(f, "query {query}"),
            Self::Diagram => f.write_str("d"),
            Self::Help => f.write_str("help"),
            Self::Quit => f.write_str("quit"),
        }
    }
}

fn set_option(line: &str, arguments: &[&str]) -> Result<Command, Cause> {
    let words = match arguments {
        [keyword, words @ ..] if keyword.eq_ignore_ascii_case("name") => words,
        [word, ..] => return Err(Cause::unexpected(word, "'name', which follows 'setoption'")),
        [] => return Err(Cause::missing("setoption", "'name N value V'")),
    };
    let length = words.iter().take_while(|word| !word.eq_ignore_ascii_case("value")).count();
    if length == 0 {
        return Err(Cause::missing("name", "the name of an option"));
    }
    // A path keeps its inner spaces, so the value comes from the line and not from its words.
    let value = (0..length + 3).fold(line.trim(), |text, _| {
        text.trim_start_matches(|symbol: char| !symbol.is_whitespace()).trim_start()
    });
    let value = (length < words.len()).then(|| value.into());
    Ok(Command::SetOption { name: words[..length].join(" "), value })
}

fn query(arguments: &[&str]) -> Result<Query, Cause> {
    const QUESTIONS: &str =
        "a question (p1turn, gameover, result, fen, moves, policy, state or eval)";
    match arguments {
        [word] => word.parse().map_err(|_| Cause::unexpected(word, QUESTIONS)),
        [first, word, ..] => query(&[first]).and(Err(Cause::trailing(word, first))),
        [] => Err(Cause::missing("query", QUESTIONS)),
    }
}

//! From a line of text to a typed command.

use std::ops::RangeInclusive;

use ninefold::engine::{self, LimitSpec, Limits, OptionKind, OptionSpec, Options};
use ninefold::game::{Move, Position};

use super::error::Error;
use crate::protocol::spelling::{ugi_name, without_zero_decimals};

/// A line's meaning. A refused line keeps its kind, as that decides what is owed to the sender.
#[derive(Debug)]
pub enum Command {
    IsReady,
    Stop,
    PonderHit,
    Quit,
    Inquiry(Inquiry),
    NewGame,
    SetOption { name: &'static str, value: String },
    Position(Result<Box<Setup>, Box<Error>>),
    Go(Result<Box<Go>, Box<Error>>),
}

/// A command that changes nothing, and so can be answered beside a search.
#[derive(Debug)]
pub enum Inquiry {
    /// `ugi` or `uci`, with the word that ends its reply.
    Handshake(&'static str),
    Query(Result<Query, Box<Error>>),
    /// `query eval`, which needs the network too.
    Eval,
    Diagram,
    Help,
    /// A refused line that is owed its error and no more.
    Refused(Box<Error>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    P1Turn,
    GameOver,
    Result,
    Fen,
    Moves,
    Policy,
    State,
}

#[derive(Debug)]
pub struct Setup {
    /// `None` is the start of whichever game is chosen when the command runs.
    pub start: Option<Position>,
    /// The moves as text, since the game decides how they are read.
    pub moves: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Go {
    Search(Limits),
    Perft(u32),
}

impl Command {
    /// The command on a line: `None` for a blank line or a comment.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let (&name, arguments) = words.split_first().filter(|_| !is_comment(line))?;
        let bare = |command| match arguments {
            [] => Ok(command),
            [word, ..] => Err(Error::trailing(word, name)),
        };
        let command = match name {
            "ugi" => bare(Self::Inquiry(Inquiry::Handshake("ugiok"))),
            "uci" => bare(Self::Inquiry(Inquiry::Handshake("uciok"))),
            "uginewgame" | "ucinewgame" => bare(Self::NewGame),
            "d" => bare(Self::Inquiry(Inquiry::Diagram)),
            // A sender waits on these, so a stray word after one must not cost it its effect.
            "isready" => Ok(Self::IsReady),
            "stop" => Ok(Self::Stop),
            "ponderhit" => Ok(Self::PonderHit),
            "quit" => Ok(Self::Quit),
            "help" => Ok(Self::Inquiry(Inquiry::Help)),
            "debug" => Err(engine::Error::UnknownOption(name.into()).into()),
            "setoption" => set_option(line, arguments),
            "position" => setup(arguments).map(|setup| Self::Position(Ok(setup.into()))),
            "go" => go(arguments).map(|go| Self::Go(Ok(go.into()))),
            "query" if arguments.first() == Some(&"eval") => match arguments.get(1) {
                None => Ok(Self::Inquiry(Inquiry::Eval)),
                Some(word) => Err(Error::trailing(word, "eval")),
            },
            "query" => query(arguments).map(|query| Self::Inquiry(Inquiry::Query(Ok(query)))),
            _ => Err(Error::UnknownCommand(name.into())),
        };
        Some(command.unwrap_or_else(|error| Self::refused(name, error)))
    }

    /// The refusal of a line whose first word is `name`.
    pub fn refused(name: &str, error: Error) -> Self {
        let error = Box::new(error);
        match name {
            "position" => Self::Position(Err(error)),
            "go" => Self::Go(Err(error)),
            "query" => Self::Inquiry(Inquiry::Query(Err(error))),
            _ => Self::Inquiry(Inquiry::Refused(error)),
        }
    }
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn set_option(line: &str, arguments: &[&str]) -> Result<Command, Error> {
    let words = match arguments {
        [keyword, words @ ..] if keyword.eq_ignore_ascii_case("name") => words,
        [word, ..] => return Err(Error::unexpected(word, "'name', which follows 'setoption'")),
        [] => return Err(Error::missing("setoption", "'name N value V'")),
    };
    let name_length = words.iter().take_while(|word| !word.eq_ignore_ascii_case("value")).count();
    let (name, rest) = words.split_at(name_length);
    // Other engines spell `MoveOverhead` as two words.
    let option = match (OptionSpec::find(ugi_name(&name.concat())), name) {
        (Some(option), _) => option,
        (None, []) => return Err(Error::missing("name", "the name of an option")),
        (None, [first, word, ..]) if rest.is_empty() && OptionSpec::find(first).is_some() => {
            return Err(Error::unexpected(word, "'value', which follows an option's name"));
        }
        (None, _) => return Err(engine::Error::UnknownOption(name.join(" ")).into()),
    };
    if rest.is_empty() {
        return Err(Error::missing(option.name, "'value V'"));
    }
    // A path keeps its inner spaces, so the value comes from the line and not from its words.
    let value = (0..name_length + 3).fold(line.trim(), |text, _| after_word(text));
    let is_spin = matches!(option.kind, OptionKind::Spin { .. });
    let value = if is_spin { without_zero_decimals(value) } else { value };
    Options::default().set(option.name, value)?;
    Ok(Command::SetOption { name: option.name, value: value.into() })
}

fn after_word(text: &str) -> &str {
    text.trim_start_matches(|symbol: char| !symbol.is_whitespace()).trim_start()
}

fn setup(arguments: &[&str]) -> Result<Setup, Error> {
    const STARTS: &str = "'startpos' or 'fen'";
    let mut parts = arguments.split(|&word| word == "moves");
    let start = match parts.next().unwrap_or_default() {
        ["startpos"] | ["fen", "startpos"] => None,
        ["startpos", word, ..] | ["fen", "startpos", word, ..] => {
            return Err(Error::unexpected(word, "'moves', which follows 'startpos'"));
        }
        ["fen"] => return Err(Error::missing("fen", "a position")),
        ["fen", fen @ ..] => Some(fen.join(" ").parse()?),
        [word, ..] => return Err(Error::unexpected(word, STARTS)),
        [] => return Err(Error::missing("position", STARTS)),
    };
    Ok(Setup { start, moves: parts.flatten().copied().collect::<Vec<_>>().join(" ") })
}

fn query(arguments: &[&str]) -> Result<Query, Error> {
    const QUESTIONS: &str =
        "a question (p1turn, gameover, result, fen, moves, policy, state or eval)";
    match arguments {
        ["p1turn"] => Ok(Query::P1Turn),
        ["gameover"] => Ok(Query::GameOver),
        ["result"] => Ok(Query::Result),
        ["fen"] => Ok(Query::Fen),
        ["moves"] => Ok(Query::Moves),
        ["policy"] => Ok(Query::Policy),
        ["state"] => Ok(Query::State),
        [word] => Err(Error::unexpected(word, QUESTIONS)),
        [first, word, ..] => query(&[first]).and(Err(Error::trailing(word, first))),
        [] => Err(Error::missing("query", QUESTIONS)),
    }
}

fn go(arguments: &[&str]) -> Result<Go, Error> {
    match arguments {
        ["perft"] => Err(Error::missing("perft", "a depth")),
        ["perft", depth] => count("perft", depth).map(Go::Perft),
        ["perft", depth, word, ..] => Err(Error::trailing(word, depth)),
        _ => limits(arguments).map(Go::Search),
    }
}

fn limits(mut words: &[&str]) -> Result<Limits, Error> {
    let mut limits = Limits::default();
    loop {
        (limits, words) = match words {
            [] => return Ok(limits),
            ["infinite", rest @ ..] => (limits.infinite(), rest),
            ["ponder", rest @ ..] => (limits.ponder(), rest),
            ["solve", rest @ ..] => (limits.solve(), rest),
            ["searchmoves", rest @ ..] => {
                let (moves, rest) = search_moves(rest)?;
                let earlier = std::mem::take(&mut limits.search_moves);
                (limits.search_moves(earlier.into_iter().chain(moves)), rest)
            }
            [name, rest @ ..] => {
                (numeric_limit(limits, name, rest.first().copied())?, rest.get(1..).unwrap_or(&[]))
            }
        };
    }
}

/// The moves at the start of `words`, and the words after them. A short word that names no limit is taken for a move.
fn search_moves<'a, 'b>(words: &'a [&'b str]) -> Result<(Vec<Move>, &'a [&'b str]), Error> {
    let is_move = |word: &&&str| word.len() < 5 && LimitSpec::find(word).is_none();
    let (moves, rest) = words.split_at(words.iter().take_while(is_move).count());
    match (moves, rest) {
        ([], [word, ..]) => Err(Error::unexpected(word, "a move, which follows 'searchmoves'")),
        ([], []) => Err(Error::missing("searchmoves", "a move")),
        _ => {
            let moves: Result<_, _> = moves.iter().map(|word| word.parse()).collect();
            Ok((moves.map_err(engine::Error::SearchMove)?, rest))
        }
    }
}

fn numeric_limit(limits: Limits, name: &str, value: Option<&str>) -> Result<Limits, Error> {
    let unknown = || Error::unexpected(name, "a limit of 'go': 'help' lists them");
    let limit = LimitSpec::find(name).ok_or_else(unknown)?;
    let value = value.ok_or_else(|| Error::missing(name, "a number"))?;
    Ok(limit.apply(limits, number(name, value, limit.range.clone())?))
}

fn count(limit: &str, word: &str) -> Result<u32, Error> {
    number(limit, word, 0..=u32::MAX.into()).map(|number| number as u32)
}

fn number(limit: &str, word: &str, range: RangeInclusive<i128>) -> Result<i128, Error> {
    word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| Error::Number {
        limit: limit.into(),
        word: word.into(),
        least: *range.start(),
        most: *range.end(),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ninefold::game::Player;

    use super::*;

    fn parsed_limits(text: &str) -> Limits {
        limits(&text.split(' ').collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn each_clock_word_sets_its_own_side() {
        let millis = Duration::from_millis;
        let expected = Limits::default()
            .clock(Player::X, millis(1))
            .clock(Player::O, Duration::ZERO)
            .increment(Player::X, millis(3))
            .increment(Player::O, millis(4))
            .moves_to_go(5);
        assert_eq!(parsed_limits("p1time 1 p2time -2 p1inc 3 p2inc 4 movestogo 5"), expected);
        assert_eq!(parsed_limits("movestogo 5 binc 4 winc 3 btime -2 wtime 1"), expected);
    }

    #[test]
    fn moves_to_search_end_at_the_next_keyword() {
        let moves = ["e5", "a1"].map(|text| text.parse().unwrap());
        let expected = Limits::default().search_moves(moves).depth(3).ponder();
        assert_eq!(parsed_limits("searchmoves E5 a1 depth 3 ponder"), expected);
        assert_eq!(parsed_limits("searchmoves e5 ponder depth 3 searchmoves a1"), expected);
    }

    #[test]
    fn a_value_is_the_rest_of_its_line() {
        let command = Command::parse(" setoption\tNAME  search Value  Two  Words \t");
        let Some(Command::Inquiry(Inquiry::Refused(error))) = command else {
            panic!("{command:?}")
        };
        assert!(error.to_string().starts_with("Search cannot be 'Two  Words':"), "{error}");
    }
}

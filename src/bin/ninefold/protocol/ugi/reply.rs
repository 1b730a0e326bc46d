//! From a typed reply to its lines: single spaces, and none trailing.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use ninefold::engine::{
    self, Evaluation, OptionKind, OptionSpec, Options, Report, Score, Solution, Wdl,
};
use ninefold::game::{BoardState, Move, Outcome, Player, Position};
use serde::Serialize;

use super::command::Query;
use super::error::Error;

const NO_MOVE: &str = "(none)";

const HELP: &str = "\
ugi, uci: the engine's name and its options
isready: an answer, also during a search
uginewgame, ucinewgame: set the start position, and forget what searches have learned
setoption name N value V: set an option
position startpos [moves M...]: set the position, as in 'position startpos moves e5 d6'
position fen F [moves M...]: set the position from a FEN
go [limits] [searchmoves M...] [ponder]: search, as in 'go movetime 1000'
go solve [limits]: find the exact value
go perft N: count the move sequences of N plies
limits: depth N, nodes N, movetime MS, p1time MS, p2time MS, p1inc MS, p2inc MS, movestogo N, infinite
stop: end every search sent so far
ponderhit: start the clock of a pondering search
query p1turn|gameover|result|fen|moves|policy|state|eval: ask about the position
d: draw the position
help: list the commands
quit: exit";

#[derive(Clone, Copy)]
pub enum Reply<'a> {
    /// The engine's name, its options with these defaults, and a last word.
    Handshake(&'a Options, &'a str),
    ReadyOk,
    Info {
        report: &'a Report,
        show_wdl: bool,
    },
    Solution(Solution),
    /// The move, and the reply to ponder on.
    BestMove(Option<Move>, Option<Move>),
    PerftMove(Move, u64),
    PerftTotal(u64),
    Answer(Query, &'a Position),
    Evaluation(&'a Evaluation),
    Response(&'a str),
    Diagram(&'a Position),
    Help,
    Warning(&'a str),
    Error(&'a Error),
}

/// All that a GUI draws.
#[derive(Serialize)]
struct State {
    fen: String,
    to_move: Player,
    moves: Vec<Move>,
    last_move: Option<Move>,
    target: Option<usize>,
    boards: [BoardState; 9],
    line: Option<[usize; 3]>,
    result: String,
}

impl Reply<'_> {
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Handshake(defaults, end) => {
                writeln!(out, "id name ninefold {}", env!("CARGO_PKG_VERSION"))?;
                writeln!(out, "id author the ninefold authors")?;
                OptionSpec::ALL
                    .iter()
                    .try_for_each(|option| write_option(out, option, defaults))?;
                writeln!(out, "{end}")
            }
            Self::ReadyOk => writeln!(out, "readyok"),
            Self::Info { report, show_wdl } => write_info(out, report, show_wdl),
            Self::Solution(solution) => writeln!(out, "solution {solution}"),
            Self::BestMove(None, _) => writeln!(out, "bestmove {NO_MOVE}"),
            Self::BestMove(Some(mv), None) => writeln!(out, "bestmove {mv}"),
            Self::BestMove(Some(mv), Some(reply)) => writeln!(out, "bestmove {mv} ponder {reply}"),
            Self::PerftMove(mv, leaves) => writeln!(out, "{mv}: {leaves}"),
            Self::PerftTotal(leaves) => writeln!(out, "Nodes searched: {leaves}"),
            Self::Answer(query, position) => write_answer(out, query, position),
            Self::Evaluation(evaluation) => write_evaluation(out, evaluation),
            Self::Response(word) => write_words(out, "response", [word]),
            Self::Diagram(position) => writeln!(out, "{}", position.diagram()),
            Self::Help => writeln!(out, "{HELP}"),
            Self::Warning(text) => writeln!(out, "info string warning: {text}"),
            Self::Error(error) => {
                let kind = if error.is_only_a_warning() { "warning" } else { "error" };
                write!(out, "info string {kind}")?;
                write_words(out, ":", error.to_string().split_whitespace())
            }
        }
    }
}

/// The legal moves in the order of their names.
pub fn listed_moves(position: &Position) -> Vec<Move> {
    let mut moves = position.moves();
    moves.sort_unstable_by_key(|mv| (mv.column(), mv.row()));
    moves
}

/// Ends a line with a keyword and the words after it.
fn write_words(
    out: &mut impl Write,
    keyword: &str,
    words: impl IntoIterator<Item = impl Display>,
) -> io::Result<()> {
    out.write_all(keyword.as_bytes())?;
    words.into_iter().try_for_each(|word| write!(out, " {word}"))?;
    writeln!(out)
}

/// An option's value as the protocol writes it.
pub fn shown_value(option: &OptionSpec, options: &Options) -> String {
    Some(option.value(options)).filter(|value| !value.is_empty()).unwrap_or(Options::NO_PATH.into())
}

fn write_option(out: &mut impl Write, option: &OptionSpec, defaults: &Options) -> io::Result<()> {
    let default = shown_value(option, defaults);
    write!(out, "option name {} type ", option.name)?;
    match option.kind {
        OptionKind::Combo(names) => {
            write!(out, "combo default {default}")?;
            names.iter().try_for_each(|name| write!(out, " var {name}"))?;
            writeln!(out)
        }
        OptionKind::Spin { min, max } if i32::try_from(max).is_ok() => {
            writeln!(out, "spin default {default} min {min} max {max}")
        }
        OptionKind::Check => writeln!(out, "check default {default}"),
        // Harnesses read a spin's bounds into 32 bits, so a wider number goes as text.
        _ => writeln!(out, "string default {default}"),
    }
}

fn write_info(out: &mut impl Write, report: &Report, show_wdl: bool) -> io::Result<()> {
    let Report { depth, seldepth, nodes, time, .. } = report;
    for (rank, line) in (1..).zip(&report.lines) {
        write!(out, "info depth {depth} seldepth {seldepth} multipv {rank} score ")?;
        match line.score {
            Score::Centipawns(value) => write!(out, "cp {value}")?,
            Score::Mate(moves) => write!(out, "mate {moves}")?,
        }
        if show_wdl {
            let Wdl { win, draw, loss } = line.wdl;
            write!(out, " wdl {win} {draw} {loss}")?;
        }
        write!(out, " nodes {nodes} nps {} time {} ", report.nodes_per_second(), time.as_millis())?;
        write_words(out, "pv", &line.pv)?;
    }
    Ok(())
}

fn write_evaluation(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    #[derive(Serialize)]
    struct Json {
        score: Score,
        wdl: [u16; 3],
        policy: BTreeMap<String, f64>,
    }
    let Evaluation { score, wdl, ref policy, .. } = *evaluation;
    let policy = policy.iter().map(|&(mv, chance)| (mv.to_string(), chance)).collect();
    let json = Json { score, wdl: [wdl.win, wdl.draw, wdl.loss], policy };
    write_words(out, "response", [serde_json::to_string(&json)?])
}

fn write_answer(out: &mut impl Write, query: Query, position: &Position) -> io::Result<()> {
    let result = || Outcome::name_or_none(position.outcome());
    let answer = match query {
        Query::P1Turn => (position.mover() == Player::X).to_string(),
        Query::GameOver => position.outcome().is_some().to_string(),
        Query::Result => result(),
        Query::Fen => position.to_string(),
        Query::Moves => return write_words(out, "response", listed_moves(position)),
        Query::Policy => {
            engine::classic_policy(position).map_or(NO_MOVE.into(), |mv| mv.to_string())
        }
        Query::State => serde_json::to_string(&State {
            fen: position.to_string(),
            to_move: position.mover(),
            moves: listed_moves(position),
            last_move: position.last_move(),
            target: position.target(),
            boards: position.boards(),
            line: position.winning_line(),
            result: result(),
        })?,
    };
    write_words(out, "response", [answer])
}

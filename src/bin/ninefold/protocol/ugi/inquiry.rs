//! The answers to commands that change nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result, anyhow, bail};
use ninefold::engine::{self, Network, OptionSpec, Options, Score};
use ninefold::game::{BoardState, Move, Outcome, Player, Position};
use ninefold::protocol::{Command, OptionInfo, Query, Reply};
use serde::Serialize;

use super::output::Output;
use super::request::{Kind, Request};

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

/// Answers inquiries without the engine, which a search may be holding.
pub struct Responder {
    pub output: Output,
    /// The options at the start. A GUI sends the defaults back, so they must not undo the flags.
    pub defaults: Options,
}

impl Responder {
    /// Answers about a position, which is `None` after a refused one.
    pub fn answer(&self, request: &Request, position: Option<&Position>, network: &Network) {
        let command = match request {
            Request::Valid(command) => command,
            Request::Refused(kind, error) => return self.refuse(*kind, error),
        };
        match (command, position) {
            (Command::IsReady, _) => self.output.send(Reply::ReadyOk),
            (Command::Ugi, _) => self.handshake(Reply::UgiOk),
            (Command::Uci, _) => self.handshake(Reply::UciOk),
            (Command::Help, _) => self.output.send(HELP),
            (Command::Diagram, Some(position)) => self.output.send(position.diagram()),
            (Command::Diagram, None) => self.refuse(Kind::Other, &no_position("d")),
            (&Command::Query(query), _) => match response(query, position, network) {
                Ok(answer) => self.output.send(Reply::Response(answer)),
                Err(error) => self.refuse(Kind::Query, &error),
            },
            _ => {}
        }
    }

    /// Sends the error, and then the reply that the sender is waiting for.
    pub fn refuse(&self, kind: Kind, error: &Error) {
        self.output.send(match error.downcast_ref() {
            // Harnesses send the same options to every engine.
            Some(engine::Error::UnknownOption(_)) => Reply::Warning(error.to_string()),
            _ => Reply::Error(error.to_string()),
        });
        match kind {
            Kind::Go => self.output.send(Reply::BestMove { best: None, ponder: None }),
            Kind::Query => self.output.send(Reply::Response("error".into())),
            Kind::Position | Kind::Other => {}
        }
    }

    fn handshake(&self, end: Reply) {
        self.output.send(Reply::Name(format!("ninefold {}", env!("CARGO_PKG_VERSION"))));
        self.output.send(Reply::Author("the ninefold authors".into()));
        for option in OptionSpec::ALL {
            self.output.send(Reply::Option(OptionInfo::new(option, &self.defaults)));
        }
        self.output.send(end);
    }
}

pub fn no_position(command: &str) -> Error {
    anyhow!(
        "'{command}' has no position, as the last one was refused: send 'position' or 'uginewgame'"
    )
}

/// The legal moves in the order of their names.
pub fn listed_moves(position: &Position) -> Vec<Move> {
    let mut moves = position.moves();
    moves.sort_unstable_by_key(|mv| (mv.column(), mv.row()));
    moves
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

#[derive(Serialize)]
struct Evaluation {
    score: Score,
    wdl: [u16; 3],
    policy: BTreeMap<String, f64>,
}

fn response(query: Query, position: Option<&Position>, network: &Network) -> Result<String> {
    let position = match (position, query) {
        (Some(position), _) => position,
        // These two end a harness's game, where an error would leave it playing on.
        (None, Query::GameOver) => return Ok("true".into()),
        (None, Query::Result) => return Ok("none".into()),
        (None, _) => return Err(no_position("query")),
    };
    let result = || Outcome::name_or_none(position.outcome());
    Ok(match query {
        Query::P1Turn => (position.mover() == Player::X).to_string(),
        Query::GameOver => position.outcome().is_some().to_string(),
        Query::Result => result(),
        Query::Fen => position.to_string(),
        Query::Moves => {
            listed_moves(position).iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
        }
        Query::Policy => {
            engine::classic_policy(position).map_or("(none)".into(), |mv| mv.to_string())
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
        Query::Eval => {
            let found = network.evaluate(position);
            let engine::Evaluation { score, wdl, policy, .. } = found
                .map_err(|cause| anyhow!("cannot allocate the network's cache: {cause}"))?
                .context("the network values unfinished games of Ultimate only")?;
            let policy = policy.iter().map(|&(mv, chance)| (mv.to_string(), chance)).collect();
            let wdl = [wdl.win, wdl.draw, wdl.loss];
            serde_json::to_string(&Evaluation { score, wdl, policy })?
        }
        _ => bail!("this engine does not answer 'query {query}'"),
    })
}

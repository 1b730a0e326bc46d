//! One position, one fresh search, one answer.

use ninefold::engine::{self, Engine, Limits, Line, Options, Report, Search};
use ninefold::game::{Position, Variant};
use serde_json::Value;

use super::limits_for;
use crate::input::{Entry, EntryError, Record};

/// The nodes for a search that was given no limit.
const DEFAULT_NODES: u64 = 200_000;
const DEFAULT_SOLVE_NODES: u64 = 20_000_000;

/// Where in the input a position comes from.
#[derive(Clone)]
pub struct Origin {
    pub line: u64,
    pub id: Option<Value>,
    /// The moves played from the entry's start, when each position of a game is asked about.
    pub ply: Option<usize>,
}

pub struct Question {
    origin: Origin,
    task: Result<(Position, Options, Limits), EntryError>,
}

pub struct Answer {
    pub origin: Origin,
    pub finding: Result<Finding, String>,
}

pub struct Finding {
    pub position: Position,
    /// It has at least one line, which in a finished game has no moves.
    pub report: Report,
    /// Whether several lines were asked for.
    pub lists_lines: bool,
    pub caveat: Option<Caveat>,
}

/// Why an answer may not be what its reader takes it for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Caveat {
    #[error("the mark counts do not fit the side to move, as in a composed puzzle")]
    Composed,
    #[error(
        "the classic policy gives a move but no true score: for exact answers, add --solve or --search alphabeta"
    )]
    Policy,
}

/// What an entry asks: about its last position, or about each of them.
pub fn questions(Entry { line, id, record, .. }: Entry, each_move: bool) -> Vec<Question> {
    let origin = Origin { line, id, ply: None };
    let ask = |record: &Record, ply: usize, position| {
        let mut limits = record.limits.clone();
        // The moves to search are those of the last position.
        limits.search_moves.retain(|_| ply == record.moves.len());
        let origin = Origin { ply: each_move.then_some(ply), ..origin.clone() };
        Question { origin, task: Ok((position, record.options.clone(), limits)) }
    };
    match record {
        Ok(record) if each_move => record
            .positions()
            .enumerate()
            .map(|(ply, position)| ask(&record, ply, position))
            .collect(),
        Ok(record) => vec![ask(&record, record.moves.len(), record.end())],
        Err(error) => vec![Question { origin, task: Err(error) }],
    }
}

/// An engine that remembers nothing from one question to the next.
pub struct Analyst {
    engine: Engine,
    limits: Limits,
}

impl Analyst {
    /// `limits` are for the questions that bring none.
    pub fn new(options: Options, limits: Limits) -> Result<Self, engine::Error> {
        Ok(Self { engine: Engine::new(options)?, limits })
    }

    pub fn answer(&mut self, Question { origin, task }: Question) -> Answer {
        let finding =
            task.map_err(|error| error.to_string()).and_then(|(position, options, limits)| {
                self.search(position, options, &limits).map_err(|cause| cause.to_string())
            });
        Answer { origin, finding }
    }

    fn search(
        &mut self,
        position: Position,
        options: Options,
        own: &Limits,
    ) -> Result<Finding, engine::Error> {
        let (lists_lines, solves) = (options.multi_pv > 1, own.solve || self.limits.solve);
        let caveat = match (position.variant(), options.search) {
            (Variant::Classic, Search::Auto | Search::Policy) if !solves => Some(Caveat::Policy),
            _ => position.is_composed().then_some(Caveat::Composed),
        };
        if options != *self.engine.options() {
            self.engine.configure(options)?;
        }
        self.engine.new_game();
        self.engine.set_position(position);
        let nodes = if solves { DEFAULT_SOLVE_NODES } else { DEFAULT_NODES };
        let mut report = self.engine.search(&limits_for(own, &self.limits, nodes))?;
        report.lines.extend(Line::of_finished(&position));
        Ok(Finding { position, report, lists_lines, caveat })
    }
}

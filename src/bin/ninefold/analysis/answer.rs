//! One position, one fresh search, one answer.

use ninefold::engine::{self, Engine, Limits, Line, Options, Report, Score, Search, Solution};
use ninefold::game::{Move, Position, Symmetry, Variant};
use serde_json::Value;

use super::limits_for;
use crate::input::{Entry, EntryError, Record};

/// The nodes for a search that was given no limit.
const DEFAULT_NODES: u64 = 200_000;
/// With no limit, a position with this many marks is also solved, if that takes no more than this many nodes.
const ENDGAME_MARKS: usize = 30;
const ENDGAME_NODES: u64 = 1_500_000;
const DEFAULT_SOLVE_NODES: u64 = 20_000_000;

/// Where in the input a position comes from.
#[derive(Clone)]
pub struct Origin {
    pub line: u64,
    pub id: Option<Value>,
    /// The moves played from the entry's start, when each position of a game is asked about.
    pub ply: Option<usize>,
    /// Why the answer may not be what its reader takes it for.
    pub warnings: Vec<String>,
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
}

const COMPOSED: &str = "the mark counts do not fit the side to move, as in a composed puzzle";
const POLICY: &str = "the classic policy gives a move but no true score: for exact answers, add --solve or --search alphabeta";

/// What an entry asks: about its last position, or about each of them.
pub fn questions(
    Entry { line, id, record, warnings, .. }: Entry,
    each_move: bool,
) -> Vec<Question> {
    let origin = Origin { line, id, ply: None, warnings };
    let ask = |record: &Record, ply: usize, position| {
        let mut limits = record.limits.clone();
        // The moves to search are those of the last position.
        limits.search_moves.retain(|_| ply == record.game.moves.len());
        let origin = Origin { ply: each_move.then_some(ply), ..origin.clone() };
        Question { origin, task: Ok((position, record.options.clone(), limits)) }
    };
    match record {
        Ok(record) if each_move => record
            .game
            .positions()
            .enumerate()
            .map(|(ply, position)| ask(&record, ply, position))
            .collect(),
        Ok(record) => vec![ask(&record, record.game.moves.len(), record.game.end())],
        Err(error) => vec![Question { origin, task: Err(error) }],
    }
}

/// An engine that remembers nothing from one question to the next.
pub struct Analyst {
    /// Made for the first question, so that a job without work takes no memory.
    engine: Option<Engine>,
    limits: Limits,
}

impl Analyst {
    /// `limits` are for the questions that bring none.
    pub fn new(limits: Limits) -> Self {
        Self { engine: None, limits }
    }

    /// The engine, under these options.
    pub fn engine(&mut self, options: Options) -> Result<&mut Engine, engine::Error> {
        let engine = match &mut self.engine {
            Some(engine) => engine,
            none => none.insert(Engine::new(options.clone())?),
        };
        if *engine.options() != options {
            engine.configure(options)?;
        }
        Ok(engine)
    }

    pub fn answer(&mut self, Question { mut origin, task }: Question) -> Answer {
        let finding =
            task.map_err(|error| error.to_string()).and_then(|(position, options, own)| {
                let solves = own.solve || self.limits.solve;
                let limits = limits_for(
                    &own,
                    &self.limits,
                    if solves { DEFAULT_SOLVE_NODES } else { DEFAULT_NODES },
                );
                let is_policy = position.variant() == Variant::Classic
                    && matches!(options.search, Search::Auto | Search::Policy)
                    && !solves;
                let tries_solver = !solves
                    && !own.has_bound()
                    && !self.limits.has_bound()
                    && is_endgame(&position, &options);
                let lists_lines = options.multi_pv > 1;
                let report = self
                    .search(position, options, limits, (is_policy, tries_solver))
                    .map_err(|cause| cause.to_string())?;
                let warning = if is_policy {
                    Some(POLICY)
                } else {
                    position.is_composed().then_some(COMPOSED)
                };
                origin.warnings.extend(warning.map(String::from));
                Ok(Finding { position, report, lists_lines })
            });
        Answer { origin, finding }
    }

    /// Searches the canonical image, so that mirror images get mirrored answers. The classic policy is defined in
    /// reading order, so it is asked as the position stands.
    fn search(
        &mut self,
        position: Position,
        options: Options,
        mut limits: Limits,
        (is_policy, tries_solver): (bool, bool),
    ) -> Result<Report, engine::Error> {
        let engine = self.engine(options)?;
        engine.new_game();
        engine.set_position(position);
        // Before the moves are mapped, so that an error names the user's own.
        engine.check_limits(&limits)?;
        let symmetry = (!is_policy).then(|| canonical_symmetry(&position, &limits.search_moves));
        if let Some(symmetry) = symmetry {
            engine.set_position(position.transformed(symmetry));
            limits.search_moves = images(&limits.search_moves, symmetry, position.variant());
        }
        let mut report = engine.search(&limits)?;
        if tries_solver && report.lines.iter().any(|line| !matches!(line.score, Score::Mate(_))) {
            let solved = engine.search(&limits.nodes(ENDGAME_NODES).solve())?;
            if solved.solution != Some(Solution::Unknown) {
                report.lines = solved.lines;
            }
            report.nodes += solved.nodes;
            report.time += solved.time;
        }
        if let Some(inverse) = symmetry.map(Symmetry::inverse) {
            let moves = report.lines.iter_mut().flat_map(|line| &mut line.pv);
            moves.for_each(|mv| *mv = inverse.apply(*mv, position.variant()));
        }
        report.lines.extend(Line::of_finished(&position));
        Ok(report)
    }
}

/// Whether the solver may know better than the search. A user who chose a search or a weaker player gets that alone.
fn is_endgame(position: &Position, options: &Options) -> bool {
    let full = Options::default();
    position.mark_count() >= ENDGAME_MARKS
        && (options.search, options.level, options.skill) == (full.search, full.level, full.skill)
}

/// A symmetry that gives the canonical image. A symmetric position has several: then the moves to search decide, and
/// never the last move, which some notations lack.
fn canonical_symmetry(position: &Position, search_moves: &[Move]) -> Symmetry {
    let (canonical, symmetry) = position.canonical();
    let is_canonical = |&symmetry: &Symmetry| {
        let image = position.transformed(symmetry);
        image.key() == canonical.key()
            && Move::all().all(|cell| image.mark(cell) == canonical.mark(cell))
    };
    let moves = |&symmetry: &Symmetry| images(search_moves, symmetry, position.variant());
    Symmetry::all().filter(is_canonical).min_by_key(moves).unwrap_or(symmetry)
}

fn images(moves: &[Move], symmetry: Symmetry, variant: Variant) -> Vec<Move> {
    let mut images: Vec<Move> = moves.iter().map(|&mv| symmetry.apply(mv, variant)).collect();
    images.sort_unstable();
    images
}

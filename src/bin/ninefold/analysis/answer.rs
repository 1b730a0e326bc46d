//! Answers each position with a search that remembers nothing of the others.

use ninefold::engine::{self, Engine, Limits, Line, Options, Report, Score, Search, Solution};
use ninefold::game::{Move, Position, Symmetry, Variant};
use ninefold::notation::Game;
use ninefold::reader::Entry;
use serde::Serialize;
use serde_json::Value;

use super::limits_for;
use crate::input;

/// The nodes for a search that was given no limit.
const DEFAULT_NODES: u64 = 200_000;
/// With no limit, a position with this many marks is also solved, if that takes no more than this many nodes.
const ENDGAME_MARKS: usize = 30;
const ENDGAME_NODES: u64 = 1_500_000;
const DEFAULT_SOLVE_NODES: u64 = 20_000_000;

/// Where in the input a position comes from.
#[derive(Clone, Serialize)]
pub struct Origin {
    pub line: u64,
    pub id: Option<Value>,
    /// The moves played from the entry's start, when each position of a game is asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ply: Option<usize>,
    /// Those moves, if the position is in a variation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
}

pub struct Question {
    origin: Origin,
    task: Result<(Position, Options, Limits), String>,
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
    /// Whether the lines leave out mirror images.
    pub is_folded: bool,
}

/// What an entry asks: about its last position, or about each of the main line and then of each variation.
pub fn questions(
    Entry { line, id, record, .. }: Entry,
    base: &Options,
    each_move: bool,
) -> Box<dyn Iterator<Item = Question> + Send> {
    let origin = Origin { line, id, ply: None, moves: None };
    let record = match record {
        Ok(record) => record,
        Err(error) => {
            return Box::new([Question { origin, task: Err(input::describe(&error)) }].into_iter());
        }
    };
    let (options, game) = (record.options(base), record.game);
    let (start, last) = (game.start, game.moves.len());
    let branches = if each_move { game.branches() } else { Vec::new() };
    let main = (if each_move { 0 } else { last }, game.moves, false);
    let lines = [main]
        .into_iter()
        .chain(branches.into_iter().map(|(shared, path)| (shared + 1, path, true)));
    Box::new(lines.flat_map(move |(first, path, is_variation)| {
        let line = Game::new(start, path);
        let ask = |(ply, position)| {
            let mut limits = record.limits.clone();
            // The moves to search are those of the main line's last position.
            limits.search_moves.retain(|_| ply == last && !is_variation);
            let moves = is_variation.then(|| line.moves[..ply].to_vec());
            let origin = Origin { ply: each_move.then_some(ply), moves, ..origin.clone() };
            Question { origin, task: Ok((position, options.clone(), limits)) }
        };
        line.positions().enumerate().skip(first).map(ask).collect::<Vec<_>>()
    }))
}

/// An engine that remembers nothing from one question to the next.
pub struct Analyst {
    /// Made for the first question, so that a job without work takes no memory.
    engine: Option<Engine>,
    limits: Limits,
    folds_mirrors: bool,
}

impl Analyst {
    /// `limits` are for the questions that bring none. With `folds_mirrors`, each line of an answer stands for its
    /// move's mirror images too.
    pub fn new(limits: Limits, folds_mirrors: bool) -> Self {
        Self { engine: None, limits, folds_mirrors }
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

    pub fn answer(&mut self, Question { origin, task }: Question) -> Answer {
        let find = |(position, options, own)| {
            self.find(position, options, &own).map_err(|cause| cause.to_string())
        };
        Answer { origin, finding: task.and_then(find) }
    }

    /// Searches the canonical image, so that mirror images get mirrored answers. The classic policy is defined in
    /// reading order, so it is asked as the position stands.
    fn find(
        &mut self,
        position: Position,
        options: Options,
        own: &Limits,
    ) -> Result<Finding, engine::Error> {
        let solves = own.solve || self.limits.solve;
        let mut limits =
            limits_for(own, &self.limits, if solves { DEFAULT_SOLVE_NODES } else { DEFAULT_NODES });
        let is_policy = options.search == Search::Policy && !solves;
        // The whole classic game is solved in a few thousand nodes.
        let is_exact =
            position.variant() == Variant::Classic && options.search == Search::Auto && !solves;
        let has_bound = own.has_bound() || self.limits.has_bound();
        let tries_solver = !solves && !has_bound && is_endgame(&position, &options);
        if is_exact {
            limits = Limits::default().solve().search_moves(limits.search_moves);
        }
        let lists_lines = options.multi_pv > 1;
        // A weaker player and the policy tell mirror images apart.
        let is_folded =
            self.folds_mirrors && (limits.solve || !is_policy && is_full_strength(&options));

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
        if is_folded && lists_lines {
            limits.search_moves = distinct_moves(engine.position(), &limits.search_moves);
        }
        let mut report = engine.search(&limits)?;
        report.solution.take_if(|_| is_exact);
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
        Ok(Finding { position, report, lists_lines, is_folded })
    }
}

/// Whether the solver may know better than the search. A user who chose a search or a weaker player gets that alone.
fn is_endgame(position: &Position, options: &Options) -> bool {
    position.mark_count() >= ENDGAME_MARKS
        && options.search == Search::Auto
        && is_full_strength(options)
}

fn is_full_strength(options: &Options) -> bool {
    let full = Options::default();
    (options.level, options.skill) == (full.level, full.skill)
}

/// The first of each set of mirror images among the moves to search, which are all legal moves if there are none.
fn distinct_moves(position: &Position, search_moves: &[Move]) -> Vec<Move> {
    let is_searched = |mv: &Move| search_moves.is_empty() || search_moves.contains(mv);
    let is_first = |&mv: &Move| {
        position.mirror_images(mv).iter().all(|image| *image > mv || !is_searched(image))
    };
    position.legal_moves().filter(is_searched).filter(is_first).collect()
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

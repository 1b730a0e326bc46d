//! The search of one position for a book: a value for every move, and most of the effort on the best.

use std::cmp::Reverse;

use super::searchers::SearchState;
use super::{Control, Engine, Error, Limits, Options, Report, Score, Solution};
use crate::book::Expansion;
use crate::book::graph::{Edge, LONGEST_TAIL, MOST_VOTES};
use crate::book::value::Value;
use crate::game::{Game, Move, Position, State};

/// With more empty cells than this in the open boards, a solve is not worth trying.
const SOLVABLE_CELLS: u8 = 58;
/// The quick search is as long as an engine's at a few hundredths of a second a move.
const QUICK_NODES: u64 = 30_000;

impl Engine {
    /// Values every move of a position for [`Builder`](crate::book::Builder), in about `nodes` nodes.
    ///
    /// The result depends only on the position, `nodes`, the network and `Hash`. What earlier searches have learned is
    /// dropped.
    ///
    /// # Errors
    /// In the classic game, and in a finished game.
    pub fn expand(&mut self, position: &Position, nodes: u64) -> Result<Expansion, Error> {
        let (&State::Ultimate(state), None) = (position.state(), position.outcome()) else {
            return Err(Error::NothingToExpand);
        };
        let Options { hash, threads, ref eval_file, .. } = self.options;
        let rules = Options::for_rules(position.variant(), position.tiebreak());
        let options = Options { hash, threads, eval_file: eval_file.clone(), ..rules };
        let saved = (std::mem::replace(&mut self.options, options), self.position);
        (self.position, self.state) = (*position, SearchState::Nothing);
        let found = self.value_moves(state.plies_left() <= SOLVABLE_CELLS, nodes);
        ((self.options, self.position), self.state) = (saved, SearchState::Nothing);
        found.map(|(depth, edges)| Expansion { state, nodes, depth: depth.min(255) as u8, edges })
    }

    /// The depth reached, and the moves, best first.
    fn value_moves(&mut self, may_solve: bool, nodes: u64) -> Result<(u32, Vec<Edge>), Error> {
        // A solver's node costs about a third of a search's.
        let solve = Limits::default().solve();
        let solved = may_solve.then(|| self.iterations(1, &solve.clone().nodes(nodes / 2), None));
        if let Some(best) = solved.transpose()?.and_then(|mut all| all.pop()).filter(is_solved) {
            let mut all = self.last_report(Move::COUNT, &solve.nodes(nodes), None)?;
            if !is_solved(&all) {
                all = self.last_report(Move::COUNT, &Limits::default().nodes(nodes / 2), None)?;
            }
            return Ok((best.depth, self.merge(&best, &all)));
        }

        let quick_nodes = QUICK_NODES.min(nodes / 16);
        let quick = self.iterations(1, &Limits::default().nodes(quick_nodes), None)?;
        // Several lines gain nothing from an iteration that is cut short, so this search ends after a whole one.
        let all =
            self.last_report(Move::COUNT, &Limits::default().nodes(nodes / 2), Some(nodes / 4))?;
        let left = nodes.saturating_sub(quick_nodes + all.nodes);
        let best = self.last_report(1, &Limits::default().nodes(left), None)?;

        let mut edges = self.merge(&best, &all);
        let late = quick.iter().rev().filter(|report| report.nodes >= quick_nodes / 5);
        for choice in late.take(MOST_VOTES.into()).map(Report::best_move) {
            for edge in &mut edges {
                edge.votes += u8::from(Some(edge.mv) == choice);
            }
        }
        Ok((best.depth, edges))
    }

    /// The best move from `best`, and the others from the shallower search of `all` of them.
    fn merge(&self, best: &Report, all: &Report) -> Vec<Edge> {
        let edge = |report: &Report, line, tail| {
            let edge = Edge::of(line, tail);
            let is_draw = is_solved(report) && !edge.value.is_exact;
            if is_draw { Edge { value: Value::PROVEN_DRAW, ..edge } } else { edge }
        };
        let first = edge(best, &best.lines[0], LONGEST_TAIL);
        // If the deeper search found the position worse than it had seemed, that is likely to hold for every move.
        let fall = match (all.lines[0].score, first.value.score) {
            (Score::Centipawns(before), Score::Centipawns(after)) => (before - after).max(0),
            _ => 0,
        };
        let mut edges = vec![first.clone()];
        for line in &all.lines {
            let mut other = edge(all, line, 1);
            let images = self.position.mirror_images(other.mv);
            if other.mv == first.mv || images.iter().any(|&image| image < other.mv) {
                continue;
            }
            if let Score::Centipawns(value) = &mut other.value.score {
                *value -= if other.value.is_exact { 0 } else { fall };
            }
            other.value = other.value.at_most(first.value);
            edges.push(other);
        }
        edges.sort_by_key(|edge| Reverse(edge.value.order()));
        edges
    }

    fn last_report(
        &mut self,
        lines: usize,
        limits: &Limits,
        enough: Option<u64>,
    ) -> Result<Report, Error> {
        self.iterations(lines, limits, enough).map(|mut all| all.pop().unwrap_or_default())
    }

    /// The report of each iteration, and the final one. It starts no new iteration after `enough` nodes.
    fn iterations(
        &mut self,
        lines: usize,
        limits: &Limits,
        enough: Option<u64>,
    ) -> Result<Vec<Report>, Error> {
        self.options.multi_pv = lines;
        let (control, mut reports) = (Control::default(), Vec::<Report>::new());
        let last = self.search_with(limits, &control, |report| {
            // A report that only the clock caused repeats the depth, and must not reach the result.
            if !limits.solve && reports.last().is_none_or(|last| last.depth < report.depth) {
                reports.push(report.clone());
                if enough.is_some_and(|enough| report.nodes >= enough) {
                    control.stop();
                }
            }
        })?;
        reports.push(last);
        Ok(reports)
    }
}

fn is_solved(report: &Report) -> bool {
    report.solution.is_some_and(|solution| solution != Solution::Unknown)
}

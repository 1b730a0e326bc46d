//! Iterative-deepening alpha-beta.

mod entry;
mod history;
mod node;
mod root;
mod value;
mod worker;

use std::cell::RefCell;

use self::history::History;
use self::root::Root;
use self::worker::Worker;
use super::table::{Extent, Table};
use super::{Budget, Job, Report};
use crate::eval::Evaluator;
use crate::game::Game;

/// No iteration starts after this percentage of a move's ordinary time, as it would take about as long again.
const LAST_START: u32 = 60;

/// What alpha-beta keeps between moves.
#[derive(Default)]
pub struct AlphaBeta {
    extent: Extent,
    age: u8,
    history: History,
}

/// Passes on each iteration's report, and repeats it with fresh counts while the next one takes long.
struct Reporter<'a> {
    latest: Report,
    budget: &'a Budget<'a>,
    progress: &'a mut (dyn FnMut(&Report) + Send),
}

impl AlphaBeta {
    pub fn search<G: Game, E: Evaluator<G>>(&mut self, job: Job<G>, evaluator: &mut E) -> Report {
        self.age = self.age.wrapping_add(1);
        let Job { root, moves, lines, budget, memory, progress, .. } = job;
        let table = Table::new(memory, &self.extent);
        let reporter = RefCell::new(Reporter { latest: Report::default(), budget, progress });
        let mut poll = |nodes, seldepth| {
            let going_on = !budget.is_out();
            if going_on {
                table.grow_to(nodes);
                reporter.borrow_mut().send_if_due(nodes, seldepth);
            }
            going_on
        };
        let mut worker = Worker::new(
            (table, self.age),
            evaluator,
            &mut self.history,
            budget.max_nodes(),
            &mut poll,
        );
        let mut root = Root::new(root, moves, lines, &mut worker);
        while root.deepen(&mut worker).is_ok()
            && !root.is_settled()
            && (root.depth as u32) < budget.max_depth()
            && !budget.is_past(if moves.len() == 1 { 0 } else { LAST_START })
        {
            reporter.borrow_mut().send(report(&root, &worker, budget));
        }
        report(&root, &worker, budget)
    }
}

fn report<G: Game, E>(root: &Root<G>, worker: &Worker<G, E>, budget: &Budget) -> Report {
    let (depth, seldepth, nodes) = (root.depth.max(1) as u32, worker.seldepth, worker.nodes);
    Report { depth, seldepth, nodes, time: budget.elapsed(), lines: root.lines(), solution: None }
}

impl Reporter<'_> {
    fn send(&mut self, report: Report) {
        self.latest = report;
        (self.progress)(&self.latest);
    }

    fn send_if_due(&mut self, nodes: u64, seldepth: u32) {
        let time = self.budget.elapsed();
        if time >= self.latest.time + Budget::REPORT_INTERVAL && !self.latest.lines.is_empty() {
            self.send(Report { seldepth, nodes, time, ..self.latest.clone() });
        }
    }
}

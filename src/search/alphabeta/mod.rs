//! Iterative-deepening alpha-beta.
//!
//! On a clock, more threads search the same tree and share what they find through the table (Lazy SMP), and
//! defer the moves that another is searching ([`abdada`]).

mod abdada;
mod history;
mod move_picker;
mod node;
mod pv;
mod reductions;
mod root;
mod time_scale;
mod tt_entry;
mod value;
mod worker;

use std::cell::RefCell;

use self::history::History;
use self::root::Root;
use self::tt_entry::TtEntry;
use self::worker::{Shared, Worker};
use super::busy::BusyTable;
use super::helpers::Helpers;
use super::table::{Extent, Table};
use super::{Budget, Job, Report};
use crate::eval::Evaluator;
use crate::game::{Game, Move};

/// What alpha-beta keeps between moves.
#[derive(Default)]
pub struct AlphaBeta {
    extent: Extent,
    age: u8,
    history: History,
}

/// What the threads of one search share.
struct SharedSearch<'a, G> {
    root: G,
    moves: &'a [Move],
    lines: usize,
    table: Table<'a>,
    age: u8,
    /// `None` on one thread.
    busy: Option<BusyTable>,
    budget: &'a Budget<'a>,
    helpers: Helpers,
}

impl AlphaBeta {
    /// `evaluators` has one for each thread that may be used.
    pub fn search<G: Game, E: Evaluator<G>>(
        &mut self,
        job: Job<G>,
        evaluators: &mut [E],
    ) -> Report {
        let Job { root, moves, lines, budget, memory, pool, progress, .. } = job;
        self.age = (self.age + 1) % TtEntry::AGES;
        let table = Table::new(memory, &self.extent);
        let pool = pool.filter(|_| !budget.must_repeat());
        let (age, busy, helpers) =
            (self.age, pool.map(|_| BusyTable::default()), Helpers::default());
        let search = &SharedSearch { root, moves, lines, table, age, busy, budget, helpers };
        let history = self.history.clone();
        search.helpers.run(
            pool,
            evaluators,
            |evaluator| search.helper_thread(evaluator, &mut history.clone()),
            |evaluator| search.main_thread(evaluator, &mut self.history, progress),
        )
    }
}

impl<G: Game> SharedSearch<'_, G> {
    fn shared(&self) -> Shared<'_> {
        Shared { table: self.table, age: self.age, busy: self.busy.as_ref() }
    }

    /// The thread that keeps the limits, grows the table and gives the result.
    fn main_thread<E: Evaluator<G>>(
        &self,
        evaluator: &mut E,
        history: &mut History,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let budget = self.budget;
        let reporter = RefCell::new(Reporter { latest: Report::default(), budget, progress });
        let mut poll = |own_nodes: u64, seldepth| {
            let going_on = !budget.is_out();
            if going_on {
                self.table.grow_to(self.helpers.nodes_to_hold(own_nodes));
                reporter.borrow_mut().send_if_due(self.helpers.total_nodes(own_nodes), seldepth);
            }
            going_on
        };
        let mut worker =
            Worker::new(self.shared(), evaluator, history, budget.max_nodes(), &mut poll);
        let mut root =
            Root::new(self.root, self.moves, self.lines, budget.max_depth(), &mut worker);
        while root.deepen(&mut worker).is_ok()
            && !root.is_finished()
            && !budget.is_past_soft_limit(if self.moves.len() == 1 {
                0
            } else {
                root.time_scale.percent()
            })
        {
            reporter.borrow_mut().send(self.report(&root, &mut worker));
        }
        self.report(&root, &mut worker)
    }

    fn helper_thread<E: Evaluator<G>>(&self, evaluator: &mut E, history: &mut History) {
        let mut poller = self.helpers.poller();
        let mut poll = |nodes, _| poller(nodes);
        let mut worker = Worker::new(self.shared(), evaluator, history, u64::MAX, &mut poll);
        let mut root = Root::new(self.root, self.moves, self.lines, None, &mut worker);
        while root.deepen(&mut worker).is_ok() && !root.is_finished() {}
    }

    fn report<E: Evaluator<G>>(&self, root: &Root<G>, worker: &mut Worker<G, E>) -> Report {
        Report {
            depth: root.depth.max(1) as u32,
            seldepth: worker.seldepth,
            nodes: self.helpers.total_nodes(worker.nodes),
            time: self.budget.elapsed(),
            lines: root.lines(worker),
            ..Report::default()
        }
    }
}

/// Passes on each iteration's report, and repeats it with fresh counts while the next one takes long.
struct Reporter<'a> {
    latest: Report,
    budget: &'a Budget<'a>,
    progress: &'a mut dyn FnMut(&Report),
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

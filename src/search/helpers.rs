//! Helper threads, which search only to fill the table for the main thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::ThreadPool;

/// The table grows for at most this many nodes per node of the main thread, so that resizing cannot delay a time check.
const MOST_GROWTH: u64 = 8;

#[derive(Default)]
pub struct Helpers {
    nodes: AtomicU64,
    finished: AtomicBool,
}

/// Ends the helpers however the main thread ends, by a panic in a caller's callback too.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Helpers {
    /// Runs `main` here with the first evaluator. With a pool, `helper` runs with each of the others until `main` ends.
    pub fn run<E: Send, R>(
        &self,
        pool: Option<&ThreadPool>,
        evaluators: &mut [E],
        helper: impl Fn(&mut E) + Sync,
        main: impl FnOnce(&mut E) -> R,
    ) -> R {
        let (own, others) = evaluators.split_first_mut().expect("each thread has an evaluator");
        let Some(pool) = pool else { return main(own) };
        pool.in_place_scope(|scope| {
            let _finish = Finish(&self.finished);
            for evaluator in others {
                scope.spawn(|_| helper(evaluator));
            }
            main(own)
        })
    }

    /// For one helper: it is told that helper's nodes now and then, and says whether to go on.
    pub fn poller(&self) -> impl FnMut(u64) -> bool {
        let mut counted = 0;
        move |nodes| {
            self.nodes.fetch_add(nodes - std::mem::replace(&mut counted, nodes), Relaxed);
            !self.finished.load(Relaxed)
        }
    }

    /// The nodes of all threads, from the main thread's own.
    pub fn total_nodes(&self, own: u64) -> u64 {
        own + self.nodes.load(Relaxed)
    }

    /// The nodes that the main thread should make room for in the table.
    pub fn nodes_to_hold(&self, own: u64) -> u64 {
        self.total_nodes(own).min(own.saturating_mul(MOST_GROWTH))
    }
}

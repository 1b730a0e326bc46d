//! Work on several threads, with the results in the order of the input.
//!
//! Each thread takes the next task, does it, and delivers any results that are next in order. So no task passes between threads,
//! and a result goes out at once, even while the input is silent.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result};

/// How many results for each thread may wait behind a slow task. It bounds the memory.
const BACKLOG: usize = 256;

/// Holds the results of tasks that finish in any order, and gives them back in the order of their numbers.
pub struct ReorderBuffer<R>(BTreeMap<u64, Option<R>>);

impl<R> ReorderBuffer<R> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Notes that a task has started. No later result comes out until its own has.
    pub fn reserve(&mut self, task: u64) {
        self.0.insert(task, None);
    }

    pub fn fill(&mut self, task: u64, result: R) {
        self.0.insert(task, Some(result));
    }

    /// Forgets a task whose result need not wait its turn.
    pub fn cancel(&mut self, task: u64) {
        self.0.remove(&task);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first task's result, if it has come.
    pub fn pop(&mut self) -> Option<R> {
        self.0.first_entry().filter(|first| first.get().is_some())?.remove()
    }

    /// The tasks that are under way, and the results that wait for them.
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

struct Shared<I, S, R> {
    /// The tasks, and how many have been taken.
    input: Mutex<(I, u64)>,
    output: Mutex<Output<S, R>>,
    has_room: Condvar,
    backlog: usize,
}

struct Output<S, R> {
    /// `None` once the work has failed or ended.
    sink: Option<S>,
    take: fn(&mut S, R) -> Result<()>,
    waiting: ReorderBuffer<Result<R>>,
}

/// What a thread tells [`run`].
enum Event {
    /// It has taken its first task.
    Busy,
    Ended(thread::Result<Result<()>>),
}

/// Gives each worker a thread, on which it does `work` for one task after another. `take` adds each result to the sink,
/// which is given back at the end. The first error in the input's order ends the work.
///
/// A thread starts only once the one before it has work, as each takes memory.
/// After an error it returns without waiting for the threads, as one may be reading input that never comes.
pub fn run<T, W: Send + 'static, R: Send + 'static, S: Send + 'static>(
    tasks: impl Iterator<Item = Result<T>> + Send + 'static,
    workers: Vec<W>,
    work: impl Fn(&mut W, T) -> R + Clone + Send + 'static,
    sink: S,
    take: fn(&mut S, R) -> Result<()>,
) -> Result<S> {
    let shared = Arc::new(Shared {
        input: Mutex::new((tasks.fuse(), 0)),
        output: Mutex::new(Output { sink: Some(sink), take, waiting: ReorderBuffer::new() }),
        has_room: Condvar::new(),
        backlog: BACKLOG * workers.len(),
    });
    let (sender, events) = mpsc::channel();
    let start = |mut worker: W| {
        let (shared, sender, work) = (Arc::clone(&shared), sender.clone(), work.clone());
        let mut on_first_task = Some(sender.clone());
        let work = move |task| {
            on_first_task.take().map(|sender| sender.send(Event::Busy));
            work(&mut worker, task)
        };
        let serve = AssertUnwindSafe(move || shared.serve(work));
        thread::Builder::new().spawn(move || sender.send(Event::Ended(panic::catch_unwind(serve))))
    };
    let mut workers = workers.into_iter();
    start(workers.next().context("there is no job")?).context("cannot start a job")?;
    let (mut running, mut ending) = (1, Ok(()));
    while running > 0 && ending.is_ok() {
        match events.recv()? {
            // If memory is short or the system refuses a thread, those that run do the work.
            Event::Busy => {
                let next = workers.next().filter(|_| has_headroom());
                running += usize::from(next.is_some_and(|next| start(next).is_ok()));
            }
            Event::Ended(result) => {
                ending = result.unwrap_or_else(|cause| panic::resume_unwind(cause));
                running -= 1;
            }
        }
    }
    let sink = lock(&shared.output).sink.take();
    shared.has_room.notify_all();
    ending.and_then(|()| sink.context("the work ended early"))
}

impl<T, R, I: Iterator<Item = Result<T>>, S> Shared<I, S, R> {
    fn serve(&self, mut work: impl FnMut(T) -> R) -> Result<()> {
        while let Some((place, task)) = self.next_task() {
            let result = task.map(&mut work);
            let mut output = lock(&self.output);
            output.waiting.fill(place, result);
            let was_full = output.waiting.len() >= self.backlog;
            output.deliver().inspect_err(|_| output.sink = None)?;
            if was_full {
                self.has_room.notify_all();
            }
            let is_full = |output: &mut Output<S, R>| {
                output.sink.is_some() && output.waiting.len() >= self.backlog
            };
            if self.has_room.wait_while(output, is_full).is_ok_and(|output| output.sink.is_none()) {
                break;
            }
        }
        Ok(())
    }

    fn next_task(&self) -> Option<(u64, Result<T>)> {
        let (tasks, taken) = &mut *lock(&self.input);
        let task = tasks.next()?;
        lock(&self.output).waiting.reserve(*taken);
        *taken += 1;
        Some((*taken - 1, task))
    }
}

impl<R, S> Output<S, R> {
    fn deliver(&mut self) -> Result<()> {
        while let Some(sink) = &mut self.sink
            && let Some(result) = self.waiting.pop()
        {
            (self.take)(sink, result?)?;
        }
        Ok(())
    }
}

/// Whether another job can start. A failed allocation aborts, so under a cap such as `ulimit -v` this asks first.
fn has_headroom() -> bool {
    const HEADROOM: usize = 256 << 20;
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(HEADROOM).is_ok()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    fn push(results: &mut Vec<u64>, result: u64) -> Result<()> {
        anyhow::ensure!(result == results.len() as u64, "{result} is out of order");
        results.push(result);
        Ok(())
    }

    #[test]
    fn a_slow_task_keeps_its_place_and_holds_the_reading_back() {
        static READ: AtomicUsize = AtomicUsize::new(0);
        let tasks = (0..5000).inspect(|_| _ = READ.fetch_add(1, SeqCst)).map(Ok);
        let work = |(): &mut (), task| {
            if task == 0 {
                while READ.load(SeqCst) < 3 * BACKLOG {
                    thread::yield_now();
                }
                thread::sleep(Duration::from_millis(50));
                assert!(READ.load(SeqCst) <= 3 * BACKLOG + 3);
            }
            task
        };
        assert_eq!(run(tasks, vec![(); 3], work, Vec::new(), push).unwrap().len(), 5000);
    }

    #[test]
    fn an_error_ends_endless_work() {
        let tasks = (0..).map(|task| if task == 9 { anyhow::bail!("torn") } else { Ok(task) });
        let error = run(tasks, vec![(); 2], |(), task| task, Vec::new(), push).unwrap_err();
        assert_eq!(error.to_string(), "torn");
    }
}

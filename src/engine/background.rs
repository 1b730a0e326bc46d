//! A search on a thread of its own.

use std::thread::{self, JoinHandle};

use super::{Control, Engine, Error, Limits, Report};

/// A search that runs in the background, holding the engine until [`Running::wait`] gives it back.
///
/// Dropping it stops the search.
#[derive(Debug)]
#[must_use]
pub struct Running {
    control: StopOnDrop,
    thread: JoinHandle<(Engine, Result<Report, Error>)>,
}

#[derive(Debug)]
struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Engine {
    /// Starts [`Engine::search_with`] in the background.
    ///
    /// ```
    /// use ninefold::engine::{Engine, Error, Limits, Options};
    ///
    /// let (sender, reports) = std::sync::mpsc::channel();
    /// let running = Engine::new(Options::default())?
    ///     .spawn(Limits::default().infinite(), move |report| _ = sender.send(report.clone()));
    /// // A GUI would draw each report as it comes.
    /// reports.iter().find(|report| report.depth >= 5);
    /// running.control().stop();
    /// let (mut engine, report) = running.wait();
    /// assert!(engine.position().moves().contains(&report?.best_move().unwrap()));
    ///
    /// let mut options = engine.options().clone();
    /// options.eval_file = Some("no such file".into());
    /// assert!(matches!(engine.configure(options), Err(Error::EvalFile { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn spawn(
        mut self,
        limits: Limits,
        on_report: impl FnMut(&Report) + Send + 'static,
    ) -> Running {
        let control = Control::default();
        let signals = control.clone();
        let thread = thread::spawn(move || {
            let result = self.search_with(&limits, &signals, on_report);
            (self, result)
        });
        Running { control: StopOnDrop(control), thread }
    }
}

impl Running {
    /// The handle that stops the search or starts its clock.
    pub fn control(&self) -> &Control {
        &self.control.0
    }

    /// Whether [`Running::wait`] would return at once.
    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the search to end, and gives back the engine and the search's result.
    pub fn wait(self) -> (Engine, Result<Report, Error>) {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

//! What `ninefold.Engine` calls. Results go to it as JSON.

use std::sync::{Mutex, MutexGuard, TryLockError};

use ninefold::engine;
use ninefold_bindings::reading::Rules;
use ninefold_bindings::{Argument, arguments, results};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::interrupt::interruptible;
use crate::position::Position;
use crate::{batches, reading, value_error};

/// Stops one search, or starts its clock, from any thread or from `on_info`.
///
/// A signal is never taken back, so each search needs a new Control. One sent before the search starts counts.
#[pyclass(module = "ninefold", frozen)]
#[derive(Default)]
pub struct Control(engine::Control);

#[pymethods]
impl Control {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Ends the search. It still answers, with its best move so far.
    fn stop(&self) {
        self.0.stop();
    }

    /// Starts the clock of a search with `ponder=True`.
    fn ponderhit(&self) {
        self.0.ponderhit();
    }
}

#[pyclass(module = "ninefold._native", frozen)]
pub struct Session(Mutex<ninefold_bindings::Session>);

#[pymethods]
impl Session {
    #[new]
    fn new(options: Vec<Argument>) -> PyResult<Self> {
        ninefold_bindings::Session::new(&options).map(Mutex::new).map(Self).map_err(value_error)
    }

    fn configure(&self, options: Vec<Argument>) -> PyResult<()> {
        self.lock()?.configure(&options).map_err(value_error)
    }

    fn options(&self) -> PyResult<String> {
        Ok(results::options(&self.lock()?.options()).to_string())
    }

    /// The game and the tiebreak, where they were given.
    fn rules(&self) -> PyResult<(Option<String>, Option<String>)> {
        let Rules { game, tiebreak } = self.lock()?.rules;
        Ok((game.map(|game| game.to_string()), tiebreak.map(|tiebreak| tiebreak.to_string())))
    }

    fn new_game(&self) -> PyResult<()> {
        self.lock().map(|mut session| session.engine.new_game())
    }

    fn search(
        &self,
        py: Python<'_>,
        position: Position,
        limits: Vec<Argument>,
        control: Option<&Control>,
        on_info: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<String> {
        let limits = arguments::limits(&position.0, &limits).map_err(value_error)?;
        let session = &mut *self.lock()?;
        if control.is_none() && !session.ends_by_itself(&position.0, &limits) {
            return Err(value_error(
                "nothing would end this search: give a limit such as nodes=100_000, or a control",
            ));
        }
        let control = control.map(|control| control.0.clone()).unwrap_or_default();
        let is_watched = on_info.is_some();
        let report = interruptible(py, &control, on_info, |send| {
            session.search(position.0, &limits, &control, |report| {
                if is_watched {
                    send(results::report(report).to_string());
                }
            })
        })?;
        Ok(results::report(&report.map_err(value_error)?).to_string())
    }

    fn review(
        &self,
        py: Python<'_>,
        start: Position,
        json: &str,
        limits: Vec<Argument>,
    ) -> PyResult<String> {
        let (session, control) = (&mut *self.lock()?, engine::Control::default());
        let game = reading::restore(py, start.0, json, session.rules)?;
        let review = interruptible(py, &control, None, |_| {
            session.review(&game, &limits, &control, |_| {})
        })?;
        Ok(review.map_err(value_error)?.to_string())
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<Position>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let session = &mut *self.lock()?;
        let positions: Result<Vec<_>, _> =
            positions.iter().map(|position| session.adopt(position.0)).collect();
        batches::evaluations(py, &mut session.engine, &positions.map_err(value_error)?)
    }
}

impl Session {
    /// Waiting for the lock would hang a call from `on_info`, and ignore Ctrl-C.
    fn lock(&self) -> PyResult<MutexGuard<'_, ninefold_bindings::Session>> {
        self.0.try_lock().map_err(|error| {
            PyRuntimeError::new_err(match error {
                TryLockError::WouldBlock => "the engine is busy, or was when this process was forked: each thread needs one of its own",
                TryLockError::Poisoned(_) => "the engine has failed: make a new one",
            })
        })
    }
}

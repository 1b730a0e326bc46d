//! What `ninefold.Game` and `ninefold.read_games` call.

use std::sync::Mutex;

use ninefold::reader::{EntryError, Reader, Record};
use ninefold_bindings::reading::{Reading, Rules};
use ninefold_bindings::{Argument, games};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::position::Position;
use crate::stream::{Failure, Stream};
use crate::{reading, value_error};

/// A game's start, and the rest of it as JSON.
type Described = (Position, String);

#[pyfunction]
pub fn read_game(py: Python<'_>, text: &str, keywords: Vec<Argument>) -> PyResult<Described> {
    let reading = Reading::new(&keywords).map_err(value_error)?;
    reading::read(py, text, &reading).map(|record| describe(&record))
}

#[pyfunction]
pub fn write_pgn(py: Python<'_>, start: Position, json: &str) -> PyResult<String> {
    reading::restore(py, start.0, json, Rules::default()).map(|game| game.to_pgn())
}

/// The entries of a file: each is a game with its warnings, or the message of why it is none.
#[pyclass(module = "ninefold._native", frozen)]
pub struct Entries {
    reader: Mutex<Reader<'static>>,
    reading: Reading,
    failure: Failure,
}

#[derive(IntoPyObject)]
enum Item {
    Game((Described, Vec<String>)),
    Error(String),
}

#[pymethods]
impl Entries {
    #[new]
    fn new(
        py: Python<'_>,
        read: Py<PyAny>,
        keywords: Vec<Argument>,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut reading = Reading::new(&keywords).map_err(value_error)?;
        if let Some(label) = encoding {
            reading.settings.encoding = label.parse().map_err(value_error)?;
        }
        let (stream, failure) = Stream::new(py, read);
        let reader = Reader::new(stream, &reading.settings);
        failure.check(py)?;
        Ok(Self { reader: Mutex::new(reader.map_err(value_error)?), reading, failure })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        let busy = |_| PyRuntimeError::new_err("the file is being read already");
        let mut reader = self.reader.try_lock().map_err(busy)?;
        let entry = reader.next();
        self.failure.check(py)?;
        let Some(entry) = entry.transpose().map_err(value_error)? else {
            return reading::warn(py, reader.last_warning().as_slice()).map(|()| None);
        };
        let is_undecoded = matches!(entry.record, Err(EntryError::Encoding));
        let line = entry.line;
        Ok(Some(match self.reading.open(entry) {
            Ok(record) => {
                let located = record.warnings.iter().map(|text| format!("line {line}: {text}"));
                Item::Game((describe(&record), located.collect()))
            }
            Err(cause) if is_undecoded => {
                Item::Error(format!("{cause}: pass its name, such as encoding=\"windows-1252\""))
            }
            Err(cause) => Item::Error(cause.to_string()),
        }))
    }
}

fn describe(record: &Record) -> Described {
    (Position(record.game.start), games::describe(record).to_string())
}

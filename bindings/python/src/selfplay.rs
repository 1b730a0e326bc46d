//! What `ninefold.read_selfplay` calls.

use ninefold::engine::Score;
use ninefold::selfplay::{self, Reader, Record};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use zerocopy::FromBytes;
use zerocopy::native_endian::U16;

use crate::arrays::{self, array};
use crate::features::{Features, Patterns};
use crate::stream::Stream;
use crate::value_error;

/// In the column `score`, a proven end in N moves is this minus N, negated for a loss.
const MATE: i32 = 30_000;

/// A row for each labelled position. `_selfplay.py` says what each column means.
#[derive(Default)]
struct Columns {
    best: Vec<u8>,
    value: Vec<f32>,
    result: Vec<f32>,
    patterns: Vec<[U16; 9]>,
    boards: Vec<[u8; 9]>,
    target: Vec<u8>,
    count_rule: Vec<u8>,
    played: Vec<u8>,
    score: Vec<i16>,
    game: Vec<u64>,
    ply: Vec<u8>,
    plies: Vec<u8>,
}

impl Columns {
    fn push(&mut self, record: &Record) {
        let (mut position, mut patterns) = (record.start(), Patterns::default());
        let mut plies = 0;
        for ply in record.plies() {
            if let Some((best, score)) = ply.label {
                let features = Features::with_patterns(&position, &patterns);
                self.best.push(best.index() as u8);
                self.value.push(score.expected() as f32);
                self.result.push((1 + record.outcome().sign_for(position.mover())) as f32 / 2.0);
                self.patterns.push(features.patterns);
                self.boards.push(features.boards);
                self.target.push(features.target);
                self.count_rule.push(features.count_rule);
                self.played.push(ply.played.index() as u8);
                self.score.push(match score {
                    Score::Centipawns(value) => value,
                    Score::Mate(moves) => moves.signum() * MATE - moves,
                } as i16);
                self.game.push(record.index());
                self.ply.push(plies);
            }
            patterns.mark(ply.played, position.mover());
            position.play(ply.played).expect("the reader has checked every move");
            plies += 1;
        }
        self.plies.resize(self.ply.len(), plies);
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        dict.set_item("best", array(py, &self.best, "uint8", &[])?)?;
        dict.set_item("value", array(py, &self.value, "float32", &[])?)?;
        dict.set_item("result", array(py, &self.result, "float32", &[])?)?;
        dict.set_item("patterns", array(py, &self.patterns, "int16", &[9])?)?;
        dict.set_item("boards", array(py, &self.boards, "uint8", &[9])?)?;
        dict.set_item("target", array(py, &self.target, "uint8", &[])?)?;
        dict.set_item("count_rule", array(py, &self.count_rule, "bool", &[])?)?;
        dict.set_item("played", array(py, &self.played, "uint8", &[])?)?;
        dict.set_item("score", array(py, &self.score, "int16", &[])?)?;
        dict.set_item("game", array(py, &self.game, "uint64", &[])?)?;
        dict.set_item("ply", array(py, &self.ply, "uint8", &[])?)?;
        dict.set_item("plies", array(py, &self.plies, "uint8", &[])?)?;
        Ok(dict)
    }
}

/// The header as JSON, and the columns.
#[pyfunction]
pub fn read_selfplay(py: Python<'_>, read: Py<PyAny>) -> PyResult<(String, Bound<'_, PyDict>)> {
    let contents = Stream::consume_with(py, read, |stream| -> Result<_, selfplay::Error> {
        let (reader, mut columns) = (Reader::new(stream)?, Columns::default());
        let header = reader.header().to_string();
        for record in reader {
            columns.push(&record?);
        }
        Ok((header, columns))
    })?;
    let (header, columns) = contents.map_err(value_error)?;
    Ok((header, columns.into_dict(py)?))
}

#[pyfunction]
pub fn unpack_planes<'py>(py: Python<'py>, packed: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    arrays::planes(py, unpack(packed)?)
}

#[pyfunction]
pub fn unpack_legal<'py>(py: Python<'py>, packed: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    arrays::legal_masks(py, unpack(packed)?)
}

fn unpack(packed: &[u8]) -> PyResult<&[Features]> {
    <[Features]>::ref_from_bytes(packed).map_err(|_| value_error("a column has changed its shape"))
}

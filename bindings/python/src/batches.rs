//! Lists of positions as arrays.

use ninefold::engine::Engine;
use ninefold::game::{self, Move, Variant};
use pyo3::prelude::*;

use crate::features::Features;
use crate::position::Position;
use crate::{arrays, value_error};

/// The observation planes of each position, as uint8 of shape (N, 8, 9, 9), with rows from the top.
///
/// In order: the mover's marks, the opponent's marks, the legal moves, the mover's boards, the opponent's boards, the
/// dead boards, ones if X is to move, and ones under the count rule. The classic board is the bottom left corner.
#[pyfunction]
pub fn planes(py: Python<'_>, positions: Vec<Position>) -> PyResult<Bound<'_, PyAny>> {
    arrays::planes(py, &features(&positions))
}

/// Whether each move is legal in each position, as bool of shape (N, 81), by the move's index.
#[pyfunction]
pub fn legal_masks(py: Python<'_>, positions: Vec<Position>) -> PyResult<Bound<'_, PyAny>> {
    arrays::legal_masks(py, &features(&positions))
}

/// For each position, a row of float32: the expected score, the chances of the three results, and the policy.
pub fn evaluations<'py>(
    py: Python<'py>,
    engine: &mut Engine,
    positions: &[game::Position],
) -> PyResult<Bound<'py, PyAny>> {
    const WIDTH: usize = 4 + Move::COUNT;
    // Ctrl-C is checked after each chunk of this many positions.
    const CHUNK: usize = 4096;
    let is_classic = |position: &game::Position| position.variant() == Variant::Classic;
    if let Some(index) = positions.iter().position(is_classic) {
        return Err(value_error(format!("position {index} is classic, and has no network")));
    }
    let mut row = |position: &game::Position| {
        let mut row = [0.0; WIDTH];
        if let Some(evaluation) = engine.evaluate(position) {
            let wdl = [evaluation.wdl.win, evaluation.wdl.draw, evaluation.wdl.loss];
            row[0] = evaluation.score.expected() as f32;
            row[1..4].copy_from_slice(&wdl.map(|chance| f32::from(chance) / 1000.0));
            for (mv, chance) in evaluation.policy {
                row[4 + mv.index()] = chance as f32;
            }
        } else if let Some(outcome) = position.outcome() {
            let sign = outcome.sign_for(position.mover());
            row[0] = (1 + sign) as f32 / 2.0;
            row[(2 - sign) as usize] = 1.0;
        }
        row
    };
    let mut rows = Vec::with_capacity(positions.len());
    for chunk in positions.chunks(CHUNK) {
        py.detach(|| rows.extend(chunk.iter().map(&mut row)));
        py.check_signals()?;
    }
    arrays::array(py, &rows, "float32", &[WIDTH])
}

fn features(positions: &[Position]) -> Vec<Features> {
    positions.iter().map(|position| Features::of(&position.0)).collect()
}

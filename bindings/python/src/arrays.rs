//! Batches of positions as `NumPy` arrays.

use ninefold::engine::Engine;
use ninefold::game::{self, BoardState, Move, Player, Tiebreak, Variant};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::position::Position;
use crate::value_error;

const PLANES: usize = 8;

/// The observation planes of each position, as uint8 of shape (N, 8, 9, 9), with rows from the top.
///
/// In order: the mover's marks, the opponent's marks, the legal moves, the mover's boards, the opponent's boards, the
/// dead boards, ones if X is to move, and ones under the count rule. The classic board is the bottom left corner.
#[pyfunction]
pub fn planes(py: Python<'_>, positions: Vec<Position>) -> PyResult<Bound<'_, PyAny>> {
    let bytes: Vec<_> = positions.iter().map(|position| encode(&position.0)).collect();
    array(py, bytes.as_flattened().as_flattened(), "uint8", &[positions.len(), PLANES, 9, 9])
}

/// Whether each move is legal in each position, as bool of shape (N, 81), by the move's index.
#[pyfunction]
pub fn legal_masks(py: Python<'_>, positions: Vec<Position>) -> PyResult<Bound<'_, PyAny>> {
    let bytes: Vec<_> = positions.iter().map(|position| legal(&position.0)).collect();
    array(py, bytes.as_flattened(), "bool", &[positions.len(), Move::COUNT])
}

/// For each position, a row of float32: the expected score, the chances of the three results, and the policy.
pub fn evaluations<'py>(
    py: Python<'py>,
    engine: &mut Engine,
    positions: &[Position],
) -> PyResult<Bound<'py, PyAny>> {
    const WIDTH: usize = 4 + Move::COUNT;
    // Between chunks of this many positions, Ctrl-C has its turn.
    const CHUNK: usize = 4096;
    let is_classic = |position: &Position| position.0.variant() == Variant::Classic;
    if let Some(index) = positions.iter().position(is_classic) {
        return Err(value_error(format!("position {index} is classic, and has no network")));
    }
    let mut row = |Position(position): &Position| {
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
        row.map(f32::to_ne_bytes)
    };
    let mut rows = Vec::with_capacity(positions.len());
    for chunk in positions.chunks(CHUNK) {
        py.detach(|| rows.extend(chunk.iter().map(&mut row)));
        py.check_signals()?;
    }
    array(py, rows.as_flattened().as_flattened(), "float32", &[positions.len(), WIDTH])
}

fn legal(position: &game::Position) -> [u8; Move::COUNT] {
    let mut mask = [0; Move::COUNT];
    position.legal_moves().for_each(|mv| mask[mv.index()] = 1);
    mask
}

fn encode(position: &game::Position) -> [[u8; Move::COUNT]; PLANES] {
    let (mover, legal) = (position.mover(), legal(position));
    let boards = match position.variant() {
        Variant::Ultimate => position.boards(),
        _ => [BoardState::Open; 9],
    };
    let [own, other] = match mover {
        Player::X => [BoardState::X, BoardState::O],
        Player::O => [BoardState::O, BoardState::X],
    };
    let mut planes = [[0; Move::COUNT]; PLANES];
    for cell in Move::all() {
        let (mark, board) = (position.mark(cell), boards[cell.board()]);
        let features = [
            mark == Some(mover),
            mark == Some(mover.opponent()),
            legal[cell.index()] == 1,
            board == own,
            board == other,
            board == BoardState::Dead,
            mover == Player::X,
            position.tiebreak() == Tiebreak::Count,
        ];
        for (plane, feature) in planes.iter_mut().zip(features) {
            plane[9 * (8 - cell.row()) + cell.column()] = feature.into();
        }
    }
    planes
}

fn array<'py>(
    py: Python<'py>,
    bytes: &[u8],
    dtype: &str,
    shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("ndarray", (shape, dtype, PyByteArray::new(py, bytes)))
}

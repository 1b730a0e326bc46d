//! `ninefold.Position`.

use ninefold::engine::classic_policy;
use ninefold::game::{self, Move, Outcome, Symmetry};
use ninefold_bindings::reading::Reading;
use ninefold_bindings::results;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::features::Features;
use crate::interrupt::interruptible;
use crate::{arrays, moves, reading, value_error};

/// A position of either game, with the tiebreak that it is played under.
///
/// `text` is a FEN, a position of ultimattt or uttt.ai, moves in `notation`, a PGN, a link or a line of JSON: the position
/// is then the game's last. It may also be another Position. Without it, the board is empty.
///
/// A text that names another `game` or `tiebreak` than the one given is refused. If neither names a tiebreak, the position
/// has the draw rule, but takes that of an engine or a book.
#[pyclass(module = "ninefold", from_py_object)]
#[derive(Clone)]
pub struct Position(pub game::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None, *, game = None, tiebreak = None, notation = None))]
    fn new(
        py: Python<'_>,
        text: Option<&Bound<'_, PyAny>>,
        game: Option<&str>,
        tiebreak: Option<&str>,
        notation: Option<&str>,
    ) -> PyResult<Self> {
        let keywords = [("game", game), ("tiebreak", tiebreak), ("notation", notation)];
        let given =
            keywords.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into())));
        let reading = Reading::new(&given.collect::<Vec<_>>()).map_err(value_error)?;
        let position = match text.map(|text| (text, text.extract::<Self>())) {
            None => reading.start(),
            Some((_, Ok(other))) => reading.rules.apply(other.0),
            Some((text, _)) => Ok(reading::read(py, text.extract()?, &reading)?.game.end()),
        };
        position.map(Self).map_err(value_error)
    }

    /// "ultimate" or "classic".
    #[getter]
    fn game(&self) -> String {
        self.0.variant().to_string()
    }

    /// "draw" or "count": what decides an Ultimate game with no line.
    #[getter]
    fn tiebreak(&self) -> String {
        self.0.tiebreak().to_string()
    }

    /// Whether its text or an argument named the tiebreak. If none did, it takes that of an engine or a book.
    #[getter]
    fn names_tiebreak(&self) -> bool {
        self.0.stated_tiebreak().is_some()
    }

    /// Plays a move, given by its name or its index. An illegal move raises `ValueError`, and changes nothing.
    #[pyo3(signature = (value, /))]
    fn play(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.play(moves::in_game(&self.0, value)?).map_err(value_error)
    }

    /// A new position, with the move played.
    #[pyo3(signature = (value, /))]
    fn after(&self, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut next = self.clone();
        next.play(value).map(|()| next)
    }

    /// The legal moves, in alphabetical order: none in a finished game.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        moves::names(py, self.0.legal_moves())
    }

    /// The legal moves, grouped with their mirror images. The empty board has 15 groups.
    fn distinct_moves(&self) -> Vec<Vec<String>> {
        results::distinct_moves(&self.0)
    }

    /// The indices of the legal moves, in ascending order.
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.legal_moves().map(Move::index))
    }

    /// The FEN. It does not hold the tiebreak.
    fn fen(&self) -> String {
        self.0.to_string()
    }

    /// "p1win", "p2win" or "draw", or "none" while the game goes on. X is p1.
    fn result(&self) -> String {
        Outcome::name_or_none(self.0.outcome())
    }

    /// Whether the game has ended.
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// "x" or "o".
    fn to_move(&self) -> String {
        self.0.mover().to_string()
    }

    /// The move number, which starts at 1 and grows after each move of O.
    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    /// The move that led here, where it is known.
    fn last_move(&self) -> Option<String> {
        self.0.last_move().map(|mv| mv.to_string())
    }

    /// The board that the mover is sent to, from 0 in reading order: None on a free move.
    fn target(&self) -> Option<usize> {
        self.0.target()
    }

    /// Whose mark is in a cell: "x", "o" or None.
    #[pyo3(signature = (cell, /))]
    fn mark(&self, cell: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        Ok(self.0.mark(moves::cell(cell)?).map(|player| player.to_string()))
    }

    /// The nine small boards, or the cells of the classic game: each "x", "o", "dead" or "open".
    fn boards(&self) -> [String; 9] {
        self.0.boards().map(|board| board.to_string())
    }

    /// The three of `boards()` that won the game, if a line did.
    fn winning_line(&self) -> Option<[usize; 3]> {
        self.0.winning_line()
    }

    /// The classic policy's move: None in a finished game, and in Ultimate.
    fn classic_policy(&self) -> Option<String> {
        classic_policy(&self.0).map(|mv| mv.to_string())
    }

    /// A 64-bit key that is the same for transpositions.
    fn key(&self) -> u64 {
        self.0.key()
    }

    /// The eight reflections and rotations, the position itself first.
    fn symmetries(&self) -> Vec<Self> {
        Symmetry::all().map(|symmetry| Self(self.0.transformed(symmetry))).collect()
    }

    /// The one of `symmetries()` that stands for them all.
    fn canonical(&self) -> Self {
        Self(self.0.canonical().0)
    }

    /// The number of move sequences of exactly `depth` plies.
    fn perft(&self, py: Python<'_>, depth: i64) -> PyResult<Option<u64>> {
        let depth =
            depth.try_into().map_err(|_| value_error(format!("depth cannot be {depth}")))?;
        let (position, control) = (self.0, ninefold::engine::Control::default());
        interruptible(py, &control, None, |_| {
            position.perft_while(depth, &|| !control.is_stopped())
        })
    }

    /// The observation planes, of shape (8, 9, 9): see `ninefold.planes`.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::planes(py, &[Features::of(&self.0)])?.get_item(0)
    }

    /// Whether each move is legal, by its index: of shape (81,).
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::legal_masks(py, &[Features::of(&self.0)])?.get_item(0)
    }

    /// A position that can be played on without changing this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, position) = (this.py(), this.borrow().0);
        let keywords = PyDict::new(py);
        keywords.set_item("tiebreak", position.stated_tiebreak().map(|rule| rule.to_string()))?;
        let partial = py.import("functools")?.getattr("partial")?;
        let make = partial.call((this.get_type(),), Some(&keywords))?;
        (make, (position.to_string(),)).into_pyobject(py)
    }

    // By FEN, so that a position equals what it prints or pickles as.
    fn __eq__(&self, other: &Self) -> bool {
        self.0.tiebreak() == other.0.tiebreak() && self.fen() == other.fen()
    }

    fn __hash__(&self) -> u64 {
        self.0.key()
    }

    fn __repr__(&self) -> String {
        match self.0.stated_tiebreak() {
            Some(tiebreak) => format!("Position('{}', tiebreak='{tiebreak}')", self.0),
            None => format!("Position('{}')", self.0),
        }
    }

    fn __str__(&self) -> String {
        self.0.diagram()
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("ninefold._svg")?.call_method1("draw", (this,))
    }
}

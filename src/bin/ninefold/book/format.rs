//! A position's moves in a book, as a table or as JSON.

use ninefold::book::{BookMove, Bound};
use ninefold::engine::{Score, Solution, Wdl};
use ninefold::game::{Move, Position, Tiebreak, Variant};
use ninefold::notation::Notation;
use serde::Serialize;

use crate::analysis::text::{joined, letter, or_empty, percentages};
use crate::console::json_line;
use crate::table::table;

/// The moves of a line that a table has room for.
const TABLE_LINE: usize = 12;

#[derive(Serialize)]
struct Json {
    fen: String,
    tiebreak: Tiebreak,
    /// In an export, where `line` begins, unless that is the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    /// In an export, the moves from its root.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    moves: Vec<Row>,
}

/// A [`BookMove`] whose moves are in some notation.
#[derive(Serialize)]
struct Row {
    r#move: String,
    same: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wdl: Option<[u16; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
    positions: Option<u64>,
}

/// A line of JSON, with its moves in this notation. `path` is an export's root, and the moves from there.
pub fn json(
    position: &Position,
    path: Option<(&Position, &[Move])>,
    rows: &[BookMove],
    notation: Notation,
) -> String {
    let word = |&mv: &Move| notation.write(mv, Variant::Ultimate);
    let words = |moves: &[Move]| moves.iter().map(word).collect::<Vec<_>>();
    let row = |row: &BookMove| {
        let BookMove { score, wdl, solution, bound, positions, .. } = *row;
        let (same, pv) = (words(&row.same), words(&row.pv));
        let wdl = wdl.map(|Wdl { win, draw, loss }| [win, draw, loss]);
        Row { r#move: word(&row.mv), same, score, wdl, pv, solution, bound, positions }
    };
    let moves = rows.iter().map(row).collect();
    let (fen, tiebreak) = (position.to_string(), position.tiebreak());
    let (root, line) = path.unzip();
    let root = root.filter(|root| root.mark_count() > 0).map(Position::to_string);
    json_line(&Json { fen, tiebreak, root, line: line.map(words), moves })
}

/// A heading, and a row for each move.
pub fn text(position: &Position, rows: &[BookMove]) -> String {
    let titles = ["move", "<same", "score", "win", "draw", "loss", "<proven", "positions", "<line"];
    let (mover, tiebreak) = (letter(position.mover()), position.tiebreak());
    format!("{position}\n{mover} to move, under the {tiebreak} rule\n\n")
        + &table(&titles, rows.iter().map(cells))
}

fn cells(row: &BookMove) -> Vec<String> {
    let score = row.score.map(|score| match score {
        Score::Centipawns(value) => format!("{value:+}"),
        Score::Mate(moves) => format!("#{moves}"),
    });
    let [win, draw, loss] = row.wdl.map(percentages).unwrap_or_default();
    let proven = row.solution.map(|solution| match row.bound {
        Some(Bound::Lower) => format!("{solution} or better"),
        Some(Bound::Upper) => format!("{solution} or worse"),
        None => solution.to_string(),
    });
    let (mv, same, positions) = (row.mv.to_string(), joined(&row.same), or_empty(row.positions));
    let line = joined(&row.pv[..row.pv.len().min(TABLE_LINE)]);
    vec![mv, same, or_empty(score), win, draw, loss, or_empty(proven), positions, line]
}

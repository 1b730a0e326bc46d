//! Answers as JSON Lines, CSV or a table.

use std::fmt::Write;

use ninefold::engine::{Line, Score, Solution};
use ninefold::game::{Move, Outcome, Tiebreak};
use ninefold::text::printable;
use serde::Serialize;

use super::Failure;
use super::answer::{Answer, Finding, Origin};
use super::text::{cell, id_text, joined, or_empty, percentages};
use crate::console::json_line;

const CSV_COLUMNS: [&str; 18] = [
    "line", "id", "ply", "fen", "multipv", "bestmove", "cp", "mate", "win", "draw", "loss", "pv",
    "depth", "nodes", "result", "solution", "error", "tiebreak",
];
const TABLE_COLUMNS: [&str; 8] = ["best", "score", "win", "draw", "loss", "depth", "nodes", "pv"];
/// The moves of a principal variation that a table has room for.
const TABLE_PV: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One JSON object for each position
    #[value(alias = "json")]
    Jsonl,
    /// For spreadsheets
    Csv,
    /// For people
    Table,
}

/// A format, with the columns that only some runs have.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: Format,
    /// CSV then has the path to a position in a variation.
    pub each_move: bool,
    /// CSV and the table then have MCTS's visits.
    pub visits: bool,
}

impl Layout {
    /// What comes before the first answer.
    pub fn heading(self) -> String {
        let (moves, visits) = (self.each_move.then_some("moves"), self.visits.then_some("visits"));
        match self.format {
            Format::Jsonl => String::new(),
            Format::Csv => {
                CSV_COLUMNS.into_iter().chain(moves).chain(visits).collect::<Vec<_>>().join(",")
                    + "\n"
            }
            Format::Table => {
                table_start(["line", "ply", "id"]) + &table_rest(TABLE_COLUMNS, visits)
            }
        }
    }

    /// An answer's lines of text.
    pub fn render(self, answer: &Answer) -> String {
        match self.format {
            Format::Jsonl => json(answer),
            Format::Csv => csv(answer, self).expect("writing to memory cannot fail"),
            Format::Table => table(answer, self.visits),
        }
    }
}

impl Finding {
    fn result(&self) -> String {
        Outcome::name_or_none(self.position.outcome())
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    origin: &'a Origin,
    fen: String,
    tiebreak: Tiebreak,
    #[serde(flatten)]
    best: JsonLine<'a>,
    depth: u32,
    nodes: u64,
    result: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<JsonLine<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Solution>,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    bestmove: Option<Move>,
    score: Score,
    wdl: [u16; 3],
    pv: &'a [Move],
    #[serde(skip_serializing_if = "Option::is_none")]
    visits: Option<u64>,
}

fn json(Answer { origin, finding }: &Answer) -> String {
    let finding @ Finding { position, report, lists_lines, .. } = match finding {
        Ok(finding) => finding,
        Err(error) => return json_line(&Failure { origin, error: error.clone() }),
    };
    let lines = report.lines.iter().filter(|line| !line.pv.is_empty()).map(JsonLine::new);
    json_line(&Json {
        origin,
        fen: position.to_string(),
        tiebreak: position.tiebreak(),
        best: JsonLine::new(&report.lines[0]),
        depth: report.depth,
        nodes: report.nodes,
        result: finding.result(),
        lines: lists_lines.then(|| lines.collect()),
        solution: report.solution,
    })
}

impl<'a> JsonLine<'a> {
    fn new(Line { score, wdl, pv, visits, .. }: &'a Line) -> Self {
        let (bestmove, wdl) = (pv.first().copied(), [wdl.win, wdl.draw, wdl.loss]);
        Self { bestmove, score: *score, wdl, pv, visits: *visits }
    }
}

/// A row for each line of the search.
fn csv(Answer { origin, finding }: &Answer, layout: Layout) -> anyhow::Result<String> {
    let id = origin.id.as_ref().map(|id| cell(&id_text(id)));
    let start = [origin.line.to_string(), or_empty(id), or_empty(origin.ply)];
    let moves = layout.each_move.then(|| joined(origin.moves.as_deref().unwrap_or_default()));
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    match finding {
        Ok(finding @ Finding { position, report, .. }) => {
            for (rank, Line { score, wdl, pv, visits, .. }) in (1..).zip(&report.lines) {
                let (cp, mate) = match score {
                    Score::Centipawns(value) => (Some(value), None),
                    Score::Mate(moves) => (None, Some(moves)),
                };
                let rest = [
                    position.to_string(),
                    rank.to_string(),
                    or_empty(pv.first()),
                    or_empty(cp),
                    or_empty(mate),
                    wdl.win.to_string(),
                    wdl.draw.to_string(),
                    wdl.loss.to_string(),
                    joined(pv),
                    report.depth.to_string(),
                    report.nodes.to_string(),
                    finding.result(),
                    or_empty(report.solution),
                    String::new(),
                    position.tiebreak().to_string(),
                ];
                let visits = layout.visits.then(|| or_empty(*visits));
                writer.write_record(start.iter().chain(&rest).chain(&moves).chain(&visits))?;
            }
        }
        Err(error) => {
            let visits = layout.visits.then(String::new);
            let columns = CSV_COLUMNS[start.len()..].iter();
            let rest = columns.map(|&name| or_empty((name == "error").then(|| cell(error))));
            writer.write_record(start.into_iter().chain(rest).chain(moves).chain(visits))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn table(Answer { origin, finding }: &Answer, has_visits: bool) -> String {
    let Origin { line, id, ply, moves } = origin;
    let id = printable(&or_empty(id.as_ref().map(id_text)));
    let mut text = table_start([&line.to_string(), &or_empty(*ply), &id]);
    if let Some(moves) = moves {
        write!(text, "in the variation {}\n{}", joined(moves), table_start([""; 3])).ok();
    }
    let Finding { position, report, is_folded, .. } = match finding {
        Ok(finding) if finding.position.outcome().is_none() => finding,
        Ok(finding) => return format!("{text}game over: {}\n", finding.result()),
        Err(error) => return format!("{text}error: {}\n", printable(error)),
    };
    for (rank, Line { score, wdl, pv, visits, .. }) in report.lines.iter().enumerate() {
        let score = match (report.solution, score) {
            (Some(_), Score::Mate(1..)) => Solution::Win.to_string(),
            (Some(_), Score::Mate(_)) => Solution::Loss.to_string(),
            (Some(Solution::Unknown), _) if rank == 0 || wdl.draw < 1000 => {
                Solution::Unknown.to_string()
            }
            (Some(_), _) => Solution::Draw.to_string(),
            (None, Score::Centipawns(value)) => format!("{value:+}"),
            (None, Score::Mate(moves)) => format!("mate {moves}"),
        };
        let [win, draw, loss] = percentages(*wdl);
        let (depth, nodes) = (report.depth.to_string(), report.nodes.to_string());
        let folded = pv.first().filter(|_| *is_folded);
        let images = folded.map_or(Vec::new(), |&best| position.mirror_images(best));
        let (best, mut pv) = (or_empty(pv.first()), joined(&pv[..pv.len().min(TABLE_PV)]));
        if !images.is_empty() {
            write!(pv, "  ({best} = {})", joined(&images)).ok();
        }
        let visits = has_visits.then(|| or_empty(*visits));
        if rank > 0 {
            text += &table_start([""; 3]);
        }
        let cells = [&best, &score, &win, &draw, &loss, &depth, &nodes, &pv];
        text += &table_rest(cells.map(String::as_str), visits.as_deref());
    }
    text
}

fn table_start([line, ply, id]: [&str; 3]) -> String {
    format!("{line:>5} {ply:>3}  {id:<12} ")
}

fn table_rest(cells: [&str; 8], visits: Option<&str>) -> String {
    let [best, score, win, draw, loss, depth, nodes, pv] = cells;
    let visits = or_empty(visits.map(|visits| format!(" {visits:>9}")));
    format!(
        "{best:<4} {score:>8} {win:>4} {draw:>4} {loss:>4} {depth:>5} {nodes:>9}{visits}  {pv}\n"
    )
}

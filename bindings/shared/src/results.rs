//! The library's results as JSON, with keys in snake case.

use std::collections::BTreeSet;

use ninefold::book::BookMove;
use ninefold::engine::{Evaluation, Line, OptionKind, OptionSpec, Options, Report, Score};
use ninefold::game::{Move, Position};
use serde_json::{Map, Value, json};

/// A search's report. Its time is in milliseconds.
pub fn report(report: &Report) -> Value {
    let line = |line: &Line| {
        let mut fields = json!(line);
        fields["score"] = score(line.score);
        fields
    };
    let best = report.lines.first();
    json!({
        "best_move": report.best_move(),
        "ponder_move": report.ponder_move(),
        "score": best.map(|line| score(line.score)),
        "wdl": best.map(|line| line.wdl),
        "pv": best.map_or(&[][..], |line| &line.pv),
        "lines": report.lines.iter().map(line).collect::<Value>(),
        "visits": by_move(&report.visits),
        "depth": report.depth,
        "seldepth": report.seldepth,
        "nodes": report.nodes,
        "nps": report.nodes_per_second(),
        "time": report.time.as_secs_f64() * 1000.0,
        "solution": report.solution,
    })
}

/// The network's value and policy.
pub fn evaluation(evaluation: &Evaluation) -> Value {
    json!({
        "score": score(evaluation.score),
        "wdl": evaluation.wdl,
        "policy": by_move(&evaluation.policy),
    })
}

/// A book's moves. Each has every field: those that its kind of book lacks are null or empty.
pub fn book_moves(moves: &[BookMove]) -> Value {
    let describe = |row: &BookMove| {
        json!({
            "move": row.mv,
            "same": row.same,
            "score": row.score.map(score),
            "wdl": row.wdl,
            "pv": row.pv,
            "positions": row.positions,
            "solution": row.solution,
            "bound": row.bound,
        })
    };
    moves.iter().map(describe).collect()
}

/// The legal moves, grouped with their mirror images, in alphabetical order.
pub fn distinct_moves(position: &Position) -> Vec<Vec<String>> {
    let group = |mv| {
        let images = position.mirror_images(mv).into_iter().chain([mv]);
        images.map(|image| image.to_string()).collect::<BTreeSet<_>>().into_iter().collect()
    };
    position.legal_moves().map(group).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Every option: its name, what it takes, and its value in `options` as text.
pub fn options(options: &Options) -> Value {
    let describe = |option: &OptionSpec| {
        let mut fields = match option.kind {
            OptionKind::Combo(choices) => json!({ "kind": "combo", "choices": choices }),
            OptionKind::Spin { min, max } => json!({ "kind": "spin", "min": min, "max": max }),
            OptionKind::Check => json!({ "kind": "check" }),
            _ => json!({ "kind": "path" }),
        };
        fields["name"] = option.flag.replace('-', "_").into();
        fields["help"] = option.help.into();
        fields["value"] = option.value(options).into();
        fields
    };
    OptionSpec::ALL.iter().map(describe).collect()
}

fn by_move<T: Copy + Into<Value>>(values: &[(Move, T)]) -> Map<String, Value> {
    values.iter().map(|&(mv, value)| (mv.to_string(), value.into())).collect()
}

fn score(score: Score) -> Value {
    let (cp, mate) = match score {
        Score::Centipawns(cp) => (Some(cp), None),
        Score::Mate(moves) => (None, Some(moves)),
    };
    json!({ "cp": cp, "mate": mate, "expected": score.expected() })
}

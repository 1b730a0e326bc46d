//! The tree of jobs, and its folder.

use std::collections::HashSet;
use std::fs;

use ninefold::engine::{Engine, Limits, Options};
use ninefold::game::{Position, Tiebreak, Variant};
use serde_json::json;

use super::{SMALL_JOBS, WON, prove, verify};
use crate::matches::Folder;

fn solution(engine: &mut Engine, position: Position, limits: Limits) -> String {
    engine.set_position(position);
    engine.search(&limits.solve()).unwrap().solution.unwrap().to_string()
}

#[test]
fn each_value_is_the_solvers_and_its_certificate_holds() {
    let mut seen = HashSet::new();
    for (game, tiebreak) in (0..).zip([Tiebreak::Draw, Tiebreak::Count].repeat(8)) {
        let mut engine = Engine::new(Options::for_rules(Variant::Ultimate, tiebreak)).unwrap();
        engine.play(engine.position().moves()[5 * game]).unwrap();
        // The last games are played to their end.
        for ply in 0..if game < 14 { 40 + game % 2 } else { 81 } {
            // Equal players seldom lose, so in two games of three one side hardly searches.
            let limits = Limits::default().nodes(if game % 3 == ply % 2 { 10 } else { 300 });
            let Some(mv) = engine.search(&limits).unwrap().best_move() else {
                break;
            };
            engine.play(mv).unwrap();
        }
        let (position, folder) = (*engine.position(), Folder::new());
        let value = solution(&mut engine, position, Limits::default());
        let fen = position.to_string();
        let proof = prove(&folder, &fen, &format!("{SMALL_JOBS} --tiebreak {tiebreak} -j2")).json();
        assert_eq!(proof["solution"], value, "{position}");
        assert_eq!(proof["bestmove"].is_null(), position.outcome().is_some());
        if let Some(best) = proof["bestmove"].as_str() {
            let only_best = Limits::default().search_moves([best.parse().unwrap()]);
            assert_eq!(solution(&mut engine, position, only_best), value);
        }
        let verdict = verify(&folder.bytes(proof["certificate"].as_str().unwrap())).json();
        assert_eq!(verdict, json!({ "fen": fen, "tiebreak": tiebreak, "solution": value }));
        seen.insert(value);
    }
    assert_eq!(seen.len(), 3, "{seen:?}");
}

#[test]
fn a_cut_or_damaged_journal_loses_only_those_jobs() {
    let folder = Folder::new();
    let whole = prove(&folder, WON, SMALL_JOBS).json();
    assert_eq!([&whole["solution"], &whole["bestmove"]], ["win", "h3"]);
    let journal = folder.bytes("journal");
    assert_eq!(prove(&folder, WON, SMALL_JOBS).json(), whole);

    let lines: Vec<_> = journal.split_inclusive(|&byte| byte == b'\n').collect();
    let kept = lines[..lines.len() / 2].concat();
    let mut damaged = journal.clone();
    damaged[kept.len() + 20] ^= 1;
    for (bytes, kept_bytes, warns) in [
        (&journal[..kept.len() + 9], kept.len(), false),
        (&journal[..9], 9, false),
        (&damaged, damaged.len(), true),
    ] {
        folder.write("journal", bytes);
        folder.write("certificate", "ninefold-cert");
        let done = prove(&folder, WON, SMALL_JOBS);
        assert_eq!(done.json()["bestmove"], "h3");
        assert_eq!(done.stderr.contains("damaged"), warns);
        assert!(folder.bytes("journal").starts_with(&bytes[..kept_bytes]));
        assert_eq!(verify(&folder.bytes("certificate")).json()["solution"], "win");
    }
}

#[test]
fn a_folder_of_other_work_is_left_alone() {
    let folder = Folder::new();
    prove(&folder, WON, SMALL_JOBS).json();
    let (before, cause) =
        (folder.bytes("certificate"), format!("the proof of {WON} under the draw rule"));
    for has_journal in [true, false] {
        prove(&folder, "e5", SMALL_JOBS).assert_refused(1, &cause);
        prove(&folder, WON, &format!("{SMALL_JOBS} --tiebreak=count")).assert_refused(1, &cause);
        assert_eq!(fs::remove_file(folder.path("journal")).is_ok(), has_journal);
    }
    assert_eq!(folder.bytes("certificate"), before);
    prove(&folder, WON, SMALL_JOBS).json();
    fs::remove_file(folder.path("certificate")).unwrap();
    prove(&folder, "e5", SMALL_JOBS).assert_refused(1, "the proof of");
    for name in ["certificate", "journal"] {
        folder.write(name, "notes");
        prove(&folder, WON, SMALL_JOBS).assert_refused(1, "is left as it is");
        assert_eq!(folder.bytes(name), b"notes");
        fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn a_wrong_position_or_a_flag_of_the_other_mode_is_refused() {
    for (position, flags, cause) in [
        ("e5 a1", "--out=.", "a1"),
        ("3/1x1/3 o", "--out=.", "classic"),
        (WON, "--estimate --delegate", "cannot be used with"),
        (WON, "--out=. --samples=5", "cannot be used with"),
        (WON, "--out=. --seed=3", "cannot be used with"),
    ] {
        prove(&Folder::new(), position, flags).assert_refused(2, cause);
    }
}

#[test]
fn an_estimate_is_near_the_proofs_cost() {
    // One job refutes each of its six moves, so the network's choice of moves plays no part.
    let lost = "o3oo3/3x1xox1/1xx2x3/oxx1x1xo1/1xooxx1o1/o2o1o1o1/7o1/o2x1xxo1/xx1oo4 x 19 a4";
    let nodes = |flags| {
        prove(&Folder::new(), lost, &format!("--job-nodes=12000 {flags}")).json()["nodes"].take()
    };
    let (estimate, nodes) = (nodes("--estimate --samples=200"), nodes("--out=.").as_f64().unwrap());
    let [low, mean, high] = ["low", "mean", "high"].map(|field| estimate[field].as_f64().unwrap());
    assert!(low < mean && mean < high);
    assert!((0.8..1.25).contains(&(mean / nodes)), "{mean} for {nodes}");
}

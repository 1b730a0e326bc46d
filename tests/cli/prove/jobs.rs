//! The tree of jobs, and its folder.

use std::collections::HashSet;
use std::fs;

use ninefold::engine::{Engine, Limits, Options};
use ninefold::game::{Position, Tiebreak, Variant};

use super::{WON, attempt, json, refusal, verify};
use crate::common::ugi::ninefold;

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
        for _ in 0..if game < 14 { 40 + game % 2 } else { 81 } {
            let Some(mv) = engine.search(&Limits::default().nodes(300)).unwrap().best_move() else {
                break;
            };
            engine.play(mv).unwrap();
        }
        let (position, folder) = (*engine.position(), tempfile::tempdir().unwrap());
        let value = solution(&mut engine, position, Limits::default());
        let proof = json(&attempt(
            &position.to_string(),
            folder.path(),
            &["--tiebreak", &tiebreak.to_string(), "-j2"],
        ));
        assert_eq!(proof["solution"], value, "{position}");
        assert_eq!(proof["bestmove"].is_null(), position.outcome().is_some());
        if let Some(best) = proof["bestmove"].as_str() {
            assert_eq!(
                solution(
                    &mut engine,
                    position,
                    Limits::default().search_moves([best.parse().unwrap()])
                ),
                value
            );
        }
        let verdict = json(&verify(proof["certificate"].as_str().unwrap().as_ref()));
        assert_eq!(
            verdict,
            serde_json::json!({ "fen": position.to_string(), "tiebreak": tiebreak, "solution": value })
        );
        seen.insert(value);
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_cut_or_damaged_journal_loses_only_those_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let whole = json(&attempt(WON, folder.path(), &[]));
    assert_eq!([&whole["solution"], &whole["bestmove"]], ["win", "h3"]);
    let path = folder.path().join("journal");
    let journal = fs::read(&path).unwrap();
    assert_eq!(json(&attempt(WON, folder.path(), &[])), whole);

    let lines: Vec<_> = journal.split_inclusive(|&byte| byte == b'\n').collect();
    let kept = lines[..lines.len() / 2].concat();
    let mut damaged = journal.clone();
    damaged[kept.len() + 20] ^= 1;
    for (bytes, kept_bytes, warns) in [
        (&journal[..kept.len() + 9], kept.len(), false),
        (&journal[..9], 9, false),
        (&damaged, damaged.len(), true),
    ] {
        fs::write(&path, bytes).unwrap();
        fs::write(folder.path().join("certificate"), "ninefold-cert").unwrap();
        let output = attempt(WON, folder.path(), &[]);
        assert_eq!(json(&output)["bestmove"], "h3");
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("damaged"), warns);
        assert!(fs::read(&path).unwrap().starts_with(&bytes[..kept_bytes]));
        assert_eq!(json(&verify(&folder.path().join("certificate")))["solution"], "win");
    }
}

#[test]
fn a_folder_of_other_work_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    json(&attempt(WON, folder.path(), &[]));
    let before = fs::read(folder.path().join("certificate")).unwrap();
    for has_journal in [true, false] {
        for (position, flags) in [("e5", &[][..]), (WON, &["--tiebreak=count"])] {
            let cause = refusal(&attempt(position, folder.path(), flags));
            assert!(cause.contains(&format!("the proof of {WON} under the draw rule")), "{cause}");
        }
        assert_eq!(fs::remove_file(folder.path().join("journal")).is_ok(), has_journal);
    }
    assert_eq!(fs::read(folder.path().join("certificate")).unwrap(), before);
    json(&attempt(WON, folder.path(), &[]));
    fs::remove_file(folder.path().join("certificate")).unwrap();
    assert!(refusal(&attempt("e5", folder.path(), &[])).contains("the proof of"));
    for name in ["certificate", "journal"] {
        fs::write(folder.path().join(name), "notes").unwrap();
        assert!(refusal(&attempt(WON, folder.path(), &[])).contains("is left as it is"));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"notes");
        fs::remove_file(folder.path().join(name)).unwrap();
    }
}

#[test]
fn a_wrong_position_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (position, cause) in [("e5 a1", "a1"), ("3/1x1/3 o", "classic")] {
        let output = attempt(position, folder.path(), &[]);
        assert!(refusal(&output).contains(cause) && output.status.code() == Some(2));
    }
}

#[test]
fn a_flag_of_the_other_mode_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let estimate = ninefold(&["prove", WON, "--estimate", "--delegate"]).output().unwrap();
    let proofs = ["--samples=5", "--seed=3"].map(|flag| attempt(WON, folder.path(), &[flag]));
    for output in proofs.iter().chain([&estimate]) {
        assert!(refusal(output).contains("cannot be used with"), "{output:?}");
    }
}

#[test]
fn an_estimate_is_near_the_proofs_cost() {
    let prove = || ninefold(&["prove", WON, "--json", "--hash=16", "--job-nodes=60000"]);
    let estimate = json(&prove().args(["--estimate", "--samples=200"]).output().unwrap());
    let [low, mean, high] =
        ["low", "mean", "high"].map(|field| estimate["nodes"][field].as_f64().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let proof = json(&prove().arg("--out").arg(folder.path()).output().unwrap());
    let nodes = proof["nodes"].as_f64().unwrap();
    assert!(low < mean && mean < high);
    assert!((0.1..10.0).contains(&(mean / nodes)), "{mean} for {nodes}");
}

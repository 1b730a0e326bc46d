//! `ninefold check`, on engines with faults of protocol. `test_bot_guide.py` has those of the rules.

use serde_json::Value;

use super::{Folder, list};

/// So long that a busy machine fails no working engine.
const LENIENT: &str = "--margin 20000";

/// `engine` is ninefold, and `edit` passes each line through the arms of a `case`.
const FILTERS: &str = r#"ninefold=$1
engine() { "$ninefold" --hash 1 "$@"; }
edit() { while read -r line; do eval "case \$line in $1 esac"; echo "$line"; done; }"#;

/// Runs ninefold behind a filter on its input or its output. `check` is the status and the name of a finding.
fn assert_finds(script: &str, flags: &str, check: &str, detail: &str) {
    let folder = Folder::new();
    folder.write("faulty.sh", format!("{FILTERS}\n{script}\n"));
    let words = format!("check --json --engine cmd=sh arg=faulty.sh arg=NINEFOLD {flags}");
    let output = folder.command(&words).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = list(&result["checks"]);
    assert_eq!(output.status.success(), checks.iter().all(|check| check["status"] != "fail"));
    let (status, name) = check.split_once(' ').unwrap();
    let found = checks.iter().find(|check| check["name"] == name).expect(name);
    assert!(found["status"] == status && found["advice"].is_string(), "{result}");
    assert!(found["detail"].as_str().unwrap().contains(detail), "{result}");
}

#[test]
fn ninefold_passes_every_check() {
    for engine in
        ["option.Hash=1", "option.Hash=1 --game classic", "proto=codingame --game classic"]
    {
        let result = Folder::new().json(&format!("check --nodes 50 {LENIENT} --engine {engine}"));
        assert!(list(&result["checks"]).iter().all(|check| check["status"] == "pass"), "{result}");
        assert_eq!(result["passed"], true);
    }
}

#[test]
fn a_handshake_that_fails_is_explained() {
    assert_finds("edit 'ugi) continue;;' | engine", "", "fail start", "UCI's words only");
    assert_finds("out=$(engine); echo \"$out\"", "", "fail start", "does not flush");
    assert_finds("sleep 1.2; engine", "nodes=1 --game classic", "warn start", "a slow start");
    assert_finds("echo no weights >&2; exit 3", "", "fail start", "no weights");
}

#[test]
fn a_search_that_misbehaves_is_explained() {
    let always_b2 = "engine | edit 'bestmove*) line=\"bestmove b2\";;'";
    for (script, check, detail) in [
        ("engine | edit 'bestmove*) echo \"$line\";;'", "fail bestmove", "twice"),
        ("edit '\"go movetime 250\") sleep 1.3;;' | engine", "fail movetime", "overruns"),
        ("edit '\"go p1time\"*) sleep 1.3;;' | engine", "fail clock", "UCI's words only"),
        (always_b2, "fail legal moves", "the cell is taken"),
    ] {
        assert_finds(script, "nodes=1 --game classic --margin 1000", check, detail);
    }
    assert_finds("edit 'stop) continue;;' | engine", "nodes=1", "warn stop", "ignores stop");
}

#[test]
fn a_move_that_stays_in_the_buffer_is_explained() {
    let hold = "engine | edit 'bestmove*) held=$line; continue;; readyok) echo \"$held\"; held=;;'";
    assert_finds(hold, "nodes=1", "fail bestmove", "does not flush");
}

#[test]
fn a_codingame_bot_is_held_to_its_protocol_and_its_time() {
    let (bot, flags) =
        ("\"$ninefold\" codingame --game classic --nodes 1", "proto=codingame --game classic");
    assert_finds(&format!("{bot} | edit '*) sleep 0.15;;'"), flags, "fail later turns", "overruns");
    assert_finds(&format!("{bot} | edit '*) echo thinking;;'"), flags, "fail answers", "thinking");
    assert_finds(&format!("out=$({bot}); echo \"$out\""), flags, "fail answers", "does not flush");
}

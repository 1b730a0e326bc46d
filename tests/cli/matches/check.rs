//! `ninefold check`, on engines with faults of protocol. `test_bot_guide.py` has those of the rules.

use serde_json::Value;

use super::Folder;

/// So long that a busy machine fails no working engine.
const LENIENT: &str = "--margin 20000";

/// The status, the name and the detail of each check that fails or warns. Only a failure gives the exit status 1.
fn findings(folder: &Folder, engine: &str) -> Vec<String> {
    let output = folder.command(&format!("check --json --engine {engine}")).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = result["checks"].as_array().unwrap();
    assert_eq!(output.status.success(), checks.iter().all(|check| check["status"] != "fail"));
    let advised = checks.iter().filter(|check| check["advice"].is_string());
    advised
        .map(|check| {
            format!("{} {}: {}", check["status"], check["name"], check["detail"]).replace('"', "")
        })
        .collect()
}

/// Runs ninefold behind a filter on its input or its output.
fn assert_finds(script: &str, flags: &str, check: &str, detail: &str) {
    let folder = Folder::new();
    let edit =
        r#"edit() { while read -r line; do eval "case \$line in $1 esac"; echo "$line"; done; }"#;
    folder.write(
        "faulty.sh",
        format!("{edit}\nengine() {{ \"$ninefold\" --hash 1 \"$@\"; }}\nninefold=$1\n{script}\n"),
    );
    let found = findings(&folder, &format!("cmd=sh arg=faulty.sh arg=NINEFOLD {flags}"));
    assert!(found.iter().any(|line| line.starts_with(check) && line.contains(detail)), "{found:?}");
}

#[test]
fn ninefold_passes_every_check() {
    for engine in
        ["option.Hash=1", "option.Hash=1 --game classic", "proto=codingame --game classic"]
    {
        let result = Folder::new().json(&format!("check --nodes 50 {LENIENT} --engine {engine}"));
        let checks = result["checks"].as_array().unwrap();
        assert!(
            result["passed"] == true && checks.iter().all(|check| check["status"] == "pass"),
            "{result}"
        );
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
    let flags = "nodes=1 --game classic --margin 1000";
    assert_finds("engine | edit 'bestmove*) echo \"$line\";;'", flags, "fail bestmove", "twice");
    assert_finds("edit 'stop) continue;;' | engine", "nodes=1", "warn stop", "ignores stop");
    assert_finds(
        "edit '\"go movetime 250\") sleep 1.3;;' | engine",
        flags,
        "fail movetime",
        "overruns",
    );
    assert_finds(
        "edit '\"go p1time\"*) sleep 1.3;;' | engine",
        flags,
        "fail clock",
        "UCI's words only",
    );
    assert_finds(
        "engine | edit 'bestmove*) line=\"bestmove b2\";;'",
        flags,
        "fail legal moves",
        "the cell is taken",
    );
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

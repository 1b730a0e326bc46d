//! `ninefold check`, on engines with faults of protocol. `test_bot_guide.py` has those of the rules.

use serde_json::Value;

use super::Folder;

/// So long that a busy machine fails no sound engine.
const LENIENT: &str = "--margin 20000";

/// The name and the detail of each check that fails.
fn failures(folder: &Folder, engine: &str) -> Vec<String> {
    let (stdout, _) = folder.run(&format!("check --json --engine {engine}"), 1);
    let result: Value = serde_json::from_str(&stdout).unwrap();
    let failed =
        result["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "fail");
    failed
        .inspect(|check| assert!(check["advice"].is_string()))
        .map(|check| format!("{}: {}", check["name"], check["detail"]))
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
    let found = failures(&folder, &format!("cmd=sh arg=faulty.sh arg=NINEFOLD {flags}"));
    assert!(
        found.iter().any(|line| line.starts_with(&format!("\"{check}\"")) && line.contains(detail)),
        "{found:?}"
    );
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
    assert_finds("edit 'ugi) continue;;' | engine", "", "start", "UCI's words only");
    assert_finds("out=$(engine); echo \"$out\"", "", "start", "does not flush");
    assert_finds("sleep 1.2; engine", "nodes=1 --game classic", "start", "a slow start");
    assert_finds("echo no weights >&2; exit 3", "", "start", "no weights");
}

#[test]
fn a_search_that_misbehaves_is_explained() {
    let flags = "nodes=1 --game classic --margin 1000";
    assert_finds("engine | edit 'bestmove*) echo \"$line\";;'", flags, "bestmove", "twice");
    assert_finds("edit 'stop) continue;;' | engine", "nodes=1", "stop", "ignores stop");
    assert_finds("edit '\"go movetime 250\") sleep 1.3;;' | engine", flags, "movetime", "overruns");
    assert_finds("edit '\"go p1time\"*) sleep 1.3;;' | engine", flags, "clock", "UCI's words only");
    assert_finds(
        "engine | edit 'bestmove*) line=\"bestmove b2\";;'",
        flags,
        "legal moves",
        "the cell is taken",
    );
}

#[test]
fn a_move_that_stays_in_the_buffer_is_explained() {
    let hold = "engine | edit 'bestmove*) held=$line; continue;; readyok) echo \"$held\"; held=;;'";
    assert_finds(hold, "nodes=1", "bestmove", "does not flush");
}

#[test]
fn a_codingame_bot_is_held_to_its_protocol_and_its_time() {
    let (bot, flags) =
        ("\"$ninefold\" codingame --game classic --nodes 1", "proto=codingame --game classic");
    assert_finds(&format!("{bot} | edit '*) sleep 0.15;;'"), flags, "later turns", "overruns");
    assert_finds(&format!("{bot} | edit '*) echo thinking;;'"), flags, "answers", "thinking");
    assert_finds(&format!("out=$({bot}); echo \"$out\""), flags, "answers", "does not flush");
}

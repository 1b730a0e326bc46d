//! Engines that misbehave.

use super::signals::assert_engines_end;
use super::{DUEL, Folder, NINEFOLD, scripted};

/// Plays a pair that the scripted engine must lose, and gives what was kept of its stderr.
fn assert_forfeits(mode: &str, limit: &str, reason: &str, detail: &str) -> String {
    let folder = Folder::new();
    let result = folder.json(&scripted(mode, &format!("{limit} --games 2 --out j")));
    let games = folder.games("j");
    for (game, winner) in games.iter().zip(["p1win", "p2win"]) {
        assert!(game["result"] == winner && game["reason"] == reason, "{game}");
        assert!(game["detail"].as_str().unwrap().contains(detail), "{game}");
    }
    assert_eq!(result["engines"][1]["forfeits"][reason], 2, "{result}");
    assert!(result["pairs"][0]["elo"].is_null() && result["pairs"][0]["wins"] == 2);
    assert_eq!(folder.json("report j"), result);
    assert!(assert_engines_end(&folder) >= 2, "the engine was not restarted");
    games[1]["stderr"].as_str().unwrap().into()
}

#[test]
fn an_illegal_move_loses() {
    let stderr = assert_forfeits("illegal", "--nodes 1", "illegal", "'z9' is not a move");
    assert_eq!(stderr, "my mistake");
    assert_forfeits("taken", "--nodes 1", "illegal", "the cell is taken");
    assert_forfeits("twice", "--nodes 1", "illegal", "sent bestmove twice");
    assert_forfeits("twice-late", "--nodes 1", "illegal", "bestmove twice");
    assert_forfeits("garbage", "--nodes 1", "illegal", "is not a move");
}

#[test]
fn a_crash_loses() {
    assert_eq!(assert_forfeits("crash", "--nodes 1", "crash", "exit status: 3"), "out of cheese");
    assert_forfeits("segfault", "--nodes 1", "crash", "SIGSEGV");
    assert_forfeits("half-line", "--nodes 1", "crash", "SIGSEGV");
    assert_forfeits("mute", "--nodes 1", "crash", "closed its output");
    assert_forfeits("orphan", "--nodes 1", "crash", "exit status: 0");
}

#[test]
fn a_hang_or_an_overrun_loses() {
    assert_forfeits("hang", "--movetime 20 --margin 30", "time", "50 ms");
    #[cfg(target_os = "linux")]
    assert_forfeits("detach", "--movetime 300", "time", "400 ms");
    assert_forfeits("babble", "--movetime 20 --margin 30", "time", "within 50 ms");
    assert_forfeits("hang", "--tc 0.02+5", "time", "120 ms");
    // No one move overruns, but together they do.
    assert_forfeits("slow", "--tc 0.7", "time", " ms");
}

#[test]
fn a_search_by_nodes_has_the_timeout() {
    let folder = Folder::new();
    let words = scripted("hang", "--nodes 1 --timeout 0.2 --games 2 --out j");
    folder.json(&words.replace("depth=1", "movetime=1 --margin 60000"));
    assert!(folder.games("j").iter().all(|game| game["detail"] == "gave no move within 200 ms"));
}

#[test]
fn a_flood_loses() {
    assert_forfeits("flood", "--nodes 1", "time", "flooded its output: more than 16 MiB");
    assert_forfeits("endless-line", "--nodes 1", "time", "flooded its output: a line");
    let tail = assert_forfeits("stderr-flood", "--movetime 500", "time", "no move");
    assert!(tail.len() <= 2000 && tail.contains("again and again"));
}

#[test]
fn an_engine_that_is_only_odd_loses_nothing_by_it() {
    for mode in ["chatty", "one-game", "stubborn"] {
        let folder = Folder::new();
        folder.json(&scripted(mode, "arg=classic --game classic --nodes 1 --games 2 --out j"));
        assert!(folder.games("j").iter().all(|game| game.get("detail").is_none()), "{mode}");
        assert_engines_end(&folder);
    }
}

#[test]
fn an_engine_that_cannot_play_stops_the_match_before_it_begins() {
    let folder = Folder::new();
    let second = |engine| format!("match --engine --engine {engine}");
    for (words, cause) in [
        (scripted("stillborn", ""), "cannot load the weights"),
        (scripted("stillborn", ""), "give proto=codingame"),
        (second("cmd=false proto=codingame"), "exit status: 1"),
        (scripted("fine", "option.Speed=3"), "it has no option 'Speed' (it offers Style)"),
        (scripted("fine", "option.style=dull"), "takes calm, wild, not 'dull'"),
        (scripted("fussy", "option.Style=wild"), "it refused an option: no style today"),
        (scripted("fine", "proto=codingame option.Style=wild"), "it has no option 'Style'"),
        (second("option.Search=policy"), "plays the classic game only"),
        (second("cmd=NINEFOLD arg=--search=policy"), "plays the classic game only"),
        (second("proto=codingame option.Search=policy"), "plays the classic game only"),
        (second("cmd=./missing"), "./missing: No such file"),
        (second("cmd=./engine.sh"), "Permission denied"),
        (second("cmd=engine.sh"), "engine.sh is not on PATH"),
    ] {
        folder.assert_fails(&format!("{words} --nodes 1 --games 2 --out j"), 1, cause);
        assert!(!folder.path("j").exists());
    }
}

#[test]
fn an_engine_is_sent_only_the_options_that_it_offers() {
    let folder = Folder::new();
    let flags =
        "option.style=WILD arg=classic --game classic --nodes 7 --games 2 --log log --out j";
    folder.json(&scripted("fine", flags));
    let (log, seed) = (folder.read("log"), &folder.games("j")[0]["seed"]);
    let options = |name| -> Vec<&str> {
        let sent = format!(" {name} < setoption name ");
        log.lines().filter_map(|line| Some(line.split_once(&sent)?.1)).collect()
    };
    let seed = format!("Seed value {seed}");
    assert_eq!(options("bad"), ["Style value wild"]);
    let expected = ["Game value classic", "Tiebreak value draw", "Hash value 1", &seed, &seed];
    assert_eq!(options("good"), expected);
    assert!(log.contains(" 1 bad < go nodes 7\n") && log.contains(" 1 good < go depth 1\n"));
    assert!(log.contains(" 0 bad > bestmove "));
}

#[test]
fn an_engine_that_changes_on_disk_is_not_restarted() {
    let folder = Folder::new();
    let script = folder.read("engine.sh").replace("go:crash)", "go:crash) echo >>engine.sh;");
    folder.write("engine.sh", script);
    let words = scripted("crash", "--nodes 1 --games 4 --out j");
    folder.assert_fails(&words, 1, "engine.sh has changed");
    assert_eq!(folder.games("j").len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_names_the_file() {
    for flag in ["--out", "--log"] {
        let cause = "cannot write /dev/full: No space left";
        Folder::new().assert_fails(&format!("{DUEL} --games 2 {flag} /dev/full"), 1, cause);
    }
}

#[test]
fn an_engine_that_may_play_by_other_rules_is_warned_of() {
    for (words, warning) in [
        (scripted("illegal", "--tiebreak count"), "'bad' has no option Tiebreak"),
        ("match --engine --engine name=b option.tiebreak=count".into(), "'b' is given other rules"),
    ] {
        let (_, stderr) = Folder::new().run(&format!("{words} --nodes 1 --games 2"), 0);
        assert!(stderr.contains(warning), "{stderr}");
    }
}

#[test]
fn escape_codes_from_an_engine_stay_text() {
    let folder = Folder::new();
    for (flags, status) in [("--log log", 0), ("option.D=1", 1), ("option.C=1", 1)] {
        let (stdout, stderr) =
            folder.run(&scripted("lurid", &format!("{flags} --nodes 1 --games 2")), status);
        assert!(stderr.contains(r"\u{1b}[2J"));
        assert!(!(stdout + &stderr + &folder.read("log")).contains('\u{1b}'));
    }
}

/// Gives the exit status and stderr of a shell's command, in which `$0` is the program.
fn in_shell(script: &str) -> (Option<i32>, String) {
    let output = std::process::Command::new("sh").args(["-c", script, NINEFOLD]).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_low_limit_on_open_files_is_raised_or_refused_at_the_start() {
    let run = |limit: &str, workers: u32| {
        in_shell(&format!("ulimit {limit} 64; \"$0\" {DUEL} --games 16 --concurrency {workers}"))
    };
    assert_eq!(run("-Sn", 12).0, Some(0));
    let (status, stderr) = run("-n", 12);
    assert_eq!(status, Some(1));
    assert!(stderr.contains("the limit is 64") && stderr.contains("--concurrency 4"), "{stderr}");
    assert_eq!(run("-n", 4).0, Some(0));
}

#[test]
fn endless_openings_are_refused() {
    let (status, stderr) = in_shell(&format!("yes e5 | \"$0\" {DUEL} --games 2 --openings -"));
    assert!(status == Some(1) && stderr.contains("more than 100000 openings"), "{stderr}");
}

//! Journals: resumed, refused and merged.

use std::fs;

use serde_json::{Value, json};

#[cfg(unix)]
use super::scripted;
use super::{DUEL, Folder, NINEFOLD, RELEASED, list};

#[test]
fn a_torn_journal_is_resumed() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 4 --out j");
    let result = folder.json(&words);
    let (whole, lines) = (folder.read("j"), folder.lines("j"));
    let ends: Vec<usize> = whole.match_indices('\n').map(|(place, _)| place).collect();
    let cuts = [0, 5, ends[0] - 9, ends[0], ends[1] + 2, ends[2] - 30, ends[3], ends[4] + 1];
    let torn = cuts.map(|cut| whole[..cut].to_owned());
    let padded = [format!("{}\0\0\0", &whole[..=ends[2]]), format!("{}\n", &whole[..ends[2] - 30])];
    for start in torn.into_iter().chain(padded) {
        folder.write("j", &start);
        assert_eq!(folder.json(&words), result, "{start}");
        assert_eq!(folder.lines("j"), lines);
    }
    folder.write("j", &whole[..ends[4] - 9]);
    assert!(folder.run("report j", 0).1.contains("cut short"));
    assert_eq!(folder.json("report j")["games"], 3);
}

#[test]
fn games_may_grow_and_concurrency_and_logging_may_change() {
    let folder = Folder::new();
    let whole = folder.json(&format!("{DUEL} --games 10 --out whole"));
    folder.json(&format!("{DUEL} --games 4 --out j"));
    let start = folder.read("j");
    assert_eq!(folder.json(&format!("{DUEL} --games 10 --out j --concurrency 3 --log log")), whole);
    assert!(folder.read("j").starts_with(&start));
    assert_eq!(folder.games("j"), folder.games("whole"));
    assert_eq!(folder.json("report j"), whole);
    folder.assert_fails(&format!("{DUEL} --games 6 --out j"), 1, "--games may only grow");
}

#[test]
fn another_match_is_refused_and_the_journal_kept() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 4 --out j");
    folder.json(&words);
    let journal = folder.read("j");
    folder.write("book", "e5\ne4\n");
    for (other, cause) in [
        (format!("{words} --seed 1"), "--seed is 0 there, not 1"),
        (format!("{words} --tiebreak count"), "--tiebreak"),
        (format!("{words} --game classic"), "--game"),
        (format!("{words} --sprt 0,5"), "--sprt"),
        (format!("{words} --margin 5"), "--margin"),
        (format!("{words} --shard 1/2"), "--shard"),
        (format!("{words} --openings book"), "--openings"),
        (format!("{words} --engine name=c"), "the list of engines"),
        (format!("{words} --log j"), "the same file"),
        (words.replace("--games 4", "--games 2"), "may only grow"),
        (words.replace("--nodes 200", "--nodes 201"), "the limit of engine 'a'"),
        (words.replace("easy", "normal"), "the list of options of engine 'b'"),
    ] {
        folder.assert_fails(&other, 1, cause);
        assert_eq!(folder.read("j"), journal);
    }
}

#[test]
fn a_file_that_is_no_valid_journal_is_refused_and_kept() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 2 --out j");
    folder.json(&words);
    let journal = folder.read("j");
    for (content, cause) in [
        ("my notes".into(), "not a match journal"),
        ("{\"name\":".into(), "not a match journal"),
        (journal.replace("\"format\":1", "\"format\":2"), "it has format 2"),
        (journal.replacen("\"moves\":[", "\"moves\":", 1), "line 2"),
        (journal.replace("\"game\":1", "\"game\":2"), "line 3: game 2 is one of 'a' against 'b'"),
    ] {
        folder.write("j", &content);
        folder.assert_fails(&words, 1, cause);
        folder.assert_fails("report j", 1, cause);
        assert_eq!(folder.read("j"), content);
    }
}

#[test]
fn a_game_that_breaks_the_rules_is_reported_and_never_built_on() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 2 --out j");
    folder.json(&words);
    let journal = folder.read("j");
    for (content, cause) in [
        (journal.replace("\"moves\":[", "\"moves\":[\"e5\",\"e5\","), "game 0: illegal move 'e5'"),
        (journal.replace("\"line\"", "\"time\"").replace("\"full\"", "\"time\""), "do not end in"),
    ] {
        folder.write("j", &content);
        folder.assert_fails(&words, 1, cause);
        let (_, warning) = folder.run("report j", 0);
        assert!(warning.contains("2 of the games in j") && warning.contains(cause), "{warning}");
        folder.assert_fails("report j --out all", 1, cause);
        assert!(!folder.path("all").exists());
    }
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let folder = Folder::new();
    let words = format!("{DUEL} --engine name=c option.Hash=1 nodes=5 --games 6");
    let whole = folder.json(&format!("{words} --out whole"));
    for shard in 1..=2 {
        let games = &folder.json(&format!("{words} --shard {shard}/2 --out s{shard}"))["games"];
        assert_eq!(games, [10, 8][shard - 1]);
    }
    folder.write("joined", folder.read("s2") + &folder.read("s1").replace('\n', "\r\n"));
    for files in ["s1 s2", "s2 whole s1 s2", "joined", "s1 --out merged", "s2 s1 --out merged"] {
        let is_whole = folder.json(&format!("report {files}")) == whole;
        assert_eq!(is_whole, files != "s1 --out merged", "{files}");
    }
    assert_eq!(folder.games("merged"), folder.games("whole"));
    assert_eq!(folder.json(&format!("{words} --out merged")), whole);

    folder.json(&format!("{words} --shard 2/9 --seed 5 --out other"));
    folder.assert_fails("report s1 other", 1, "not of the same match as s1: --seed is 5");
    folder.assert_fails("report s1 s2 --out s1", 1, "--shard");
}

#[test]
fn a_build_is_known_by_its_bytes_and_not_by_its_path() {
    let folder = Folder::new();
    let copy = format!("copy{}", std::env::consts::EXE_SUFFIX);
    fs::copy(NINEFOLD, folder.path(&copy)).unwrap();
    let words = format!("{DUEL} --games 2 --out j");
    let moved = words.replace("name=b", &format!("name=b cmd=./{copy}"));
    assert_eq!(folder.json(&words), folder.json(&moved));
    folder.write(&copy, [fs::read(NINEFOLD).unwrap(), vec![0]].concat());
    folder.assert_fails(&moved, 1, "the build (the hash of the binary) of engine 'b'");
}

#[cfg(unix)]
#[test]
fn so_is_a_file_that_an_engine_is_given() {
    let folder = Folder::new();
    let words = scripted("illegal", "--nodes 1 --games 2 --out j");
    let result = folder.json(&words);
    folder.write("moved.sh", folder.read("engine.sh"));
    assert_eq!(folder.json(&words.replace("engine.sh", "moved.sh")), result);
    folder.write("engine.sh", folder.read("engine.sh") + "# improved\n");
    folder.assert_fails(&words, 1, "the list of arguments of engine 'bad'");
}

#[test]
#[cfg(unix)]
fn a_named_file_may_not_change_its_flag_or_vanish() {
    let folder = Folder::new();
    folder.write("weights", "1 2 3");
    let words = |flag: &str| {
        scripted("illegal", &format!("arg=ultimate arg={flag}=weights --nodes 1 --games 2 --out j"))
    };
    folder.json(&words("--net"));
    folder.assert_fails(&words("--book"), 1, "the list of arguments");
    fs::remove_file(folder.path("weights")).unwrap();
    folder.assert_fails(&words("--net"), 1, "the list of arguments");
}

#[test]
#[cfg(unix)]
fn a_word_that_happens_to_name_the_journal_is_no_input() {
    let folder = Folder::new();
    folder.json(&scripted("illegal", "--nodes 1 --games 2 --out illegal"));
    assert_eq!(folder.json(&scripted("illegal", "--nodes 1 --games 6 --out illegal"))["games"], 6);
}

#[test]
fn a_short_shard_merges_into_a_journal_that_has_grown() {
    let folder = Folder::new();
    folder.json(&format!("{DUEL} --games 4 --shard 1/2 --out first"));
    folder.json(&format!("{DUEL} --games 12 --shard 2/2 --out second"));
    folder.json("report second --out all");
    assert_eq!(folder.json("report first --out all")["games"], 8);
    assert_eq!(folder.games("all").len(), 8);
}

#[test]
fn a_journal_of_format_1_opens_whole() {
    let folder = Folder::new();
    folder.write("old", RELEASED);
    let pairing = &folder.json("report old --out merged")["pairs"][0];
    assert!(pairing["wins"] == 4 && pairing["tested_pairs"] == 1, "{pairing}");
    assert_eq!(folder.games("merged"), folder.games("old"));
    let answers = folder.run("analyze old --nodes 1", 0).0;
    assert_eq!(answers.matches("\"bestmove\":null").count(), 4);
}

#[test]
fn the_journal_keeps_what_each_search_reported() {
    let folder = Folder::new();
    folder.run(&format!("{DUEL} --games 2 --out j --log log"), 0);
    let game: Value = serde_json::from_str(folder.read("j").lines().nth(1).unwrap()).unwrap();
    let searches = list(&game["searches"]);
    assert_eq!(searches.len(), list(&game["moves"]).len());
    assert!(searches[..4].iter().all(Value::is_null));
    assert!(searches[4..].iter().all(|search| search["time"].is_u64()));
    let (log, first) = (folder.read("log"), &searches[4]);
    let info = log.split_once(" 0 a > bestmove").unwrap().0.rsplit_once("> info").unwrap().1;
    let score = format!("score cp {} nodes {} ", first["score"]["cp"], first["nodes"]);
    let depth = format!("depth {} ", first["depth"]);
    assert!(info.contains(&depth) && info.contains(&score), "{info} {first}");
    // With no header too, the new fields are not taken for a user's.
    folder.write("bare", game.to_string());
    folder.run("analyze bare --nodes 1", 0);
}

#[test]
fn the_slowest_move_is_found_and_a_released_journal_has_none() {
    let folder = Folder::new();
    folder.write("old", RELEASED);
    assert!(!folder.run("report old", 0).0.contains("Slowest"));
    let timed = r#""searches":[null,{"time":7},{"time":30},{"time":9}],"result":"p2win""#;
    folder.write("new", RELEASED.replace(r#""result":"p2win""#, timed));
    let result: Value = serde_json::from_str(&folder.run("report new --json", 0).0).unwrap();
    assert_eq!(result["engines"][0]["slowest_move"], json!({"time": 9, "game": 1, "ply": 4}));
    assert_eq!(result["engines"][1]["slowest_move"], json!({"time": 30, "game": 1, "ply": 3}));
}

#[test]
fn a_log_is_added_only_to_a_log() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 2");
    folder.json(&format!("{words} --log log --out old"));
    let log = folder.read("log");
    folder.json(&format!("{words} --log log"));
    assert!(folder.read("log").strip_prefix(&log).is_some_and(|more| !more.is_empty()));
    folder.write("net", include_bytes!("../../data/format-1.net"));
    folder.write("table", "0.5000 1 2 3\n");
    let words = words.replace("name=a", "name=a option.EvalFile=net");
    for (flag, file) in
        [("--log", "old"), ("--log", "net"), ("--log", "table"), ("--out", "log"), ("--out", "net")]
    {
        let before = fs::read(folder.path(file)).unwrap();
        folder.assert_fails(&format!("{words} {flag} {file}"), 1, "it is not a");
        assert!(fs::read(folder.path(file)).unwrap() == before, "{file}");
    }
    folder.assert_fails(&format!("{words} --log new --out new"), 1, "the same file");
}

#[test]
fn stdout_may_not_be_a_file_that_the_command_uses() {
    let folder = Folder::new();
    folder.write("j", RELEASED);
    folder.write("book", "e5\n");
    folder.write("empty", "");
    for (words, file) in [
        ("analyze j --nodes 1", "j"),
        ("review j --nodes 1", "j"),
        ("report j", "j"),
        ("report j --out empty", "empty"),
        ("report j --pgn empty", "empty"),
        (&format!("{DUEL} --games 2 --out empty"), "empty"),
        (&format!("{DUEL} --games 2 --openings book"), "book"),
    ] {
        let before = folder.read(file);
        let stdout = fs::File::options().append(true).open(folder.path(file)).unwrap();
        let done = folder.command(words).stdout(stdout).output().unwrap();
        let stderr = String::from_utf8_lossy(&done.stderr);
        assert!(!done.status.success() && stderr.contains("stdout is the same file"), "{stderr}");
        assert_eq!(folder.read(file), before, "{words}");
    }
}

#[test]
fn a_log_can_share_the_file_of_stdout() {
    let folder = Folder::new();
    let stdout = fs::File::create(folder.path("both")).unwrap();
    let mut command = folder.command(&format!("{DUEL} --games 2 --json --log both"));
    assert!(command.stdout(stdout).status().unwrap().success());
    let both = folder.read("both");
    let (first, last) = (both.lines().next().unwrap(), both.lines().last().unwrap());
    assert!(first.ends_with(" - a < ugi") && last.starts_with("{\"games\":2,"), "{first}\n{last}");
}

#[test]
fn escape_codes_in_a_journal_stay_text() {
    let folder = Folder::new();
    let named = RELEASED.replace("\"a\"", r#""a\u001b[2J\u009b\n""#);
    folder.write("named", &named);
    folder.write("other", named.replace("normal", r"\u001b\u009b"));
    folder.write("broken", named.replace("\"line\"", r#""\u001b[2J""#));
    for (words, status) in [("named", 0), ("named --json", 0), ("named other", 1), ("broken", 1)] {
        let (stdout, stderr) = folder.run(&format!("report {words}"), status);
        let shown = stdout + &stderr;
        assert!(shown.contains("\\u") && !shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
    }
}

#[test]
fn pgn_reads_back_to_the_games_of_the_journal() {
    let folder = Folder::new();
    folder.write("j", RELEASED);
    let (pgn, _) = folder.run("report j --pgn -", 0);
    assert!(pgn.contains("[White \"b\"]\n[Black \"a\"]\n[Result \"0-1\"]\n"), "{pgn}");
    for _ in 0..2 {
        assert_eq!(folder.json("report j --pgn games.pgn")["games"], 4);
        assert_eq!(folder.read("games.pgn"), pgn);
    }
    let [journal, read_back] = ["j", "games.pgn"].map(|file| {
        let (answers, _) = folder.run(&format!("analyze {file} --each-move --nodes 1 --hash 1"), 0);
        answers.lines().map(|line| line.split_once(',').unwrap().1.to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(journal, read_back);

    let club = "[Event \"club\"]\n\n1. e5 *\n";
    for other in [club.into(), pgn.clone() + club, pgn.replace(" 9. ", " {My note.} 9. ")] {
        folder.write("other.pgn", &other);
        folder.assert_fails("report j --pgn other.pgn", 1, "left as it is");
        assert_eq!(folder.read("other.pgn"), other);
    }
    folder.assert_fails("report j --pgn j", 1, "same file");
    folder.assert_fails("report j --pgn - --json", 2, "stdout");
}

#[test]
fn openings_take_the_input_flags() {
    let folder = Folder::new();
    folder.write("openings", "40\n36\n5\n");
    folder.assert_fails(&format!("{DUEL} --games 2 --openings openings"), 1, "--notation index");
    let words = format!("{DUEL} --games 2 --openings openings --notation index");
    assert!(folder.run(&words, 0).1.contains("--input-format game"));
    folder.run(&format!("{words} --input-format game --out j"), 0);
    assert_eq!(list(&folder.games("j")[0]["moves"])[..3], ["e5", "d6", "c8"]);
}

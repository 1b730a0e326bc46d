use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use ninefold::game::{Move, Position, Symmetry, Tiebreak, Variant};
use serde_json::{Value, json};

use super::{image, line_of, minimax, random_game, without};
use crate::common::games::{after, moves, rows};
use crate::common::ugi::ninefold;
use crate::matches::Folder;
use crate::program::{Run, assert_contains, run};

#[test]
fn an_answer_has_the_promised_fields() {
    let done = run("analyze --nodes 500", "# a note\n{\"id\": [7], \"moves\": \"e5\"}\n");
    let answer = &done.json();
    let expected = json!({"line": 2, "id": [7], "fen": "9/9/9/9/4x4/9/9/9/9 o 1 e5", "tiebreak": "draw", "nodes": 500, "result": "none"});
    assert_eq!(without(answer, &["bestmove", "score", "wdl", "pv", "depth"]), expected);
    assert_eq!(answer["bestmove"], answer["pv"][0]);
    assert!(answer["bestmove"].is_string() && answer["depth"].is_u64());
    assert!(answer["score"]["cp"].is_i64());
    assert_eq!((0..3).map(|at| answer["wdl"][at].as_u64().unwrap()).sum::<u64>(), 1000);
    assert_eq!(done.stderr, "");
}

#[test]
fn a_finished_game_has_a_result_and_no_move() {
    let answer = &run("analyze --game classic --solve", "a1 b1 a2 b2 a3").json();
    let expected = json!({
        "bestmove": null, "score": {"mate": 0}, "wdl": [0, 0, 1000], "pv": [], "result": "p1win", "solution": "loss"
    });
    assert_eq!(without(answer, &["line", "id", "fen", "tiebreak", "depth", "nodes"]), expected);
}

#[test]
fn an_answer_depends_on_neither_jobs_nor_other_lines() {
    let extras = [
        json!({}),
        json!({"multipv": 3}),
        json!({"search": "mcts", "seed": 5}),
        json!({"tiebreak": "count", "depth": 3}),
        json!({"level": "easy"}),
        json!({"hash": 1, "threads": 2, "solve": true}),
        json!({"nodes": 20_000}),
    ];
    let line = |(seed, mut request): (usize, Value)| {
        request["moves"] = line_of(&random_game(Variant::Ultimate, seed as u64 % 4)[..30]).into();
        format!("{request}\n")
    };
    let lines: Vec<String> = extras.into_iter().cycle().take(28).enumerate().map(line).collect();
    let alone = run("analyze --nodes 1000", &lines.concat());
    assert_eq!((alone.status, alone.records().len()), (0, 28));
    assert_eq!(run("analyze --nodes 1000 --jobs 3", &lines.concat()).stdout, alone.stdout);

    let backwards = run("analyze --nodes 1000", &lines.into_iter().rev().collect::<String>());
    for (first, second) in alone.records().iter().zip(backwards.records().iter().rev()) {
        assert_eq!(without(first, &["line"]), without(second, &["line"]));
    }
}

#[test]
fn an_answer_does_not_depend_on_the_notation() {
    let table = rows(include_str!("../../data/notations.tsv"));
    let lines = |row: &Vec<&str>| format!("startpos moves {}\n", row[..4].join("\n"));
    let input = table.iter().map(lines).collect::<Vec<_>>().concat();
    for search in ["--search alphabeta", "--search mcts", "--level easy", "--solve"] {
        let records = run(&format!("analyze --nodes 1000 {search}"), &input).records();
        assert_eq!(records.len(), 4 * table.len());
        for (row, answers) in table.iter().zip(records.chunks(4)) {
            let found = [&answers[0]["fen"], &answers[1]["fen"], &answers[0]["result"]];
            assert_eq!(found, [row[1], row[1], row[4]]);
            let finding = |at: usize| without(&answers[at], &["line", "fen"]);
            assert_eq!([1, 2, 3].map(finding), [0; 3].map(finding), "{search}");
        }
    }
}

#[test]
fn a_bad_line_is_a_record_and_the_rest_go_on() {
    let input = "e5\n{\"id\":\"a\",\"moves\":\"e5\",\"nodez\":1}\n{\"moves\":\"\",\"search\":\"policy\"}\ne5 e5\nd4";
    let done = run("analyze --nodes 100 --jobs 2", input);
    let records = done.records();
    let error = "unknown key 'nodez': did you mean 'nodes'?";
    assert_eq!(records[1], json!({"line": 2, "id": "a", "error": error}));
    let failed: Vec<bool> = records.iter().map(|record| record["error"].is_string()).collect();
    assert_eq!(failed, [false, true, true, true, false]);
    done.assert_says(1, "line 2");
    done.assert_says(1, "2 more");
}

#[test]
fn limits_come_from_the_line_then_the_command_then_the_default() {
    let input = "e5\n{\"moves\":\"e5\",\"nodes\":3000}\n{\"moves\":\"e5\",\"searchmoves\":[\"f6\"],\"multipv\":2}";
    let records = run("analyze --depth 1", input).records();
    assert_eq!([&records[0]["depth"], &records[1]["nodes"], &records[2]["depth"]], [1, 3000, 1]);
    assert_eq!(records[2]["lines"].as_array().unwrap().len(), 1);
    assert_eq!(records[2]["lines"][0]["bestmove"], "f6");
    assert_eq!(run("analyze", "e5").records()[0]["nodes"], 200_000);
}

#[test]
fn each_line_is_answered_while_the_input_stays_open() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let mut child = ninefold(&["analyze", "--nodes=100", "-j2"])
        .stdout(writer.try_clone().unwrap())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(reader).lines();
    let long = "e5 ".repeat(400_000);
    for (request, key) in [
        ("oops\n", "error"),
        ("e5\r\n", "pv"),
        ("{\"moves\": \"e5\"\n", "error"),
        ("[\"e5\"]\n", "pv"),
        (&long, "error"),
    ] {
        stdin.write_all(request.as_bytes()).unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert!(answer.get(key).is_some(), "{answer}");
    }
    drop(answers);
    // A child of another test may hold the pipe open for a moment.
    while writer.write_all(b"\n").is_ok() {}
    stdin.write_all(b"\ne5\n").unwrap();
    // With nobody left to read, it ends quietly, though its input is still open.
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn each_move_answers_for_every_position_of_a_journal() {
    let journal = r#"{"format":1,"game":"classic","tiebreak":"draw"}
{"game":4,"x":"a","o":"b","fen":"3/3/3 x 1","moves":["b2","b3"],"result":"p1win","reason":"time"}"#;
    let records = run("analyze --each-move --solve", journal).records();
    let finding = |record: &Value| json!([record["id"], record["ply"], record["solution"]]);
    let found: Vec<_> = records.iter().map(finding).collect();
    assert_eq!(found, [json!([4, 0, "draw"]), json!([4, 1, "draw"]), json!([4, 2, "win"])]);
}

#[test]
fn solutions_follow_each_rows_tiebreak() {
    let (mut table, mut expected) = (String::from("FEN\tTiebreak\n"), Vec::new());
    let games = (0..40).map(|seed| random_game(Variant::Ultimate, seed));
    for game in games.filter(|game| game.len() > 64) {
        let start = Position::start(Variant::Ultimate);
        let position = game[..game.len() - 2].iter().copied().fold(start, after);
        for tiebreak in [Tiebreak::Draw, Tiebreak::Count] {
            table.extend([position.to_string(), format!("\t{tiebreak}\n")]);
            let score = minimax(position.with_tiebreak(tiebreak));
            expected.push(["loss", "draw", "win"][(2.0 * score) as usize]);
        }
    }
    assert!(expected.chunks(2).any(|pair| pair[0] != pair[1]));
    let records = run("analyze --solve", &table).records();
    assert_eq!(records.iter().map(|record| &record["solution"]).collect::<Vec<_>>(), expected);
}

#[test]
fn ids_stay_text_in_a_spreadsheet_and_a_terminal() {
    let ids = ["=HYPERLINK(\"x\")", "007", "a,b\n\u{1b}[2J"];
    let input = ids.map(|id| json!({"id": id, "moves": "e5"}).to_string()).join("\n") + "\noops";
    let csv = run("analyze --nodes 100 --format csv", &input).stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    let cells: Vec<_> = rows.iter().map(|row| &row[1]).collect();
    assert_eq!(cells, ["'=HYPERLINK(\"x\")", "'007", "a,b\n\\u{1b}[2J", ""]);
    assert!(rows[3][16].contains("'oops' is not a move"));

    let table = run("analyze --nodes 100 --format table", &input).stdout;
    assert_eq!(table.lines().count(), 5);
    assert!(!table.contains('\u{1b}'));
}

#[test]
fn control_codes_reach_no_terminal_through_json_or_a_warning() {
    let id = "\u{9b}2J\u{7f}";
    let entry = json!({"id": id, "x": id, "moves": "e5"}).to_string();
    for command in ["analyze", "review - --json", "review - --json --summary"] {
        let done = run(&format!("{command} --nodes 1"), &entry);
        assert!(done.stdout.contains(r"\u009b2J\u007f"), "{command}: {}", done.stdout);
        assert!(!done.stdout.trim_end().contains(char::is_control), "{command}");
    }
    assert_eq!(run("analyze --nodes 1", &entry).records()[0]["id"], id);

    let folder = Folder::new();
    folder.write(id, "");
    folder.attempt(&format!("analyze {id}")).assert_says(0, r"\u{9b}2J\u{7f} has no positions");
}

#[test]
fn a_doubtful_answer_is_warned_of_once() {
    let done = run("analyze --nodes 100", &"9/9/9/9/3xx4/9/9/9/9 o 1 e5\n3/3/3 x\n".repeat(3));
    done.assert_says(0, "line 1: the mark counts");
    assert_eq!(done.stderr.lines().count(), 1);
}

#[test]
fn a_wrong_call_an_empty_file_and_a_missing_one_differ_in_status() {
    assert_eq!(run("analyze --jobs 0", "").status, 2);
    let empty = run("analyze", "id,fen\n");
    assert_eq!((empty.status, empty.stderr.as_str()), (0, "warning: stdin has no positions\n"));
    run("analyze no-such-file --format csv", "").assert_refused(1, "no-such-file");
}

#[test]
fn shards_share_out_the_entries_and_ranges_join_up_to_the_whole() {
    let input = "id,moves\na,e5\nb,e5 a1\n\nc,e5 d6\nd,a1\ne,i9\n";
    let shard = |shard| {
        run(&format!("analyze --nodes 50 --each-move --format csv --shard {shard}"), input).stdout
    };
    assert_eq!(["0..2", "2..3", "3..9"].map(shard).concat(), shard("1/1"));
    assert_eq!(shard("2/3"), shard("1..2") + &shard("4..5"));
    assert_eq!(shard("3..4").lines().count(), 2);
    assert_eq!(run("analyze --count", input).stdout, "5\n");
}

#[test]
fn answers_can_be_analysed_again_and_a_switch_leaves_the_file_alone() {
    let input = "e5\n{\"id\": 7, \"moves\": \"a1\"}\n";
    let first = run("analyze --nodes 50 --multipv 2 --solve", input);
    let again = run("analyze --nodes 900 --show-wdl -", &first.stdout);
    assert_eq!(again.stdout, run("analyze --nodes 900", input).stdout);
    assert_eq!((again.status, again.records().len()), (0, 2));
}

#[test]
fn mirror_images_get_mirrored_answers() {
    let text = |moves: &[Move], symmetry| line_of(&image(moves, symmetry, Variant::Ultimate));
    let pv = |answer: &Value| serde_json::from_value::<Vec<Move>>(answer["pv"].clone()).unwrap();
    let values = |answer: &Value| json!([answer["score"], answer["wdl"]]);
    // After e5 the position is symmetric, and only the moves to search tell its images apart.
    let questions =
        [(random_game(Variant::Ultimate, 1)[..21].to_vec(), vec![]), (moves("e5"), moves("d6 e4"))];
    for (game, only) in &questions {
        let ask = |turn| json!({"moves": text(game, turn), "searchmoves": text(only, turn)});
        let input: String = Symmetry::all().map(|turn| ask(turn).to_string() + "\n").collect();
        for search in ["--search alphabeta", "--search mcts", "--level easy"] {
            let answers = run(&format!("analyze --nodes 500 {search}"), &input).records();
            assert_eq!(answers.len(), 8);
            for (symmetry, answer) in Symmetry::all().zip(&answers) {
                assert_eq!(line_of(&pv(answer)), text(&pv(&answers[0]), symmetry), "{search}");
                assert_eq!(values(answer), values(&answers[0]));
            }
        }
    }
    let refused = run("analyze", r#"{"moves": "i9", "searchmoves": "e5"}"#);
    assert_contains(&refused.stdout, "illegal move 'e5'");
}

#[test]
fn the_classic_policy_keeps_its_reading_order() {
    let games = ["a1 b2 c3", "a3 b2 c1", "b2 a1 c3", "b2 c3 a1", "b2 a3 c1"];
    let answers = run("analyze --game classic --search policy", &games.join("\n")).records();
    for (game, answer) in games.iter().zip(answers) {
        let expected =
            ninefold::engine::classic_policy(&answer["fen"].as_str().unwrap().parse().unwrap());
        assert_eq!(answer["bestmove"], expected.unwrap().to_string(), "{game}");
    }
}

#[test]
fn a_solved_table_gives_each_line_in_one_word() {
    let game = "b2 b3 b1 a2";
    let table = run("analyze --game classic --solve --multipv 9 --format table", game).stdout;
    let position = moves(game).into_iter().fold(Position::start(Variant::Classic), after);
    let mut values = Vec::new();
    for row in table.lines().skip(1) {
        let words: Vec<_> = row[24..].split_whitespace().collect();
        let next = after(position, words[0].parse().unwrap());
        assert_eq!(words[1], ["win", "draw", "loss"][(2.0 * minimax(next)) as usize], "{table}");
        values.push(words[1]);
    }
    values.dedup();
    assert!(values.len() > 1, "{table}");
}

#[test]
fn mcts_gives_the_visits_of_each_line() {
    let answer = &run("analyze --search mcts --nodes 300 --multipv 8", "e5").records()[0];
    let visits: Vec<u64> =
        (0..8).map(|line| answer["lines"][line]["visits"].as_u64().unwrap()).collect();
    assert_eq!(answer["visits"], visits[0]);
    assert!((250..=300).contains(&visits.iter().sum::<u64>()), "{visits:?}");
    let csv = run("analyze --search mcts --nodes 300 --multipv 8 --format csv", "e5").stdout;
    let column: Vec<&str> = csv.lines().map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(column[..2], ["visits", &visits[0].to_string()]);
}

#[test]
fn both_commands_take_the_input_flags_and_warn_once() {
    for command in ["analyze", "review - --json"] {
        let (flags, input) = ("--nodes 50 --notation index", "40\n36\n5\n48\n33\n");
        let lines = run(&format!("{command} {flags}"), input);
        assert_eq!(lines.records().len(), 5);
        assert_eq!(lines.stderr.matches("--input-format game").count(), 1);
        let game = run(&format!("{command} {flags} --input-format game"), input);
        assert_eq!((game.records().len(), game.stderr.as_str()), (1, ""));
        assert!(game.stdout.contains("9/2x6/9/3o5/4x1o2/x8/9/9/9 o 3 a4"), "{}", game.stdout);
        let table = run(&format!("{command} --nodes 50"), "moves,depth\ne5,1\nd4,1\n");
        assert_eq!(table.stderr.matches("'depth' replaces --nodes").count(), 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_jobs_run_under_a_memory_cap() {
    let script = r#"ulimit -v 1000000; echo e5 | "$0" analyze --nodes 10 --hash 256 -j 1024 &&
        yes e5 | head -200 | "$0" analyze --nodes 10 --hash 1 -j 128 &&
        yes e5 | head -200 | "$0" review - --nodes 1 --hash 1 -j 128"#;
    let mut shell = std::process::Command::new("sh");
    let done = shell.args(["-c", script, env!("CARGO_BIN_EXE_ninefold")]).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn with_no_limit_an_endgame_gets_the_solvers_answer() {
    let position = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7";
    let answer = &run("analyze", position).records()[0];
    assert_eq!(answer["bestmove"], "h3");
    assert!(answer["score"]["mate"].as_i64().unwrap() > 0, "{answer}");
    assert_eq!(answer.get("solution"), None);
    assert_eq!(run("analyze --nodes 1000", position).records()[0]["nodes"], 1000);
}

#[test]
fn the_classic_game_is_analysed_exactly() {
    let done = run("analyze --game classic --nodes 1", "a3 b2 c1\nb2 b3");
    let [fork, won] = &done.records()[..] else { panic!("{}", done.stdout) };
    assert!(["b3", "a2", "c2", "b1"].contains(&fork["bestmove"].as_str().unwrap()), "{fork}");
    let found = json!([fork["wdl"], won["score"], won["solution"], done.stderr]);
    assert_eq!(found, json!([[0, 1000, 0], {"mate": 3}, null, ""]));
}

#[test]
fn each_move_answers_the_variations_after_the_main_line() {
    let pgn = "[Tiebreak \"count\"]\n\n1. e5 d6 (1... e6 2. e9 (2. d9)) *";
    let first = run("analyze --each-move --nodes 50", pgn);
    let column = |key: &str| first.records().iter().map(|row| row[key].clone()).collect::<Value>();
    assert_eq!(column("ply"), json!([0, 1, 2, 2, 3, 3]));
    let paths = json!([null, null, null, ["e5", "e6"], ["e5", "e6", "e9"], ["e5", "e6", "d9"]]);
    assert_eq!(column("moves"), paths);
    let csv = run("analyze --each-move --nodes 50 --format csv", pgn).stdout;
    assert!(csv.ends_with(",count,e5 e6 d9\n"), "{csv}");
    let findings = |done: &Run| -> Vec<Value> {
        done.records().iter().map(|answer| without(answer, &["line", "ply", "moves"])).collect()
    };
    for answers in [&first.stdout, &csv] {
        assert_eq!(findings(&run("analyze --nodes 50", answers)), findings(&first));
    }
}

#[test]
fn the_table_folds_mirror_images() {
    let table = run("analyze --nodes 500 --multipv 3 --format table", "e5").stdout;
    let mut sets: Vec<&str> =
        table.lines().skip(1).map(|row| row.rsplit("  ").next().unwrap()).collect();
    sets.sort_unstable();
    assert_eq!(sets, ["(d6 = f6 d4 f4)", "(e6 = d5 f5 e4)"], "{table}");
    let start = run("analyze --nodes 500 --multipv 81 --format table", "startpos").stdout;
    assert_eq!(start.lines().count(), 1 + 15);
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    let folder = Folder::new();
    folder.write("games.csv", b"id,moves\n\xC8\xE2\xE0\xED,e5\n");
    let analyze = |flags: &str| folder.attempt(&format!("analyze games.csv --nodes 1 {flags}"));
    analyze("").assert_says(1, "--encoding");
    assert_eq!(analyze("--encoding windows-1251").json()["id"], "Иван");
    assert_eq!(analyze("--encoding klingon").status, 2);
}

use ninefold::game::{Move, Position, Symmetry, Variant};
use ninefold::notation::Game;
use serde_json::{Value, json};

use super::{image, line_of, minimax, random_game};
use crate::common::games::after;
use crate::matches::Folder;
use crate::program::{assert_contains, run};

const FORK: &str = "a3 b2 c1 c3 a1 a2 b1";

fn notes(review: &Value) -> &[Value] {
    review["moves"].as_array().unwrap()
}

fn journal(games: &[(u64, &str)]) -> String {
    let line = |&(game, x): &(u64, &str)| json!({"game": game, "x": x, "o": "b", "fen": "3/3/3 x 1", "moves": ["b2"], "result": "p1win", "reason": "time"});
    let lines: Vec<String> = games.iter().map(|game| line(game).to_string()).collect();
    format!("{{\"format\":1,\"game\":\"classic\",\"tiebreak\":\"draw\"}}\n{}\n", lines.join("\n"))
}

#[test]
fn the_table_names_the_blunder_and_its_cause() {
    let done = run("review - --game classic", FORK);
    let blunders: Vec<&str> = done.stdout.lines().filter(|row| row.contains("blunder ")).collect();
    let [row] = blunders[..] else { panic!("{}", done.stdout) };
    assert!(row.starts_with("  2. O c3     50%     0%  blunder"), "{row}");
    assert!(row.ends_with("allowed a double threat with a1; X now has a forced win"), "{row}");
    for words in [" refutation: a1 a2 b1\n", "X wins", "O: 0 inaccuracies, 0 mistakes, 1 blunder,"]
    {
        assert_contains(&done.stdout, words);
    }
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
}

#[test]
fn a_classic_review_agrees_with_minimax() {
    let games: Vec<_> = (0..12).map(|seed| random_game(Variant::Classic, seed)).collect();
    let input: String = games.iter().map(|game| line_of(game)).collect();
    let reviews = run("review - --game classic --json", &input).records();
    assert_eq!(reviews.len(), games.len());
    for (game, review) in games.iter().zip(&reviews) {
        let mut position = Position::start(Variant::Classic);
        for (&mv, note) in game.iter().zip(notes(review)) {
            let before = if position.last_move().is_some() { minimax(position) } else { 0.5 };
            if let Some(better) = note["better"].as_str() {
                let other = after(position, better.parse().unwrap());
                assert_eq!(note["before"], 1.0 - minimax(other), "{note}");
            }
            position.play(mv).unwrap();
            let after = 1.0 - minimax(position);
            assert_eq!([&note["before"], &note["after"]], [before, after], "{note}");
            assert_eq!([&note["before_proven"], &note["after_proven"]], [true, true], "{note}");
            assert_eq!(note["label"] == "blunder", after < before, "{note}");
            assert_eq!(note["missed_win"], before > 0.5 && after < before, "{note}");
        }
    }
}

#[test]
fn an_ultimate_review_is_consistent_and_repeats() {
    let games: Vec<_> = (0..3).map(|seed| random_game(Variant::Ultimate, seed)).collect();
    let input: String = games.iter().map(|game| line_of(game)).collect();
    let done = run("review - --json --nodes 500", &input);
    assert_eq!(run("review - --json --nodes 500 --jobs 3 --skill 1", &input).stdout, done.stdout);
    assert_eq!(run("review - --json --nodes 500 --index 2", &input).records(), done.records()[2..]);
    for (game, review) in games.iter().zip(done.records()) {
        assert_eq!(notes(&review).len(), game.len());
        let (mut position, mut left) = (Position::start(Variant::Ultimate), None);
        for (&mv, note) in game.iter().zip(notes(&review)) {
            let [before, after] = ["before", "after"].map(|key| note[key].as_f64().unwrap());
            assert!(after <= before, "{note}");
            assert!(left.is_none_or(|left: f64| (left + before - 1.0).abs() < 0.002), "{note}");
            let better = note["better"].as_str().map(|better| position.parse_move(better).unwrap());
            assert_eq!(better.is_none(), note["label"] == "best", "{note}");
            assert_ne!(better, Some(mv));
            position.play(mv).unwrap();
            assert_eq!(note["fen"], position.to_string());
            let refutation =
                Game::new(position, serde_json::from_value(note["refutation"].clone()).unwrap());
            let is_error = !["best", "good"].contains(&note["label"].as_str().unwrap());
            let is_refuted = is_error && position.outcome().is_none();
            assert_eq!(!refutation.moves.is_empty(), is_refuted, "{note}");
            assert_eq!(refutation.check(), Ok(()));
            left = Some(after);
        }
        assert_eq!(review["result"], position.outcome().unwrap().to_string());
    }
    let is_explained = |note: &Value| note["label"] == "blunder" && note["reasons"][0].is_object();
    assert!(done.records().iter().flat_map(notes).any(is_explained));
}

#[test]
fn index_picks_a_journals_game_by_its_number() {
    let file = journal(&[(1, "late"), (0, "early")]);
    let review = &run("review - --index 0 --json", &file).records()[0];
    assert_eq!([&review["x"], &review["result"], &review["reason"]], ["early", "p1win", "time"]);
    run("review - --index 2", &file).assert_says(1, "no game 2: it has 1, 0");

    let engines = r#","engines":[{"name":"a"},{"name":"skill-1"}]}"#;
    let rating = journal(&[(18, "a"), (57, "a")]).replacen('}', engines, 1);
    assert_eq!(run("review - --index 1 --json", &rating).records()[0]["id"], 57);
}

#[test]
fn a_bad_game_costs_only_itself() {
    let file = journal(&[(0, "a")]) + "3/1x1/3 o\nb2 b2\nb2\n{\"game\":1,\"x\":\"a";
    let done = run("review - --json", &file);
    let errors: Vec<_> =
        done.records().iter().map(|record| record["error"].as_str().map(String::from)).collect();
    let [None, Some(empty), Some(illegal), None, Some(torn)] = &errors[..] else {
        panic!("{errors:?}")
    };
    assert!(empty.contains("no moves") && illegal.contains("taken") && torn.contains("cut short"));
    let table = run("review -", &file);
    let (games, messages) = (table.stdout.matches("Game ").count(), table.stderr.lines().count());
    assert_eq!((table.status, games, messages), (1, 2, 3));
}

#[test]
fn names_stay_text() {
    let file = journal(&[(0, "</script><img src=x>/*script*/\n\u{1b}[2J")]);
    let page = run("review - --html -", &file).stdout;
    let harmless = run("review - --html -", &journal(&[(0, "a")])).stdout;
    assert!(page.contains("img src=x") && !page.contains("http:") && !page.contains("https:"));
    assert_eq!(page.matches('<').count(), harmless.matches('<').count());
    assert!(run("review -", &file).stdout.contains(r"\n\u{1b}[2J (X)"));
}

#[test]
fn a_page_replaces_only_a_page_and_never_with_nothing() {
    let folder = Folder::new();
    let review = |flags: &str| folder.attempt(&format!("review games {flags}"));
    let page = || String::from_utf8(folder.bytes("page")).unwrap();
    folder.write("games", FORK);
    folder.write("other", journal(&[(0, "a")]));
    for (file, cause) in [("games", "the same file"), ("other", "it is not a review page")] {
        let before = folder.bytes(file);
        review(&format!("--game classic --html {file}")).assert_refused(1, cause);
        assert_eq!(folder.bytes(file), before);
    }
    assert_eq!(review("--game classic --html page").status, 0);
    assert_eq!(review("--game ultimate --html page").status, 1);
    assert!(page().contains("double threat"));
    folder.write("games", journal(&[(0, "new")]));
    assert!(review("--html page").status == 0 && page().contains("new (X)"));
}

#[test]
fn the_better_move_is_proven_and_no_lost_game_is_lost_again() {
    let game = "i3 i7 i1 g2 a4 b2 e5 e6 d9 a9 c8 i6 g8 c5 h5 d6 a8 a5 b4 d3 b9 e9 d8 b5 f6 g7 b3 e7 f2 g6 \
        b7 f1 h1 f3 h9 e8 d4 a1 a3 a7 c2 g4 b1 e1 e2 c3 h7 e3 b8 i5 i4 i2 h6 h2";
    let review = &run("review - --json", game).records()[0];
    assert_eq!([&notes(review)[30]["better"], &notes(review)[33]["better"]], ["c7", "e3"]);
    for (ply, note) in notes(review).iter().enumerate() {
        let is_proven = note["before_proven"] == true && note["after_proven"] == true;
        assert!(ply < 30 || is_proven, "{note}");
        let allows_win = note["reasons"].to_string().contains("allowed_win");
        let is_newly_lost =
            note["before_proven"] == true && note["before"] != 0.0 && note["after"] == 0.0;
        assert_eq!(allows_win, is_newly_lost, "{note}");
    }
}

/// The moves that a value names, even inside its sentences.
fn moves_in(value: &Value) -> Vec<Move> {
    let text = value.to_string();
    let words = text.split(|symbol: char| !symbol.is_alphanumeric());
    words.filter(|word| word.ends_with(char::is_numeric)).flat_map(str::parse).collect()
}

#[test]
fn mirror_images_get_mirror_image_reviews() {
    for variant in [Variant::Ultimate, Variant::Classic] {
        let game = random_game(variant, 5);
        let input: String =
            Symmetry::all().map(|turn| line_of(&image(&game, turn, variant))).collect();
        let reviews =
            run(&format!("review - --json --nodes 100 --game {variant}"), &input).records();
        assert_eq!(reviews.len(), 8);
        for (symmetry, review) in Symmetry::all().zip(&reviews) {
            for (first, note) in notes(&reviews[0]).iter().zip(notes(review)) {
                for key in ["before", "after", "label", "missed_win"] {
                    assert_eq!(first[key], note[key], "{first} {note}");
                }
                for key in ["better", "pv", "refutation", "reasons"] {
                    let expected = image(&moves_in(&first[key]), symmetry, variant);
                    assert_eq!(moves_in(&note[key]), expected, "{first} {note}");
                }
            }
        }
    }
}

#[test]
fn a_sacrifice_is_praised_only_if_the_other_moves_are_worse() {
    let mut praised = Vec::new();
    for fen in [
        "1o1x1o1xo/1o1x1xoxx/1o1x2ox1/1ooxox1o1/x1x1o2o1/1x1x3o1/2oo1xx1x/2ooxoo2/x1o1xx3 x 22 d3",
        "oox2o1ox/o4x1oo/o2oxx1ox/2x2oxx1/x1oxxxxoo/ooo6/x1xx2xo1/x2x2oo1/o2xo3x x 23 d7",
    ] {
        let moves = fen.parse::<Position>().unwrap().moves();
        let games: Vec<String> = moves.iter().map(|mv| format!("{fen} moves {mv}")).collect();
        for review in run("review - --json --nodes 10000", &games.join("\n")).records() {
            let note = &notes(&review)[0];
            assert_eq!(note["after_proven"], true, "{note}");
            if note["reasons"][0]["kind"] == "sacrifice" {
                praised.push(note["move"].clone());
            }
        }
    }
    assert_eq!(praised, ["e4", "h1", "c1"]);
}

/// Two classic games. In the first, b's losing move is of the opening; in the second, a loses on time after one of its own.
fn small_match() -> String {
    let game = |game, x, o, moves: &str, reason, detail| {
        let moves: Vec<_> = moves.split(' ').collect();
        json!({"game": game, "x": x, "o": o, "fen": "3/3/3 x 1", "moves": moves, "result": "p1win", "reason": reason, "opening": 2, "detail": detail})
    };
    let header = json!({"format": 1, "game": "classic", "tiebreak": "draw"});
    let first = game(0, "a", "b", "b2 b3 a1 c3 a3 a2 c1", "line", None);
    let second = game(1, "b", "a", "a3 b2 c1 c3 a1", "time", Some("it took 9 s"));
    format!("{header}\n{first}\n{second}\n")
}

#[test]
fn a_matchs_opening_is_nobodys_error_and_a_forfeit_has_its_detail() {
    let reviews = run("review - --json", &small_match()).records();
    let given = &notes(&reviews[0])[1];
    assert_eq!([&given["before"], &given["after"]], [0.5, 0.0]);
    assert_eq!((&given["label"], &given["better"]), (&json!("opening"), &Value::Null));
    assert_eq!(reviews[0]["summary"]["o"]["blunders"], 0);
    assert_eq!(reviews[1]["detail"], "it took 9 s");
    assert!(run("review -", &small_match()).stdout.contains("X wins (time: it took 9 s)"));
}

#[test]
fn the_summary_gives_each_engine_its_own_errors() {
    let summary = run("review - --summary --json", &small_match()).json();
    let [a, b] = &summary["engines"].as_array().unwrap()[..] else { panic!("{summary}") };
    let counts = |engine: &Value| {
        ["games", "wins", "losses", "forfeits", "moves", "blunders"].map(|key| engine[key].clone())
    };
    assert_eq!((&a["name"], &b["name"]), (&json!("a"), &json!("b")));
    assert_eq!([counts(a), counts(b)], [[2, 1, 1, 1, 4, 1], [2, 1, 1, 0, 4, 0]]);
    assert_eq!(a["phases"]["middlegame"]["blunders"], 1);
    assert_eq!(a["reasons"], json!({"allowed_win": 1, "double_threat": 1}));
    assert_eq!((&a["worst"][0]["index"], &a["worst"][0]["move"]), (&json!(1), &json!("c3")));
    assert_eq!(b["worst"], json!([]));

    let text = run("review - --summary", &small_match()).stdout;
    assert!(text.starts_with("a: 2 games, 1 won, 0 drawn, 1 lost (1 by forfeit)"), "{text}");
    let position =
        text.lines().skip_while(|line| !line.contains("game 1, 2. O c3")).nth(1).unwrap();
    let answer = &run("analyze --solve", position).records()[0];
    assert_eq!((&answer["fen"], &answer["solution"]), (&a["worst"][0]["fen"], &json!("draw")));
}

#[test]
fn the_summary_takes_one_player_and_a_number_of_worst_moves() {
    let game = |(seed, x)| format!("{x},c,{}", line_of(&random_game(Variant::Classic, seed)));
    let games: String = (0..24).zip(["a", "b"].into_iter().cycle()).map(game).collect();
    let table = format!("White,Black,moves\n{games}");
    let review = |flags| run(&format!("review - --game classic --summary --json {flags}"), &table);
    let (all, one) = (&review("--worst 999").json(), &review("--player b --worst 999").json());
    assert_eq!((&one["games"], &one["engines"]), (&json!(12), &json!([all["engines"][1]])));
    let worst = |summary: &Value| summary["engines"][0]["worst"].as_array().unwrap().clone();
    assert!(worst(one).len() > 6 && worst(one).iter().all(|error| error["refutation"].is_array()));
    assert_eq!(worst(&review("--player b --worst 6").records()[0]), worst(one)[..6]);
    review("--player B").assert_says(1, "no games of 'B': it has 'a', 'c', 'b'");
    assert_eq!(run("review - --player a", FORK).status, 2);
    assert_eq!(run("review - --worst 1", FORK).status, 2);
}

#[test]
fn options_with_no_effect_are_not_offered_and_are_warned_of() {
    let help = run("review --help", "").stdout;
    let is_offered = ["--hash", "--skill", "--multipv"].map(|flag| help.contains(flag));
    assert_eq!(is_offered, [true, false, false], "{help}");
    let done = run("review - --game classic --skill 3", FORK);
    assert_eq!(
        (done.status, &*done.stderr),
        (0, "warning: --skill has no effect on this command\n")
    );
}

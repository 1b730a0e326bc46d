use std::fs;

use ninefold::game::{Position, Variant};
use serde_json::{Value, json};

use crate::{line_of, minimax, random_game, run, run_with};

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
    assert!(
        done.stdout.contains("X wins")
            && done.stdout.contains("O: 0 inaccuracies, 0 mistakes, 1 blunder,")
    );
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
}

#[test]
fn a_classic_review_agrees_with_minimax() {
    let games: Vec<_> = (0..12).map(|seed| random_game(Variant::Classic, seed)).collect();
    let reviews = run(
        "review - --game classic --json",
        &games.iter().map(|game| line_of(game)).collect::<String>(),
    )
    .records();
    assert_eq!(reviews.len(), games.len());
    for (game, review) in games.iter().zip(&reviews) {
        let mut position = Position::start(Variant::Classic);
        for (&mv, note) in game.iter().zip(notes(review)) {
            let before = if position.last_move().is_some() { minimax(position) } else { 0.5 };
            if let Some(better) = note["better"].as_str() {
                let mut other = position;
                other.play(better.parse().unwrap()).unwrap();
                assert_eq!(note["before"], 1.0 - minimax(other), "{note}");
            }
            position.play(mv).unwrap();
            let after = 1.0 - minimax(position);
            assert_eq!([&note["before"], &note["after"]], [before, after], "{note}");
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
    assert_eq!(run("review - --json --nodes 500 --jobs 3", &input).stdout, done.stdout);
    assert_eq!(run("review - --json --nodes 500 --index 2", &input).records(), done.records()[2..]);
    for (game, review) in games.iter().zip(done.records()) {
        assert_eq!(notes(&review).len(), game.len());
        let (mut position, mut left) = (Position::start(Variant::Ultimate), None);
        for (&mv, note) in game.iter().zip(notes(&review)) {
            let [before, after] = ["before", "after"].map(|key| note[key].as_f64().unwrap());
            assert!(
                after <= before && left.is_none_or(|left: f64| (left + before - 1.0).abs() < 0.002),
                "{note}"
            );
            assert_eq!(note["better"].is_null(), note["label"] == "best", "{note}");
            assert!(
                note["better"]
                    .as_str()
                    .is_none_or(|better| position.parse_move(better).unwrap() != mv)
            );
            position.play(mv).unwrap();
            assert_eq!(note["fen"], position.to_string());
            left = Some(after);
        }
        assert!(
            notes(&review)
                .iter()
                .any(|note| note["label"] == "blunder" && note["reasons"][0].is_object())
        );
        assert_eq!(review["result"], position.outcome().unwrap().to_string());
    }
}

#[test]
fn index_picks_a_journals_game_by_its_number() {
    let file = journal(&[(1, "late"), (0, "early")]);
    let review = &run("review - --index 0 --json", &file).records()[0];
    assert_eq!([&review["x"], &review["result"], &review["reason"]], ["early", "p1win", "time"]);
    let missing = run("review - --index 2", &file);
    assert!(missing.status == 1 && missing.stderr.contains("no game 2"), "{}", missing.stderr);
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
    assert_eq!(
        (table.status, table.stdout.matches("Game ").count(), table.stderr.lines().count()),
        (1, 2, 3)
    );
}

#[test]
fn names_stay_text() {
    let file = journal(&[(0, "</script><img src=x>/*script*/\n\u{1b}[2J")]);
    let (page, harmless) = (
        run("review - --html -", &file).stdout,
        run("review - --html -", &journal(&[(0, "a")])).stdout,
    );
    assert!(page.contains("img src=x") && !page.contains("http:") && !page.contains("https:"));
    assert_eq!(page.matches('<').count(), harmless.matches('<').count());
    assert!(run("review -", &file).stdout.contains(r"\n\u{1b}[2J (X)"));
}

#[test]
fn a_page_replaces_neither_its_games_nor_an_older_page_with_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [games, page] =
        ["games.txt", "page.html"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, FORK).unwrap();
    let review =
        |game, page| run_with(&["review", &games, "--game", game, "--html", page], "").status;
    assert_eq!(
        (review("classic", &games), fs::read_to_string(&games).unwrap().as_str()),
        (1, FORK)
    );
    assert_eq!([review("classic", &page), review("ultimate", &page)], [0, 1]);
    assert!(fs::read_to_string(&page).unwrap().contains("double threat"));
}

#[test]
fn a_page_replaces_only_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.jsonl").display().to_string();
    let review = || run_with(&["review", "-", "--html", &path], &journal(&[(0, "new")]));
    fs::write(&path, journal(&[(0, "a")])).unwrap();
    assert!(review().stderr.contains("it is not a review page"));
    assert_eq!(fs::read_to_string(&path).unwrap(), journal(&[(0, "a")]));
    fs::write(&path, run("review - --html -", &journal(&[(0, "old")])).stdout).unwrap();
    assert_eq!(review().status, 0);
    assert!(fs::read_to_string(&path).unwrap().contains("new (X)"));
}

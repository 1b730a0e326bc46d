//! Pairs, openings and the figures that come of them.

use std::collections::HashSet;

use ninefold::game::{Position, Tiebreak};
use serde_json::{Value, json};

use super::{DUEL, Folder, list};

/// A game's start and the moves of its opening.
fn opening(game: &Value) -> String {
    let moves = &list(&game["moves"])[..game["opening"].as_u64().unwrap() as usize];
    let words = [&game["fen"]].into_iter().chain(moves).map(|word| word.as_str().unwrap());
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_opening_is_played_from_both_sides_and_scored_by_the_rules() {
    let folder = Folder::new();
    let words =
        "match --engine name=a option.Hash=1 nodes=150 --engine name=b option.Hash=1 nodes=100";
    let result = folder.json(&format!("{words} --games 60 --tiebreak count --out j"));
    let (games, mut pentanomial, mut results) = (folder.games("j"), [0; 5], [0; 3]);
    for pair in games.chunks(2) {
        let seats = [&pair[0]["x"], &pair[0]["o"], &pair[1]["x"], &pair[1]["o"]];
        assert_eq!(seats, ["a", "b", "b", "a"]);
        assert!(opening(&pair[0]) == opening(&pair[1]) && pair[0]["opening"] == 4);
        let half_points = pair.iter().zip(["p1win", "p2win"]).map(|(game, win)| {
            let start: Position = game["fen"].as_str().unwrap().parse().unwrap();
            let mut position = start.with_tiebreak(Tiebreak::Count);
            for mv in list(&game["moves"]) {
                position.play(mv.as_str().unwrap().parse().unwrap()).unwrap();
            }
            assert_eq!(game["result"], position.outcome().unwrap().to_string());
            assert_eq!(game["reason"] == "line", position.winning_line().is_some());
            assert_eq!(game["reason"] == "full", game["result"] == "draw");
            if game["result"] == "draw" { 1 } else { 2 * usize::from(game["result"] == win) }
        });
        pentanomial[half_points.inspect(|&points| results[points] += 1).sum::<usize>()] += 1;
    }
    let pair = &result["pairs"][0];
    assert_eq!(json!([pair["losses"], pair["draws"], pair["wins"]]), json!(results));
    assert_eq!(pair["pentanomial"], json!(pentanomial));
    for engine in list(&result["engines"]) {
        for (side, win, loss) in [("x", "p1win", "p2win"), ("o", "p2win", "p1win")] {
            let own = games.iter().filter(|game| game[side] == engine["name"]);
            let count = |end| own.clone().filter(|game| game["result"] == end).count();
            let expected =
                json!({"wins": count(win), "draws": count("draw"), "losses": count(loss)});
            assert_eq!(engine[format!("as_{side}")], expected);
            assert!(engine["name"] == "b" || pair[format!("as_{side}")] == expected);
        }
    }
    assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 30);
    assert!(games.iter().any(|game| game["reason"] == "count") && result["repeats"] == 0);
}

#[test]
fn more_engines_play_a_round_robin_or_a_gauntlet() {
    for (flag, expected) in [("", "ab ac bc"), ("--gauntlet", "ab ac")] {
        let result =
            Folder::new().json(&format!("{DUEL} --engine name=c --game classic --games 4 {flag}"));
        let names = |pair: &Value| {
            format!("{}{}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap())
        };
        let pairings: Vec<String> = list(&result["pairs"]).iter().map(names).collect();
        assert_eq!(pairings.join(" "), expected);
        assert_eq!(result["games"], 4 * pairings.len());
    }
}

#[test]
fn three_engines_get_a_rating_list() {
    let folder = Folder::new();
    folder.json(&format!("{DUEL} --games 2 --out two"));
    assert!(folder.json("report two")["engines"][0].get("elo").is_none());
    let result = folder
        .json(&format!("{DUEL} --engine name=c option.Hash=1 nodes=5 --games 20 --out three"));
    let engines = list(&result["engines"]);
    let elos: Vec<f64> = engines.iter().map(|engine| engine["elo"].as_f64().unwrap()).collect();
    assert_eq!([&engines[0]["name"], &engines[2]["name"]], ["a", "b"]);
    assert!(elos.iter().sum::<f64>().abs() < 0.1, "{result}");
    let shown = format!("{:+.1} ± {:.1}", elos[0], engines[0]["elo_error"].as_f64().unwrap());
    assert!(folder.run("report three", 0).0.lines().nth(1).unwrap().contains(&shown));
}

#[test]
fn a_match_of_draws_has_sensible_figures() {
    let words = "match --engine option.Search=alphabeta --engine option.Search=alphabeta --game classic --depth 9";
    let (table, _) = Folder::new().run(&format!("{words} --games 20 --sprt 0,5"), 0);
    let row = table.lines().find(|line| line.starts_with("ninefold vs ninefold-2 ")).unwrap();
    let figures = row.split_whitespace().skip(3).collect::<Vec<_>>().join(" ");
    assert_eq!(figures, "0 20 0 0 0 10 0 0 +0.0 ± 65.7 +0.0 ± 152.3 50.0%");
    assert!(table.contains("after 10 pairs, no verdict"), "{table}");
}

#[test]
fn openings_come_from_a_file_in_any_notation() {
    let folder = Folder::new();
    let ultimattt = "O;....X@...;....O..../....O..../....O..../........./XXX....../........./........./.....X.../.........";
    let fen = "9/9/9/9/4x4/9/9/9/9 o 1 e5";
    folder.write("book", format!("\u{feff}# three\r\ne5 E4\r\n{fen} moves d6\r\n{ultimattt}\r\n"));
    let words = "match --engine name=a option.Search=alphabeta --engine name=b option.Search=alphabeta --depth 1";
    let (_, warnings) = folder.run(&format!("{words} --games 8 --openings book --out j"), 0);
    let openings: Vec<String> = folder.games("j").iter().step_by(2).map(opening).collect();
    let first = "9/9/9/9/9/9/9/9/9 x 1 0000 e5 e4";
    let third = "9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2";
    assert_eq!(openings, [first, &format!("{fen} d6"), third, first]);
    assert!(warnings.contains("2 of the 8 games repeat"), "{warnings}");
}

#[test]
fn a_bad_opening_is_refused_with_its_line() {
    let folder = Folder::new();
    for (book, flags, cause) in [
        ("e5\ne5 a1\n", "", "book, line 2: move 2: illegal move 'a1'"),
        ("e5\n3/1x1/3 o 1\n", "", "book, line 2: the position is classic"),
        ("a1 b1 a2 b2 a3\n", "--game classic", "book, line 1: the game is already over"),
        ("# nothing\n", "", "book holds no opening"),
    ] {
        folder.write("book", book);
        folder.assert_fails(&format!("{DUEL} --games 2 --openings book {flags}"), 1, cause);
    }
}

#[test]
fn a_wrong_call_is_named() {
    for (words, cause) in [
        (format!("{DUEL} --games 3"), "an even number"),
        (format!("{DUEL} --games 2 --depth 1"), "cannot be used with"),
        (format!("{DUEL} --games 2 --shard 0/2"), "from 1 to N"),
        (format!("{DUEL} --games 2 --engine depth=5000000000"), "more than any depth"),
        (format!("{DUEL} --games 2 --sprt 5,0"), "the lower first"),
        (format!("{DUEL} --games 2 --sprt nan,1"), "the lower first"),
        (format!("{DUEL} --games 2 --concurrency 0"), "--concurrency"),
        ("match --engine --nodes 1 --games 2".into(), "at least two engines"),
        ("match --engine nodes=1 --engine --games 2".into(), "engine 2: it has no limit"),
    ] {
        let (stdout, stderr) = Folder::new().run(&words, 2);
        assert!(stdout.is_empty() && stderr.contains(cause), "{stderr}");
        assert!(!stderr.contains("<COMMAND>"), "{stderr}");
    }
}

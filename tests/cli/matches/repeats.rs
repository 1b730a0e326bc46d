//! Repeated games are no evidence.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{DUEL, Folder, RELEASED, assert_has, list, without_times};

const TWO_DETERMINISTIC: &str =
    "match --engine name=a option.Hash=1 nodes=60 --engine name=b option.Hash=1 nodes=20";

fn stopped(folder: &Folder, words: &str) -> Value {
    let (stdout, stderr) = folder.run(&format!("{words} --json"), 1);
    assert!(stderr.contains("only repeat"), "{stderr}");
    without_times(&stdout)
}

#[test]
fn a_match_that_only_repeats_stops_with_no_verdict_and_says_what_to_do() {
    let folder = Folder::new();
    let bots =
        "match --engine name=a proto=codingame nodes=30 --engine name=b proto=codingame nodes=60";
    let words = format!("{bots} --bot-openings none --games 400 --sprt 0,20");
    let result = stopped(&folder, &format!("{words} --out j"));
    let pair = json!({"verdict": null, "tested_pairs": 1, "repeated_pairs": 10});
    assert_has(&result["pairs"][0], &pair);
    assert_has(&result, &json!({"games": 22, "repeats": 20}));
    assert_eq!(result["engines"][0]["games"], 2);
    assert!(result["notes"][2].as_str().unwrap().contains("--bot-openings force"), "{result}");
    assert_eq!(folder.json("report j"), result);
    assert_eq!(stopped(&folder, &format!("{words} --out j")), result);
    assert_eq!(folder.games("j").len(), 22);
}

#[test]
fn the_figures_are_those_of_the_distinct_pairs_however_the_match_is_run() {
    let folder = Folder::new();
    folder.write("book", "e5 d6\ne5 e6\na1 a2\n");
    let words = format!("{TWO_DETERMINISTIC} --openings book");
    let distinct = folder.json(&format!("{words} --games 6"));
    let repeated = stopped(&folder, &format!("{words} --games 100"));
    assert_eq!(repeated["engines"], distinct["engines"]);
    for field in ["wins", "draws", "losses", "pentanomial", "elo", "elo_error", "nelo", "los"] {
        assert_eq!(repeated["pairs"][0][field], distinct["pairs"][0][field], "{field}");
    }
    assert_eq!(stopped(&folder, &format!("{words} --games 100 --concurrency 7")), repeated);
    for shard in 1..=2 {
        folder.json(&format!("{words} --games 32 --shard {shard}/2 --out s{shard}"));
    }
    assert_eq!(folder.json("report s2 s1"), repeated);
    assert_eq!(folder.json("report s1 s2"), repeated);
}

#[test]
fn an_opening_by_another_route_is_a_repeat() {
    let folder = Folder::new();
    folder.write("book", "e5 d6\n9/9/9/9/4x4/9/9/9/9 o 1 e5 moves d6\n");
    let result = folder.json(&format!("{TWO_DETERMINISTIC} --openings book --games 4"));
    assert!(result["repeats"] == 2 && result["pairs"][0]["repeated_pairs"] == 1, "{result}");
}

#[test]
fn a_released_journal_is_read_to_its_end_and_a_pair_with_one_repeat_is_left_out() {
    let folder = Folder::new();
    let mut lines = RELEASED.lines().map(|line| serde_json::from_str(line).unwrap());
    let (header, games): (Value, Vec<Value>) = (lines.next().unwrap(), lines.collect());
    let mirrored = |mut game: Value| {
        for mv in game["moves"].as_array_mut().unwrap() {
            let &[column, row] = mv.as_str().unwrap().as_bytes() else { panic!() };
            *mv = json!(String::from_utf8(vec![b'a' + b'i' - column, row]).unwrap());
        }
        game
    };
    // One pair, 59 repeats of it, and a pair of a mirrored game and a new one.
    let repeats = games[..2].iter().cycle().take(120).cloned();
    let all = repeats.chain([mirrored(games[0].clone()), games[3].clone()]);
    let numbered = |(number, mut game): (usize, Value)| {
        game["game"] = json!(number);
        game.to_string()
    };
    let all: Vec<String> = all.enumerate().map(numbered).collect();
    let backwards: Vec<String> = all.iter().rev().cloned().collect();
    for games in [all, backwards] {
        folder.write("j", format!("{header}\n{}\n", games.join("\n")));
        let result = folder.json("report j");
        assert_has(&result, &json!({"games": 122, "repeats": 119}));
        assert_has(&result["pairs"][0], &json!({"wins": 2, "repeated_pairs": 60, "verdict": null}));
    }
}

#[test]
fn a_deterministic_bot_gets_a_new_game_every_time() {
    let folder = Folder::new();
    let words = TWO_DETERMINISTIC.replace("name=b", "name=b proto=codingame")
        + " --tiebreak count --games 24";
    folder.json(&format!("{words} --out varied"));
    // Two of them may still transpose into the same end.
    let games = folder.games("varied");
    let distinct: HashSet<&Value> = games.iter().map(|game| &game["moves"]).collect();
    assert_eq!(distinct.len(), 24);
    for game in games {
        // Only the moves of `a` are ever replaced.
        let searches = list(&game["searches"]).iter().enumerate();
        let replaced = searches.filter(|(_, search)| search.is_null());
        let sides: Vec<_> = replaced.map(|(ply, _)| &game[["x", "o"][ply % 2]]).collect();
        assert!(sides.iter().all(|&name| name == "a") && sides.len() <= 2, "{game}");
    }
    assert_eq!(stopped(&folder, &format!("{words} --bot-openings none"))["repeats"], 20);
}

#[test]
fn a_bot_that_reads_its_list_is_led_through_the_openings() {
    let folder = Folder::new();
    let bot = DUEL.replace("name=a", "name=a proto=codingame") + " --bot-openings force --games 6";
    folder.json(&format!("{bot} --out forced"));
    folder.json(&format!("{DUEL} --games 6 --out plain"));
    for (forced, plain) in folder.games("forced").iter().zip(folder.games("plain")) {
        assert_eq!(forced["opening"], 4);
        assert_eq!(list(&forced["moves"])[..4], list(&plain["moves"])[..4]);
    }
    folder.write("book", "9/9/9/9/4x4/9/9/9/9 o 1 e5\n");
    folder.assert_fails(&format!("{bot} --openings book"), 1, "needs moves from the empty board");
}

#[cfg(unix)]
#[test]
fn a_bot_that_does_not_is_told_so() {
    let folder = Folder::new();
    folder.write("bot.sh", "read -r turn; echo 4 4; cat");
    let words = "match --engine cmd=sh arg=bot.sh proto=codingame --engine --nodes 1 --games 2 --bot-openings force";
    folder.assert_fails(words, 1, "needs a bot that chooses from that list");
}

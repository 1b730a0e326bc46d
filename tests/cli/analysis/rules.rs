//! A game's tiebreak and start survive every writer and every reader.

use ninefold::game::{Outcome, Position, Tiebreak, Variant};
use ninefold::notation::Game;
use ninefold::reader::{self, Reader, Settings};
use serde_json::{Value, json};

use super::line_of;
use crate::common::games::played_out;
use crate::matches::Folder;
use crate::program::{Run, run};

/// Each tiebreak, and the other one.
const RULES: [(Tiebreak, Tiebreak); 2] =
    [(Tiebreak::Draw, Tiebreak::Count), (Tiebreak::Count, Tiebreak::Draw)];

/// The last moves of random games that the two tiebreaks decide differently.
fn endings(tiebreak: Tiebreak) -> impl Iterator<Item = Game> {
    let games = (0..).map(|seed| played_out(Position::start(Variant::Ultimate), seed));
    let differs = |end: Position| end.outcome() != end.with_tiebreak(Tiebreak::Count).outcome();
    games.filter(move |game| differs(game.end())).map(move |game| {
        let first = game.moves.len() - 12;
        let start = game.positions().nth(first).unwrap().with_tiebreak(tiebreak);
        Game::new(start, game.moves[first..].to_vec())
    })
}

/// Texts that each hold one position or game, with its last position.
fn written(game: &Game) -> Vec<(String, Position)> {
    let (pgn, start, end) = (game.to_pgn(), game.start, game.end());
    let output = |command: &str| run(&format!("{command} --nodes 50 --hash 1"), &pgn).stdout;
    let untagged =
        pgn.lines().filter(|line| !line.starts_with("[Tiebreak")).map(|line| format!("{line}\n"));
    let (moves, rule) = (line_of(&game.moves), start.tiebreak());
    let mut texts = vec![
        (serde_json::to_string(&start).unwrap(), start),
        (format!("Start FEN;Moves;Tie-break\n{start};{};{rule}", moves.trim()), end),
        (json!({"position": start, "moves": game.moves}).to_string(), end),
        (pgn.replace("[Tiebreak", "[Rules"), end),
        (untagged.collect(), end),
        (output("analyze"), end),
        (output("analyze --format csv"), end),
        (output("review - --json"), end),
        (pgn.clone(), end),
    ];
    let summary: Value =
        serde_json::from_str(&output("review - --summary --json --worst 1")).unwrap();
    let engines = summary["engines"].as_array().unwrap();
    for worst in engines.iter().filter_map(|engine| engine["worst"].get(0)) {
        let before = game.positions().nth(worst["ply"].as_u64().unwrap() as usize - 1);
        texts.push((worst.to_string(), before.unwrap()));
    }
    texts
}

#[test]
fn every_writer_gives_every_reader_the_tiebreak_and_the_start() {
    for (tiebreak, other) in RULES {
        for (text, position) in endings(tiebreak).take(3).flat_map(|game| written(&game)) {
            let end = reader::read(&text, &Settings::default()).expect(&text).game.end();
            assert_eq!((end, end.stated_tiebreak()), (position, Some(tiebreak)), "{text}");
            let answer = &run("analyze --nodes 1 --hash 1", &text).records()[0];
            assert_eq!(answer["fen"], position.to_string(), "{text}");
            assert_eq!(answer["tiebreak"], tiebreak.to_string(), "{text}");

            // Another stated rule is refused. If only the result tells the rule, the contradiction is reported.
            let clash = run(&format!("analyze --nodes 1 --hash 1 --tiebreak {other}"), &text);
            if text.contains(&tiebreak.to_string()) {
                clash.assert_says(1, "states the tiebreak");
            } else {
                clash.assert_says(0, "contradicts the moves");
            }
        }
    }
}

#[test]
fn a_match_a_proof_and_self_play_keep_the_tiebreak() {
    for (tiebreak, other) in RULES {
        let (folder, start) = (Folder::new(), endings(tiebreak).next().unwrap().start);
        let text = serde_json::to_string(&start).unwrap();
        let duel = "match --engine name=a --engine name=b --nodes 50 --games 2 --openings -";
        let play = |rule| {
            Run::of(&mut folder.command(&format!("{duel} --tiebreak {rule} --out {rule}")), &text)
        };
        assert!(play(other).stderr.contains("states the tiebreak"));
        assert_eq!(play(tiebreak).status, 0);
        let prove = |flags: &str| {
            Run::of(folder.command(&format!("prove --hash 1 --out proof {flags}")).arg(&text), "")
                .status
        };
        assert_eq!([prove(&format!("--tiebreak {other}")), prove("")], [2, 0]);
        folder.run(&format!("selfplay --games 2 --nodes 10 --tiebreak {tiebreak} --out games"), 0);

        let stdout = |words: &str| folder.attempt(words).stdout.into_bytes();
        let journal = String::from_utf8(folder.bytes(&tiebreak.to_string())).unwrap();
        let empty = Position::start(Variant::Ultimate).with_tiebreak(tiebreak);
        for (file, start, count) in [
            (journal.clone().into_bytes(), start, 2),
            (journal.lines().last().unwrap().into(), start, 1),
            (stdout(&format!("report {tiebreak} --pgn -")), start, 2),
            (stdout("verify proof/certificate --json"), start, 1),
            (folder.bytes("games"), empty, 2),
        ] {
            let entries = Reader::new(&file[..], &Settings::default()).unwrap();
            let starts: Vec<_> =
                entries.map(|entry| entry.unwrap().record.unwrap().game.start).collect();
            assert_eq!(starts, vec![start; count], "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn a_review_takes_the_tiebreak_from_the_result() {
    let game = endings(Tiebreak::Count).next().unwrap();
    let (moves, result) = (line_of(&game.moves), Outcome::name_or_none(game.end().outcome()));
    let done = run(
        "review - --json --nodes 50",
        &format!("{} moves {} {result}", game.start, moves.trim()),
    );
    let review = done.json();
    assert_eq!(
        json!([review["tiebreak"], review["result"], done.stderr]),
        json!(["count", result, ""])
    );
}

//! A game's tiebreak and start survive every writer and every reader.

use std::fs;

use ninefold::game::{Outcome, Position, Tiebreak, Variant};
use ninefold::notation::Game;
use ninefold::reader::{self, Reader, Settings};
use serde_json::{Value, json};

use super::{line_of, random_game, run, run_with};

const RULES: [Tiebreak; 2] = [Tiebreak::Draw, Tiebreak::Count];

/// The last moves of random games that the two tiebreaks decide differently.
fn endings(tiebreak: Tiebreak) -> impl Iterator<Item = Game> {
    let games = (0..).map(|seed| {
        Game::new(Position::start(Variant::Ultimate), random_game(Variant::Ultimate, seed))
    });
    games
        .filter(|game| game.end().outcome() != game.end().with_tiebreak(Tiebreak::Count).outcome())
        .map(move |game| {
            let first = game.moves.len() - 12;
            Game::new(
                game.positions().nth(first).unwrap().with_tiebreak(tiebreak),
                game.moves[first..].to_vec(),
            )
        })
}

/// Texts that each hold one position or game, with its last position.
fn written(game: &Game) -> Vec<(String, Position)> {
    let (pgn, start, end) = (game.to_pgn(), game.start, game.end());
    let output = |command: &str| run(&format!("{command} --nodes 50 --hash 1"), &pgn).stdout;
    let untagged =
        pgn.lines().filter(|line| !line.starts_with("[Tiebreak")).map(|line| format!("{line}\n"));
    let mut texts = vec![
        (serde_json::to_string(&start).unwrap(), start),
        (
            format!(
                "Start FEN;Moves;Tie-break\n{start};{};{}",
                line_of(&game.moves).trim(),
                start.tiebreak()
            ),
            end,
        ),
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
    for worst in
        summary["engines"].as_array().unwrap().iter().filter_map(|engine| engine["worst"].get(0))
    {
        texts.push((
            worst.to_string(),
            game.positions().nth(worst["ply"].as_u64().unwrap() as usize - 1).unwrap(),
        ));
    }
    texts
}

#[test]
fn every_writer_gives_every_reader_the_tiebreak_and_the_start() {
    for (tiebreak, other) in [(RULES[0], RULES[1]), (RULES[1], RULES[0])] {
        for (text, position) in endings(tiebreak).take(3).flat_map(|game| written(&game)) {
            let one = reader::read(&text, &Settings::default())
                .unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(
                (one.game.end(), one.game.end().stated_tiebreak()),
                (position, Some(tiebreak)),
                "{text}"
            );
            let answer = &run("analyze --nodes 1 --hash 1", &text).records()[0];
            assert_eq!(
                [&answer["fen"], &answer["tiebreak"]],
                [&json!(position.to_string()), &json!(tiebreak)],
                "{text}"
            );

            // Another stated rule is refused. If only the result tells the rule, the contradiction is reported.
            let clash = run(&format!("analyze --nodes 1 --hash 1 --tiebreak {other}"), &text);
            let is_stated = text.contains(&tiebreak.to_string());
            let (status, message) =
                if is_stated { (1, "states the tiebreak") } else { (0, "contradicts the moves") };
            assert!(
                clash.status == status && clash.stderr.contains(message),
                "{text}: {}",
                clash.stderr
            );
        }
    }
}

#[test]
fn a_match_a_proof_and_self_play_keep_the_tiebreak() {
    for (tiebreak, other) in [("draw", "count"), ("count", "draw")] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).display().to_string();
        let start = endings(tiebreak.parse().unwrap()).next().unwrap().start;
        let text = serde_json::to_string(&start).unwrap();
        let play = |rule: &str| {
            let flags = format!(
                "match --engine name=a --engine name=b --nodes 50 --games 2 --openings - --tiebreak {rule} --out"
            );
            run_with(&[flags.split(' ').collect(), vec![path(rule).as_str()]].concat(), &text)
        };
        assert!(play(other).stderr.contains("states the tiebreak"));
        assert_eq!(play(tiebreak).status, 0);
        let prove = |flags: &[&str]| {
            run_with(
                &[&["prove", &text, "--hash", "1", "--out", &path("proof")], flags].concat(),
                "",
            )
        };
        assert_eq!([prove(&["--tiebreak", other]).status, prove(&[]).status], [2, 0]);
        let stdout = |args: &[&str]| run_with(args, "").stdout.into_bytes();
        stdout(&[
            "selfplay",
            "--games",
            "2",
            "--nodes",
            "10",
            "--tiebreak",
            tiebreak,
            "--out",
            &path("games"),
        ]);

        let empty = Position::start(Variant::Ultimate).with_tiebreak(start.tiebreak());
        for (file, start, count) in [
            (fs::read(path(tiebreak)).unwrap(), start, 2),
            (fs::read_to_string(path(tiebreak)).unwrap().lines().last().unwrap().into(), start, 1),
            (stdout(&["report", &path(tiebreak), "--pgn", "-"]), start, 2),
            (stdout(&["verify", &path("proof/certificate"), "--json"]), start, 1),
            (fs::read(path("games")).unwrap(), empty, 2),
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
    let result = game.end().outcome();
    let text = format!(
        "{} moves {} {}",
        game.start,
        line_of(&game.moves).trim(),
        Outcome::name_or_none(result)
    );
    let done = run("review - --json --nodes 50", &text);
    let review = &done.records()[0];
    assert_eq!(
        json!([review["tiebreak"], review["result"], done.stderr]),
        json!(["count", result, ""])
    );
}

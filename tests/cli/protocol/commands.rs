//! What each command answers.

use ninefold::game::Position;
use serde_json::{Value, json};

use super::transcript::{assert_output, check};
use crate::common::games::{after, endgames, moves, rows};
use crate::common::ugi::{Client, field, last_info, run, starting};

#[test]
fn nothing_is_said_before_the_first_command() {
    assert_output(&run(&[], ""), &[]);
    check(
        "> uginewgame\n> ucinewgame\n> stop\n> ponderhit\n> position startpos\n> setoption name Hash value 1",
    );
}

#[test]
fn every_option_takes_each_value_that_it_lists() {
    let mut script = vec!["setoption name Seed value 18446744073709551615".to_owned()];
    for option in starting(&run(&[], "uci"), "option") {
        let words: Vec<_> = option.split(' ').collect();
        for pair in words.windows(2).filter(|pair| ["default", "var", "min"].contains(&pair[0])) {
            script.push(format!("setoption name {} value {}", words[2].to_uppercase(), pair[1]));
        }
    }
    assert_output(&run(&[], script.join("\n") + "\nisready"), &["readyok"]);
}

#[test]
fn flags_set_options_and_become_the_defaults() {
    let output = run(&["--game", "Classic", "--threads", "2", "--show-wdl"], "ugi\nquery fen\ngo");
    let threads = "option name Threads type spin default 2 min 1 max 1024";
    let ending = ["response 3/3/3 x 1", "info ... wdl <w> <d> <l> nodes ...", "bestmove b2"];
    assert_output(&output, &[&["...", threads, "...", "ugiok"], &ending[..]].concat());
}

#[test]
fn a_path_keeps_its_spaces_and_its_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A  value Copy.net");
    let script = format!("setoption name evalfile value {} \r\nisready", path.display());
    let refusal = "info string error: cannot use EvalFile ...";
    assert_output(&run(&[], &script), &[refusal, "readyok"]);
    std::fs::write(&path, include_bytes!("../../../src/eval/nnue/default.net")).unwrap();
    assert_output(&run(&[], &script), &["readyok"]);
}

#[test]
fn untidy_text_is_read() {
    let script =
        b"\xef\xbb\xbfposition\t startpos  moves E5\r\n\r\n  # caf\xe9\n#\n \t\n query \tfen ";
    assert_output(&run(&[], script), &["response 9/9/9/9/4x4/9/9/9/9 o 1 e5"]);
}

#[test]
fn position_has_several_spellings() {
    for line in [
        "startpos moves e5 d6",
        "fen startpos moves e5 moves d6 moves",
        "startpos moves ee ea",
        "fen 9/9/9/9/4x4/9/9/9/9 o e5 moves d6",
        "fen 9/9/9/3o5/4x4/9/9/9/9 x 2 d6 moves",
    ] {
        check(&format!("> position {line}\n> query fen\nresponse 9/9/9/3o5/4x4/9/9/9/9 x 2 d6"));
    }
}

#[test]
fn the_known_positions_answer_alike_in_every_notation() {
    let mut engine = Client::start(&[]);
    for row in rows(include_str!("../../data/notations.tsv")) {
        let forms = row[1..4].iter().map(|text| format!("fen {text}"));
        for form in forms.chain([format!("startpos moves {}", row[0])]) {
            let queries = "query result\nquery gameover\nquery p1turn\nquery moves\nisready";
            let output = engine.ask(&format!("position {form}\n{queries}"), "readyok");
            let (is_over, is_x) = (row[4] != "none", row[1].contains(" x "));
            let answers = [row[4], &is_over.to_string(), &is_x.to_string(), row[5]];
            let expected = answers.map(|text| format!("response {text}").trim().to_owned());
            assert_eq!(output[..4], expected);
        }
    }
}

#[test]
fn the_state_is_all_that_a_gui_draws() {
    let state = |script: &str| -> Value {
        let output = run(&[], format!("{script}\nquery state"));
        serde_json::from_str(output[0].strip_prefix("response ").unwrap()).unwrap()
    };
    let sent = json!({
        "fen": "9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2", "to_move": "o", "last_move": "f2", "target": 5,
        "moves": ["g4", "g5", "g6", "h4", "h5", "h6", "i4", "i5", "i6"], "line": null, "result": "none",
        "boards": ["open", "open", "open", "open", "x", "open", "open", "open", "open"],
    });
    assert_eq!(state("position startpos moves d6 b8 e6 e8 f6 h8 f2"), sent);
    let won = json!({
        "fen": "2x/1xo/x1o o 3", "to_move": "o", "last_move": "c3", "target": null, "moves": [],
        "boards": ["open", "open", "x", "open", "x", "o", "x", "open", "o"], "line": [2, 4, 6], "result": "p1win",
    });
    let script = "setoption name Game value classic\nposition startpos moves a1 c1 b2 c2 c3";
    assert_eq!(state(script), won);
    assert_eq!(state("")["last_move"], Value::Null);
}

#[test]
fn only_another_game_sets_the_start_position() {
    check(
        "> position startpos moves e5
         > setoption name Game value ultimate
         > setoption name Tiebreak value count
         > setoption name Hash value 2
         > query p1turn
         response false
         > setoption name game value CLASSIC
         > query fen
         response 3/3/3 x 1",
    );
}

#[test]
fn perft_divides_the_known_count_among_the_moves() {
    for row in rows(include_str!("../../data/perft.tsv")) {
        let mut output = run(&[], format!("position fen {}\ngo perft 4", row[0]));
        assert_eq!(output.pop().unwrap(), format!("Nodes searched: {}", row[4]));
        assert_eq!(output.len().to_string(), row[1]);
        for (mv, leaves) in output.iter().map(|line| line.split_once(": ").unwrap()) {
            let child = after(row[0].parse().unwrap(), mv.parse().unwrap());
            assert_eq!(child.perft(3).to_string(), leaves);
        }
    }
    check("> go perft 0\nNodes searched: 1\n> go perft 4294967295\n...\nNodes searched: 0");
}

#[test]
fn solve_gives_the_known_value_and_a_move_that_keeps_it() {
    let mut engine = Client::start(&[]);
    for endgame in endgames() {
        let (position, rule) = (endgame.position, endgame.position.tiebreak());
        engine.send(&format!("setoption name Tiebreak value {rule}\nposition fen {position}"));
        let mut solve = |go: &str| {
            let output = engine.ask(go, "bestmove");
            let [.., solution, best] = output.as_slice() else { panic!("{output:?}") };
            (field(solution, "solution").to_owned(), moves(field(best, "bestmove"))[0])
        };
        let (value, best) = solve("go solve");
        assert_eq!(value, endgame.value, "{position:?}");
        assert!(endgame.best.contains(&best), "{position:?}: {best}");
        let last = *endgame.best.last().unwrap();
        let restricted = solve(&format!("go solve searchmoves {last}"));
        assert_eq!(restricted, (value.clone(), last), "{position:?}");
        let worse = position.moves().into_iter().filter(|mv| !endgame.best.contains(mv));
        let worse: Vec<_> = worse.map(|mv| mv.to_string()).collect();
        if !worse.is_empty() {
            let (less, _) = solve(&format!("go solve searchmoves {}", worse.join(" ")));
            assert!(less == "loss" || (less == "draw" && value == "win"), "{position:?}: {less}");
        }
    }
}

#[test]
fn however_small_the_limit_the_move_is_legal() {
    let position: Position = "9/9/9/9/4x4/9/9/9/9 o 1 e5".parse().unwrap();
    for flags in [["--search", "alphabeta"], ["--search", "mcts"], ["--level", "easy"]] {
        let mut engine = Client::start(&flags);
        engine.send(&format!("position fen {position}"));
        for limit in [
            "nodes 0",
            "nodes 1",
            "depth 0",
            "movetime 0",
            "movetime -1",
            "p1time 900000 p2time -50",
            "wtime 900000 btime 0 winc 0 binc 0 movestogo 0",
            "p1time 1",
            &format!("searchmoves {} winc 1 binc 1 nodes 9", position.moves()[0]),
            "solve nodes 0",
            "solve movetime 0",
            "solve depth 0",
            "nodes 9 depth 4294967295 movetime 18446744073709551615",
            "nodes 9 p2time 18446744073709551615 p2inc 18446744073709551615 movestogo 1",
        ] {
            let output = engine.ask(&format!("go {limit}"), "bestmove");
            let best = field(output.last().unwrap(), "bestmove");
            assert!(position.parse_move(best).is_ok(), "{flags:?} {limit}: {output:?}");
            assert_eq!(field(last_info(&output), "pv"), best, "{flags:?} {limit}");
        }
    }
}

#[test]
fn the_last_info_line_has_the_full_node_count() {
    for search in ["alphabeta", "mcts"] {
        let last = "info depth <n> seldepth <n> multipv 1 score cp <n> nodes 4321 nps <n> time <n> pv <move> ...";
        let output = run(&["--search", search], "go nodes 4321");
        assert_output(&output, &["...", last, "bestmove <move>"]);
    }
}

#[test]
fn the_reply_to_ponder_on_is_the_second_move_of_the_line() {
    let output = run(&["--ponder"], "go depth 4");
    let line = moves(last_info(&output).split_once(" pv ").unwrap().1);
    assert_eq!(*output.last().unwrap(), format!("bestmove {} ponder {}", line[0], line[1]));
}

#[test]
fn a_finished_game_has_no_move() {
    check(
        "> setoption name Game value classic
         > position fen xxx/oo1/3 o
         > go depth 3
         bestmove (none)
         > go solve
         solution loss
         bestmove (none)
         > go perft 1
         Nodes searched: 0
         > query policy
         response (none)
         > query moves
         response",
    );
}

#[test]
fn help_names_every_command() {
    let help = run(&[], "help").join("\n");
    let commands =
        "ugi uci isready uginewgame setoption position solve perft stop ponderhit query quit";
    for word in commands.split(' ') {
        assert!(help.contains(word), "{word}");
    }
}

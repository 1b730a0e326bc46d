//! Which commands wait for a search, and which end it. No test here depends on how fast the machine is.

use super::transcript::{assert_output, check};
use crate::common::ugi::{Client, field, last_info, run, starting};

/// Limited searches that no test outlasts.
const LONG: [&str; 3] = ["go movetime 100000000", "go solve", "go nodes 1000000000000"];

/// The replies, without the reports and the moves, which vary.
fn outline(lines: &[String]) -> Vec<&str> {
    let replies = lines.iter().filter(|line| !line.starts_with("info depth"));
    let replies = replies.filter(|line| !line.starts_with("solution"));
    replies.map(|line| if line.starts_with("bestmove") { "bestmove" } else { line }).collect()
}

#[test]
fn a_piped_script_needs_no_pauses() {
    check(
        "> go nodes 3000
         ...
         info ... nodes 3000 ...
         bestmove <move>
         > position startpos moves e5
         > query p1turn
         response false
         > go nodes 2000
         ...
         info ... nodes 2000 ...
         bestmove <move>",
    );
}

#[test]
fn only_isready_and_stop_pass_a_limited_search() {
    for (search, go) in ["alphabeta", "mcts"].into_iter().flat_map(|name| LONG.map(|go| (name, go)))
    {
        let mut engine = Client::start(&["--search", search, "--threads", "2"]);
        let script = format!("{go}\nposition startpos moves e5\nquery p1turn\nisready");
        assert_eq!(outline(&engine.ask(&script, "readyok")), ["readyok"]);
        assert_eq!(outline(&engine.ask("isready", "readyok")), ["readyok"]);
        let output = engine.ask("stop\nisready", "readyok");
        assert_eq!(outline(&output), ["bestmove", "response false", "readyok"]);
    }
}

#[test]
fn stop_ends_every_go_before_it_and_none_after() {
    let output =
        run(&[], format!("{}\ngo infinite\ngo ponder\nstop\ngo nodes 5000", LONG.join("\n")));
    assert_eq!(outline(&output), ["bestmove"; 6]);
    assert_eq!(field(last_info(&output), "nodes"), "5000");
}

#[test]
fn stop_and_isready_are_seen_behind_many_waiting_commands() {
    let mut engine = Client::start(&[]);
    let script = format!("{}\n{}isready", LONG[0], "query p1turn\n".repeat(50_000));
    assert_eq!(outline(&engine.ask(&script, "readyok")), ["readyok"]);
    assert_eq!(outline(&engine.ask("stop", "bestmove")), ["bestmove"]);
    assert_eq!(engine.finish().len(), 50_000);
}

#[test]
fn a_script_longer_than_the_queue_loses_nothing() {
    let padded = format!("query p1turn{}\n", " ".repeat(100_000));
    let output = run(&[], format!("go movetime 500\n{}", padded.repeat(400)));
    assert_eq!(starting(&output, "response true").len(), 400);
}

#[test]
fn a_stopped_perft_says_that_its_total_is_partial() {
    let mut engine = Client::start(&[]);
    assert_eq!(engine.ask("go perft 30\nisready", "readyok"), ["readyok"]);
    let output = engine.ask("stop", "Nodes searched");
    assert_output(&output, &["info string warning: perft was stopped: ...", "Nodes searched: 0"]);
}

#[test]
fn an_unlimited_search_lets_inquiries_pass_and_holds_its_answer() {
    let solved = "setoption name Game value classic\ngo infinite";
    let over = "setoption name Game value classic\nposition fen xxx/oo1/3 o\ngo infinite";
    for go in ["go", "go infinite nodes 5", "go ponder depth 1", "go solve infinite", solved, over]
    {
        let mut engine = Client::start(&[]);
        engine.send(go);
        for (command, reply) in [
            ("query fen", "response"),
            ("d", "Fen"),
            ("help", "quit"),
            ("oops", "info string"),
            ("isready", "readyok"),
        ] {
            assert!(!outline(&engine.ask(command, reply)).contains(&"bestmove"), "{go}: {command}");
        }
        engine.ask("stop", "bestmove");
        assert_output(&engine.finish(), &[]);
    }
}

#[test]
fn a_change_ends_an_unlimited_search_first() {
    for change in ["position startpos", "uginewgame", "setoption name Hash value 2"] {
        let output = Client::start(&[]).ask(&format!("go infinite\n{change}\nisready"), "readyok");
        assert_eq!(outline(&output), ["bestmove", "readyok"]);
    }
    let mut engine = Client::start(&[]);
    assert_eq!(outline(&engine.ask("go infinite\ngo nodes 7\nquery p1turn", "response")).len(), 3);
}

#[test]
fn ponderhit_makes_a_search_limited() {
    let mut engine = Client::start(&[]);
    engine.ask("go ponder movetime 1", "info");
    assert_eq!(outline(&engine.ask("isready", "readyok")), ["readyok"]);
    let output = engine.ask("ponderhit\nquery p1turn", "response");
    assert_eq!(outline(&output), ["bestmove", "response true"]);
    engine.send("go ponder nodes 30000\nponderhit\nposition startpos");
    assert_eq!(field(last_info(&engine.finish()), "nodes"), "30000");
}

#[test]
fn a_long_search_reports_before_it_ends() {
    for (search, go) in [("alphabeta", LONG[0]), ("mcts", LONG[0]), ("auto", LONG[1])] {
        let mut engine = Client::start(&["--search", search]);
        assert!(outline(&engine.ask(go, "info depth")).is_empty());
    }
}

#[test]
fn the_end_of_input_stops_only_an_unlimited_search() {
    assert_eq!(outline(&run(&[], "go infinite")), ["bestmove"]);
    assert_eq!(outline(&run(&[], "go ponder movetime 100000000")), ["bestmove"]);
    assert_eq!(field(last_info(&run(&[], "go nodes 200000")), "nodes"), "200000");
}

#[test]
fn quit_stops_a_search_while_the_input_stays_open() {
    for go in [LONG[0], LONG[1], "go infinite"] {
        let mut engine = Client::start(&[]);
        engine.send(&format!("{go}\nquit"));
        assert_eq!(outline(&engine.wait()), ["bestmove"]);
    }
}

#[test]
fn stop_then_quit_exits_even_at_the_end_of_a_script() {
    assert_eq!(outline(&run(&[], format!("{}\nstop\nquit\nquery fen\n", LONG[0]))), ["bestmove"]);
}

//! Bad input: one line that names the cause, nobody left waiting, and nothing half done.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::transcript::{assert_output, check};
use crate::common::ugi::{run, starting};

const ERROR: &str = "info string error: ...";
const AFTER_E5: &str = "response 9/9/9/9/4x4/9/9/9/9 o 1 e5";

/// Sends a line after e5, then `query fen`. The first reply must hold `cause`, and the others be `rest`.
#[track_caller]
fn assert_refused(line: impl AsRef<[u8]>, cause: &str, rest: &[&str]) {
    let script = [b"position startpos moves e5\n", line.as_ref(), b"\nquery fen\nisready"].concat();
    let output = run(&[], script);
    assert_output(&output, &[&[ERROR], rest, &["readyok"]].concat());
    assert!(output[0].contains(cause) && output[0].len() < 400, "{}", output[0]);
}

#[test]
fn a_bad_command_changes_nothing() {
    for (line, cause) in [
        ("castle long", "'castle'"),
        ("uginewgame now", "'now'"),
        ("setoption", "name"),
        ("setoption Hash 5", "'Hash'"),
        ("setoption name", "name of an option"),
        ("setoption name Hash", "value"),
        ("setoption name Hash 16", "'16'"),
        ("setoption name Hash value", "Hash cannot be ''"),
        ("setoption name Hash value 0", "'0'"),
        ("setoption name Hash value 1.5", "'1.5'"),
        ("setoption name Threads value 1025", "from 1 to 1024"),
        ("setoption name Seed value 18446744073709551616", "'18446744073709551616'"),
        ("setoption name Seed value -1", "'-1'"),
        ("setoption name Game value chess  960", "ultimate, classic"),
        ("setoption name Ponder value maybe", "true or false"),
        ("\x1b[2J\0", "\\u{1b}"),
    ] {
        assert_refused(line, cause, &[AFTER_E5]);
    }
}

#[test]
fn a_refused_go_still_gets_a_bestmove() {
    for (line, cause) in [
        ("go deep 3", "'deep'"),
        ("go depth", "'depth'"),
        ("go depth -1", "'-1'"),
        ("go depth 4294967296", "'4294967296'"),
        ("go nodes 1e6", "'1e6'"),
        ("go nodes 18446744073709551616", "'18446744073709551616'"),
        ("go movetime soon", "'soon'"),
        ("go perft", "depth"),
        ("go perft -1", "'-1'"),
        ("go perft 2 3", "'3'"),
        ("go depth 1 searchmoves", "a move"),
        ("go searchmoves d4 z9 depth 1", "'z9'"),
        ("go infinite searchmoves d4 a1", "'a1'"),
        ("setoption name Search value policy\ngo infinite", "classic"),
    ] {
        assert_refused(line, cause, &["bestmove (none)", AFTER_E5]);
    }
}

#[test]
fn a_refused_query_still_gets_a_response() {
    for (line, cause) in
        [("query", "question"), ("query score", "'score'"), ("query fen now", "'now'")]
    {
        assert_refused(line, cause, &["response error", AFTER_E5]);
    }
}

#[test]
fn a_refused_position_leaves_none() {
    for (line, cause) in [
        ("position", "'startpos' or 'fen'"),
        ("position start", "'start'"),
        ("position startpos e5", "'e5'"),
        ("position fen", "a position"),
        ("position fen 9/9 x 1 0000", "2 rows"),
        ("position fen 3/1x1/3 o 1", "Game"),
        ("position startpos moves e5 e5", "'e5': the cell is taken (move 2"),
        ("position startpos moves 44", "two digits"),
    ] {
        assert_refused(line, cause, &[ERROR, "response error"]);
    }
}

#[test]
fn a_position_comes_back_with_the_next_good_one() {
    for cure in ["position startpos", "uginewgame", "setoption name Game value classic"] {
        check(&format!(
            "> position bad
             {ERROR}
             > setoption name Tiebreak value count
             > go perft 1
             {ERROR}
             bestmove (none)
             > d
             {ERROR}
             > {cure}
             > query gameover
             response false"
        ));
    }
}

#[test]
fn an_unknown_option_is_only_a_warning() {
    check(
        "> setoption name Clear Hash
         info string warning: unknown option 'Clear Hash'
         > setoption name debug value true
         info string warning: unknown option 'debug'
         > debug on
         info string warning: unknown option 'debug'
         > setoption name Move Overhead value 30
         > setoption name UCI_ShowWDL value true
         > setoption name Hash value 16.000000",
    );
}

#[test]
fn a_line_that_is_not_text_is_refused_as_its_command_would_be() {
    assert_refused(b"\xff\xfe", "UTF-8", &[AFTER_E5]);
    assert_refused(b"go depth \xe9", "UTF-8", &["bestmove (none)", AFTER_E5]);
    assert_refused(b"position startpos moves \xc3", "UTF-8", &[ERROR, "response error"]);
}

#[test]
fn a_line_may_have_one_mebibyte_and_no_more() {
    let padded = |start: &str, length: usize| start.to_owned() + &" ".repeat(length - start.len());
    assert_output(&run(&[], padded("isready", 1 << 20) + "\r\n"), &["readyok"]);
    assert_refused(padded("query fen", (1 << 20) + 1), "too long", &["response error", AFTER_E5]);
    assert_refused(padded("position startpos", 3 << 20), "too long", &[ERROR, "response error"]);
    assert_refused("x".repeat(3 << 20), "too long", &[AFTER_E5]);
}

/// A shell sets the limit, as no `Hash` is too large for every machine.
#[cfg(target_os = "linux")]
#[test]
fn a_hash_that_cannot_be_allocated_leaves_the_old_one() {
    let script =
        r#"ulimit -v 4000000 && printf 'setoption name Hash value 8000\ngo nodes 99' | "$0""#;
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_ninefold")];
    let output = std::process::Command::new("sh").args(arguments).output().unwrap();
    let lines: Vec<_> =
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
    let refusal = "info string error: cannot allocate a Hash of 8000 ...";
    assert_output(&lines, &[refusal, "...", "info ... nodes 99 ...", "bestmove <move>"]);
}

#[test]
fn garbage_gets_every_answer_that_it_is_owed() {
    const STARTS: &str = "go,go nodes,go depth,go solve,go perft,go ponder,query,position,position startpos,\
        position startpos moves,position fen,setoption name,setoption name Game value,setoption name Search value,\
        setoption name MultiPV value,setoption name Hash value,setoption name Threads value,\
        setoption name Level value,isready,uginewgame,ponderhit,d,#,?";
    const WORDS: &str = "0 1 2 7 -1 99999999999999999999 e5 d6 b2 a1 ee 44 moves fen startpos value name infinite \
        nodes movetime p1time p2inc searchmoves classic ultimate mcts policy easy state result 3/3/3 x o 0000 \
        9/9/9/9/4x4/9/9/9/9 ; é \u{feff} \u{2028} \0";
    let (starts, words): (Vec<_>, Vec<_>) =
        (STARTS.split(',').collect(), WORDS.split(' ').collect());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut script, mut sent) = (Vec::new(), Vec::new());
    for _ in 0..6000 {
        let start = *starts.choose(&mut rng).unwrap();
        sent.push(start.split(' ').next().unwrap());
        script.extend(start.bytes());
        for _ in 0..*[0, 1, 1, 1, 2, 3, 6].choose(&mut rng).unwrap() {
            script.push(b' ');
            script.extend(words.choose(&mut rng).unwrap().bytes());
        }
        if rng.random_ratio(1, 20) {
            script.extend([b' ', rng.random_range(11..=255), rng.random_range(128..=255)]);
        }
        script.extend(b"\nstop\n");
    }
    let output = run(&[], script);
    let asked = |name| sent.iter().filter(|&&word| word == name).count();
    let answered = |prefix| starting(&output, prefix).len();
    assert_eq!(answered("bestmove") + answered("Nodes searched"), asked("go"));
    assert_eq!(answered("response"), asked("query"));
    assert!(answered("info depth") > 20 && answered("info string error") > 1000);
}

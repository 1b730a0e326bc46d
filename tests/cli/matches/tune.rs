//! `ninefold tune`.

use serde_json::json;

use super::{Folder, RELEASED, assert_has};

/// Plays one fixed game, and gives up sooner the further `A` is from 70 and `B` from 2.5. It finishes [`ENDING`].
const HILL: &str = r#"
game='e5 d6 c8 g5 a4 a1 b3 e8 d5 b5 f4 h3 f7 g1 c3 g9 a9 a7 c1 i3 g7 c2 h6 d8 b4 e2 f6 i8 i6 h8 e6 d7 b1 d2'
while read -r command _ name _ value; do
    case $command in
    ugi) printf 'option name A type spin default 10 min 0 max 100\noption name B type spin default 7.5 min 0 max 10\n'
         printf 'option name Style type check default false\nugiok\n' ;;
    isready) echo readyok ;;
    setoption) eval "$name=$value" ;;
    position) set -- $value; plies=$(($# + 1)) ;;
    go) [ "$plies" -lt 48 ] || { echo "bestmove a8"; continue; }
        a=$((A - 70)) b=$((${B%.*} * 10 - 20))
        set -- $game
        shift "$plies"
        [ $((${a#-} + ${b#-})) -gt $((150 - 5 * plies)) ] && echo 'bestmove (none)' || echo "bestmove $1" ;;
    quit) exit ;;
    esac
done
"#;

/// An opening that one move ends, so that not every game is a forfeit.
const ENDING: &str = "c7 g3 c8 i4 g2 a4 a1 c3 i9 g8 b4 e2 e5 e6 e9 f8 h4 d2 b6 f7 i2 h6 f9 i8 g6 c9 h8 d6 a7 c1 h2 d5 b5 d4 c2 i5 g4 b1 f2 i6 g7 b3 d9 b7 d1 a3 a9 b9";

const TUNE: &str = "tune --engine cmd=sh arg=hill.sh --param A=0..100 --param B=0.0..10.0 --nodes 1 --openings book";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("hill.sh", HILL);
    folder.write("book", format!("{ENDING}\n{}", "e5\n".repeat(149)));
    folder
}

#[test]
fn it_finds_a_known_optimum() {
    let result = folder().json(&format!("{TUNE} --games 300"));
    let (a, b) = (result["params"]["A"].as_i64().unwrap(), result["params"]["B"].as_f64().unwrap());
    assert!((62..=78).contains(&a) && (1.7..=3.3).contains(&b), "{result}");
    assert_has(&result, &json!({"games": 300, "forfeits": 298}));
}

#[test]
fn the_result_is_the_same_at_any_concurrency_and_after_an_interruption() {
    let folder = folder();
    let words = format!("{TUNE} --games 40 --lookahead 3");
    let single = folder.json(&format!("{words} --out single"));
    assert_ne!(single["params"]["B"], 7.5);
    assert_eq!(folder.json(&format!("{words} --concurrency 5 --out parallel")), single);
    let whole = folder.read("parallel");
    for cut in [10, whole.len() - 400, whole.len()] {
        folder.write("cut", &whole[..cut]);
        assert_eq!(folder.json(&format!("{words} --concurrency 2 --out cut")), single);
        assert_eq!(folder.read("cut").lines().count(), 41);
    }
}

#[test]
fn a_file_of_anything_else_is_refused_and_kept() {
    let folder = folder();
    let words = format!("{TUNE} --games 4 --out t");
    folder.json(&words);
    let kept = folder.read("t");
    for (other, cause) in [
        (words.replace("--games 4", "--games 6"), "--games, which sets the step sizes, is 4"),
        (words.replace("0..100", "0..90"), "--param is"),
        (format!("{words} --step 0.1"), "--step is 0.06 there"),
        (format!("{words} --seed 1"), "--seed is 0 there"),
    ] {
        folder.assert_fails(&other, 1, cause);
        assert_eq!(folder.read("t"), kept);
    }
    folder.assert_fails("report t", 1, "a tuning run's file, not a match journal");
    for (content, cause) in [
        (kept.replacen("\"format\":1", "\"format\":2", 1), "it has format 2"),
        (kept.replace("\"game\":3", "\"game\":4"), "line 5 is no game of this run"),
        (RELEASED.into(), "not a tuning run's file"),
    ] {
        folder.write("t", &content);
        folder.assert_fails(&words, 1, cause);
        assert_eq!(folder.read("t"), content);
    }
}

#[test]
fn a_parameter_that_cannot_be_tuned_is_named() {
    for (param, status, cause) in [
        ("C=1..2", 1, "it has no option 'C' (it offers A, B, Style)"),
        ("Style=0..1", 1, "is not a number"),
        ("A=0..101", 1, "a whole number from 0 to 100, not '101'"),
        ("A=0.5..9", 1, "not '0.5'"),
        ("A=5..5", 2, "MIN must be below MAX"),
        ("A=1..5:6", 2, "START must be from MIN to MAX"),
        ("A=1..inf", 2, "'inf' is not a number"),
        ("A=5", 2, "write NAME=MIN..MAX"),
        ("A --param a", 2, "given twice"),
        ("A --engine", 2, "takes one --engine"),
    ] {
        let words = format!("tune --engine cmd=sh arg=hill.sh --nodes 1 --games 2 --param {param}");
        folder().assert_fails(&words, status, cause);
    }
}

/// The values that the engine was sent, for an option with this description.
fn values_tried(option: &str, param: &str) -> Vec<f64> {
    let folder = folder();
    let script = HILL.replace("Style type check default false", &format!("C type {option}"));
    folder.write("hill.sh", script);
    let result = folder.json(&format!("{TUNE} --param {param} --games 8 --log log --out t"));
    assert_eq!(folder.json(&format!("{TUNE} --param {param} --games 8 --out t")), result);
    let log = folder.read("log");
    let sent = log.lines().filter_map(|line| line.split_once("name C value ")?.1.parse().ok());
    sent.chain(result["params"]["C"].as_f64()).collect()
}

#[test]
fn any_number_that_is_written_with_decimals_makes_the_values_decimal() {
    for (option, param, min, max) in [
        ("spin default 1.0 min 0.0 max 2.0", "C", 0.0, 2.0),
        ("spin default 1.0 min 0 max 2", "C=0..2", 0.0, 2.0),
        ("string default 1.0", "C=0..2", 0.0, 2.0),
        ("string", "C=0..2:0.5", 0.0, 2.0),
        ("string", "C=1e-3..1e-1", 1e-3, 1e-1),
        ("string", "C=0.00000001..0.0000005", 1e-8, 5e-7),
        ("string", "C=1.2345678e-30..3e-30", 1.234_567_8e-30, 3e-30),
    ] {
        let values = values_tried(option, param);
        assert!(values.len() > 8 && values.iter().all(|value| (min..=max).contains(value)));
        let is_inside = |value: &&f64| min < **value && **value < max && value.fract() != 0.0;
        assert!(values.iter().filter(is_inside).count() >= 8, "{param}: {values:?}");
    }
    assert!(values_tried("string default 1", "C=0..9").iter().all(|value| value.fract() == 0.0));
}

#[test]
fn a_run_of_nothing_but_forfeits_has_no_result_even_when_resumed() {
    let folder = Folder::new();
    let words = "tune --engine cmd=sh arg=engine.sh arg=crash arg={A} --param A=0..9 --nodes 1 --games 4 --out t";
    for _ in 0..2 {
        let (stdout, stderr) = folder.run(&format!("{words} --json"), 1);
        assert_eq!(stdout, "{\"params\":null,\"games\":4,\"forfeits\":4}\n");
        assert!(stderr.contains("all 4 games were forfeits"), "{stderr}");
    }
    assert!(folder.read("t").contains(r#""forfeit":"crash","forfeits":4"#));
}

#[test]
fn a_released_file_is_resumed_in_whole_numbers_if_it_began_so() {
    let folder = folder();
    let words = format!("{TUNE} --games 4 --out t");
    folder.json(&words);
    let header = folder.read("t").lines().next().unwrap().replace("false}", "true}");
    folder.write("t", header + "\n{\"game\":0,\"half_points\":2,\"values\":[10.0,8.0]}\n");
    assert!(folder.json(&words)["params"]["B"].is_i64() && folder.lines("t").len() == 5);
}

#[test]
fn a_released_file_is_resumed_though_its_range_was_rounded() {
    let folder = folder();
    let words = TUNE.replace("0.0..10.0", "0.0000001..9.87654321") + " --games 4 --out t";
    let whole = folder.json(&words);
    let start: String = folder.read("t").split_inclusive('\n').take(3).collect();
    let rounded = start.replace(r#""min":1e-7,"max":9.87654321"#, r#""min":0.0,"max":9.876543"#);
    assert_ne!(rounded, start);
    folder.write("t", rounded);
    assert_eq!(folder.json(&words), whole);
    folder.assert_fails(&words.replace("9.876543", "9.876544"), 1, "--param is");
}

#[test]
fn a_bot_is_tuned_through_its_arguments() {
    let folder = Folder::new();
    let words = "tune --engine cmd=NINEFOLD proto=codingame arg=codingame arg=--hash=1 arg=--nodes={Nodes} --nodes 1";
    let result = folder.json(&format!("{words} --param Nodes=1..300:1 --games 20"));
    assert!(result["params"]["Nodes"].as_i64() > Some(1) && result["forfeits"] == 0, "{result}");
    folder.assert_fails(&format!("{words} --param Depth=1..9 --games 2"), 1, "arg={Depth}");
    folder.assert_fails(&format!("{words} --param Nodes --games 2"), 1, "give MIN..MAX");
    folder.write("fen", "9/9/9/9/4x4/9/9/9/9 o 1 e5");
    let words = format!("{words} --param Nodes=1..9 --games 2 --openings fen");
    folder.assert_fails(&words, 1, "cannot be given a position");
}

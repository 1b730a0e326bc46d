//! `EvalFile`, and the choice of instruction set.

use std::fs;

use ninefold::engine::{Engine, Limits, Options, Score};

use crate::common::ugi::{Client, field, last_info, ninefold, run};
use crate::program::Run;

/// A network of format 1, which every later release must read as this one does.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1.net");

fn with_file(path: &str) -> Options {
    let mut options = Options::default();
    options.set("EvalFile", path).unwrap();
    options
}

/// The network's own value of the position after the centre move.
fn glance(engine: &mut Engine) -> Score {
    let limits = Limits::default().nodes(0).search_moves(["e5".parse().unwrap()]);
    engine.search(&limits).unwrap().lines[0].score
}

#[test]
fn networks_of_earlier_formats_keep_their_values() {
    let rows: Vec<_> = include_str!("../../data/network-values.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 20);
    for row in rows {
        let [file, tiebreak, moves, answer] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let path = format!("{}/tests/data/{file}", env!("CARGO_MANIFEST_DIR"));
        let script = format!("position startpos moves {moves}\nquery eval\n");
        assert_eq!(run(&["--eval-file", &path, "--tiebreak", tiebreak], script), [answer]);
    }
}

#[test]
fn changing_the_network_forgets_the_last_one() {
    let limits = Limits::default().nodes(2000);
    let fresh = Engine::new(Options::default()).unwrap().search(&limits).unwrap().lines;
    let mut engine = Engine::new(with_file(FORMAT_1)).unwrap();
    assert_ne!(engine.search(&limits).unwrap().lines, fresh);
    engine.configure(with_file("<empty>")).unwrap();
    assert_eq!(engine.search(&limits).unwrap().lines, fresh);
}

#[test]
fn a_damaged_network_is_refused_with_its_cause_and_changes_nothing() {
    let good = fs::read(FORMAT_1).unwrap();
    let with_byte = |place: usize, change: u8| {
        let mut bytes = good.clone();
        bytes[place] ^= change;
        bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.net");
    let mut engine = Engine::new(with_file(FORMAT_1)).unwrap();
    let before = glance(&mut engine);
    for (bytes, cause) in [
        (Vec::new(), "not a ninefold network"),
        (good[..14].to_vec(), "cut short, at 14 bytes"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([good.as_slice(), b"\n"].concat(), "runs on past"),
        (with_byte(12, 8), "has format 9"),
        (with_byte(12, 2), "sizes that no network has"),
        (with_byte(100_000, 1), "checksum"),
    ] {
        fs::write(&path, bytes).unwrap();
        let error = engine.configure(with_file(path.to_str().unwrap())).unwrap_err().to_string();
        assert!(error.contains("damaged.net") && error.contains(cause), "{error}");
        assert_eq!(engine.options(), &with_file(FORMAT_1));
        assert_eq!(glance(&mut engine), before);
    }
}

#[test]
fn the_scalar_path_searches_as_the_vector_one_does() {
    let script = "position startpos moves e5 d6\ngo nodes 3000\n";
    let scalar = Run::of(ninefold(&["--show-wdl"]).env("NINEFOLD_SIMD", "scalar"), script);
    let scalar: Vec<String> = scalar.stdout.lines().map(String::from).collect();
    let vector = run(&["--show-wdl"], script);
    for keyword in ["depth", "cp", "wdl", "pv"] {
        assert_eq!(field(last_info(&scalar), keyword), field(last_info(&vector), keyword));
    }
}

#[test]
fn setting_the_same_file_again_reads_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("best.net");
    fs::copy(FORMAT_1, &path).unwrap();
    let command = format!("setoption name EvalFile value {}\nisready", path.display());
    let mut client = Client::start(&[]);
    assert_eq!(client.ask(&command, "readyok"), ["readyok"]);
    fs::write(&path, "rewritten").unwrap();
    assert!(client.ask(&command, "readyok")[0].contains("not a ninefold network"));
}

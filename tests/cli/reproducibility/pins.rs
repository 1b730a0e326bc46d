//! Results that every machine must give.

use std::fmt::Write;
use std::{env, fs};

use ninefold::engine::{Engine, Options};

use super::{KINDS, play, result, start};
use crate::common::ugi::run;

const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pins.tsv");
const HEADER: &str = "# Flags, command, result. To rewrite: NINEFOLD_REPIN=1 cargo test --test cli reproducibility\n";
/// A solve from here takes enough nodes to lean on every part of its guesses.
const SOLVABLE: &str =
    "2xoo4/1x3o3/x1o1x1oo1/o6x1/1x3oo2/o1xoox1x1/x3xxox1/xx1xoxo1x/2o1o2ox o 19 f2";

fn signature() -> String {
    let output = run(&["bench"], "");
    let words: Vec<_> = output.last().unwrap().split(' ').collect();
    let &[nodes, "nodes", speed, "nps"] = words.as_slice() else { panic!("{output:?}") };
    assert!(speed.parse::<u64>().unwrap() > 0);
    format!("\tbench\t{nodes} nodes\n")
}

#[test]
fn this_machine_gives_the_pinned_results() {
    let network = Engine::new(Options::default()).unwrap().network().id();
    let mut found = format!("{HEADER}# Network {network}\n{}", signature());
    for (flags, go) in KINDS {
        let (flags, go) = (format!("{flags} --seed 7 --show-wdl"), format!("{go} nodes 20000"));
        for result in play(&mut start(&flags), &go, 3) {
            writeln!(found, "{flags}\t{go}\t{result}").unwrap();
        }
    }
    for flags in ["--tiebreak draw", "--tiebreak count"] {
        let output = start(flags).ask(&format!("position fen {SOLVABLE}\ngo solve"), "bestmove");
        writeln!(found, "{flags}\tgo solve\t{}", result(&output)).unwrap();
    }
    if env::var_os("NINEFOLD_REPIN").is_some() {
        fs::write(PINS, &found).unwrap();
    }
    let pinned = fs::read_to_string(PINS).unwrap();
    for (found, pinned) in found.lines().zip(pinned.lines()) {
        assert_eq!(found, pinned, "if the change is meant, run this test with NINEFOLD_REPIN=1");
    }
    assert_eq!(found.lines().count(), pinned.lines().count());
}

//! `ninefold analyze` and `ninefold review`, as a script sees them.

mod analyze;
mod review;
mod rules;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use ninefold::game::{Move, Position, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn start(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    command.args(args).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run_with(args: &[&str], input: &str) -> Run {
    let mut child = start(args);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    // A refused call never reads its input.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

fn run(args: &str, input: &str) -> Run {
    run_with(&args.split(' ').collect::<Vec<_>>(), input)
}

fn random_game(variant: Variant, seed: u64) -> Vec<Move> {
    let (mut rng, mut position) = (ChaCha8Rng::seed_from_u64(seed), Position::start(variant));
    let next =
        || position.moves().choose(&mut rng).copied().inspect(|&mv| position.play(mv).unwrap());
    std::iter::from_fn(next).collect()
}

fn line_of(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

/// A record without some of its fields.
fn without(record: &Value, keys: &[&str]) -> Value {
    let mut fields = record.as_object().unwrap().clone();
    fields.retain(|key, _| !keys.contains(&key.as_str()));
    fields.into()
}

/// The mover's score under perfect play.
fn minimax(position: Position) -> f64 {
    let score = |mv| {
        let mut next = position;
        next.play(mv).unwrap();
        1.0 - minimax(next)
    };
    match position.outcome() {
        Some(outcome) => {
            outcome.winner().map_or(0.5, |winner| f64::from(winner == position.mover()))
        }
        None => position.moves().into_iter().map(score).fold(0.0, f64::max),
    }
}

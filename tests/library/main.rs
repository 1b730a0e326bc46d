//! The rules, the notations and the searches, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod alphabeta;
mod book;
mod game_text;
mod levels;
mod naive;
mod notation;
mod policy;
mod protocol;
mod reader;
mod reports;
mod rules;

use ninefold::engine::{Engine, Options};
use proptest::test_runner::{Config, RngSeed};

/// An engine with a small table, the frozen network, and these options by name.
fn engine(settings: &[(&str, &str)]) -> Engine {
    let mut options = Options::default();
    options.hash = 4;
    options.eval_file = Some(common::FROZEN_NETWORK.into());
    for (name, value) in settings {
        options.set(name, value).unwrap();
    }
    Engine::new(options).unwrap()
}

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
}

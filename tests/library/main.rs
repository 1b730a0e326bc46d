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

use ninefold::engine::{Control, Engine, Limits, Options, Report};
use ninefold::game::Position;
use proptest::test_runner::{Config, RngSeed};

/// These options, with some changed by name.
fn changed(options: &Options, settings: &[(&str, &str)]) -> Options {
    let mut options = options.clone();
    for (name, value) in settings {
        options.set(name, value).unwrap();
    }
    options
}

/// An engine with a small table, the frozen network, and these options by name.
fn engine(settings: &[(&str, &str)]) -> Engine {
    let base = changed(&Options::default(), &[("Hash", "4"), ("EvalFile", common::FROZEN_NETWORK)]);
    Engine::new(changed(&base, settings)).unwrap()
}

/// As [`engine`], at a position and under its tiebreak.
fn engine_at(position: Position, settings: &[(&str, &str)]) -> Engine {
    let tiebreak = position.tiebreak().to_string();
    let mut engine = engine(&[settings, &[("Tiebreak", &tiebreak)]].concat());
    engine.set_position(position);
    engine
}

/// The final report of such an engine's first search.
fn search_at(position: Position, settings: &[(&str, &str)], limits: &Limits) -> Report {
    engine_at(position, settings).search(limits).unwrap()
}

fn all_reports(engine: &mut Engine, limits: &Limits) -> Vec<Report> {
    let mut reports = Vec::new();
    engine.search_with(limits, &Control::default(), |report| reports.push(report.clone())).unwrap();
    reports
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
}

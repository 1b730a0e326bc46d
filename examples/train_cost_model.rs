//! Trains the solver's cost model, and judges it against the embedded one by real solves. See `docs/solver.md`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use ninefold::cost_training::{solve, train};
use ninefold::engine::{Engine, Limits, Options, Solution};
use ninefold::game::{Position, Tiebreak, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const RANDOM_PLIES: u32 = 6;
const NODES_PER_MOVE: u64 = 2000;
const NODES_PER_SOLVE: u64 = 20_000_000;

/// Trains the solver's cost model, and judges it against the embedded one by real solves
#[derive(Parser)]
struct Args {
    /// The file for the weights, which must not exist yet
    file: PathBuf,
    /// Only judge the weights that the file holds
    #[arg(long, conflicts_with = "steps")]
    judge: bool,
    /// Steps of training
    #[arg(long, default_value_t = 12_000)]
    steps: u32,
    /// Positions to solve with each model
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..))]
    positions: u32,
    /// The marks in each position: fewer make longer solves
    #[arg(long, default_value_t = 34, value_parser = clap::value_parser!(u32).range(20..=50))]
    marks: u32,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let name = args.file.display();
    if !args.judge {
        let mut file =
            File::create_new(&args.file).with_context(|| format!("cannot create {name}"))?;
        let style = ProgressStyle::with_template("{wide_bar} {eta} left, error {msg}")?;
        let bar = ProgressBar::new(2 * u64::from(args.steps)).with_style(style);
        let weights = train(args.steps, |error| {
            bar.set_message(format!("{error:.2}"));
            bar.inc(1);
        });
        file.write_all(&weights).with_context(|| format!("cannot write {name}"))?;
    }
    let weights = fs::read(&args.file).with_context(|| format!("cannot read {name}"))?;
    judge(&weights, &held_out_positions(args.positions, args.marks)?)
}

/// Positions from alpha-beta's games, under each tiebreak in turn. Training plays no such games.
fn held_out_positions(count: u32, marks: u32) -> Result<Vec<Position>> {
    let (mut positions, mut rng) = (Vec::new(), ChaCha8Rng::seed_from_u64(0));
    while positions.len() < count as usize {
        let mut options = Options::default();
        options.tiebreak = [Tiebreak::Draw, Tiebreak::Count][positions.len() % 2];
        let mut position = Position::start(Variant::Ultimate).with_tiebreak(options.tiebreak);
        let mut engine = Engine::new(options)?;
        for ply in 0..marks {
            engine.set_position(position);
            let choice = if ply < RANDOM_PLIES {
                position.moves().choose(&mut rng).copied()
            } else {
                engine.search(&Limits::default().nodes(NODES_PER_MOVE))?.best_move()
            };
            choice.map_or(Ok(()), |mv| position.play(mv))?;
        }
        if position.outcome().is_none() {
            positions.push(position);
        }
    }
    Ok(positions)
}

/// Prints the geometric mean of the ratio of nodes, with its 95% interval. An unfinished solve counts at its limit.
fn judge(weights: &[u8], positions: &[Position]) -> Result<()> {
    let (mut log_ratios, mut totals, mut unsolved) = (Vec::new(), [0; 2], [0; 2]);
    for position in positions.iter().progress() {
        let run =
            |weights| solve(weights, position, NODES_PER_SOLVE).map_err(|cause| anyhow!(cause));
        let reports = [run(Some(weights))?, run(None)?];
        let known =
            reports.each_ref().map(|report| report.solution.filter(|&s| s != Solution::Unknown));
        ensure!(
            known[0].zip(known[1]).is_none_or(|(new, old)| new == old),
            "the solves of {position} disagree"
        );
        for model in 0..2 {
            totals[model] += reports[model].nodes;
            unsolved[model] += u32::from(known[model].is_none());
        }
        log_ratios.push((reports[0].nodes as f64 / reports[1].nodes as f64).ln());
    }
    let count = log_ratios.len() as f64;
    let mean = log_ratios.iter().sum::<f64>() / count;
    let variance = log_ratios.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let margin = 1.96 * (variance / count).sqrt();
    let [ratio, low, high] = [mean, mean - margin, mean + margin].map(f64::exp);
    println!("new:      {} nodes, {} unsolved", totals[0], unsolved[0]);
    println!("embedded: {} nodes, {} unsolved", totals[1], unsolved[1]);
    println!("nodes of a solve, new over embedded: {ratio:.3} (95%: {low:.3} to {high:.3})");
    Ok(())
}

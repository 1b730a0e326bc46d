//! `ninefold prove`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::HumanCount;
use ninefold::engine::{Control, Engine, Options, Wdl};
use ninefold::game::{Tiebreak, Variant};
use ninefold::text::printable;

use super::exit::{wrong_call, wrong_position};
use super::values;
use crate::input;
use crate::progress::Progress;
use crate::prove::estimate::{self, Interval};
use crate::prove::{self, Cost, Job, Pool, Worker};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").required(true).args(["out", "estimate", "job"]))]
pub struct Args {
    /// A position or moves, as one argument
    #[arg(required_unless_present = "job", conflicts_with = "job")]
    position: Option<String>,
    /// The folder that keeps the work, and gets the certificate
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Sample the proof, and give its likely cost
    #[arg(long)]
    estimate: bool,
    /// What decides a game with no line [default: the position's own, or else draw]
    #[arg(long, value_name = "NAME", value_parser = values::choice::<Tiebreak>())]
    tiebreak: Option<Tiebreak>,
    /// Jobs to run at once: a number, or 'auto' for one on each core
    #[arg(long, short, value_name = "J", default_value = "1", value_parser = values::jobs)]
    jobs: usize,
    /// MiB for the tables of all jobs together
    #[arg(long, value_name = "N", default_value = "512")]
    hash: String,
    /// The most nodes for a solve. A harder position is split into a job for each move
    #[arg(long, value_name = "N", default_value_t = 20_000_000, value_parser = clap::value_parser!(u64).range(1000..=1 << 32))]
    job_nodes: u64,
    /// Random descents for an estimate
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u64).range(2..=100_000), conflicts_with_all = ["out", "job"])]
    samples: u64,
    /// The seed of an estimate
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with_all = ["out", "job"])]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print each job as JSON, and read the answers from stdin
    #[arg(long, conflicts_with_all = ["estimate", "job"], help_heading = "For a cluster's driver")]
    delegate: bool,
    /// Do one such job, and print its answer
    #[arg(long, value_name = "JSON", help_heading = "For a cluster's driver")]
    job: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut options = Options::default();
    options.set("Hash", &args.hash).unwrap_or_else(|cause| wrong_call(&cause.to_string()));
    options.hash = (options.hash / args.jobs).max(1);
    let worker = || Worker::new(&options, Control::default());
    let text = if let Some(job) = &args.job {
        let job = serde_json::from_str(job).context("cannot read the job")?;
        serde_json::to_string(&worker()?.answer(job)?)?
    } else if let Some(folder) = &args.out {
        let questions = questions(args)?;
        let pool = if args.delegate {
            Pool::delegated(args.jobs)
        } else {
            Pool::local(args.jobs, &options)?
        };
        run_proof(args, questions, folder, pool)?
    } else {
        run_estimate(args, (0..args.jobs).map(|_| worker()).collect::<Result<_>>()?)?
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(())
}

fn questions(args: &Args) -> Result<[Job; 2]> {
    let text = args.position.as_deref().unwrap_or_default();
    let mut settings = input::Settings::default();
    settings.tiebreak = args.tiebreak;
    let game = input::position(text, &settings);
    let position = game.unwrap_or_else(|cause| wrong_position(&cause.to_string())).end();
    if position.variant() != Variant::Ultimate {
        wrong_call(
            "prove is for Ultimate: `ninefold analyze --solve` answers the classic game at once",
        );
    }
    let evaluation = Engine::new(Options::default())?.evaluate(&position);
    let chances = evaluation.map_or(Wdl { win: 0, draw: 1000, loss: 0 }, |found| found.wdl);
    Ok(prove::questions(position, chances, args.job_nodes))
}

fn run_proof(args: &Args, questions: [Job; 2], folder: &Path, pool: Pool) -> Result<String> {
    let progress = Progress::new("jobs", None);
    let proof = prove::run(questions, folder, pool, &mut |cost, share| {
        progress.resume_at(cost.jobs);
        progress.report(|| format!("about {:.1}% done, {}", 100.0 * share, describe(cost)));
    })?;
    if args.json {
        return Ok(serde_json::to_string(&proof)?);
    }
    let best = proof.bestmove.map_or_else(String::new, |mv| format!(", with {mv}"));
    let (solution, mover) = (proof.solution, questions[0].position.mover());
    let (jobs, cost) = (HumanCount(proof.cost.jobs), describe(proof.cost));
    let plural = if proof.cost.jobs == 1 { "" } else { "s" };
    let path = printable(&proof.certificate.to_string_lossy());
    Ok(format!("{solution} for {mover}{best}\n{jobs} job{plural}, {cost}\ncertificate: {path}"))
}

fn run_estimate(args: &Args, workers: Vec<Worker>) -> Result<String> {
    let estimate = estimate::run(questions(args)?, args.samples, args.seed, workers)?;
    if args.json {
        return Ok(serde_json::to_string(&estimate)?);
    }
    let row = |Interval { mean, low, high }, show: fn(f64) -> String| {
        format!("{} (95%: {} to {})", show(mean), show(low), show(high))
    };
    let nodes = row(estimate.nodes, |nodes| format!("{nodes:.1e}"));
    let (time, samples) = (row(estimate.seconds, time), estimate.samples);
    Ok(format!("nodes: {nodes}\non one core: {time}\nfrom {samples} samples"))
}

fn describe(cost: Cost) -> String {
    format!("{} nodes, {} on one core", HumanCount(cost.nodes), time(cost.seconds))
}

fn time(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (size, name) =
        units.into_iter().find(|&(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "seconds"));
    format!("{:.1} {name}", seconds / size)
}

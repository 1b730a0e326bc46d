//! `ninefold analyze`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use ninefold::engine::Search;

use super::batch::{self, BatchFlags};
use super::engine_flags::{EngineFlags, beside_a_file};
use super::input_flags::InputFlags;
use crate::analysis::{Analyst, Answer, Format, Question, questions};
use crate::input::{self, Reader, Settings, Warned};
use crate::ordered::{self, Sink};
use crate::output::check_stdout;
use crate::progress::Progress;
use crate::shard::Shard;

#[derive(clap::Args)]
#[command(after_help = "With no limit, a search takes 200,000 nodes, and a solve 20,000,000. \
    From 30 marks on, the default search also tries the solver, for 1,500,000.")]
#[command(mut_args(beside_a_file))]
pub struct Args {
    /// Positions or move lists, one on each line; or PGN, EPD, JSON, CSV, TSV or a match journal
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    batch: BatchFlags,
    /// Find each position's exact value
    #[arg(long)]
    solve: bool,
    /// Answer for every position of a game, not only its last
    #[arg(long)]
    each_move: bool,
    /// How the answers are written
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Jsonl)]
    format: Format,
    /// Answer only the Ith of N shares of the entries, counted from 1; or those from A up to B, counted from 0
    #[arg(long, value_name = "I/N|A..B", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Only print how many entries there are, for choosing shards
    #[arg(long, conflicts_with = "shard")]
    count: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { file, input, batch, solve, each_move, format, shard, count, engine } = args;
    check_stdout([&file])?;
    let settings = input.settings(engine.options, [batch.given(), engine.given].concat());
    let mut limits = batch.limits();
    limits.solve = solve;
    let mut analysts: Vec<_> = (0..batch.jobs).map(|_| Analyst::new(limits.clone())).collect();
    // Options that no engine can take are refused once, and not in each answer.
    analysts[0].engine(settings.options.clone())?;
    let visits = settings.options.search == Search::Mcts;
    let worker = |mut analyst: Analyst| {
        move |question| {
            let answer = analyst.answer(question);
            (format.render(&answer, visits), answer)
        }
    };
    let workers = analysts.into_iter().map(worker).collect();
    if count {
        let entries =
            Reader::open(&file, &settings)?.try_fold(0_u64, |sum, entry| entry.map(|_| sum + 1))?;
        writeln!(io::stdout(), "{entries}")?;
        return Ok(ExitCode::SUCCESS);
    }
    let tasks = read(&file, &settings, shard, each_move)?;
    let path = file.clone();
    let progress = batch::progress(&file, "positions", move || {
        Some(read(&path, &settings, shard, each_move).ok()?.count())
    });
    // So that the outputs of consecutive ranges, joined, are the output of the whole.
    if shard.contains(0) {
        progress.print(io::stdout(), &format.heading(visits))?;
    }
    let output = ordered::run(
        tasks,
        workers,
        Output { progress, failures: 0, first_failure: None, warned: Warned::default() },
    )?;
    if output.progress.done() == 0 && shard.contains(0) {
        output.progress.say(&format!("warning: {} has no positions", input::name(&file)));
    }
    match (output.failures, output.first_failure) {
        (_, None) => Ok(ExitCode::SUCCESS),
        (1, Some(first)) => bail!("{first}"),
        (failures, Some(first)) => bail!("{first} (and {} more)", failures - 1),
    }
}

fn read(
    file: &Path,
    settings: &Settings,
    shard: Shard,
    each_move: bool,
) -> Result<impl Iterator<Item = Result<Question>> + use<>> {
    let entries = (0..shard.end()).zip(Reader::open(file, settings)?);
    Ok(entries.flat_map(move |(place, entry)| match entry {
        Ok(_) if !shard.contains(place) => Vec::new(),
        Ok(entry) => questions(entry, each_move).into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }))
}

struct Output {
    progress: Progress,
    failures: u64,
    first_failure: Option<String>,
    warned: Warned,
}

impl Sink<(String, Answer)> for Output {
    fn take(&mut self, (text, Answer { origin, finding }): (String, Answer)) -> Result<()> {
        let line = origin.line;
        self.warned.warn(line, &origin.warnings, |warning| self.progress.say(warning));
        if let Err(cause) = finding {
            self.failures += 1;
            self.first_failure.get_or_insert_with(|| format!("line {line}: {cause}"));
        }
        self.progress.advance();
        Ok(self.progress.print(io::stdout(), &text)?)
    }
}

//! `ninefold analyze`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use ninefold::engine::{Options, Search};

use super::batch::{self, BatchFlags};
use super::engine_flags::{EngineFlags, beside_a_file};
use super::input_flags::InputFlags;
use crate::analysis::{Analyst, Answer, Format, Layout, Question, questions};
use crate::input::{self, Entries};
use crate::ordered;
use crate::output::check_stdout;
use crate::progress::Progress;
use crate::shard::Shard;

/// The options that only change what the protocol prints.
const UNUSED: &[&str] = &["Ponder", "ShowWDL"];

#[derive(clap::Args)]
#[command(after_help = "With no limit, a search takes 200,000 nodes, and a solve 20,000,000. \
    From 30 marks on, the default search also tries the solver, for 1,500,000.")]
#[command(mut_args(beside_a_file(UNUSED)))]
pub struct Args {
    /// Positions or move lists, one on each line; or PGN, EPD, JSON, CSV, TSV, a match journal or a self-play file
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    batch: BatchFlags,
    /// Find each position's exact value
    #[arg(long)]
    solve: bool,
    /// Answer for every position of a game and of its variations, not only its last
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

pub fn run(args: Args) -> Result<()> {
    let Args { file, input, batch, solve, each_move, format, shard, count, engine } = args;
    check_stdout([&file])?;
    engine.warn_of_unused(UNUSED);
    let settings = input.settings(engine.options.game, engine.tiebreak());
    let options = engine.options;
    let mut limits = batch.limits();
    limits.solve = solve;
    let mut analysts: Vec<_> =
        (0..batch.jobs).map(|_| Analyst::new(limits.clone(), format == Format::Table)).collect();
    // Options that no engine can take are refused once, and not in each answer.
    analysts[0].engine(options.clone())?;
    let layout = Layout { format, each_move, visits: options.search == Search::Mcts };
    let entries = input::open(&file, &settings)?;
    if count {
        let count = entries.quiet().try_fold(0_u64, |sum, entry| entry.map(|_| sum + 1))?;
        writeln!(io::stdout(), "{count}")?;
        return Ok(());
    }
    let (path, base) = (file.clone(), options.clone());
    let progress = batch::progress(&file, "positions", move || {
        Some(tasks(input::open(&path, &settings).ok()?.quiet(), base, shard, each_move).count())
    });
    let entries = entries.beside(&progress, [batch.given(), engine.given].concat());
    // So that the outputs of consecutive ranges, joined, are the output of the whole.
    if shard.contains(0) {
        progress.print(io::stdout(), &layout.heading())?;
    }
    let answer = move |analyst: &mut Analyst, question| {
        let answer = analyst.answer(question);
        (layout.render(&answer), answer)
    };
    let output = Output { progress, failures: 0, first_failure: None, has_warned: false };
    let questions = tasks(entries, options, shard, each_move);
    let output = ordered::run(questions, analysts, answer, output, Output::take)?;
    if output.progress.done() == 0 && shard.contains(0) {
        output.progress.say(&format!("warning: {} has no positions", input::name(&file)));
    }
    match (output.failures, output.first_failure) {
        (_, None) => Ok(()),
        (1, Some(first)) => bail!("{first}"),
        (failures, Some(first)) => bail!("{first} (and {} more)", failures - 1),
    }
}

fn tasks(
    entries: Entries,
    options: Options,
    shard: Shard,
    each_move: bool,
) -> impl Iterator<Item = Result<Question>> {
    let entries = (0..shard.end()).zip(entries);
    entries.flat_map(move |(place, entry)| -> Box<dyn Iterator<Item = _> + Send> {
        match entry {
            Ok(_) if !shard.contains(place) => Box::new(std::iter::empty()),
            Ok(entry) => Box::new(questions(entry, &options, each_move).map(Ok)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    })
}

struct Output {
    progress: Progress,
    failures: u64,
    first_failure: Option<String>,
    has_warned: bool,
}

impl Output {
    fn take(&mut self, (text, Answer { origin, finding }): (String, Answer)) -> Result<()> {
        let line = origin.line;
        if finding.as_ref().is_ok_and(|finding| finding.position.is_composed())
            && !std::mem::replace(&mut self.has_warned, true)
        {
            self.progress.say(&format!("warning: line {line}: the mark counts do not fit the side to move, as in a composed puzzle"));
        }
        if let Err(cause) = finding {
            self.failures += 1;
            self.first_failure.get_or_insert_with(|| format!("line {line}: {cause}"));
        }
        self.progress.advance();
        Ok(self.progress.print(io::stdout(), &text)?)
    }
}

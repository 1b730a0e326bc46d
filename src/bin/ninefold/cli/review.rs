//! `ninefold review`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use ninefold::reader::Entry;

use super::batch::{self, BatchFlags};
use super::engine_flags::{EngineFlags, beside_a_file};
use super::input_flags::InputFlags;
use crate::analysis::review::{Failure, Output, PAGE, Review, Reviewer};
use crate::input::{self, Entries};
use crate::ordered::{self, Sink};
use crate::output::{Replacement, check_stdout};
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, each search takes 100,000 nodes. A job has two tables of Hash: the search's and the solver's."
)]
#[command(mut_args(beside_a_file))]
pub struct Args {
    /// Games as move lists, one on each line; or PGN, JSON, CSV, TSV or a match journal; '-' for stdin
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// Review one game: a journal's game N, or any other file's, counted from 0
    #[arg(long, value_name = "N")]
    index: Option<u64>,
    #[command(flatten)]
    batch: BatchFlags,
    /// Print one JSON object for each game, or one for the summary
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write a web page with a chart and a board to step through; '-' for stdout
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print each player's errors over all the games: by phase, by reason, and the worst moves
    #[arg(long, conflicts_with = "html")]
    summary: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { file, input, index, batch, json, html, summary, engine } = args;
    check_stdout([&file])?;
    let settings = input.settings(engine.options.game, engine.tiebreak());
    let mut reviewers: Vec<_> =
        (0..batch.jobs).map(|_| Reviewer::new(engine.options.clone(), batch.limits())).collect();
    // Options that no engine can take are refused once, and not for each game.
    reviewers[0].prepare(&engine.options)?;
    let worker = |mut reviewer: Reviewer| move |entry| reviewer.review_entry(entry);
    let workers = reviewers.into_iter().map(worker).collect();
    let entries = input::open(&file, &settings)?;
    let html = html.map(|html| Replacement::prepare(&html, PAGE, &[&file])).transpose()?;
    let path = file.clone();
    let progress = batch::progress(&file, "games", move || {
        Some(select(input::open(&path, &settings).ok()?.quiet(), index).count())
    });
    let entries = entries.beside(&progress, [batch.given(), engine.given].concat());
    let output = Output::new(html.is_some(), summary, json);
    let writer = Writer { progress, output, games: 0, failed: false };
    let Writer { progress, output, games, failed } =
        ordered::run(select(entries, index), workers, writer)?;
    progress.finish();
    match (games, index) {
        (0, Some(index)) => bail!("{} has no game {index}: games count from 0", input::name(&file)),
        (0, None) => bail!("{} has no games", input::name(&file)),
        _ => {}
    }
    match (output.finish(), html) {
        (Some(page), Some(html)) => {
            html.write(page.as_bytes())?;
            if !html.is_stdout() {
                progress.say(&format!("Wrote {html}"));
            }
        }
        (Some(text), None) => print(&progress, &text)?,
        (None, _) => {}
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn select(entries: Entries, index: Option<u64>) -> impl Iterator<Item = Result<Entry>> {
    let is_wanted = move |entry: &Result<Entry>| {
        entry.as_ref().ok().zip(index).is_none_or(|(entry, index)| entry.index == index)
    };
    entries.filter(is_wanted).take(index.map_or(usize::MAX, |_| 1))
}

struct Writer {
    progress: Progress,
    output: Output,
    games: u64,
    failed: bool,
}

impl Sink<Result<Review, Failure>> for Writer {
    fn take(&mut self, review: Result<Review, Failure>) -> Result<()> {
        self.games += 1;
        self.failed |= review.is_err();
        self.progress.advance();
        match self.output.add(review) {
            Ok(text) => print(&self.progress, &text)?,
            Err(message) => self.progress.say(&message),
        }
        Ok(())
    }
}

/// Colours are dropped where they do not belong. JSON has none, and must keep every character.
fn print(progress: &Progress, text: &str) -> io::Result<()> {
    if text.contains('\x1b') {
        progress.print(anstream::stdout(), text)
    } else {
        progress.print(io::stdout(), text)
    }
}

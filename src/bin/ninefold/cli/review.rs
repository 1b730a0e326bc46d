//! `ninefold review`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde_json::json;

use super::batch::{self, BatchFlags, Printer};
use super::engine_flags::{EngineFlags, beside_a_file};
use super::input_flags::InputFlags;
use crate::analysis::review::{PAGE, Place, Review, Reviewer, page};
use crate::input::{Entry, Reader, Settings};
use crate::ordered::{self, Sink};
use crate::output::Replacement;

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
    /// Print one JSON object for each game
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write a web page with a chart and a board to step through; '-' for stdout
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { file, input, index, batch, json, html, engine: EngineFlags { options, given } } =
        args;
    let settings = input.settings(options.clone(), [batch.given(), given].concat());
    let worker = |_| {
        let mut reviewer = Reviewer::new(options.clone(), batch.limits())?;
        Ok(move |entry| review(&mut reviewer, entry))
    };
    let workers = (0..batch.jobs).map(worker).collect::<Result<_>>()?;
    let games = read(&file, &settings, index)?;
    let html = html.map(|html| Replacement::prepare(&html, PAGE, &[&file])).transpose()?;
    let path = file.clone();
    let bar =
        batch::progress(&file, "games", move || Some(read(&path, &settings, index).ok()?.count()));
    let games = batch::with_warnings(games, &bar);
    let kept = html.as_ref().map(|_| Vec::new());
    let output = ordered::run(
        games,
        workers,
        Output { printer: Printer::new(bar), json, kept, games: 0, failed: false },
    )?;
    output.printer.bar.finish_and_clear();
    match (output.games, index) {
        (0, Some(index)) => bail!("{} has no game {index}: games count from 0", batch::name(&file)),
        (0, None) => bail!("{} has no games", batch::name(&file)),
        _ => {}
    }
    if let Some((html, reviews)) = html.zip(output.kept.filter(|reviews| !reviews.is_empty())) {
        html.write(page(&reviews).as_bytes())?;
        if !html.is_stdout() {
            output.printer.say(&format!("Wrote {html}"));
        }
    }
    Ok(if output.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn read(
    file: &Path,
    settings: &Settings,
    index: Option<u64>,
) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
    let is_wanted = move |entry: &Result<Entry>| {
        entry.as_ref().ok().zip(index).is_none_or(|(entry, index)| entry.index == index)
    };
    Ok(Reader::open(file, settings)?.filter(is_wanted).take(index.map_or(usize::MAX, |_| 1)))
}

type Reviewed = Result<Review, (Place, String)>;

fn review(reviewer: &mut Reviewer, Entry { line, index, id, record, .. }: Entry) -> Reviewed {
    let review = match record {
        Ok(record) if record.game.moves.is_empty() => {
            Err("there are no moves to review: for a position, use 'ninefold analyze'".into())
        }
        Ok(game) => reviewer.review(&game).map_err(|cause| cause.to_string()),
        Err(flaw) => Err(flaw.to_string()),
    };
    let place = Place { index, line, id };
    match review {
        Ok(review) => Ok(review.at(place)),
        Err(cause) => Err((place, cause)),
    }
}

struct Output {
    printer: Printer,
    json: bool,
    /// The reviews for a page.
    kept: Option<Vec<Review>>,
    games: u64,
    failed: bool,
}

impl Sink<Reviewed> for Output {
    fn take(&mut self, reviewed: Reviewed) -> Result<()> {
        self.games += 1;
        self.failed |= reviewed.is_err();
        self.printer.bar.inc(1);
        match (reviewed, &mut self.kept) {
            (Ok(review), Some(kept)) => kept.push(review),
            (Ok(review), None) if self.json => {
                self.printer.print(io::stdout(), &(serde_json::to_string(&review)? + "\n"))?;
            }
            (Ok(review), None) => {
                let gap = if self.games > 1 { "\n" } else { "" };
                self.printer.print(anstream::stdout(), &format!("{gap}{review}"))?;
            }
            (Err((Place { index, line, id }, error)), _) if self.json => {
                let record = json!({"index": index, "line": line, "id": id, "error": error});
                self.printer.print(io::stdout(), &format!("{record}\n"))?;
            }
            (Err((place, cause)), _) => {
                self.printer.say(&format!("error: line {}: {cause}", place.line));
            }
        }
        Ok(())
    }
}

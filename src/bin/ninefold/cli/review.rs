//! `ninefold review`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use ninefold::game::Player;
use ninefold::reader::Entry;
use ninefold::text::quoted;

use super::batch::{self, BatchFlags};
use super::engine_flags::{EngineFlags, beside_a_file};
use super::input_flags::InputFlags;
use crate::analysis::review::{Form, Output, PAGE, Reviewer, Summary, name_or_letter};
use crate::input::{self, Entries};
use crate::ordered;
use crate::output::{Replacement, check_stdout};

/// A review is at full strength, of one line, with no book and no clock.
const UNUSED: &[&str] = &[
    "Level",
    "Skill",
    "MultiPV",
    "OwnBook",
    "BookFile",
    "BookMargin",
    "MoveOverhead",
    "Ponder",
    "ShowWDL",
];
/// How many of a file's game numbers or players a message lists.
const LISTED: usize = 10;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, each search takes 100,000 nodes. A job has two tables of Hash: the search's and the solver's."
)]
#[command(mut_args(beside_a_file(UNUSED)))]
pub struct Args {
    /// Games as move lists, one on each line; or PGN, JSON, CSV, TSV, a match journal or a self-play file; '-' for stdin
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// Review one game: a match journal's game N, or any other file's, counted from 0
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
    /// Limit the summary to this player's games and moves
    #[arg(long, value_name = "NAME", requires = "summary")]
    player: Option<String>,
    /// How many of each player's worst moves the summary lists
    #[arg(long, value_name = "N", default_value_t = 5, requires = "summary")]
    worst: usize,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { file, input, index, batch, json, html, summary, player, worst, engine } = args;
    check_stdout([&file])?;
    engine.warn_of_unused(UNUSED);
    let settings = input.settings(engine.options.game, engine.tiebreak());
    let mut reviewers: Vec<_> =
        (0..batch.jobs).map(|_| Reviewer::new(engine.options.clone(), batch.limits())).collect();
    // Options that no engine can take are refused once, and not for each game.
    reviewers[0].prepare(&engine.options)?;
    let entries = input::open(&file, &settings)?;
    let html = html.map(|html| Replacement::prepare(&html, PAGE, &[&file])).transpose()?;
    let selection = Selection { index, player: player.clone(), skipped: Arc::default() };
    let (path, counted) =
        (file.clone(), Selection { skipped: Arc::default(), ..selection.clone() });
    let progress = batch::progress(&file, "games", move || {
        Some(counted.apply(input::open(&path, &settings).ok()?.quiet()).count())
    });
    let entries = entries.beside(&progress, [batch.given(), engine.given].concat());
    let form = match html {
        Some(file) => Form::Page(file, Vec::new()),
        None if summary => Form::Summary { summary: Summary::new(player, worst), json },
        None if json => Form::Json,
        None => Form::Table,
    };
    let (games, output) = (selection.clone().apply(entries), Output::new(form, progress));
    let output = ordered::run(games, reviewers, Reviewer::review_entry, output, Output::add)?;
    let Output { reviewed, failed, .. } = output;
    output.finish()?;
    ensure!(reviewed + failed > 0, "{} has no {}", input::name(&file), selection.describe());
    Ok(if failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Which games are reviewed.
#[derive(Clone)]
struct Selection {
    index: Option<u64>,
    player: Option<String>,
    /// The first numbers or players of the other games.
    skipped: Arc<Mutex<Vec<String>>>,
}

impl Selection {
    fn apply(self, entries: Entries) -> impl Iterator<Item = Result<Entry>> {
        let most = self.index.map_or(usize::MAX, |_| 1);
        entries
            .filter(move |entry| entry.as_ref().map_or(true, |entry| self.takes(entry)))
            .take(most)
    }

    fn takes(&self, entry: &Entry) -> bool {
        let others = match (&self.player, &entry.record) {
            _ if self.index.is_some_and(|index| index != entry.index) => {
                vec![entry.index.to_string()]
            }
            (Some(player), Ok(record)) => {
                let names =
                    [Player::X, Player::O].map(|side| name_or_letter(record.game.name(side), side));
                if names.contains(player) {
                    return true;
                }
                names.map(|name| quoted(&name)).into()
            }
            _ => return true,
        };
        let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
        for other in others {
            if skipped.len() <= LISTED && !skipped.contains(&other) {
                skipped.push(other);
            }
        }
        false
    }

    /// What was asked for, and what the file has instead.
    fn describe(&self) -> String {
        let game = self.index.map_or("games".into(), |index| format!("game {index}"));
        let player =
            self.player.as_ref().map_or(String::new(), |player| format!(" of {}", quoted(player)));
        let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = skipped.get_mut(LISTED) {
            *last = "...".into();
        }
        let colon = if skipped.is_empty() { "" } else { ": it has " };
        format!("{game}{player}{colon}{}", skipped.join(", "))
    }
}

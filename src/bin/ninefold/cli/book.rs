//! `ninefold book`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ninefold::book::{Book, Export, Exported};
use ninefold::engine::{Engine, Options};
use ninefold::game::{Player, Position, Tiebreak, Variant};
use ninefold::notation::Notation;
use ninefold::text::printable;

use super::exit::{wrong_call, wrong_position};
use super::input_flags::InputFlags;
use super::values::{self, choice};
use crate::book::build::{self, BookFile};
use crate::book::{format, games};
use crate::console::say;
use crate::input::{self, Settings};
use crate::output;
use crate::progress::Progress;

const DEFAULT_NODES: u64 = 1_000_000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a position's moves with their values, best first
    Show(ShowArgs),
    /// Make a book from a position, or grow one
    Build(BuildArgs),
    /// Print a book's lines, as PGN or as JSON Lines
    Export(ExportArgs),
}

#[derive(clap::Args)]
struct Place {
    /// A position or moves, as one argument [default: the start]
    position: Option<String>,
    /// What decides a game with no line [default: that of the position or the book's file, or else draw]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice::<Tiebreak>())]
    tiebreak: Option<Tiebreak>,
}

#[derive(clap::Args)]
struct Source {
    #[command(flatten)]
    place: Place,
    /// A book or a certificate, in place of the shipped book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// How POSITION and JSON write moves: e5 is '4 4' in rowcol (CodinGame's), 40 in index, and 5-5 in board-cell
    #[arg(long, value_name = "NAME", ignore_case = true, default_value_t, value_parser = choice::<Notation>())]
    notation: Notation,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    #[command(flatten)]
    source: Source,
    /// Print the moves as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    source: Source,
    /// The form of the output
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true)]
    format: Format,
    /// Make a repertoire: one move for this side, and every reply
    #[arg(long, value_name = "SIDE", ignore_case = true, value_parser = choice::<Player>())]
    side: Option<Player>,
    /// The most moves in a line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    plies: Option<u16>,
    /// Write mirror images too, so that a bot need not know the symmetries
    #[arg(long)]
    mirrors: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Games with variations and values
    Pgn,
    /// One JSON object for each position
    Jsonl,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    #[command(flatten)]
    place: Place,
    /// The book's file. If it exists, it is grown
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many positions the book should have in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    positions: u32,
    /// The nodes for each position [default: those of the book's file, or else 1000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Also grow the book along the games of this file, or - for stdin
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// Positions to search at once: a number, or 'auto' for one on each core
    #[arg(long, short, value_name = "J", default_value = "auto", value_parser = values::jobs)]
    jobs: usize,
    /// MiB for each job's table
    #[arg(long, value_name = "N", default_value = "64")]
    hash: String,
    /// A network to use in place of the embedded one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Reading POSITION and --games")]
    input: InputFlags,
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Show(args) => show(args),
        Command::Build(args) => build(args),
        Command::Export(args) => export(args),
    }
}

impl Place {
    /// The position states a tiebreak only if its text or the flag does.
    fn read(&self, notation: Notation) -> Position {
        let mut settings = Settings::default();
        (settings.notation, settings.tiebreak) = (notation, self.tiebreak);
        let game = input::position(self.position.as_deref().unwrap_or("startpos"), &settings);
        game.unwrap_or_else(|cause| wrong_position(&input::describe(&cause))).end()
    }
}

impl Source {
    /// The book, and the position under the tiebreak in force.
    fn open(&self) -> Result<(Book, Position)> {
        let position = self.place.read(self.notation);
        output::check_stdout(&self.book)?;
        let book = match &self.book {
            Some(path) => {
                Book::open(path).with_context(|| format!("cannot use {}", path.display()))?
            }
            None => Book::shipped(),
        };
        let tiebreak = position.stated_tiebreak().or(book.tiebreak()).unwrap_or_default();
        Ok((book, position.with_tiebreak(tiebreak)))
    }
}

/// Why a book has no moves for a position.
fn absence(book: &Book, position: &Position) -> String {
    let root = book.root();
    if position.outcome().is_some() {
        "The game is over.".into()
    } else if root.mark_count() > 0 {
        format!("The book does not cover this position. It starts from {root}")
    } else {
        "The book does not cover this position.".into()
    }
}

fn show(args: &ShowArgs) -> Result<()> {
    let (book, position) = args.source.open()?;
    let rows = book.moves(&position)?;
    let text = match &rows[..] {
        _ if args.json => format::json(&position, None, &rows, args.source.notation),
        [] => format!("{position}\n{}\n", absence(&book, &position)),
        _ => format::text(&position, &rows),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn export(args: &ExportArgs) -> Result<()> {
    let notation = args.source.notation;
    if args.format == Format::Pgn && notation != Notation::A1 {
        wrong_call("PGN writes moves such as e5: --notation is for --format jsonl");
    }
    let (book, root) = args.source.open()?;
    let is_whole_file = args.source.place.position.is_none() && args.source.book.is_some();
    // The look-up refuses a tiebreak that is not the book's.
    let is_covered = !book.moves(&root)?.is_empty();
    let roots = if is_whole_file { book.roots() } else { vec![root] };
    let mut export = Export::default();
    (export.side, export.plies, export.mirrors) =
        (args.side, args.plies.map(Into::into), args.mirrors);

    let mut out = BufWriter::new(io::stdout().lock());
    if !is_covered && !is_whole_file {
        say(&absence(&book, &root));
        if args.format == Format::Jsonl {
            out.write_all(format::json(&root, Some((&root, &[])), &[], notation).as_bytes())?;
        }
    }
    match args.format {
        Format::Pgn => out.write_all(export.pgn(&book, &roots)?.as_bytes())?,
        Format::Jsonl => {
            for exported in export.positions(&book, &roots) {
                let Exported { root, position, line, moves, .. } = exported?;
                let text = format::json(&position, Some((&root, &line)), &moves, notation);
                out.write_all(text.as_bytes())?;
            }
        }
    }
    Ok(out.flush()?)
}

fn build(args: &BuildArgs) -> Result<()> {
    let mut options = Options::default();
    options.set("Hash", &args.hash).unwrap_or_else(|cause| wrong_call(&cause.to_string()));
    options.eval_file.clone_from(&args.eval_file);
    let (root, target) = (args.place.read(args.input.notation), args.positions as usize);
    ensure!(root.outcome().is_none(), "the game is over, so there is nothing to build");

    let inputs: Vec<_> = args.games.iter().chain(&args.eval_file).map(PathBuf::as_path).collect();
    output::check_stdout(inputs.iter().chain([&args.out.as_path()]))?;
    let mut file = BookFile::open(&args.out, &inputs)?;
    let engines = (0..args.jobs.min(target)).map(|_| Engine::new(options.clone()));
    let mut engines = engines.collect::<Result<Vec<_>, _>>()?;
    let mut builder = file.builder(&engines[0].network().id(), target)?;
    if let Some(first) = builder.root().filter(|first| first.mark_count() > 0)
        && args.place.position.is_none()
    {
        say(&format!(
            "note: growing from the start. To go on as the book began, give '{first}' as POSITION"
        ));
    }
    builder.add_root(&root).with_context(|| format!("cannot grow {}", args.out.display()))?;
    let mut bad_entries = 0;
    if let Some(path) = &args.games {
        let settings = args.input.settings(Variant::Ultimate, builder.tiebreak());
        let rule = builder.tiebreak().map(|rule| format!(", whose tiebreak is '{rule}'"));
        let context = format!("cannot grow {}{}", args.out.display(), rule.unwrap_or_default());
        bad_entries = games::add(&mut builder, path, &settings).context(context)?;
    }

    let before = builder.positions();
    let nodes = args.nodes.or(builder.nodes()).unwrap_or(DEFAULT_NODES);
    let progress = Progress::new("positions", Some(target.max(before) as u64));
    progress.resume_at(before as u64);
    build::run(&mut builder, &mut file, &mut engines, nodes, &progress)?;
    progress.finish();

    let (name, after) = (printable(&args.out.to_string_lossy()), builder.positions());
    let (added, tiebreak) = (after - before, builder.tiebreak().unwrap_or_default());
    let summary = format!("{after} positions under the {tiebreak} rule, {added} of them new");
    writeln!(io::stdout(), "{name}: {summary}")?;
    if after < target {
        say("note: the book has every position that can be reached");
    } else if !builder.has_all_roots() {
        say("note: the book had no room for every position that was given: raise --positions");
    } else if added == 0 && (args.games.is_some() || args.place.position.is_some()) {
        say(&format!("note: to grow it, give --positions above {after}"));
    }
    ensure!(bad_entries == 0, "{bad_entries} of the entries in --games were left out");
    Ok(())
}

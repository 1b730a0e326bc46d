//! The opening of each round: from a file, or from the seed.

mod seeded;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ninefold::game::{Move, Position};
use ninefold::notation::Game;
use sha2::{Digest, Sha256};

use self::seeded::Seeded;
use super::header::{Argument, BotOpenings, Settings};
use super::program::hex_digest;
use super::run::Run;
use crate::console::say;
use crate::input;

/// The most openings from a pipe, so that an endless one is refused.
const MAX_PIPED_OPENINGS: u64 = 100_000;

/// Legal moves that leave the game open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub start: Position,
    pub moves: Vec<Move>,
}

impl Opening {
    pub fn empty(settings: &Settings) -> Self {
        Self { start: settings.start(), moves: Vec::new() }
    }

    /// The opening that two bots are led through. They cannot be given a position.
    pub fn for_bots(self, settings: &Settings) -> Self {
        let is_led =
            settings.bot_openings != Some(BotOpenings::None) && self.start == settings.start();
        if is_led { self } else { Self::empty(settings) }
    }

    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| after(position, mv))
    }
}

fn after(mut position: Position, legal: Move) -> Position {
    let played = position.play(legal);
    debug_assert!(played.is_ok());
    position
}

pub enum Openings {
    /// Played in order, over and over. It is never empty.
    Listed(Vec<Opening>),
    Seeded(Box<Seeded>),
}

impl Openings {
    /// From a file, or else from the seed. Also gives the file as a header records it.
    pub fn new(run: &Run) -> Result<(Self, Option<Argument>)> {
        let settings = &run.settings;
        let Some(path) = &run.openings else {
            let seeded = Seeded::new(settings.start(), settings.seed);
            return Ok((Self::Seeded(Box::new(seeded)), None));
        };
        let (openings, sha256) = read_file(path, settings, &run.input)?;
        let file = Argument { text: path.display().to_string(), sha256: Some(sha256) };
        Ok((Self::Listed(openings), Some(file)))
    }

    /// Whether a file gave any start but the empty board.
    pub fn has_position(&self, settings: &Settings) -> bool {
        matches!(self, Self::Listed(all) if all.iter().any(|one| one.start != settings.start()))
    }

    /// Rounds must be asked for in order.
    pub fn get(&mut self, round: u64) -> Opening {
        match self {
            Self::Listed(openings) => openings[(round % openings.len() as u64) as usize].clone(),
            Self::Seeded(seeded) => seeded.get(round),
        }
    }
}

/// The openings that the match will reach, and a hash of all of them, however the file spells them.
fn read_file(
    path: &Path,
    settings: &Settings,
    input: &input::Settings,
) -> Result<(Vec<Opening>, String)> {
    let (file, rounds) = (input::name(path), settings.games / 2);
    let (mut openings, mut hasher, mut count, mut composed) = (Vec::new(), Sha256::new(), 0, 0);
    let is_finite = path != Path::new("-") && path.is_file();
    for entry in input::open(path, input)? {
        let entry = entry?;
        count += 1;
        ensure!(
            is_finite || count <= MAX_PIPED_OPENINGS,
            "{file} holds more than {MAX_PIPED_OPENINGS} openings, the limit for a pipe: save them to a file"
        );
        let record = entry.record.map_err(|error| anyhow!(input::describe(&error)));
        let checked = record.and_then(|record| checked(record.game, settings));
        let opening = checked.with_context(|| format!("{file}, line {}", entry.line))?;
        hasher.update(serde_json::to_vec(&(opening.start.to_string(), &opening.moves))?);
        composed += u64::from(opening.start.is_composed());
        if count <= rounds {
            openings.push(opening);
        }
    }
    ensure!(count > 0, "{file} holds no opening");
    if composed > 0 {
        say(&format!(
            "warning: in {composed} of the openings, the mark counts do not fit the side to move"
        ));
    }
    if count < rounds {
        say(&format!("warning: {rounds} pairs share the {count} openings of {file}"));
    }
    Ok((openings, hex_digest(hasher)))
}

fn checked(game: Game, settings: &Settings) -> Result<Opening> {
    let opening = Opening { start: game.start.under(settings.tiebreak)?, moves: game.moves };
    let (found, game) = (opening.start.variant(), settings.game);
    ensure!(found == game, "the position is {found}, and --game is {game}");
    ensure!(opening.position().outcome().is_none(), "the game is already over");
    ensure!(
        settings.bot_openings != Some(BotOpenings::Force) || opening.start == settings.start(),
        "--bot-openings force needs moves from the empty board, and this is a position"
    );
    Ok(opening)
}

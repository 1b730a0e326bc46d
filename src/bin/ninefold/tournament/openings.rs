//! The opening of each round: from a file, or from the seed.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::seq::{IndexedRandom, SliceRandom};
use sha2::{Digest, Sha256};

use super::header::{Argument, BotOpenings, Settings};
use super::program::hex_digest;
use super::progress::say;
use super::runner::Run;
use crate::input;
use crate::rng::{Purpose, Stream, stream};
use ninefold::game::{Move, Position, Variant};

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
            return Ok((
                Self::Seeded(Box::new(Seeded::new(settings.start(), settings.seed))),
                None,
            ));
        };
        let (openings, sha256) = read_file(path, settings, &run.input)?;
        let file = Argument { text: path.display().to_string(), sha256: Some(sha256) };
        Ok((Self::Listed(openings), Some(file)))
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
    let (file, rounds) = (path.display(), settings.games / 2);
    let (mut openings, mut hasher, mut count, mut composed) = (Vec::new(), Sha256::new(), 0, 0);
    let is_finite = path != Path::new("-") && path.is_file();
    let mut warned = input::Warned::default();
    for entry in input::Reader::open(path, input)? {
        let entry = entry?;
        warned.warn(entry.line, &entry.warnings, say);
        count += 1;
        ensure!(
            is_finite || count <= MAX_PIPED_OPENINGS,
            "{file} holds more than {MAX_PIPED_OPENINGS} openings, the limit for a pipe: save them to a file"
        );
        let checked = entry.record.map_err(Into::into).and_then(|record| checked(record, settings));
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

fn checked(input::Record { game, .. }: input::Record, settings: &Settings) -> Result<Opening> {
    let opening = Opening { start: game.start.with_tiebreak(settings.tiebreak), moves: game.moves };
    let (found, game) = (opening.start.variant(), settings.game);
    ensure!(found == game, "the position is {found}, and --game is {game}");
    ensure!(opening.position().outcome().is_none(), "the game is already over");
    ensure!(
        settings.bot_openings != Some(BotOpenings::Force) || opening.start == settings.start(),
        "--bot-openings force needs moves from the empty board, and this is a position"
    );
    Ok(opening)
}

/// Random openings, distinct up to symmetry. When those of one length run out, the next are a ply longer.
pub struct Seeded {
    start: Position,
    random: Stream,
    lengths: RangeInclusive<usize>,
    length: usize,
    /// The canonical keys of the openings of this length so far.
    seen: HashSet<u64>,
    /// The openings of the previous length that sampling missed, which are played first.
    leftover: Vec<Vec<Move>>,
    drawn: u64,
    latest: Vec<Move>,
}

impl Seeded {
    /// After this many rejected samples in a row, it is quicker to enumerate the openings that are left.
    const MAX_REJECTIONS: usize = 100;

    fn new(start: Position, seed: u64) -> Self {
        let lengths = match start.variant() {
            // Longer ones leave nothing to play for. These few come round again.
            Variant::Classic => 2..=5,
            _ => 4..=16,
        };
        Self {
            start,
            random: stream(seed, Purpose::Openings, [0, 0]),
            length: *lengths.start(),
            lengths,
            seen: HashSet::new(),
            leftover: Vec::new(),
            drawn: 0,
            latest: Vec::new(),
        }
    }

    fn get(&mut self, round: u64) -> Opening {
        while self.drawn <= round {
            match self
                .leftover
                .pop()
                .or_else(|| (0..Self::MAX_REJECTIONS).find_map(|_| self.draw()))
            {
                Some(moves) => (self.latest, self.drawn) = (moves, self.drawn + 1),
                None => self.finish_length(),
            }
        }
        Opening { start: self.start, moves: self.latest.clone() }
    }

    fn draw(&mut self) -> Option<Vec<Move>> {
        let (mut position, mut moves) = (self.start, Vec::new());
        for _ in 0..self.length {
            let &mv = position.moves().choose(&mut self.random)?;
            position = after(position, mv);
            moves.push(mv);
        }
        self.admit(&position).then_some(moves)
    }

    fn admit(&mut self, position: &Position) -> bool {
        is_undecided(position) && self.seen.insert(position.canonical().0.key())
    }

    fn finish_length(&mut self) {
        self.list_unseen(self.start, &mut Vec::new());
        self.leftover.shuffle(&mut self.random);
        self.seen.clear();
        self.length =
            if self.length < *self.lengths.end() { self.length + 1 } else { *self.lengths.start() };
    }

    fn list_unseen(&mut self, position: Position, moves: &mut Vec<Move>) {
        if moves.len() < self.length {
            for mv in position.moves() {
                moves.push(mv);
                self.list_unseen(after(position, mv), moves);
                moves.pop();
            }
        } else if self.admit(&position) {
            self.leftover.push(moves.clone());
        }
    }
}

/// Whether the game goes on and, in the classic game, is a draw with best play.
fn is_undecided(position: &Position) -> bool {
    /// The negamax value, or a bound on it outside the window.
    fn value(position: Position, mut alpha: i32, beta: i32) -> i32 {
        if let Some(outcome) = position.outcome() {
            return outcome.sign_for(position.mover());
        }
        for mv in position.legal_moves() {
            alpha = alpha.max(-value(after(position, mv), -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
    position.outcome().is_none()
        && (position.variant() != Variant::Classic || value(*position, -1, 1) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(variant: Variant, seed: u64) -> Seeded {
        Seeded::new(Position::start(variant), seed)
    }

    fn keys_after(position: Position, plies: usize, keys: &mut HashSet<u64>) {
        if plies == 0 {
            keys.insert(position.canonical().0.key());
        } else {
            position
                .moves()
                .into_iter()
                .for_each(|mv| keys_after(after(position, mv), plies - 1, keys));
        }
    }

    #[test]
    fn every_four_ply_opening_comes_once_before_a_longer_one() {
        let mut keys = HashSet::new();
        keys_after(Position::start(Variant::Ultimate), 4, &mut keys);
        let (count, mut openings) = (keys.len() as u64, seeded(Variant::Ultimate, 1));
        for round in 0..count {
            assert!(
                keys.remove(&openings.get(round).position().canonical().0.key()),
                "round {round}"
            );
        }
        assert_eq!(openings.get(count).moves.len(), 5);
    }

    #[test]
    fn an_opening_depends_on_the_seed_and_its_round_alone() {
        let mut all = seeded(Variant::Ultimate, 1);
        let in_turn: Vec<Opening> = (0..50).map(|round| all.get(round)).collect();
        assert_eq!(seeded(Variant::Ultimate, 1).get(49), in_turn[49]);
        assert_ne!(seeded(Variant::Ultimate, 2).get(49), in_turn[49]);
    }

    #[test]
    fn classic_openings_are_draws_and_come_round_again() {
        let mut openings = seeded(Variant::Classic, 1);
        let keys: Vec<u64> =
            (0..300).map(|round| openings.get(round).position().canonical().0.key()).collect();
        let distinct: HashSet<&u64> = keys.iter().collect();
        assert_eq!(keys[..distinct.len()].iter().collect::<HashSet<_>>(), distinct);
        // An edge is a losing answer to the centre, and a corner is not.
        let key = |fen: &str| fen.parse::<Position>().unwrap().canonical().0.key();
        assert!(!distinct.contains(&key("1o1/1x1/3 x")) && distinct.contains(&key("o2/1x1/3 x")));
    }
}

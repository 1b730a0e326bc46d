//! The state and the drawing, with no terminal.

mod files;
mod points;
mod screens;
mod setups;
mod turns;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use ninefold::engine::Level;
use ninefold::game::{Move, Player, Tiebreak, Variant};
use tempfile::TempDir;

use super::app::{App, Message};
use super::input::Input;
use super::ranking::Leaderboard;
use super::round::Round;
use super::search::SearchSettings;
use super::setup::{Request, Setup};
use super::store::{Store, StoreError};

const QUICK: SearchSettings = SearchSettings { nodes: 2000, pause: Duration::ZERO };

/// Whole games of Ultimate.
const X_WINS: &str = "i3 g7 a2 c4 g1 a1 c1 g3 b9 f9 i8 h5 e5 d6 a9 c7 i1 h2 d5 a6 a8 a5 c5 g6 \
    c9 i7 g2 b4 d2 b5 f5 i4 h1";
const O_WINS: &str = "g1 a1 b1 d3 c9 g7 c3 g9 a9 a7 c2 i6 h8 d4 b2 d5 b5 d6 c8 g6 c7 i2 g4 c1 \
    h3 d9 d7 a2 a6 a3 e8 g8";
const DRAWN: &str = "h9 e8 e6 d7 c3 g9 a7 b1 e3 d9 c9 h8 f4 h1 e1 f3 g8 c5 i5 g4 b2 d6 b7 d1 \
    c2 g5 b6 f9 i7 g2 a6 b9 i8 g6 a8 b5 e4 e2 e5 g1 a2 a5 i3 i9 g7 h7 c7 h3 \
    h2 g3";

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn store(&self) -> Store {
        Store::at(self.0.path().into())
    }

    fn start(&self, request: Request) -> App {
        self.try_start(request, QUICK).unwrap()
    }

    fn try_start(&self, request: Request, settings: SearchSettings) -> Result<App, StoreError> {
        App::start(request, self.store(), settings)
    }

    /// Saves a round as a program would that was then killed, and gives its file.
    fn leave(&self, round: &Round) -> PathBuf {
        self.store().save(round, &mut None).unwrap();
        self.file_of(round)
    }

    fn file_of(&self, round: &Round) -> PathBuf {
        self.path(&format!("unfinished/{}.json", round.details.id))
    }

    /// Adds a finished game to the journal.
    fn record(&self, profile: &str, setup: Setup, game: &str) {
        self.store().record(&round(profile, setup, &moves(game))).unwrap();
    }

    /// Starts at a game that the person wins with the move that is given too.
    fn about_to_win(&self, setup: Setup) -> (App, Move) {
        let game = moves(if setup.side == Player::X { X_WINS } else { O_WINS });
        let (&last, earlier) = game.split_last().unwrap();
        self.leave(&round("player", setup, earlier));
        (self.start(Request::default()), last)
    }

    fn points(&self, profile: &str) -> u64 {
        Leaderboard::of(&self.store().finished_games().unwrap())
            .points_of(&profile.parse().unwrap())
    }

    fn unfinished_files(&self) -> usize {
        fs::read_dir(self.path("unfinished")).map_or(0, Iterator::count)
    }
}

/// Starts in an empty data folder, which lasts as long as the `Home`.
fn start(request: Request) -> (Home, App) {
    let home = Home::new();
    let app = home.start(request);
    (home, app)
}

fn cell(name: &str) -> Move {
    name.parse().unwrap()
}

fn moves(names: &str) -> Vec<Move> {
    names.split_whitespace().map(cell).collect()
}

fn round(profile: &str, setup: Setup, moves: &[Move]) -> Round {
    Round::replay(Round::new(profile.parse().unwrap(), setup, Some(7)).details, moves).unwrap()
}

fn against(level: Level) -> Setup {
    Setup { level, ..Setup::default() }
}

fn at_level(level: Level) -> Request {
    Request { level: Some(level), ..Request::default() }
}

fn two_players() -> Request {
    Request { two_player: true, seed: Some(7), ..Request::default() }
}

fn classic() -> Request {
    Request { variant: Some(Variant::Classic), seed: Some(7), ..Request::default() }
}

impl App {
    fn press(&mut self, inputs: &[Input]) {
        for &input in inputs {
            self.handle(input);
        }
    }

    /// Waits for the engine.
    fn settle(&mut self) {
        while self.is_busy() {
            std::thread::sleep(Duration::from_millis(1));
            self.tick();
        }
    }

    fn click(&mut self, cells: &str) {
        for cell in moves(cells) {
            self.handle(Input::Mark(cell));
            self.settle();
        }
    }

    fn said(&self) -> &str {
        match &self.message {
            Some(Message::Note(text) | Message::Refusal(text) | Message::Question(text, _)) => text,
            None => "",
        }
    }
}

//! A search of one position, in the background.

use std::time::{Duration, Instant};

use ninefold::engine::{Engine, Error, Level, Limits, Options, Report, Running, Search};
use ninefold::game::{Move, Variant};
use rand::seq::IndexedRandom;

use super::round::Round;
use super::setup::SKILLS;
use crate::rng::{self, Purpose};

/// For this many plies the expert picks by the seed among its best few moves, so that its games differ.
const OPENING_PLIES: usize = 6;
const OPENING_LINES: usize = 4;
/// The most expected score that such a pick gives away.
const OPENING_MARGIN: f64 = 0.015;

/// The limits of the computer's searches.
#[derive(Clone, Copy)]
pub struct SearchSettings {
    /// Nodes and not time, so that a seed and a person's moves make the same game on every machine.
    pub nodes: u64,
    /// The least time before an answer, so that a person sees where their own move has led.
    pub pause: Duration,
}

impl SearchSettings {
    pub const DEFAULT: Self = Self { nodes: 5_000_000, pause: Duration::from_millis(300) };
}

/// A search for the computer's move, or for a hint on a person's turn. Dropping it stops the search.
pub struct BackgroundSearch {
    running: Running,
    started: Instant,
    pause: Duration,
    choice: rng::Stream,
}

impl BackgroundSearch {
    /// Each search has a new engine, so that no hint, undo or restart changes a later move.
    pub fn start(round: &Round, settings: SearchSettings) -> Result<Self, Error> {
        let (setup, seed, ply) = (round.setup(), round.details.seed, round.moves().len());
        let mut options = Options::default();
        (options.game, options.tiebreak, options.seed) = (setup.variant, setup.tiebreak, seed);
        if round.awaits_computer() {
            match setup.skill {
                Some(skill) => options.skill = skill,
                None => options.level = setup.level,
            }
            let is_full_strength = options.level == Level::Expert && options.skill == *SKILLS.end();
            if is_full_strength && setup.position.is_none() && ply < OPENING_PLIES {
                options.multi_pv = OPENING_LINES;
            }
        } else if setup.variant == Variant::Classic {
            // A hint should see the forks that the policy misses.
            options.search = Search::AlphaBeta;
        }
        let mut engine = Engine::new(options)?;
        engine.set_position(*round.position());
        Ok(Self {
            running: engine.spawn(Limits::default().nodes(settings.nodes), |_| {}),
            started: Instant::now(),
            pause: settings.pause,
            choice: rng::stream(seed, Purpose::Play, [ply as u64, 0]),
        })
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_ready(&self) -> bool {
        self.running.is_finished() && self.elapsed() >= self.pause
    }

    pub fn answer(mut self) -> Result<Option<Move>, Error> {
        let (_engine, report) = self.running.wait();
        Ok(near_best(&report?).choose(&mut self.choice).copied())
    }
}

fn near_best(report: &Report) -> Vec<Move> {
    let best = report.lines.first().map_or(0.0, |line| line.score.expected());
    let lines = report.lines.iter().filter(|line| best - line.score.expected() <= OPENING_MARGIN);
    lines.filter_map(|line| line.pv.first().copied()).collect()
}

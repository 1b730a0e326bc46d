//! Handing a finished round to the review.

use std::thread::{self, JoinHandle};

use ninefold::engine::{Limits, Options};
use ninefold::game::Player;
use ninefold::notation::Game;
use ninefold::reader::Record;

use super::{App, Topic};
use crate::analysis::review::Reviewer;
use crate::analysis::text::letter;
use crate::play::round::Round;
use crate::record::Reason;

pub enum Review {
    Running(JoinHandle<String>),
    Done(String),
}

impl App {
    pub(super) fn open_review(&mut self) {
        if !self.round.is_over() {
            return self.refuse("A game is reviewed once it is over.");
        }
        if self.review.is_none() {
            let round = self.round.clone();
            self.review = Some(Review::Running(thread::spawn(move || review(&round))));
        }
        self.toggle(Topic::Review);
    }

    pub(super) fn poll_review(&mut self) {
        let is_ready =
            |review: &mut Review| matches!(review, Review::Running(job) if job.is_finished());
        if let Some(Review::Running(job)) = self.review.take_if(is_ready) {
            let text = job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.review = Some(Review::Done(text));
        }
    }

    /// The shell command that reviews the latest game finished here.
    pub fn review_command(&self) -> Option<String> {
        let path = self.store.journal_path().display().to_string();
        let path = if cfg!(windows) {
            format!("\"{path}\"")
        } else {
            shlex::try_quote(&path).ok()?.into()
        };
        Some(format!("ninefold review {path} --index {}", self.latest_finished?))
    }
}

/// The review of a finished round, as text for a terminal.
fn review(round: &Round) -> String {
    let mut game = Game::new(round.setup().start(), round.moves().to_vec());
    game.result = round.ending().map(|(result, _)| result);
    game.tags =
        [Player::X, Player::O].map(|side| (letter(side).into(), round.name_of(side))).into();
    game.tags
        .extend(round.details.resigned.map(|_| ("Reason".into(), Reason::Resigned.to_string())));
    match Reviewer::new(Options::default(), Limits::default()).review(&Record::new(game)) {
        Ok(review) => review.to_string(),
        Err(error) => format!("The review failed: {error:#}"),
    }
}

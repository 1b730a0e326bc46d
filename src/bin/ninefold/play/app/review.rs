//! Handing a finished round to the review.

use std::thread::{self, JoinHandle};

use super::{App, Topic};
use crate::play::round::Round;

/// Reviews a finished round, as text for a terminal.
pub type Reviewer = fn(&Round) -> anyhow::Result<String>;

pub enum Review {
    Running(JoinHandle<anyhow::Result<String>>),
    Done(String),
}

impl App {
    pub(super) fn open_review(&mut self) {
        if !self.round.is_over() {
            return self.refuse("A game is reviewed once it is over.");
        }
        if self.review.is_none() {
            let (round, reviewer) = (self.round.clone(), self.reviewer);
            self.review = Some(Review::Running(thread::spawn(move || reviewer(&round))));
        }
        self.toggle(Topic::Review);
    }

    pub(super) fn poll_review(&mut self) {
        let is_ready =
            |review: &mut Review| matches!(review, Review::Running(job) if job.is_finished());
        if let Some(Review::Running(job)) = self.review.take_if(is_ready) {
            let result = job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let text = result.unwrap_or_else(|error| format!("The review failed: {error:#}"));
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

//! Saving, resuming and counting rounds. A file error is shown to the player, and play goes on.

use std::fmt::Display;

use ninefold::game::Variant;
use ninefold::text::printable;

use super::{App, Page, Recorded, Topic};
use crate::play::Profile;
use crate::play::ranking::Leaderboard;
use crate::play::round::Round;
use crate::play::store::{SaveLock, Saved, StoreError};

impl App {
    /// Counts the rounds whose last move was saved by a program that ended before it could count them.
    pub(super) fn count_interrupted_finishes(&mut self) {
        for saved in self.store.saved_rounds().iter().filter(|saved| saved.round.is_over()) {
            let counted = self.store.lock_saved(&saved.path).and_then(|locked| {
                locked.map(|(round, lock)| self.count(&round, Some(&lock))).transpose()
            });
            if let Err(error) = counted {
                self.notify(error);
            }
        }
    }

    pub(super) fn resume_or_begin(&mut self) {
        let rounds = self.other_rounds(&self.request.profile.clone());
        let mut fitting = rounds.clone();
        fitting.retain(|saved| self.request.fits(saved.round.setup(), saved.round.details.seed));
        if fitting.iter().any(|saved| self.resume(saved)) {
            return;
        }
        match self.request.setup() {
            Some(setup) => self.begin(setup),
            None => self.open_menu(),
        }
        if !fitting.is_empty() {
            self.note("Your unfinished game is open in another window.");
        } else if !rounds.is_empty() && self.menu.is_none() {
            self.note("A new game. Your unfinished one is kept: press m to go back to it.");
        } else if (self.request.level.is_some() || self.request.skill.is_some())
            && self.request.variant == Some(Variant::Classic)
        {
            self.note("The classic game has no levels: its fixed policy answers.");
        }
    }

    /// A profile's unfinished rounds, except the one on the board.
    pub(super) fn other_rounds(&mut self, profile: &Profile) -> Vec<Saved> {
        let mut rounds = self.store.saved_rounds();
        rounds.retain(|Saved { round, .. }| {
            let details = &round.details;
            details.profile == *profile && details.id != self.round.details.id && !round.is_over()
        });
        rounds
    }

    /// The profiles that have a game, and the one in use, in order.
    pub(super) fn known_profiles(&mut self) -> Vec<Profile> {
        let finished =
            self.store.finished_games().unwrap_or_default().into_iter().map(|game| game.round);
        let rounds = finished.chain(self.store.saved_rounds().into_iter().map(|saved| saved.round));
        let mut profiles = vec![self.request.profile.clone()];
        profiles.extend(rounds.map(|round| round.details.profile));
        profiles.sort_by_cached_key(Profile::key);
        profiles.dedup();
        profiles
    }

    /// False if another program has the round.
    pub(super) fn resume(&mut self, saved: &Saved) -> bool {
        match self.store.lock_saved(&saved.path) {
            Ok(Some((round, lock))) => self.set_round(round, Some(lock)),
            Ok(None) => return false,
            Err(error) => {
                // In a folder that cannot be written, the round can still be played to its end.
                self.notify(error);
                self.set_round(saved.round.clone(), None);
            }
        }
        self.request.profile = self.round.details.profile.clone();
        self.note("Your unfinished game is back. Press n for a new round.");
        true
    }

    pub(super) fn save(&mut self) {
        let saved = self.store.save(&self.round, &mut self.lock);
        if let (Err(error), false) = (&saved, self.unsaved) {
            self.notify(format!("the game is not saved: {error}"));
        }
        self.unsaved = saved.is_err();
    }

    pub(super) fn discard(&mut self) {
        if let Some(Err(error)) = self.lock.take().map(|lock| lock.discard()) {
            self.notify(error);
        }
    }

    pub(super) fn finish(&mut self) {
        let (round, lock) = (self.round.clone(), self.lock.take());
        match self.count(&round, lock.as_ref()) {
            Ok(recorded) => (self.recorded, self.unsaved) = (Some(recorded), false),
            Err(error) if self.unsaved => self.notify(format!("the result is not saved: {error}")),
            Err(error) => self.notify(format!("the result will count at the next start: {error}")),
        }
    }

    fn count(&mut self, round: &Round, lock: Option<&SaveLock>) -> Result<Recorded, StoreError> {
        let (games, is_new) = self.store.record(round)?;
        self.leaderboard = Leaderboard::of(&games);
        if let Some(Err(error)) = lock.map(SaveLock::discard) {
            self.notify(error);
        }
        let own = games.iter().find(|game| game.round.details.id == round.details.id);
        self.latest_finished = own.map(|game| game.index);
        Ok(match (is_new, own.is_some_and(|game| game.points < round.points())) {
            (false, _) => Recorded::Before,
            (true, true) => Recorded::Repeat,
            (true, false) => Recorded::Now,
        })
    }

    /// Reloads the games, which other programs may have added to.
    pub(super) fn refresh_leaderboard(&mut self) {
        match self.store.finished_games() {
            Ok(games) => self.leaderboard = Leaderboard::of(&games),
            Err(error) => self.notify(error),
        }
    }

    /// Puts a notice in front of the player, once.
    pub(super) fn notify(&mut self, notice: impl Display) {
        let notice = printable(&notice.to_string());
        if self.notices.contains(&notice) {
            return;
        }
        self.notices.push(notice.clone());
        match &mut self.page {
            Some(Page { topic: Topic::Notices(shown), .. }) => shown.push(notice),
            _ => self.page = Some(Page::new(Topic::Notices(vec![notice]))),
        }
    }

    pub(super) fn show_notices(&mut self) {
        for notice in self.store.take_notices() {
            self.notify(notice);
        }
    }
}

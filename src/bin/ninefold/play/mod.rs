//! The game in the terminal: a client of [`ninefold::game`] and [`ninefold::engine`], and an example for any other GUI.
//!
//! `terminal` turns events into `input`, `app` holds the state that input changes, and `view` draws that state.
//! `search` is all that it takes to drive the engine, and `store` keeps the games.

mod app;
mod input;
mod profile;
mod ranking;
mod round;
mod search;
mod setup;
mod store;
mod terminal;
mod view;
mod words;

#[cfg(test)]
mod tests;

use self::app::App;
pub use self::profile::Profile;
use self::ranking::Leaderboard;
use self::search::SearchSettings;
pub use self::setup::{Request, SKILLS};
use self::store::Store;
use crate::console::say;

/// Plays until the player quits.
pub fn run(request: Request) -> anyhow::Result<()> {
    terminal::check()?;
    let mut app = App::start(request, Store::locate()?, SearchSettings::DEFAULT)?;
    let result = terminal::run(&mut app);
    // Said again where it stays on the screen, and can be copied.
    warn(&app.notices);
    if let Some(command) = app.review_command() {
        say(&format!("To review your last game: {command}"));
    }
    Ok(result?)
}

/// The leaderboard as it stands.
pub fn leaderboard() -> anyhow::Result<Leaderboard> {
    let mut store = Store::locate()?;
    let games = store.finished_games();
    warn(&store.take_notices());
    Ok(Leaderboard::of(&games?))
}

fn warn(notices: &[String]) {
    for notice in notices {
        say(&format!("warning: {notice}"));
    }
}

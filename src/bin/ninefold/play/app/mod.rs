//! The state of the program, and how input changes it. Nothing here draws or touches the terminal.

mod menu;
mod page;
mod persistence;
mod review;
mod turns;

use ninefold::game::Move;

pub use self::menu::{Entry, Field, Menu};
pub use self::page::{Page, Topic};
pub use self::review::Review;
use super::input::Input;
use super::ranking::Leaderboard;
use super::round::Round;
use super::search::{BackgroundSearch, SearchSettings};
use super::setup::{Request, Setup};
use super::store::{SaveLock, Store, StoreError};

/// A line for the player, until the next key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Note(String),
    Refusal(String),
    /// Asks for the same input again, as a confirmation.
    Question(String, Input),
}

/// How a finished round was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Now,
    /// It is a copy of a round that had been finished already.
    Before,
    /// It is a win that follows an earlier one, and so earns nothing.
    Repeat,
}

pub struct App {
    pub round: Round,
    pub focus: Move,
    pub hint: Option<Move>,
    pub message: Option<Message>,
    pub search: Option<BackgroundSearch>,
    pub review: Option<Review>,
    pub recorded: Option<Recorded>,
    /// Whether the latest save failed.
    pub unsaved: bool,
    pub leaderboard: Leaderboard,
    /// The menu lies over the board, and a page over both.
    pub menu: Option<Menu>,
    pub page: Option<Page>,
    /// All that has gone wrong with the files.
    pub notices: Vec<String>,
    pub has_quit: bool,
    request: Request,
    settings: SearchSettings,
    /// The index in the journal of the latest round that this program has added.
    latest_finished: Option<u64>,
    store: Store,
    lock: Option<SaveLock>,
}

impl App {
    /// Resumes the latest saved round that fits the request, or else begins one.
    pub fn start(
        request: Request,
        store: Store,
        settings: SearchSettings,
    ) -> Result<Self, StoreError> {
        let setup = request.setup().unwrap_or_default();
        let round = Round::new(request.profile.clone(), setup, request.seed);
        let mut app = Self {
            focus: turns::first_cell(setup.variant),
            round,
            hint: None,
            message: None,
            search: None,
            review: None,
            recorded: None,
            unsaved: false,
            leaderboard: Leaderboard::default(),
            menu: None,
            page: None,
            notices: Vec::new(),
            has_quit: false,
            request,
            settings,
            latest_finished: None,
            store,
            lock: None,
        };
        match app.store.finished_games() {
            Ok(games) => app.leaderboard = Leaderboard::of(&games),
            Err(newer @ StoreError::Newer { .. }) => return Err(newer),
            Err(error) => app.notify(error),
        }
        app.count_interrupted_finishes();
        app.resume_or_begin();
        app.show_notices();
        Ok(app)
    }

    pub fn handle(&mut self, input: Input) {
        if let Input::Point(cell) = input {
            self.focus = cell;
            return;
        }
        let confirmed =
            matches!(self.message.take(), Some(Message::Question(_, asked)) if asked == input);
        match input {
            Input::Quit => self.has_quit = true,
            Input::Help => self.toggle(Topic::Help),
            Input::Leaderboard => {
                self.refresh_leaderboard();
                self.toggle(Topic::Leaderboard);
            }
            _ if self.page.is_some() => self.handle_on_page(input),
            _ if self.menu.is_some() => self.handle_in_menu(input),
            Input::Up => self.step(0, 1),
            Input::Down => self.step(0, -1),
            Input::Left => self.step(-1, 0),
            Input::Right => self.step(1, 0),
            Input::Accept => self.mark(self.focus),
            Input::Mark(cell) => self.mark(cell),
            Input::Hint => self.ask_for_hint(confirmed),
            Input::Undo => self.undo(confirmed),
            Input::Resign => self.resign(confirmed),
            Input::NewRound => self.new_round(confirmed),
            Input::Review => self.open_review(),
            Input::Menu => self.open_menu(),
            Input::Back
            | Input::Scroll(_)
            | Input::Point(_)
            | Input::Pick { .. }
            | Input::Type(_)
            | Input::Erase => {}
        }
        self.show_notices();
    }

    /// Collects the results of background work.
    pub fn tick(&mut self) {
        self.poll_review();
        if let Some(search) = self.search.take_if(|search| search.is_ready()) {
            self.on_search_result(search);
            self.show_notices();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.search.is_some() || matches!(self.review, Some(Review::Running(_)))
    }

    pub fn is_typing(&self) -> bool {
        self.page.is_none() && self.menu.as_ref().is_some_and(|menu| menu.entry.is_some())
    }

    fn begin(&mut self, setup: Setup) {
        self.set_round(Round::new(self.request.profile.clone(), setup, self.request.seed), None);
    }

    fn note(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Note(text.into()));
    }

    fn refuse(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Refusal(text.into()));
    }
}

//! A page of text over the board.

use super::App;
use crate::play::input::Input;

#[derive(Debug, PartialEq, Eq)]
pub enum Topic {
    Help,
    Leaderboard,
    Review,
    Notices(Vec<String>),
}

#[derive(Debug)]
pub struct Page {
    pub topic: Topic,
    /// The lines above the top of the screen. Only the drawing knows how many there can be.
    pub scroll: usize,
}

impl Page {
    pub fn new(topic: Topic) -> Self {
        Self { topic, scroll: 0 }
    }
}

impl App {
    pub(super) fn toggle(&mut self, topic: Topic) {
        if self.page.take().is_none_or(|page| page.topic != topic) {
            self.page = Some(Page::new(topic));
        }
    }

    pub(super) fn handle_on_page(&mut self, input: Input) {
        let Some(page) = &mut self.page else { return };
        let lines = match input {
            Input::Up => -1,
            Input::Down => 1,
            Input::Scroll(lines) => lines,
            Input::Accept | Input::Back => return self.page = None,
            Input::Review if page.topic == Topic::Review => return self.page = None,
            _ => 0,
        };
        page.scroll = page.scroll.saturating_add_signed(lines);
    }
}

//! A page of text that scrolls: help, the leaderboard, a review or notices.

use ninefold::text::printable;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{BACK, Canvas, Key, QUIT};
use crate::play::app::{Page, Review, Topic};
use crate::play::input::Input;

/// A paragraph is one line, and a heading starts with `# `.
const HELP: &str = include_str!("help.txt");

const RANKING: &str = "A win against the computer at Ultimate earns 10 points at easy, 30 at normal and 100 at \
    expert, and none after a hint or an undo, from a position, or for repeating a win. To play under your own name, \
    choose a profile in the menu.";

impl Canvas<'_> {
    pub(super) fn page(&mut self, page: &Page, area: Rect) -> Vec<Key> {
        let (title, lines) = match &page.topic {
            Topic::Help => (" Help ", self.help()),
            Topic::Leaderboard => (" Leaderboard ", self.leaderboard()),
            Topic::Review => (" Review ", self.review()),
            Topic::Notices(notices) => {
                (" Notice ", notices.iter().flat_map(|n| notice(n)).collect())
            }
        };
        let mut block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.faint)
            .padding(Padding::horizontal(1))
            .title_top(Span::styled(title, Style::reset().bold()));
        let inner = block.inner(area);
        let rows = |line: &Line| {
            let style = line.style;
            wrap(&line.to_string(), inner.width.into())
                .into_iter()
                .map(move |row| Line::styled(row, style))
        };
        let mut rows: Vec<Line> = lines.iter().flat_map(rows).collect();
        let below = rows.len().saturating_sub(usize::from(inner.height));
        self.drawn.scroll = page.scroll.min(below);
        if self.drawn.scroll < below {
            block = block.title_bottom(Line::styled(" ↓ more ", Style::reset()).right_aligned());
        }
        Paragraph::new(rows.split_off(self.drawn.scroll)).block(block).render(area, self.buffer);
        let scroll = ("↑↓", "scroll", Input::Scroll(inner.height as isize - 1));
        (below > 0).then_some(scroll).into_iter().chain([BACK, QUIT]).collect()
    }

    fn help(&self) -> Vec<Line<'static>> {
        let line = |text: &'static str| match text.strip_prefix("# ") {
            Some(heading) => Line::styled(heading, self.theme.target.bold()),
            None => Line::raw(text),
        };
        HELP.lines().map(line).collect()
    }

    fn review(&self) -> Vec<Line<'static>> {
        let Some(Review::Done(text)) = &self.app.review else {
            return vec!["Going through the game...".into()];
        };
        // Highlights the lines that the review would colour.
        let line = |text: &str| {
            let plain = anstream::adapter::strip_str(text).to_string();
            let style = if plain == text { Style::new() } else { self.theme.target.bold() };
            Line::styled(plain, style)
        };
        let mut lines: Vec<Line> = text.lines().map(line).collect();
        if let (Some(_), Some(command)) = (self.app.recorded, self.app.review_command()) {
            let offer = "For a web page with a chart and a board to step through:";
            let command = format!("{} --html game.html", printable(&command));
            lines.extend([Line::default(), offer.into(), command.into()]);
        }
        lines
    }

    fn leaderboard(&self) -> Vec<Line<'static>> {
        let leaderboard = &self.app.leaderboard;
        let own_row = leaderboard.place_of(&self.app.round.details.profile).map(|place| place + 1);
        let table = leaderboard.to_string();
        let rows = table.lines().enumerate().map(|(row, text)| match row {
            0 => Line::styled(text.to_owned(), self.theme.strong),
            _ if Some(row) == own_row => Line::styled(text.to_owned(), self.theme.target.bold()),
            _ => Line::raw(text.to_owned()),
        });
        [Line::default()].into_iter().chain(rows).chain([Line::default(), RANKING.into()]).collect()
    }
}

/// A notice as a sentence, after an empty line.
fn notice(text: &str) -> [Line<'static>; 2] {
    let mut sentence = text.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    [Line::default(), sentence.into()]
}

/// A table's row, which has double spaces, wraps under its last column if there is room.
fn wrap(line: &str, width: usize) -> Vec<String> {
    const NARROWEST_COLUMN: usize = 20;
    let indent = " ".repeat(match line.rfind("  ").map(|gap| line[..gap].width() + 2) {
        Some(column) if column + NARROWEST_COLUMN <= width => column,
        Some(_) => 5,
        None => 0,
    });
    // A command's flags must not break at their hyphens.
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(String::from).collect()
}

//! The menu.

use ninefold::game::Player;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{BACK, Canvas, HELP, Key, LEADERS, QUIT, centred};
use crate::play::app::{Field, Menu};
use crate::play::input::Input;

const WIDTH: u16 = 40;
/// The columns before a field's first choice.
const LABEL: u16 = 12;

#[rustfmt::skip]
const TITLE: [(&str, &str); 3] = [
    ("     ▀          ", "▄▀▀      █    █"),
    ("█▀▀▄ █ █▀▀▄ ▄██▄", "█▀  ▄▀▀▄ █ ▄▀▀█"),
    ("█  █ █ █  █ ▀▄▄▄", "█   ▀▄▄▀ █ ▀▄▄█"),
];

impl Canvas<'_> {
    pub(super) fn menu(&mut self, menu: &Menu, area: Rect) -> Vec<Key> {
        let saved_rows = if menu.saved.is_empty() { 0 } else { 2 + menu.saved.len().min(5) as u16 };
        let area = centred(area, (WIDTH, 13 + saved_rows));
        let row = |y: u16| Rect { y: area.y + y, height: 1, ..area };
        for ((nine, fold), y) in TITLE.into_iter().zip(0..) {
            self.put(area.x + 4, area.y + y, nine, self.theme.of(Player::X));
            self.put(area.x + 21, area.y + y, fold, self.theme.of(Player::O));
        }
        let profile = &self.app.round.details.profile;
        let points = self.app.leaderboard.points_of(profile);
        self.paragraph(row(4), vec![Line::raw(format!("{profile} · {points} points")).centered()]);

        for (index, field) in Field::ALL.into_iter().enumerate() {
            self.field(menu, field, index, row(6 + index as u16));
        }
        let start = match menu.setup.points() {
            0 => "Start".into(),
            points => format!("Start, for {points} points"),
        };
        self.entry(menu, Menu::START, &start, row(11));

        let room = usize::from(area.height.saturating_sub(14));
        if !menu.saved.is_empty() {
            self.put(area.x + 2, area.y + 13, "Or go back to", self.theme.faint);
        }
        let hidden = menu.row.saturating_sub(Menu::START + room);
        for (slot, (index, saved)) in
            menu.saved.iter().enumerate().skip(hidden).take(room).enumerate()
        {
            let round = &saved.round;
            let text =
                format!("{} · move {}", round.setup().title(), round.position().move_number());
            self.entry(menu, Menu::START + 1 + index, &text, row(14 + slot as u16));
        }
        let choose = ("←↑↓→", "choose", Input::Down);
        vec![("Enter", "play", Input::Accept), choose, BACK, LEADERS, HELP, QUIT]
    }

    fn field(&mut self, menu: &Menu, field: Field, row: usize, area: Rect) {
        let choices = field.choices(menu.setup);
        let label = match field {
            Field::Game => "Game",
            Field::Opponent => "Opponent",
            Field::Level => "Level",
            Field::Side => "You are",
        };
        self.pointer(menu, row, area);
        let style = if choices.is_empty() { self.theme.faint } else { Style::new() };
        self.put(area.x + 2, area.y, label, style);
        let mut x = area.x + LABEL;
        for (choice, (name, _)) in choices.into_iter().enumerate() {
            let span = match (choice == field.chosen(menu.setup), row == menu.row) {
                (true, true) => Span::styled(format!("[{name}]"), self.theme.selected),
                (true, false) => Span::styled(format!("[{name}]"), self.theme.strong),
                (false, _) => Span::raw(format!(" {name} ")),
            };
            let width = span.width() as u16;
            self.button(Rect { x, width, ..area }, span.into(), Input::Pick { row, choice });
            x += width + 1;
        }
    }

    fn entry(&mut self, menu: &Menu, row: usize, text: &str, area: Rect) {
        let style = if row == menu.row { self.theme.selected } else { self.theme.strong };
        let line = Line::from(vec!["  ".into(), Span::styled(text, style)]);
        self.button(area, line, Input::Pick { row, choice: 0 });
        self.pointer(menu, row, area);
    }

    fn pointer(&mut self, menu: &Menu, row: usize, area: Rect) {
        if row == menu.row {
            self.put(area.x, area.y, "►", self.theme.target);
        }
    }
}

//! The menu.

use ninefold::game::Player;
use ninefold::text::printable;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use strum::VariantArray;

use super::{BACK, Canvas, HELP, Key, LEADERS, QUIT, centred};
use crate::play::app::{Entry, Field, Menu};
use crate::play::input::Input;

const WIDTH: u16 = 40;
/// The columns before a field's first choice.
const LABEL: u16 = 12;
/// The rows of the title, and those from the profile to the start.
const TITLE_ROWS: u16 = 4;
const SETUP_ROWS: u16 = Menu::START as u16 + 3;

#[rustfmt::skip]
const TITLE: [(&str, &str); 3] = [
    ("     ▀          ", "▄▀▀      █    █"),
    ("█▀▀▄ █ █▀▀▄ ▄██▄", "█▀  ▄▀▀▄ █ ▄▀▀█"),
    ("█  █ █ █  █ ▀▄▄▄", "█   ▀▄▄▀ █ ▀▄▄█"),
];

impl Canvas<'_> {
    pub(super) fn menu(&mut self, menu: &Menu, area: Rect) -> Vec<Key> {
        let saved_rows = if menu.saved.is_empty() { 0 } else { 2 + menu.saved.len().min(5) as u16 };
        let title_rows =
            if area.height >= TITLE_ROWS + SETUP_ROWS + saved_rows { TITLE_ROWS } else { 0 };
        let whole = centred(area, (WIDTH, title_rows + SETUP_ROWS + saved_rows));
        for ((nine, fold), y) in TITLE.into_iter().zip(0..title_rows) {
            self.put(whole.x + 4, whole.y + y, nine, self.theme.of(Player::X));
            self.put(whole.x + 21, whole.y + y, fold, self.theme.of(Player::O));
        }
        let area = Rect { y: whole.y + title_rows, height: whole.height - title_rows, ..whole };
        let row = |y: u16| Rect { y: area.y + y, height: 1, ..area };
        let (profile, points) = (&menu.profile, self.app.leaderboard.points_of(&menu.profile));
        self.paragraph(row(0), vec![Line::raw(format!("{profile} · {points} points")).centered()]);
        if let Some(entry) = &menu.entry {
            return self.text_entry(entry, Rect { y: area.y + 2, height: area.height - 2, ..area });
        }

        for (index, &field) in Field::VARIANTS.iter().enumerate() {
            self.field(menu, field, index, row(1 + index as u16));
        }
        let start = match menu.setup.points() {
            0 => "Start".into(),
            points => format!("Start, for {points} points"),
        };
        self.item(menu, Menu::START, &start, row(SETUP_ROWS - 1));

        let room = usize::from(area.height.saturating_sub(SETUP_ROWS + 2));
        if !menu.saved.is_empty() {
            self.put(area.x + 2, area.y + SETUP_ROWS + 1, "Or go back to", self.theme.faint);
        }
        let hidden = menu.row.saturating_sub(Menu::START + room);
        for (slot, (index, saved)) in
            menu.saved.iter().enumerate().skip(hidden).take(room).enumerate()
        {
            let round = &saved.round;
            let text =
                format!("{} · move {}", round.setup().title(), round.position().move_number());
            self.item(menu, Menu::START + 1 + index, &text, row(SETUP_ROWS + 2 + slot as u16));
        }
        let choose = ("←↑↓→", "choose", Input::Down);
        vec![("Enter", "play", Input::Accept), choose, BACK, LEADERS, HELP, QUIT]
    }

    fn field(&mut self, menu: &Menu, field: Field, row: usize, area: Rect) {
        let choices = menu.choices(field);
        self.pointer(menu, row, area);
        let style = if choices.is_empty() { self.theme.faint } else { Style::new() };
        self.put(area.x + 2, area.y, &field.to_string(), style);
        let mut x = area.x + LABEL;
        let chosen = choices.iter().position(|choice| choice.is_chosen).unwrap_or(0);
        // A long list shows one choice, between arrows that lead to its neighbours.
        let is_long = matches!(field, Field::Skill | Field::Profile);
        for (choice, name) in choices.iter().map(|choice| &choice.name).enumerate() {
            let is_new_profile = field == Field::Profile && choice + 1 == choices.len();
            let span = match (choice == chosen, row == menu.row) {
                (true, true) => Span::styled(format!("[{name}]"), self.theme.selected),
                (true, false) => Span::styled(format!("[{name}]"), self.theme.strong),
                _ if is_long && choice.abs_diff(chosen) > 1 => continue,
                _ if is_long && is_new_profile => Span::raw(name.clone()),
                _ if is_long => Span::raw(if choice < chosen { "<" } else { ">" }),
                _ => Span::raw(format!(" {name} ")),
            };
            let width = span.width() as u16;
            self.button(Rect { x, width, ..area }, span.into(), Input::Pick { row, choice });
            x += width + 1;
        }
    }

    fn text_entry(&mut self, entry: &Entry, area: Rect) -> Vec<Key> {
        /// The most characters that are shown, from the end.
        const SHOWN: usize = 5 * WIDTH as usize;
        let prompt = match entry.field {
            Field::Profile => "Type the profile's name:",
            _ => "Type or paste a position, or moves:",
        };
        let hidden = entry.text.chars().count().saturating_sub(SHOWN);
        let text = printable(&entry.text.chars().skip(hidden).collect::<String>());
        let line = Line::from(vec![
            Span::styled(text, self.theme.strong),
            Span::styled("_", self.theme.target),
        ]);
        self.paragraph(area, vec![prompt.into(), Line::default(), line]);
        vec![("Enter", "accept", Input::Accept), BACK]
    }

    fn item(&mut self, menu: &Menu, row: usize, text: &str, area: Rect) {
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

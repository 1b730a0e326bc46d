//! The drawing: a function from the state to a screen, which also says what a click on each place means.

mod board;
mod menu;
mod page;
mod panel;
mod scale;
mod theme;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use self::scale::Scale;
pub use self::theme::Theme;
use super::app::{App, Message};
use super::input::Input;

/// The size that everything is laid out for. A larger terminal gets it in the middle.
const FULL: (u16, u16) = (80, 24);
const SMALLEST: (u16, u16) = (40, 19);
/// The least width of the panel beside the board.
const PANEL: u16 = 26;

/// A key, what it does, and what a click on its name asks for.
type Key = (&'static str, &'static str, Input);

const HELP: Key = ("?", "help", Input::Help);
const QUIT: Key = ("q", "quit", Input::Quit);
const BACK: Key = ("Esc", "back", Input::Back);
const LEADERS: Key = ("l", "leaders", Input::Leaderboard);
const MARK: Key = ("Enter", "mark", Input::Accept);
const RESIGN: Key = ("g", "resign", Input::Resign);
const NEW: Key = ("n", "new", Input::NewRound);
const MENU: Key = ("m", "menu", Input::Menu);

/// The layout of the latest drawing.
#[derive(Default)]
pub struct Drawn {
    clickable: Vec<(Rect, Input)>,
    /// How far the page could be scrolled.
    pub scroll: usize,
    pub is_too_small: bool,
}

impl Drawn {
    pub fn input_for(&self, mouse: MouseEvent) -> Option<Input> {
        let place = Position::new(mouse.column, mouse.row);
        let under = self.clickable.iter().find(|(area, _)| area.contains(place));
        match (mouse.kind, under.map(|&(_, input)| input)) {
            (MouseEventKind::Down(MouseButton::Left), input) => input,
            (MouseEventKind::Moved, Some(Input::Mark(cell))) => Some(Input::Point(cell)),
            (MouseEventKind::ScrollUp, _) => Some(Input::Scroll(-3)),
            (MouseEventKind::ScrollDown, _) => Some(Input::Scroll(3)),
            _ => None,
        }
    }
}

struct Canvas<'a> {
    app: &'a App,
    theme: &'a Theme,
    buffer: &'a mut Buffer,
    drawn: Drawn,
}

pub fn draw(app: &App, theme: &Theme, buffer: &mut Buffer) -> Drawn {
    let whole = buffer.area;
    let mut canvas = Canvas { app, theme, buffer, drawn: Drawn::default() };
    if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
        let (columns, rows) = SMALLEST;
        let text = format!("Too small: the game needs {columns}×{rows}. Press q to quit.");
        canvas.paragraph(whole, vec![text.into()]);
        return Drawn { is_too_small: true, ..canvas.drawn };
    }
    let area = centred(whole, FULL);
    let message_rows = if (area.width, area.height) == FULL { 1 } else { 2 };
    let body = Rect { height: area.height - message_rows - 1, ..area };
    let (keys, fallback) = match (&app.page, &app.menu) {
        (Some(page), _) => (canvas.page(page, Rect { height: area.height - 1, ..area }), None),
        (None, Some(menu)) => (canvas.menu(menu, body), None),
        (None, None) => canvas.game(body),
    };
    if app.page.is_none() {
        let (x, y, width) = (area.x + 1, body.bottom(), area.width - 2);
        canvas.message(Rect::new(x, y, width, message_rows), fallback);
    }
    canvas.keys(Rect { y: area.bottom() - 1, height: 1, ..area }, keys);
    canvas.drawn
}

impl Canvas<'_> {
    /// Gives the keys, and the status if there was no room for it.
    fn game(&mut self, area: Rect) -> (Vec<Key>, Option<Line<'static>>) {
        let scale = Scale::fitting(area);
        let (width, height) = scale.size();
        let has_panel = area.width >= width + 2 + PANEL;
        let used = centred(area, (if has_panel { width + 2 + 30 } else { width }, height));
        self.board(scale, used.as_position());
        if has_panel {
            self.panel(Rect { x: used.x + width + 2, width: used.width - width - 2, ..used });
        }
        let keys = if self.app.round.is_over() {
            vec![NEW, ("r", "review", Input::Review), MENU, LEADERS, HELP, QUIT]
        } else {
            let (hint, undo) = (("h", "hint", Input::Hint), ("u", "undo", Input::Undo));
            vec![MARK, hint, undo, RESIGN, NEW, MENU, LEADERS, HELP, QUIT]
        };
        (keys, (!has_panel).then(|| self.short_status()))
    }

    fn message(&mut self, area: Rect, fallback: Option<Line<'static>>) {
        let line = match &self.app.message {
            Some(Message::Note(text)) => Line::raw(text.clone()),
            Some(Message::Refusal(text)) => Span::styled(text.clone(), self.theme.refusal).into(),
            Some(Message::Question(text, _)) => {
                Span::styled(text.clone(), self.theme.target.bold()).into()
            }
            None => fallback.unwrap_or_default(),
        };
        self.paragraph(area, vec![line.centered()]);
    }

    /// If not all keys fit, the last two are always shown, as the help lists the rest.
    fn keys(&mut self, area: Rect, mut keys: Vec<Key>) {
        let width = |(key, what, _): &Key| (key.chars().count() + 1 + what.len()) as u16;
        let total = |keys: &[Key]| keys.iter().map(|key| width(key) + 2).sum::<u16>() - 2;
        while total(&keys) > area.width && keys.len() > 2 {
            keys.remove(keys.len() - 3);
        }
        let mut x = centred(area, (total(&keys), 1)).x;
        for entry @ (key, what, input) in keys {
            let line =
                Line::from(vec![Span::styled(key, self.theme.strong), " ".into(), what.into()]);
            self.button(Rect { x, width: width(&entry), ..area }, line, input);
            x += width(&entry) + 2;
        }
    }

    fn button(&mut self, area: Rect, line: Line, input: Input) {
        line.render(area, self.buffer);
        self.drawn.clickable.push((area, input));
    }

    fn paragraph(&mut self, area: Rect, lines: Vec<Line>) {
        Paragraph::new(lines).wrap(Wrap { trim: false }).render(area, self.buffer);
    }

    /// Writes over whatever is there, style and all.
    fn put(&mut self, x: u16, y: u16, text: &str, style: Style) {
        self.buffer.set_string(x, y, text, Style::reset().patch(style));
    }
}

/// The middle of an area, of at most this size.
fn centred(area: Rect, (width, height): (u16, u16)) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

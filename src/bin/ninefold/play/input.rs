//! What a person can ask for, and the keys that ask it.

use ninefold::game::Move;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Up,
    Down,
    Left,
    Right,
    /// Moves a page of text by this many lines.
    Scroll(isize),
    /// Marks the cell in focus, or takes the menu's choice.
    Accept,
    Back,
    /// The mouse is over a cell.
    Point(Move),
    /// A click on a cell.
    Mark(Move),
    /// A click on a row of the menu, and on one of its choices.
    Pick {
        row: usize,
        choice: usize,
    },
    /// A character for the menu's line of text.
    Type(char),
    Erase,
    Hint,
    Resign,
    Undo,
    Review,
    NewRound,
    Menu,
    Leaderboard,
    Help,
    Quit,
}

impl Input {
    /// While the player `is_typing`, letters are text and not commands.
    pub fn of_key(key: KeyEvent, is_typing: bool) -> Option<Self> {
        const PAGE: isize = 15;
        // Windows reports AltGr, which some keyboards need for letters, as Ctrl and Alt.
        if key.modifiers.contains(KeyModifiers::CONTROL)
            && !key.modifiers.contains(KeyModifiers::ALT)
        {
            return match key.code {
                KeyCode::Char('c' | 'd') => Some(Self::Quit),
                // A line feed, which some terminals send for Enter.
                KeyCode::Char('j') => Some(Self::Accept),
                KeyCode::Char('h') => Some(Self::Erase),
                _ => None,
            };
        }
        Some(match key.code {
            KeyCode::Up => Self::Up,
            KeyCode::Down => Self::Down,
            KeyCode::Left => Self::Left,
            KeyCode::Right => Self::Right,
            KeyCode::PageUp => Self::Scroll(-PAGE),
            KeyCode::PageDown => Self::Scroll(PAGE),
            KeyCode::Home => Self::Scroll(isize::MIN),
            KeyCode::End => Self::Scroll(isize::MAX),
            KeyCode::Enter => Self::Accept,
            KeyCode::Esc => Self::Back,
            KeyCode::F(1) => Self::Help,
            KeyCode::Backspace => Self::Erase,
            KeyCode::Char(letter) if is_typing => Self::Type(letter),
            KeyCode::Char(letter) => match letter.to_ascii_lowercase() {
                ' ' => Self::Accept,
                'h' => Self::Hint,
                'u' => Self::Undo,
                'g' => Self::Resign,
                'r' => Self::Review,
                'n' => Self::NewRound,
                'm' => Self::Menu,
                'l' => Self::Leaderboard,
                '?' => Self::Help,
                'q' => Self::Quit,
                _ => return None,
            },
            _ => return None,
        })
    }
}

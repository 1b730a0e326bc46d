//! The styles. Each meaning also has a shape or a word, so that none rests on colour alone.

use ninefold::game::Player;
use ratatui::style::{Color, Style};

/// Only the terminal's own sixteen colours, which its owner has matched to its background.
pub struct Theme {
    x: Style,
    o: Style,
    /// Where the mover may play.
    pub target: Style,
    pub winning: Style,
    pub refusal: Style,
    pub faint: Style,
    pub strong: Style,
    pub selected: Style,
}

impl Theme {
    pub fn new(has_colour: bool) -> Self {
        let plain = Style::new();
        let tinted = |colour| if has_colour { plain.fg(colour) } else { plain };
        Self {
            x: tinted(Color::Cyan),
            o: tinted(Color::Magenta),
            target: tinted(Color::Yellow),
            winning: tinted(Color::Green),
            refusal: tinted(Color::Red).bold(),
            faint: if has_colour { plain.fg(Color::DarkGray) } else { plain.dim() },
            strong: plain.bold(),
            selected: plain.reversed().bold(),
        }
    }

    pub fn of(&self, player: Player) -> Style {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }
}

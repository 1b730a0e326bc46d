//! The menu: the setup of a new round, and the unfinished ones.

use ninefold::engine::Level;
use ninefold::game::{Player, Variant};

use super::App;
use crate::play::input::Input;
use crate::play::setup::Setup;
use crate::play::store::Saved;

/// One of the choices that make a setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Game,
    Opponent,
    Level,
    Side,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Game, Self::Opponent, Self::Level, Self::Side];

    /// Each choice's name, and the setup that taking it gives. None where the field does not apply.
    pub fn choices(self, setup: Setup) -> Vec<(&'static str, Setup)> {
        match self {
            Self::Game => vec![
                ("Ultimate", Setup { variant: Variant::Ultimate, ..setup }),
                ("Classic", Setup { variant: Variant::Classic, side: Player::X, ..setup }),
            ],
            Self::Opponent => vec![
                ("Computer", Setup { two_player: false, ..setup }),
                ("Two players", Setup { two_player: true, ..setup }),
            ],
            Self::Level if setup.ranked_level().is_some() => vec![
                ("Easy", Setup { level: Level::Easy, ..setup }),
                ("Normal", Setup { level: Level::Normal, ..setup }),
                ("Expert", Setup { level: Level::Expert, ..setup }),
            ],
            Self::Side if setup.ranked_level().is_some() => vec![
                ("X, first", Setup { side: Player::X, ..setup }),
                ("O, second", Setup { side: Player::O, ..setup }),
            ],
            Self::Level | Self::Side => Vec::new(),
        }
    }

    pub fn chosen(self, setup: Setup) -> usize {
        match self {
            Self::Game => usize::from(setup.variant == Variant::Classic),
            _ => self.choices(setup).iter().position(|&(_, other)| other == setup).unwrap_or(0),
        }
    }
}

/// Its rows are the fields, then [`Menu::START`], then the saved rounds.
#[derive(Debug)]
pub struct Menu {
    pub setup: Setup,
    pub saved: Vec<Saved>,
    pub row: usize,
}

impl Menu {
    pub const START: usize = Field::ALL.len();

    fn step(&mut self, by: isize) {
        let rows = Self::START + 1 + self.saved.len();
        loop {
            self.row = (self.row + rows).saturating_add_signed(by) % rows;
            if Field::ALL.get(self.row).is_none_or(|field| !field.choices(self.setup).is_empty()) {
                return;
            }
        }
    }

    /// Takes the choice that `pick` gives for the present one, if there is such a choice.
    fn choose(&mut self, pick: impl Fn(usize) -> usize) {
        if let Some(field) = Field::ALL.get(self.row)
            && let Some(&(_, setup)) = field.choices(self.setup).get(pick(field.chosen(self.setup)))
        {
            self.setup = setup;
        }
    }
}

impl App {
    pub(super) fn open_menu(&mut self) {
        self.menu = Some(Menu { setup: self.round.setup(), saved: self.other_rounds(), row: 0 });
    }

    pub(super) fn handle_in_menu(&mut self, input: Input) {
        let Some(menu) = &mut self.menu else { return };
        match input {
            Input::Up => menu.step(-1),
            Input::Down => menu.step(1),
            Input::Left => menu.choose(|chosen| chosen.saturating_sub(1)),
            Input::Right => menu.choose(|chosen| chosen + 1),
            Input::Pick { row, choice } => {
                menu.row = row;
                menu.choose(|_| choice);
                if row >= Menu::START {
                    self.handle_in_menu(Input::Accept);
                }
            }
            Input::Accept => {
                let saved = menu.row.checked_sub(Menu::START + 1).and_then(|at| menu.saved.get(at));
                match (saved.cloned(), menu.setup) {
                    (None, setup) => self.begin(setup),
                    (Some(saved), _) if self.resume(&saved) => {}
                    _ => self.refuse("That game is open in another window, or has ended."),
                }
            }
            Input::Back | Input::Menu => self.menu = None,
            _ => {}
        }
    }
}

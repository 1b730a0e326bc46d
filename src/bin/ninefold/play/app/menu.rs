//! The menu: the setup of a new round, the profile, and its unfinished rounds.

use ninefold::engine::Level;
use ninefold::game::{Player, Tiebreak, Variant};
use strum::{Display, VariantArray};

use super::App;
use crate::play::Profile;
use crate::play::input::Input;
use crate::play::setup::{SKILLS, Setup};
use crate::play::store::Saved;
use crate::play::words::letter;

/// The most bytes that can be typed: room for a whole game's moves.
const LONGEST_ENTRY: usize = 1000;

/// A row of choices. It prints as its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
pub enum Field {
    Game,
    Opponent,
    Level,
    #[strum(to_string = "Or skill")]
    Skill,
    #[strum(to_string = "You are")]
    Side,
    #[strum(to_string = "No line")]
    Tiebreak,
    #[strum(to_string = "From")]
    Start,
    Profile,
}

pub struct Choice {
    pub name: String,
    pub is_chosen: bool,
    action: Action,
}

enum Action {
    Set(Setup),
    Switch(Profile),
    /// Asks for a line of text.
    Ask,
}

/// A line of text that is being typed for a field.
#[derive(Debug)]
pub struct Entry {
    pub field: Field,
    pub text: String,
}

/// Its rows are the fields, then [`Menu::START`], then the saved rounds.
#[derive(Debug)]
pub struct Menu {
    pub setup: Setup,
    pub profile: Profile,
    profiles: Vec<Profile>,
    pub saved: Vec<Saved>,
    pub row: usize,
    pub entry: Option<Entry>,
}

impl Menu {
    pub const START: usize = Field::VARIANTS.len();

    /// None where the field does not apply.
    pub fn choices(&self, field: Field) -> Vec<Choice> {
        let now = self.setup;
        let choice =
            |name: &str, is_chosen, action| Choice { name: name.into(), is_chosen, action };
        let set = |name: &str, setup| choice(name, setup == now, Action::Set(setup));
        let game = |name, variant, side| {
            let other = Setup { variant, side, position: None, ..now };
            set(name, if variant == now.variant { now } else { other })
        };
        let skill = |skill: u8| set(&skill.to_string(), Setup { skill: Some(skill), ..now });
        let profile =
            |it: &Profile| choice(&it.to_string(), *it == self.profile, Action::Switch(it.clone()));
        match field {
            Field::Game => vec![
                game("Ultimate", Variant::Ultimate, now.side),
                game("Classic", Variant::Classic, Player::X),
            ],
            Field::Opponent => vec![
                set("Computer", Setup { two_player: false, ..now }),
                set("Two players", Setup { two_player: true, ..now }),
            ],
            Field::Level if now.level_in_use().is_some() => vec![
                set("Easy", Setup { level: Level::Easy, ..now }),
                set("Normal", Setup { level: Level::Normal, ..now }),
                set("Expert", Setup { level: Level::Expert, ..now }),
            ],
            Field::Skill if now.has_strength() => [set("Off", Setup { skill: None, ..now })]
                .into_iter()
                .chain(SKILLS.map(skill))
                .collect(),
            Field::Side if now.has_strength() || (!now.two_player && now.position.is_some()) => {
                let side = |side| {
                    let turn = if side == now.start().mover() { "first" } else { "second" };
                    set(&format!("{}, {turn}", letter(side)), Setup { side, ..now })
                };
                vec![side(Player::X), side(Player::O)]
            }
            Field::Tiebreak if now.variant == Variant::Ultimate => vec![
                set("Draw", Setup { tiebreak: Tiebreak::Draw, ..now }),
                set("Most boards", Setup { tiebreak: Tiebreak::Count, ..now }),
            ],
            Field::Start => {
                // From the empty board, the classic game offers no choice of side.
                let is_reset = now.variant == Variant::Classic && now.position.is_some();
                let side = if is_reset { Player::X } else { now.side };
                vec![
                    set("Empty board", Setup { position: None, side, ..now }),
                    choice("Position", now.position.is_some(), Action::Ask),
                ]
            }
            Field::Profile => {
                let new = choice("New", false, Action::Ask);
                self.profiles.iter().map(profile).chain([new]).collect()
            }
            Field::Level | Field::Skill | Field::Side | Field::Tiebreak => Vec::new(),
        }
    }

    fn step(&mut self, by: isize) {
        let rows = Self::START + 1 + self.saved.len();
        loop {
            self.row = (self.row + rows).saturating_add_signed(by) % rows;
            if Field::VARIANTS.get(self.row).is_none_or(|&field| !self.choices(field).is_empty()) {
                return;
            }
        }
    }

    /// Takes the choice that `pick` gives for the present one, if there is such a choice.
    fn choose(&mut self, pick: impl Fn(usize) -> usize) {
        let Some(&field) = Field::VARIANTS.get(self.row) else { return };
        let choices = self.choices(field);
        let chosen = choices.iter().position(|choice| choice.is_chosen).unwrap_or(0);
        match choices.into_iter().nth(pick(chosen)).map(|choice| choice.action) {
            Some(Action::Set(setup)) => self.setup = setup,
            Some(Action::Switch(profile)) => self.profile = profile,
            Some(Action::Ask) => self.entry = Some(Entry { field, text: String::new() }),
            None => {}
        }
    }

    /// Text that is refused stays, to be corrected.
    fn handle_in_entry(&mut self, input: Input) -> Result<(), String> {
        let Some(Entry { field, text }) = &mut self.entry else { return Ok(()) };
        match input {
            Input::Type(letter) if text.len() < LONGEST_ENTRY => text.push(letter),
            Input::Erase => _ = text.pop(),
            Input::Accept if *field == Field::Profile => {
                let typed = text.parse::<Profile>().map_err(|cause| cause.to_string())?;
                if !self.profiles.contains(&typed) {
                    self.profiles.push(typed.clone());
                }
                (self.profile, self.entry) = (typed, None);
            }
            Input::Accept => (self.setup, self.entry) = (self.setup.starting_from(text)?, None),
            Input::Back => self.entry = None,
            _ => {}
        }
        Ok(())
    }
}

impl App {
    pub(super) fn open_menu(&mut self) {
        let profile = self.request.profile.clone();
        let (profiles, saved) = (self.known_profiles(), self.other_rounds(&profile));
        self.menu =
            Some(Menu { setup: self.round.setup(), profile, profiles, saved, row: 0, entry: None });
    }

    /// The menu's profile comes into use with the round that is started or resumed.
    pub(super) fn handle_in_menu(&mut self, input: Input) {
        let Some(mut menu) = self.menu.take() else { return };
        let profile_before = menu.profile.clone();
        match input {
            _ if menu.entry.is_some() => {
                if let Err(cause) = menu.handle_in_entry(input) {
                    self.refuse(format!("No: {cause}."));
                }
            }
            Input::Up => menu.step(-1),
            Input::Down => menu.step(1),
            Input::Left => menu.choose(|chosen| chosen.saturating_sub(1)),
            Input::Right => menu.choose(|chosen| chosen + 1),
            Input::Pick { row, choice } if row < Menu::START => {
                menu.row = row;
                menu.choose(|_| choice);
            }
            Input::Pick { row, .. } => return self.leave_menu(Menu { row, ..menu }),
            Input::Accept => return self.leave_menu(menu),
            Input::Back | Input::Menu => return,
            _ => {}
        }
        if menu.profile != profile_before {
            menu.saved = self.other_rounds(&menu.profile);
        }
        self.menu = Some(menu);
    }

    /// Resumes the saved round of the menu's row, or else begins one.
    fn leave_menu(&mut self, menu: Menu) {
        match menu.row.checked_sub(Menu::START + 1).and_then(|at| menu.saved.get(at)) {
            None => {
                self.request.profile = menu.profile;
                self.begin(menu.setup);
            }
            Some(saved) if self.resume(saved) => {}
            Some(_) => {
                self.refuse("That game is open in another window, or has ended.");
                self.menu = Some(menu);
            }
        }
    }
}

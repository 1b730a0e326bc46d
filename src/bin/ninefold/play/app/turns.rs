//! What happens at the board: the focus, moves, hints and undo.

use ninefold::engine::classic_policy;
use ninefold::game::{Move, Position, Variant};

use super::{App, Message};
use crate::play::input::Input;
use crate::play::round::Round;
use crate::play::search::BackgroundSearch;
use crate::play::store::SaveLock;
use crate::play::words;

/// The top left cell.
pub fn first_cell(variant: Variant) -> Move {
    Position::start(variant).moves()[0]
}

impl App {
    /// Puts a round on the board, in the place of the one that was there.
    pub(super) fn set_round(&mut self, round: Round, lock: Option<SaveLock>) {
        self.focus = first_cell(round.setup().variant);
        (self.round, self.lock) = (round, lock);
        (self.recorded, self.review, self.menu) = (None, None, None);
        self.next_turn();
    }

    pub(super) fn new_round(&mut self, confirmed: bool) {
        if !confirmed && !self.round.is_over() && self.round.undone().is_some() {
            let question = "This game is not finished. Press n again to give it up.";
            self.message = Some(Message::Question(question.into(), Input::NewRound));
            return;
        }
        // A finished round that still has its file is waiting to be counted.
        if !self.round.is_over() {
            self.discard();
        }
        self.begin(self.round.setup());
    }

    /// The person resigns against the computer, and the side to move between two people.
    pub(super) fn resign(&mut self, confirmed: bool) {
        let setup = self.round.setup();
        let side = if setup.two_player { self.round.position().mover() } else { setup.side };
        if self.round.is_over() {
            self.refuse(words::GAME_OVER);
        } else if self.round.moves().is_empty() {
            self.refuse("There is nothing to resign before the first move.");
        } else if confirmed {
            self.round.details.resigned = Some(side);
            self.save();
            self.next_turn();
        } else {
            let question =
                format!("Resigning is a loss for {}. Press g again.", words::letter(side));
            self.message = Some(Message::Question(question, Input::Resign));
        }
    }

    pub(super) fn step(&mut self, right: isize, up: isize) {
        let last = self.round.setup().variant.width() - 1;
        let shift = |place: usize, by| place.saturating_add_signed(by).min(last);
        let (column, row) = (shift(self.focus.column(), right), shift(self.focus.row(), up));
        self.focus = Move::new(column, row).unwrap_or(self.focus);
    }

    pub(super) fn mark(&mut self, cell: Move) {
        self.focus = cell;
        if self.is_persons_turn() {
            self.play(cell);
        }
    }

    pub(super) fn ask_for_hint(&mut self, confirmed: bool) {
        if self.is_persons_turn()
            && self.search.is_none()
            && self.give_up_points(Input::Hint, confirmed)
        {
            self.start_search();
        }
    }

    pub(super) fn undo(&mut self, confirmed: bool) {
        match self.round.undone() {
            _ if self.round.is_over() => self.refuse(words::GAME_OVER),
            None => self.refuse("There is no move to take back."),
            Some((round, mv)) => {
                if self.give_up_points(Input::Undo, confirmed) {
                    (self.round, self.focus) = (round, mv);
                    self.note(format!("Took back {mv}."));
                    self.save();
                    self.next_turn();
                }
            }
        }
    }

    pub(super) fn on_search_result(&mut self, search: BackgroundSearch) {
        match search.answer() {
            Ok(Some(mv)) if self.round.awaits_computer() => {
                self.message.take_if(|message| matches!(message, Message::Refusal(_)));
                self.play(mv);
            }
            Ok(Some(mv)) => {
                (self.hint, self.focus) = (Some(mv), mv);
                self.note(format!("Hint: {mv}. Press Enter to play it."));
            }
            Ok(None) => {}
            Err(error) => self.notify(error),
        }
    }

    /// If it is not, tells the player why.
    fn is_persons_turn(&mut self) -> bool {
        if self.round.is_over() {
            self.refuse(words::GAME_OVER);
        } else if self.round.awaits_computer() {
            self.refuse("Not yet: the computer is thinking.");
        } else {
            return true;
        }
        false
    }

    /// Marks the round as helped, on disk before any help is shown. False if the help must not be given.
    fn give_up_points(&mut self, help: Input, confirmed: bool) -> bool {
        let stake = self.round.points_for_a_win();
        if stake > 0 && !confirmed {
            let (what, key) = if help == Input::Hint { ("A hint", 'h') } else { ("An undo", 'u') };
            let question =
                format!("{what} gives up this game's {stake} points. Press {key} again.");
            self.message = Some(Message::Question(question, help));
            return false;
        }
        self.round.details.assisted = true;
        if stake > 0 {
            self.save();
            // Otherwise resuming from the file would restore the points.
            if self.unsaved && self.lock.is_some() {
                self.round.details.assisted = false;
                self.refuse("There is no help while the game cannot be saved.");
                return false;
            }
        }
        true
    }

    fn play(&mut self, mv: Move) {
        match self.round.play(mv) {
            Ok(()) => {
                self.save();
                self.next_turn();
            }
            Err(error) => self.refuse(words::refusal(&error)),
        }
    }

    fn next_turn(&mut self) {
        (self.hint, self.search) = (None, None);
        let position = *self.round.position();
        if self.round.is_over() {
            self.finish();
        } else if self.round.awaits_computer() {
            match classic_policy(&position) {
                Some(mv) => self.play(mv),
                None => self.start_search(),
            }
        } else if position.variant() == Variant::Ultimate {
            self.focus = nearest(self.focus, position.moves());
        }
    }

    fn start_search(&mut self) {
        match BackgroundSearch::start(&self.round, self.settings) {
            Ok(search) => self.search = Some(search),
            Err(error) => self.notify(error),
        }
    }
}

fn nearest(focus: Move, cells: Vec<Move>) -> Move {
    let distance =
        |cell: &Move| cell.column().abs_diff(focus.column()) + cell.row().abs_diff(focus.row());
    cells.into_iter().min_by_key(distance).unwrap_or(focus)
}

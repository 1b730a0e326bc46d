//! The options by name, as the protocol, the flags and JSON input spell them. One table serves them all.

use std::time::Duration;

use super::{Error, Level, MctsLeaf, Options, Search};
use crate::game::{Move, Named, Tiebreak, Variant};

/// The values that an option takes.
#[derive(Clone, Copy)]
pub(crate) enum Values {
    /// One of these names.
    Choice(fn() -> Vec<&'static str>),
    /// A whole number in this range, both ends included.
    Number(u64, u64),
    /// `true` or `false`.
    Switch,
    /// A file's path, or nothing.
    Path,
}

pub(crate) struct Setting {
    /// The protocol's name.
    pub name: &'static str,
    /// The command line's name, without its dashes.
    pub flag: &'static str,
    pub help: &'static str,
    pub values: Values,
    /// The value as text.
    pub get: fn(&Options) -> String,
    /// Stores a value, given as text, if it can be read.
    put: fn(&mut Options, &str) -> Option<()>,
}

/// A row of the table, for a field that prints as its value and is read by `$read`.
macro_rules! setting {
    ($name:literal, $flag:literal, $field:ident, $values:expr, $read:expr, $help:literal) => {
        Setting {
            name: $name,
            flag: $flag,
            help: $help,
            values: $values,
            get: |options| options.$field.to_string(),
            put: |options, text| $read(text).map(|value| options.$field = value),
        }
    };
}

use Values::{Choice, Number, Path, Switch};

/// How UCI writes an empty string.
const NO_PATH: &str = "<empty>";

#[rustfmt::skip]
pub(crate) const SETTINGS: &[Setting] = &[
    setting!("Game", "game", game, Choice(Variant::names), Variant::from_name, "Which game is played"),
    setting!("Tiebreak", "tiebreak", tiebreak, Choice(Tiebreak::names), Tiebreak::from_name, "What decides a game with no line"),
    setting!("Search", "search", search, Choice(Search::names), Search::from_name, "Which search chooses the moves"),
    setting!("Level", "level", level, Choice(Level::names), Level::from_name, "How well the engine plays"),
    setting!("Seed", "seed", seed, Number(0, u64::MAX), number, "The source of all randomness"),
    setting!("Threads", "threads", threads, Number(1, 1024), number, "The most threads that a search uses"),
    setting!("Hash", "hash", hash, Number(1, 1 << 25), number, "The most MiB that the table or the tree takes"),
    setting!("MultiPV", "multipv", multi_pv, Number(1, Move::COUNT as u64), number, "How many lines to report"),
    Setting {
        name: "MoveOverhead",
        flag: "move-overhead",
        help: "Milliseconds taken off a clock for delays outside the engine",
        values: Number(0, 60_000),
        get: |options| options.move_overhead.as_millis().to_string(),
        put: |options, text| number(text).map(|millis| options.move_overhead = Duration::from_millis(millis)),
    },
    setting!("Ponder", "ponder", ponder, Switch, switch, "Name the expected reply after the best move"),
    setting!("MctsLeaf", "mcts-leaf", mcts_leaf, Choice(MctsLeaf::names), MctsLeaf::from_name, "What values a new leaf of the MCTS tree"),
    Setting {
        name: "EvalFile",
        flag: "eval-file",
        help: "A network to use in place of the embedded one",
        values: Path,
        get: |options| options.eval_file.as_ref().map_or(NO_PATH.into(), |path| path.display().to_string()),
        put: |options, text| {
            options.eval_file = (!text.is_empty() && text != NO_PATH).then(|| text.into());
            Some(())
        },
    },
    setting!("OwnBook", "own-book", own_book, Switch, switch, "Play the first moves from the opening book"),
    setting!("ShowWDL", "show-wdl", show_wdl, Switch, switch, "Report the chances of a win, a draw and a loss"),
];

fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn switch(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

impl Setting {
    /// The option with this name, in any letter case.
    pub fn find(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.name.eq_ignore_ascii_case(name))
    }

    fn apply(&self, options: &mut Options, value: &str) -> Result<(), Error> {
        let in_range = match self.values {
            Number(least, most) => {
                number(value).is_some_and(|number| (least..=most).contains(&number))
            }
            Choice(_) | Switch | Path => true,
        };
        in_range.then(|| (self.put)(options, value)).flatten().ok_or_else(|| Error::BadValue {
            option: self.name,
            value: value.into(),
            expected: match self.values {
                Choice(names) => names().join(", "),
                Number(least, most) => format!("a whole number from {least} to {most}"),
                Switch => "true or false".into(),
                Path => "a file's path".into(),
            },
        })
    }
}

impl Options {
    /// Sets an option by its name in the protocol. Names and values ignore letter case.
    ///
    /// # Errors
    /// If there is no such option, or it does not take the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        Setting::find(name).ok_or_else(|| Error::UnknownOption(name.into()))?.apply(self, value)
    }

    /// Checks the ranges of fields that a caller may have set directly.
    pub(super) fn check(&self) -> Result<(), Error> {
        let mut numbers = SETTINGS.iter().filter(|setting| matches!(setting.values, Number(..)));
        numbers.try_for_each(|setting| setting.apply(&mut Self::default(), &(setting.get)(self)))
    }
}

//! The options by name. One table serves the protocol, the flags, JSON input and the bindings.

use std::time::Duration;

use strum::VariantNames;

use super::options::FULL_SKILL;
use super::{Error, Level, MctsLeaf, Options, Search};
use crate::game::{Move, Tiebreak, Variant};

/// The values that an option takes, under UCI's names for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// One of these names.
    Combo(&'static [&'static str]),
    /// A whole number.
    Spin {
        /// The least allowed.
        min: u64,
        /// The most allowed.
        max: u64,
    },
    /// `true` or `false`.
    Check,
    /// A file's path, or nothing.
    Path,
}

/// An option's names and range.
///
/// ```
/// use ninefold::engine::{OptionKind, OptionSpec, Options};
///
/// let threads = OptionSpec::find("threads").unwrap();
/// assert_eq!(threads.kind, OptionKind::Spin { min: 1, max: 1024 });
///
/// let mut options = Options::default();
/// threads.set(&mut options, "4")?;
/// assert_eq!(threads.value(&options), "4");
/// assert!(OptionSpec::ALL.iter().any(|option| option.name == "MultiPV"));
/// # Ok::<(), ninefold::engine::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// The protocol's name.
    pub name: &'static str,
    /// The name in lower case, with dashes between its words.
    pub flag: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: OptionKind,
    get: fn(&Self, &Options) -> String,
    /// Stores a value, if its text can be read.
    put: fn(&Self, &mut Options, &str) -> Option<()>,
}

/// A row of the table, for a path or for a field that prints and parses as its value.
macro_rules! option {
    ($name:literal, $flag:literal, path $field:ident, $help:literal) => {
        OptionSpec {
            name: $name,
            flag: $flag,
            help: $help,
            kind: Path,
            get: |_, options| {
                options.$field.as_ref().map_or_else(String::new, |path| path.display().to_string())
            },
            put: |_, options, text| {
                options.$field = (!text.is_empty()).then(|| text.into());
                Some(())
            },
        }
    };
    ($name:literal, $flag:literal, $field:ident, $kind:expr, $help:literal) => {
        OptionSpec {
            name: $name,
            flag: $flag,
            help: $help,
            kind: $kind,
            get: |_, options| options.$field.to_string(),
            put: |_, options, text| {
                text.to_ascii_lowercase().parse().ok().map(|value| options.$field = value)
            },
        }
    };
}

use OptionKind::{Check, Combo, Path, Spin};

impl OptionSpec {
    /// Every option, in the order that the protocol lists them.
    #[cfg(not(feature = "tune"))]
    pub const ALL: &[Self] = Self::FIXED;

    #[rustfmt::skip]
    const FIXED: &[Self] = &[
        option!("Game", "game", game, Combo(Variant::VARIANTS), "Which game is played"),
        option!("Tiebreak", "tiebreak", tiebreak, Combo(Tiebreak::VARIANTS), "What decides a game with no line"),
        option!("Search", "search", search, Combo(Search::VARIANTS), "Which search chooses the moves"),
        option!("Level", "level", level, Combo(Level::VARIANTS), "How well the engine plays"),
        option!("Seed", "seed", seed, Spin { min: 0, max: u64::MAX }, "The source of all randomness"),
        option!("Threads", "threads", threads, Spin { min: 1, max: 1024 }, "The most threads that a search uses"),
        option!("Hash", "hash", hash, Spin { min: 1, max: 1 << 25 }, "The most MiB that the table or the tree takes"),
        option!("MultiPV", "multipv", multi_pv, Spin { min: 1, max: Move::COUNT as u64 }, "How many lines to report"),
        Self {
            name: "MoveOverhead",
            flag: "move-overhead",
            help: "Milliseconds taken off a clock for delays outside the engine",
            kind: Spin { min: 0, max: 60_000 },
            get: |_, options| options.move_overhead.as_millis().to_string(),
            put: |_, options, text| text.parse().ok().map(|millis| options.move_overhead = Duration::from_millis(millis)),
        },
        option!("Ponder", "ponder", ponder, Check, "Name the expected reply after the best move"),
        option!("MctsLeaf", "mcts-leaf", mcts_leaf, Combo(MctsLeaf::VARIANTS), "What values a new leaf of the MCTS tree"),
        option!("EvalFile", "eval-file", path eval_file, "A network to use in place of the embedded one"),
        option!("OwnBook", "own-book", own_book, Check, "Play the first moves from the opening book"),
        option!("ShowWDL", "show-wdl", show_wdl, Check, "Report the chances of a win, a draw and a loss"),
        option!("Skill", "skill", skill, Spin { min: 1, max: FULL_SKILL as u64 }, "The step of the ladder, up to full strength"),
        option!("BookFile", "book-file", path book_file, "With OwnBook, a book or a certificate to use in place of the shipped book"),
        option!("BookMargin", "book-margin", book_margin, Spin { min: 0, max: 1000 }, "With OwnBook, vary among the moves within this many centipawns of the best"),
    ];

    /// The option with this name, in any letter case.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The option's value, as text. A path that is not set is empty.
    pub fn value(&self, options: &Options) -> String {
        (self.get)(self, options)
    }

    /// Sets the option from text.
    ///
    /// # Errors
    /// If it does not take the value.
    pub fn set(&self, options: &mut Options, value: &str) -> Result<(), Error> {
        let in_range = match self.kind {
            Spin { min, max } => value.parse().is_ok_and(|number| (min..=max).contains(&number)),
            Combo(_) | Check | Path => true,
        };
        in_range.then(|| (self.put)(self, options, value)).flatten().ok_or_else(|| {
            Error::BadValue {
                option: self.name,
                value: value.into(),
                expected: match self.kind {
                    Combo(names) => names.join(", "),
                    Spin { min, max } => format!("a whole number from {min} to {max}"),
                    Check => "true or false".into(),
                    Path => "a file's path".into(),
                },
            }
        })
    }
}

#[cfg(feature = "tune")]
impl OptionSpec {
    /// Every option, in the order that the protocol lists them: the searches' parameters last.
    pub const ALL: &[Self] = &{
        use crate::search::params::ALL as PARAMS;
        fn index(option: &OptionSpec) -> usize {
            PARAMS.iter().take_while(|param| param.name != option.name).count()
        }
        let mut all = [Self::FIXED[0]; Self::FIXED.len() + PARAMS.len()];
        let (fixed, tuned) = all.split_at_mut(Self::FIXED.len());
        fixed.copy_from_slice(Self::FIXED);
        let mut place = 0;
        while place < PARAMS.len() {
            let param = &PARAMS[place];
            tuned[place] = Self {
                name: param.name,
                flag: param.name,
                help: "A parameter of the search",
                kind: Spin { min: param.min, max: param.max },
                get: |option, options| options.params[index(option)].to_string(),
                put: |option, options, text| {
                    text.parse().ok().map(|value| options.params[index(option)] = value)
                },
            };
            place += 1;
        }
        all
    };
}

impl Options {
    /// Checks the ranges of fields that a caller may have set directly.
    pub(super) fn check(&self) -> Result<(), Error> {
        let mut spins = OptionSpec::ALL.iter().filter(|option| matches!(option.kind, Spin { .. }));
        spins.try_for_each(|option| option.set(&mut Self::default(), &option.value(self)))
    }
}

//! The engine's options, as typed values.

use std::path::PathBuf;
use std::time::Duration;

use strum::{Display, EnumString, VariantNames};

use crate::game::{Tiebreak, Variant};
use crate::names::{NameError, serde_by_name};
#[cfg(feature = "tune")]
use crate::search::params::tune;

pub(super) const FULL_SKILL: u8 = 20;

/// Which search chooses the moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Search {
    /// The strongest search in Ultimate, and the policy in the classic game.
    #[default]
    Auto,
    /// Iterative-deepening alpha-beta.
    AlphaBeta,
    /// Monte Carlo tree search.
    Mcts,
    /// The fixed policy of the classic game.
    Policy,
}
serde_by_name!(Search);

/// How well the engine plays. The lower levels are capped by nodes, so they play alike on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Level {
    /// As well as it can.
    #[default]
    Expert,
    /// A few plies ahead, with small errors of judgement.
    Normal,
    /// Like a beginner: it sees its own move, and hardly where that sends the opponent.
    Easy,
}
serde_by_name!(Level);

/// What values a new leaf of the MCTS tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum MctsLeaf {
    /// The network. The classic game has none, and uses playouts.
    #[default]
    Network,
    /// A random game.
    Playout,
}
serde_by_name!(MctsLeaf);

/// Every option of the engine. Start from the default, and change fields or call [`Options::set`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// `Game`: which game is played.
    pub game: Variant,
    /// `Tiebreak`: what decides an Ultimate game with no line.
    pub tiebreak: Tiebreak,
    /// `Search`: which search chooses the moves.
    pub search: Search,
    /// `Level`: how well the engine plays.
    pub level: Level,
    /// `Skill`: from 1 to 20, which is full strength. A lower `Level` overrides it.
    pub skill: u8,
    /// `Seed`: the source of all randomness.
    pub seed: u64,
    /// `Threads`: the most threads that a search uses, from 1 to 1024.
    pub threads: usize,
    /// `Hash`: the most memory that the table or the tree takes, in MiB, from 1.
    pub hash: usize,
    /// `MultiPV`: how many lines to report, from 1 to 81.
    pub multi_pv: usize,
    /// `MoveOverhead`: what comes off a clock for the delays outside the engine, up to a minute.
    pub move_overhead: Duration,
    /// `Ponder`: whether the protocol's `bestmove` names the expected reply.
    pub ponder: bool,
    /// `MctsLeaf`: what values a new leaf of the MCTS tree.
    pub mcts_leaf: MctsLeaf,
    /// `EvalFile`: a network file to use in place of the embedded network.
    pub eval_file: Option<PathBuf>,
    /// `OwnBook`: whether the opening book answers where it can, in place of a search.
    pub own_book: bool,
    /// `BookFile`: a book or a certificate to use in place of the shipped book.
    pub book_file: Option<PathBuf>,
    /// `BookMargin`: `Seed` chooses among the book's moves within this many centipawns of the best, up to 1000.
    pub book_margin: u16,
    /// `ShowWDL`: whether the protocol's `info` lines carry the chances of each result.
    pub show_wdl: bool,
    #[cfg(feature = "tune")]
    pub(crate) params: tune::Values,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: Variant::default(),
            tiebreak: Tiebreak::default(),
            search: Search::default(),
            level: Level::default(),
            skill: FULL_SKILL,
            seed: 0,
            threads: 1,
            hash: 64,
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            ponder: false,
            mcts_leaf: MctsLeaf::default(),
            eval_file: None,
            own_book: false,
            book_file: None,
            book_margin: 0,
            show_wdl: false,
            #[cfg(feature = "tune")]
            params: tune::defaults(),
        }
    }
}

impl Options {
    /// The default options, under these rules.
    pub fn for_rules(game: Variant, tiebreak: Tiebreak) -> Self {
        Self { game, tiebreak, ..Self::default() }
    }

    /// Whether what a search has learned under these options holds under the others.
    pub(super) fn same_values_as(&self, other: &Self) -> bool {
        let values = |options: &Self| {
            (options.game, options.tiebreak, options.level, options.skill, options.mcts_leaf)
        };
        // The lower levels' errors come from the seed.
        values(self) == values(other)
            && self.eval_file == other.eval_file
            && ((self.level, self.skill) == (Level::Expert, FULL_SKILL) || self.seed == other.seed)
    }
}

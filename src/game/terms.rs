//! `Player`, `Outcome`, `Variant`, `Tiebreak` and `BoardState`.

use strum::{Display, EnumString, VariantNames};

use crate::names::{NameError, serde_by_name};

/// A side. It prints as `x` or `o`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
pub enum Player {
    /// The side that starts.
    X,
    /// The side that answers.
    O,
}
serde_by_name!(Player);

impl Player {
    /// The other side.
    #[must_use]
    #[inline]
    pub const fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// 0 for X and 1 for O, to index an array.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// How a game ended. It prints as `p1win`, `p2win` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
pub enum Outcome {
    /// X won.
    #[strum(serialize = "p1win")]
    XWins,
    /// O won.
    #[strum(serialize = "p2win")]
    OWins,
    /// Nobody won.
    Draw,
}
serde_by_name!(Outcome);

impl Outcome {
    /// The side that won, if one did.
    #[inline]
    pub const fn winner(self) -> Option<Player> {
        match self {
            Self::XWins => Some(Player::X),
            Self::OWins => Some(Player::O),
            Self::Draw => None,
        }
    }

    /// A result as the protocol names it: `none` while the game goes on.
    ///
    /// ```
    /// use ninefold::game::{Outcome, Player};
    ///
    /// let outcome = Outcome::won_by(Player::O);
    /// assert_eq!(Outcome::name_or_none(Some(outcome)), "p2win");
    /// assert_eq!(Outcome::name_or_none(None), "none");
    /// assert_eq!(outcome.sign_for(Player::X), -1);
    /// ```
    pub fn name_or_none(outcome: Option<Self>) -> String {
        outcome.map_or("none".into(), |outcome| outcome.to_string())
    }

    /// A win for `player`.
    #[inline]
    pub const fn won_by(player: Player) -> Self {
        match player {
            Player::X => Self::XWins,
            Player::O => Self::OWins,
        }
    }

    /// 1 if `player` won, −1 if they lost, 0 for a draw.
    #[inline]
    pub fn sign_for(self, player: Player) -> i32 {
        self.winner().map_or(0, |winner| if winner == player { 1 } else { -1 })
    }
}

/// Which game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Variant {
    /// Nine small boards in a 3×3 grid.
    #[default]
    Ultimate,
    /// One 3×3 board.
    Classic,
}
serde_by_name!(Variant);

impl Variant {
    /// The cells along a side of the board.
    pub const fn width(self) -> usize {
        match self {
            Self::Ultimate => 9,
            Self::Classic => 3,
        }
    }
}

/// What decides an Ultimate game whose nine boards close with no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
#[non_exhaustive]
pub enum Tiebreak {
    /// It is a draw: the standard rule.
    #[default]
    Draw,
    /// The side with more won boards wins, as on CodinGame.
    Count,
}
serde_by_name!(Tiebreak);

/// The state of a small board, or of a cell in the classic game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
pub enum BoardState {
    /// X holds it.
    X,
    /// O holds it.
    O,
    /// It is full, with no line.
    Dead,
    /// It can still be played in.
    Open,
}
serde_by_name!(BoardState);

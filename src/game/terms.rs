//! The small words of both games: who moves, which rules hold and how a game ends.

/// An enum whose values have fixed lower-case names in options, flags and files.
pub(crate) trait Named: Copy + 'static {
    /// Every value, beside its name.
    const NAMED: &'static [(Self, &'static str)];

    /// The value with this name, in either letter case.
    fn from_name(name: &str) -> Option<Self> {
        Self::NAMED
            .iter()
            .find(|(_, known)| known.eq_ignore_ascii_case(name))
            .map(|&(value, _)| value)
    }

    /// Every name, in declaration order.
    fn names() -> Vec<&'static str> {
        Self::NAMED.iter().map(|&(_, name)| name).collect()
    }
}

/// Gives an enum its names: for [`Named`], `Display` and serde.
macro_rules! named {
    ($type:ident { $($value:ident => $name:literal),+ $(,)? }) => {
        impl $crate::game::Named for $type {
            const NAMED: &'static [(Self, &'static str)] = &[$((Self::$value, $name)),+];
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$value => $name),+ })
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(deserializer)?;
                <Self as $crate::game::Named>::from_name(&name)
                    .ok_or_else(|| serde::de::Error::unknown_variant(&name, &[$($name),+]))
            }
        }
    };
}
pub(crate) use named;

/// A side. It prints as `x` or `o`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The side that starts.
    X,
    /// The side that answers.
    O,
}
named!(Player { X => "x", O => "o" });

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

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

/// How a game ended. It prints as `p1win`, `p2win` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// X won.
    XWins,
    /// O won.
    OWins,
    /// Nobody won.
    Draw,
}
named!(Outcome { XWins => "p1win", OWins => "p2win", Draw => "draw" });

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

    /// A result as users read it: `none` while the game goes on.
    pub(crate) fn name_or_none(outcome: Option<Self>) -> String {
        outcome.map_or("none".into(), |outcome| outcome.to_string())
    }

    #[inline]
    pub(crate) const fn won_by(player: Player) -> Self {
        match player {
            Player::X => Self::XWins,
            Player::O => Self::OWins,
        }
    }

    /// 1 if `player` won, −1 if they lost, 0 for a draw.
    #[inline]
    pub(crate) fn sign_for(self, player: Player) -> i32 {
        self.winner().map_or(0, |winner| if winner == player { 1 } else { -1 })
    }
}

/// Which game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Nine small boards in a 3×3 grid.
    #[default]
    Ultimate,
    /// One 3×3 board.
    Classic,
}
named!(Variant { Ultimate => "ultimate", Classic => "classic" });

impl Variant {
    /// The cells along a side of the board.
    pub(crate) const fn width(self) -> usize {
        match self {
            Self::Ultimate => 9,
            Self::Classic => 3,
        }
    }
}

/// What decides an Ultimate game whose nine boards close with no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tiebreak {
    /// It is a draw: the standard rule.
    #[default]
    Draw,
    /// The side with more won boards wins, as on CodinGame.
    Count,
}
named!(Tiebreak { Draw => "draw", Count => "count" });

/// The state of a small board, or of a cell in the classic game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
named!(BoardState { X => "x", O => "o", Dead => "dead", Open => "open" });

//! Who plays what.

use ninefold::engine::Level;
use ninefold::game::{Player, Variant};
use serde::{Deserialize, Serialize};

use super::Profile;

/// The choices made before a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Setup {
    pub variant: Variant,
    pub two_player: bool,
    /// The computer's level in Ultimate.
    pub level: Level,
    /// The person's side against the computer.
    pub side: Player,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            variant: Variant::Ultimate,
            two_player: false,
            level: Level::Normal,
            side: Player::X,
        }
    }
}

impl Setup {
    pub fn is_computer(self, player: Player) -> bool {
        !self.two_player && player != self.side
    }

    /// The level, where there is one: only those games are ranked.
    pub fn ranked_level(self) -> Option<Level> {
        (self.variant == Variant::Ultimate && !self.two_player).then_some(self.level)
    }

    /// What a win without help earns.
    pub fn points(self) -> u32 {
        self.ranked_level().map_or(0, |level| match level {
            Level::Easy => 10,
            Level::Normal => 30,
            Level::Expert => 100,
            _ => 0,
        })
    }

    /// Such as `Ultimate · easy`.
    pub fn title(self) -> String {
        let game = if self.variant == Variant::Classic { "Classic" } else { "Ultimate" };
        match self.ranked_level() {
            Some(level) => format!("{game} · {level}"),
            None if self.two_player => format!("{game} · two players"),
            None => game.into(),
        }
    }
}

/// What the command line asks for. A choice left open fits any saved round.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub profile: Profile,
    pub variant: Option<Variant>,
    pub two_player: bool,
    pub level: Option<Level>,
    pub side: Option<Player>,
    pub seed: Option<u64>,
}

impl Request {
    /// The setup of a new round, if anything was chosen.
    pub(super) fn setup(&self) -> Option<Setup> {
        let default = Setup::default();
        (self.variant.is_some() || self.two_player || self.level.is_some() || self.side.is_some())
            .then(|| Setup {
                variant: self.variant.unwrap_or(default.variant),
                two_player: self.two_player,
                level: self.level.unwrap_or(default.level),
                side: self.side.unwrap_or(default.side),
            })
    }

    pub(super) fn fits(&self, setup: Setup, seed: u64) -> bool {
        let level = self.level.filter(|_| self.variant != Some(Variant::Classic));
        self.variant.is_none_or(|variant| variant == setup.variant)
            && (!self.two_player || setup.two_player)
            && level.is_none_or(|level| Some(level) == setup.ranked_level())
            && self.side.is_none_or(|side| setup.is_computer(side.opponent()))
            && self.seed.is_none_or(|asked| asked == seed)
    }
}

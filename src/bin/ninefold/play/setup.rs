//! Who plays what.

use std::ops::RangeInclusive;

use ninefold::engine::Level;
use ninefold::game::{Player, Position, Tiebreak, Variant};
use ninefold::reader::{self, Settings};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Profile;

pub const SKILLS: RangeInclusive<u8> = 1..=20;

/// The choices made before a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Setup {
    pub variant: Variant,
    pub two_player: bool,
    /// The computer's level in Ultimate.
    pub level: Level,
    /// The computer's `Skill`, in place of the level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<u8>,
    /// The person's side against the computer.
    pub side: Player,
    #[serde(default)]
    pub tiebreak: Tiebreak,
    /// An unfinished position of the game, in place of the empty board. Its own tiebreak is not used.
    #[serde(rename = "fen", default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "write_fen", deserialize_with = "read_fen")]
    pub position: Option<Position>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            variant: Variant::Ultimate,
            two_player: false,
            level: Level::Normal,
            skill: None,
            side: Player::X,
            tiebreak: Tiebreak::Draw,
            position: None,
        }
    }
}

impl Setup {
    pub fn start(self) -> Position {
        self.position.unwrap_or(Position::start(self.variant)).with_tiebreak(self.tiebreak)
    }

    /// The same setup from the end of a position or moves, in any notation. The person has the side to move.
    pub fn starting_from(self, text: &str) -> Result<Self, String> {
        self.starting_at(read_position(text, self.variant)?)
    }

    fn starting_at(self, end: Position) -> Result<Self, String> {
        // A stated tiebreak replaces the one that the menu shows.
        let end = end.under(self.tiebreak).unwrap_or(end);
        if end.outcome().is_some() {
            return Err("the game is over in that position".into());
        }
        let (variant, position) = (end.variant(), end.with_tiebreak(Tiebreak::Draw));
        let position = Some(position).filter(|&position| position != Position::start(variant));
        Ok(Self { variant, position, side: end.mover(), tiebreak: end.tiebreak(), ..self })
    }

    /// Whether a setup from a file is one that could have been chosen.
    pub fn is_valid(self) -> bool {
        let start = self.start();
        self.skill.is_none_or(|skill| SKILLS.contains(&skill))
            && start.variant() == self.variant
            && start.outcome().is_none()
    }

    pub fn is_computer(self, player: Player) -> bool {
        !self.two_player && player != self.side
    }

    /// Whether the computer plays, with a strength that can be chosen.
    pub fn has_strength(self) -> bool {
        self.variant == Variant::Ultimate && !self.two_player
    }

    /// The level, where the computer plays at one.
    pub fn level_in_use(self) -> Option<Level> {
        (self.has_strength() && self.skill.is_none()).then_some(self.level)
    }

    /// The level of a whole game against one: only those games are ranked.
    pub fn ranked_level(self) -> Option<Level> {
        self.level_in_use().filter(|_| self.position.is_none())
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

    /// Such as `easy` or `skill 7`.
    pub fn strength(self) -> Option<String> {
        let name = || self.skill.map_or(self.level.to_string(), |skill| format!("skill {skill}"));
        self.has_strength().then(name)
    }

    /// Such as `Ultimate · easy`.
    pub fn title(self) -> String {
        let game = if self.variant == Variant::Classic { "Classic" } else { "Ultimate" };
        let opponent = if self.two_player { Some("two players".into()) } else { self.strength() };
        let rule = (self.start().tiebreak() == Tiebreak::Count).then_some("count");
        let parts = [Some(game), opponent.as_deref(), rule];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

#[expect(clippy::ref_option, reason = "serde passes a reference")]
fn write_fen<S: Serializer>(position: &Option<Position>, serializer: S) -> Result<S::Ok, S::Error> {
    position.map(|position| position.to_string()).serialize(serializer)
}

/// Moves alone are of the game `variant`.
fn read_position(text: &str, variant: Variant) -> Result<Position, String> {
    let mut settings = Settings::default();
    settings.game = variant;
    Ok(reader::read(text, &settings).map_err(|cause| cause.to_string())?.game.end())
}

fn read_fen<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Position>, D::Error> {
    let fen = Option::<String>::deserialize(deserializer)?;
    fen.map(|fen| fen.parse().map_err(de::Error::custom)).transpose()
}

/// What the command line asks for. A choice left open fits any saved round.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub profile: Profile,
    pub variant: Option<Variant>,
    pub two_player: bool,
    pub level: Option<Level>,
    pub skill: Option<u8>,
    pub side: Option<Player>,
    pub tiebreak: Option<Tiebreak>,
    pub position: Option<Position>,
    pub seed: Option<u64>,
}

impl Request {
    /// The same request from a position or moves, which settle the game too.
    pub fn starting_from(self, text: &str) -> Result<Self, String> {
        let setup = self.setup().unwrap_or_default();
        let end = read_position(text, setup.variant)?;
        let Setup { variant, tiebreak, .. } = setup.starting_at(end)?;
        if let Some(asked) = self.variant.filter(|&asked| asked != variant) {
            return Err(format!("it is a position of {variant}, and --game is {asked}"));
        }
        if let Some(asked) =
            self.tiebreak.filter(|&asked| asked != tiebreak && variant == Variant::Ultimate)
        {
            return Err(format!("it states the tiebreak {tiebreak}, and --tiebreak is {asked}"));
        }
        let tiebreak = self.tiebreak.or(end.stated_tiebreak());
        let position = Some(end.with_tiebreak(Tiebreak::Draw));
        Ok(Self { variant: Some(variant), position, tiebreak, ..self })
    }

    /// The setup of a new round, if anything was chosen.
    pub(super) fn setup(&self) -> Option<Setup> {
        let &Self { variant, two_player, level, skill, side, tiebreak, position, .. } = self;
        let is_open = !two_player && (variant, level, skill, side, tiebreak) == Default::default();
        let default = Setup::default();
        (!is_open).then(|| Setup {
            variant: variant.unwrap_or(default.variant),
            two_player,
            level: level.unwrap_or(default.level),
            skill,
            side: side.or(position.map(|position| position.mover())).unwrap_or(default.side),
            tiebreak: tiebreak.unwrap_or_default(),
            position: position.filter(|&position| position != Position::start(position.variant())),
        })
    }

    pub(super) fn fits(&self, setup: Setup, seed: u64) -> bool {
        let fits_ultimate = self.level.is_none_or(|level| Some(level) == setup.level_in_use())
            && self.skill.is_none_or(|skill| setup.has_strength() && Some(skill) == setup.skill)
            && self.tiebreak.is_none_or(|tiebreak| tiebreak == setup.start().tiebreak());
        self.variant.is_none_or(|variant| variant == setup.variant)
            && (self.variant == Some(Variant::Classic) || fits_ultimate)
            && (!self.two_player || setup.two_player)
            && self.side.is_none_or(|side| setup.is_computer(side.opponent()))
            && self
                .position
                .is_none_or(|asked| asked == setup.start().with_tiebreak(Tiebreak::Draw))
            && self.seed.is_none_or(|asked| asked == seed)
    }
}

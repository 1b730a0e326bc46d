//! `ninefold play`.

use ninefold::engine::Level;
use ninefold::game::{Player, Tiebreak, Variant};

use super::exit::wrong_call;
use super::values::choice;
use crate::play::{self, Profile, Request, SKILLS};

#[derive(clap::Args)]
#[command(after_help = "The latest unfinished game that fits the flags is resumed. \
    Games are kept in the platform's data folder, or in NINEFOLD_HOME.")]
pub struct Args {
    /// Which game to play [default: ultimate]
    #[arg(long = "game", value_name = "GAME", ignore_case = true, value_parser = choice::<Variant>())]
    variant: Option<Variant>,
    /// How well the computer plays Ultimate [default: normal]
    #[arg(long, ignore_case = true, value_parser = choice::<Level>())]
    level: Option<Level>,
    /// The computer's skill from 1 to 20, in place of a level; it earns no points
    #[arg(long, value_name = "N", conflicts_with = "level", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u8).range(i64::from(*SKILLS.start())..=i64::from(*SKILLS.end())))]
    skill: Option<u8>,
    /// Your side [default: the side that moves first]
    #[arg(long, ignore_case = true, value_parser = choice::<Player>())]
    side: Option<Player>,
    /// Two people play at this screen
    #[arg(long, conflicts_with_all = ["level", "skill", "side"])]
    two_player: bool,
    /// What decides a game of Ultimate with no line [default: draw]
    #[arg(long, ignore_case = true, value_parser = choice::<Tiebreak>())]
    tiebreak: Option<Tiebreak>,
    /// Start from a position, or from the end of some moves; it earns no points
    #[arg(long, value_name = "POSITION")]
    position: Option<String>,
    /// Whose points and unfinished games these are
    #[arg(long, value_name = "NAME", default_value_t)]
    profile: Profile,
    /// Make the computer answer the same moves in the same way [default: a fresh one for each game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { variant, level, skill, side, two_player, tiebreak, profile, seed, .. } = args;
    let position = None;
    let mut request =
        Request { profile, variant, two_player, level, skill, side, tiebreak, position, seed };
    if let Some(text) = &args.position {
        request = request
            .starting_from(text)
            .unwrap_or_else(|cause| wrong_call(&format!("--position: {cause}")));
    }
    play::run(request)?;
    Ok(())
}

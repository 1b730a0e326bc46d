//! `ninefold play`.

use std::process::ExitCode;

use ninefold::engine::{Level, Limits, Options};
use ninefold::game::{Move, Player, Position, Variant};
use ninefold::notation::Game;

use super::values::choice;
use crate::analysis::review::Reviewer;
use crate::input::Record;
use crate::play::{self, Profile, Request};

#[derive(clap::Args)]
#[command(after_help = "The latest unfinished game that fits the flags is resumed. \
    Games are kept in the platform's data folder, or in NINEFOLD_HOME.")]
pub struct Args {
    /// Which game to play [default: ultimate]
    #[arg(long, value_name = "GAME", ignore_case = true, value_parser = choice::<Variant>())]
    game: Option<Variant>,
    /// How well the computer plays Ultimate [default: normal]
    #[arg(long, ignore_case = true, value_parser = choice::<Level>())]
    level: Option<Level>,
    /// Your side; X starts [default: x]
    #[arg(long, ignore_case = true, value_parser = choice::<Player>())]
    side: Option<Player>,
    /// Two people play at this screen
    #[arg(long, conflicts_with_all = ["level", "side"])]
    two_player: bool,
    /// Whose points and unfinished games these are
    #[arg(long, value_name = "NAME", default_value_t)]
    profile: Profile,
    /// Make the computer answer the same moves in the same way [default: a fresh one for each game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { game, level, side, two_player, profile, seed } = args;
    play::run(Request { profile, variant: game, two_player, level, side, seed }, review)?;
    Ok(ExitCode::SUCCESS)
}

fn review(start: Position, moves: Vec<Move>, names: [String; 2]) -> anyhow::Result<String> {
    let game = Record {
        names: names.map(Some),
        ..Record::new(Game::new(start, moves), Options::default())
    };
    Ok(Reviewer::new(game.options.clone(), Limits::default())?.review(&game)?.to_string())
}

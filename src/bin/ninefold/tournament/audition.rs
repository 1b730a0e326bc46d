//! The checks on an engine before the first game.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use ninefold::game::{Tiebreak, Variant};
use ninefold::text::quoted;

use super::header::{Entrant, Settings};
use super::player::Player;
use super::process::Halt;
use super::program::Program;
use super::progress::say;
use super::{Protocol, Spec};

pub fn cannot_start(spec: &Spec) -> String {
    format!("engine {} cannot start", quoted(&spec.name))
}

/// Starts an engine and sets its options, or says why it cannot play.
pub fn audition(player: &mut Player, program: &Program, settings: &Settings) -> Result<Entrant> {
    let id = player.audition().map_err(|halt| match halt {
        Halt::Forfeit(_, detail) => match player.eject().as_str() {
            "" => anyhow!("it {detail}"),
            stderr => anyhow!("it {detail}; its stderr ends:\n{stderr}"),
        },
        Halt::Stopped => anyhow!("interrupted"),
        Halt::Failed(error) => error,
    });
    let id = id.with_context(|| cannot_start(&program.spec))?;
    player.end_game();
    if let Some(doubt) = doubt_about_rules(player, &program.spec, settings) {
        say(&format!("warning: {} {doubt}", quoted(&program.spec.name)));
    }
    Ok(program.entrant(id))
}

/// Why the engine may play by other rules than the referee's.
fn doubt_about_rules(player: &Player, spec: &Spec, settings: &Settings) -> Option<&'static str> {
    fn differs<T: FromStr + PartialEq>(given: Option<&str>, rule: T) -> bool {
        given.is_some_and(|given| given.parse().is_ok_and(|given: T| given != rule))
    }
    if differs(spec.option("Game"), settings.game)
        || differs(spec.option("Tiebreak"), settings.tiebreak)
    {
        return Some("is given other rules than the referee's, which --game and --tiebreak set");
    }
    match (settings.game, settings.tiebreak, spec.protocol) {
        (Variant::Ultimate, Tiebreak::Count, Protocol::Ugi) if !player.offers("Tiebreak") => {
            Some("has no option Tiebreak, so it is not told of the count rule")
        }
        (Variant::Ultimate, Tiebreak::Draw, Protocol::CodinGame) if spec.cmd.is_some() => {
            Some("is a CodinGame bot, and CodinGame's rule is --tiebreak count")
        }
        _ => None,
    }
}

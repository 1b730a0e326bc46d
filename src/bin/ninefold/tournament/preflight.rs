//! The checks on an engine before the first game.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use ninefold::game::{Tiebreak, Variant};
use ninefold::text::{printable, quoted};

use super::header::EngineInfo;
use super::player::Player;
use super::process::Halt;
use super::spec::{Protocol, Spec};
use crate::console::say;

pub fn cannot_start(spec: &Spec) -> String {
    format!("engine {} cannot start", quoted(&spec.name))
}

/// Starts an engine and sets its options, or says why it cannot play.
pub fn check_engine(player: &mut Player) -> Result<EngineInfo> {
    let program = player.entrant.program;
    let started = player.start().map_err(|halt| match halt {
        Halt::Forfeit(_, detail) => {
            match player.kill().lines().map(printable).collect::<Vec<_>>().join("\n").as_str() {
                "" => anyhow!("it {detail}"),
                stderr => anyhow!("it {detail}; its stderr ends:\n{stderr}"),
            }
        }
        Halt::Stopped => anyhow!("interrupted"),
        Halt::Failed(error) => error,
    });
    started.with_context(|| cannot_start(&program.spec))?;
    player.end_game();
    if let Some(mismatch) = rules_mismatch(player) {
        say(&format!("warning: {} {mismatch}", quoted(&program.spec.name)));
    }
    Ok(program.info(player.handshake.id.clone()))
}

/// Why the engine may play by other rules than the referee's.
fn rules_mismatch(player: &Player) -> Option<&'static str> {
    fn differs<T: FromStr + PartialEq>(given: Option<&str>, rule: &T) -> bool {
        given.is_some_and(|given| given.parse().is_ok_and(|given: T| given != *rule))
    }
    let (spec, settings) = (player.entrant.spec(), player.entrant.settings);
    if differs(spec.option("Game"), &settings.game)
        || differs(spec.option("Tiebreak"), &settings.tiebreak)
    {
        return Some("is given other rules than the referee's, which --game and --tiebreak set");
    }
    match (settings.game, settings.tiebreak, spec.protocol) {
        (Variant::Ultimate, Tiebreak::Count, Protocol::Ugi)
            if player.handshake.option("Tiebreak").is_err() =>
        {
            Some("has no option Tiebreak, so it is not told of the count rule")
        }
        (Variant::Ultimate, Tiebreak::Draw, Protocol::CodinGame) if spec.cmd.is_some() => {
            Some("is a CodinGame bot, and CodinGame's rule is --tiebreak count")
        }
        _ => None,
    }
}

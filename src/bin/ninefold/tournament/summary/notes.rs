//! What a reader of a match's figures must know about its openings.

use ninefold::game::Variant;
use ninefold::text::quoted;

use crate::tournament::header::{BotOpenings, EngineInfo, Header};
use crate::tournament::standings::Standings;

pub fn all(standings: &Standings) -> Vec<String> {
    let header = &standings.header;
    let bots = header.engines.iter().filter(|engine| engine.is_bot());
    let pairings = standings.schedule.pairings.iter().zip(&standings.scores);
    let stopped = pairings.filter(|(_, score)| score.is_stopped_by_repeats);
    let stopped = stopped
        .map(|(engines, _)| on_repeats(header, engines.map(|engine| &header.engines[engine])));
    bots.filter_map(|bot| on_bot(header, bot)).chain(stopped).collect()
}

fn on_bot(header: &Header, bot: &EngineInfo) -> Option<String> {
    let has_ugi_engine = !header.engines.iter().all(EngineInfo::is_bot);
    let varied = match header.settings.bot_openings {
        Some(BotOpenings::Force) => return None,
        Some(BotOpenings::Vary) if has_ugi_engine => {
            ", and the referee varies a UGI opponent's first moves"
        }
        Some(BotOpenings::Vary) => ", unless they repeat and the referee leads it through openings",
        _ => "",
    };
    let name = quoted(&bot.name);
    Some(format!(
        "the games of {name} start from the empty board, as CodinGame's protocol cannot set a position{varied}"
    ))
}

fn on_repeats(header: &Header, engines: [&EngineInfo; 2]) -> String {
    let settings = &header.settings;
    let starts_empty = engines.iter().any(|engine| engine.is_bot())
        && settings.bot_openings != Some(BotOpenings::Force);
    let advice = if starts_empty {
        "Give --bot-openings force, which needs bots that read the list of legal moves, or make a bot's moves random"
    } else if header.openings.is_some() {
        "Give --openings a file with more openings that differ, or leave it out for random ones"
    } else if settings.game == Variant::Classic {
        "The classic game has no more openings, so only engines that vary their moves can play more games"
    } else {
        "Give --openings a file of openings that differ"
    };
    let [a, b] = engines.map(|engine| quoted(&engine.name));
    let pairs = settings.repeat_limit.unwrap_or_default();
    format!(
        "{a} vs {b} stopped early with no verdict, as {pairs} pairs in a row repeated earlier games. {advice}"
    )
}

//! One game: every move checked, and the clocks kept.

use std::time::Duration;

use ninefold::game::{self, Move, Outcome};
use ninefold::text::quoted;

use super::header::Header;
use super::limit::Clock;
use super::openings::Opening;
use super::player::{Player, Turn};
use super::process::Halt;
use super::schedule::pair_seed;
use crate::record::{Reason, Record};

/// A game to be played.
pub struct GameSetup {
    pub game: u64,
    /// The engines that play X and O.
    pub seats: [usize; 2],
    pub opening: Opening,
}

/// Plays a game between two of `players`. A forfeit is a result, and never the error.
pub fn play(header: &Header, players: &mut [Player], setup: &GameSetup) -> Result<Record, Halt> {
    let GameSetup { game, seats, ref opening } = *setup;
    let seed = pair_seed(header.settings.seed, game);
    let mut moves = opening.moves.clone();
    let (result, reason, detail, stderr) = match run(header, players, setup, seed, &mut moves) {
        Ok((result, reason)) => (result, reason, None, None),
        Err((side, Halt::Forfeit(reason, detail))) => {
            let stderr = players[seats[side.index()]].kill();
            (Outcome::won_by(side.opponent()), reason, Some(detail), Some(stderr))
        }
        Err((side, Halt::Failed(error))) => {
            let name = quoted(&header.engines[seats[side.index()]].name);
            return Err(error
                .context(format!("the match stopped in game {game}, at engine {name}"))
                .into());
        }
        Err((_, Halt::Stopped)) => return Err(Halt::Stopped),
    };
    for engine in seats {
        players[engine].end_game();
    }
    let names = seats.map(|engine| header.engines[engine].name.clone());
    let record = Record::new(game, names, &opening.start, moves, (result, reason));
    Ok(Record { opening: Some(opening.moves.len()), seed: Some(seed), detail, stderr, ..record })
}

/// Adds moves until the rules end the game, or a side halts it.
fn run(
    header: &Header,
    players: &mut [Player],
    GameSetup { game, seats, opening }: &GameSetup,
    seed: u64,
    moves: &mut Vec<Move>,
) -> Result<(Outcome, Reason), (game::Player, Halt)> {
    for side in [game::Player::X, game::Player::O] {
        players[seats[side.index()]].new_game(*game, seed).map_err(|halt| (side, halt))?;
    }
    let [margin, timeout] =
        [header.settings.margin_ms, header.settings.timeout_ms].map(Duration::from_millis);
    let mut clocks = seats.map(|engine| Clock::new(header.engines[engine].limit, margin, timeout));
    let mut position = opening.position();
    loop {
        if let Some(ending) = Reason::ending(&position) {
            return Ok(ending);
        }
        let side = position.mover();
        let turn = Turn { start: &opening.start, moves, position: &position, clocks: &clocks };
        let (mv, used) = players[seats[side.index()]].choose(&turn).map_err(|halt| (side, halt))?;
        position
            .play(mv)
            .map_err(|cause| (side, Halt::Forfeit(Reason::Illegal, cause.to_string())))?;
        clocks[side.index()].charge(used);
        moves.push(mv);
    }
}

//! One game: every move checked, and the clocks kept.

use anyhow::anyhow;
use ninefold::game::{Move, Outcome, Player as Side, Position};
use ninefold::text::quoted;

use super::header::{BotOpenings, Settings};
use super::limit::Clock;
use super::openings::Opening;
use super::player::codingame::shuffled_moves;
use super::player::{Player, Turn};
use super::process::Halt;
use super::schedule::pair_seed;
use super::variation::Variation;
use crate::record::{Reason, Record, Search};

/// A game to be played. Its arrays are for X and O.
#[derive(Clone)]
pub struct GameSetup {
    pub game: u64,
    /// Indices of the worker's players.
    pub seats: [usize; 2],
    pub names: [String; 2],
    /// Options to set or placeholders to fill in for this game, by name and value.
    pub options: [Vec<(String, String)>; 2],
    pub opening: Opening,
    /// The number of the UGI side's [`Variation`]. 0 leaves its moves alone.
    pub variation: u64,
}

impl GameSetup {
    pub fn new(game: u64, seats: [usize; 2], names: [String; 2], opening: Opening) -> Self {
        Self { game, seats, names, options: Default::default(), opening, variation: 0 }
    }

    /// This game, and the next with the sides swapped.
    pub fn into_pair(self) -> [Self; 2] {
        let mut second = Self { game: self.game + 1, ..self.clone() };
        second.seats.reverse();
        second.names.reverse();
        second.options.reverse();
        [self, second]
    }
}

/// Plays a game between two of `players`. A forfeit is a result, and never the error.
pub fn play(
    settings: &Settings,
    players: &mut [Player],
    setup: &GameSetup,
) -> Result<Record, Halt> {
    let GameSetup { game, seats, ref names, ref opening, .. } = *setup;
    let seed = pair_seed(settings.seed, game);
    let mut state = Game {
        setup,
        position: opening.start,
        clocks: seats.map(|seat| players[seat].new_clock()),
        variation: Variation::new(setup.variation, settings.seed),
        moves: Vec::new(),
        searches: Vec::new(),
    };
    let (ending, detail, stderr) = match state.run(players, seed) {
        Ok(ending) => (ending, None, None),
        Err((side, Halt::Forfeit(reason, detail))) => {
            let stderr = players[seats[side.index()]].kill();
            ((Outcome::won_by(side.opponent()), reason), Some(detail), Some(stderr))
        }
        Err((side, Halt::Failed(error))) => {
            let name = quoted(&names[side.index()]);
            let place = format!("the match stopped in game {game}, at engine {name}");
            return Err(error.context(place).into());
        }
        Err((_, Halt::Stopped)) => return Err(Halt::Stopped),
    };
    for seat in seats {
        players[seat].end_game();
    }
    let Game { moves, searches, .. } = state;
    // The opening runs up to the last move that the referee chose.
    let imposed = searches.iter().rposition(Option::is_none).map_or(0, |last| last + 1);
    let record = Record::new(game, names.clone(), &opening.start, moves, ending);
    Ok(Record { opening: Some(imposed), seed: Some(seed), searches, detail, stderr, ..record })
}

/// A game under way.
struct Game<'a> {
    setup: &'a GameSetup,
    position: Position,
    clocks: [Clock; 2],
    variation: Variation,
    moves: Vec<Move>,
    searches: Vec<Option<Search>>,
}

impl Game<'_> {
    /// Adds moves until the rules end the game, or a side halts it.
    fn run(
        &mut self,
        players: &mut [Player],
        seed: u64,
    ) -> Result<(Outcome, Reason), (Side, Halt)> {
        let GameSetup { game, seats, options, opening, .. } = self.setup;
        // A bot must be led through the opening move by move. Any other engine is given it whole.
        if !seats.iter().any(|&seat| players[seat].is_bot()) {
            for &mv in &opening.moves {
                self.push(mv, None).map_err(|halt| (self.position.mover(), halt))?;
            }
        }
        for side in [Side::X, Side::O] {
            let started =
                players[seats[side.index()]].new_game(*game, seed, &options[side.index()]);
            started.map_err(|halt| (side, halt))?;
        }
        loop {
            if let Some(ending) = Reason::ending(&self.position) {
                return Ok(ending);
            }
            let side = self.position.mover();
            self.turn(&mut players[seats[side.index()]], seed).map_err(|halt| (side, halt))?;
        }
    }

    fn turn(&mut self, player: &mut Player, seed: u64) -> Result<(), Halt> {
        let Opening { start, moves: opening } = &self.setup.opening;
        let forced = opening.get(self.moves.len()).copied();
        if let Some(mv) = forced.filter(|_| !player.is_bot()) {
            return self.push(mv, None);
        }
        let mut offered =
            if player.is_bot() { shuffled_moves(&self.position, seed) } else { Vec::new() };
        if let Some(mv) = forced {
            // After a bot has left the opening, its next move may be illegal.
            offered = vec![if offered.contains(&mv) { mv } else { offered[0] }];
        }
        let (moves, position, clocks) = (&self.moves, &self.position, &self.clocks);
        let turn = Turn { start, moves, position, clocks, offered: &offered };
        let mut search = Search::default();
        let answer = player.choose(&turn, &mut search);
        if let Err(Halt::Forfeit(Reason::Time, _)) = answer {
            self.searches.push(Some(search));
        }
        let (chosen, used) = answer?;
        let must_follow = player.entrant.settings.bot_openings == Some(BotOpenings::Force);
        if forced.is_some() && offered == [chosen] {
            return self.push(chosen, None);
        } else if forced.is_some() && must_follow {
            let cause = anyhow!(
                "it played {chosen}, which was not in the list of legal moves: --bot-openings force needs a bot that chooses from that list"
            );
            return Err(cause.into());
        }
        self.clocks[self.position.mover().index()].charge(used);
        let mv =
            if player.is_bot() { chosen } else { self.variation.apply(&self.position, chosen)? };
        self.push(mv, (mv == chosen).then_some(search))
    }

    /// `search` is `None` for a move that the referee chose.
    fn push(&mut self, mv: Move, search: Option<Search>) -> Result<(), Halt> {
        self.position
            .play(mv)
            .map_err(|cause| Halt::Forfeit(Reason::Illegal, cause.to_string()))?;
        self.moves.push(mv);
        self.searches.push(search);
        Ok(())
    }
}

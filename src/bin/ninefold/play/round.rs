//! One game, from its first move to its last.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use ninefold::game::{Move, MoveError, Outcome, Player, Position};
use serde::{Deserialize, Serialize};

use super::Profile;
use super::setup::Setup;
use crate::record::Reason;

/// All that is stored about a round beside its moves.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Details {
    /// Tells this round from every other, so that it is counted once.
    pub id: String,
    pub profile: Profile,
    #[serde(flatten)]
    pub setup: Setup,
    pub seed: u64,
    /// Whether there has been a hint or an undo. It is never cleared.
    pub assisted: bool,
    /// The side that gave the round up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resigned: Option<Player>,
}

/// A round whose moves are legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub details: Details,
    moves: Vec<Move>,
    position: Position,
}

impl Round {
    /// An empty board. Without a seed it gets a fresh one, short enough to type.
    pub fn new(profile: Profile, setup: Setup, seed: Option<u64>) -> Self {
        let (id, seed) =
            (format!("{:016x}", random_u64()), seed.unwrap_or_else(|| random_u64() >> 32));
        let details = Details { id, profile, setup, seed, assisted: false, resigned: None };
        Self { details, moves: Vec::new(), position: setup.start() }
    }

    pub fn replay(details: Details, moves: &[Move]) -> Result<Self, MoveError> {
        let position = details.setup.start();
        let mut round = Self { details, moves: Vec::new(), position };
        moves.iter().try_for_each(|&mv| round.play(mv)).map(|()| round)
    }

    pub fn setup(&self) -> Setup {
        self.details.setup
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How the round ended, if it has.
    pub fn ending(&self) -> Option<(Outcome, Reason)> {
        let resignation = |side: Player| (Outcome::won_by(side.opponent()), Reason::Resigned);
        Reason::ending(&self.position).or(self.details.resigned.map(resignation))
    }

    pub fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    pub fn winner(&self) -> Option<Player> {
        self.ending()?.0.winner()
    }

    pub fn awaits_computer(&self) -> bool {
        !self.is_over() && self.setup().is_computer(self.position.mover())
    }

    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.position.play(mv).map(|()| self.moves.push(mv))
    }

    /// The round as it was before a person's latest move, and that move.
    pub fn undone(&self) -> Option<(Self, Move)> {
        let first = self.setup().start().mover();
        let mover = |ply: usize| [first, first.opponent()][ply % 2];
        let ply = (0..self.moves.len()).rfind(|&ply| !self.setup().is_computer(mover(ply)))?;
        let details = Details { assisted: true, ..self.details.clone() };
        Some((Self::replay(details, &self.moves[..ply]).ok()?, self.moves[ply]))
    }

    /// What a win would earn, as things stand.
    pub fn points_for_a_win(&self) -> u32 {
        if self.details.assisted { 0 } else { self.setup().points() }
    }

    pub fn points(&self) -> u32 {
        if self.winner() == Some(self.setup().side) { self.points_for_a_win() } else { 0 }
    }

    /// Whether this round repeats over half of the moves of one that its player won against the same opponent.
    ///
    /// The computer answers the same moves in the same way, so such a win could be played from notes.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let shared = self.moves.iter().zip(&earlier.moves).take_while(|(own, other)| own == other);
        self.setup() == earlier.setup()
            && self.details.profile == earlier.details.profile
            && earlier.winner() == Some(earlier.setup().side)
            && 2 * shared.count() > earlier.moves.len()
    }

    pub fn name_of(&self, player: Player) -> String {
        let setup = self.setup();
        if setup.is_computer(player) {
            format!("ninefold {}", setup.strength().as_deref().unwrap_or("policy"))
        } else if setup.two_player {
            if player == Player::X { "first player" } else { "second player" }.into()
        } else {
            self.details.profile.to_string()
        }
    }
}

/// A random number: the system seeds the standard hasher.
fn random_u64() -> u64 {
    RandomState::new().hash_one((SystemTime::now(), std::process::id()))
}

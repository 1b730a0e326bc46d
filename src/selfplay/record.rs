//! One self-play game as it is stored. `docs/network.md` gives the layout.

use zerocopy::little_endian::{I16, U64};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::engine::Score;
use crate::game::{Move, Outcome, Player, Position, Tiebreak, Variant};

/// In place of the best move, where a position was not searched.
const UNSEARCHED: u8 = u8::MAX;
/// A proven end in N moves is stored as this minus N, negated for a loss.
const MATE: i32 = 30_000;

/// A game from the empty board. All records have the same size, so a trainer can map the file into memory.
#[derive(Clone, Debug, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct Record {
    index: U64,
    tiebreak: u8,
    /// 1 if X won, −1 if O did.
    result: i8,
    plies: u8,
    /// From 1 to 255. A record with 0 has none.
    checksum: u8,
    played: [u8; Move::COUNT],
    best: [u8; Move::COUNT],
    values: [I16; Move::COUNT],
}

/// A move of a game, with what the search said about the position before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The move that was played.
    pub played: Move,
    /// The search's best move and the mover's score. `None` if the position is not meant for training.
    pub label: Option<(Move, Score)>,
}

impl Record {
    /// A game with no moves yet.
    pub fn new(index: u64, tiebreak: Tiebreak) -> Self {
        Self { index: index.into(), tiebreak: tiebreak as u8, ..Self::new_zeroed() }
    }

    /// The game's number in its run.
    pub fn index(&self) -> u64 {
        self.index.get()
    }

    /// The empty board, under the game's tiebreak.
    pub fn start(&self) -> Position {
        let tiebreak = if self.tiebreak == 0 { Tiebreak::Draw } else { Tiebreak::Count };
        Position::start(Variant::Ultimate).with_tiebreak(tiebreak)
    }

    /// How the game ended.
    pub fn outcome(&self) -> Outcome {
        match self.result {
            0 => Outcome::Draw,
            1.. => Outcome::XWins,
            _ => Outcome::OWins,
        }
    }

    /// The moves, in order.
    pub fn plies(&self) -> impl Iterator<Item = Ply> {
        (0..usize::from(self.plies).min(Move::COUNT)).map_while(|ply| {
            let value = i32::from(self.values[ply].get());
            let score = if value.abs() >= MATE - Move::COUNT as i32 {
                Score::Mate(value.signum() * MATE - value)
            } else {
                Score::Centipawns(value)
            };
            let label = Move::from_index(self.best[ply].into()).map(|best| (best, score));
            Some(Ply { played: Move::from_index(self.played[ply].into())?, label })
        })
    }

    /// Adds a move, with the search's choice and score in the position before it.
    pub fn push(&mut self, played: Move, searched: Option<(Move, Score)>) {
        let ply = usize::from(self.plies);
        self.played[ply] = played.index() as u8;
        self.best[ply] = searched.map_or(UNSEARCHED, |(best, _)| best.index() as u8);
        self.values[ply].set(match searched {
            None => 0,
            Some((_, Score::Centipawns(value))) => value,
            Some((_, Score::Mate(moves))) => moves.signum() * MATE - moves,
        } as i16);
        self.plies += 1;
    }

    /// Stores the result and the checksum.
    pub fn finish(&mut self, outcome: Outcome) {
        self.result = outcome.sign_for(Player::X) as i8;
        self.checksum = self.expected_checksum();
    }

    /// Whether it matches its checksum, if it has one, and is a whole game.
    pub fn is_valid(&self) -> bool {
        (self.checksum == 0 || self.checksum == self.expected_checksum())
            && self.replay() == Some(self.result)
    }

    fn expected_checksum(&self) -> u8 {
        (crc32fast::hash(Self { checksum: 0, ..self.clone() }.as_bytes()) % 255 + 1) as u8
    }

    /// The result that the moves lead to, if they are legal and end the game.
    fn replay(&self) -> Option<i8> {
        let mut position = (self.tiebreak <= 1).then(|| self.start())?;
        let last = usize::from(self.plies).checked_sub(1)?;
        for (&played, &best) in self.played.get(..=last)?.iter().zip(&self.best) {
            if best != UNSEARCHED {
                position.check(Move::from_index(best.into())?).ok()?;
            }
            position.play(Move::from_index(played.into())?).ok()?;
        }
        let result = position.outcome()?.sign_for(Player::X) as i8;
        // A deciding move that the search chose has a mate score. A 0 there means a zeroed tail, as after a power cut.
        let lost_its_scores =
            result != 0 && self.played[last] == self.best[last] && self.values[last] == 0;
        (!lost_its_scores).then_some(result)
    }
}

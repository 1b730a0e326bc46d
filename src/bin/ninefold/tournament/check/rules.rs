//! The kinds of position in which people get the rules wrong, and games that reach them.

use ninefold::game::{BoardState, Move, Position, Variant};
use rand::seq::IndexedRandom;
use strum::VariantArray;

use crate::rng::{Purpose, stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum Rule {
    /// Any position that is none of the others.
    Ordinary,
    SentToWonBoard,
    /// The last move closed the board that it sends the mover to.
    SentToJustClosedBoard,
    SentToDeadBoard,
    /// A line of boards would be won, if a dead one counted.
    DeadBoardInLine,
    LastBoard,
}

impl Rule {
    pub fn all(variant: Variant) -> &'static [Self] {
        if variant == Variant::Classic { &[Self::Ordinary] } else { Self::VARIANTS }
    }

    pub fn of(position: &Position) -> Self {
        let Some(last) = position.last_move().filter(|_| position.variant() != Variant::Classic)
        else {
            return Self::Ordinary;
        };
        let boards = position.boards();
        let open_boards = boards.iter().filter(|&&board| board == BoardState::Open).count();
        match boards[last.cell()] {
            _ if open_boards == 1 => Self::LastBoard,
            BoardState::Dead => Self::SentToDeadBoard,
            BoardState::Open if has_line_through_dead_board(boards) => Self::DeadBoardInLine,
            BoardState::Open => Self::Ordinary,
            _ if last.board() == last.cell() => Self::SentToJustClosedBoard,
            _ => Self::SentToWonBoard,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ordinary => "legal moves",
            Self::SentToWonBoard => "free move",
            Self::SentToJustClosedBoard => "just closed",
            Self::SentToDeadBoard => "dead board",
            Self::DeadBoardInLine => "dead in a line",
            Self::LastBoard => "last board",
        }
    }

    /// Follows "positions".
    pub fn description(self) -> &'static str {
        match self {
            Self::Ordinary => "with no special rule",
            Self::SentToWonBoard => "where it is sent to a won board",
            Self::SentToJustClosedBoard => "where it is sent to the board that the last move won",
            Self::SentToDeadBoard => "where it is sent to a full board",
            Self::DeadBoardInLine => "where a full board blocks a line",
            Self::LastBoard => "with one board left",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Ordinary => {
                "play an empty cell of the board that the last move's cell names. UGI's a1 is at the bottom left, \
                 and CodinGame's row 0 is at the top. CodinGame lists the legal moves in a random order"
            }
            Self::SentToWonBoard => {
                "a won board takes no more marks, and a player who is sent there may play in any open board"
            }
            Self::SentToJustClosedBoard => {
                "update a board's state after each move, before you work out where the next one goes"
            }
            Self::SentToDeadBoard => {
                "a full board with no line is closed too, and a player who is sent there may play in any open board"
            }
            Self::DeadBoardInLine => {
                "a full board with no line belongs to neither side, so it completes no line and the game goes on"
            }
            Self::LastBoard => {
                "the game goes on until all nine boards are closed, and every move is then in the last open one"
            }
        }
    }
}

fn has_line_through_dead_board(boards: [BoardState; 9]) -> bool {
    const LINES: [[usize; 3]; 8] =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let is_held = |line: &[usize; 3], side| {
        line.iter().all(|&board| [side, BoardState::Dead].contains(&boards[board]))
    };
    LINES.iter().any(|line| is_held(line, BoardState::X) || is_held(line, BoardState::O))
}

/// A position in which the game goes on, and the moves that lead to it.
pub struct Sample {
    pub moves: Vec<Move>,
    pub position: Position,
}

/// Positions of one kind, each from another random game. They are the same on every run.
pub fn samples(start: Position, rule: Rule) -> impl Iterator<Item = Sample> {
    (0..).filter_map(move |game| {
        let mut random = stream(0, Purpose::Check, [game, rule as u64]);
        let (mut position, mut moves, mut found) = (start, Vec::new(), Vec::new());
        while let Some(&mv) = position.moves().choose(&mut random) {
            if Rule::of(&position) == rule {
                found.push((moves.len(), position));
            }
            position.play(mv).ok()?;
            moves.push(mv);
        }
        let &(plies, position) = found.choose(&mut random)?;
        moves.truncate(plies);
        Some(Sample { moves, position })
    })
}

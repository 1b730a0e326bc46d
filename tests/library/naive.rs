//! The rules of Ultimate as the rule book says them, on a plain grid. It shares no code with the engine.

use ninefold::game::{BoardState, Outcome, Player, Tiebreak};

pub const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub struct Model {
    /// By board, then by cell, both in reading order.
    pub cells: [[Option<Player>; 9]; 9],
    pub mover: Player,
    sent_to: Option<usize>,
    tiebreak: Tiebreak,
}

/// The name of a cell in a board.
pub fn name(board: usize, cell: usize) -> String {
    let column = b"abcdefghi"[board % 3 * 3 + cell % 3] as char;
    format!("{column}{}", 9 - (board / 3 * 3 + cell / 3))
}

fn line_holder(places: [Option<Player>; 9]) -> Option<Player> {
    LINES.iter().find_map(|&[a, b, c]| {
        places[a].filter(|_| places[a] == places[b] && places[b] == places[c])
    })
}

impl Model {
    pub fn new(tiebreak: Tiebreak) -> Self {
        Self { cells: [[None; 9]; 9], mover: Player::X, sent_to: None, tiebreak }
    }

    pub fn play(&mut self, board: usize, cell: usize) {
        self.cells[board][cell] = Some(self.mover);
        self.mover = if self.mover == Player::X { Player::O } else { Player::X };
        self.sent_to = Some(cell);
    }

    pub fn winners(&self) -> [Option<Player>; 9] {
        self.cells.map(line_holder)
    }

    pub fn boards(&self) -> [BoardState; 9] {
        self.cells.map(|cells| match line_holder(cells) {
            Some(Player::X) => BoardState::X,
            Some(Player::O) => BoardState::O,
            None if cells.contains(&None) => BoardState::Open,
            None => BoardState::Dead,
        })
    }

    pub fn has_line(&self) -> bool {
        line_holder(self.winners()).is_some()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let count = |state| self.boards().iter().filter(|&&board| board == state).count();
        let (x, o) = (count(BoardState::X), count(BoardState::O));
        let winner = match line_holder(self.winners()) {
            None if count(BoardState::Open) > 0 => return None,
            None if self.tiebreak == Tiebreak::Draw || x == o => return Some(Outcome::Draw),
            None if x > o => Player::X,
            None => Player::O,
            Some(holder) => holder,
        };
        Some(if winner == Player::X { Outcome::XWins } else { Outcome::OWins })
    }

    pub fn target(&self) -> Option<usize> {
        self.sent_to
            .filter(|&board| self.boards()[board] == BoardState::Open && self.outcome().is_none())
    }

    /// Each legal move's board and cell.
    pub fn moves(&self) -> Vec<(usize, usize)> {
        let (boards, target, is_over) = (self.boards(), self.target(), self.outcome().is_some());
        (0..81)
            .map(|index| (index / 9, index % 9))
            .filter(|&(board, _)| !is_over && boards[board] == BoardState::Open)
            .filter(|&(board, _)| target.is_none_or(|target| target == board))
            .filter(|&(board, cell)| self.cells[board][cell].is_none())
            .collect()
    }

    /// The position as ultimattt writes it.
    pub fn ultimattt(&self) -> String {
        let letter = |mark| match mark {
            Some(Player::X) => 'X',
            Some(Player::O) => 'O',
            None => '.',
        };
        let grid = (0..9).map(|board| match self.boards()[board] {
            BoardState::Dead => '#',
            _ if self.target() == Some(board) => '@',
            _ => letter(self.winners()[board]),
        });
        let boards = self.cells.map(|cells| String::from_iter(cells.map(letter)));
        format!("{};{};{}", letter(Some(self.mover)), grid.collect::<String>(), boards.join("/"))
    }

    /// The position as uttt.ai writes it, but with every result left at 0: a reader must work those out.
    pub fn uttt_ai(&self) -> String {
        let digit = |mark: &Option<Player>| match mark {
            Some(Player::X) => '1',
            Some(Player::O) => '2',
            None => '0',
        };
        let cells: String = self.cells.iter().flatten().map(digit).collect();
        format!("{cells}000000000{}{}0", digit(&Some(self.mover)), self.target().unwrap_or(9))
    }
}

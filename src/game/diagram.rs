//! A position drawn for people.

use std::fmt::{self, Write};

use super::{Move, Outcome, Player, Position, Variant};

impl Position {
    /// Lines of text: the cells, with `*` where the mover may play, and then how the game stands in words.
    ///
    /// ```
    /// let position: ninefold::game::Position = "3/1x1/3 o".parse()?;
    /// assert_eq!(position.diagram().lines().nth(1), Some("2 | * X *"));
    /// # Ok::<(), ninefold::game::PositionError>(())
    /// ```
    pub fn diagram(&self) -> String {
        Diagram(self).to_string()
    }
}

struct Diagram<'a>(&'a Position);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.0;
        let width = position.variant().width();
        let moves = position.moves();
        for row in (0..width).rev() {
            let cells = (0..width).filter_map(|column| Move::new(column, row));
            let symbols = cells.map(|cell| match position.mark(cell) {
                Some(Player::X) => 'X',
                Some(Player::O) => 'O',
                None if moves.contains(&cell) => '*',
                None => '.',
            });
            write_row(out, (b'1' + row as u8).into(), symbols)?;
            if row % 3 == 0 {
                writeln!(out, "-{}", "-+------".repeat(width / 3))?;
            }
        }
        write_row(out, '/', ('a'..).take(width))?;
        if position.variant() == Variant::Ultimate {
            let boards = position.boards().map(|board| board.to_string());
            let rows: Vec<String> = boards.chunks(3).map(|row| row.join(" ")).collect();
            writeln!(out, "Boards: {}", rows.join(" / "))?;
        }
        writeln!(out, "Fen: {position}")?;
        let status = match (position.outcome(), position.mover()) {
            (Some(Outcome::XWins), _) => "X has won",
            (Some(Outcome::OWins), _) => "O has won",
            (Some(Outcome::Draw), _) => "The game is a draw",
            (None, Player::X) => "X to move, on any *",
            (None, Player::O) => "O to move, on any *",
        };
        out.write_str(status)
    }
}

fn write_row(out: &mut impl Write, label: char, cells: impl Iterator<Item = char>) -> fmt::Result {
    write!(out, "{label}")?;
    for (column, symbol) in cells.enumerate() {
        write!(out, "{} {symbol}", if column % 3 == 0 { " |" } else { "" })?;
    }
    writeln!(out)
}

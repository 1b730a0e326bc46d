//! A position drawn for people.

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
        let (width, mut lines) = (self.variant().width(), Vec::new());
        for row in (0..width).rev() {
            let cells = (0..width).filter_map(|column| Move::new(column, row));
            let symbols = cells.map(|cell| match self.mark(cell) {
                Some(Player::X) => 'X',
                Some(Player::O) => 'O',
                None if self.check(cell).is_ok() => '*',
                None => '.',
            });
            lines.push(row_text((b'1' + row as u8).into(), symbols));
            if row % 3 == 0 {
                lines.push(format!("-{}", "-+------".repeat(width / 3)));
            }
        }
        lines.push(row_text('/', ('a'..).take(width)));
        if self.variant() == Variant::Ultimate {
            let boards = self.boards().map(|board| board.to_string());
            let rows: Vec<String> = boards.chunks(3).map(|row| row.join(" ")).collect();
            lines.push(format!("Boards: {}", rows.join(" / ")));
        }
        let status = match (self.outcome(), self.mover()) {
            (Some(Outcome::XWins), _) => "X has won",
            (Some(Outcome::OWins), _) => "O has won",
            (Some(Outcome::Draw), _) => "The game is a draw",
            (None, Player::X) => "X to move, on any *",
            (None, Player::O) => "O to move, on any *",
        };
        format!("{}\nFen: {self}\n{status}", lines.join("\n"))
    }
}

fn row_text(label: char, cells: impl Iterator<Item = char>) -> String {
    let mut text = String::from(label);
    for (column, symbol) in cells.enumerate() {
        text.push_str(if column % 3 == 0 { " | " } else { " " });
        text.push(symbol);
    }
    text
}

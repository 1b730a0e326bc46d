//! The two sizes of the board: where its parts lie, and the art that fills them.

use ratatui::layout::{Position, Rect};

/// The columns of a cell: a mark, and room for a sign on each side.
pub const CELL: u16 = 3;
/// The columns left of the board, for the row numbers.
const MARGIN: u16 = 3;

/// A size of the nine frames. Each holds a small board, or one cell of the classic game.
pub struct Scale {
    /// The columns and rows from one cell to the next.
    step: (u16, u16),
    /// What lies behind the cells of an open board.
    pub grid: &'static [&'static str],
    pub giant_x: &'static [&'static str],
    pub giant_o: &'static [&'static str],
}

#[rustfmt::skip]
const ROOMY: Scale = Scale {
    step: (4, 2),
    grid: &[
        "   │   │   ",
        "───┼───┼───",
        "   │   │   ",
        "───┼───┼───",
        "   │   │   ",
    ],
    giant_x: &[
        " ▄▄     ▄▄ ",
        "  ▀█▄ ▄█▀  ",
        "    ███    ",
        "  ▄█▀ ▀█▄  ",
        " ▀▀     ▀▀ ",
    ],
    giant_o: &[
        "   ▄▄▄▄▄   ",
        " ▄█▀   ▀█▄ ",
        " ██     ██ ",
        " ▀█▄   ▄█▀ ",
        "   ▀▀▀▀▀   ",
    ],
};

#[rustfmt::skip]
const TIGHT: Scale = Scale {
    step: (3, 1),
    grid: &[
        " ·  ·  · ",
        " ·  ·  · ",
        " ·  ·  · ",
    ],
    giant_x: &[
        " ▀█▄ ▄█▀ ",
        "   ███   ",
        " ▄█▀ ▀█▄ ",
    ],
    giant_o: &[
        " ▄█▀▀▀█▄ ",
        " ██   ██ ",
        " ▀█▄▄▄█▀ ",
    ],
};

impl Scale {
    pub fn fitting(area: Rect) -> &'static Self {
        let (width, height) = ROOMY.size();
        if area.width >= width && area.height >= height { &ROOMY } else { &TIGHT }
    }

    /// Of the whole board, with its letters and numbers.
    pub fn size(&self) -> (u16, u16) {
        let last = self.frame(Position::ORIGIN, 8);
        (last.right(), last.bottom() + 1)
    }

    /// One of the nine frames, its border included.
    pub fn frame(&self, origin: Position, place: usize) -> Rect {
        let (column, row) = (place as u16 % 3, place as u16 / 3);
        let (width, height) = (2 * self.step.0 + CELL + 2 * self.inset(), 2 * self.step.1 + 3);
        Rect::new(origin.x + MARGIN + column * width, origin.y + row * height, width, height)
    }

    pub fn cell(&self, frame: Rect, place: usize) -> Rect {
        let (column, row) = (place as u16 % 3, place as u16 / 3);
        let x = frame.x + self.inset() + column * self.step.0;
        Rect::new(x, frame.y + 1 + row * self.step.1, CELL, 1)
    }

    /// The columns from a frame's edge to its first cell.
    fn inset(&self) -> u16 {
        self.step.1
    }
}

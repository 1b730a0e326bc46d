//! The board of either game: nine frames, and what is in them.

use ninefold::game::{BoardState, Move, Player, Position, Variant};
use ratatui::layout::{Alignment, Position as Point, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Widget};

use super::Canvas;
use super::scale::Scale;
use crate::play::input::Input;
use crate::play::words::letter;

/// The cell in this place of a 3×3 grid whose top left cell is given.
fn cell_at(place: usize, (left, top): (usize, usize)) -> Option<Move> {
    Move::new(left + place % 3, top - place / 3)
}

fn has_move_in(position: &Position, board: usize) -> bool {
    position.moves().iter().any(|mv| mv.board() == board)
}

impl Canvas<'_> {
    pub(super) fn board(&mut self, scale: &Scale, origin: Point) {
        let is_classic = self.app.round.setup().variant == Variant::Classic;
        let letters_y = origin.y + scale.size().1 - 1;
        for place in 0..9 {
            let frame = scale.frame(origin, place);
            // Each cell, and its place in the frame. A classic cell has the middle one.
            let cells: Vec<(Move, usize)> = if is_classic {
                Vec::from_iter(cell_at(place, (0, 2)).zip(Some(4)))
            } else {
                let corner = (place % 3 * 3, 8 - place / 3 * 3);
                (0..9).filter_map(|at| cell_at(at, corner).zip(Some(at))).collect()
            };
            self.contents(scale, frame, place, !is_classic);
            for (cell, at) in cells {
                let area = scale.cell(frame, at);
                if is_classic {
                    self.classic_cell(frame, area, cell);
                } else {
                    self.ultimate_cell(area, cell);
                }
                let name = cell.to_string();
                let focus = self.app.focus;
                let style = |is_focus| if is_focus { self.theme.strong } else { self.theme.faint };
                let (column, row) = (cell.column() == focus.column(), cell.row() == focus.row());
                let (column, row) = (style(column), style(row));
                self.put(area.x + 1, letters_y, &name[..1], column);
                self.put(origin.x + 1, area.y, &name[1..], row);
            }
            if !is_classic {
                self.ultimate_frame(frame, place);
            }
        }
    }

    /// The position that marking the cell in focus would give, on a person's turn.
    pub(super) fn preview(&self) -> Option<Position> {
        let mut position = *self.app.round.position();
        let is_persons_turn = !self.app.round.is_over() && !self.app.round.awaits_computer();
        (is_persons_turn && position.play(self.app.focus).is_ok()).then_some(position)
    }

    fn is_winning(&self, place: usize) -> bool {
        self.app.round.position().winning_line().is_some_and(|line| line.contains(&place))
    }

    /// A giant mark, or the lines between the cells.
    fn contents(&mut self, scale: &Scale, frame: Rect, place: usize, has_cells: bool) {
        let (art, style) = match self.app.round.position().boards()[place] {
            BoardState::X => (scale.giant_x, self.theme.of(Player::X)),
            BoardState::O => (scale.giant_o, self.theme.of(Player::O)),
            _ if has_cells => (scale.grid, self.theme.faint),
            _ => return,
        };
        let style = if self.is_winning(place) { self.theme.winning } else { style };
        let corner = scale.cell(frame, 0);
        for (text, y) in art.iter().zip(corner.y..) {
            self.put(corner.x, y, text, style);
        }
    }

    fn ultimate_frame(&mut self, frame: Rect, board: usize) {
        let (position, theme) = (self.app.round.position(), self.theme);
        let state = position.boards()[board];
        let mut block = if self.is_winning(board) {
            bordered(BorderType::Double, theme.winning)
        } else if !self.app.round.is_over() && has_move_in(position, board) {
            bordered(BorderType::Double, theme.target)
        } else if state == BoardState::Open {
            bordered(BorderType::Rounded, Style::new())
        } else {
            bordered(BorderType::Rounded, theme.faint)
        };
        if let Some(after) = self.preview().filter(|after| has_move_in(after, board)) {
            let next = after.mover();
            let style = Style::reset().patch(theme.of(next)).bold();
            // A single playable board is highlighted more strongly than a free choice of boards.
            let style = if after.target().is_some() { style.reversed() } else { style };
            block = block.title_top(Span::styled(format!(" {} next ", letter(next)), style));
        } else if state == BoardState::Dead {
            block = block.title_top(" dead ");
        }
        // A giant mark hides the cell.
        if let Some(last) = position.last_move().filter(|last| last.board() == board)
            && matches!(state, BoardState::X | BoardState::O)
        {
            block = block.title_bottom(self.label(format!("({last})")));
        }
        block.render(frame, self.buffer);
    }

    fn ultimate_cell(&mut self, area: Rect, cell: Move) {
        let (position, theme) = (self.app.round.position(), self.theme);
        let (mark, state) = (position.mark(cell), position.boards()[cell.board()]);
        let is_hint = self.app.hint == Some(cell);
        let symbol = mark.map_or(if is_hint { "*" } else { " " }, letter);
        let style = match mark {
            _ if state == BoardState::Dead => theme.faint,
            Some(player) => theme.of(player).bold(),
            None => theme.target.bold(),
        };
        let shown = match state {
            _ if cell == self.app.focus && !self.app.round.is_over() => {
                Some((format!("[{symbol}]"), theme.selected))
            }
            BoardState::X | BoardState::O => None,
            _ if position.last_move() == Some(cell) => Some((format!("({symbol})"), style)),
            _ => (mark.is_some() || is_hint).then(|| (format!(" {symbol} "), style)),
        };
        if let Some((text, style)) = shown {
            self.put(area.x, area.y, &text, style);
        }
        self.drawn.clickable.push((area, Input::Mark(cell)));
    }

    fn classic_cell(&mut self, frame: Rect, middle: Rect, cell: Move) {
        let (position, theme) = (self.app.round.position(), self.theme);
        let is_focus = cell == self.app.focus && !self.app.round.is_over();
        let mut block = match (self.is_winning(cell.cell()), is_focus) {
            (true, _) => bordered(BorderType::Double, theme.winning),
            (_, true) => bordered(BorderType::Double, theme.target),
            _ => bordered(BorderType::Rounded, theme.faint),
        };
        if position.last_move() == Some(cell) {
            block = block.title_bottom(self.label(format!("({cell})")));
        }
        block.render(frame, self.buffer);
        let symbol = if self.app.hint == Some(cell) { "*" } else { " " };
        if position.mark(cell).is_none() {
            if is_focus {
                self.put(middle.x, middle.y, &format!("[{symbol}]"), theme.selected);
            } else {
                self.put(middle.x + 1, middle.y, symbol, theme.target.bold());
            }
        }
        self.drawn.clickable.push((frame, Input::Mark(cell)));
    }

    /// The last move's name, in its player's colour.
    fn label(&self, text: String) -> Span<'static> {
        let player = self.app.round.position().mover().opponent();
        Span::styled(text, Style::reset().patch(self.theme.of(player)).bold())
    }
}

fn bordered(kind: BorderType, style: Style) -> Block<'static> {
    Block::bordered().border_type(kind).border_style(style).title_alignment(Alignment::Center)
}

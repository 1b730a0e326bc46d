//! The words beside the board: who plays, what to do, the moves and the points.

use ninefold::game::{BoardState, Player, Variant};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Canvas;
use crate::play::app::Recorded;
use crate::play::words::{BOARDS, letter};
use crate::record::Reason;

const SPINNER: [&str; 4] = ["", ".", "..", "..."];

impl Canvas<'_> {
    pub(super) fn panel(&mut self, area: Rect) {
        let (round, theme) = (&self.app.round, self.theme);
        let mut top = vec![
            Line::from(vec![
                Span::styled("ninefold", theme.strong),
                Span::styled(format!("  seed {}", round.details.seed), theme.faint),
            ]),
            round.setup().title().into(),
            Line::default(),
            self.player(Player::X),
            self.player(Player::O),
            Line::default(),
            self.status().into(),
        ];
        top.extend(self.advice().into_iter().map(Line::from));
        self.paragraph(area, top);

        let points = self.points();
        let points_y = area.bottom() - 1 - points.len() as u16;
        self.paragraph(Rect { y: points_y, height: points.len() as u16, ..area }, points);
        let moves_y = area.y + 11;
        self.moves(Rect { y: moves_y, height: points_y.saturating_sub(moves_y + 1), ..area });
    }

    /// For a screen with no room for the panel.
    pub(super) fn short_status(&self) -> Line<'static> {
        let mut line = Line::from(self.status());
        if self.app.unsaved {
            line.push_span(Span::styled(" Not saved.", self.theme.refusal));
        } else if self.app.round.is_over() {
            line.extend(
                self.points().into_iter().take(1).map(|points| format!(" {points}").into()),
            );
        }
        line
    }

    fn player(&self, player: Player) -> Line<'static> {
        let round = &self.app.round;
        let is_mover = !round.is_over() && round.position().mover() == player;
        Line::from(vec![
            Span::styled(if is_mover { "► " } else { "  " }, self.theme.target),
            Span::styled(letter(player), self.theme.of(player).bold()),
            format!("  {}", round.name_of(player)).into(),
        ])
    }

    fn status(&self) -> Span<'static> {
        let (round, theme) = (&self.app.round, self.theme);
        let (setup, mover) = (round.setup(), round.position().mover());
        let ticks = self.app.search.as_ref().map(|search| search.elapsed().as_millis() / 300);
        let dots = SPINNER[ticks.unwrap_or(0) as usize % SPINNER.len()];
        let (text, style) = match round.winner() {
            Some(winner) if setup.two_player => {
                (format!("{} wins!", letter(winner)), theme.winning)
            }
            Some(winner) if winner == setup.side => ("You win!".into(), theme.winning),
            Some(_) => ("The computer wins.".into(), theme.strong),
            None if round.is_over() => ("It's a draw.".into(), theme.strong),
            None if round.awaits_computer() => (format!("Thinking{dots}"), theme.strong),
            None if ticks.is_some() => (format!("Looking for a hint{dots}"), theme.strong),
            None if setup.two_player => (format!("{} to move.", letter(mover)), theme.strong),
            None => ("Your move.".into(), theme.strong),
        };
        Span::styled(text, style.bold())
    }

    /// Where to play, and where the cell in focus would send the opponent.
    fn advice(&self) -> Vec<String> {
        let round = &self.app.round;
        let position = round.position();
        if round.is_over() {
            let keys = ["Press n for a new round,", "or r to review this one."].map(String::from);
            return self.cause_of_the_end().into_iter().chain(keys).collect();
        }
        if round.awaits_computer() || position.variant() == Variant::Classic {
            return Vec::new();
        }
        let boards = if position.target().is_some() { "the framed" } else { "any open" };
        let (focus, next) = (self.app.focus, letter(position.mover().opponent()));
        let effect = self.preview().map(|after| match after.target() {
            Some(board) => format!("{focus} sends {next} to {}.", BOARDS[board]),
            None if after.outcome().is_some() => format!("{focus} ends the game."),
            None => format!("{focus} gives {next} a free move."),
        });
        std::iter::once(format!("Play in {boards} board.")).chain(effect).collect()
    }

    /// Why the round ended, where the board does not show it.
    fn cause_of_the_end(&self) -> Option<String> {
        let round = &self.app.round;
        let boards =
            |owner| round.position().boards().iter().filter(|&&board| board == owner).count();
        let [x, o] = [BoardState::X, BoardState::O].map(boards);
        match round.ending()?.1 {
            Reason::Resigned => Some(format!("{} resigned.", letter(round.details.resigned?))),
            Reason::Count => Some(format!("On boards, {} to {}.", x.max(o), x.min(o))),
            _ => None,
        }
    }

    /// As many of the latest moves as fit, in two columns.
    fn moves(&mut self, area: Rect) {
        const COLUMN: u16 = 13;
        let rows = usize::from(area.height);
        let start = self.app.round.setup().start();
        let mut moves = Vec::from_iter((start.mover() == Player::O).then(|| "..".to_owned()));
        moves.extend(self.app.round.moves().iter().map(ToString::to_string));
        let pairs = moves.chunks(2).zip(u64::from(start.move_number())..);
        let hidden = pairs.clone().count().saturating_sub(2 * rows);
        for (slot, (pair, number)) in pairs.skip(hidden).enumerate() {
            let (x, y) = (area.x + (slot / rows) as u16 * COLUMN, area.y + (slot % rows) as u16);
            self.put(x, y, &format!("{:2}.", number % 100), self.theme.faint);
            for (mv, (player, offset)) in pair.iter().zip([(Player::X, 4), (Player::O, 7)]) {
                self.put(x + offset, y, mv, self.theme.of(player));
            }
        }
    }

    fn points(&self) -> Vec<Line<'static>> {
        let (app, round) = (self.app, &self.app.round);
        let mut lines = Vec::new();
        if round.setup().ranked_level().is_some() {
            lines.push(match app.recorded {
                Some(Recorded::Before) => "This game was counted before.".into(),
                Some(Recorded::Repeat) => "No points: a repeated win.".into(),
                Some(_) if round.points() > 0 => {
                    Line::styled(format!("+{} points", round.points()), self.theme.winning.bold())
                }
                _ if round.details.assisted => "No points: hint or undo.".into(),
                _ if round.is_over() => "No points added.".into(),
                _ => format!("A win earns {} points.", round.points_for_a_win()).into(),
            });
            let total = app.leaderboard.points_of(&round.details.profile);
            lines.push(format!("You have {total} points.").into());
        }
        if app.unsaved {
            lines.push(Line::styled("This game is not saved.", self.theme.refusal));
        }
        lines
    }
}

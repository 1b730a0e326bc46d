//! The drawing. After a change to it, `INSTA_UPDATE=always cargo test --bin ninefold play` writes the snapshots again.

use insta::assert_snapshot;
use ninefold::game::BoardState;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::Input::*;
use super::*;
use crate::play::view::{self, Drawn, Theme};

const FULL: (u16, u16) = (80, 24);

fn draw(app: &App, (width, height): (u16, u16), has_colour: bool) -> (Buffer, Drawn) {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    let drawn = view::draw(app, &Theme::new(has_colour), &mut buffer);
    (buffer, drawn)
}

/// The screen without any style, which must still tell everything.
fn text(app: &App, (width, height): (u16, u16)) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| _ = view::draw(app, &Theme::new(false), frame.buffer_mut())).unwrap();
    terminal.backend().to_string()
}

/// The boards whose frames have this colour.
fn frames(app: &App, colour: Color) -> Vec<usize> {
    let (buffer, _) = draw(app, FULL, true);
    let corners = buffer.content.iter().filter(|cell| ["╭", "╔"].contains(&cell.symbol()));
    corners.enumerate().filter(|(_, corner)| corner.fg == colour).map(|(board, _)| board).collect()
}

fn after(home: &Home, game: &str) -> App {
    home.leave(&round("player", Setup::default(), &moves(game)));
    home.start(Request::default())
}

#[test]
fn a_resigned_game_invites_no_move() {
    let home = Home::new();
    let mut app = after(&home, "d6 b8");
    let invites = |app: &App| ["╔", "O next"].map(|sign| text(app, FULL).contains(sign));
    assert_eq!(invites(&app), [true; 2]);
    app.press(&[Resign, Resign]);
    assert_eq!(invites(&app), [false; 2]);
}

#[test]
fn a_game_in_progress_at_each_size() {
    let home = Home::new();
    let mut app = after(&home, "d6 b8 e6 e8 f6 h8 f2 g6");
    app.handle(Right);
    assert_snapshot!("ultimate", text(&app, FULL));
    assert_snapshot!("ultimate_small", text(&app, (64, 20)));
    assert_snapshot!("ultimate_smallest", text(&app, (40, 19)));
    assert_snapshot!("too_small", text(&app, (30, 4)));
    assert_eq!(frames(&app, Color::Yellow), [0]);
}

#[test]
fn a_free_move_frames_every_open_board() {
    let (_home, mut app) = start(two_players());
    app.click("d6 b8 e6 e8 f6 h8");
    assert_eq!(frames(&app, Color::Yellow), [0, 1, 2, 3, 5, 6, 7, 8]);
    app.handle(Point(cell("b2")));
    assert_snapshot!("free_move", text(&app, FULL));
}

#[test]
fn the_winning_boards_turn_green() {
    let home = Home::new();
    let (mut app, last) = home.about_to_win(against(Level::Expert));
    app.handle(Mark(last));
    assert_snapshot!("won", text(&app, FULL));
    assert_eq!(frames(&app, Color::Green), app.round.position().winning_line().unwrap());
    assert_eq!(frames(&app, Color::Yellow), [0; 0]);
    home.record("名前", against(Level::Easy), X_WINS);
    app.handle(Input::Leaderboard);
    assert_snapshot!("leaderboard", text(&app, FULL));
}

#[test]
fn a_dead_board_is_dimmed() {
    let (_home, mut app) = start(two_players());
    app.click(DRAWN);
    assert_snapshot!("drawn", text(&app, FULL));
    let (buffer, _) = draw(&app, FULL, true);
    let board = buffer.content.chunks(80).take(21).flat_map(|row| &row[..48]);
    let marks = board.filter(|cell| ["X", "O"].contains(&cell.symbol()));
    let dead = app.round.position().boards().map(|board| board == BoardState::Dead);
    let dimmed = marks.filter(|mark| mark.fg == Color::DarkGray).count();
    assert_eq!(dimmed, 9 * dead.iter().filter(|&&is_dead| is_dead).count());
    assert!(dimmed > 0);
}

#[test]
fn a_full_classic_board_says_draw() {
    let (_home, mut app) = start(classic());
    app.click("b2 c1");
    app.handle(Left);
    assert_snapshot!("classic", text(&app, FULL));
    app.click("b3 c2 a1");
    assert!(text(&app, FULL).contains("It's a draw."), "{}", text(&app, FULL));
}

#[test]
fn the_menu_and_the_help() {
    let home = Home::new();
    let mut app = after(&home, "e5 d6");
    app.press(&[Menu, Accept, Menu]);
    assert_snapshot!("menu", text(&app, FULL));
    app.handle(Help);
    assert_snapshot!("help", text(&app, FULL));
    app.handle(Scroll(isize::MAX));
    assert_snapshot!("help_end", text(&app, FULL));
}

#[test]
fn only_a_finished_game_is_reviewed_and_each_afresh() {
    let (_home, mut app) = start(classic());
    for (game, review) in [("a3 c1 a1 b1", "X wins"), ("b2 c1 b3 c2 a1", "Drawn")] {
        app.handle(Review);
        assert_eq!((app.said(), app.is_busy()), ("A game is reviewed once it is over.", false));
        app.click(game);
        app.handle(Review);
        app.settle();
        let page = text(&app, FULL);
        assert!(page.contains("player (X) against ninefold policy (O)") && page.contains(review));
        app.press(&[Back, NewRound]);
    }
}

#[test]
fn a_click_lands_on_the_cell_that_is_drawn_there() {
    let (_home, mut app) = start(two_players());
    for size in [FULL, (40, 19), (133, 51)] {
        for target in Move::all() {
            app.handle(Point(target));
            let (buffer, drawn) = draw(&app, size, true);
            let at = buffer.content.iter().position(|cell| cell.symbol() == "[").unwrap();
            let (column, row) = buffer.pos_of(at + 1);
            let mouse = |kind| MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE };
            assert_eq!(drawn.input_for(mouse(MouseEventKind::Moved)), Some(Point(target)));
            let click = mouse(MouseEventKind::Down(MouseButton::Left));
            assert_eq!(drawn.input_for(click), Some(Mark(target)));
        }
    }
}

#[test]
fn every_screen_is_drawn_at_any_size_and_without_colour_if_asked() {
    let home = Home::new();
    for _ in 0..8 {
        home.leave(&round("player", Setup::default(), &moves("e5 d6")));
    }
    let (mut app, last) = home.about_to_win(against(Level::Easy));
    for input in [Hint, Mark(last), Help, Input::Leaderboard, Back, Menu, Up] {
        app.handle(input);
        for width in [0, 1, 39, 40, 47, 48, 49, 63, 64, 75, 76, 79, 80, 200] {
            for height in [0, 1, 18, 19, 20, 23, 24, 25, 70] {
                let (buffer, _) = draw(&app, (width, height), false);
                assert!(buffer.content.iter().all(|cell| (cell.fg, cell.bg) == Default::default()));
            }
        }
    }
}

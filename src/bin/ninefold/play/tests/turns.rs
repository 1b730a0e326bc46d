//! Moves, the focus, hints, undo and the menu.

use std::collections::HashSet;

use ninefold::game::Outcome;

use super::Input::*;
use super::*;

#[test]
fn arrows_move_the_focus_and_stop_at_the_edge() {
    let home = Home::new();
    for (request, first, moved, last) in
        [(two_players(), "a9", "b8", "i1"), (classic(), "a3", "b2", "c1")]
    {
        let mut app = home.start(request);
        app.press(&[Up, Left]);
        assert_eq!(app.focus, cell(first));
        app.press(&[Down, Right]);
        assert_eq!(app.focus, cell(moved));
        app.press(&[Down, Right].repeat(12));
        assert_eq!(app.focus, cell(last));
    }
}

#[test]
fn the_focus_follows_the_mover_to_their_board() {
    let (_home, mut app) = start(two_players());
    app.click("c7");
    assert_eq!(app.focus, cell("g3"));
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let (_home, mut app) = start(two_players());
    app.click("d6 b8 e6 e8 f6 h8 f2");
    let before = app.round.clone();
    for (name, why) in [
        ("b8", "b8 is taken."),
        ("e5", "The centre board is closed."),
        ("a1", "Not there: the last move sends you to the middle right board."),
    ] {
        app.click(name);
        assert_eq!((app.said(), &app.round), (why, &before));
    }
}

#[test]
fn the_focus_moves_while_the_engine_thinks_but_no_mark_is_taken() {
    let home = Home::new();
    let endless = SearchSettings { nodes: u64::MAX, ..QUICK };
    let mut app = home.try_start(at_level(Level::Expert), endless).unwrap();
    app.press(&[Accept, Right, Accept]);
    app.tick();
    assert_eq!((app.focus, app.round.moves().len()), (cell("b9"), 1));
    assert_eq!(app.said(), "Not yet: the computer is thinking.");
    app.press(&[Undo, Undo]);
    assert!(!app.is_busy() && app.round.moves().is_empty());
}

#[test]
fn the_policy_answers_in_classic_and_a_fork_beats_it() {
    let (home, mut app) = start(classic());
    app.click("a3 c1 a1 a2");
    assert_eq!(app.round.moves(), moves("a3 b2 c1 c3 a1 a2"));
    app.click("b1");
    assert_eq!(app.round.position().outcome(), Some(Outcome::XWins));
    assert_eq!(home.points("player"), 0);
}

#[test]
fn a_finished_game_takes_nothing_but_a_new_round() {
    let (_home, mut app) = start(classic());
    app.click("a3 c1 a1 b1");
    let finished = app.round.clone();
    for input in [Mark(cell("c2")), Undo, Hint] {
        app.handle(input);
        assert_eq!(app.said(), "The game is over. Press n for a new round.");
        assert_eq!(app.round, finished);
    }
    app.handle(NewRound);
    assert_eq!((app.focus, app.round.moves()), (cell("a3"), &[][..]));
}

#[test]
fn an_unfinished_game_is_given_up_only_when_asked_twice_running() {
    let (home, mut app) = start(two_players());
    app.click("e5");
    app.press(&[NewRound, Left, NewRound]);
    assert_eq!(app.round.moves().len(), 1);
    app.handle(NewRound);
    assert_eq!((app.focus, app.round.moves().len(), home.unfinished_files()), (cell("a9"), 0, 0));
}

#[test]
fn undo_goes_back_to_the_persons_turn() {
    let (home, mut app) = start(Request { side: Some(Player::O), ..at_level(Level::Easy) });
    app.settle();
    app.handle(Undo);
    assert_eq!((app.said(), app.round.points_for_a_win()), ("There is no move to take back.", 10));
    let own = app.focus;
    app.handle(Accept);
    app.settle();
    assert_eq!(app.round.moves().len(), 3);
    app.press(&[Undo, Undo]);
    assert_eq!((app.round.moves().len(), app.focus), (1, own));

    let mut app = home.start(two_players());
    app.click("e5 d6");
    app.handle(Undo);
    assert_eq!(app.round.moves(), moves("e5"));
}

#[test]
fn a_hint_finds_the_winning_move_and_does_not_play_it() {
    let home = Home::new();
    let (mut app, _) = home.about_to_win(against(Level::Easy));
    app.press(&[Hint, Hint]);
    app.settle();
    assert_eq!((app.hint, app.round.is_over()), (Some(app.focus), false));
    app.handle(Accept);
    assert_eq!(app.round.winner(), Some(Player::X));
}

#[test]
fn a_classic_hint_sees_a_fork_coming() {
    let (_home, mut app) = start(Request { two_player: true, ..classic() });
    app.click("a3 b2 c1");
    app.handle(Hint);
    app.settle();
    assert!(moves("b3 a2 c2 b1").contains(&app.hint.unwrap()));
}

/// Ten plies in which the person plays the first legal move, with `between` before each.
fn opening(level: Level, seed: u64, between: impl Fn(App, &Home) -> App) -> Vec<Move> {
    let (home, mut app) = start(Request { seed: Some(seed), ..at_level(level) });
    for _ in 0..5 {
        app.handle(Mark(app.round.position().moves()[0]));
        app = between(app, &home);
        app.settle();
    }
    app.round.moves().to_vec()
}

#[test]
fn a_seed_gives_one_game_through_restarts_and_hints() {
    let disturb = |app, home: &Home| {
        drop(app);
        let mut app = home.start(Request::default());
        app.settle();
        app.press(&[Hint, Hint]);
        app
    };
    for level in [Level::Easy, Level::Normal, Level::Expert] {
        assert_eq!(opening(level, 5, |app, _| app), opening(level, 5, disturb), "{level}");
    }
}

#[test]
fn other_seeds_give_other_games_at_every_level() {
    for level in [Level::Easy, Level::Normal, Level::Expert] {
        let games: HashSet<_> = (0..8).map(|seed| opening(level, seed, |app, _| app)).collect();
        assert!(games.len() > 1, "{level}");
    }
}

#[test]
fn each_round_has_a_fresh_seed_unless_one_is_given() {
    let home = Home::new();
    for (seed, distinct) in [(None, 3), (Some(9), 1)] {
        let mut app = home.start(Request { seed, ..at_level(Level::Easy) });
        let next = |_| {
            app.handle(NewRound);
            app.round.details.seed
        };
        assert_eq!((0..3).map(next).collect::<HashSet<_>>().len(), distinct);
    }
}

#[test]
fn the_menu_opens_first_and_sets_up_a_round() {
    let (_home, mut app) = start(Request::default());
    app.press(&[Down, Down, Right, Right, Down, Down, Right, Accept]);
    app.settle();
    assert_eq!(app.round.setup(), Setup { side: Player::O, ..against(Level::Expert) });
    assert_eq!(app.round.moves().len(), 1);

    app.press(&[Menu, Pick { row: 0, choice: 1 }, Pick { row: 8, choice: 0 }]);
    assert_eq!((app.round.setup().variant, app.round.setup().side), (Variant::Classic, Player::X));
}

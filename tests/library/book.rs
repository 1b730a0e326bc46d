//! `OwnBook`.

use ninefold::engine::{Limits, Report};
use ninefold::game::{Move, Position, Variant};

use crate::common::games::{after, moves, random_game};
use crate::engine;

const BOOK: (&str, &str) = ("OwnBook", "true");

fn search(settings: &[(&str, &str)], position: Position, limits: Limits) -> Report {
    let mut engine = engine(settings);
    engine.set_position(position);
    engine.search(&limits.nodes(50)).unwrap()
}

fn mirrored(mv: Move) -> Move {
    Move::new(8 - mv.column(), mv.row()).unwrap()
}

#[test]
fn the_book_answers_every_first_move_without_a_search_and_its_mirror_image_alike() {
    let start = Position::start(Variant::Ultimate);
    for settings in [[BOOK, ("Tiebreak", "count")], [BOOK, ("Search", "mcts")]] {
        let mut engine = engine(&settings);
        let mut reply = |first| {
            engine.set_position(after(start, first));
            let mut report = engine.search(&Limits::default().nodes(50)).unwrap();
            assert_eq!(report.nodes, 0, "{first}");
            report.lines.remove(0)
        };
        for first in start.moves() {
            let line = reply(first);
            after(after(start, first), line.pv[0]);
            assert_eq!(reply(mirrored(first)).score, line.score);
        }
        // No symmetry leaves this move where it is, so the reply has one image.
        let first = moves("b9")[0];
        assert_eq!(reply(mirrored(first)).pv, [mirrored(reply(first).pv[0])]);
    }
}

#[test]
fn the_book_stands_back_where_it_has_no_answer_to_the_question() {
    let start = Position::start(Variant::Ultimate);
    let booked = search(&[BOOK], start, Limits::default());
    assert_eq!(booked.nodes, 0);
    let others = start.moves().into_iter().filter(|mv| mv.board() == 0);
    for report in [
        search(&[], start, Limits::default()),
        search(&[BOOK, ("MultiPV", "2")], start, Limits::default()),
        search(&[BOOK, ("Level", "easy")], start, Limits::default()),
        search(&[BOOK], start, Limits::default().solve()),
        search(&[BOOK], start, Limits::default().search_moves(others)),
        search(&[BOOK], random_game(Variant::Ultimate, 1)[20], Limits::default()),
    ] {
        assert!(report.nodes > 0, "{report:?}");
    }
}

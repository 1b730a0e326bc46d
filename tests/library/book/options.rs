//! `OwnBook`, `BookFile` and `BookMargin`.

use std::collections::HashSet;

use ninefold::book::Book;
use ninefold::engine::{Limits, Report, Score};
use ninefold::game::{Position, Tiebreak, Variant};

use super::{book, start};
use crate::common::games::{after, moves, random_game};
use crate::{changed, engine, engine_at, nodes, search_at};

const BOOK: (&str, &str) = ("OwnBook", "true");

fn search(settings: &[(&str, &str)], position: Position, limits: Limits) -> Report {
    search_at(position, settings, &limits.nodes(50))
}

#[test]
fn the_shipped_book_answers_every_first_move_with_its_best_line() {
    for (tiebreak, name) in [(Tiebreak::Draw, "alphabeta"), (Tiebreak::Count, "mcts")] {
        let mut engine = engine(&[BOOK, ("Tiebreak", &tiebreak.to_string()), ("Search", name)]);
        let start = start().with_tiebreak(tiebreak);
        for position in start.moves().into_iter().map(|first| after(start, first)) {
            engine.set_position(position);
            let report = engine.search(&nodes(50)).unwrap();
            let (line, row) = (&report.lines[0], &Book::shipped().moves(&position).unwrap()[0]);
            assert_eq!((report.nodes, &line.pv), (0, &row.pv));
            assert_eq!((Some(line.score), Some(line.wdl)), (row.score, row.wdl));
        }
    }
}

#[test]
fn the_book_is_skipped_where_it_has_no_answer_to_the_question() {
    assert_eq!(search(&[BOOK], start(), Limits::default()).nodes, 0);
    let worst = Book::shipped().moves(&start()).unwrap()[14].mv;
    for report in [
        search(&[], start(), Limits::default()),
        search(&[BOOK, ("MultiPV", "2")], start(), Limits::default()),
        search(&[BOOK, ("Level", "easy")], start(), Limits::default()),
        search(&[BOOK], start(), Limits::default().solve()),
        search(&[BOOK], start(), Limits::default().search_moves([worst])),
        search(&[BOOK], random_game(Variant::Ultimate, 1)[20], Limits::default()),
    ] {
        assert!(report.nodes > 0, "{report:?}");
    }
}

#[test]
fn the_seed_chooses_among_the_moves_within_the_margin_and_their_images() {
    let rows = book().moves(&start()).unwrap();
    let value = |row: usize| match rows[row].score {
        Some(Score::Centipawns(value)) => value,
        other => panic!("{other:?}"),
    };
    let played = |margin: i32| {
        let mut engine = engine_at(start(), &[BOOK, ("BookMargin", &margin.to_string())]);
        engine.set_book(book());
        let mut play = |seed: u64| {
            engine.configure(changed(engine.options(), &[("Seed", &seed.to_string())])).unwrap();
            let line = engine.search(&nodes(50)).unwrap().lines.remove(0);
            line.pv.iter().copied().fold(start(), after);
            line.pv[0]
        };
        assert_eq!(play(7), play(7));
        (0..600).map(play).collect::<HashSet<_>>()
    };
    assert_eq!(played(0), HashSet::from([rows[0].mv]));
    let margin = (value(0) - value(2)).max(1);
    let within = (0..15).filter(|&row| value(0) - value(row) <= margin);
    let expected = within.flat_map(|row| [&[rows[row].mv][..], &rows[row].same].concat());
    assert_eq!(played(margin), expected.collect());
}

#[test]
fn a_book_file_replaces_the_shipped_book_under_its_own_tiebreak() {
    let settings = [BOOK, ("BookFile", "tests/data/format-1.book")];
    let root = moves("e5 d6").into_iter().fold(start(), after);
    let is_booked = |position| search(&settings, position, Limits::default()).nodes == 0;
    assert_eq!(
        [root, start(), root.with_tiebreak(Tiebreak::Draw)].map(is_booked),
        [true, false, false]
    );

    let mut engine = engine(&settings);
    let options = changed(engine.options(), &[("BookFile", "Cargo.toml")]);
    let refusal = engine.configure(options).unwrap_err().to_string();
    assert!(refusal.contains("BookFile") && refusal.contains("neither"), "{refusal}");
    assert_eq!(engine.options().book_file, Some(settings[1].1.into()));
}

//! What a built book holds, and its file.

use std::collections::HashSet;

use ninefold::book::{Book, Builder, Export};
use ninefold::engine::{Limits, Score, Solution};
use ninefold::game::{Position, Symmetry, Tiebreak, Variant};

use super::{BYTES, NODES, book, grow, start};
use crate::common::games::{after, endgames, moves, random_game};

fn positions(book: &Book, root: &Position) -> Vec<Position> {
    Export::default().positions(book, &[*root]).map(|found| found.unwrap().position).collect()
}

#[test]
fn every_move_has_one_row_whose_value_is_that_of_the_position_below() {
    let book = book();
    let all = positions(&book, &start());
    let distinct: HashSet<_> = all.iter().map(|position| position.canonical().0.key()).collect();
    assert_eq!((all.len(), distinct.len()), (150, 150));
    for position in all {
        let rows = book.moves(&position).unwrap();
        let mut listed: Vec<_> =
            rows.iter().flat_map(|row| [&[row.mv][..], &row.same].concat()).collect();
        listed.sort();
        assert_eq!(listed, position.moves());
        assert!(
            rows.is_sorted_by(|a, b| a.score.unwrap().expected() >= b.score.unwrap().expected())
        );
        for row in rows {
            assert_eq!(row.same, position.mirror_images(row.mv));
            row.pv.iter().copied().fold(position, after);
            let next = after(position, row.mv);
            assert_eq!(row.positions, Some(positions(&book, &next).len() as u64));
            if let Some(reply) = book.moves(&next).unwrap().first() {
                let Some(Score::Centipawns(value)) = reply.score else { panic!("{reply:?}") };
                assert_eq!(row.score, Some(Score::Centipawns(-value)));
                assert_eq!(row.pv[1..], reply.pv);
                assert_eq!(row.wdl.unwrap().win, reply.wdl.unwrap().loss);
            }
        }
    }
}

#[test]
fn a_mirror_image_gets_the_mirror_image_of_each_row() {
    let book = book();
    for position in positions(&book, &start()).into_iter().step_by(7) {
        for symmetry in Symmetry::all() {
            let image = position.transformed(symmetry);
            let (rows, images) = (book.moves(&position).unwrap(), book.moves(&image).unwrap());
            assert_eq!(rows.len(), images.len());
            for (row, found) in rows.iter().zip(images) {
                let expected = symmetry.apply(row.mv, Variant::Ultimate);
                assert!(found.mv == expected || found.same.contains(&expected));
                assert_eq!((found.score, found.positions), (row.score, row.positions));
                found.pv.into_iter().fold(image, after);
            }
        }
    }
}

#[test]
fn the_better_a_line_is_the_further_it_goes() {
    let book = book();
    let rows = book.moves(&start()).unwrap();
    let (best, worst) = (&rows[0], &rows[14]);
    assert!(best.positions > worst.positions.map(|count| 4 * count + 20), "{rows:?}");
    assert!(positions(&book, &start()).iter().any(|position| position.mark_count() >= 6));
}

#[test]
fn a_book_grown_in_steps_is_the_book_built_at_once() {
    let steps = [1, 2, 7, 33, 34, 101, 150, 20];
    let grown =
        steps.into_iter().fold(Vec::new(), |bytes, size| grow(&bytes, &[start()], size, NODES));
    assert!(grown == *BYTES);
}

#[test]
fn roots_are_searched_first_and_then_grown_from() {
    let game = &random_game(Variant::Ultimate, 1)[..20];
    let book = Book::from_bytes(grow(&BYTES, game, 220, NODES)).unwrap();
    assert!(game.iter().all(|position| !book.moves(position).unwrap().is_empty()));
    assert!(positions(&book, &game[19]).len() > 1);

    let few = Book::from_bytes(grow(&[], &[game[9], game[3], game[5]], 2, NODES)).unwrap();
    assert_eq!(
        [9, 3, 5].map(|ply| few.moves(&game[ply]).unwrap().is_empty()),
        [true, false, false]
    );
}

#[test]
fn an_endgame_gets_the_solvers_values() {
    let late = endgames().into_iter().filter(|endgame| endgame.position.mark_count() >= 40);
    let mut values = HashSet::new();
    for endgame in late {
        let book = Book::from_bytes(grow(&[], &[endgame.position], 3, 400_000)).unwrap();
        let rows = book.moves(&endgame.position).unwrap();
        let value = |row: &ninefold::book::BookMove| match row.wdl.unwrap() {
            wdl if wdl.win == 1000 => "win",
            wdl if wdl.draw == 1000 => "draw",
            wdl if wdl.loss == 1000 => "loss",
            _ => panic!("{row:?}"),
        };
        for row in &rows {
            assert_eq!(value(row) == endgame.value, endgame.best.contains(&row.mv), "{row:?}");
        }
        values.insert(value(&rows[0]));
    }
    assert!(values.len() >= 2);
}

#[test]
fn no_value_is_certain_unless_the_solver_agrees() {
    // Here a move that is proven to draw stands beside open ones, of which one wins.
    let fen = "2oo1x1ox/o1x2xx1o/1xx2xxo1/1oooxxooo/ox4x1x/1oo6/3x2x2/xo1x1ox2/xo1oxooxo x 23 a8";
    let mut solver = crate::engine(&[]);
    let mut draws = 0;
    for nodes in [30, 100, 300] {
        let book = Book::from_bytes(grow(&[], &[fen.parse().unwrap()], 60, nodes)).unwrap();
        for position in positions(&book, &book.root()) {
            let rows = book.moves(&position).unwrap();
            for row in rows.iter().filter(|row| row.wdl.unwrap().draw == 1000) {
                solver.set_position(position);
                let report = solver.search(&Limits::default().solve().search_moves([row.mv]));
                assert_eq!(report.unwrap().solution, Some(Solution::Draw), "{position}: {row:?}");
                draws += 1;
            }
        }
    }
    assert!(draws > 0);
}

#[test]
fn a_book_ends_when_it_has_every_position() {
    let mut games = (0..).map(|seed| random_game(Variant::Ultimate, seed));
    let game = games.find(|game| game[game.len() - 1].winning_line().is_none()).unwrap();
    let root = game[game.len() - 6];
    let bytes = grow(&[], &[root], 100_000, 300);
    let book = Book::from_bytes(bytes.clone()).unwrap();
    for position in positions(&book, &root) {
        for row in book.moves(&position).unwrap() {
            assert_eq!(row.positions == Some(0), after(position, row.mv).outcome().is_some());
        }
    }
    assert!(grow(&grow(&[], &[root], 3, 300), &[root], 100_000, 300) == bytes);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_with_its_cause() {
    let bytes = grow(&[], &[start()], 3, 100);
    let refusal = |bytes: &[u8]| Book::from_bytes(bytes.into()).unwrap_err().to_string();
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 4;
        refusal(&damaged);
        refusal(&bytes[..place]);
        // With a checksum that fits, a file is either refused or can be read whole.
        let end = damaged.len() - 4;
        let checksum = crc32fast::hash(&damaged[..end]);
        damaged[end..].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(book) = Book::from_bytes(damaged) {
            Export::default().pgn(&book, &book.roots()).unwrap();
            for root in book.roots() {
                for row in book.moves(&root).unwrap() {
                    row.pv.into_iter().fold(root, after);
                }
            }
        }
    }
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("cut short"));
    assert!(refusal(b"ninefold-book 2 count\n").contains("format '2'"));
    assert!(refusal(b"e5 d6\n").contains("neither"));
    let other_network = Builder::resume(&bytes, "00000000", 9).unwrap_err().to_string();
    assert!(other_network.contains("network") && other_network.contains("00000000"));
}

#[test]
fn a_book_answers_only_under_its_own_rules() {
    let (book, plain) = (book(), Position::start(Variant::Ultimate));
    assert_eq!(book.moves(&plain).unwrap(), book.moves(&start()).unwrap());
    let refusal = |position| book.moves(&position).unwrap_err().to_string();
    assert!(refusal(plain.with_tiebreak(Tiebreak::Draw)).contains("'count'"));
    assert!(refusal(Position::start(Variant::Classic)).contains("Ultimate"));
    assert_eq!(book.moves(&random_game(Variant::Ultimate, 1)[30]).unwrap(), []);
}

#[test]
fn a_file_of_format_1_keeps_its_values() {
    let book = Book::from_bytes(include_bytes!("../../data/format-1.book").into()).unwrap();
    let root = moves("e5 d6").into_iter().fold(start(), after);
    assert_eq!((book.root(), positions(&book, &root).len()), (root, 12));
    let best = serde_json::to_string(&book.moves(&root).unwrap()[0]).unwrap();
    assert_eq!(
        best,
        r#"{"move":"a9","same":[],"score":{"cp":411},"wdl":{"win":884,"draw":60,"loss":56},"pv":["a9","c7","i1","i2","i5","h6","e9","f8","g5","a5","c5"],"positions":8}"#
    );
}

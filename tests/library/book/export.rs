//! A book's lines, written out.

use std::collections::HashSet;

use ninefold::book::Export;
use ninefold::engine::Score;
use ninefold::game::{Player, Position};
use ninefold::notation::Game;

use super::{book, start};
use crate::common::games::after;

#[test]
fn a_repertoire_has_one_move_for_its_side_and_every_reply() {
    let (book, mut export) = (book(), Export::default());
    (export.side, export.plies, export.mirrors) = (Some(Player::X), Some(4), true);
    let all: Vec<_> = export.positions(&book, &[start()]).map(Result::unwrap).collect();
    let keys: HashSet<_> = all.iter().map(|found| found.position.key()).collect();
    assert_eq!(keys.len(), all.len());
    for found in &all {
        assert_eq!(found.line.iter().copied().fold(start(), after), found.position);
        let rows = book.moves(&found.position).unwrap();
        let followed = if found.position.mover() == Player::X {
            assert_eq!(found.moves, rows[..1]);
            vec![rows[0].mv]
        } else {
            assert_eq!(found.moves, rows);
            found.position.moves()
        };
        for next in followed.into_iter().map(|mv| after(found.position, mv)) {
            let is_due = found.line.len() < 3 && !book.moves(&next).unwrap().is_empty();
            assert_eq!(keys.contains(&next.key()), is_due);
        }
    }
    assert!(all.iter().any(|found| found.line.len() == 3));
}

#[test]
fn the_pgn_has_every_move_once_with_its_value_for_x() {
    let book = book();
    let game: Game = Export::default().pgn(&book, &[start()]).unwrap().parse().unwrap();
    assert_eq!((game.start, &game.warnings[..]), (start(), &[][..]));
    let rows = |position: &Position| book.moves(position).unwrap();
    assert!(rows(&start())[0].pv.starts_with(&game.moves));

    let in_variations: usize =
        game.branches().iter().map(|(shared, path)| path.len() - shared).sum();
    let in_book =
        Export::default().positions(&book, &[start()]).map(|found| found.unwrap().moves.len());
    assert_eq!(game.moves.len() + in_variations, in_book.sum::<usize>());

    let Some(Score::Centipawns(value)) = rows(&start())[0].score else { panic!() };
    let eval = format!("[%eval {:.2}]", f64::from(value) / 100.0);
    assert!([0, 1].iter().all(|&ply| game.annotations[ply].comment.starts_with(&eval)));
}

//! A certificate as a book.

use ninefold::book::{Book, BookMove, Bound, Export};
use ninefold::certificate::{self, Attempt, Claim};
use ninefold::engine::{Control, Limits, Solution};
use ninefold::game::{Outcome, Player, Position, Symmetry, Tiebreak, Variant};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::common::games::{after, random_game};
use crate::engine;

/// It has steps and trees, and some of its lemmas are about mirror images.
const DRAW: &[u8] = include_bytes!("../../data/format-2.certificate");

/// One tree, in which O wins.
fn win(tiebreak: Tiebreak) -> Book {
    let fen = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7";
    let claim = Claim::win(fen.parse::<Position>().unwrap().with_tiebreak(tiebreak), Player::O);
    let (attempt, _) = engine(&[]).prove(&claim, u64::MAX, &Control::default()).unwrap();
    let Attempt::Solved { holds: true, moves, .. } = attempt else { panic!("{attempt:?}") };
    let header = certificate::header(&claim.position, Solution::Win, 1);
    Book::from_bytes([header.into_bytes(), claim.tree(&moves)].concat()).unwrap()
}

/// Games from each image of the root, in which `side` follows the book against random moves.
fn play(
    book: &Book,
    side: Player,
    mut inspect: impl FnMut(&Position, &[BookMove]),
) -> Vec<Outcome> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut game = |symmetry| {
        let mut position = book.root().transformed(symmetry);
        while position.outcome().is_none() {
            let rows = book.moves(&position).unwrap();
            assert!(!rows.is_empty(), "{position}");
            inspect(&position, &rows);
            let random = *position.moves().choose(&mut rng).unwrap();
            position = after(position, if position.mover() == side { rows[0].mv } else { random });
        }
        position.outcome().unwrap()
    };
    (0..12).flat_map(|_| Symmetry::all()).map(&mut game).collect()
}

#[test]
fn the_proofs_moves_win_against_any_replies() {
    for tiebreak in [Tiebreak::Draw, Tiebreak::Count] {
        let outcomes = play(&win(tiebreak), Player::O, |position, rows| {
            let (count, solution) = match position.mover() {
                Player::O => (1, Solution::Win),
                Player::X => (position.moves().len(), Solution::Loss),
            };
            assert_eq!(rows.len(), count);
            assert!(rows.iter().all(|row| (row.solution, row.bound) == (Some(solution), None)));
        });
        assert!(outcomes.iter().all(|&outcome| outcome == Outcome::OWins));
    }
}

#[test]
fn the_moves_of_a_draw_never_lose_and_their_bounds_agree_with_the_solver() {
    let (book, mut solver) = (Book::from_bytes(DRAW.into()).unwrap(), engine(&[]));
    let mut bounds = Vec::new();
    for side in [Player::X, Player::O] {
        let outcomes = play(&book, side, |position, rows| {
            solver.set_position(*position);
            let limits = Limits::default().solve().search_moves([rows[0].mv]);
            let truth = solver.search(&limits).unwrap().solution;
            match rows[0].bound {
                None => assert_eq!(truth, rows[0].solution),
                Some(Bound::Lower) => assert_ne!(truth, Some(Solution::Loss)),
                Some(Bound::Upper) => assert_ne!(truth, Some(Solution::Win)),
            }
            bounds.push(rows[0].bound);
        });
        assert!(!outcomes.contains(&Outcome::won_by(side.opponent())));
    }
    assert!(
        [None, Some(Bound::Lower), Some(Bound::Upper)].iter().all(|bound| bounds.contains(bound))
    );
}

#[test]
fn a_position_outside_the_proof_has_no_moves() {
    let book = win(Tiebreak::Draw);
    let (root, best) = (book.root(), book.moves(&book.root()).unwrap()[0].mv);
    let others = root.moves().into_iter().filter(|&mv| mv != best).map(|mv| after(root, mv));
    for position in others.chain(random_game(Variant::Ultimate, 2)) {
        assert_eq!(book.moves(&position).unwrap(), [], "{position}");
    }
}

#[test]
fn the_engine_plays_the_proof_and_searches_for_the_other_side() {
    let (book, mut engine) = (win(Tiebreak::Draw), engine(&[("OwnBook", "true")]));
    engine.set_position(book.root());
    engine.set_book(book);
    while engine.position().outcome().is_none() {
        let report = engine.search(&Limits::default().nodes(200)).unwrap();
        let is_booked = report.nodes == 0 && report.lines[0].wdl.win == 1000;
        assert_eq!(is_booked, engine.position().mover() == Player::O);
        engine.play(report.best_move().unwrap()).unwrap();
    }
    assert_eq!(engine.position().outcome(), Some(Outcome::OWins));
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let refusal = |bytes: &[u8]| Book::from_bytes(bytes.into()).unwrap_err().to_string();
    assert!(refusal(&DRAW[..DRAW.len() - 1]).contains("cut short"));
    assert!(refusal(&[DRAW, b"\n"].concat()).contains("runs on"));
    let (mut export, mut lemma_errors) = (Export::default(), 0);
    export.plies = Some(4);
    for place in (0..DRAW.len()).step_by(23) {
        let mut damaged = DRAW.to_vec();
        damaged[place] ^= 0x11;
        let Ok(book) = Book::from_bytes(damaged) else { continue };
        match export.pgn(&book, &book.roots()) {
            Ok(pgn) => assert_eq!(pgn.parse::<ninefold::notation::Game>().unwrap().warnings, []),
            Err(error) => lemma_errors += usize::from(error.to_string().contains("does not hold")),
        }
    }
    assert!(lemma_errors > 10, "{lemma_errors}");
}

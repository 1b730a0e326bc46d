//! The rules against known counts and a naive model.

use ninefold::game::{Move, Outcome, Position, Tiebreak, Variant};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::games::{after, moves, rows};
use crate::naive::{self, LINES, Model};
use crate::seeded;

#[test]
fn perft_gives_the_known_counts() {
    for row in rows(include_str!("../data/perft.tsv")) {
        let position: Position = row[0].parse().unwrap();
        assert_eq!(position.perft(0), 1);
        for (depth, leaves) in (1..).zip(&row[1..]) {
            assert_eq!(position.perft(depth).to_string(), *leaves, "{position} at depth {depth}");
        }
    }
}

#[test]
fn the_classic_game_has_its_known_number_of_games() {
    fn count(position: Position, totals: &mut [u32; 3]) {
        match position.outcome() {
            Some(Outcome::XWins) => totals[0] += 1,
            Some(Outcome::Draw) => totals[1] += 1,
            Some(Outcome::OWins) => totals[2] += 1,
            None => position.moves().into_iter().for_each(|mv| count(after(position, mv), totals)),
        }
    }
    let (start, mut totals) = (Position::start(Variant::Classic), [0; 3]);
    count(start, &mut totals);
    assert_eq!(totals, [131_184, 46_080, 77_904]);
    let leaves: Vec<_> = (1..=10).map(|depth| start.perft(depth)).collect();
    assert_eq!(leaves, [9, 72, 504, 3024, 15_120, 54_720, 148_176, 200_448, 127_872, 0]);
}

#[test]
fn an_illegal_move_is_refused_with_its_cause() {
    let line = moves("d6 b8 e6 e8 f6 h8 f2");
    let mut position = line.into_iter().fold(Position::start(Variant::Ultimate), after);
    for (text, cause) in [("b8", "taken"), ("e5", "closed"), ("a1", "from g4 to i6")] {
        let error = position.play(text.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains(text) && error.contains(cause), "{error}");
    }
}

fn assert_same(position: &Position, model: &Model) {
    assert_eq!(position.mover(), model.mover, "{position}");
    assert_eq!(position.outcome(), model.outcome(), "{position}");
    assert_eq!(position.boards(), model.boards(), "{position}");
    assert_eq!(position.target(), model.target(), "{position}");
    assert_eq!(position.winning_line().is_some(), model.has_line(), "{position}");
    if let Some(line) = position.winning_line() {
        let winner = position.outcome().and_then(Outcome::winner);
        assert!(
            LINES.contains(&line) && line.iter().all(|&board| model.winners()[board] == winner)
        );
    }
    let legal = model.moves();
    let listed: Vec<_> = position.moves().iter().map(|mv| (mv.board(), mv.cell())).collect();
    assert_eq!(listed, legal, "{position}");
    for (board, cell) in (0..81).map(|index| (index / 9, index % 9)) {
        let (mv, mut next) = (naive::name(board, cell).parse::<Move>().unwrap(), *position);
        assert_eq!(position.mark(mv), model.cells[board][cell], "{position}: {mv}");
        let is_played = next.play(mv).is_ok();
        assert_eq!(is_played, legal.contains(&(board, cell)), "{position}: {mv}");
        assert_eq!(is_played, next != *position, "{position}: {mv}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_game_goes_as_in_the_naive_model(choices in prop::collection::vec(any::<Index>(), 81), counts: bool) {
        let tiebreak = if counts { Tiebreak::Count } else { Tiebreak::Draw };
        let mut position = Position::start(Variant::Ultimate).with_tiebreak(tiebreak);
        let mut model = Model::new(tiebreak);
        for choice in choices {
            if model.outcome().is_some() {
                break;
            }
            let &(board, cell) = choice.get(&model.moves());
            model.play(board, cell);
            position.play(naive::name(board, cell).parse().unwrap()).unwrap();
            assert_same(&position, &model);
            for text in [model.ultimattt(), model.uttt_ai()] {
                assert_same(&text.parse::<Position>().unwrap().with_tiebreak(tiebreak), &model);
            }
        }
        prop_assert!(position.outcome().is_some());
    }
}

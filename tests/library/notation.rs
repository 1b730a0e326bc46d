//! Reading and writing moves and positions.

use std::collections::HashSet;

use ninefold::game::{Move, Position, Variant};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::games::{after, moves, random_game, rows};
use crate::{naive, seeded};

fn read(text: &str) -> Position {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn the_known_positions_read_alike_in_every_notation() {
    for row in rows(include_str!("../data/notations.tsv")) {
        let &[line, fen, ultimattt, uttt_ai, result, legal] = row.as_slice() else {
            panic!("{row:?}")
        };
        let played = moves(line).into_iter().fold(Position::start(Variant::Ultimate), after);
        assert_eq!(played.to_string(), fen);
        assert_eq!(read(fen), played);
        for position in [fen, ultimattt, uttt_ai].map(read) {
            let mut names: Vec<_> = position.moves().iter().map(Move::to_string).collect();
            names.sort();
            assert_eq!(names.join(" "), legal);
            assert_eq!(position.outcome().map_or("none".into(), |end| end.to_string()), result);
            assert_eq!(
                position.to_string().rsplit_once(' ').unwrap().0,
                fen.rsplit_once(' ').unwrap().0
            );
            assert_eq!(read(&position.to_string()), position);
        }
    }
}

#[test]
fn every_move_reads_in_both_cases_and_as_ultimattt_writes_it() {
    for (board, cell) in (0..81).map(|index| (index / 9, index % 9)) {
        let name = naive::name(board, cell);
        let letters = String::from_iter([board, cell].map(|place| (b'a' + place as u8) as char));
        for text in [name.to_uppercase(), letters.to_uppercase(), name.clone(), letters] {
            let mv: Move = text.parse().unwrap();
            assert_eq!((mv.board(), mv.cell(), mv.to_string()), (board, cell, name.clone()));
            assert_eq!(Move::new(mv.column(), mv.row()), Some(mv));
        }
    }
    for text in ["", "e", "e0", "j1", "e55", "5e", "é"] {
        assert!(text.parse::<Move>().unwrap_err().to_string().contains("not a move"), "{text}");
    }
    assert!("44".parse::<Move>().unwrap_err().to_string().contains("two digits"));
}

#[test]
fn a_fen_may_vary_in_case_spacing_and_its_move_number() {
    for (text, fen) in [
        ("9/9/9/9/4X4/9/9/9/9  O\tE5", "9/9/9/9/4x4/9/9/9/9 o 1 e5"),
        ("9/9/9/9/9/9/9/9/9 x 0000", "9/9/9/9/9/9/9/9/9 x 1 0000"),
        ("9/9/9/9/3ox4/9/9/9/9 x d5", "9/9/9/9/3ox4/9/9/9/9 x 2 d5"),
        ("3 3 3 3/1X1/3 o 1", "3/1x1/3 o 1"),
        ("o2/1x1/3 x", "o2/1x1/3 x 2"),
    ] {
        assert_eq!(read(text).to_string(), fen);
    }
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    let empty = ["........."; 9].join("/");
    for (text, cause) in [
        ("", "empty"),
        ("9/9/9/9/9/9/9/9 x 1 0000", "8 rows"),
        ("9/9/9/9/8/9/9/9/9 x 1 0000", "8 cells"),
        ("9/9/9/9/9x/9/9/9/9 x 1 0000", "10 cells"),
        ("9/9/9/9/4q4/9/9/9/9 x 1 0000", "'q'"),
        ("9/9/9/9/9/9/9/9/9", "side to move"),
        ("9/9/9/9/9/9/9/9/9 w 1 0000", "'w'"),
        ("9/9/9/9/9/9/9/9/9 x 1", "last move"),
        ("9/9/9/9/9/9/9/9/9 x 99999999999 0000", "move number"),
        ("9/9/9/9/9/9/9/9/9 x 1 0000 e5", "unexpected 'e5'"),
        ("9/9/9/9/4x4/9/9/9/9 o 1 d5", "last move 'd5'"),
        ("9/9/9/9/3ox4/9/9/9/9 x 2 e5", "last move 'e5'"),
        ("xxx6/ooo6/9/9/9/9/9/9/9 x 4 0000", "both sides hold a line in the board from a7 to c9"),
        ("xxxxxxxxx/9/9/ooooooooo/9/9/9/9/9 x 10 0000", "big grid"),
        ("xxx/ooo/3 x 4", "both sides"),
        ("xx1/3/3 o 1", "counts"),
        ("xxx/oo1/o2 x 4", "after a line"),
        (&"0".repeat(92), "92 digits"),
        (&format!("3{}190", "0".repeat(89)), "'3'"),
        (&format!("X;........;{empty}"), "8 boards"),
        (&format!("X;@@.......;{empty}"), "2 targets"),
        (&format!("X;....@....;{empty}"), "sends the mover to board 4"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn exactly_the_reachable_classic_positions_are_read() {
    let mut readable = HashSet::new();
    for number in 0..3_usize.pow(9) {
        let cell = |place: u32| ['1', 'x', 'o'][number / 3_usize.pow(place) % 3];
        let rows =
            [0, 3, 6].map(|first| (first..first + 3).map(cell).collect::<String>()).join("/");
        let positions = ["x", "o"].map(|side| format!("{rows} {side}").parse::<Position>());
        readable.extend(positions.iter().flatten().map(Position::to_string));
    }
    assert_eq!(readable.len(), 5478);
    assert_eq!(
        readable,
        crate::policy::classic_positions().iter().map(Position::to_string).collect()
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_fen_reads_back_as_it_was_written(seed: u64, variant in select(&[Variant::Ultimate, Variant::Classic][..])) {
        for position in random_game(variant, seed) {
            let copy = read(&position.to_string()).with_tiebreak(position.tiebreak());
            prop_assert_eq!(copy.to_string(), position.to_string());
            prop_assert_eq!((copy.moves(), copy.outcome()), (position.moves(), position.outcome()));
            prop_assert!(!copy.is_composed());
        }
    }

    #[test]
    fn a_damaged_position_is_refused_or_reads_as_a_sound_one(
        edits in prop::collection::vec((any::<Index>(), "[xoXO0-9/;@#. a-jé-]{0,2}"), 20),
    ) {
        for row in rows(include_str!("../data/notations.tsv")) {
            for (text, (place, patch)) in row[1..4].iter().cycle().zip(&edits) {
                let (mut text, at) = (text.to_string(), place.index(text.len()));
                text.replace_range(at..=at, patch);
                if let Ok(position) = text.parse::<Position>() {
                    prop_assert_eq!(read(&position.to_string()), position);
                    prop_assert_eq!(position.moves().is_empty(), position.outcome().is_some());
                }
            }
        }
    }
}

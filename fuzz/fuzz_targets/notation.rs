//! Positions, moves, game text and PGN: whatever is read must be written and read back alike.

#![no_main]

use ninefold::game::{Move, Position, Tiebreak, Variant};
use ninefold::notation::{Game, Notation, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(mv) = text.parse::<Move>() {
        assert_eq!(mv.to_string().parse(), Ok(mv));
    }
    if let Ok(position) = text.parse::<Position>() {
        assert_eq!(position.to_string().parse(), Ok(position));
        assert_eq!(position.canonical().0.moves().len(), position.moves().len());
    }
    for (notation, variant) in [
        (Notation::A1, Variant::Ultimate),
        (Notation::RowCol, Variant::Classic),
        (Notation::Index, Variant::Ultimate),
        (Notation::BoardCell, Variant::Ultimate),
    ] {
        match read(text, notation, variant, Tiebreak::Count) {
            Ok(game) => check_round_trip(&game),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});

fn check_round_trip(game: &Game) {
    assert_eq!(game.check(), Ok(()));
    let pgn = game.to_pgn();
    let back: Game = pgn.parse().unwrap_or_else(|error| panic!("{error}: {pgn}"));
    assert_eq!((back.start.key(), &back.moves), (game.start.key(), &game.moves));
    assert_eq!(back.branches(), game.branches());
    assert_eq!(back.to_pgn(), pgn);
}

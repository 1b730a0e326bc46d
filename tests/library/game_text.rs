//! `ninefold::notation`: games from text, and PGN.

use ninefold::game::{Move, Outcome, Player, Position, Tiebreak, Variant};
use ninefold::notation::{Error, Game, Notation, Warning, read};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const AFTER_C8: &str = "9/2x6/9/3o5/4x4/9/9/9/9 o 2 c8";

fn random_game(variant: Variant, seed: u64) -> Game {
    let (mut rng, mut position) = (ChaCha8Rng::seed_from_u64(seed), Position::start(variant));
    let next =
        || position.moves().choose(&mut rng).copied().inspect(|&mv| position.play(mv).unwrap());
    Game::new(Position::start(variant), std::iter::from_fn(next).collect())
}

#[test]
fn every_form_gives_the_same_position() {
    let digits = format!("000001{}200010000{}000000000250", "0".repeat(30), "0".repeat(36));
    for text in [
        "e5 d6 c8",
        "e5\r\nd6\rc8",
        "1. e5 d6 2. c8 (b8 e6)",
        "1. e5 (1. d4) 1... d6 2. c8!? $3*",
        "[FEN \"9/9/9/3o5/4x4/9/9/9/9 x 2 d6\"]\n\n1. c8 *",
        "https://uttt.ai/init?actions=x40o36x5",
        "https://uttt.ai/init/?actions=x40o36x5",
        "<www.uttt.ai/init?actions=X40O36&lang=en> moves c8",
        &format!("https://uttt.ai/init?state={digits}"),
        &format!("evaluatedState{{{digits} 100 0.1}} evaluatedActions{{2 45 60 0.2,2 46 40 0.0}}"),
        &format!("{AFTER_C8} bm g5; c1 \"two moves; or # three\"; # a note"),
        &format!("{AFTER_C8} id one"),
    ] {
        let game: Game = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((game.end().to_string(), game.warnings), (AFTER_C8.into(), vec![]), "{text}");
    }
}

#[test]
fn moves_are_never_dropped_in_silence() {
    for (text, cause) in [
        (format!("{AFTER_C8} g5 a4;"), "unexpected 'g5'"),
        (format!("{AFTER_C8};g5;a4"), "is not a last move"),
        (format!("{AFTER_C8};moves g5"), "is not a last move"),
        (format!("{AFTER_C8} mvoes g5"), "unexpected 'mvoes'"),
        ("https://uttt.ai/init?actions=x40x36".into(), "by x and o in turn"),
        ("https://uttt.ai/init?actions=x81".into(), "by x and o in turn"),
        ("https://uttt.ai/init?actions=x40o0".into(), "move 2: illegal"),
        ("[Event \"a\"] 1. e5 * [Event \"b\"] 1. e5 *".into(), "more than one game"),
        ("e5 {d6".into(), "never closed"),
    ] {
        let error = text.parse::<Game>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_numeric_game_reads_in_its_own_notation_which_a_refusal_names() {
    type Write = fn(&Move) -> String;
    let notations: [(Notation, Write); 3] = [
        (Notation::RowCol, |mv| format!("{} {}\n", 8 - mv.row(), mv.column())),
        (Notation::Index, |mv| format!("{},", 9 * mv.board() + mv.cell())),
        (Notation::BoardCell, |mv| format!("{}.{} ", mv.board() + 1, mv.cell() + 1)),
    ];
    for game in (0..20).map(|seed| random_game(Variant::Ultimate, seed)) {
        for (notation, write) in notations {
            let text: String = game.moves.iter().map(write).collect();
            assert_eq!(read(&text, notation, Variant::Ultimate, Tiebreak::Draw).unwrap(), game);
            let error = text.parse::<Game>().unwrap_err();
            assert!(
                matches!(error, Error::WrongNotation { fits, .. } if fits == [notation]),
                "{text}"
            );
        }
    }
    let classic = |text, notation| read(text, notation, Variant::Classic, Tiebreak::Draw);
    assert_eq!(classic("4 0", Notation::Index), classic("b2 a3", Notation::A1));
    assert!(matches!(classic("3 3", Notation::RowCol), Err(Error::NotInNotation(1, ..))));
}

#[test]
fn stated_board_results_are_checked_against_the_cells() {
    for row in include_str!("../data/notations.tsv").lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let (ultimattt, digits) = (cells[2], cells[3]);
        let warnings = |text: &str| text.parse::<Game>().unwrap().warnings;
        assert_eq!([warnings(ultimattt), warnings(digits)], [[]; 2], "{row}");
        assert_eq!(
            warnings(&format!("{}333333333{}", &digits[..81], &digits[90..])),
            [Warning::BoardResults]
        );
        assert_eq!(
            warnings(&format!("{}#########{}", &ultimattt[..2], &ultimattt[11..])),
            [Warning::BoardResults]
        );
    }
}

#[test]
fn pgn_reads_back_to_the_same_game() {
    for seed in 0..40 {
        let whole = random_game([Variant::Ultimate, Variant::Classic][seed % 2], seed as u64);
        let start = whole
            .positions()
            .nth(seed % 5)
            .unwrap()
            .with_tiebreak([Tiebreak::Draw, Tiebreak::Count][seed / 20]);
        let mut game = Game::new(start, whole.moves[seed % 5..whole.moves.len() - 1].to_vec());
        game.result = [None, Some(Outcome::OWins), Some(Outcome::Draw)][seed % 3];
        game.tags = vec![("X".into(), r#"a "b"] \"#.into()), ("Note".into(), "\u{1b}\n".into())];
        let pgn = game.to_pgn();
        assert!(pgn.lines().all(|line| line.starts_with('[') || line.len() < 80), "{pgn}");
        let back: Game = pgn.parse().unwrap();
        assert_eq!(
            (back.start.to_string(), back.start.tiebreak()),
            (start.to_string(), start.tiebreak())
        );
        assert_eq!((&back.moves, back.result), (&game.moves, game.result));
        assert_eq!(
            (back.name(Player::X), back.tag("Note")),
            (game.name(Player::X), Some(r"\u{1b}\n"))
        );
        assert_eq!((back.to_pgn(), back.warnings), (pgn, vec![]));
    }
}

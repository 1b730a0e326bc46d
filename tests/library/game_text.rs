//! `ninefold::notation`: games from text, and PGN.

use ninefold::game::{Outcome, Player, Position, Tiebreak, Variant};
use ninefold::notation::{Annotation, Error, Game, Notation, Variation, Warning, read};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::games;

const AFTER_C8: &str = "9/2x6/9/3o5/4x4/9/9/9/9 o 2 c8";

fn random_game(variant: Variant, seed: u64) -> Game {
    let moves = games::random_game(variant, seed).into_iter().filter_map(|now| now.last_move());
    Game::new(Position::start(variant), moves.collect())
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
        ("https://example.org/a/b".into(), "is a web address"),
        (format!("1. e5 {}", "(1. e5 ".repeat(200)), "nested too deeply"),
        ("e5 {d6".into(), "never closed"),
    ] {
        let error = text.parse::<Game>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_numeric_game_reads_in_its_own_notation_which_a_refusal_names() {
    for game in (0..20).map(|seed| random_game(Variant::Ultimate, seed)) {
        for notation in [Notation::RowCol, Notation::Index, Notation::BoardCell] {
            let text: String =
                game.moves.iter().map(|&mv| notation.write(mv, Variant::Ultimate) + "\n").collect();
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
        let digits = format!("{}333333333{}", &digits[..81], &digits[90..]);
        let ultimattt = format!("{}#########{}", &ultimattt[..2], &ultimattt[11..]);
        assert_eq!([warnings(&ultimattt), warnings(&digits)], [[Warning::BoardResults]; 2]);
    }
}

#[test]
fn pgn_reads_back_to_the_same_game() {
    for seed in 0..40 {
        let whole = random_game([Variant::Ultimate, Variant::Classic][seed % 2], seed as u64);
        let tiebreak = [Tiebreak::Draw, Tiebreak::Count][seed / 20];
        let start = whole.positions().nth(seed % 5).unwrap().with_tiebreak(tiebreak);
        let mut game = Game::new(start, whole.moves[seed % 5..whole.moves.len() - 1].to_vec());
        game.result = [None, Some(Outcome::OWins), Some(Outcome::Draw)][seed % 3];
        game.tags = vec![("X".into(), r#"a "b"] \"#.into()), ("Note".into(), "\u{1b}\n".into())];
        let pgn = game.to_pgn();
        assert!(pgn.lines().all(|line| line.starts_with('[') || line.len() < 80), "{pgn}");
        let back: Game = pgn.parse().unwrap();
        assert_eq!(back.start.to_string(), start.to_string());
        assert_eq!(back.start.tiebreak(), start.tiebreak());
        assert_eq!((&back.moves, back.result), (&game.moves, game.result));
        assert_eq!(back.name(Player::X), game.name(Player::X));
        assert_eq!(back.tag("Note"), Some(r"\u{1b}\n"));
        assert_eq!((back.to_pgn(), back.warnings), (pgn, vec![]));
    }
}

#[test]
fn a_repertoire_keeps_its_tags_comments_glyphs_and_variations() {
    let text = "[Zeta \"z\"]\n[Tiebreak \"count\"]\n[Annotator \"a\"]\n\n{Before.} 1. e5! {The\ncentre.} d6 \
        (1... e6?! 2. e9 ; a } brace\n(2. d9 a8) (2. f9 (2. f8))) 2. a9 $14 c7 *";
    let pgn = text.parse::<Game>().unwrap().to_pgn();
    let tags: Vec<&str> =
        pgn.lines().filter_map(|line| line.strip_prefix('[')?.split(' ').next()).collect();
    assert_eq!(tags[6..], ["Result", "Annotator", "PlyCount", "Tiebreak", "Variant", "Zeta"]);
    assert_eq!(
        pgn.split_once("\n\n").unwrap().1,
        "{Before.} 1. e5 $1 {The centre.} 1... d6 (1... e6 $6 2. e9 ; a } brace\n(2. d9 a8) (2. f9) (2. f8)) 2. a9 $14 c7 *\n\n"
    );
    let plain: Game = "e5 d6 c8 (b8 e6) g5".parse().unwrap();
    assert_eq!(format!("{:?}", plain.branches()), "[(2, [e5, d6, b8, e6])]");
}

#[test]
fn an_unplayable_variation_is_kept_as_a_comment() {
    for variation in ["1. d4 a9", "1... d6", "a good start"] {
        let game: Game = format!("[Event \"x\"] 1. e5 ({variation}) d6 *").parse().unwrap();
        assert_eq!(game.annotations[0].comment, format!("({variation})"));
        assert_eq!((game.moves.len(), game.branches()), (2, vec![]));
        assert_eq!(game.warnings, [Warning::Variation]);
    }
}

fn random_line(mut position: Position, depth: u32, rng: &mut ChaCha8Rng) -> Variation {
    let comments = ["", "", "", "% é", "a { b", "} (c) [Event \"x\"]", "1-0 ; # // \"x\""];
    let mut line =
        Variation { comment: (*comments.choose(rng).unwrap()).into(), ..Variation::default() };
    for index in 0..rng.random_range(1..8) {
        let Some(&mv) = position.moves().choose(rng) else { break };
        let variations = if index > 0 { rng.random_range(0..=depth) } else { 0 };
        let annotation = Annotation {
            glyphs: (0..rng.random_range(0..3)).map(|_| rng.random()).collect(),
            comment: (*comments.choose(rng).unwrap()).into(),
            variations: (0..variations).map(|_| random_line(position, depth - 1, rng)).collect(),
        };
        if annotation != Annotation::default() {
            line.annotations.resize_with(index, Annotation::default);
            line.annotations.push(annotation);
        }
        line.moves.push(mv);
        position.play(mv).unwrap();
    }
    line
}

#[test]
fn a_tree_reads_back_from_pgn() {
    for seed in 0..60 {
        let start = Position::start([Variant::Ultimate, Variant::Classic][seed % 2]);
        let line = random_line(start, 2, &mut ChaCha8Rng::seed_from_u64(seed as u64));
        let mut game = Game::new(start, line.moves);
        (game.comment, game.annotations) = (line.comment, line.annotations);
        assert_eq!(game.check(), Ok(()));
        let back: Game = game.to_pgn().parse().unwrap();
        assert_eq!((back.comment, back.moves), (game.comment, game.moves));
        assert_eq!(back.annotations, game.annotations);
    }
}

#[test]
fn a_result_chooses_an_unstated_tiebreak_and_is_checked_against_a_stated_one() {
    let epd: Game = format!("{AFTER_C8} id one; tiebreak count;").parse().unwrap();
    assert_eq!(epd.start.stated_tiebreak(), Some(Tiebreak::Count));
    let mut games = (0..).map(|seed| random_game(Variant::Ultimate, seed));
    let outcomes = |game: &Game| {
        [Tiebreak::Draw, Tiebreak::Count].map(|rule| game.end().with_tiebreak(rule).outcome())
    };
    let game =
        games.find(|game| outcomes(game) == [Some(Outcome::Draw), Some(Outcome::XWins)]).unwrap();
    for (tag, result, tiebreak, warnings) in [
        ("", "1-0", Some(Tiebreak::Count), vec![]),
        ("", "1/2-1/2", Some(Tiebreak::Draw), vec![]),
        ("", "*", None, vec![]),
        ("", "0-1", None, vec![Warning::Result]),
        ("[Tiebreak \"draw\"]", "1-0", Some(Tiebreak::Draw), vec![Warning::Result]),
        ("[Tie-break \"count\"]", "1/2-1/2", Some(Tiebreak::Count), vec![Warning::Result]),
    ] {
        let read: Game = format!("{tag} {:?} {result}", game.moves).parse().unwrap();
        assert_eq!(read.start.stated_tiebreak(), tiebreak, "{tag} {result}");
        assert_eq!(read.warnings, warnings, "{tag} {result}");
        assert_eq!(read.to_pgn().parse::<Game>().unwrap().warnings, []);
    }
}

//! `ninefold::reader`: users' files, in every form.

use std::io::{self, BufReader, Cursor, Read};

use ninefold::engine::{Limits, Options};
use ninefold::game::{Outcome, Player, Tiebreak, Variant};
use ninefold::notation::Notation;
use ninefold::reader::{self, Entry, Format, Reader, Record, Settings};
use proptest::prelude::*;
use serde_json::Value;

const MOVES: &str = "d6 b8 e6 e8 f6 h8 f2";
const FEN: &str = "9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2";
const ULTIMATTT: &str = "O;....X@...;....O..../....O..../....O..../........./XXX....../........./........./.....X.../.........";
const AFTER_E5: &str = "9/9/9/9/4x4/9/9/9/9 o 1 e5";

/// After `e5 d6 c8 g5 a4`.
const AFTER_A4: &str = "9/2x6/9/3o5/4x1o2/x8/9/9/9 o 3 a4";

fn reader(bytes: impl Into<Vec<u8>>) -> Reader<'static> {
    reader_as(Format::Auto, Notation::A1, bytes)
}

fn reader_as(format: Format, notation: Notation, bytes: impl Into<Vec<u8>>) -> Reader<'static> {
    let mut settings = Settings::default();
    (settings.format, settings.notation) = (format, notation);
    Reader::new(Cursor::new(bytes.into()), &settings).unwrap()
}

/// Each entry's last position, or its line and error.
fn ends(reader: Reader) -> Vec<String> {
    let describe = |entry: Entry| match entry.record {
        Ok(record) => record.game.end().to_string(),
        Err(error) => format!("{}: {error}", entry.line),
    };
    reader.map(|entry| describe(entry.unwrap())).collect()
}

fn read(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    ends(reader(bytes))
}

/// Checks each entry against its last position, or against a part of its error.
#[track_caller]
fn assert_entries(found: &[String], expected: &[Result<&str, &str>]) {
    let fits = |(entry, expected): (&String, &Result<&str, &str>)| {
        expected.map_or_else(|cause| entry.contains(cause), |fen| entry == fen)
    };
    let agrees = found.len() == expected.len() && found.iter().zip(expected).all(fits);
    assert!(agrees, "{found:?} is not {expected:?}");
}

fn warnings(mut reader: Reader) -> String {
    let records = reader.by_ref().flat_map(|entry| entry.unwrap().record);
    let all: Vec<_> = records.flat_map(|record| record.warnings).collect();
    all.into_iter().chain(reader.last_warning()).map(|warning| warning.to_string()).collect()
}

fn names(record: &Record) -> [Option<&str>; 2] {
    [Player::X, Player::O].map(|side| record.game.name(side))
}

fn ids(text: &str) -> Vec<Value> {
    reader(text).map(|entry| entry.unwrap().id.unwrap_or_default()).collect()
}

fn records(bytes: impl Into<Vec<u8>>) -> Vec<Record> {
    reader(bytes).map(|entry| entry.unwrap().record.unwrap()).collect()
}

#[test]
fn a_line_may_be_written_in_many_ways() {
    for line in [
        MOVES,
        FEN,
        ULTIMATTT,
        &FEN.to_uppercase(),
        &format!("\"{FEN}\""),
        &format!("'{MOVES}',"),
        &format!("“{MOVES}”"),
        &format!("position fen {FEN} moves"),
        &format!("{ULTIMATTT} # a note"),
        &format!("{FEN} 1/2-1/2"),
        &format!("startpos moves {MOVES} *"),
        &format!("moves {MOVES} p1win"),
        "9/9/9/3x5/9/9/9/9/9 o 1 d6 moves 1... b8 2. e6 e8 moves f6 h8 f2",
        "1. D6 B8 2. E6 E8 3. F6! H8?? 4. F2 1-0",
        "1.d6,b8,2.e6,e8,3.f6,h8,4.f2,½-½",
        "d6,b8,e6,e8,f6,h8,f2,1/2-1/2",
        r#"["1.", "d6", "b8", "2.", "e6", "e8", "f6", "h8", "f2", "1-0"]"#,
        "d6;b8;e6;e8;f6;h8;f2;;",
        "ea ae eb be ec ce hf",
        "HTTPS://WWW.UTTT.AI/?actions=x36o4x37o13x38o22x68",
        "['d6', 'b8', 'e6', 'e8', 'f6', 'h8', 'f2']",
        r#"["d6", "b8", "e6", "e8", "f6", "h8", "f2"]"#,
        r#"{"Moves": ["d6", "b8", "e6", "e8", "f6", "h8", "f2"], "position": null},"#,
        r#"{"position": "startpos moves d6 b8", "moves": "e6,e8,f6,h8,f2"}"#,
        &format!(r#"{{"fen": "{FEN}", "moves": "{MOVES}"}}"#),
        &format!(r#""{{""fen"": ""{FEN}""}}""#),
    ] {
        assert_eq!(read(line), [FEN], "{line}");
    }
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    for file in [
        format!("\u{FEFF}# notes\r\n\r\ne5\r\n  \r\n#d4\r\n{MOVES}\r\n\u{FEFF}// end"),
        format!("e5\r{MOVES}\r"),
        format!("```csv\nmoves,nodes,hash\ne5,1.2E+03,2.0\n{MOVES},,\n```"),
        format!(r#"[{{"moves": "e5"}}, {{"id": "],\"{{", "position": "{FEN}"}}]"#),
        format!(r#"["e5", "{FEN}"]"#),
        format!("[\n  {{\n    \"moves\": [\n      \"e5\"\n    ]\n  }},\n  \"{MOVES}\",\n]\n"),
        format!("{{\n  \"moves\": \"e5\"\n}}\n{{\n  \"fen\": \"{FEN}\"\n}}"),
        "[\"e5\"]\n[[\"d6\", \"b8\", \"e6\", \"e8\", \"f6\", \"h8\", \"f2\"]]".into(),
        "{\"id\": 1,\n \"moves\": \"e5\"}\n{\"moves\": [\n\"d6 b8 e6\",\n\"e8 f6 h8 f2\"]},".into(),
        "1. e5\n1. d6 b8\n2. e6 e8 # a note\n3. f6 h8\n4. f2\n1-0".into(),
        "1. e5 *\n1. d6\n1... b8 2. e6\ne8 3. f6\n3. … h8 4.f2\n".into(),
        format!("Moves\ne5\n{}", MOVES.replace(' ', ",")),
        format!("id,moves\n#1,e5\n2,{}", MOVES.replace(' ', ",")),
        format!(
            "sep=;\nMy puzzles;;\n;;\nID; Position ;Note\n1;e5;\"a\nb\"\n;;\n2; \"{ULTIMATTT}\";\n"
        ),
        format!(
            "hash,moves,AI\n123456789,e5,yes\n# a note, and more\n#a note, and more\n7,{MOVES},no"
        ),
        format!("fen\tlevel\tmoves\n\thard\te5\n{FEN}\teasy\t\n"),
        format!("fen,skill,moves\n,forks,e5\n{FEN},sending,\n"),
        format!("#,fen\n1,{AFTER_E5}\nfen,id\n{FEN},position\n"),
        format!("| game | moves |\n|---|:-:|\n| 1 | e5 |\n| 2 | {MOVES} |"),
    ] {
        assert_eq!(read(file.as_str()), [AFTER_E5, FEN], "{file}");
        let text = format!("\u{FEFF}{}", file.trim_start_matches('\u{FEFF}'));
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let by_byte = Reader::new(BufReader::with_capacity(1, &bytes[..]), &Settings::default());
        assert_eq!(ends(by_byte.unwrap()), [AFTER_E5, FEN], "UTF-16: {file}");
    }
}

#[test]
fn a_bad_entry_names_its_cause_and_costs_only_itself() {
    for (bad, cause) in [
        ("e5 a1", "move 2: illegal move 'a1'"),
        ("44 40", "two digits"),
        ("hello", "'hello' is not a move"),
        ("fen", "the position is empty"),
        ("https://uttt.ai/init", "is not state= and 93 digits, or actions="),
        ("1-0", "neither a position"),
        (r#""[A ""a""] * [A ""éééé""] *""#, "more than one game"),
        ("2. b8 e8", "numbered from 2"),
        ("1...d6", "start with one of O's"),
        (r#"["e5", "d66", "b8"]"#, "'d66' is not a move"),
        (r#"{"game": 1, "fen": "e5", "move": ["d6"]}"#, "unknown key 'move'"),
        (r#"{"format": 1, "movs": "e5"}"#, "unknown key 'format'"),
        ("9/9/9/9 x 1 0000", "4 rows"),
        (r#"{"postion": "e5"}"#, "unknown key 'postion': did you mean 'position'?"),
        (r#"{"moves": "e5", "node": null}"#, "did you mean 'nodes'?"),
        (r#"{"moves": "e5", "Moves": "d4"}"#, "'moves' is given twice"),
        (r#"{"moves": "e5", "nodes": -1}"#, "nodes cannot be '-1'"),
        (r#"{"moves": "e5", "multipv": 0}"#, "MultiPV cannot be '0'"),
        (r#"{"position": "3/3/3 x", "game": "ultimate"}"#, "the position is classic"),
        (r#"{"moves": "e5", "nodes": "1.000"}"#, "nodes cannot be '1.000'"),
        (r#"{"moves": [{"cell": "e5"}]}"#, "moves cannot be"),
        (r#"{"position": {"board": "e5"}, "moves": "d6"}"#, "unknown key 'board'"),
        (r#"{"id": 1}"#, "neither a position"),
        (r#"{"moves": "e5"#, "invalid JSON"),
        (r#"["e5", "d"#, "never closed"),
        ("{", "never closed"),
        (r#"{"moves": ["e5","#, "cut short"),
        ("[{}]", "item 1 of the array"),
        (&"e5 ".repeat(700_000), "longer than 1 MiB"),
        (&format!("[\"{}\"]", "e5 ".repeat(700_000)), "longer than 1 MiB"),
    ] {
        let found = read(format!("e5\n{bad}\n{{\"fen\": \"{FEN}\"}}\n44"));
        assert_eq!(found.len(), 4, "{cause}: {found:?}");
        assert!(found[1].starts_with("2: ") && found[1].contains(cause), "{}", found[1]);
        assert_eq!([&found[0], &found[2], &found[3][..2]], [AFTER_E5, FEN, "4:"]);
    }
}

#[test]
fn the_rest_of_a_game_that_is_too_long_is_skipped() {
    let long = format!("[Event \"a\"]\n\n1. e5\n{}*\n", "(1. a1 {\n[%eval 0.1]})\n".repeat(70_000));
    for gap in ["", "\n"] {
        let found = read(format!("{long}{gap}[Event \"b\"]\n\n1. e5 *\n"));
        assert_eq!(found, ["1: the game is longer than 1 MiB", AFTER_E5]);
    }
}

#[test]
fn a_line_continues_a_numbered_game_only_at_the_next_number() {
    let found = read("1. e5\n2. b8 e8\n1. e5 1-0\n1... d6\n1. e5\ne5\n1. e5\n1... e5");
    let causes =
        ["2: the moves are numbered from 2", "4: the moves start with one of O's", "7: move 2"];
    assert!(
        [1, 3, 6].into_iter().zip(causes).all(|(at, cause)| found[at].starts_with(cause)),
        "{found:?}"
    );
    assert!([0, 2, 4, 5].into_iter().all(|at| found[at] == AFTER_E5), "{found:?}");
    assert_eq!(read("1. d6 b8 2. e6 e8 3. f6\nh8 4.\nf2"), [FEN]);
    assert_eq!(read("1. d6 b8 2. e6 e8 3. f6 h8 4.\nf2 1-0"), [FEN]);
    assert_eq!(records("1. e5\n0-1")[0].game.result, Some(Outcome::OWins));
}

#[test]
fn only_a_header_makes_a_title_of_the_lines_above_it() {
    assert!(matches!(&read("oops\nworse\ne5\nid,fen")[..], [_, _, good, _] if good == AFTER_E5));
}

#[test]
fn a_broken_row_costs_only_itself() {
    let found = read(format!("moves,id\ne5,d6,1\n\"e5,2\n{MOVES},3\n"));
    assert!(found[0].starts_with("2: the row has 3 cells"), "{found:?}");
    assert_eq!(found[1..], ["3: a quote is never closed", FEN]);
    assert!(read("id,moves\nTotal,")[0].contains("neither a position"));
}

#[test]
fn no_bad_row_is_lost_or_taken_for_the_empty_board() {
    for (table, cause) in [
        ("id,kind,position\n1,moves,e55\n2,moves,e5", "'e55' is not a move"),
        ("id,moves\n1,#N/A\n2,e5", "moves cannot be '#N/A'"),
        ("moves,id\n#REF!,1\ne5,2", "moves cannot be '#REF!'"),
        ("id,moves\n#1,e5 e5\n#2,e5", "the cell is taken"),
        ("moves,note\nd6,\"6 inch\ne5,\"fine\"", "a quote is never closed"),
        ("moves,result\ne5,d6\ne5,1-0", "result cannot be 'd6'"),
    ] {
        assert_entries(&read(table), &[Err(cause), Ok(AFTER_E5)]);
    }
}

#[test]
fn an_array_on_one_line_may_be_of_any_length() {
    let item = format!("{{\"id\": \"{}\", \"moves\": \"e5\"}}", "é".repeat(500));
    assert_eq!(read(format!("[{}]", vec![item; 3000].join(","))), vec![AFTER_E5; 3000]);
}

#[test]
fn a_journal_sets_the_rules_and_names_the_players() {
    let games = records(
        r#"{"format":1,"game":"ultimate","tiebreak":"count","engines":[]}
{"game":0,"x":"a","o":"b","fen":"9/9/9/9/9/9/9/9/9 x 1 0000","moves":["e5"],"result":"p1win","reason":"time","more":1}
{"format":1,"game":"classic","tiebreak":"draw"}
b2"#,
    );
    assert_eq!(games[0].game.start.tiebreak(), Tiebreak::Count);
    assert_eq!(names(&games[0]), [Some("a"), Some("b")]);
    assert_eq!(games[0].game.result, Some(Outcome::XWins));
    assert_eq!(games[1].game.start.variant(), Variant::Classic);
}

#[test]
fn an_entry_has_its_own_options_and_limits() {
    let both = records("{\"moves\":\"e5\",\"nodes\":1e3,\"MultiPV\":2,\"tiebreak\":\"count\"}\ne5");
    let [own, plain] = [0, 1].map(|entry| both[entry].options(&Options::default()));
    assert_eq!((&both[0].limits, own.multi_pv), (&Limits::default().nodes(1000), 2));
    assert_eq!(both[0].game.start.tiebreak(), Tiebreak::Count);
    assert_eq!((&both[1].limits, plain), (&Limits::default(), Options::default()));
    assert_eq!(records("fen,nodes,bestmove\ne5,7,d4")[0].limits, Limits::default());
}

#[test]
fn a_file_of_another_kind_is_refused_as_a_whole() {
    for (file, cause) in [
        ("{\"format\":2}\ne5", "format '2'"),
        ("PK\x03\x04\ne5", "save it as CSV"),
        ("{\"format\":1,\"tune\":{},\"match\":{}}\n{\"game\":0}", "a tuning run"),
        ("{\"kind\":\"ninefold-selfplay\",\"format\":2}\n", "format 2"),
    ] {
        let entries = Reader::new(file.as_bytes(), &Settings::default())
            .map_or_else(|error| vec![Err(error)], Iterator::collect);
        assert!(
            matches!(&entries[..], [Err(error)] if error.to_string().contains(cause)),
            "{file}"
        );
    }
}

#[test]
fn pgn_is_read_as_other_harnesses_write_it() {
    let cutegames = "[Event \"*\"]\n[white \"a \"b\" c\"]\n[black \"d\"]\n[Result \"0-1\"]\n[FEN \"startpos\"]\n\
        [Adjudicated \"Out of time\"]\n[PlyCount \"1\"]\n\n1. e5 0-1\n\n\n";
    // motors numbers from 1 whoever starts, and puts the result of a game of no moves on its `%` line.
    let motors = |fen: &str, moves: &str| {
        format!(
            "[X \"e\"]\n[O \"??\"]\n[FEN \"{fen}\"]\n[Variant \"From Position\"]\n\n% generated{moves} *"
        )
    };
    let file =
        [cutegames, &motors(AFTER_E5, "\n1. d6 c8\n2. g5 a4"), &motors(FEN, ""), "\n", cutegames]
            .concat();
    assert_eq!(read(file.as_str()), [AFTER_E5, AFTER_A4, FEN, AFTER_E5]);
    assert_eq!(ends(reader_as(Format::Pgn, Notation::A1, file.as_str())), read(file.as_str()));
    let games = records(file.as_str());
    assert_eq!(names(&games[0]), [Some("a \"b\" c"), Some("d")]);
    assert_eq!(games[0].game.result, Some(Outcome::OWins));
    assert_eq!(games[0].game.tag("Adjudicated"), Some("Out of time"));
    assert_eq!(names(&games[1]), [Some("e"), None]);
    assert_eq!(warnings(reader(file)), "");
}

#[test]
fn pgn_may_be_wrapped_anywhere() {
    let moves = "1. e5 { the centre , (not d4) } d6 2. c8 ( 2. b8 e6 ( 2... d6 ) ) 2... g5 $1 3. a4 * {over}";
    for width in 1..12 {
        let words: Vec<&str> = moves.split(' ').collect();
        let lines: Vec<String> = words.chunks(width).map(|line| line.join(" ") + "\n").collect();
        let tagged = format!("; notes\n\n[Event \"x\"]\n\n{}", lines.concat());
        assert_eq!(read(tagged.repeat(2)), [AFTER_A4; 2], "{tagged}");
        assert_eq!(
            ends(reader_as(Format::Pgn, Notation::A1, lines.concat().repeat(2))),
            [AFTER_A4; 2]
        );
    }
    for file in [
        "1. e5 {the\ncentre} d6 2. c8 (2. b8\ne6) g5 $1\n3. a4 *",
        "% notes\n{a game}\n[Event \"x\"] [Site \"y\"] 1. e5 d6 ; d4 is better\n2. c8 g5 3. a4",
        "1. e5 d6 ; best\n\n2. c8 g5\n# next\n3. a4",
        "1. e5\n2. d6\n3. c8 4. g5\n\n5. a4",
        "1.\ne5 d6 2.\nc8 g5\n3. a4",
    ] {
        assert_eq!(read(file), [AFTER_A4], "{file}");
    }
}

#[test]
fn a_broken_game_costs_only_itself() {
    let good = "[Event \"x\"]\n\n1. e5 *\n\n";
    for (bad, cause) in [
        ("[FEN \"9/9 x\"]\n\n1. e5 *", "2 rows"),
        ("[Event \"x\"]\n\n1. e5 e5\n2. d6 *", "the cell is taken"),
        ("[Event \"x]\n[Site \"y\"]\n\n1. e5 *", "the tag 'Event'"),
        ("[Event \"x\"]\n\n1. e5 {oops d6 *", "a comment is never closed"),
        ("[Event \"x\"]\n\n1. e5 (1. d4 *", "a variation is never closed"),
        ("[SetUp \"1\"]\n[Start \"3/1x1/3 o\"]\n\n1. a1 *", "there is no tag 'FEN'"),
        ("[Tiebreak \"most\"]\n\n1. e5 *", "Tiebreak most"),
    ] {
        let found = read(format!("{good}{bad}\n\n{good}"));
        assert_entries(&found, &[Ok(AFTER_E5), Err(cause), Ok(AFTER_E5)]);
        assert!(found[1].starts_with("5: "), "{found:?}");
    }
    assert_eq!(read("e5 {oops\ne5\ne5 {fine}")[1..], [AFTER_E5; 2]);
    assert!(warnings(reader("[PlyCount \"5\"]\n1. e5 d6")).contains("cut short"));
}

#[test]
fn an_id_comes_from_epd_a_tag_a_commented_header_or_a_saved_game() {
    let epd = format!("{AFTER_A4} bm b2; id \"one; two\";\n{AFTER_A4};D1 9 ;D2 80");
    assert_eq!(read(epd.as_str()), [AFTER_A4; 2]);
    assert_eq!(ids(&epd), ["one; two".into(), Value::Null]);
    assert_eq!(ids("[GameId \"4\"] *\n[GameId \"007\"] *"), [Value::from(4), "007".into()]);
    for table in [
        "# id\tmoves\n1\te5",
        "Title\n# id\tmoves\n1\te5",
        "moves,\"# id\"\ne5,1",
        "# Puzzles, with moves\n## id, moves\n# easy\n1, e5",
    ] {
        assert_eq!((read(table), ids(table)), (vec![AFTER_E5.into()], vec!["1".into()]));
        assert_eq!(warnings(reader(table)), "");
    }
    let saved = r#"{"format":1,"saved_at":1,"id":"5c","variant":"classic","level":"easy","seed":8,"moves":["b2"]}"#;
    assert_eq!((read(saved), ids(saved)), (vec!["3/1x1/3 o 1".into()], vec!["5c".into()]));
    assert_eq!(records(saved)[0].options(&Options::default()).level, Options::default().level);
}

#[test]
fn numbers_are_read_in_the_notation_that_is_named_and_never_guessed() {
    for (notation, file) in [
        (Notation::RowCol, "4 4\n3 3\n1 2\n4 6\n5 0\n"),
        (Notation::RowCol, "[[4,4],[3,3],[1,2],[4,6],[5,0]]"),
        (Notation::Index, r#"{"moves": [40, 36, 5, 48, 33]}"#),
        (Notation::Index, "[\n  40,\n  36,\n  5,\n  48,\n  33\n]"),
        (Notation::Index, r#"{"moves": [40.0, 36.0, 5.0, 48.0, 33.0]}"#),
        (Notation::Index, "id,moves\n1,40 36 5 48 33"),
        (Notation::BoardCell, "5.5 5.1 1.6 6.4 4.7"),
        (Notation::BoardCell, "1. 55 51\n2. 1-6 6-4\n3. 47 1-0"),
    ] {
        assert_eq!(ends(reader_as(Format::Auto, notation, file)), [AFTER_A4], "{file}");
        assert!(read(file)[0].contains(&format!("in the notation {notation}")), "{:?}", read(file));
    }
    assert_eq!(
        ends(reader_as(Format::Auto, Notation::RowCol, "-1 -1\n4 4\n\n4 4\n")),
        [AFTER_E5; 2]
    );
    assert_eq!(ends(reader_as(Format::Lines, Notation::RowCol, "4 4\n4 4\n")), [AFTER_E5; 2]);
}

#[test]
fn an_ambiguous_file_is_read_as_ever_with_a_warning() {
    let by_rows = format!("101{}100000000290", "0".repeat(78));
    for (file, entries, warning) in [
        ("e5\nd6\nc8\ng5\na4\n", 5, "chain into one game"),
        ("e5 d6\nc8 g5\n\n", 2, "chain into one game"),
        ("# moves,id\ne5,d6", 1, "looks like a header"),
        ("e5 (d6) c8", 1, "parentheses"),
        (&by_rows, 1, "results disagree"),
    ] {
        assert_eq!(records(file).len(), entries, "{file}");
        assert!(warnings(reader(file)).contains(warning), "{file}");
    }
    assert_eq!(warnings(reader("e5\nd4\ne5 d6\na1\nc8")), "");
}

#[test]
fn a_named_format_turns_guessing_off() {
    let read = |format, file| ends(reader_as(format, Notation::A1, file));
    assert_eq!(read(Format::Game, "# notes\ne5\nd6\n\nc8 g5\na4\n"), [AFTER_A4]);
    assert!(read(Format::Game, "e5 1-0\nd4 0-1")[0].contains("more than one game"));
    assert_eq!(warnings(reader_as(Format::Lines, Notation::A1, "e5\nd6\nc8\ng5")), "");
    let lines = read(Format::Lines, "moves\n1. e5\n1... d6");
    assert_entries(&lines, &[Err("1: "), Ok(AFTER_E5), Err("3: ")]);
    let tagged = read(
        Format::Lines,
        "[Event \"x\"]\n[Event \"x\"] 1. e5 *\n9/9/9/9/4x4/9/9/9/9 o 1 e5 id a;",
    );
    assert!(tagged[0].contains("a tag of PGN") && tagged[1..] == [AFTER_E5; 2], "{tagged:?}");
    assert_eq!(read(Format::Pgn, "e5 (d6) * 1. e5; d6\n\n1. e5"), [AFTER_E5; 3]);
    assert_eq!(
        read(Format::Json, "{\"moves\"\n:\"e5\"} {\"moves\":\"e5\"}\n\"e5\""),
        [AFTER_E5; 3]
    );
    assert!(read(Format::Json, "e5")[0].contains("invalid JSON"));
    assert_eq!(read(Format::Table, "# moves,id\ne5,d6"), [AFTER_E5]);
    assert_eq!(read(Format::Table, "moves\ne5"), [AFTER_E5]);
    assert!(reader_as(Format::Table, Notation::A1, "e5").next().unwrap().is_err());
}

#[test]
fn many_values_on_one_line_are_all_read() {
    // Over a mebibyte, so that the line is read in parts.
    let item = format!("[\"e5\"{}]", " ".repeat(58));
    assert_eq!(read(item.repeat(20_000)), vec![AFTER_E5; 20_000]);
    assert_eq!(read("[Event \"x\"] 1. e5 * ".repeat(1000)), vec![AFTER_E5; 1000]);
}

/// A pipe that stays open: a reader that asks for more would wait for ever.
struct OpenPipe<'a>(&'a [u8]);

impl Read for OpenPipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(io::ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

#[test]
fn only_an_entry_that_may_go_on_waits_for_the_next_line() {
    let ready = |text: &str| {
        let input = BufReader::new(OpenPipe(text.as_bytes()));
        Reader::new(input, &Settings::default()).unwrap().take_while(Result::is_ok).count()
    };
    for line in [
        "e5 d6",
        "e5 e5",
        "e5 zz",
        "oops",
        "44 40",
        FEN,
        "9/9/9/9 x",
        "1. e5 *",
        "[\"e5\"]",
        "{\"moves\": \"e5\"}",
        "{\"moves\": \"e5\"",
        "{moves: e5}",
        "\"e5\"",
    ] {
        assert_eq!(ready(&format!("{line}\n")) + ready(&format!("e5\r{line}\r")), 3, "{line}");
    }
    assert_eq!(
        ["e5 d6\nc8\n", "1. e5 d6\n", "1. e5 d6\n2. c8\ne5 d6 c8\n", "{\"moves\":\n"].map(ready),
        [2, 0, 2, 0]
    );
}

#[test]
fn text_is_utf_8_unless_an_encoding_is_named() {
    let file = b"moves,x\ne5,\xC8\xE2\xE0\xED\ne5,Bob\n";
    assert_entries(&read(*file), &[Err("2: the text is not valid"), Ok(AFTER_E5)]);
    let mut settings = Settings::default();
    settings.encoding = "cp1251".parse().unwrap();
    let first = Reader::new(&file[..], &settings).unwrap().next().unwrap().unwrap();
    assert_eq!(names(&first.record.unwrap())[0], Some("Иван"));
    assert!(read(*b"e\x005\x00")[0].contains("not valid"));
    assert!(warnings(reader(*b"# caf\xE9\ne5")).contains("not valid"));
    assert_eq!(names(&records("{\"moves\":\"e5\",\"x\":\"\u{FFFD}\"}")[0])[0], Some("\u{FFFD}"));
}

#[test]
fn a_bad_json_value_spoils_only_itself() {
    for file in [
        r#"[{"moves": "e5"}, {"moves": e5}, {"moves": "e5"}]"#,
        "[\n{\"moves\": \"e5\"},\n{\"moves\": \"e5},\n{\"moves\": \"e5\"}\n]",
        "[\n  \"startpos moves e5\",\n  {\n    \"id\": oops,\n    \"moves\": [\n      \"d4\"\n    ]\n  },\n  \"1. e5 *\"\n]",
        "[\n  \"1. e5 *\",\n    \"id\": 2,\n    \"moves\": [\n      \"d4\"\n    ]\n  \"1. e5 *\"\n]",
        "e5\n{\n  \"id\": 1\n  \"moves\": [\n    \"d4\"\n  ]\n}\n{\n  \"moves\": \"e5\"\n}",
        "e5\n[\n  \"d4\",\n  a1,\n  \"c3\"\n]\ne5",
    ] {
        assert_entries(&read(file), &[Ok(AFTER_E5), Err("invalid JSON"), Ok(AFTER_E5)]);
    }
}

#[test]
fn a_start_in_any_column_is_used_or_reported() {
    let after_b8 = "9/1x7/9/3o5/4x4/9/9/9/9 o 2 b8";
    for name in ["start_fen", "start", "Start FEN", "opening", "Initial position"] {
        for row in [
            format!("{AFTER_E5},d6 b8"),
            "e5,d6 b8".into(),
            format!("{AFTER_E5},e5 d6 b8"),
            "Centre,e5 d6 b8".into(),
        ] {
            let found = read(format!("{name},moves\n{row}"));
            let is_name = row.starts_with("Centre") && name.len() > "opening".len();
            let expected = if is_name { Err("'Centre' is not a move") } else { Ok(after_b8) };
            assert_entries(&found, &[expected]);
        }
    }
    for file in [
        format!("start,moves,fen\n{AFTER_E5},d6 b8,{after_b8}"),
        format!("moves,final,start\ne5 d6 b8,{after_b8},01/02/2026"),
        format!(r#"{{"start_fen": "{AFTER_E5}", "moves": "d6 b8"}}"#),
    ] {
        assert_eq!(read(file.as_str()), [after_b8]);
        assert_eq!(warnings(reader(file)), "");
    }
    for file in [format!("from,moves\n{AFTER_E5},d6 b8"), format!("[from \"{AFTER_E5}\"] d6 b8 *")]
    {
        assert!(read(file)[0].contains("'from' holds a position"));
    }
    assert!(
        warnings(reader(format!("fen,next\n{AFTER_E5},{FEN}"))).contains("'next' holds a position")
    );
    let row = &records("White,Black,Tie-break,moves\nAnn,Bob,count,e5")[0];
    assert_eq!(names(row), [Some("Ann"), Some("Bob")]);
    assert_eq!(row.game.start.tiebreak(), Tiebreak::Count);
}

#[test]
fn a_self_play_file_gives_its_games() {
    let mut file = include_bytes!("../data/format-1.games").to_vec();
    let games = records(file.clone());
    assert!(games.len() > 1);
    for Record { game, .. } in &games {
        assert!(game.result.is_some() && game.end().outcome() == game.result);
    }
    let last = file.len() - 336;
    file[last + 12] = 99;
    let found = read(file);
    assert!(found.len() == games.len() && found[games.len() - 1].contains("damaged"));
}

#[test]
fn one_position_is_read_from_any_form() {
    let read = |text: &str| {
        reader::read(text, &Settings::default()).map(|record| record.game.end().to_string())
    };
    for text in [
        "e5\nd6\nc8 g5 a4",
        "id,moves\n1,e5 d6 c8 g5 a4",
        &format!("[{{\"fen\": \"{AFTER_A4}\"}}]"),
    ] {
        assert_eq!(read(text).unwrap(), AFTER_A4);
    }
    for (text, cause) in [
        ("{\"moves\": \"e5\"}\nd4", "more than one game"),
        ("{\"movs\": \"e5\"}", "unknown key"),
        ("", "neither"),
        ("e5\nzz", "move 2"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_text_is_read_to_its_end_in_order(text in r#"([\[\]{}",;:#\\\n\t 1é]|1\.|2\.|e5|moves|fen|id){0,40}"#) {
        let lines: Vec<u64> = reader(text.as_str()).map(|entry| entry.unwrap().line).collect();
        prop_assert!(lines.is_sorted());
        prop_assert!(lines.iter().all(|&line| (1..=text.lines().count() as u64).contains(&line)));
    }
}

#[test]
fn a_bad_game_of_pgn_is_one_entry() {
    let text = "[Event \"a\"]\n[Site \"b\"]\n1. e5 * (\ne5\n";
    assert_eq!(read(text), ["1: a variation is never closed", AFTER_E5]);
}

#[test]
fn an_error_in_json_names_its_line_past_comments_and_blank_lines() {
    let text = "e5\n{\n  // one\n\n  \"id\": 1,\n  \"moves\": e5\n}\ne5\n";
    assert_eq!(read(text), [AFTER_E5, "2: invalid JSON: expected value on line 6", AFTER_E5]);
}

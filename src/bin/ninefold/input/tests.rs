use std::io::Cursor;

use ninefold::game::{Tiebreak, Variant};
use proptest::prelude::*;

use super::*;

const MOVES: &str = "d6 b8 e6 e8 f6 h8 f2";
const FEN: &str = "9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2";
const ULTIMATTT: &str = "O;....X@...;....O..../....O..../....O..../........./XXX....../........./........./.....X.../.........";
const AFTER_E5: &str = "9/9/9/9/4x4/9/9/9/9 o 1 e5";

fn reader(bytes: impl Into<Vec<u8>>) -> Reader {
    Reader::new("test", Cursor::new(bytes.into()), false, &Options::default()).unwrap()
}

/// Each entry's last position, or its line and fault.
fn read(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let describe = |entry: Entry| match entry.record {
        Ok(record) => record.end().to_string(),
        Err(error) => format!("{}: {error}", entry.line),
    };
    reader(bytes).map(|entry| describe(entry.unwrap())).collect()
}

fn records(text: &str) -> Vec<Record> {
    reader(text).map(|entry| entry.unwrap().record.unwrap()).collect()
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
        format!("#,fen\n1,{AFTER_E5}\nfen,id\n{FEN},position\n"),
        format!("| game | moves |\n|---|:-:|\n| 1 | e5 |\n| 2 | {MOVES} |"),
    ] {
        assert_eq!(read(file.as_str()), [AFTER_E5, FEN], "{file}");
        for start in ["", "\u{FEFF}"] {
            let text = format!("{start}{}", file.trim_start_matches('\u{FEFF}'));
            let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(read(bytes), [AFTER_E5, FEN], "UTF-16: {file}");
        }
    }
}

#[test]
fn a_bad_entry_names_its_cause_and_costs_only_itself() {
    for (bad, cause) in [
        ("e5 a1", "move 2: illegal move 'a1'"),
        ("44 40", "two digits"),
        ("hello", "'hello' is not a move"),
        ("fen", "the position is empty"),
        ("1-0", "neither a position"),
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
fn a_line_carries_on_a_numbered_game_only_at_the_next_number() {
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
    assert_eq!(records("1. e5\n0-1")[0].result, Some(Outcome::OWins));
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
        let found = read(table);
        assert!(
            matches!(&found[..], [bad, good] if bad.contains(cause) && good == AFTER_E5),
            "{table}: {found:?}"
        );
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
    assert_eq!(games[0].start.tiebreak(), Tiebreak::Count);
    assert_eq!(games[0].names, [Some("a".into()), Some("b".into())]);
    assert_eq!(games[0].result, Some(Outcome::XWins));
    assert_eq!(games[1].start.variant(), Variant::Classic);
}

#[test]
fn an_entry_has_its_own_options_and_limits() {
    let both = records("{\"moves\":\"e5\",\"nodes\":1e3,\"MultiPV\":2,\"tiebreak\":\"count\"}\ne5");
    assert_eq!((&both[0].limits, both[0].options.multi_pv), (&Limits::default().nodes(1000), 2));
    assert_eq!(both[0].start.tiebreak(), Tiebreak::Count);
    assert_eq!((&both[1].limits, &both[1].options), (&Limits::default(), &Options::default()));
    assert_eq!(records("fen,nodes,bestmove\ne5,7,d4")[0].limits, Limits::default());
}

#[test]
fn a_file_of_another_kind_is_refused_as_a_whole() {
    for (file, cause) in
        [("{\"format\":2}\ne5", "format '2'"), ("PK\x03\x04\ne5", "save it as CSV")]
    {
        let entries: Vec<_> = reader(file).collect();
        assert!(matches!(&entries[..], [Err(error)] if format!("{error:#}").contains(cause)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_read_to_its_end_in_order(text in r#"([\[\]{}",;:#\\\n\t 1é]|1\.|2\.|e5|moves|fen|id){0,40}"#) {
        let lines: Vec<u64> = reader(text.as_str()).map(|entry| entry.unwrap().line).collect();
        prop_assert!(lines.is_sorted());
        prop_assert!(lines.iter().all(|&line| (1..=text.lines().count() as u64).contains(&line)));
    }
}

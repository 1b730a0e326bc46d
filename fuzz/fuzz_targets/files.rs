//! Users' files and match journals. The input's length picks the format and the notation, so real files are seeds.

#![no_main]

use std::io::Cursor;

use ninefold::notation::Notation;
use ninefold_fuzz::input::{Format, Reader, Settings};
use ninefold_fuzz::tournament::journal::{self, JOURNAL};
use ninefold_fuzz::tournament::jsonl::Lines;
use ninefold_fuzz::tournament::standings::Standings;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let formats = [
        Format::Lines,
        Format::Game,
        Format::Pgn,
        Format::Json,
        Format::Table,
        Format::Auto,
        Format::Auto,
    ];
    let notations = [Notation::A1, Notation::RowCol, Notation::Index, Notation::BoardCell];
    read_entries(file, Format::Auto, Notation::A1);
    read_entries(
        file,
        formats[file.len() % formats.len()],
        notations[file.len() % notations.len()],
    );
    _ = read_journal(file);
});

fn read_entries(file: &[u8], format: Format, notation: Notation) {
    let settings = Settings { format, notation, flags: vec!["nodes"], ..Settings::default() };
    let reader = Reader::new("fuzz", Cursor::new(file.to_vec()), false, &settings).unwrap();
    let mut line = 1;
    for (count, entry) in reader.map_while(Result::ok).enumerate() {
        assert!(count <= file.len(), "the reader makes no progress");
        assert!(entry.line >= line, "the entries are out of order");
        line = entry.line;
        match entry.record {
            Ok(record) => assert_eq!(record.game.positions().count(), record.game.moves.len() + 1),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
}

fn read_journal(file: &[u8]) -> anyhow::Result<()> {
    let mut lines = Lines::new(file, &JOURNAL);
    let Some(mut reader) = journal::Reader::new(&mut lines)? else { return Ok(()) };
    let mut standings = Standings::new(&reader.header);
    while let Some(record) = reader.next_game()? {
        _ = record.check_moves(reader.header.settings.tiebreak);
        standings.add(&record);
    }
    Ok(())
}

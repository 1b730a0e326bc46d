//! Users' files. The input's length picks the format, the notation and the encoding, so real files are seeds.

#![no_main]

use std::io::BufReader;

use ninefold::notation::Notation;
use ninefold::reader::{self, Format, Reader, Settings};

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
    let encodings = ["utf-8", "utf-8", "utf-16le", "shift_jis", "windows-1252"];
    let mut settings = Settings::default();
    read_entries(file, &settings, 1 << 16);
    _ = reader::read(&String::from_utf8_lossy(file), &settings);
    settings.format = formats[file.len() % formats.len()];
    settings.notation = notations[file.len() % notations.len()];
    settings.encoding = encodings[file.len() % encodings.len()].parse().unwrap();
    let [whole, by_byte] = [1 << 16, 1].map(|chunk| read_entries(file, &settings, chunk));
    assert_eq!(whole, by_byte, "the entries depend on how the bytes arrive");
});

/// Each entry's line, and its game as PGN or its error.
fn read_entries(file: &[u8], settings: &Settings, chunk: usize) -> Vec<(u64, String)> {
    let reader = Reader::new(BufReader::with_capacity(chunk, file), settings);
    let mut entries = Vec::new();
    for entry in reader.into_iter().flatten().map_while(Result::ok) {
        assert!(entries.len() <= file.len(), "the reader makes no progress");
        let text =
            entry.record.map(|record| record.game.check().map(|()| record.game.to_pgn()).unwrap());
        let text = text.unwrap_or_else(|error| {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            error.to_string()
        });
        entries.push((entry.line, text));
    }
    assert!(entries.is_sorted_by_key(|&(line, _)| line), "the entries are out of order");
    entries
}

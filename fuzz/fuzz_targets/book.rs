//! Books, and certificates read as books. The input is tried as changes to a valid one of each.

#![no_main]

use ninefold::book::{Book, Export};
use ninefold::notation::Game;

const BOOK: &[u8] = include_bytes!("../../tests/data/format-1.book");
const CERTIFICATE: &[u8] = include_bytes!("../../tests/data/format-2.certificate");

/// A change is an offset of two bytes, and the byte to put there.
fn changed(valid: &[u8], changes: &[u8]) -> Vec<u8> {
    let mut bytes = valid.to_vec();
    for &[low, high, byte] in changes.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % valid.len()] = byte;
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut book = changed(&BOOK[..BOOK.len() - 4], input);
    book.extend(crc32fast::hash(&book).to_le_bytes());
    let mut export = Export::default();
    export.plies = Some(4);
    for bytes in [book, changed(CERTIFICATE, input)] {
        let Ok(book) = Book::from_bytes(bytes) else { continue };
        let Ok(pgn) = export.pgn(&book, &[book.root()]) else { continue };
        assert_eq!(pgn.parse::<Game>().unwrap().warnings, []);
    }
});

//! Books: building them, reading them, and playing from them.

mod build;
mod certificate;
mod export;
mod options;

use std::sync::LazyLock;

use ninefold::book::{Book, Builder};
use ninefold::game::{Position, Tiebreak, Variant};

use crate::engine;

const NODES: u64 = 1500;

fn start() -> Position {
    Position::start(Variant::Ultimate).with_tiebreak(Tiebreak::Count)
}

/// Grows the book in `bytes`, which may be empty, from these roots.
fn grow(bytes: &[u8], roots: &[Position], positions: usize, nodes: u64) -> Vec<u8> {
    let mut engine = engine(&[]);
    let network = engine.network().id();
    let mut builder = match bytes {
        [] => Builder::new(&network, positions),
        _ => Builder::resume(bytes, &network, positions).unwrap(),
    };
    for root in roots {
        builder.add_root(root).unwrap();
    }
    while let batch @ [_, ..] = &builder.next_batch()[..] {
        for position in batch {
            builder.add(engine.expand(position, nodes).unwrap());
        }
    }
    builder.to_bytes()
}

/// A book of 150 positions from the start.
static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| grow(&[], &[start()], 150, NODES));

fn book() -> Book {
    Book::from_bytes(BYTES.clone()).unwrap()
}

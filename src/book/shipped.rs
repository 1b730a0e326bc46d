//! The book that ships with the engine: a file for each tiebreak, built as `docs/book.md` says.

use std::sync::OnceLock;

use super::error::Cause;
use super::file;
use super::lookup::Openings;
use crate::game::Tiebreak;

/// In the order of the tiebreaks.
#[cfg(not(all(target_family = "wasm", feature = "external-book")))]
const FILES: &[&[u8]] = &[include_bytes!("draw.book"), include_bytes!("count.book")];
#[cfg(all(target_family = "wasm", feature = "external-book"))]
const FILES: &[&[u8]] = &[];

pub fn openings(tiebreak: Tiebreak) -> Result<&'static Openings, Cause> {
    static READ: [OnceLock<Openings>; 2] = [const { OnceLock::new() }; 2];
    let bytes = FILES.get(tiebreak as usize).ok_or(Cause::NotEmbedded)?;
    let read = || Openings::new(file::read(bytes).expect("a test reads the shipped book"));
    Ok(READ[tiebreak as usize].get_or_init(read))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tiebreak_has_a_deep_book() {
        for tiebreak in [Tiebreak::Draw, Tiebreak::Count] {
            let graph = &openings(tiebreak).unwrap().graph;
            assert_eq!(graph.tiebreak, tiebreak);
            assert!(graph.nodes.len() >= 5000, "{} positions", graph.nodes.len());
            assert!(graph.search_nodes >= 1_000_000, "{} nodes", graph.search_nodes);
        }
    }
}

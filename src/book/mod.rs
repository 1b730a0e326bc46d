//! Opening books: a value for every move of many positions. A certificate serves as a book too.
//!
//! ```
//! use ninefold::book::Book;
//! use ninefold::game::{Position, Variant};
//!
//! let moves = Book::shipped().moves(&Position::start(Variant::Ultimate))?;
//! assert_eq!(moves.len(), 15);
//! assert_eq!(moves.iter().map(|row| 1 + row.same.len()).sum::<usize>(), 81);
//! # Ok::<(), ninefold::book::Error>(())
//! ```
//!
//! [`Builder`] makes a book, and [`Export`] writes its lines out. `docs/book.md` describes the method and the file.

mod builder;
mod dropout;
mod entry;
mod error;
mod export;
mod file;
pub(crate) mod graph;
mod key;
mod lookup;
mod minimax;
mod pgn;
mod proof;
mod shipped;
pub(crate) mod value;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use self::builder::Builder;
pub(crate) use self::entry::Entry;
pub use self::entry::{BookMove, Bound};
pub use self::error::Error;
pub use self::export::{Export, Exported};
pub use self::graph::Expansion;
use self::lookup::Openings;
use self::proof::{Proof, Source};
use crate::certificate;
use crate::game::{Position, Tiebreak, Variant};

/// A built book, a certificate, or the book that ships with the engine. Clones share their contents.
#[derive(Clone)]
pub struct Book(Contents);

#[derive(Clone)]
enum Contents {
    Shipped,
    Built(Arc<Openings>),
    Proof(Arc<Proof>),
}

impl Book {
    /// The book that ships with the engine. It has both tiebreaks, and reads each when it is first asked about it.
    pub fn shipped() -> Self {
        Self(Contents::Shipped)
    }

    /// The book or the certificate in these bytes.
    ///
    /// # Errors
    /// If they are neither, or are damaged.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        if bytes.starts_with(certificate::MAGIC.as_bytes()) {
            return Self::of_proof(Source::Bytes(bytes));
        }
        Ok(Self(Contents::Built(Arc::new(Openings::new(file::read(&bytes)?)))))
    }

    /// The book or the certificate in a file. A certificate stays on the disk, and each look-up reads a part of it.
    ///
    /// # Errors
    /// If it cannot be read, is neither, or is damaged.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(certificate::MAGIC.len() as u64).read_to_end(&mut bytes)?;
        let is_certificate = bytes == certificate::MAGIC.as_bytes();
        if is_certificate && file.metadata()?.is_file() {
            return Self::of_proof(Source::File(std::path::absolute(path)?));
        }
        if is_certificate || bytes.starts_with(file::MAGIC.as_bytes()) {
            file.read_to_end(&mut bytes)?;
        }
        Self::from_bytes(bytes)
    }

    fn of_proof(source: Source) -> Result<Self, Error> {
        Ok(Self(Contents::Proof(Arc::new(Proof::open(source)?))))
    }

    /// The tiebreak that its values are for: `None` for the shipped book, which has both.
    pub fn tiebreak(&self) -> Option<Tiebreak> {
        match &self.0 {
            Contents::Shipped => None,
            Contents::Built(openings) => Some(openings.graph.tiebreak),
            Contents::Proof(proof) => Some(proof.root.tiebreak()),
        }
    }

    /// The position that it was first grown from, or that a certificate proves.
    pub fn root(&self) -> Position {
        let start = Position::start(Variant::Ultimate);
        match &self.0 {
            Contents::Shipped => start,
            Contents::Built(openings) => {
                let first = openings.graph.nodes.first();
                let root = first.map_or(start, |node| Position::of(&node.state));
                root.with_tiebreak(openings.graph.tiebreak)
            }
            Contents::Proof(proof) => proof.root,
        }
    }

    /// The positions from which all its others can be reached, in the order of its file.
    pub fn roots(&self) -> Vec<Position> {
        match &self.0 {
            Contents::Built(openings) => openings.roots(),
            Contents::Shipped | Contents::Proof(_) => vec![self.root()],
        }
    }

    /// A position's moves, best first, with mirror images in one row. There are none if the book lacks the position.
    ///
    /// A certificate gives one move for the side whose result it proves, and every move for the other side.
    /// A position that states no tiebreak takes the book's.
    ///
    /// # Errors
    /// If the position is classic or states another tiebreak, or the part of a certificate that it needs is damaged.
    pub fn moves(&self, position: &Position) -> Result<Vec<BookMove>, Error> {
        Ok(self.entry(position, true, &|| true)?.moves)
    }

    /// As [`Book::moves`]. It counts the positions below only if `counted`, and fails once `keep_going` says no.
    pub(crate) fn entry(
        &self,
        position: &Position,
        counted: bool,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Entry, Error> {
        let state = entry::state_under(self.tiebreak().unwrap_or(position.tiebreak()), position)?;
        Ok(match &self.0 {
            Contents::Shipped => shipped::openings(state.tiebreak())?.entry(&state, counted),
            Contents::Built(openings) => openings.entry(&state, counted),
            Contents::Proof(proof) => proof.entry(&state, keep_going)?,
        })
    }

    /// The position, under the book's tiebreak unless it states its own.
    fn with_rule(&self, position: &Position) -> Position {
        let rule = position.stated_tiebreak().or(self.tiebreak());
        position.with_tiebreak(rule.unwrap_or(position.tiebreak()))
    }

    /// Does now whatever reading the first look-up under this tiebreak would do.
    pub(crate) fn preload(&self, tiebreak: Tiebreak) {
        if matches!(self.0, Contents::Shipped) {
            shipped::openings(tiebreak).ok();
        }
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("root", &self.root()).finish_non_exhaustive()
    }
}

//! `ninefold book`: building a book on many threads, and printing its moves.

pub mod build;
pub mod format;
pub mod games;

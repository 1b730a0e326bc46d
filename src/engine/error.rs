//! Why the engine refuses a request.

use thiserror::Error;

use crate::game::{MoveError, quoted};

/// Why an option or a search is refused. The engine is then as it was before the request.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// No option has this name.
    #[error("unknown option {}", quoted(.0))]
    UnknownOption(String),
    /// The option does not take this value.
    #[error("{option} cannot be {}: it takes {expected}", quoted(.value))]
    #[non_exhaustive]
    BadValue {
        /// The option's name.
        option: &'static str,
        /// The value refused.
        value: String,
        /// The values that it takes.
        expected: String,
    },
    /// The system refused this many MiB for `Hash`.
    #[error("cannot allocate a Hash of {0} MiB: {1}")]
    #[non_exhaustive]
    Memory(usize, std::io::Error),
    /// The system refused this many threads.
    #[error("cannot start {0} Threads: {1}")]
    #[non_exhaustive]
    Threads(usize, String),
    /// The file is not a network that this version can use, for the cause given.
    #[error("cannot use EvalFile {}: {}", quoted(&.0.to_string_lossy()), .1)]
    #[non_exhaustive]
    EvalFile(std::path::PathBuf, String),
    /// `Search` is `policy` in a game of Ultimate.
    #[error("Search 'policy' plays the classic game only")]
    PolicyNeedsClassic,
    /// A move to search is illegal.
    #[error("searchmoves: {0}")]
    SearchMove(MoveError),
}

//! Why the engine refuses a request.

use thiserror::Error;

use crate::game::MoveError;
use crate::text::quoted;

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
    /// The system refused the memory for `Hash`.
    #[error("cannot allocate a Hash of {mebibytes} MiB: {cause}")]
    #[non_exhaustive]
    Memory {
        /// How much was asked for.
        mebibytes: usize,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The system refused the threads.
    #[error("cannot start {threads} Threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// How many were asked for.
        threads: usize,
        /// What the system said.
        cause: String,
    },
    /// The file is not a network that this version can use.
    #[error("cannot use EvalFile {}: {cause}", quoted(&.path.to_string_lossy()))]
    #[non_exhaustive]
    EvalFile {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The file is not a book or a certificate that this version can use.
    #[error("cannot use BookFile {}: {cause}", quoted(&.path.to_string_lossy()))]
    #[non_exhaustive]
    BookFile {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// [`Engine::expand`](super::Engine::expand) was given a classic position or a finished game.
    #[error("a book holds only unfinished positions of Ultimate")]
    NothingToExpand,
    /// `Search` is `policy` in a game of Ultimate.
    #[error("Search 'policy' plays the classic game only")]
    PolicyNeedsClassic,
    /// [`Engine::prove`](super::Engine::prove) was given a classic position.
    #[error("only Ultimate has certificates")]
    ProofNeedsUltimate,
    /// A timed search has no clock: see [`Control::with_clock`](super::Control::with_clock).
    #[error("a timed search needs a clock, and this platform has none")]
    NoClock,
    /// A move to search is illegal.
    #[error("searchmoves: {0}")]
    SearchMove(MoveError),
}

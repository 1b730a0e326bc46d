//! The engine: options, a position, and searches of it.
//!
//! ```
//! use ninefold::engine::{Engine, Limits, Options};
//!
//! let mut options = Options::default();
//! options.multi_pv = 2;
//! let mut engine = Engine::new(options)?;
//! engine.set_position("9/9/9/9/4x4/9/9/9/9 o 1 e5".parse()?);
//!
//! let report = engine.search(&Limits::default().nodes(10_000))?;
//! assert_eq!(report.lines.len(), 2);
//! assert!(engine.position().moves().contains(&report.best_move().unwrap()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(target_family = "wasm"))]
mod background;
mod book;
mod delay;
mod error;
mod expand;
mod ladder;
mod level;
mod network;
mod options;
mod pool;
mod prove;
mod search;
mod searchers;
mod spec;

use std::fmt;

use rayon::ThreadPool;

#[cfg(not(target_family = "wasm"))]
pub use self::background::Running;
use self::delay::DelayMeter;
pub use self::error::Error;
pub use self::ladder::SKILL_ELO;
pub use self::network::{Evaluation, Network};
pub use self::options::{Level, MctsLeaf, Options, Search};
use self::pool::Pool;
use self::searchers::SearchState;
pub use self::spec::{OptionKind, OptionSpec};
use crate::book::Book;
pub use crate::eval::NetworkError;
use crate::eval::Nnue;
use crate::game::{Move, MoveError, Position, State};
pub use crate::search::{Control, LimitSpec, Limits, Line, Report, Score, Solution, Wdl};
use crate::search::{Memory, policy};

/// The engine. Under depth and node limits, the same calls give the same results on any machine and any threads.
pub struct Engine {
    options: Options,
    position: Position,
    memory: Memory,
    pool: Pool,
    state: SearchState,
    network: Network,
    /// One for each thread.
    evaluators: Vec<Nnue>,
    book: Book,
    delay: DelayMeter,
}

impl Engine {
    /// An engine at the start position.
    ///
    /// # Errors
    /// If an option is out of range, `EvalFile` is no network, `BookFile` is no book, or the system refuses the memory or the threads.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        let (memory, pool) = (memory(options.hash)?, Pool::new(options.threads)?);
        let (position, network) =
            (start_position(&options), Network::open(options.eval_file.as_deref())?);
        let evaluators = evaluators(&network, pool.get())?;
        let (state, book) = (SearchState::Nothing, book::open(options.book_file.as_deref())?);
        let delay = DelayMeter::default();
        let engine =
            Self { options, position, memory, pool, state, network, evaluators, book, delay };
        engine.preload_book();
        Ok(engine)
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options. Another game sets the start position; an option that alters values clears what searches have learned.
    ///
    /// # Errors
    /// As [`Engine::new`]. No option changes then.
    pub fn configure(&mut self, options: Options) -> Result<(), Error> {
        options.check()?;
        let memory =
            (options.hash != self.options.hash).then(|| memory(options.hash)).transpose()?;
        let new_file = options.eval_file != self.options.eval_file;
        let network = if new_file {
            Network::open(options.eval_file.as_deref())?
        } else {
            self.network.clone()
        };
        let new_book = options.book_file != self.options.book_file;
        let book = new_book.then(|| book::open(options.book_file.as_deref())).transpose()?;
        let new_threads = options.threads != self.options.threads;
        if new_threads {
            let pool = Pool::new(options.threads)?;
            self.evaluators = evaluators(&network, pool.get())?;
            self.pool = pool;
        }
        if new_file {
            self.use_network(network);
        }
        if let Some(book) = book {
            self.book = book;
        }
        if let Some(memory) = memory {
            (self.memory, self.state) = (memory, SearchState::Nothing);
        }
        self.position = if options.game == self.options.game {
            self.position.with_tiebreak(options.tiebreak)
        } else {
            start_position(&options)
        };
        self.adopt(options);
        Ok(())
    }

    /// The network in use.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Uses this network until `EvalFile` changes or is reloaded. Another network clears what searches have learned.
    pub fn set_network(&mut self, network: Network) {
        if network.id() != self.network.id() {
            self.use_network(network);
            self.state = SearchState::Nothing;
        }
    }

    /// Reads `EvalFile` again, as it may have been rewritten under the same name.
    ///
    /// # Errors
    /// If it is no network now. The engine then keeps the one that it has.
    pub fn reload_network(&mut self) -> Result<(), Error> {
        Network::open(self.options.eval_file.as_deref()).map(|network| self.set_network(network))
    }

    /// Sets the start position, and forgets all that searches have learned.
    pub fn new_game(&mut self) {
        self.position = start_position(&self.options);
        self.state = SearchState::Nothing;
    }

    /// The position that a search starts from.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Sets the position. It is played under the engine's tiebreak, and its game becomes the engine's.
    /// For a position from a user, [`Position::under`] checks first that it states no other tiebreak.
    pub fn set_position(&mut self, position: Position) {
        self.adopt(Options { game: position.variant(), ..self.options.clone() });
        self.position = position.with_tiebreak(self.options.tiebreak);
    }

    /// Plays a move in the engine's position. What searches have learned is kept.
    ///
    /// ```
    /// use ninefold::engine::{Engine, Limits, Options};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// while let Some(best) = engine.search(&Limits::default().nodes(50))?.best_move() {
    ///     engine.play(best)?;
    /// }
    /// assert!(engine.position().outcome().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the move is illegal. The position then stays as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.position.play(mv)
    }

    fn use_network(&mut self, network: Network) {
        self.evaluators.iter_mut().for_each(|evaluator| evaluator.set_network(network.0.clone()));
        self.network = network;
    }

    fn adopt(&mut self, options: Options) {
        if !options.same_values_as(&self.options) {
            self.state = SearchState::Nothing;
        }
        self.options = options;
        self.preload_book();
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { options, position, .. } = self;
        f.debug_struct("Engine")
            .field("options", options)
            .field("position", position)
            .finish_non_exhaustive()
    }
}

/// The classic policy's move: `None` in a finished game, and in Ultimate.
pub fn classic_policy(position: &Position) -> Option<Move> {
    match *position.state() {
        State::Classic(state) => policy::choose(state),
        State::Ultimate(_) => None,
    }
}

fn start_position(options: &Options) -> Position {
    Position::start(options.game).with_tiebreak(options.tiebreak)
}

fn memory(mebibytes: usize) -> Result<Memory, Error> {
    Memory::new(mebibytes).map_err(|cause| Error::Memory { mebibytes, cause })
}

fn evaluators(network: &Network, pool: Option<&ThreadPool>) -> Result<Vec<Nnue>, Error> {
    let threads = pool.map_or(1, ThreadPool::current_num_threads);
    let all: std::io::Result<_> = (0..threads).map(|_| Nnue::new(network.0.clone())).collect();
    all.map_err(|cause| Error::Threads { threads, cause: cause.to_string() })
}

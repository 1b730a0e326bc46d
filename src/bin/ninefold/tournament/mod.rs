//! Games between engine processes: the referee, and the commands that are built on it.

mod check;
mod header;
mod journal;
mod limit;
mod log;
mod openings;
mod pgn;
mod pipeline;
mod player;
mod preflight;
mod process;
mod program;
mod progress;
mod rate;
mod referee;
mod report;
mod run;
mod runner;
mod schedule;
mod scheduler;
mod spec;
mod standings;
mod summary;
mod trial;
mod tune;
mod variation;

pub use self::check::check;
pub use self::header::{BotOpenings, Settings};
pub use self::limit::{Limit, milliseconds};
pub use self::pgn::PGN;
pub use self::rate::rate;
pub use self::report::report;
pub use self::run::{Finished, Run};
pub use self::scheduler::play_match;
pub use self::spec::{Protocol, Spec};
pub use self::tune::{Gains, Param, tune};

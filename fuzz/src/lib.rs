//! The binary's parsers, for the fuzz targets.
//!
//! A binary cannot be depended on, so its modules are compiled again here under the same paths. Only an engine's
//! process is replaced, by one that replies with the fuzzer's input.

#[path = "../../src/bin/ninefold/console.rs"]
mod console;
#[path = "../../src/bin/ninefold/lines.rs"]
mod lines;
#[path = "../../src/bin/ninefold/output/mod.rs"]
mod output;
#[path = "../../src/bin/ninefold/record.rs"]
pub mod record;
#[path = "../../src/bin/ninefold/rng.rs"]
mod rng;
#[path = "../../src/bin/ninefold/shard.rs"]
pub mod shard;
#[path = "../../src/bin/ninefold/stats/mod.rs"]
mod stats;

#[path = "../../src/bin/ninefold/protocol"]
pub mod protocol {
    pub mod codingame;
    pub mod spelling;
    pub mod ugi {
        pub mod command;
        pub mod error;
    }
}

#[path = "../../src/bin/ninefold/tournament"]
pub mod tournament {
    pub mod header;
    pub mod journal;
    pub mod jsonl;
    pub mod limit;
    pub mod player;
    mod schedule;
    mod spec;
    pub mod standings;

    pub use self::limit::Limit;
    pub use self::spec::{Protocol, Spec};
    pub use crate::scripted::{self as process, self as program};
}

pub mod scripted;

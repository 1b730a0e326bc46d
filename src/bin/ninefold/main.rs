//! The `ninefold` program: the protocols and the tools, on the library's public API.

mod analysis;
mod book;
mod cli;
mod console;
mod input;
mod journal;
mod lines;
mod ordered;
mod output;
#[cfg(feature = "play")]
mod play;
mod progress;
mod protocol;
mod prove;
mod record;
mod rng;
mod selfplay;
mod shard;
mod stats;
mod table;
mod tournament;

fn main() -> std::process::ExitCode {
    cli::main()
}

//! `ninefold` with no subcommand.

use std::io::{self, IsTerminal, Write};

use ninefold::engine::{Engine, Options};

use crate::protocol::ugi;

const HINT: &str = "ninefold reads UGI commands: try 'go movetime 1000', 'help' or 'quit'.";
const PLAY_HINT: &str =
    if cfg!(feature = "play") { " For a game, run 'ninefold play'." } else { "" };

pub fn run(options: Options) -> anyhow::Result<()> {
    let engine = Engine::new(options)?;
    if io::stdin().is_terminal() {
        writeln!(io::stderr(), "{HINT}{PLAY_HINT}").ok();
    }
    ugi::serve(engine, io::stdin(), io::stdout())?;
    Ok(())
}

//! The UGI line protocol, as `protocol.md` describes it.
//!
//! Two threads serve it. One reads and parses the `input`; the other is the `session`, which owns the engine and runs
//! the commands in order. The `inbox` between them holds the commands that wait, and decides which need not.

mod inbox;
mod input;
mod inquiry;
mod output;
mod request;
mod session;

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::thread;

use ninefold::engine::Engine;

use self::inbox::Inbox;
use self::inquiry::Responder;
use self::output::Output;

/// Serves commands until `quit` or the end of the input.
///
/// # Errors
/// If the input cannot be read, or the output written.
pub fn serve(
    engine: Engine,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let responder = Responder { output: Output::new(output), defaults: engine.options().clone() };
    let inbox = Arc::new(Inbox::new(responder));
    let filled = Arc::clone(&inbox);
    // Never joined: after `quit`, it may wait on an input that stays open.
    thread::Builder::new().name("input".into()).spawn(move || input::read(input, &filled))?;
    session::run(engine, &inbox)
}

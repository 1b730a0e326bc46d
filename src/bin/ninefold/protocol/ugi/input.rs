//! The thread that reads the input, so that `stop` and `isready` are seen while a search runs.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use ninefold::protocol::Command;
use ninefold::text::quoted;

use super::inbox::Inbox;
use super::request::Request;
use crate::lines::{self, Found, MAX_LINE};

/// An input that ends this soon after `quit` was a script, whose searches are wanted in full.
const SCRIPT_GRACE: Duration = Duration::from_millis(100);

/// Fills the inbox until `quit` or the end of the input.
pub fn read(input: impl Read + Send + 'static, inbox: &Inbox) {
    let mut input = BufReader::new(input);
    let ending = read_commands(&mut input, inbox);
    let has_quit = matches!(ending, Ok(true));
    inbox.close(ending.err());
    if has_quit && !ends_soon(input) {
        inbox.push(Request::Valid(Command::Stop), 0);
    }
}

/// Says whether the last command was `quit`.
fn read_commands(input: &mut BufReader<impl Read>, inbox: &Inbox) -> io::Result<bool> {
    let mut line = Vec::new();
    loop {
        // Lines that came in one write, such as `position` and `go`, cost the session one wake-up.
        if !input.buffer().contains(&b'\n') {
            inbox.wake_session();
        }
        match lines::read_line(input, &mut line, MAX_LINE)? {
            Found::End => return Ok(false),
            Found::Line => match Request::parse(lines::without_bom(&line)) {
                Some(Request::Valid(Command::Quit)) => return Ok(true),
                Some(request) => inbox.push(request, line.len()),
                None => {}
            },
            Found::TooLong => {
                let start = String::from_utf8_lossy(lines::without_bom(&line));
                let name = start.split_whitespace().next().unwrap_or_default();
                let (word, most) = (quoted(name), MAX_LINE >> 20);
                let error =
                    anyhow!("the line that starts with {word} is too long: the most is {most} MiB");
                inbox.push(Request::refused(name, error), name.len());
                inbox.wake_session();
                lines::skip_line(input, &line)?;
            }
        }
    }
}

/// Whether the input ends within [`SCRIPT_GRACE`]. What it still holds is dropped.
fn ends_soon(mut input: impl BufRead + Send + 'static) -> bool {
    let (sender, ended) = mpsc::channel::<()>();
    let drain = thread::Builder::new().spawn(move || {
        io::copy(&mut input, &mut io::sink()).ok();
        drop(sender);
    });
    drain.is_ok() && ended.recv_timeout(SCRIPT_GRACE) == Err(RecvTimeoutError::Disconnected)
}

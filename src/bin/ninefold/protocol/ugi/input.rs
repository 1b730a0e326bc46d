//! The thread that reads the input, so that `stop` and `isready` are seen while a search runs.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::command::{Command, is_comment};
use super::error::Error;
use super::inbox::Inbox;
use crate::lines::{self, Found, MAX_LINE};

/// An input that ends this soon after `quit` was a script, whose searches are wanted in full.
const SCRIPT_GRACE: Duration = Duration::from_millis(100);

/// Fills the inbox until `quit` or the end of the input.
pub fn read(input: impl Read + Send + 'static, inbox: &Inbox) {
    let mut input = BufReader::new(input);
    let ending = read_commands(&mut input, inbox);
    let has_quit = matches!(ending, Ok(Ending::Quit));
    inbox.close(ending.err());
    if has_quit && !ends_soon(input) {
        inbox.push(Command::Stop, 0);
    }
}

enum Ending {
    Quit,
    EndOfInput,
}

fn read_commands(input: &mut BufReader<impl Read>, inbox: &Inbox) -> io::Result<Ending> {
    let mut line = Vec::new();
    loop {
        // Lines that came in one write, such as `position` and `go`, cost the session one wake-up.
        if !input.buffer().contains(&b'\n') {
            inbox.wake_session();
        }
        match lines::read_line(input, &mut line, MAX_LINE)? {
            Found::End => return Ok(Ending::EndOfInput),
            Found::Line => match decode(lines::without_bom(&line)) {
                Some(Command::Quit) => return Ok(Ending::Quit),
                Some(command) => inbox.push(command, line.len()),
                None => {}
            },
            Found::TooLong => {
                let start = String::from_utf8_lossy(lines::without_bom(&line));
                let name = first_word(&start);
                inbox.push(Command::refused(name, Error::TooLong(name.into())), name.len());
                inbox.wake_session();
                lines::skip_line(input, &line)?;
            }
        }
    }
}

fn decode(line: &[u8]) -> Option<Command> {
    if let Ok(text) = str::from_utf8(line) {
        return Command::parse(text);
    }
    let text = String::from_utf8_lossy(line);
    let word = text.split_whitespace().find(|word| word.contains(char::REPLACEMENT_CHARACTER))?;
    (!is_comment(&text)).then(|| Command::refused(first_word(&text), Error::NotUtf8(word.into())))
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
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

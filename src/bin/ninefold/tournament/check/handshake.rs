//! Whether an engine answers `ugi` in good time and, if not, why.

use std::time::Duration;

use anyhow::Result;
use ninefold::protocol::Reply;

use super::finding::{Finding, Problem, await_line, fail};
use crate::tournament::player::ugi::UGIOK_TIMEOUT;
use crate::tournament::process::{Entrant, Halt, Process};

/// How soon `ugiok` is due, the margin aside.
const QUICK: Duration = Duration::from_secs(1);

const UCI_WORDS: &str =
    "answer ugi with ugiok, and read uginewgame, and p1time, p2time, p1inc and p2inc after go";
const NO_ANSWER: &str = "read commands from stdin a line at a time, answer ugi with ugiok, and flush. \
                         For a CodinGame bot, give proto=codingame";
const SLOW_START: &str =
    "answer ugi at once, and do slow work, such as loading a network, at isready";

pub fn check(entrant: Entrant) -> Result<Finding> {
    let due = QUICK.saturating_add(entrant.margin());
    let time = match time_to_ugiok(entrant, due) {
        Ok(time) => time,
        Err(problem) => return Finding::new("start", Err(problem)),
    };
    let detail = format!("ugiok after {} ms", time.as_millis());
    let outcome =
        if time > due { fail(format!("a slow start: {detail}"), SLOW_START) } else { Ok(detail) };
    Finding::new("start", outcome).map(Finding::optional)
}

/// The time until `ugiok`, which may be more than is `due`. Each try has a new process.
fn time_to_ugiok(entrant: Entrant, due: Duration) -> Result<Duration, Problem> {
    let attempt = |commands: &str, ends_input: bool, allowed: Duration| {
        let mut process = Process::spawn(entrant, &entrant.spec().args)?;
        process.ask(commands)?;
        if ends_input {
            process.close_input();
        }
        let is_answer = |line: &str| matches!(line.parse(), Ok(Reply::UgiOk | Reply::UciOk));
        let line = await_line(&mut process, allowed, "ugiok", is_answer)?;
        Ok(line.map(|line| (matches!(line.parse(), Ok(Reply::UgiOk)), process.elapsed())))
    };
    // An engine may end when its input does, or at a word that it does not know.
    let unless_it_ends = |answer: Result<_, Halt>| match answer {
        Err(Halt::Forfeit(..)) => Ok(None),
        answer => answer,
    };
    if let Some((true, time)) = unless_it_ends(attempt("ugi\n", false, due))? {
        return Ok(time);
    }
    // The end of its input makes an engine flush, and `uci` shows one that knows only those words.
    let at_exit = attempt("ugi\nuci\n", true, UGIOK_TIMEOUT);
    let is_silent = matches!(at_exit, Ok(None));
    let at_exit = match unless_it_ends(at_exit)? {
        None => unless_it_ends(attempt("uci\n", false, due))?.filter(|&(is_ugi, _)| !is_ugi),
        answer => answer,
    };
    let silence = format!("it gave no ugiok within {} s", UGIOK_TIMEOUT.as_secs());
    let allowed = match at_exit {
        Some((false, _)) => {
            return fail("it knows UCI's words only: it answers uciok, and never ugiok", UCI_WORDS);
        }
        Some((true, time)) => 2 * time + due,
        None if is_silent => return fail(silence, NO_ANSWER),
        None => UGIOK_TIMEOUT,
    };
    match attempt("ugi\n", false, allowed) {
        Ok(Some((true, time))) => Ok(time),
        Ok(_) if at_exit.is_some() => Err(Problem::unflushed("ugiok")),
        Ok(_) => fail(silence, NO_ANSWER),
        Err(Halt::Forfeit(_, detail)) => fail(format!("it {detail}"), NO_ANSWER),
        Err(halt) => Err(halt.into()),
    }
}

//! The checks on a UGI engine.

mod engine;

use std::time::{Duration, Instant};

use anyhow::Result;
use ninefold::game::{Move, Player as Side, Position};
use ninefold::protocol::{Command, Reply, Setup};
use ninefold::text::quoted;

use self::engine::{Engine, ONE_ANSWER, TIMEOUT, unless_unflushed};
use super::finding::{FLUSH, Finding, Outcome, Problem, fail};
use super::handshake;
use super::rules::{Rule, Sample, samples};
use crate::tournament::Limit;
use crate::tournament::player::ugi::best_move;
use crate::tournament::process::Entrant;

const MOVETIME_MS: u64 = 250;
const CLOCK_MS: u64 = 200;
const STOP_MS: u64 = 500;
/// How long to wait for a `bestmove` that another command may bring out.
const NUDGE: Duration = Duration::from_millis(300);
/// For each rule: the fewest and the most positions, and the time after which the fewest are enough.
const RULE_SAMPLES: (usize, usize, Duration) = (4, 24, Duration::from_millis(500));

const KEEP_TIME: &str =
    "read the clock inside the search, stop in time, and keep some milliseconds back";

pub fn check(entrant: Entrant) -> Result<Vec<Finding>> {
    let mut engine = Engine { entrant, process: None };
    let mut findings = vec![handshake::check(entrant)?];
    let has_failed = |findings: &[Finding]| findings.iter().any(Finding::has_failed);
    if !has_failed(&findings) {
        findings.push(engine.run("ready", Engine::ready)?);
    }
    if !has_failed(&findings) {
        findings.push(engine.run("bestmove", Engine::answers_once)?);
    }
    if has_failed(&findings) {
        findings.push(Finding::rest_skipped());
        return Ok(findings);
    }
    findings.push(engine.run("movetime", Engine::keeps_movetime)?);
    findings.push(engine.run("clock", Engine::keeps_clock)?);
    findings.push(engine.run("stop", Engine::stops)?.optional());
    findings.push(engine.run("nodes", Engine::keeps_nodes)?.optional());
    for &rule in Rule::all(entrant.settings.game) {
        findings.push(engine.run(rule.name(), |engine| engine.knows(rule))?);
    }
    findings.push(engine.run("fen", Engine::reads_fen)?.optional());
    Ok(findings)
}

fn position_command(start: &Position, moves: &[Move]) -> String {
    Command::Position(Setup::new(start, moves)).to_string()
}

impl Engine<'_> {
    /// An early position with `side` to move.
    fn opening(&self, side: Side) -> String {
        let start = self.entrant.settings.start();
        let is_early = |sample: &Sample| sample.moves.len() < 8 && sample.position.mover() == side;
        let moves = samples(start, Rule::Ordinary).find(is_early).map(|sample| sample.moves);
        position_command(&start, &moves.unwrap_or_default())
    }

    /// The engine's own limit, cut to what many positions can afford.
    fn short_limit(&self) -> String {
        match self.entrant.spec().limit {
            Limit::Nodes(nodes) => format!("nodes {}", nodes.min(10_000)),
            Limit::Depth(depth) => format!("depth {}", depth.min(4)),
            Limit::Movetime(_) | Limit::Tc { .. } => "movetime 20".into(),
        }
    }

    fn ready(&mut self) -> Outcome {
        self.process().map(|_| "readyok, after its options were set".into())
    }

    fn answers_once(&mut self) -> Outcome {
        let (position, limit) = (self.opening(Side::X), self.short_limit());
        let Some(line) = self.go(&position, &limit, self.patience())? else {
            return self.explain_silence(&limit);
        };
        if !matches!(line.parse(), Ok(Reply::BestMove { best: Some(_), .. })) {
            return fail(format!("it answered {}, which names no move", quoted(&line)), ONE_ANSWER);
        } else if self.ask("isready\n", NUDGE / 3)?.is_some() {
            return fail("it sent bestmove twice for one go", ONE_ANSWER);
        }
        Ok(format!("one answer to 'go {limit}'"))
    }

    /// Finds out why a search has given no move.
    fn explain_silence(&mut self, limit: &str) -> Outcome {
        if self.ask("isready\n", NUDGE)?.is_some() {
            return fail("it does not flush: bestmove comes only with its next answer", FLUSH);
        } else if self.ask("stop\n", NUDGE)?.is_some() {
            let detail = format!("it overruns: after 'go {limit}' it searches until stop");
            return fail(detail, KEEP_TIME);
        }
        let silence = format!("it gave no bestmove within {} s of 'go {limit}'", TIMEOUT.as_secs());
        let advice = "keep to the limit, then answer with bestmove and a move, and flush";
        Err(unless_unflushed(self.process()?, "bestmove", Problem::Engine(silence, advice)))
    }

    fn keeps_movetime(&mut self) -> Outcome {
        match self.timed(&self.opening(Side::X), &format!("movetime {MOVETIME_MS}"), MOVETIME_MS)? {
            Ok(time) => Ok(format!("{time} ms of {MOVETIME_MS}")),
            Err(detail) => fail(detail, KEEP_TIME),
        }
    }

    fn keeps_clock(&mut self) -> Outcome {
        const UGI_WORDS: &str = "read p1time, p2time, p1inc and p2inc, as UGI has them. X is p1";
        const OWN_CLOCK: &str =
            "spend a share of your own clock: p1time for X, p2time for O, in milliseconds";
        let mut slowest = 0;
        // The opponent has plenty, which shows an engine that reads the wrong clock.
        for (side, [x, o]) in [(Side::X, [CLOCK_MS, 60_000]), (Side::O, [60_000, CLOCK_MS])] {
            let position = self.opening(side);
            let mut timed = |limits: String| self.timed(&position, &limits, CLOCK_MS);
            match timed(format!("p1time {x} p2time {o} p1inc 0 p2inc 0"))? {
                Ok(time) => slowest = time.max(slowest),
                Err(detail) if timed(format!("wtime {x} btime {o}"))?.is_ok() => {
                    return fail(
                        detail + "; it knows UCI's words only, wtime and btime",
                        UGI_WORDS,
                    );
                }
                Err(detail) => return fail(detail, OWN_CLOCK),
            }
        }
        Ok(format!("at most {slowest} ms, with {CLOCK_MS} on its clock"))
    }

    fn stops(&mut self) -> Outcome {
        let (position, mut slowest) = (self.opening(Side::X), None);
        let allowed = Duration::from_millis(STOP_MS).saturating_add(self.entrant.margin());
        // Some engines give an infinite search a short time of their own.
        for limit in ["infinite", "movetime 10000"] {
            if self.go(&position, limit, Duration::from_millis(200))?.is_some() {
                continue;
            }
            if self.ask("stop\n", allowed)?.is_none() {
                let detail = format!(
                    "it ignores stop: no bestmove within {STOP_MS} ms, during 'go {limit}'"
                );
                let advice = "read stdin while you search, as on a second thread, and answer stop with bestmove at once";
                return fail(detail, advice);
            }
            slowest = slowest.max(Some(self.process()?.elapsed().as_millis()));
        }
        Ok(slowest.map_or("it answers at once, so needs none".into(), |time| {
            format!("bestmove after {time} ms")
        }))
    }

    fn keeps_nodes(&mut self) -> Outcome {
        let advice = "end the search after that many nodes. Matches under --nodes repeat exactly, on any machine";
        match self.time(&self.opening(Side::X), "nodes 100")? {
            Some(time) => Ok(format!("{time} ms for 'go nodes 100'")),
            None => fail("it searches on after 'go nodes 100'", advice),
        }
    }

    fn knows(&mut self, rule: Rule) -> Outcome {
        let ((least, most, enough), start) = (RULE_SAMPLES, self.entrant.settings.start());
        let (began, mut count) = (Instant::now(), 0);
        for sample in samples(start, rule).take(most) {
            if count >= least && began.elapsed() > enough {
                break;
            }
            self.plays_legally(&position_command(&start, &sample.moves), &sample, rule.advice())?;
            count += 1;
        }
        Ok(format!("{count} positions {}", rule.description()))
    }

    fn reads_fen(&mut self) -> Outcome {
        let advice = "read 'position fen', or play only from openings that are moves, as the default ones are";
        let samples = samples(self.entrant.settings.start(), Rule::Ordinary);
        for sample in samples.filter(|sample| sample.moves.len() > 3).take(RULE_SAMPLES.0) {
            self.plays_legally(&position_command(&sample.position, &[]), &sample, advice)?;
        }
        Ok(format!("{} positions from 'position fen'", RULE_SAMPLES.0))
    }

    fn plays_legally(
        &mut self,
        command: &str,
        sample: &Sample,
        advice: &'static str,
    ) -> Result<(), Problem> {
        let fault = match self.go(command, &self.short_limit(), self.patience()) {
            Ok(Some(line)) => match best_move(line.parse(), &sample.position) {
                Some(Err(cause)) => format!("it answered {}: {cause}", quoted(&line)),
                _ => return Ok(()),
            },
            Ok(None) => format!("it gave no move within {} s", TIMEOUT.as_secs()),
            Err(Problem::Engine(detail, _)) => detail,
            Err(fatal) => return Err(fatal),
        };
        fail(format!("{fault}, after '{command}'"), advice)
    }
}

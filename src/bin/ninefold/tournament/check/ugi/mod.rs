//! The checks on a UGI engine.

mod engine;

use std::time::{Duration, Instant};

use anyhow::Result;
use ninefold::game::{Move, Player as Side, Position};
use ninefold::protocol::{Command, Reply, Setup};
use ninefold::text::quoted;

use self::engine::{Engine, ONE_ANSWER, Outcome, TIMEOUT, unless_unflushed};
use super::finding::{FLUSH, Finding, Problem, Status};
use super::handshake::{self, SLOW_START};
use super::rules::{Rule, Sample, samples};
use crate::tournament::Limit;
use crate::tournament::header::Settings;
use crate::tournament::player::ugi::best_move;
use crate::tournament::process::Shared;
use crate::tournament::program::Program;

const MOVETIME_MS: u64 = 250;
const CLOCK_MS: u64 = 200;
const STOP_MS: u64 = 500;
/// For each rule: the fewest and the most positions, and the time after which the fewest are enough.
const RULE_SAMPLES: (usize, usize, Duration) = (4, 24, Duration::from_millis(500));

const KEEP_TIME: &str =
    "read the clock inside the search, stop in time, and keep some milliseconds back";

pub fn check(program: &Program, settings: &Settings, shared: Shared) -> Result<Vec<Finding>> {
    let margin = Duration::from_millis(program.spec.margin_ms.unwrap_or(settings.margin_ms));
    let mut engine = Engine { program, settings, shared, margin, process: None };
    let mut findings = Vec::new();
    let skip_the_rest = |mut findings: Vec<Finding>| {
        findings.push(Finding::skipped("the rest", "they need the check above to pass"));
        Ok(findings)
    };
    match handshake::time_to_ugiok(|| engine.spawn(), margin) {
        Ok(time) => findings.push(Finding::new("start", judge_start(time, margin))?.optional()),
        Err(problem) => return skip_the_rest(vec![Finding::new("start", Err(problem))?]),
    }
    for (name, check) in
        [("ready", Engine::ready as fn(&mut _) -> _), ("bestmove", Engine::answers_once)]
    {
        let finding = engine.run(name, check)?;
        let has_failed = finding.status == Status::Fail;
        findings.push(finding);
        if has_failed {
            return skip_the_rest(findings);
        }
    }
    findings.push(engine.run("movetime", Engine::keeps_movetime)?);
    findings.push(engine.run("clock", Engine::keeps_clock)?);
    findings.push(engine.run("stop", Engine::stops)?.optional());
    findings.push(engine.run("nodes", Engine::keeps_nodes)?.optional());
    for &rule in Rule::all(settings.game) {
        findings.push(engine.run(rule.name(), |engine| engine.knows(rule))?);
    }
    findings.push(engine.run("fen", Engine::reads_fen)?.optional());
    Ok(findings)
}

fn position_command(start: &Position, moves: &[Move]) -> String {
    Command::Position(Setup::new(start, moves)).to_string()
}

fn judge_start(time: Duration, margin: Duration) -> Outcome {
    let detail = format!("ugiok after {} ms", time.as_millis());
    if time > handshake::due(margin) {
        return Err(Problem::Engine(format!("a slow start: {detail}"), SLOW_START));
    }
    Ok(detail)
}

impl Engine<'_> {
    /// An early position with `side` to move.
    fn opening(&self, side: Side) -> String {
        let start = self.settings.start();
        let is_early = |sample: &Sample| sample.moves.len() < 8 && sample.position.mover() == side;
        let moves = samples(start, Rule::Ordinary).find(is_early).map(|sample| sample.moves);
        position_command(&start, &moves.unwrap_or_default())
    }

    /// The engine's own limit, cut to what many positions can afford.
    fn short_limit(&self) -> String {
        match self.program.spec.limit {
            Limit::Nodes(nodes) => format!("nodes {}", nodes.min(10_000)),
            Limit::Depth(depth) => format!("depth {}", depth.min(4)),
            Limit::Movetime(_) | Limit::Tc { .. } => "movetime 20".into(),
        }
    }

    fn ready(&mut self) -> Outcome {
        self.process().map(|_| "readyok, after its options were set".into())
    }

    fn answers_once(&mut self) -> Outcome {
        const NUDGE: Duration = Duration::from_millis(300);
        let (position, limit) = (self.opening(Side::X), self.short_limit());
        let Some(line) = self.go(&position, &limit, TIMEOUT.saturating_add(self.margin))? else {
            if self.ask("isready\n", NUDGE)?.is_some() {
                return Err(Problem::Engine(
                    "it does not flush: bestmove comes only with its next answer".into(),
                    FLUSH,
                ));
            } else if self.ask("stop\n", NUDGE)?.is_some() {
                return Err(Problem::Engine(
                    format!("it overruns: after 'go {limit}' it searches until stop"),
                    KEEP_TIME,
                ));
            }
            let silence =
                format!("it gave no bestmove within {} s of 'go {limit}'", TIMEOUT.as_secs());
            let problem = Problem::Engine(
                silence,
                "keep to the limit, then answer with bestmove and a move, and flush",
            );
            return Err(match self.process.take() {
                Some(process) => unless_unflushed(process, "bestmove", problem),
                None => problem,
            });
        };
        if !matches!(line.parse(), Ok(Reply::BestMove { best: Some(_), .. })) {
            return Err(Problem::Engine(
                format!("it answered {}, which names no move", quoted(&line)),
                ONE_ANSWER,
            ));
        } else if self.ask("isready\n", NUDGE / 3)?.is_some() {
            return Err(Problem::Engine("it sent bestmove twice for one go".into(), ONE_ANSWER));
        }
        Ok(format!("one answer to 'go {limit}'"))
    }

    fn keeps_movetime(&mut self) -> Outcome {
        let time =
            self.timed(&self.opening(Side::X), &format!("movetime {MOVETIME_MS}"), MOVETIME_MS)?;
        time.map(|time| format!("{time} ms of {MOVETIME_MS}"))
            .map_err(|detail| Problem::Engine(detail, KEEP_TIME))
    }

    fn keeps_clock(&mut self) -> Outcome {
        let mut slowest = 0;
        // The opponent has plenty, which shows an engine that reads the wrong clock.
        for (side, [x, o]) in [(Side::X, [CLOCK_MS, 60_000]), (Side::O, [60_000, CLOCK_MS])] {
            let position = self.opening(side);
            match self.timed(
                &position,
                &format!("p1time {x} p2time {o} p1inc 0 p2inc 0"),
                CLOCK_MS,
            )? {
                Ok(time) => slowest = time.max(slowest),
                Err(detail)
                    if self
                        .timed(&position, &format!("wtime {x} btime {o}"), CLOCK_MS)?
                        .is_ok() =>
                {
                    let advice = "read p1time, p2time, p1inc and p2inc, as UGI has them. X is p1";
                    return Err(Problem::Engine(
                        format!("{detail}; it knows UCI's words only, wtime and btime"),
                        advice,
                    ));
                }
                Err(detail) => {
                    let advice = "spend a share of your own clock: p1time for X, p2time for O, in milliseconds";
                    return Err(Problem::Engine(detail, advice));
                }
            }
        }
        Ok(format!("at most {slowest} ms, with {CLOCK_MS} on its clock"))
    }

    fn stops(&mut self) -> Outcome {
        let (position, mut slowest) = (self.opening(Side::X), None);
        // Some engines give an infinite search a short time of their own.
        for limit in ["infinite", "movetime 10000"] {
            if self.go(&position, limit, Duration::from_millis(200))?.is_some() {
                continue;
            }
            if self
                .ask("stop\n", Duration::from_millis(STOP_MS).saturating_add(self.margin))?
                .is_none()
            {
                let detail = format!(
                    "it ignores stop: no bestmove within {STOP_MS} ms, during 'go {limit}'"
                );
                let advice = "read stdin while you search, as on a second thread, and answer stop with bestmove at once";
                return Err(Problem::Engine(detail, advice));
            }
            slowest = slowest.max(Some(self.process()?.elapsed().as_millis()));
        }
        Ok(slowest.map_or("it answers at once, so needs none".into(), |time| {
            format!("bestmove after {time} ms")
        }))
    }

    fn keeps_nodes(&mut self) -> Outcome {
        let advice = "end the search after that many nodes. Matches under --nodes repeat exactly, on any machine";
        let time = self.time(&self.opening(Side::X), "nodes 100")?;
        let time = time
            .ok_or_else(|| Problem::Engine("it searches on after 'go nodes 100'".into(), advice))?;
        Ok(format!("{time} ms for 'go nodes 100'"))
    }

    fn knows(&mut self, rule: Rule) -> Outcome {
        let ((least, most, enough), start) = (RULE_SAMPLES, self.settings.start());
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
        let start = self.settings.start();
        for sample in samples(start, Rule::Ordinary)
            .filter(|sample| sample.moves.len() > 3)
            .take(RULE_SAMPLES.0)
        {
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
        let fault = match self.go(command, &self.short_limit(), TIMEOUT.saturating_add(self.margin))
        {
            Ok(Some(line)) => match best_move(line.parse(), &sample.position) {
                Some(Err(cause)) => format!("it answered {}: {cause}", quoted(&line)),
                _ => return Ok(()),
            },
            Ok(None) => format!("it gave no move within {} s", TIMEOUT.as_secs()),
            Err(Problem::Engine(detail, _)) => detail,
            Err(fatal) => return Err(fatal),
        };
        Err(Problem::Engine(format!("{fault}, after '{command}'"), advice))
    }
}

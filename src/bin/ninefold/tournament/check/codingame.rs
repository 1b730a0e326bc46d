//! The checks on a CodinGame bot. It cannot be given a position, so its opponent steers games towards the rare rules.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use ninefold::game::{Move, Position, Variant};
use ninefold::protocol::codingame::{FIRST_TURN_MS, TURN_MS, read_answer, write_turn};
use ninefold::text::quoted;
use rand::seq::{IndexedRandom, SliceRandom};

use super::finding::{FLUSH, Finding, Problem, await_line, comes_at_exit};
use super::rules::Rule;
use crate::rng::{Purpose, Stream, stream};
use crate::tournament::Limit;
use crate::tournament::header::Settings;
use crate::tournament::player::codingame::{arguments, shuffled_moves};
use crate::tournament::process::{Process, Shared};
use crate::tournament::program::Program;

/// How long past its limit a turn is waited for.
const TIMEOUT: Duration = Duration::from_secs(4);
/// The fewest and the most games to play, and the time after which no more than the fewest are started.
const GAMES: (u64, u64, Duration) = (2, 60, Duration::from_secs(4));
/// That time is extended to this while some rule has not been reached.
const LONGEST: Duration = Duration::from_secs(8);
/// The random games that choose one move of the bot's opponent.
const PLAYOUTS: usize = 600;

const ONE_LINE: &str = "write one line for each turn, 'row col', with no other space and no empty line, and all else to stderr. The list of legal moves comes in a random order";

pub fn check(program: &Program, settings: &Settings, shared: Shared) -> Result<Vec<Finding>> {
    let margin = program.spec.margin_ms.unwrap_or(settings.margin_ms);
    let limit = if let Limit::Movetime(time) = program.spec.limit { time } else { TURN_MS };
    let mut trial = Trial { limit, ..Trial::default() };
    let ((least, most, enough), began, mut games) = (GAMES, Instant::now(), 0);
    let time =
        |trial: &Trial| if trial.missing(settings.game).is_empty() { enough } else { LONGEST };
    while games < least || (games < most && began.elapsed() < time(&trial)) {
        let played =
            Process::spawn(program, &arguments(&program.spec, settings, games, &[])?, shared)
                .map_err(Problem::from)
                .and_then(|mut process| trial.play(&mut process, settings.start(), games));
        if let Err(problem) = played {
            let skipped = Finding::skipped("the rest", "they need the check above to pass");
            return Ok(vec![Finding::new("answers", Err(problem))?, skipped]);
        }
        games += 1;
    }
    let advice = "start faster: the first turn's time includes starting up";
    let first_turn =
        judge_times(&trial.first_turns, FIRST_TURN_MS.max(limit), margin, "a slow start", advice);
    let advice = "read the clock inside the search, from when the turn's first line arrives, and keep some milliseconds back";
    let later_turns =
        judge_times(&trial.later_turns, limit, margin, "it overruns its time", advice);
    let mut findings = vec![
        Finding::new("answers", Ok(format!("one line for each turn of {games} games")))?,
        first_turn.finding("first turn")?,
        later_turns.finding("later turns")?,
    ];
    for &rule in Rule::all(settings.game) {
        findings.push(match (trial.faults.remove(rule.name()), trial.reached(rule)) {
            (Some(fault), _) => {
                Finding::new(rule.name(), Err(Problem::Engine(fault, rule.advice())))?
            }
            (None, 0) => Finding::skipped(
                rule.name(),
                &format!("no game reached a position {}", rule.description()),
            ),
            (None, count) => {
                Finding::new(rule.name(), Ok(format!("{count} positions {}", rule.description())))?
            }
        });
    }
    Ok(findings)
}

struct Timing {
    outcome: Result<String, Problem>,
    /// Whether so few turns were late that the machine may be to blame.
    is_rare: bool,
}

impl Timing {
    fn finding(self, name: &'static str) -> Result<Finding> {
        Finding::new(name, self.outcome)
            .map(|finding| if self.is_rare { finding.optional() } else { finding })
    }
}

fn judge_times(
    times: &[u64],
    limit: u64,
    margin: u64,
    fault: &str,
    advice: &'static str,
) -> Timing {
    let late = times.iter().filter(|&&time| time > limit.saturating_add(margin)).count();
    let (slowest, turns) = (times.iter().max().unwrap_or(&0), times.len());
    let outcome = match late {
        0 => Ok(format!("at most {slowest} ms of {limit}")),
        _ => Err(Problem::Engine(
            format!(
                "{fault}: {late} of {turns} turns took over {limit} ms, and the slowest {slowest} ms"
            ),
            advice,
        )),
    };
    Timing { outcome, is_rare: late < 2 || 20 * late < turns }
}

/// What the games have shown. Times are in milliseconds, and the maps are by a rule's name.
#[derive(Default)]
struct Trial {
    limit: u64,
    first_turns: Vec<u64>,
    later_turns: Vec<u64>,
    positions: HashMap<&'static str, u64>,
    faults: HashMap<&'static str, String>,
}

impl Trial {
    fn reached(&self, rule: Rule) -> u64 {
        self.positions.get(rule.name()).copied().unwrap_or(0)
    }

    /// Plays until the end or an illegal move. The bot is X in even games.
    fn play(
        &mut self,
        process: &mut Process,
        mut position: Position,
        game: u64,
    ) -> Result<(), Problem> {
        let (mut random, mut moves) =
            (stream(0, Purpose::Check, [game, u64::MAX]), Vec::<Move>::new());
        while position.outcome().is_none() {
            let answer = if moves.len() as u64 % 2 == game % 2 {
                self.turn(process, &position, &moves, game)?
            } else {
                self.steer(&position, &mut random)
            };
            let Some(mv) = answer.filter(|&mv| position.play(mv).is_ok()) else { break };
            moves.push(mv);
        }
        Ok(())
    }

    /// `None` after an illegal move. Every line counts as an answer, as on CodinGame, even an empty one.
    fn turn(
        &mut self,
        process: &mut Process,
        position: &Position,
        moves: &[Move],
        game: u64,
    ) -> Result<Option<Move>, Problem> {
        let (rule, is_answer) = (Rule::of(position), |_: &str| true);
        *self.positions.entry(rule.name()).or_default() += 1;
        process.ask(&write_turn(position, &shuffled_moves(position, game)))?;
        let allowed = TIMEOUT.saturating_add(Duration::from_millis(self.limit));
        let is_first = moves.len() < 2;
        let fault = match await_line(process, allowed, "move", is_answer)
            .map_err(|halt| Problem::of(halt, ONE_LINE))
        {
            Ok(Some(line)) => {
                let times = if is_first { &mut self.first_turns } else { &mut self.later_turns };
                times.push(process.elapsed().as_millis() as u64);
                // A second line, if there is one, follows at once.
                process.ask("")?;
                let extra = await_line(
                    process,
                    Duration::from_millis(if is_first { 20 } else { 0 }),
                    "turn",
                    is_answer,
                );
                if let Ok(Some(extra)) = extra {
                    let detail = format!(
                        "it wrote more than one line for a turn: {}, {}",
                        quoted(&line),
                        quoted(&extra)
                    );
                    return Err(Problem::Engine(detail, ONE_LINE));
                }
                match read_answer(&line, position) {
                    Ok(mv) => return Ok(Some(mv)),
                    Err(cause) if cause.move_error().is_some() => {
                        format!("it answered {}: {cause}", quoted(&line))
                    }
                    Err(cause) => {
                        return Err(Problem::Engine(format!("its answer {cause}"), ONE_LINE));
                    }
                }
            }
            Ok(None) if comes_at_exit(process, is_answer)? => {
                return Err(Problem::Engine(
                    "it does not flush: its move comes only once its input ends".into(),
                    FLUSH,
                ));
            }
            Ok(None) if is_first => {
                let advice = "read the opponent's move, a count and that many moves; then write 'row col', and flush";
                return Err(Problem::Engine(
                    format!("it gave no move within {} s", allowed.as_secs()),
                    advice,
                ));
            }
            Ok(None) => format!("it gave no move within {} s", allowed.as_secs()),
            Err(Problem::Engine(detail, _)) if !is_first => detail,
            Err(problem) => return Err(problem),
        };
        let moves: Vec<String> = moves.iter().map(Move::to_string).collect();
        self.faults
            .entry(rule.name())
            .or_insert(format!("{fault}, after the moves '{}'", moves.join(" ")));
        Ok(None)
    }

    /// The rules that no game has reached yet.
    fn missing(&self, variant: Variant) -> Vec<Rule> {
        Rule::all(variant).iter().copied().filter(|&rule| self.reached(rule) == 0).collect()
    }

    /// A move that does not end the game: the likeliest to lead to a missing rule, or else to the one met least.
    fn steer(&self, position: &Position, random: &mut Stream) -> Option<Move> {
        let (mut moves, missing) = (position.moves(), self.missing(position.variant()));
        moves.shuffle(random);
        let playouts = if missing.is_empty() { 0 } else { PLAYOUTS / moves.len() };
        moves.into_iter().min_by_key(|&mv| {
            let mut next = *position;
            next.play(mv).ok();
            let found: usize =
                (0..playouts).map(|_| rules_in_playout(next, &missing, random)).sum();
            let rule = Rule::of(&next);
            // Free moves shorten a game, so a rule that has had its share gives way to ordinary positions.
            let reached = if rule == Rule::Ordinary { 8 } else { self.reached(rule) };
            (next.outcome().is_some(), Reverse(found), reached)
        })
    }
}

/// How many of `rules` the side to move meets in a random game.
fn rules_in_playout(mut position: Position, rules: &[Rule], random: &mut Stream) -> usize {
    let (side, mut unmet) = (position.mover(), rules.to_vec());
    while let Some(&mv) = position.moves().choose(random) {
        if position.mover() == side {
            let rule = Rule::of(&position);
            unmet.retain(|&other| other != rule);
        }
        position.play(mv).ok();
    }
    rules.len() - unmet.len()
}

//! The checks on a CodinGame bot. It cannot be given a position, so its opponent steers games towards the rare rules.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use ninefold::game::{Move, Position, Variant};
use ninefold::protocol::codingame::{FIRST_TURN_MS, TURN_MS, read_answer, write_turn};
use ninefold::text::quoted;
use rand::seq::{IndexedRandom, SliceRandom};

use super::finding::{Finding, Problem, await_line, comes_at_exit, fail};
use super::rules::Rule;
use crate::rng::{Purpose, Stream, stream};
use crate::tournament::Limit;
use crate::tournament::player::codingame::{arguments, shuffled_moves};
use crate::tournament::process::{Entrant, Process};

/// How long past its limit a turn is waited for.
const TIMEOUT: Duration = Duration::from_secs(4);
/// The fewest and the most games to play, and the time after which no more than the fewest are started.
const GAMES: (u64, u64, Duration) = (2, 60, Duration::from_secs(4));
/// That time is extended to this while some rule has not been reached.
const LONGEST: Duration = Duration::from_secs(8);
/// The random games that choose one move of the bot's opponent.
const PLAYOUTS: usize = 600;

const ONE_LINE: &str = "write one line for each turn, 'row col', with no other space and no empty line, and all else to stderr. The list of legal moves comes in a random order";
const TAKE_TURNS: &str =
    "read the opponent's move, a count and that many moves; then write 'row col', and flush";
const START_FASTER: &str = "start faster: the first turn's time includes starting up";
const KEEP_TIME: &str = "read the clock inside the search, from when the turn's first line arrives, and keep some milliseconds back";

pub fn check(entrant: Entrant) -> Result<Vec<Finding>> {
    let (start, margin) = (entrant.settings.start(), entrant.margin().as_millis() as u64);
    let limit = if let Limit::Movetime(time) = entrant.spec().limit { time } else { TURN_MS };
    let mut trial = Trial { limit, ..Trial::default() };
    let ((least, most, enough), began, mut games) = (GAMES, Instant::now(), 0);
    let time =
        |trial: &Trial| if trial.missing(start.variant()).is_empty() { enough } else { LONGEST };
    while games < least || (games < most && began.elapsed() < time(&trial)) {
        let bot = Process::spawn(entrant, &arguments(entrant, games, &[])?).map_err(Problem::from);
        if let Err(problem) = bot.and_then(|mut bot| trial.play(&mut bot, start, games)) {
            return Ok(vec![Finding::new("answers", Err(problem))?, Finding::rest_skipped()]);
        }
        games += 1;
    }
    let judge = |name, times: &[u64], limit: u64, fault: &str, advice| {
        let late = times.iter().filter(|&&time| time > limit.saturating_add(margin)).count();
        let (slowest, turns) = (times.iter().max().unwrap_or(&0), times.len());
        if late == 0 {
            return Finding::new(name, Ok(format!("at most {slowest} ms of {limit}")));
        }
        let detail = format!(
            "{fault}: {late} of {turns} turns took over {limit} ms, and the slowest {slowest} ms"
        );
        let finding = Finding::new(name, fail(detail, advice))?;
        // If few turns were late, the machine may be to blame.
        Ok(if late < 2 || 20 * late < turns { finding.optional() } else { finding })
    };
    let first_limit = FIRST_TURN_MS.max(limit);
    let mut findings = vec![
        Finding::new("answers", Ok(format!("one line for each turn of {games} games")))?,
        judge("first turn", &trial.first_turns, first_limit, "a slow start", START_FASTER)?,
        judge("later turns", &trial.later_turns, limit, "it overruns its time", KEEP_TIME)?,
    ];
    for &rule in Rule::all(start.variant()) {
        let (name, kind) = (rule.name(), rule.description());
        findings.push(match (trial.faults.remove(&rule), trial.reached(rule)) {
            (Some(fault), _) => Finding::new(name, fail(fault, rule.advice()))?,
            (None, 0) => Finding::skipped(name, &format!("no game reached a position {kind}")),
            (None, count) => Finding::new(name, Ok(format!("{count} positions {kind}")))?,
        });
    }
    Ok(findings)
}

/// What the games have shown. Times are in milliseconds.
#[derive(Default)]
struct Trial {
    limit: u64,
    first_turns: Vec<u64>,
    later_turns: Vec<u64>,
    positions: HashMap<Rule, u64>,
    faults: HashMap<Rule, String>,
}

impl Trial {
    fn reached(&self, rule: Rule) -> u64 {
        self.positions.get(&rule).copied().unwrap_or(0)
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
        *self.positions.entry(rule).or_default() += 1;
        process.ask(&write_turn(position, &shuffled_moves(position, game)))?;
        let allowed = TIMEOUT.saturating_add(Duration::from_millis(self.limit));
        let is_first = moves.len() < 2;
        let silence = format!("it gave no move within {} s", allowed.as_secs());
        let answer = await_line(process, allowed, "move", is_answer);
        let fault = match answer.map_err(|halt| Problem::of(halt, ONE_LINE)) {
            Ok(Some(line)) => {
                let times = if is_first { &mut self.first_turns } else { &mut self.later_turns };
                times.push(process.elapsed().as_millis() as u64);
                // A second line, if there is one, follows at once.
                process.ask("")?;
                let moment = Duration::from_millis(if is_first { 20 } else { 0 });
                if let Ok(Some(extra)) = await_line(process, moment, "turn", is_answer) {
                    let both = format!("{}, {}", quoted(&line), quoted(&extra));
                    let detail = format!("it wrote more than one line for a turn: {both}");
                    return fail(detail, ONE_LINE);
                }
                match read_answer(&line, position) {
                    Ok(mv) => return Ok(Some(mv)),
                    Err(cause) if cause.move_error().is_some() => {
                        format!("it answered {}: {cause}", quoted(&line))
                    }
                    Err(cause) => return fail(format!("its answer {cause}"), ONE_LINE),
                }
            }
            Ok(None) if comes_at_exit(process, is_answer)? => {
                return Err(Problem::unflushed("its move"));
            }
            Ok(None) if is_first => return fail(silence, TAKE_TURNS),
            Ok(None) => silence,
            Err(Problem::Engine(detail, _)) if !is_first => detail,
            Err(problem) => return Err(problem),
        };
        let moves = moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
        self.faults.entry(rule).or_insert(format!("{fault}, after the moves '{moves}'"));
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

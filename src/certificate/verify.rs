//! The verifier. With `tree.rs` and the rules, it is all that one must trust.

use std::collections::HashSet;
use std::io::{BufRead, Read};

use super::error::{Cause, Error, Fault};
use super::identity::Identity;
use super::tree::{Goal, PADDING, Stop, Walk};
use super::{FORMAT, MAGIC};
use crate::game::{Game, Move, Position, State, Tiebreak, Ultimate};
use crate::solution::Solution;
use crate::text::printable;

const LONGEST_LINE: u64 = 256;

/// The claims that have been checked. A position stands for its reflections and rotations too.
type Proven = HashSet<(Identity, Goal)>;

/// Checks a certificate. Gives its position, and that position's value for the side to move.
///
/// # Errors
/// If it cannot be read, or does not prove what it says.
pub fn verify(mut file: impl BufRead) -> Result<(Position, Solution), Error> {
    Ok(check(&mut file)?)
}

/// The position that a certificate is about, with its tiebreak. It reads the first line, and checks no lemma.
///
/// # Errors
/// If the file does not start as a certificate does.
pub fn position(mut file: impl BufRead) -> Result<Position, Error> {
    Ok(read_header(&mut file)?.0)
}

pub(super) fn read_header(
    file: &mut impl BufRead,
) -> Result<(Position, Ultimate, Solution, u64), Cause> {
    let line = read_line(file)?;
    let rest = line.strip_prefix(MAGIC).ok_or(Cause::NotACertificate)?;
    let rest = rest.strip_prefix(&format!(" {FORMAT} ")).ok_or(Cause::Format)?;
    parse_header(rest).ok_or(Cause::Header)
}

fn check(file: &mut impl BufRead) -> Result<(Position, Solution), Cause> {
    let (position, root, solution, lemmas) = read_header(file)?;

    let mut proven = Proven::new();
    for number in 1..=lemmas {
        let line = read_line(file)?;
        if !line.ends_with('\n') && file.fill_buf()?.is_empty() {
            return Err(Cause::CutShort(number, lemmas));
        }
        let lemma = parse_heading(&line, root.tiebreak()).ok_or(Cause::Heading(number))?;
        let mut moves = Vec::new();
        if (file.take(lemma.bytes).read_to_end(&mut moves)? as u64) < lemma.bytes {
            return Err(Cause::CutShort(number, lemmas));
        }
        if lemma.is_tree { check_tree(&lemma, &moves) } else { check_step(&lemma, &proven) }
            .map_err(|fault| Cause::Lemma { number, heading: printable(line.trim_end()), fault })?;
        proven.insert((Identity::up_to_symmetry(&lemma.state), lemma.goal));
    }
    if !file.fill_buf()?.is_empty() {
        return Err(Cause::RunsOn);
    }

    let identity = Identity::up_to_symmetry(&root);
    let shows = |prover, must_win| proven.contains(&(identity, Goal { prover, must_win }));
    let (mover, opponent) = (root.mover(), root.mover().opponent());
    match solution {
        Solution::Win if shows(mover, true) => Ok((position, solution)),
        Solution::Loss if shows(opponent, true) => Ok((position, solution)),
        Solution::Draw if shows(mover, false) && shows(opponent, false) => Ok((position, solution)),
        _ if proven.iter().any(|(about, _)| *about == identity) => Err(Cause::Value(solution)),
        _ => Err(Cause::OtherPosition(position)),
    }
}

#[derive(PartialEq, Eq)]
pub struct Lemma {
    pub is_tree: bool,
    pub state: Ultimate,
    pub goal: Goal,
    pub bytes: u64,
}

fn check_tree(lemma: &Lemma, moves: &[u8]) -> Result<(), Fault> {
    let mut digits = moves.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let next_move = |state: &Ultimate| {
        let mut next = || {
            digits.next().map(usize::from).ok_or_else(|| Fault::MissingMove(Position::of(state)))
        };
        let board = state.target().map_or_else(&mut next, Ok)?;
        let cell = next()?;
        let mv = (board < 9 && cell < 9).then(|| Move::at(board, cell));
        mv.filter(|&mv| state.is_legal(mv)).ok_or_else(|| Fault::IllegalMove(Position::of(state)))
    };
    Walk::run(&lemma.state, lemma.goal, next_move).map_err(|stop| match stop {
        Stop::Missed(state) => Fault::Missed(Position::of(&state)),
        Stop::NoMove(fault) => fault,
    })?;
    match [digits.next(), digits.next()] {
        [None | Some(PADDING), None] => Ok(()),
        _ => Err(Fault::SpareMoves),
    }
}

fn check_step(&Lemma { state, goal, bytes, .. }: &Lemma, proven: &Proven) -> Result<(), Fault> {
    let is_proven =
        |mv: &Move| proven.contains(&(Identity::up_to_symmetry(&state.after(*mv)), goal));
    if bytes > 0 {
        Err(Fault::SpareMoves)
    } else if state.is_over() || state.mover() == goal.prover {
        state.moves().iter().any(is_proven).then_some(()).ok_or(Fault::NoStep)
    } else {
        let missing = state.moves().into_iter().find(|reply| !is_proven(reply));
        missing.map_or(Ok(()), |reply| Err(Fault::MissingReply(reply)))
    }
}

pub(super) fn read_line(file: &mut impl BufRead) -> std::io::Result<String> {
    let mut line = Vec::new();
    file.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}

/// `TIEBREAK SOLUTION LEMMAS FEN`
fn parse_header(line: &str) -> Option<(Position, Ultimate, Solution, u64)> {
    let mut words = line.strip_suffix('\n')?.splitn(4, ' ');
    let (tiebreak, solution) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let lemmas = words.next()?.parse().ok()?;
    let (position, state) = parse_position(words.next()?, tiebreak)?;
    Some((position, state, solution, lemmas))
}

/// `tree|step PROVER wins|holds BYTES FEN`
pub(super) fn parse_heading(line: &str, tiebreak: Tiebreak) -> Option<Lemma> {
    let mut words = line.strip_suffix('\n')?.splitn(5, ' ');
    let either = |word: &str, yes, no| (word == yes || word == no).then_some(word == yes);
    let (is_tree, prover) = (either(words.next()?, "tree", "step")?, words.next()?.parse().ok()?);
    let (must_win, bytes) = (either(words.next()?, "wins", "holds")?, words.next()?.parse().ok()?);
    let (_, state) = parse_position(words.next()?, tiebreak)?;
    Some(Lemma { is_tree, state, goal: Goal { prover, must_win }, bytes })
}

fn parse_position(fen: &str, tiebreak: Tiebreak) -> Option<(Position, Ultimate)> {
    let position = fen.parse::<Position>().ok()?.with_tiebreak(tiebreak);
    let State::Ultimate(state) = *position.state() else { return None };
    Some((position, state))
}

//! A certificate as a book. It trusts the certificate, which only `certificate::verify` checks.
//!
//! The proof covers a position if a game from one of its lemmas leads there, with the prover following the proof. Such
//! a game only adds marks that the position has, so a look-up tries few lines, and reads only the trees that they enter.

mod met;
mod source;
mod walk;

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

pub use self::source::Source;
use self::walk::TreeWalk;
use super::entry::{BookMove, Bound, Entry};
use super::error::Cause;
use crate::certificate::identity::Identity;
use crate::certificate::index::{Index, Placed};
use crate::certificate::tree::Goal;
use crate::game::{Game, Move, Position, Symmetry, Ultimate, Variant};
use crate::solution::Solution;

/// Walks are kept for later look-ups while their trees have no more than this many bytes together.
const KEPT_BYTES: u64 = 2 << 20;
/// A tree counts as this large at least, as its walk's table is never smaller than one for this size.
const LEAST_BYTES: u64 = 1 << 16;

pub struct Proof {
    pub root: Position,
    source: Source,
    /// One for a win, and one for each side in a draw.
    goals: Vec<Goal>,
    lemmas: Vec<Placed>,
    by_claim: HashMap<(Identity, Goal), usize>,
    /// By lemma, the most recently used last.
    walks: Mutex<VecDeque<(usize, TreeWalk)>>,
}

/// A position that a lemma is about, and the symmetry that makes it the lemma's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    lemma: usize,
    state: Ultimate,
    symmetry: Symmetry,
}

/// How a proof goes on from a position that it covers.
enum Cover {
    Move(Move),
    EveryReply,
}

impl Proof {
    pub fn open(source: Source) -> Result<Self, Cause> {
        let Index { position: root, solution, lemmas } = source.index()?;
        let (mover, opponent) = (root.mover(), root.mover().opponent());
        let goals = match solution {
            Solution::Win => vec![(mover, true)],
            Solution::Loss => vec![(opponent, true)],
            Solution::Draw => vec![(mover, false), (opponent, false)],
            Solution::Unknown => return Err(Cause::Header),
        };
        let goals = goals.into_iter().map(|(prover, must_win)| Goal { prover, must_win }).collect();
        let claims =
            lemmas.iter().map(|placed| (Identity::of(&placed.lemma.state), placed.lemma.goal));
        let by_claim = claims.zip(0..).collect();
        Ok(Self { root, source, goals, lemmas, by_claim, walks: Mutex::default() })
    }

    pub fn entry(&self, state: &Ultimate, keep_going: &dyn Fn() -> bool) -> Result<Entry, Cause> {
        let (mut own, mut is_held) = (None, false);
        for &goal in self.goals.iter().filter(|_| !state.is_over()) {
            match self.cover(goal, state, keep_going)? {
                Some(Cover::Move(mv)) => own = Some(mv),
                Some(Cover::EveryReply) => is_held = true,
                None => {}
            }
        }
        let is_decisive = self.goals.len() == 1;
        let position = Position::of(state);
        let row = |mv: Move, solution, bound| BookMove {
            mv,
            same: position.mirror_images(mv),
            score: None,
            wdl: None,
            pv: Vec::new(),
            solution: Some(solution),
            bound,
            positions: None,
        };
        let mut moves = Vec::from_iter(own.map(|mv| {
            if is_decisive || state.winning_move().is_some() {
                row(mv, Solution::Win, None)
            } else {
                row(mv, Solution::Draw, (!is_held).then_some(Bound::Lower))
            }
        }));
        for mv in state.moves().into_iter().filter(|_| is_held) {
            if !moves.iter().any(|row| row.mv == mv || row.same.contains(&mv)) {
                moves.push(if is_decisive {
                    row(mv, Solution::Loss, None)
                } else {
                    row(mv, Solution::Draw, Some(Bound::Upper))
                });
            }
        }
        Ok(Entry { depth: state.plies_left().into(), moves })
    }

    fn cover(
        &self,
        goal: Goal,
        target: &Ultimate,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Option<Cover>, Cause> {
        let is_provers_turn = target.mover() == goal.prover;
        let claims = self.claims_before(goal, target);
        let is_tree = |claim: &&Claim| self.lemmas[claim.lemma].lemma.is_tree;
        let cover = |mv: Option<Move>| {
            if is_provers_turn { mv.map(Cover::Move) } else { Some(Cover::EveryReply) }
        };
        // No move is stored where a look at the boards settles the goal.
        if !claims.is_empty() && goal.settled(target) == Some(true) {
            return Ok(cover(target.winning_move().or(target.moves().first().copied())));
        }
        if claims.iter().any(|claim| claim.state == *target && !is_tree(&claim)) {
            return Ok(cover(self.steps(goal, target).next().map(|(mv, _)| mv)));
        }
        // A tree's walk takes time in proportion to its size, so the small ones are tried first.
        let mut trees: Vec<_> = claims.iter().filter(is_tree).collect();
        trees.sort_by_key(|claim| self.lemmas[claim.lemma].lemma.bytes);
        for &Claim { lemma, state, symmetry } in trees {
            let [from, to] = [&state, target].map(|state| state.transformed(symmetry));
            let found = self.with_walk(lemma, |walk| follow(walk, goal, from, &to, keep_going))?;
            match found {
                Some(Cover::Move(mv)) => {
                    return Ok(cover(Some(symmetry.inverse().apply(mv, Variant::Ultimate))));
                }
                Some(Cover::EveryReply) => return Ok(found),
                None => {}
            }
        }
        Ok(None)
    }

    /// The claims about positions that a game to `target` may have passed through, or about `target` itself.
    ///
    /// A step may lead to a lemma that has other marks in the closed boards, so the steps are followed too.
    fn claims_before(&self, goal: Goal, target: &Ultimate) -> Vec<Claim> {
        let images: Vec<_> = Symmetry::all().map(|turn| (turn, target.transformed(turn))).collect();
        let mut claims = Vec::new();
        for (lemma, Placed { lemma: heading, .. }) in self.lemmas.iter().enumerate() {
            for (symmetry, image) in images.iter().filter(|_| heading.goal == goal) {
                if precedes(&heading.state, image) {
                    let state = heading.state.transformed(symmetry.inverse());
                    claims.push(Claim { lemma, state, symmetry: *symmetry });
                }
            }
        }
        let (mut seen, mut next) = (claims.iter().copied().collect::<HashSet<_>>(), 0);
        while let Some(&Claim { lemma, state, .. }) = claims.get(next) {
            if !self.lemmas[lemma].lemma.is_tree {
                let steps = self.steps(goal, &state).map(|(_, claim)| claim);
                claims.extend(
                    steps.filter(|claim| precedes(&claim.state, target) && seen.insert(*claim)),
                );
            }
            next += 1;
        }
        claims
    }

    /// The moves that lead to a lemma.
    fn steps(&self, goal: Goal, state: &Ultimate) -> impl Iterator<Item = (Move, Claim)> {
        state.moves().into_iter().filter_map(move |mv| {
            let state = state.after(mv);
            Symmetry::all().find_map(|symmetry| {
                let identity = Identity::of(&state.transformed(symmetry));
                Some((mv, Claim { lemma: *self.by_claim.get(&(identity, goal))?, state, symmetry }))
            })
        })
    }

    fn with_walk<T>(
        &self,
        lemma: usize,
        task: impl FnOnce(&mut TreeWalk) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let mut walks = self.walks.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = |lemma: usize| self.lemmas[lemma].lemma.bytes.max(LEAST_BYTES);
        let place = walks.iter().position(|(walked, _)| *walked == lemma);
        let mut walk = if let Some((_, walk)) = place.and_then(|place| walks.remove(place)) {
            walk
        } else {
            let mut total = bytes(lemma) + walks.iter().map(|(kept, _)| bytes(*kept)).sum::<u64>();
            while total > KEPT_BYTES
                && let Some((oldest, _)) = walks.pop_front()
            {
                total -= bytes(oldest);
            }
            let placed = &self.lemmas[lemma];
            TreeWalk::new(lemma + 1, &placed.lemma, self.source.moves(placed)?)?
        };
        let result = task(&mut walk);
        // A walk that met damage cannot go on.
        if matches!(result, Ok(_) | Err(Cause::Stopped)) {
            walks.push_back((lemma, walk));
        }
        result
    }
}

/// Looks for a game from a tree's root to `target`, which is not settled, in which the prover plays the tree's moves.
fn follow(
    walk: &mut TreeWalk,
    goal: Goal,
    root: Ultimate,
    target: &Ultimate,
    keep_going: &dyn Fn() -> bool,
) -> Result<Option<Cover>, Cause> {
    let (mut stack, mut seen) = (vec![root], HashSet::default());
    while let Some(state) = stack.pop() {
        if !precedes(&state, target) || goal.settled(&state).is_some() || !seen.insert(state) {
            continue;
        }
        if state.mover() == goal.prover {
            let mv = walk.move_in(&state, keep_going)?;
            if state == *target {
                return Ok(Some(Cover::Move(mv)));
            }
            stack.push(state.after(mv));
        } else if state == *target {
            return Ok(Some(Cover::EveryReply));
        } else {
            // In the order of the walk, which then goes no further than it must.
            stack.extend(state.moves().into_iter().rev().map(|reply| state.after(reply)));
        }
    }
    Ok(None)
}

/// Whether `later` has all the marks of `earlier`, and no more in the boards that were closed by then.
fn precedes(earlier: &Ultimate, later: &Ultimate) -> bool {
    let boards = earlier.packed_marks().into_iter().zip(later.packed_marks()).enumerate();
    boards.into_iter().all(|(board, (before, after))| {
        before == after || (before & !after == 0 && earlier.open() >> board & 1 == 1)
    })
}

//! Each shortcut, and then the whole solver, against a plain solver that prunes nothing.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::time::Duration;

use fearless_simd::{Level, dispatch};
use rand::seq::IndexedRandom;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::node::ProofNode;
use super::numbers::{Entry, MAX_FINITE, ProofNumbers};
use super::*;
use crate::eval::simd::vector_levels;
use crate::eval::{Model, Nnue};
use crate::game::{Player, Tiebreak};
use crate::rng::{self, Purpose};
use crate::search::{Control, Limits, Line, Memory, Score};

/// Minimax that tries every move, and tells positions apart by all their marks.
struct Minimax<G>(HashMap<G, (i32, u8)>);

impl<G: Game + Hash> Minimax<G> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    /// The mover's value, and the plies to the end when the winner hurries and the loser delays.
    fn solve(&mut self, state: G) -> (i32, u8) {
        if let Some(&known) = self.0.get(&state) {
            return known;
        }
        let results = state.moves().into_iter().map(|mv| self.solve_move(state, mv));
        let best = results.max_by_key(|&(value, plies)| value * (100 - i32::from(plies)));
        let best = best.unwrap_or_else(|| (state.outcome().unwrap().sign_for(state.mover()), 0));
        self.0.insert(state, best);
        best
    }

    fn solve_move(&mut self, state: G, mv: Move) -> (i32, u8) {
        let (value, plies) = self.solve(state.after(mv));
        (-value, plies + 1)
    }

    /// The plies in which the attacker can force a win, if at all.
    fn win_in(&mut self, state: G, attacker: Player) -> Option<u8> {
        let (value, plies) = self.solve(state);
        (value == if state.mover() == attacker { 1 } else { -1 }).then_some(plies)
    }

    /// Asserts what a line claims as proven, and returns that value.
    fn confirm(&mut self, root: G, line: &Line) -> Option<i32> {
        let (value, plies) = self.solve_move(root, line.pv[0]);
        match line.score {
            Score::Mate(moves) => {
                assert_eq!(moves.signum(), value, "{line:?}");
                assert!(moves.unsigned_abs() >= plies.div_ceil(2).into(), "{line:?}");
                assert!(line.pv.len() <= 2 * moves.unsigned_abs() as usize, "{line:?}");
            }
            Score::Centipawns(_) if line.wdl.draw == 1000 => assert_eq!(value, 0, "{line:?}"),
            Score::Centipawns(_) => return None,
        }
        line.pv.iter().fold((root, value), |(state, value), &mv| {
            assert!(state.is_legal(mv), "{line:?}");
            assert_eq!(self.solve_move(state, mv).0, value, "{mv} in {line:?}");
            (state.after(mv), -value)
        });
        Some(value)
    }
}

/// From seeded random games, under each tiebreak in turn: the first position with so few empty cells.
fn endings(vacancies: u8) -> impl Iterator<Item = Ultimate> {
    (0..).filter_map(move |game| {
        let mut rng = rng::stream(vacancies.into(), Purpose::SelfPlay, [game, 0]);
        let rule = [Tiebreak::Draw, Tiebreak::Count][game as usize % 2];
        let next = |state: &Ultimate| state.moves().choose(&mut rng).map(|&mv| state.after(mv));
        std::iter::successors(Some(Ultimate::START.with_tiebreak(rule)), next)
            .find(|state| state.plies_left() <= vacancies && !state.is_over())
    })
}

/// A solver whose memory starts full of garbage.
struct Fixture {
    solver: Solver,
    memory: Memory,
    bytes: usize,
    networks: Vec<Nnue>,
    pool: Option<ThreadPool>,
}

impl Fixture {
    fn new(bytes: usize) -> Self {
        Self::with_threads(bytes, 1)
    }

    fn with_threads(bytes: usize, threads: usize) -> Self {
        let mut memory = Memory::new(1).unwrap();
        memory.bytes().fill(0xA5);
        Self {
            solver: Solver::default(),
            memory,
            bytes,
            networks: (0..threads).map(|_| Nnue::new(Model::embedded()).unwrap()).collect(),
            pool: (threads > 1)
                .then(|| ThreadPoolBuilder::new().num_threads(threads).build().unwrap()),
        }
    }

    fn run<G: Game>(
        &mut self,
        (root, moves): (G, &[Move]),
        lines: usize,
        limits: &Limits,
        solve: impl FnOnce(&mut Solver, Job<G>, &mut [Nnue]) -> Report,
    ) -> Report {
        let control = Control::default();
        let budget = &Budget::start(limits, &control, &root, Duration::ZERO);
        let (memory, progress) = (&mut self.memory.bytes()[..self.bytes], &mut |_: &Report| {});
        let job =
            Job { root, moves, lines, seed: 0, budget, memory, pool: self.pool.as_ref(), progress };
        Report { time: Duration::ZERO, ..solve(&mut self.solver, job, &mut self.networks) }
    }

    fn solve(&mut self, root: Ultimate, moves: &[Move], lines: usize, limits: &Limits) -> Report {
        self.run((root, moves), lines, limits, Solver::solve_ultimate)
    }
}

/// Asserts that a report holds the exact values of the best of `moves`, best first.
fn assert_exact<G: Game + Hash>(
    minimax: &mut Minimax<G>,
    root: G,
    moves: &[Move],
    report: &Report,
) {
    let mut values: Vec<_> = moves.iter().map(|&mv| Some(minimax.solve_move(root, mv).0)).collect();
    values.sort_unstable_by(|first, second| second.cmp(first));
    let found: Vec<_> = report.lines.iter().map(|line| minimax.confirm(root, line)).collect();
    assert_eq!(found, values[..found.len()], "{report:?}");
    assert_eq!(report.solution, values[0].map(Solution::from_sign));
    let first_moves: HashSet<_> = report.lines.iter().map(|line| line.pv[0]).collect();
    assert_eq!(moves.iter().filter(|mv| first_moves.contains(mv)).count(), found.len());
    if let Score::Mate(bound @ ..0) = report.lines[0].score {
        let longest = moves.iter().map(|&mv| minimax.solve_move(root, mv).1).max().unwrap();
        assert!(bound.unsigned_abs() >= longest.div_ceil(2).into(), "{report:?}");
    }
}

#[test]
fn every_shortcut_agrees_with_the_plain_solver() {
    let (mut by_key, mut shortcuts, mut dropped, mut merged) =
        (HashMap::new(), HashMap::new(), 0, 0);
    for root in endings(11).take(120) {
        let mut minimax = Minimax::new();
        minimax.solve(root);
        let states: Vec<_> = minimax.0.keys().copied().collect();
        for (state, attacker) in states.iter().flat_map(|&s| [(s, Player::X), (s, Player::O)]) {
            let (node, win) = (UltimateNode::new(state, attacker), minimax.win_in(state, attacker));
            let attacks = node.mover_attacks();
            if let Some(numbers) = node.static_result() {
                assert_eq!(numbers.result(), Some(win.is_some() == attacks), "{state:?}");
                assert!(win.is_none_or(|plies| plies <= numbers.plies), "{state:?}");
                let shortcut = match (numbers.plies, state.winning_move()) {
                    (0, _) => "no reach",
                    (1, Some(_)) => "a winning move",
                    (1, None) => "a spoiling move",
                    (2, _) => "no try",
                    _ => "a certain count",
                };
                *shortcuts.entry((state.tiebreak(), shortcut)).or_insert(0) +=
                    usize::from(!state.is_over());
                continue;
            }
            let (first_win, first) = *by_key.entry(node.key()).or_insert((win, state.key()));
            assert_eq!(first_win, win, "{state:?}");
            merged += usize::from(first != state.key());
            let rebuilt = UltimateNode::new(node.position(), attacker);
            assert_eq!((rebuilt.key(), node.position().mover()), (node.key(), state.mover()));
            let mut candidates = Vec::new();
            node.for_each_candidate(|mv| candidates.push(mv));
            assert!(
                !candidates.is_empty() && candidates.iter().all(|&mv| state.is_legal(mv)),
                "{state:?}"
            );
            for mv in state.moves() {
                let fresh = UltimateNode::new(state.after(mv), attacker);
                // `after` does not clear the playable boards of a finished game, whose key is never used.
                let goes_on = !state.after(mv).is_over();
                let facts =
                    |next: UltimateNode| (goes_on.then(|| next.key()), next.static_result());
                assert_eq!(facts(node.after(mv)), facts(fresh), "{state:?} {mv}");
                if !candidates.contains(&mv) {
                    let win = minimax.win_in(state.after(mv), attacker);
                    assert!(if attacks { win.is_none() } else { win == Some(1) }, "{state:?} {mv}");
                    dropped += 1;
                }
            }
        }
    }
    assert!(dropped > 1000 && merged > 1000, "{dropped} {merged}");
    for (tiebreak, own) in
        [(Tiebreak::Draw, "a spoiling move"), (Tiebreak::Count, "a certain count")]
    {
        for shortcut in ["no reach", "a winning move", "no try", own] {
            assert!(shortcuts[&(tiebreak, shortcut)] >= 20, "{shortcuts:?}");
        }
    }
}

#[test]
fn every_line_is_exact_in_a_table_of_any_size() {
    let (mut fixtures, mut solutions) = ([Fixture::new(1 << 20), Fixture::new(64)], Vec::new());
    for root in endings(13).take(40) {
        let (moves, mut minimax) = (root.moves(), Minimax::new());
        let some = &moves[moves.len() / 2..];
        for (moves, lines) in [(&moves[..], 1), (some, some.len().min(2)), (&moves, moves.len())] {
            for fixture in &mut fixtures {
                let report = fixture.solve(root, moves, lines, &Limits::default());
                assert_eq!(report.lines.len(), lines);
                assert_exact(&mut minimax, root, moves, &report);
                solutions.extend(report.solution);
            }
        }
    }
    assert!([Solution::Win, Solution::Draw, Solution::Loss].iter().all(|s| solutions.contains(s)));
}

#[test]
fn threads_find_the_values_that_one_does() {
    let (mut one, mut three, mut long) =
        (Fixture::new(1 << 20), Fixture::with_threads(1 << 20, 3), 0);
    for root in endings(34).take(12) {
        let (moves, unlimited) = (root.moves(), Limits::default());
        let lines = moves.len().min(2);
        let [alone, together] =
            [&mut one, &mut three].map(|fixture| fixture.solve(root, &moves, lines, &unlimited));
        assert_eq!(together.solution, alone.solution, "{root:?}");
        for (found, expected) in together.lines.iter().zip(&alone.lines) {
            assert_eq!(found.wdl, expected.wdl, "{root:?}");
            assert_eq!(
                one.solve(root, &found.pv[..1], 1, &unlimited).lines[0].wdl,
                found.wdl,
                "{root:?}"
            );
        }
        long += usize::from(alone.nodes > 20_000);
    }
    assert!(long >= 3, "{long}");
}

#[test]
fn every_classic_position_is_solved() {
    let (mut fixture, mut minimax) = (Fixture::new(1 << 20), Minimax::new());
    assert_eq!(minimax.solve(Classic::START).0, 0);
    let roots: Vec<_> = minimax.0.keys().copied().filter(|root| !root.is_over()).collect();
    for root in roots {
        let moves = root.moves();
        let report =
            fixture.run((root, &moves), moves.len(), &Limits::default(), |solver, job, _| {
                solver.solve_classic(job)
            });
        assert_exact(&mut minimax, root, &moves, &report);
    }
}

#[test]
fn a_solve_cut_short_claims_only_what_is_true() {
    let (mut fixture, mut proven) = (Fixture::new(1 << 20), 0);
    for root in endings(12).take(40) {
        let (moves, mut minimax) = (root.moves(), Minimax::new());
        let mut solve = |limits: Limits| {
            fixture.solver = Solver::default();
            fixture.solve(root, &moves, moves.len(), &limits)
        };
        let whole = solve(Limits::default());
        assert_eq!(solve(Limits::default().nodes(whole.nodes).depth(whole.depth)), whole);
        let shallow = solve(Limits::default().depth(whole.depth - 1));
        // The last nodes may only play a mate out, when the value is known.
        let was_played_out = whole.lines.iter().any(|line| matches!(line.score, Score::Mate(_)));
        let is_true = |solution| {
            solution == Some(Solution::Unknown) || (was_played_out && solution == whole.solution)
        };
        assert!(is_true(shallow.solution));
        for nodes in [0, whole.nodes / 2, whole.nodes - 1] {
            let report = solve(Limits::default().nodes(nodes));
            assert!(is_true(report.solution) && report.nodes == nodes);
            assert!(nodes > 0 || report.solution == Some(Solution::Unknown));
            assert_eq!(report.lines.len(), moves.len());
            let mates = report.lines.iter().filter(|line| matches!(line.score, Score::Mate(_)));
            proven += mates.filter_map(|line| minimax.confirm(root, line)).count();
        }
    }
    assert!(proven > 50, "{proven}");
}

#[test]
fn every_instruction_set_predicts_the_scalar_bits() {
    let mut network = Nnue::new(Model::embedded()).unwrap();
    let states = [15, 30, 45, 60].into_iter().flat_map(|vacancies| endings(vacancies).take(50));
    for (state, attacker) in states.flat_map(|state| [(state, Player::X), (state, Player::O)]) {
        let node = UltimateNode::new(state, attacker);
        let mut predictions = |level| {
            let children = state.moves().into_iter().map(|mv| (mv, node.after(mv)));
            let open = children.filter(|(_, child)| child.static_result().is_none());
            dispatch!(level, simd => {
                let mut predict = node.predictor(simd, CostModel::embedded(), &mut network);
                open.map(|(mv, child)| predict(mv, &child)).collect::<Vec<_>>()
            })
        };
        let scalar = predictions(Level::fallback());
        for level in vector_levels() {
            assert_eq!(predictions(level), scalar, "{level:?} {state:?}");
        }
    }
}

#[test]
fn the_table_never_turns_a_number_into_a_proof() {
    let stored = |numbers| Entry::new(numbers, u64::MAX >> 2, u8::MAX).numbers();
    for numbers in [ProofNumbers::solved(true, 81), ProofNumbers::solved(false, 0)] {
        assert_eq!(stored(numbers), numbers);
    }
    for number in [1, 3, 12_345_678, MAX_FINITE - 1, MAX_FINITE] {
        let ProofNumbers { proof, disproof, .. } =
            stored(ProofNumbers::unsolved(number, MAX_FINITE));
        assert!(proof.abs_diff(number) <= number / 4096 && proof <= MAX_FINITE, "{number}");
        assert_eq!(disproof, MAX_FINITE);
    }
}

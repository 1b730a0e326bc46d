use std::collections::HashMap;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::tree::{Edge, NONE};
use super::*;
use crate::eval::{Model, Nnue};
use crate::game::{Classic, Move, Player, Tiebreak, Ultimate};
use crate::search::{Control, Limits, Memory, Score};

/// A search with all that an engine would keep for it. Its memory starts dirty.
struct Searcher<G, L> {
    mcts: Mcts<G>,
    leaves: Vec<L>,
    memory: Memory,
    pool: Option<ThreadPool>,
    seed: u64,
    lines: usize,
}

impl<G: Game, L: Leaf<G>> Searcher<G, L> {
    fn new(leaf: fn() -> L, threads: usize, mebibytes: usize) -> Self {
        let mut memory = Memory::new(mebibytes).unwrap();
        memory.bytes().fill(0xA5);
        let pool =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let leaves = std::iter::repeat_with(leaf).take(threads).collect();
        Self { mcts: Mcts::default(), leaves, memory, pool, seed: 0, lines: 1 }
    }

    fn go(&mut self, root: G, limits: &Limits) -> Report {
        self.go_with(root, limits, &Control::default(), &mut |_| {})
    }

    /// The final report, without its time.
    fn go_with(
        &mut self,
        root: G,
        limits: &Limits,
        control: &Control,
        progress: &mut (dyn FnMut(&Report) + Send),
    ) -> Report {
        let all = root.moves();
        let moves = if limits.search_moves.is_empty() { &all[..] } else { &limits.search_moves };
        let budget = &Budget::start(limits, control, &root, Duration::ZERO);
        let (lines, seed) = (self.lines.min(moves.len()), self.seed);
        let (memory, pool) = (self.memory.bytes(), self.pool.as_ref());
        let job = Job { root, moves, lines, seed, budget, memory, pool, progress };
        let report = self.mcts.search(job, &mut self.leaves);
        assert_eq!(report.lines.len(), lines);
        for line in &report.lines {
            assert!(moves.contains(&line.pv[0]));
            line.pv.iter().fold(root, |state, &mv| {
                assert!(state.is_legal(mv), "{line:?}");
                state.after(mv)
            });
        }
        Report { time: Duration::ZERO, ..report }
    }

    fn root_edges(&mut self) -> Vec<Edge> {
        let (_, top) = self.mcts.top.unwrap();
        Tree::new(self.memory.bytes()).slots(top).map(tree::Slot::get).collect()
    }

    fn root_visits(&mut self) -> u64 {
        self.root_edges().iter().map(|edge| u64::from(edge.visits)).sum()
    }

    fn is_full(&mut self) -> bool {
        self.mcts.free_list.is_exhausted(Tree::new(self.memory.bytes()))
    }

    /// Holds that every block is in the tree or in the free list, once.
    fn check_blocks(&mut self) {
        let tree = Tree::new(self.memory.bytes());
        self.mcts.free_list.prepare(tree, tree.last() as usize);
        let (mut blocks, mut stack) = (Vec::new(), vec![self.mcts.top.unwrap().1]);
        while let Some(block) = stack.pop() {
            blocks.push(block);
            stack.extend(tree.links(block).filter(|&link| link != NONE));
        }
        blocks.extend(&self.mcts.free_list.ready);
        blocks.sort_unstable();
        assert!(blocks.into_iter().eq(1..=tree.last()));
    }
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

fn opening() -> Ultimate {
    ["e5", "d6", "b8"].iter().fold(Ultimate::START, |state, mv| state.after(mv.parse().unwrap()))
}

/// Unfinished positions of random games under both rules, with at most `plies` left.
fn endgames(count: u64, plies: u8) -> impl Iterator<Item = Ultimate> {
    let endgame = move |game: u64| {
        let mut rng = rng::stream(game, Purpose::Openings, [0, 0]);
        let tiebreak = [Tiebreak::Draw, Tiebreak::Count][game as usize % 2];
        let mut state = Ultimate::START.with_tiebreak(tiebreak);
        while state.plies_left() > plies {
            state = state.after(*state.moves().choose(&mut rng)?);
        }
        Some(state).filter(|state| !state.is_over())
    };
    (0..).filter_map(endgame).take(count as usize)
}

/// The exact value of a move by plain minimax: 100 less the plies to a win, the negative for a loss, or 0.
fn exact<G: Game>(state: &G, mv: Move, known: &mut HashMap<u64, i32>) -> i32 {
    let next = state.after(mv);
    if let Some(outcome) = next.outcome() {
        return 99 * outcome.sign_for(state.mover());
    }
    let reply = known.get(&next.key()).copied().unwrap_or_else(|| {
        next.moves().iter().map(|&reply| exact(&next, reply, known)).max().unwrap()
    });
    known.insert(next.key(), reply);
    reply.signum() - reply
}

/// Searches until the lines are proven, and holds them against minimax.
fn check_proofs<G: Game, L: Leaf<G>>(searcher: &mut Searcher<G, L>, root: G) {
    let mut known = HashMap::new();
    let mut signs: Vec<_> =
        root.moves().iter().map(|&mv| exact(&root, mv, &mut known).signum()).collect();
    signs.sort_unstable_by_key(|sign| -sign);
    let report = searcher.go(root, &nodes(u64::MAX));
    for (line, sign) in report.lines.iter().zip(signs) {
        let value = exact(&root, line.pv[0], &mut known);
        assert_eq!(value.signum(), sign, "{line:?}");
        match line.score {
            Score::Mate(moves) => {
                assert_eq!(moves.signum(), sign, "{line:?}");
                assert!(2 * moves.abs() >= 100 - value.abs(), "{line:?} is worth {value}");
            }
            Score::Centipawns(_) => assert_eq!((sign, line.wdl.draw), (0, 1000), "{line:?}"),
        }
    }
}

#[test]
fn the_classic_game_is_solved() {
    let mut searcher = Searcher::new(|| PlayoutLeaf, 1, 8);
    searcher.lines = 9;
    check_proofs(&mut searcher, Classic::START);
    for mv in Classic::START.moves() {
        check_proofs(&mut searcher, Classic::START.after(mv));
    }
}

/// The tests that hold whatever values the leaves.
macro_rules! tests_of {
    ($module:ident, $leaf:expr) => {
        mod $module {
            use super::*;

            tests_of!(@each $leaf:
                threads_change_nothing
                node_counts_replay_timed_and_stopped_searches
                the_seed_changes_the_search
                a_node_limit_is_exact
                proofs_agree_with_minimax
                the_tree_is_kept_for_later_positions
                other_searchmoves_share_the_tree
                every_line_gets_effort_and_they_come_in_order
                depth_is_the_length_of_the_line
                a_full_tree_ends_only_a_depth_search
                a_small_memory_lasts_a_whole_game
                counts_stop_at_their_greatest
                a_forced_move_takes_no_time_from_a_clock
            );
        }
    };
    (@each $leaf:tt: $($name:ident)+) => {
        $(
            #[test]
            fn $name() {
                super::$name($leaf);
            }
        )+
    };
}

tests_of!(playouts, || PlayoutLeaf);
tests_of!(network, || NetworkLeaf(Box::leak(Box::new(Nnue::new(Model::embedded()).unwrap()))));

fn threads_change_nothing<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let game = |threads| {
        let (mut searcher, mut state) = (Searcher::new(leaf, threads, 1), opening());
        // The first search fills the tree, and the later ones live on what is given back.
        [if L::VALUES_MOVES { 10_000 } else { 40_000 }, 7_777, 5_432].map(|count| {
            let report = searcher.go(state, &nodes(count));
            state = state.after(report.best_move().unwrap());
            (report, searcher.root_edges())
        })
    };
    let alone = game(1);
    assert_eq!(game(2), alone);
    assert_eq!(game(5), alone);
}

fn node_counts_replay_timed_and_stopped_searches<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let (mut timed, mut counted) = (Searcher::new(leaf, 2, 2), Searcher::new(leaf, 1, 2));
    let mut state = opening();
    for ply in 0.. {
        let limits = match ply % 2 {
            _ if ply == 0 => Limits::default(),
            0 => Limits::default().movetime(Duration::from_millis(ply % 7)),
            _ => Limits::default().clock(state.mover(), Duration::from_millis(40)),
        };
        let control = Control::default();
        let report = timed.go_with(state, &limits, &control, &mut |_| control.stop());
        assert_eq!(counted.go(state, &nodes(report.nodes)), report);
        assert_eq!(counted.root_edges(), timed.root_edges());
        state = state.after(report.best_move().unwrap());
        if state.is_over() {
            break;
        }
    }
}

fn the_seed_changes_the_search<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let [first, second] = [0, 1].map(|seed| {
        let mut searcher = Searcher { seed, lines: 9, ..Searcher::new(leaf, 1, 2) };
        searcher.go(opening(), &nodes(3000))
    });
    assert_ne!(first, second);
}

fn a_node_limit_is_exact<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    for count in [0, 1, 2, 100, 4999] {
        let mut searcher = Searcher::new(leaf, 2, 2);
        assert_eq!(searcher.go(Ultimate::START, &nodes(count)).nodes, count);
        assert_eq!(searcher.root_visits(), count);
    }
}

fn proofs_agree_with_minimax<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let mut searcher = Searcher::new(leaf, 1, 16);
    for (root, lines) in endgames(150, 11).zip([1, 2, 81].into_iter().cycle()) {
        searcher.lines = lines;
        check_proofs(&mut searcher, root);
    }
}

fn the_tree_is_kept_for_later_positions<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    for plies in 0..=3 {
        let mut searcher = Searcher::new(leaf, 1, 4);
        let report = searcher.go(opening(), &nodes(10_000));
        let later = report.lines[0].pv[..plies].iter().fold(opening(), |at, &mv| at.after(mv));
        searcher.go(later, &nodes(0));
        assert!(searcher.root_visits() > 0, "{plies} plies on");
        searcher.check_blocks();
        searcher.go(Ultimate::START, &nodes(0));
        assert_eq!(searcher.root_visits(), 0);
    }
}

fn other_searchmoves_share_the_tree<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let (mut searcher, moves) = (Searcher::new(leaf, 1, 2), opening().moves());
    searcher.go(opening(), &nodes(1000).search_moves([moves[1]]));
    searcher.go(opening(), &nodes(500).search_moves([moves[3]]));
    let visits: Vec<_> = searcher.root_edges().iter().map(|edge| edge.visits).collect();
    assert_eq!(visits[..5], [0, 1000, 0, 500, 0]);
}

fn every_line_gets_effort_and_they_come_in_order<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let mut searcher = Searcher { lines: 4, ..Searcher::new(leaf, 1, 4) };
    let report = searcher.go(opening(), &nodes(10_000));
    assert!(report.lines.is_sorted_by(|a, b| a.score.expected() >= b.score.expected()));
    assert!(report.lines.iter().all(|line| line.wdl.draw > 0));
    assert!(searcher.root_edges().iter().filter(|edge| edge.visits > 300).count() >= 4);
}

fn depth_is_the_length_of_the_line<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let mut searcher = Searcher::new(leaf, 1, 16);
    let report = searcher.go(opening(), &Limits::default().depth(5));
    assert!(report.depth >= 5 && report.depth as usize == report.lines[0].pv.len());
    assert!(!searcher.is_full());
}

fn a_full_tree_ends_only_a_depth_search<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let mut searcher = Searcher::new(leaf, 1, 1);
    let filled = searcher.go(opening(), &Limits::default().depth(80));
    assert!(searcher.is_full() && filled.depth < 80);
    let before = searcher.root_edges();
    assert_eq!(searcher.go(opening(), &nodes(5000)).nodes, 5000);
    assert!(searcher.root_edges().iter().zip(before).any(|(now, was)| now.value != was.value));
    searcher.check_blocks();
}

fn a_small_memory_lasts_a_whole_game<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let (mut small, mut large) = (Searcher::new(leaf, 1, 1), Searcher::new(leaf, 1, 32));
    let (mut state, mut rng) = (opening(), rng::stream(1, Purpose::Openings, [0, 0]));
    while !state.is_over() {
        let report = small.go(state, &nodes(400));
        assert_eq!(large.go(state, &nodes(400)), report);
        let any = *state.moves().choose(&mut rng).unwrap();
        state = state.after(if state.plies_left() % 8 == 0 { any } else { report.lines[0].pv[0] });
    }
    small.check_blocks();

    // A tree that is full has room again after a move.
    let best = small.go(opening(), &Limits::default().depth(80)).best_move().unwrap();
    assert!(small.go(opening().after(best), &Limits::default().depth(80)).nodes > 0);
    small.check_blocks();
}

fn counts_stop_at_their_greatest<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let mut searcher = Searcher::new(leaf, 1, 4);
    searcher.go(opening(), &nodes(1000));
    let tree = Tree::new(searcher.memory.bytes());
    let mut positions = vec![searcher.mcts.top.unwrap().1];
    while let Some(position) = positions.pop() {
        for slot in tree.slots(position) {
            slot.set(Edge { visits: u32::MAX - 3, ..slot.get() });
            positions.push(slot.replies());
        }
    }
    assert_eq!(searcher.go(opening(), &nodes(5000)).nodes, 5000);
    assert!(searcher.root_edges().iter().all(|edge| edge.visits >= u32::MAX - 3));
}

fn a_forced_move_takes_no_time_from_a_clock<L: Leaf<Ultimate>>(leaf: fn() -> L) {
    let limits = Limits::default().clock(Player::O, Duration::from_secs(3600));
    let limits = limits.search_moves([opening().moves()[0]]);
    assert_eq!(Searcher::new(leaf, 1, 1).go(opening(), &limits).nodes, 0);
}

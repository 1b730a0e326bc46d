//! A position's moves in a built book, turned to face the position that was asked about.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::entry::{BookMove, Entry};
use super::graph::Graph;
use super::key::Images;
use super::minimax::Minimax;
use crate::game::{Game, Move, Position, Symmetry, Ultimate, Variant};

/// A book's graph, with its values backed up.
pub struct Openings {
    pub graph: Graph,
    minimax: Minimax,
}

/// Maps the moves of a node to those of one of its mirror images, by way of the canonical image.
#[derive(Clone, Copy)]
struct Orientation([Symmetry; 2]);

impl Orientation {
    fn apply(self, mv: Move) -> Move {
        self.0.into_iter().fold(mv, |mv, symmetry| symmetry.apply(mv, Variant::Ultimate))
    }
}

impl Openings {
    pub fn new(graph: Graph) -> Self {
        Self { minimax: Minimax::new(&graph, graph.nodes.len()), graph }
    }

    /// The positions that no move in the book leads to.
    pub fn roots(&self) -> Vec<Position> {
        let children: HashSet<_> = self.minimax.children.iter().flatten().collect();
        let roots =
            self.graph.nodes.iter().enumerate().filter(|(node, _)| !children.contains(node));
        roots
            .map(|(_, node)| Position::of(&node.state).with_tiebreak(self.graph.tiebreak))
            .collect()
    }

    /// Counting the positions below each move takes time in proportion to them, so it is done only if `counted`.
    pub fn entry(&self, state: &Ultimate, counted: bool) -> Entry {
        let Some((node, orientations)) = self.find(state) else { return Entry::default() };
        let mut edges: Vec<_> = self.graph.nodes[node].edges.clone().collect();
        edges.sort_by_key(|&edge| Reverse(self.minimax.values[edge].order()));
        let row = |edge: usize| {
            let (value, mv) = (self.minimax.values[edge], self.graph.edges[edge].mv);
            let mut images: Vec<_> = orientations.iter().map(|turn| turn.apply(mv)).collect();
            images.sort_unstable();
            images.dedup();
            let pv = self.line(*state, edge, orientations.clone());
            Some(BookMove {
                mv: *pv.first()?,
                same: images.split_off(1),
                score: Some(value.score),
                wdl: Some(value.wdl()),
                pv,
                solution: None,
                bound: None,
                positions: counted.then(|| self.positions_below(edge)),
            })
        };
        let depth = self.graph.nodes[node].depth.into();
        Entry { depth, moves: edges.into_iter().filter_map(row).collect() }
    }

    /// The position's node, and each way to map that node onto it.
    fn find(&self, state: &Ultimate) -> Option<(usize, Vec<Orientation>)> {
        let images = Images::of(state);
        let node = self.graph.find(images.key())?;
        let from = self.graph.nodes[node].to_canonical;
        Some((node, images.to_canonical().map(|to| Orientation([from, to.inverse()])).collect()))
    }

    /// The line from an edge: the best moves down to a leaf, and then what the last search expects.
    ///
    /// Of a move's mirror images it takes the first, as a search does.
    fn line(&self, mut state: Ultimate, mut edge: usize, mut turns: Vec<Orientation>) -> Vec<Move> {
        let mut line = Vec::new();
        loop {
            let stored = &self.graph.edges[edge];
            let Some(&turn) = turns.iter().min_by_key(|turn| turn.apply(stored.mv)) else {
                return line;
            };
            // Only a collision of keys makes a move illegal.
            let mv = turn.apply(stored.mv);
            if !state.is_legal(mv) {
                return line;
            }
            line.push(mv);
            state = state.after(mv);
            // A move keeps its own proven value, and so its own line, if the position below has only an estimate.
            let is_proven = self.minimax.values[edge].is_exact;
            let agrees =
                |node: usize| !is_proven || self.minimax.values[self.minimax.best[node]].is_exact;
            let Some((node, next)) = self.find(&state).filter(|(node, _)| agrees(*node)) else {
                let play = |mv| state.is_legal(mv).then(|| state = state.after(mv)).map(|()| mv);
                line.extend(stored.tail.iter().map(|&mv| turn.apply(mv)).map_while(play));
                return line;
            };
            (edge, turns) = (self.minimax.best[node], next);
        }
    }

    fn positions_below(&self, edge: usize) -> u64 {
        let mut stack = Vec::from_iter(self.minimax.children[edge]);
        let mut seen: HashSet<_> = stack.iter().copied().collect();
        while let Some(node) = stack.pop() {
            let children = self.minimax.children[self.graph.nodes[node].edges.clone()].iter();
            stack.extend(children.flatten().filter(|&&child| seen.insert(child)));
        }
        seen.len() as u64
    }
}

//! A book's positions, each with the values that its own search gave its moves.

use std::collections::hash_map;
use std::ops::Range;

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::key::Images;
use super::value::Value;
use crate::game::{Move, Symmetry, Tiebreak, Ultimate};
use crate::search::Line;

/// The most moves of a search's line that are kept after its first.
pub const LONGEST_TAIL: usize = 7;
pub const MOST_VOTES: u8 = 3;

/// A move, which stands for its mirror images too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub mv: Move,
    pub value: Value,
    /// How often a quick search chose it, up to [`MOST_VOTES`]. It predicts what an opponent plays.
    pub votes: u8,
    /// The line that the search expects after it. Reading a file does not check that it is legal.
    pub tail: ArrayVec<Move, LONGEST_TAIL>,
}

impl Edge {
    /// The first move of a line, and up to `tail` more.
    pub fn of(line: &Line, tail: usize) -> Self {
        let tail = line.pv[1..].iter().copied().take(tail).collect();
        Self { mv: line.pv[0], value: Value::of(line), votes: 0, tail }
    }
}

/// A searched position, from [`Engine::expand`](crate::engine::Engine::expand) for
/// [`Builder::add`](super::Builder::add).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub(crate) state: Ultimate,
    pub(crate) nodes: u64,
    pub(crate) depth: u8,
    /// Best first.
    pub(crate) edges: Vec<Edge>,
}

pub struct Node {
    pub state: Ultimate,
    /// The symmetry that gives its canonical image.
    pub to_canonical: Symmetry,
    /// The earlier node and the move that the file names it by. Without them, the file has its FEN.
    pub parent: Option<(usize, Move)>,
    pub depth: u8,
    /// Its places in [`Graph::edges`].
    pub edges: Range<usize>,
}

/// Transpositions and mirror images share a node. The nodes are in the order in which they were added.
#[derive(Default)]
pub struct Graph {
    pub tiebreak: Tiebreak,
    /// The id of the network that gave the values.
    pub network: String,
    /// The fewest nodes that a position was searched with.
    pub search_nodes: u64,
    /// How many nodes there were when the last batch was chosen.
    pub batch_start: usize,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// For each edge, the key of the position after it.
    pub keys_after: Vec<u64>,
    by_key: HashMap<u64, usize>,
}

impl Graph {
    pub fn new(tiebreak: Tiebreak, network: String, search_nodes: u64) -> Self {
        Self { tiebreak, network, search_nodes, ..Self::default() }
    }

    pub fn reserve(&mut self, nodes: usize, edges: usize) {
        self.nodes.reserve(nodes);
        self.by_key.reserve(nodes);
        self.edges.reserve(edges);
        self.keys_after.reserve(edges);
    }

    pub fn find(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    /// Adds a position whose edges are legal, unless it has none or is there already.
    pub fn push(
        &mut self,
        state: Ultimate,
        parent: Option<(usize, Move)>,
        depth: u8,
        edges: &[Edge],
    ) -> Option<()> {
        let images = Images::of(&state);
        let to_canonical = images.to_canonical().next().filter(|_| !edges.is_empty())?;
        let hash_map::Entry::Vacant(place) = self.by_key.entry(images.key()) else { return None };
        place.insert(self.nodes.len());
        let places = self.edges.len()..self.edges.len() + edges.len();
        self.nodes.push(Node { state, to_canonical, parent, depth, edges: places });
        self.edges.extend_from_slice(edges);
        self.keys_after.extend(edges.iter().map(|edge| images.after(&state, edge.mv).key()));
        Some(())
    }
}

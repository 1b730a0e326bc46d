//! Growing a book, in batches whose positions can be searched at the same time.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use foldhash::HashSet;

use super::dropout::{Frontier, Leaf};
use super::entry::state_under;
use super::error::{Cause, Error};
use super::file;
use super::graph::{Expansion, Graph};
use super::key::key;
use crate::certificate;
use crate::game::{Game, Move, Position, Tiebreak, Ultimate};

/// Grows a book by drop-out expansion. The caller does the searches, on as many threads as it likes.
///
/// A batch depends only on the positions before it, and the file records where the last one began. So a book is the
/// same whether it was built at once, stopped and resumed, or grown in steps.
///
/// ```
/// use ninefold::book::{Book, Builder};
/// use ninefold::engine::{Engine, Options};
///
/// let mut engine = Engine::new(Options::default())?;
/// let start = *engine.position();
/// let mut builder = Builder::new(&engine.network().id(), 10);
/// builder.add_root(&start)?;
/// while let batch @ [_, ..] = &builder.next_batch()[..] {
///     for position in batch {
///         builder.add(engine.expand(position, 2_000)?);
///     }
/// }
/// let book = Book::from_bytes(builder.to_bytes())?;
/// assert_eq!(book.moves(&start)?.len(), 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Builder {
    graph: Graph,
    /// Whether the graph's tiebreak is final. Until then it is the default.
    has_tiebreak: bool,
    /// How many positions the book should have.
    target: usize,
    /// By their marks, and then in the order given. Those beyond the first `target` could never be searched.
    roots: BTreeMap<(usize, usize), Ultimate>,
    root_keys: HashSet<u64>,
    roots_given: usize,
    /// Whether a root that the book lacks has been dropped from `roots`.
    has_dropped_root: bool,
    /// How many positions the book had when the batch was chosen.
    batch_start: usize,
    /// What is left of the batch.
    pending: VecDeque<Task>,
}

/// A position to search, and its parent.
type Task = (Ultimate, Option<(usize, Move)>);

impl Builder {
    /// Starts an empty book, to be grown to `positions` positions with the network that has this id.
    ///
    /// Its tiebreak is that of the first root that states one, or else the default.
    pub fn new(network: &str, positions: usize) -> Self {
        Self::of(Graph::new(Tiebreak::default(), network.into(), u64::MAX), false, positions)
    }

    /// As [`Builder::new`], from the bytes of a book.
    ///
    /// # Errors
    /// If they are no book, a damaged one, or one that another network made.
    pub fn resume(bytes: &[u8], network: &str, positions: usize) -> Result<Self, Error> {
        if bytes.starts_with(certificate::MAGIC.as_bytes()) {
            return Err(Cause::CannotGrow.into());
        }
        let graph = file::read(bytes)?;
        if graph.network != network {
            return Err(Cause::Network { book: graph.network, asked: network.into() }.into());
        }
        Ok(Self::of(graph, true, positions))
    }

    fn of(graph: Graph, has_tiebreak: bool, target: usize) -> Self {
        let (roots, root_keys, pending) = Default::default();
        Self {
            graph,
            has_tiebreak,
            target,
            roots,
            root_keys,
            roots_given: 0,
            has_dropped_root: false,
            batch_start: 0,
            pending,
        }
    }

    /// The tiebreak that the values are for, once the file, a root or the first batch has fixed it.
    pub fn tiebreak(&self) -> Option<Tiebreak> {
        self.has_tiebreak.then_some(self.graph.tiebreak)
    }

    /// How many positions the book has.
    pub fn positions(&self) -> usize {
        self.graph.nodes.len()
    }

    /// The fewest nodes that one of its positions was searched with.
    pub fn nodes(&self) -> Option<u64> {
        self.graph.nodes.first().map(|_| self.graph.search_nodes)
    }

    /// Grows the book from this position too. The roots are searched first, those with fewer marks before the others.
    ///
    /// # Errors
    /// If it is a classic position, or states another tiebreak than the book.
    pub fn add_root(&mut self, position: &Position) -> Result<(), Error> {
        if let (None, Some(stated)) = (self.tiebreak(), position.stated_tiebreak()) {
            (self.graph.tiebreak, self.has_tiebreak) = (stated, true);
            self.roots.values_mut().for_each(|root| *root = root.with_tiebreak(stated));
        }
        let state = state_under(self.graph.tiebreak, position)?;
        if !state.is_over() && self.root_keys.insert(key(&state)) {
            self.roots.insert((position.mark_count(), self.roots_given), state);
            self.roots_given += 1;
        }
        if self.roots.len() > self.target
            && let Some((_, last)) = self.roots.pop_last()
        {
            self.root_keys.remove(&key(&last));
            self.has_dropped_root |= self.graph.find(key(&last)).is_none();
        }
        Ok(())
    }

    /// Whether the book has every position that was given to [`Builder::add_root`].
    pub fn has_all_roots(&self) -> bool {
        !self.has_dropped_root && self.root_keys.iter().all(|&key| self.graph.find(key).is_some())
    }

    /// The position that the book was first grown from.
    pub fn root(&self) -> Option<Position> {
        self.graph.nodes.first().map(|node| Position::of(&node.state))
    }

    /// The positions to search next: none once the book is large enough, or has all that its roots lead to.
    pub fn next_batch(&mut self) -> Vec<Position> {
        (self.batch_start, self.has_tiebreak) = (self.graph.batch_start, true);
        self.pending = self.rest_of_batch();
        if self.pending.is_empty() {
            self.batch_start = self.positions();
            self.pending = self.rest_of_batch();
        }
        self.pending
            .iter()
            .map(|(state, _)| Position::of(state).with_tiebreak(state.tiebreak()))
            .collect()
    }

    /// What the book lacks of the batch that was chosen when it had `batch_start` positions.
    fn rest_of_batch(&self) -> VecDeque<Task> {
        let (graph, start) = (&self.graph, self.batch_start);
        let roots = self.roots.values().filter_map(|root| graph.find(key(root)));
        let frontier = Frontier::new(graph, start, roots.filter(|&root| root < start));
        let end = self.target.min(start + batch_size(frontier.inside));
        let is_new = |key| graph.find(key).is_none();
        let roots = self.roots.values().filter(|root| is_new(key(root))).map(|&root| (root, None));
        let leaves = (frontier.leaves.iter())
            .filter(|leaf| is_new(leaf.key) && !self.root_keys.contains(&leaf.key))
            .map(|&Leaf { parent: (node, mv), .. }| {
                (graph.nodes[node].state.after(mv), Some((node, mv)))
            });
        roots.chain(leaves).take(end.saturating_sub(self.positions())).collect()
    }

    /// Adds the search of the batch's next position.
    ///
    /// # Panics
    /// If it is the search of another position.
    pub fn add(&mut self, expansion: Expansion) {
        let Expansion { state, nodes, depth, edges } = expansion;
        let next = self.pending.pop_front().filter(|(expected, _)| *expected == state);
        let (_, parent) = next.expect("searches are added in the order of the batch");
        self.graph.search_nodes = self.graph.search_nodes.min(nodes);
        self.graph.batch_start = self.batch_start;
        self.graph.push(state, parent, depth, &edges);
    }

    /// The book's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(&self.graph)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder({} of {} positions)", self.positions(), self.target)
    }
}

/// The size of a batch, for a book whose roots lead to this many of its positions.
///
/// Small batches let a small book go deep. Large ones keep many cores busy, and make the cost of choosing them linear.
fn batch_size(positions: usize) -> usize {
    match positions {
        ..32 => 4,
        32..96 => 8,
        _ => (positions / 12).next_multiple_of(16),
    }
}

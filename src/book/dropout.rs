//! Drop-out expansion: which leaves a book should search next.
//!
//! A book is played for one side, which follows its best moves, against an opponent who may play anything. A leaf's
//! priority is the chance that such a game drops out of the book there, added up over both sides. So a line is the
//! longer, the better its moves are.

use foldhash::HashMap;

use super::graph::Graph;
use super::minimax::Minimax;
use crate::game::{Game, Move, Tiebreak};

/// The shares of the opponent's moves that go by the backed-up values, by the position's own search, by the votes of
/// a quick search, and by chance.
const OPPONENT_SHARES: [f64; 4] = [0.1, 0.33, 0.55, 0.02];
/// The weight of a move of the book's side that is level with its best. Such a move may yet prove better.
const ALTERNATIVE_WEIGHT: f64 = 0.15;
/// That weight falls with the move's loss this many times as fast as the opponent's chance does.
const ALTERNATIVE_SHARPNESS: f64 = 1.5;
/// A move whose value is proven is followed only when little else is left.
const PROVEN_WEIGHT: f64 = 1e-6;

/// A position that the book lacks, after a move of one that it has.
pub struct Leaf {
    pub key: u64,
    pub parent: (usize, Move),
    priority: f64,
}

/// Where games from some roots leave a book.
pub struct Frontier {
    /// How many of the book's positions they can reach.
    pub inside: usize,
    /// The likeliest first.
    pub leaves: Vec<Leaf>,
}

impl Frontier {
    /// The frontier of the graph's first `len` nodes.
    pub fn new(graph: &Graph, len: usize, roots: impl Iterator<Item = usize>) -> Self {
        let minimax = Minimax::new(graph, len);
        // For each node, the chance of coming there with the book playing X, and playing O.
        let mut chances: Vec<Option<[f64; 2]>> = vec![None; len];
        let mut is_root = vec![false; len];
        roots.for_each(|root| is_root[root] = true);
        let (mut inside, mut leaves, mut places) = (0, Vec::<Leaf>::new(), HashMap::default());

        for &node in &minimax.top_down {
            let Some(chance) = is_root[node].then_some([1.0; 2]).or(chances[node]) else {
                continue;
            };
            inside += 1;
            let state = &graph.nodes[node].state;
            let (edges, mover) = (graph.nodes[node].edges.clone(), state.mover().index());
            for (edge, as_opponent) in edges.zip(opponent_policy(graph, &minimax, node)) {
                let scale = if minimax.values[edge].is_exact { PROVEN_WEIGHT } else { 1.0 };
                let mut weights = [as_opponent; 2];
                weights[mover] = own_weight(graph, &minimax, node, edge);
                let [x, o] = [0, 1].map(|side| chance[side] * weights[side] * scale);
                let (key, mv) = (graph.keys_after[edge], graph.edges[edge].mv);
                if let Some(child) = minimax.children[edge] {
                    let [old_x, old_o] = chances[child].unwrap_or_default();
                    chances[child] = Some([old_x + x, old_o + o]);
                } else if !state.after(mv).is_over() {
                    let place = *places.entry(key).or_insert_with(|| {
                        leaves.push(Leaf { key, parent: (node, mv), priority: 0.0 });
                        leaves.len() - 1
                    });
                    leaves[place].priority += x + o;
                }
            }
        }
        leaves.sort_by(|first, second| second.priority.total_cmp(&first.priority));
        Self { inside, leaves }
    }
}

/// The opponent plays a move e times less often for each this many centipawns that it loses.
fn temperature(graph: &Graph) -> f64 {
    // The same error in an opening costs far less of the expected score where nearly all games are drawn.
    match graph.tiebreak {
        Tiebreak::Draw => 5.0,
        Tiebreak::Count => 24.0,
    }
}

fn own_weight(graph: &Graph, minimax: &Minimax, node: usize, edge: usize) -> f64 {
    let best = minimax.best[node];
    let loss = minimax.values[best].rank() - minimax.values[edge].rank();
    let exponent = -ALTERNATIVE_SHARPNESS * f64::from(loss) / temperature(graph);
    let alternative = ALTERNATIVE_WEIGHT * libm::exp(exponent);
    if edge == best { 1.0 } else { alternative }
}

/// For each of a node's moves, the chance that an opponent plays it.
fn opponent_policy(graph: &Graph, minimax: &Minimax, node: usize) -> Vec<f64> {
    let range = graph.nodes[node].edges.clone();
    let edges = &graph.edges[range.clone()];
    let weights = [
        softmax(minimax.values[range].iter().map(|value| value.rank()), temperature(graph)),
        softmax(edges.iter().map(|edge| edge.value.rank()), temperature(graph)),
        edges.iter().map(|edge| f64::from(edge.votes)).collect(),
        vec![1.0; edges.len()],
    ];
    let mut policy = vec![0.0; edges.len()];
    for (weights, share) in weights.iter().zip(OPPONENT_SHARES) {
        // A solved position has no votes.
        let total = weights.iter().sum::<f64>().max(1.0);
        policy.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += share * weight / total);
    }
    policy
}

/// Weights that fall with each rank's distance from the highest, which gets 1.
fn softmax(ranks: impl Iterator<Item = i32> + Clone, temperature: f64) -> Vec<f64> {
    let top = ranks.clone().max().unwrap_or_default();
    ranks.map(|rank| libm::exp(f64::from(rank - top) / temperature)).collect()
}

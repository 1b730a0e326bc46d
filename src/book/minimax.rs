//! Values backed up from a book's leaves.

use std::cmp::Reverse;

use super::graph::Graph;
use super::value::Value;
use crate::game::Game;

pub struct Minimax {
    /// The nodes, each before those that its moves lead to.
    pub top_down: Vec<usize>,
    /// For each edge, the node that it leads to.
    pub children: Vec<Option<usize>>,
    /// For each edge, the value of that node, or else that of its own search.
    pub values: Vec<Value>,
    /// For each node, its best edge.
    pub best: Vec<usize>,
}

impl Minimax {
    /// Backs up the graph's first `len` nodes, as if it had no others.
    pub fn new(graph: &Graph, len: usize) -> Self {
        let nodes = &graph.nodes[..len];
        let edges = nodes.last().map_or(0, |node| node.edges.end);
        let child = |&key: &u64| graph.find(key).filter(|&child| child < len);
        let mut minimax = Self {
            top_down: (0..len).collect(),
            children: graph.keys_after[..edges].iter().map(child).collect(),
            values: graph.edges[..edges].iter().map(|edge| edge.value).collect(),
            best: nodes.iter().map(|node| node.edges.start).collect(),
        };
        // Every move leaves fewer cells to play.
        minimax.top_down.sort_by_key(|&node| Reverse(nodes[node].state.plies_left()));
        let mut node_values = vec![None; len];
        for place in (0..len).rev() {
            let node = minimax.top_down[place];
            node_values[node] = Some(minimax.back_up(graph, node, &node_values));
        }
        minimax
    }

    fn back_up(&mut self, graph: &Graph, node: usize, node_values: &[Option<Value>]) -> Value {
        let edges = graph.nodes[node].edges.clone();
        // A first move that is proven is the solver's or a mate, so no other move is better.
        let solved = Some(graph.edges[edges.start].value).filter(|value| value.is_exact);
        for edge in edges.clone() {
            let own = self.values[edge];
            let below = self.children[edge].and_then(|child| node_values[child]);
            let value = below.filter(|below| below.is_exact || !own.is_exact);
            let value = value.map_or(own, Value::before_move);
            self.values[edge] = solved.map_or(value, |limit| value.at_most(limit));
        }
        let best = edges.clone().min_by_key(|&edge| Reverse(self.values[edge].order()));
        self.best[node] = best.unwrap_or(edges.start);
        let value = self.values[self.best[node]];
        // A move that is proven to draw leaves the position open while another might win.
        let open = self.values[edges].iter().filter(|other| !other.is_exact);
        match open.max_by_key(|other| other.rank()) {
            Some(open) if value == Value::PROVEN_DRAW && solved.is_none() => {
                Value { draw: open.draw.min(Value::CERTAIN - 1), is_exact: false, ..value }
            }
            _ => value,
        }
    }
}

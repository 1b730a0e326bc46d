//! What a node's prediction should be, given the predictions for its children, and the loss against that.

use crate::search::solve::cost::prediction::{BIT, Prediction, exp2, log2};

/// What expanding a node costs beside its children, in nodes.
const OVERHEAD: f32 = 2.0;
/// The replies' costs are added as a p-norm with this p, as their proofs overlap.
const NORM: f32 = 1.3;
/// The weight of the cross-entropy, beside those of the costs.
const CHANCE_WEIGHT: f32 = 3.0;

pub fn bits(fixed_point: i32) -> f32 {
    fixed_point as f32 / BIT as f32
}

/// A cost is log2 of the nodes, or `None` if that result is ruled out.
pub struct Target {
    pub chance: f32,
    proof: Option<f32>,
    disproof: Option<f32>,
}

impl Target {
    /// For a node where one of so many moves succeeds statically.
    pub fn won(candidates: usize) -> Self {
        Self { chance: 1.0, proof: Some(log2(candidates as f32 + OVERHEAD)), disproof: None }
    }

    /// `children` are those with no static result, the most promising first.
    pub fn new(candidates: usize, children: &[Prediction]) -> Self {
        let own = candidates as f32 + OVERHEAD;
        // The moves are tried in turn. One that fails is given up once it has cost twice what the next should.
        let (mut unproven, mut spent, mut chances, mut log_nodes) = (1.0, own, 0.0, 0.0);
        for (place, child) in children.iter().enumerate() {
            let chance = unproven * (1.0 - child.chance());
            chances += chance;
            log_nodes += chance * log2(spent + exp2(bits(child.disproof)));
            unproven *= child.chance();
            spent += children
                .get(place + 1)
                .map_or(0.0, |next| exp2(bits(child.proof.min(next.log_costs()[1] + BIT))));
        }
        let powers: f32 = children.iter().map(|child| exp2(NORM * bits(child.proof))).sum();
        let replies = if children.is_empty() { 0.0 } else { exp2(log2(powers) / NORM) };
        Self {
            chance: children.iter().map(|child| 1.0 - child.chance()).fold(0.0, f32::max),
            proof: (chances > 0.0).then(|| log_nodes / chances),
            disproof: Some(log2(own + replies)),
        }
    }

    /// The loss's gradient at the three outputs: cross-entropy, and Huber losses weighted by their result's probability.
    pub fn gradients(&self, found: Prediction) -> [f32; 3] {
        let huber = |found: i32, wanted: Option<f32>, chance: f32| {
            wanted.map_or(0.0, |wanted| (chance + 0.02) * (bits(found) - wanted).clamp(-2.0, 2.0))
        };
        [
            CHANCE_WEIGHT * (found.chance() - self.chance),
            huber(found.proof, self.proof, self.chance),
            huber(found.disproof, self.disproof, 1.0 - self.chance),
        ]
    }
}

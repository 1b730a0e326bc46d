//! The network as callers see it: a handle on its weights, and what it says of a position.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Engine, Score, Wdl};
use crate::eval::{Evaluator, Model, NetworkError, Nnue};
use crate::game::{Game, Move, Position, State};
use crate::search::{Line, WdlModel};

/// An evaluation network. Clones share their weights.
///
/// ```
/// use ninefold::engine::{Engine, Network, Options};
///
/// let network = Network::from_bytes(&std::fs::read("tests/data/format-1.net")?)?;
/// let mut engine = Engine::new(Options::default())?;
/// engine.set_network(network.clone());
/// assert_eq!(engine.network().id(), network.id());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Network(pub(super) Arc<Model>);

impl Network {
    /// The network in the bytes of a network file, of any released format.
    ///
    /// # Errors
    /// If they are no network, or a damaged one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Model::from_bytes(bytes).map(Arc::new).map(Self)
    }

    /// Eight hexadecimal digits that tell networks apart.
    pub fn id(&self) -> String {
        self.0.id()
    }

    /// As [`Engine::evaluate`], for a caller whose engine is busy. It starts with no cache, so it is much slower.
    ///
    /// ```
    /// let mut engine = ninefold::engine::Engine::new(Default::default())?;
    /// let start = *engine.position();
    /// assert_eq!(engine.network().evaluate(&start)?, engine.evaluate(&start));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the system refuses a few MiB of memory.
    pub fn evaluate(&self, position: &Position) -> std::io::Result<Option<Evaluation>> {
        Ok(evaluate(&mut Nnue::new(self.0.clone())?, position))
    }

    /// The network that `EvalFile` names.
    pub(super) fn open(file: Option<&Path>) -> Result<Self, super::Error> {
        let Some(path) = file else { return Ok(Self(Model::embedded())) };
        let refusal = |cause: NetworkError| super::Error::EvalFile {
            path: path.into(),
            cause: cause.to_string(),
        };
        Model::load(path).map(Arc::new).map(Self).map_err(refusal)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({})", self.id())
    }
}

/// What the network says of a position, with no search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The mover's value.
    pub score: Score,
    /// The mover's chances.
    pub wdl: Wdl,
    /// Each legal move, in sort order, with the probability that it is best.
    pub policy: Vec<(Move, f64)>,
}

impl Engine {
    /// The network's value and policy for a position, under the position's own tiebreak.
    ///
    /// There are none in a finished game, nor in the classic game.
    ///
    /// ```
    /// use ninefold::engine::{Engine, Options};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// let evaluation = engine.evaluate(&"9/9/9/9/4x4/9/9/9/9 o 1 e5".parse()?).unwrap();
    /// assert!(evaluation.score.expected() < 0.5);
    /// assert!((evaluation.policy.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&mut self, position: &Position) -> Option<Evaluation> {
        evaluate(&mut self.evaluators[0], position)
    }
}

fn evaluate(evaluator: &mut Nnue, position: &Position) -> Option<Evaluation> {
    let State::Ultimate(state) = position.state() else { return None };
    if state.is_over() {
        return None;
    }
    let model = WdlModel::new(state, evaluator);
    let Line { score, wdl, .. } =
        model.line(Score::Centipawns(evaluator.evaluate(state).value), Vec::new(), 0);
    let mut logits: Vec<_> = state.moves().into_iter().map(|mv| (0, mv)).collect();
    evaluator.policy(state, &mut logits);
    let top = logits.iter().map(|&(logit, _)| logit).max()?;
    let weight = |logit: i32| libm::exp(f64::from(logit - top) / 100.0);
    let total: f64 = logits.iter().map(|&(logit, _)| weight(logit)).sum();
    Some(Evaluation {
        score,
        wdl,
        policy: logits.into_iter().map(|(logit, mv)| (mv, weight(logit) / total)).collect(),
    })
}

//! Which search does a job, and what it keeps from one job to the next.

use super::level::Handicap;
use super::{Error, MctsLeaf, Options, Search};
use crate::eval::{Evaluator, Handcrafted, Nnue, ZeroEval};
use crate::game::{Classic, Game, Ultimate, Variant};
use crate::search::alphabeta::AlphaBeta;
use crate::search::mcts::{Mcts, NetworkLeaf, PlayoutLeaf};
use crate::search::solve::Solver;
use crate::search::{Job, Limits, Report, policy};

#[derive(Clone, Copy)]
pub enum Algorithm {
    AlphaBeta,
    Mcts(MctsLeaf),
    Solve,
    Policy,
    LowerLevel(Handicap),
}

impl Algorithm {
    pub fn choose(options: &Options, limits: &Limits) -> Result<Self, Error> {
        match (options.search, options.game, Handicap::of(options)) {
            _ if limits.solve => Ok(Self::Solve),
            (Search::Policy, Variant::Ultimate, _) => Err(Error::PolicyNeedsClassic),
            (Search::Policy | Search::Auto, Variant::Classic, _) => Ok(Self::Policy),
            (.., Some(handicap)) => Ok(Self::LowerLevel(handicap)),
            (Search::Mcts, ..) => Ok(Self::Mcts(options.mcts_leaf)),
            (Search::AlphaBeta | Search::Auto, ..) => Ok(Self::AlphaBeta),
        }
    }

    /// A weak player's errors are per move, and the classic policy prefers cells in reading order.
    pub fn is_symmetric(self) -> bool {
        !matches!(self, Self::LowerLevel(_) | Self::Policy)
    }

    pub fn ends_by_itself(self) -> bool {
        !matches!(self, Self::AlphaBeta | Self::Mcts(_))
    }
}

/// What the latest search has learned. The searches share one block of memory, so only one can keep anything.
#[derive(Default)]
pub enum SearchState {
    #[default]
    Nothing,
    AlphaBeta(Box<AlphaBeta>),
    UltimateMcts(Box<Mcts<Ultimate>>),
    ClassicMcts(Box<Mcts<Classic>>),
    Solver(Box<Solver>),
}

/// The state of one kind of search, begun afresh unless that kind ran last.
macro_rules! resume {
    ($state:expr, $kind:ident) => {
        loop {
            match $state {
                SearchState::$kind(searcher) => break searcher,
                _ => *$state = SearchState::$kind(Box::default()),
            }
        }
    };
}

impl SearchState {
    pub fn solver(&mut self) -> &mut Solver {
        resume!(self, Solver)
    }

    /// `networks` has an evaluator for each thread.
    pub fn search_ultimate(
        &mut self,
        algorithm: Algorithm,
        job: Job<Ultimate>,
        networks: &mut [Nnue],
    ) -> Report {
        match algorithm {
            Algorithm::Mcts(MctsLeaf::Network) => {
                let leaves: &mut Vec<_> = &mut networks.iter_mut().map(NetworkLeaf).collect();
                resume!(self, UltimateMcts).search(job, leaves)
            }
            Algorithm::Mcts(MctsLeaf::Playout) => {
                let leaves = &mut vec![PlayoutLeaf; job.threads()];
                resume!(self, UltimateMcts).search(job, leaves)
            }
            Algorithm::Solve => self.solver().solve_ultimate(job, networks),
            _ => self.search(algorithm, job, networks, Handcrafted),
        }
    }

    pub fn search_classic(&mut self, algorithm: Algorithm, job: Job<Classic>) -> Report {
        match algorithm {
            Algorithm::Policy => policy::search(&job),
            Algorithm::Mcts(_) => {
                let leaves = &mut vec![PlayoutLeaf; job.threads()];
                resume!(self, ClassicMcts).search(job, leaves)
            }
            Algorithm::Solve => self.solver().solve_classic(job),
            _ => self.search(algorithm, job, &mut [ZeroEval], ZeroEval),
        }
    }

    /// `plain` is the evaluator of the lower levels.
    fn search<G: Game>(
        &mut self,
        algorithm: Algorithm,
        job: Job<G>,
        evaluators: &mut [impl Evaluator<G>],
        plain: impl Evaluator<G>,
    ) -> Report {
        match algorithm {
            Algorithm::LowerLevel(handicap) => {
                handicap.search(resume!(self, AlphaBeta), job, &mut evaluators[0], plain)
            }
            _ => resume!(self, AlphaBeta).search(job, evaluators),
        }
    }
}

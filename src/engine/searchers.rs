//! Which search does a job, and what it keeps from one job to the next.

use super::level::Handicap;
use super::{Error, MctsLeaf, Options, Search};
use crate::eval::{Blind, Evaluator, Handwritten, Neural};
use crate::game::{Classic, Game, Ultimate, Variant};
use crate::search::alphabeta::AlphaBeta;
use crate::search::mcts::{Judged, Mcts, Playouts};
use crate::search::solve::Solver;
use crate::search::{Job, Limits, Report, policy};

#[derive(Clone, Copy)]
pub enum Method {
    AlphaBeta,
    Mcts(MctsLeaf),
    Solve,
    Policy,
    LowerLevel(Handicap),
}

impl Method {
    pub fn choose(options: &Options, limits: &Limits) -> Result<Self, Error> {
        match (options.search, options.game, Handicap::of(options.level)) {
            _ if limits.solve => Ok(Self::Solve),
            (Search::Policy, Variant::Ultimate, _) => Err(Error::PolicyNeedsClassic),
            (Search::Policy | Search::Auto, Variant::Classic, _) => Ok(Self::Policy),
            (.., Some(handicap)) => Ok(Self::LowerLevel(handicap)),
            (Search::Mcts, ..) => Ok(Self::Mcts(options.mcts_leaf)),
            (Search::AlphaBeta | Search::Auto, ..) => Ok(Self::AlphaBeta),
        }
    }

    pub fn ends_by_itself(self) -> bool {
        !matches!(self, Self::AlphaBeta | Self::Mcts(_))
    }
}

/// What the latest search has learned. The searches share one block of memory, so only one can keep anything.
#[derive(Default)]
pub enum Learned {
    #[default]
    Nothing,
    AlphaBeta(Box<AlphaBeta>),
    UltimateMcts(Box<Mcts<Ultimate>>),
    ClassicMcts(Box<Mcts<Classic>>),
    Solver(Box<Solver>),
}

/// The state of one kind of search, begun afresh unless that kind ran last.
macro_rules! resume {
    ($learned:expr, $kind:ident) => {
        loop {
            match $learned {
                Learned::$kind(searcher) => break searcher,
                _ => *$learned = Learned::$kind(Box::default()),
            }
        }
    };
}

impl Learned {
    /// `networks` has an evaluator for each thread.
    pub fn search_ultimate(
        &mut self,
        method: Method,
        job: Job<Ultimate>,
        networks: &mut [Neural],
    ) -> Report {
        match method {
            Method::Mcts(MctsLeaf::Network) => {
                let leaves: &mut Vec<_> = &mut networks.iter_mut().map(Judged).collect();
                resume!(self, UltimateMcts).search(job, leaves)
            }
            Method::Mcts(MctsLeaf::Playout) => {
                let leaves = &mut vec![Playouts; job.threads()];
                resume!(self, UltimateMcts).search(job, leaves)
            }
            Method::Solve => resume!(self, Solver).solve_ultimate(job, &mut networks[0]),
            _ => self.search(method, job, networks, Handwritten),
        }
    }

    pub fn search_classic(&mut self, method: Method, job: Job<Classic>) -> Report {
        match method {
            Method::Policy => policy::search(&job),
            Method::Mcts(_) => {
                let leaves = &mut vec![Playouts; job.threads()];
                resume!(self, ClassicMcts).search(job, leaves)
            }
            Method::Solve => resume!(self, Solver).solve_classic(job, &mut Blind),
            _ => self.search(method, job, &mut [Blind], Blind),
        }
    }

    /// The lower levels judge by `plain`, so that a better network leaves them as they are.
    fn search<G: Game>(
        &mut self,
        method: Method,
        job: Job<G>,
        evaluators: &mut [impl Evaluator<G>],
        plain: impl Evaluator<G>,
    ) -> Report {
        match method {
            Method::LowerLevel(handicap) => {
                let evaluator = handicap.blur(plain, job.seed);
                resume!(self, AlphaBeta).search(job, &mut [evaluator])
            }
            _ => resume!(self, AlphaBeta).search(job, evaluators),
        }
    }
}

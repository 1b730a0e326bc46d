//! What holds back the lower levels, and the steps of `Skill`.

use crate::eval::{Evaluator, MAX_VALUE, Noisy};
use crate::game::{Game, Move, Variant};
use crate::search::alphabeta::AlphaBeta;
use crate::search::skill::Careless;
use crate::search::{Budget, Control, Job, Limits, Line, Report, Score};

/// How a weaker player chooses, in place of alpha-beta or MCTS.
#[derive(Clone, Copy)]
pub enum Handicap {
    /// A shallow search with the handcrafted evaluation, so that a better network leaves a level as it is.
    Handcrafted {
        depth: u32,
        nodes: u64,
        error: i32,
    },
    Careless(Careless),
    /// A short search with the network.
    ShortSearch {
        nodes: u64,
    },
}

/// The error in a short search's evaluation, in centipawns: enough for `Seed` to vary its games.
const SHORT_SEARCH_ERROR: i32 = 12;
/// The nodes for each line of the search that values a weak player's moves. The classic game is searched to its end.
const APPRAISAL_NODES: u64 = 200;

impl Handicap {
    pub fn cap(self, mut limits: Limits) -> Limits {
        let (depth, nodes) = match self {
            Self::Handcrafted { depth, nodes, .. } => (depth, nodes),
            Self::Careless(_) => return limits,
            Self::ShortSearch { nodes } => (u32::MAX, nodes),
        };
        limits.depth = Some(limits.depth.map_or(depth, |own| own.min(depth)));
        limits.nodes = Some(limits.nodes.map_or(nodes, |own| own.min(nodes)));
        limits
    }

    /// Chooses with this handicap, and reports what the chosen moves are really worth.
    pub fn search<G: Game, E: Evaluator<G>>(
        self,
        searcher: &mut AlphaBeta,
        job: Job<G>,
        network: &mut E,
        plain: impl Evaluator<G>,
    ) -> Report {
        let (root, seed, budget) = (job.root, job.seed, job.budget);
        let (report, chosen) = match self {
            Self::ShortSearch { .. } => {
                let evaluator = Noisy { inner: network, seed, error: SHORT_SEARCH_ERROR };
                return searcher.search(job, &mut [evaluator]);
            }
            Self::Handcrafted { error, .. } => {
                let quiet = Job { progress: &mut |_| {}, ..job };
                let report = searcher.search(quiet, &mut [Noisy { inner: plain, seed, error }]);
                let chosen = report.lines.iter().map(|line| line.pv[0]).collect();
                (report, chosen)
            }
            Self::Careless(player) => {
                let mut chosen = player.rank(&root, job.moves, seed, network, plain);
                chosen.truncate(job.lines);
                let nodes = budget.max_nodes().min(job.moves.len() as u64);
                (Report { depth: 1, seldepth: 1, nodes, ..Report::default() }, chosen)
            }
        };
        let mut lines = appraise(root, &chosen, network);
        // The first line is the move played. A mate against it would read as a lost position.
        let is_lost = |line: &Line| matches!(line.score, Score::Mate(..0));
        if is_lost(&lines[0]) && !report.lines.first().is_some_and(is_lost) {
            lines[0].score = Score::Centipawns(-MAX_VALUE);
        }
        // A proof of the player's own is as honest, and may see further.
        if let Some(own) = report.lines.first().filter(|own| matches!(own.score, Score::Mate(_))) {
            lines[0].clone_from(own);
        }
        Report { lines, time: budget.elapsed(), ..report }
    }
}

/// The lines of a short search at full strength: the first move's, and then the others' from best to worst.
fn appraise<G: Game, E: Evaluator<G>>(root: G, moves: &[Move], network: &mut E) -> Vec<Line> {
    let nodes = if G::VARIANT == Variant::Classic {
        u64::MAX
    } else {
        APPRAISAL_NODES * moves.len() as u64
    };
    let (limits, control) = (Limits::default().nodes(nodes), Control::default());
    let budget = &Budget::start(&limits, &control, &root, std::time::Duration::ZERO);
    let mut table = vec![0_u64; 1 << 13];
    let memory = zerocopy::IntoBytes::as_mut_bytes(&mut table[..]);
    let progress = &mut |_: &Report| {};
    let job =
        Job { root, moves, lines: moves.len(), seed: 0, budget, memory, pool: None, progress };
    let mut lines = AlphaBeta::default().search(job, std::slice::from_mut(network)).lines;
    lines.sort_by_key(|line| line.pv[0] != moves[0]);
    lines
}

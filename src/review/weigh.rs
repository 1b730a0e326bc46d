//! What a move was worth, and what the best one was.

use crate::engine::{Engine, Error, Level, Limits, Options, Score, Search, Solution};
use crate::game::{Game, Move, Position, State, Variant};

/// How many rivals of a move are checked before the search's word is taken for the next.
const CHECKS: usize = 3;
/// A rival that loses less than this in its check has stood up to it.
const SLACK: f64 = 0.02;
/// Going backwards, positions only get harder: after this many failures in a row the solver is left out.
const SOLVER_FAILURES: u32 = 3;
/// The solver may take this many times the nodes of a search: a proof is worth more, and few are tried in vain.
const SOLVER_SHARE: u64 = 10;
/// No estimate is as good as a proof.
const MOST_UNPROVEN: f64 = 0.999;

/// The worth of a position or a move to the side to move.
#[derive(Clone, Debug)]
pub struct Value {
    /// The expected score: 0 or 1 only when proven.
    pub chances: f64,
    /// Whether it is the result of perfect play.
    pub is_exact: bool,
    pub pv: Vec<Move>,
}

impl Value {
    /// The value of the move that led to this position, for the side that made it.
    pub fn before(&self, mv: Move) -> Self {
        let pv = std::iter::once(mv).chain(self.pv.iter().copied()).collect();
        Self { chances: 1.0 - self.chances, is_exact: self.is_exact, pv }
    }

    pub fn wins(&self) -> bool {
        self.chances >= 1.0
    }

    pub fn loses(&self) -> bool {
        self.chances <= 0.0
    }

    /// The better of two choices, and the first if they are level. It is exact if neither could be better.
    fn or(self, other: Self) -> Self {
        let both_exact = self.is_exact && other.is_exact;

        let better = if other.chances > self.chances { other } else { self };
        Self { is_exact: both_exact || better.wins(), ..better }
    }
}

/// A search, and a solver with a table of its own.
pub struct Scales {
    searcher: Engine,
    solver: Engine,
    limits: Limits,
    solver_failures: u32,
}

impl Scales {
    pub fn new(options: Options) -> Result<Self, Error> {
        let (searcher, solver) = (Engine::new(options.clone())?, Engine::new(options)?);
        Ok(Self { searcher, solver, limits: Limits::default(), solver_failures: 0 })
    }

    pub fn new_game(&mut self, options: &Options, limits: Limits) -> Result<(), Error> {
        let mut options = options.clone();
        (options.level, options.multi_pv, options.own_book) = (Level::Expert, 1, false);
        // The classic policy has no idea of what a position is worth.
        if options.game == Variant::Classic {
            options.search = Search::AlphaBeta;
        }
        for engine in [&mut self.searcher, &mut self.solver] {
            engine.configure(options.clone())?;
            engine.new_game();
        }
        (self.limits, self.solver_failures) = (Limits { solve: false, ..limits }, 0);
        Ok(())
    }

    pub fn weigh(&mut self, position: &Position) -> Result<Value, Error> {
        match position.outcome() {
            Some(outcome) => {
                let chances = f64::from(outcome.sign_for(position.mover()) + 1) / 2.0;
                Ok(Value { chances, is_exact: true, pv: Vec::new() })
            }
            None => self.weigh_moves(position, &position.moves()),
        }
    }

    /// The best move, given the value of the one played.
    pub fn best(&mut self, position: &Position, played: &Value) -> Result<Value, Error> {
        if let Some(win) = winning_move(position) {
            let has_won = after(position, played.pv[0])?.outcome().is_some() && played.wins();
            return Ok(Value {
                chances: 1.0,
                is_exact: true,
                pv: vec![if has_won { played.pv[0] } else { win }],
            });
        }
        let mut best = self.strongest(position, played)?;
        // A solver may name the move alone, and the reasons need the reply to it.
        if let [mv] = best.pv[..] {
            best.pv.extend(self.weigh(&after(position, mv)?)?.pv);
        }
        Ok(best)
    }

    /// The move played, unless a rival still beats it when its own position is searched as deeply.
    fn strongest(&mut self, position: &Position, played: &Value) -> Result<Value, Error> {
        let mut rivals = position.moves();
        rivals.retain(|&mv| mv != played.pv[0]);
        let mut best = played.clone();
        for checks in 0..=CHECKS {
            if rivals.is_empty() {
                break;
            }
            let rival = self.weigh_moves(position, &rivals)?;
            if rival.is_exact || rival.chances <= best.chances || checks == CHECKS {
                return Ok(best.or(rival));
            }
            let mv = rival.pv[0];
            rivals.retain(|&other| other != mv);
            best = best.or(self.weigh(&after(position, mv)?)?.before(mv));
            if !best.loses() && best.chances >= rival.chances - SLACK {
                best.is_exact &= best.wins() || rivals.is_empty();
                break;
            }
        }
        Ok(best)
    }

    /// The best of some legal moves.
    fn weigh_moves(&mut self, position: &Position, moves: &[Move]) -> Result<Value, Error> {
        let limits = self.limits.clone().search_moves(moves.iter().copied());
        self.searcher.set_position(*position);
        let line = self.searcher.search(&limits)?.lines.swap_remove(0);
        let estimate = match line.score {
            Score::Mate(_) => {
                return Ok(Value { chances: line.score.expected(), is_exact: true, pv: line.pv });
            }
            Score::Centipawns(_) => line.score.expected().clamp(1.0 - MOST_UNPROVEN, MOST_UNPROVEN),
        };
        Ok(self.solve(position, limits, &line.pv)?.unwrap_or(Value {
            chances: estimate,
            is_exact: false,
            pv: line.pv,
        }))
    }

    /// The exact value, if it is within reach. `likely` is the search's line.
    fn solve(
        &mut self,
        position: &Position,
        limits: Limits,
        likely: &[Move],
    ) -> Result<Option<Value>, Error> {
        if self.solver_failures == SOLVER_FAILURES {
            return Ok(None);
        }
        // A depth does not bound a solve.
        let nodes = limits.nodes.unwrap_or(super::DEFAULT_NODES).saturating_mul(SOLVER_SHARE);
        self.solver.set_position(*position);
        let mut report =
            self.solver.search(&Limits { depth: None, ..limits.nodes(nodes).solve() })?;
        let pv = report.lines.swap_remove(0).pv;
        let chances = match report.solution {
            Some(Solution::Win) => 1.0,
            Some(Solution::Draw) => 0.5,
            Some(Solution::Loss) => 0.0,
            Some(Solution::Unknown) | None => {
                self.solver_failures += 1;
                return Ok(None);
            }
        };
        self.solver_failures = 0;
        Ok(Some(Value {
            chances,
            is_exact: true,
            pv: if chances == 0.0 { likely.to_vec() } else { pv },
        }))
    }
}

/// A move that wins the game at once.
pub fn winning_move(position: &Position) -> Option<Move> {
    match position.state() {
        State::Ultimate(state) => state.winning_move(),
        State::Classic(state) => state.winning_move(),
    }
}

fn after(position: &Position, mv: Move) -> Result<Position, Error> {
    let mut next = *position;
    next.play(mv).map(|()| next).map_err(Error::SearchMove)
}

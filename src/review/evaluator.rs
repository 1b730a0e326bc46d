//! Evaluates a game's positions from the last to the first, and shares the nodes between the solver and the search.

use super::evaluation::Evaluation;
use super::{Error, Reviewer};
use crate::engine::{Control, Engine, Limits, Report, Solution};
use crate::game::{Move, Position, Variant};

// The solver's limits are multiples of the nodes of one search.
/// For all of a game's positions with [`ENDGAME_MARKS`] or more, together.
const ENDGAME_SOLVES: u64 = 400;
/// Before the endgame, a move that is proven to lose may be the decisive error. Solving its position may use what is
/// left of this total.
const DECISIVE_SOLVES: u64 = 150;
/// For each other position of the game.
const EARLY_SOLVE: u64 = 10;
/// For a position off the game's path. It mostly finds what earlier solves left in the table.
const SIDE_SOLVE: u64 = 2;

const ENDGAME_MARKS: usize = 30;
/// Going backwards, positions get harder: after this many failures in a row the solver is left out.
const MAX_SOLVER_FAILURES: u32 = 2;
/// The most alternatives to a move that get a verification search, not counting those that it proves.
const MAX_VERIFICATIONS: usize = 3;
/// An alternative is confirmed if its verification lowers its score by less than this.
const VERIFICATION_MARGIN: f64 = 0.02;

pub struct GameEvaluator<'a> {
    searcher: &'a mut Engine,
    solver: &'a mut Engine,
    control: &'a Control,
    limits: Limits,
    search_nodes: u64,
    /// What the solves of the game's positions have taken.
    solver_nodes: u64,
    /// The positions of the game since the last one that was solved.
    unsolved_run: u32,
}

impl<'a> GameEvaluator<'a> {
    /// Both engines are at the start of a new game.
    pub fn new(
        searcher: &'a mut Engine,
        solver: &'a mut Engine,
        limits: &Limits,
        control: &'a Control,
    ) -> Result<Self, Error> {
        /// Enough for the classic game to be solved under any limits.
        const MIN_SEARCH_NODES: u64 = 100;
        let mut limits = Limits { infinite: false, ponder: false, solve: false, ..limits.clone() };
        limits = if limits.has_bound() { limits } else { limits.nodes(Reviewer::DEFAULT_NODES) };
        limits.search_moves.clear();
        // A search of the empty board turns any kind of limit into nodes.
        let empty_board = *searcher.position();
        let search_nodes =
            run(searcher, &empty_board, &limits, control)?.nodes.max(MIN_SEARCH_NODES);
        Ok(Self {
            searcher,
            solver,
            control,
            limits,
            search_nodes,
            solver_nodes: 0,
            unsolved_run: 0,
        })
    }

    /// The value of the game's last position.
    pub fn position(&mut self, position: &Position) -> Result<Evaluation, Error> {
        if let Some(end) = final_value(position) {
            return Ok(end);
        }
        let moves = position.moves();
        self.solve_on_path(position, &moves, None)?
            .map_or_else(|| self.search(position, &moves), Ok)
    }

    /// The best move in a position of the game, given the value of the move played. In a tie, the move played is best.
    pub fn best_move(
        &mut self,
        position: &Position,
        played: &Evaluation,
    ) -> Result<Evaluation, Error> {
        let mv = played.pv[0];
        if let Some(win) = position.winning_move() {
            let has_won = played.wins() && position.after(mv).outcome().is_some();
            return Ok(Evaluation::proven(1, vec![if has_won { mv } else { win }]));
        }
        let mut others = position.moves();
        others.retain(|&other| other != mv);
        if played.wins() || others.is_empty() {
            return Ok(played.clone());
        }
        let mut best = match self.solve_on_path(position, &others, Some(played))? {
            Some(other) => played.clone().max(other),
            None => self.verified_best(position, played, others)?,
        };
        // A proof's line may end after its first move, and the reasons need the reply.
        if let [first] = best.pv[..] {
            best.pv = self.of_move(position, first)?.pv;
        }
        Ok(best)
    }

    /// The best of some legal moves, by a short solve or else a search.
    pub fn best_of(&mut self, position: &Position, moves: &[Move]) -> Result<Evaluation, Error> {
        if self.unsolved_run <= MAX_SOLVER_FAILURES {
            let nodes = self.search_nodes.saturating_mul(SIDE_SOLVE);
            if let (Some(proven), _) = self.solve(position, moves, None, nodes)? {
                return Ok(proven);
            }
        }
        self.search(position, moves)
    }

    /// Returns the move played, unless an alternative is still better after a search of the position that it leads to.
    ///
    /// That search makes the comparison fair: the move played was also valued from the position after it.
    fn verified_best(
        &mut self,
        position: &Position,
        played: &Evaluation,
        mut others: Vec<Move>,
    ) -> Result<Evaluation, Error> {
        let (mut best, mut verifications) = (played.clone(), 0);
        while !others.is_empty() && verifications < MAX_VERIFICATIONS {
            let other = self.search(position, &others)?;
            if other.is_proven || other.score <= best.score {
                return Ok(best.max(other));
            }
            others.retain(|&mv| mv != other.pv[0]);
            let verified = self.of_move(position, other.pv[0])?;
            verifications += usize::from(!verified.is_proven);
            best = best.max(verified);
            if !best.loses() && best.score >= other.score - VERIFICATION_MARGIN {
                break;
            }
        }
        best.is_proven &= best.wins() || others.is_empty();
        Ok(best)
    }

    /// A move's value, from the position after it.
    fn of_move(&mut self, position: &Position, mv: Move) -> Result<Evaluation, Error> {
        let next = position.after(mv);
        Ok(final_value(&next).map_or_else(|| self.best_of(&next, &next.moves()), Ok)?.before(mv))
    }

    fn search(&mut self, position: &Position, moves: &[Move]) -> Result<Evaluation, Error> {
        let limits = self.limits.clone().search_moves(moves.iter().copied());
        let mut report = run(self.searcher, position, &limits, self.control)?;
        Ok(Evaluation::of_search(report.lines.swap_remove(0)))
    }

    /// Solves a position of the game, within its share of the nodes. `played` is no win, and not among `moves`.
    fn solve_on_path(
        &mut self,
        position: &Position,
        moves: &[Move],
        played: Option<&Evaluation>,
    ) -> Result<Option<Evaluation>, Error> {
        self.unsolved_run += 1;
        if self.unsolved_run > MAX_SOLVER_FAILURES {
            return Ok(None);
        }
        let is_endgame =
            position.mark_count() >= ENDGAME_MARKS || position.variant() == Variant::Classic;
        let total = match played {
            _ if is_endgame => ENDGAME_SOLVES,
            Some(played) if played.loses() => DECISIVE_SOLVES,
            _ => 0,
        };
        let share = self.search_nodes.saturating_mul(total).saturating_sub(self.solver_nodes);
        let drawing_move = played.filter(|it| it.is_proven && !it.loses()).map(|it| it.pv[0]);
        let nodes = share.max(self.search_nodes.saturating_mul(EARLY_SOLVE));
        let (proven, used) = self.solve(position, moves, drawing_move, nodes)?;
        self.solver_nodes += used;
        if proven.is_some() {
            self.unsolved_run = 0;
        }
        Ok(proven)
    }

    /// The best of `moves` and `drawing_move`, if `nodes` prove it, and the nodes used.
    fn solve(
        &mut self,
        position: &Position,
        moves: &[Move],
        drawing_move: Option<Move>,
        nodes: u64,
    ) -> Result<(Option<Evaluation>, u64), Error> {
        let limits = Limits::default().solve().nodes(nodes).search_moves(moves.iter().copied());
        let mut report =
            run(self.solver, position, &Limits { drawing_move, ..limits }, self.control)?;
        let sign = match report.solution {
            Some(Solution::Win) => 1,
            Some(Solution::Draw) => 0,
            Some(Solution::Loss) => -1,
            Some(Solution::Unknown) | None => return Ok((None, report.nodes)),
        };
        Ok((Some(Evaluation::proven(sign, report.lines.swap_remove(0).pv)), report.nodes))
    }
}

fn run(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    control: &Control,
) -> Result<Report, Error> {
    engine.set_position(*position);
    let report = engine.search_with(limits, control, |_| {})?;
    if control.is_stopped() { Err(Error::Stopped) } else { Ok(report) }
}

fn final_value(position: &Position) -> Option<Evaluation> {
    Some(Evaluation::proven(position.outcome()?.sign_for(position.mover()), Vec::new()))
}

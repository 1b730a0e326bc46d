//! One search, from its limits to its report.

use super::searchers::{Algorithm, SearchState};
use super::{Engine, Error, Options};
use crate::eval::Nnue;
use crate::game::{Game, Move, State};
use crate::search::mirror::Mirrors;
use crate::search::{Budget, Control, Job, Limits, Report, Solution};

impl Engine {
    /// Searches the position until a limit is reached. Give one: nothing else can end this search.
    ///
    /// # Errors
    /// If the search does not play this game, or a move to search is illegal.
    pub fn search(&mut self, limits: &Limits) -> Result<Report, Error> {
        self.search_with(limits, &Control::default(), |_| {})
    }

    /// As [`Engine::search`], under a control. `on_report` is given each report, the final one last.
    ///
    /// # Errors
    /// As [`Engine::search`].
    pub fn search_with(
        &mut self,
        limits: &Limits,
        control: &Control,
        mut on_report: impl FnMut(&Report) + Send,
    ) -> Result<Report, Error> {
        if limits.is_timed() && !control.has_clock() {
            return Err(Error::NoClock);
        }
        self.pool.restart_if_forked()?;
        let algorithm = Algorithm::choose(&self.options, limits)?;
        let moves = self.root_moves(limits)?;
        let mut capped = match algorithm {
            Algorithm::LowerLevel(handicap) => handicap.cap(limits.clone()),
            _ => limits.clone(),
        };
        let started = control.now();
        capped.usual_delay = self.delay.start(&self.position, limits);
        let booked = self.uses_book(algorithm).then(|| self.look_up(&moves, &mut capped, control));
        let (bounds, booked) = ((&capped, control), booked.flatten());
        let report = match (self.position.outcome(), booked, *self.position.state()) {
            (Some(outcome), ..) => {
                let solution = Solution::from_sign(outcome.sign_for(self.position.mover()));
                Report { solution: limits.solve.then_some(solution), ..Report::default() }
            }
            (None, Some(report), _) => report,
            (None, None, State::Ultimate(root)) => self.run(
                algorithm,
                (root, &moves),
                bounds,
                &mut on_report,
                SearchState::search_ultimate,
            ),
            (None, None, State::Classic(root)) => self.run(
                algorithm,
                (root, &moves),
                bounds,
                &mut on_report,
                |state, algorithm, job, _| state.search_classic(algorithm, job),
            ),
        };
        self.delay.finish(&self.position, limits, control.now().saturating_sub(started));
        on_report(&report);
        control.wait_while(|| self.options.is_unlimited(limits, control));
        Ok(report)
    }

    /// Checks that a search under these limits can start.
    ///
    /// ```
    /// use ninefold::engine::{Engine, Limits, Options};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// engine.play("e5".parse()?)?;
    /// assert!(engine.check_limits(&Limits::default().search_moves(["a1".parse()?])).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Engine::search`].
    pub fn check_limits(&self, limits: &Limits) -> Result<(), Error> {
        Algorithm::choose(&self.options, limits).and(self.root_moves(limits)).map(drop)
    }

    /// The book replaces only a search at full strength for one line.
    fn uses_book(&self, algorithm: Algorithm) -> bool {
        let is_full_strength = matches!(algorithm, Algorithm::AlphaBeta | Algorithm::Mcts(_));
        self.options.own_book && is_full_strength && self.options.multi_pv == 1
    }

    fn run<G: Game>(
        &mut self,
        algorithm: Algorithm,
        (root, moves): (G, &[Move]),
        (limits, control): (&Limits, &Control),
        on_report: &mut (dyn FnMut(&Report) + Send),
        search: fn(&mut SearchState, Algorithm, Job<G>, &mut [Nnue]) -> Report,
    ) -> Report {
        #[cfg(feature = "tune")]
        crate::search::params::tune::install(&self.options.params);
        let budget = &Budget::start(limits, control, &root, self.options.move_overhead);
        let mirrors = if algorithm.is_symmetric() {
            Mirrors::new(&root, moves)
        } else {
            Mirrors::none(moves)
        };
        let (moves, wanted) = (&mirrors.distinct_moves(), self.options.multi_pv);
        let (lines, seed) = (wanted.min(moves.len()), self.options.seed);
        let (memory, pool) = (self.memory.bytes(), self.pool.get());
        let finish = |report| mirrors.expand(report, wanted).with_bounded_depths(root.plies_left());
        let progress = &mut |report: &Report| on_report(&finish(report.clone()));
        let job = Job { root, moves, lines, seed, budget, memory, pool, progress };
        finish(search(&mut self.state, algorithm, job, &mut self.evaluators))
    }

    fn root_moves(&self, limits: &Limits) -> Result<Vec<Move>, Error> {
        for &mv in &limits.search_moves {
            self.position.check(mv).map_err(Error::SearchMove)?;
        }
        let mut moves = self.position.moves();
        moves.retain(|mv| limits.search_moves.is_empty() || limits.search_moves.contains(mv));
        Ok(moves)
    }
}

impl Options {
    /// Whether a search under these options will hold its answer until a signal comes, as things stand.
    ///
    /// ```
    /// use ninefold::engine::{Control, Limits, Options};
    ///
    /// let (pondering, control) = (Limits::default().nodes(9).ponder(), Control::default());
    /// assert!(Options::default().is_unlimited(&pondering, &control));
    /// control.ponderhit();
    /// assert!(!Options::default().is_unlimited(&pondering, &control));
    /// ```
    pub fn is_unlimited(&self, limits: &Limits, control: &Control) -> bool {
        let ends = limits.has_bound()
            || Algorithm::choose(self, limits).map_or(true, Algorithm::ends_by_itself);
        limits.infinite || !ends || (limits.ponder && control.ponderhit_at().is_none())
    }
}

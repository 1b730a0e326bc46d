//! An engine that searches each position under the position's own rules.

use anyhow::Result;
use ninefold::engine::{Control, Engine, Limits, Options, Report};
use ninefold::game::Position;
use ninefold::review::{Game, Reviewer};
use serde_json::{Value, json};

use crate::{Argument, arguments, games};

/// What stands behind a package's `Engine`.
pub struct Session {
    /// The engine.
    pub engine: Engine,
    /// Made at the first review, as it has tables of its own.
    reviewer: Option<Reviewer>,
}

impl Session {
    /// An engine with these options, and the defaults of the others.
    pub fn new(options: &[Argument]) -> Result<Self> {
        let engine = Engine::new(arguments::options(Options::default(), options)?)?;
        Ok(Self { engine, reviewer: None })
    }

    /// Changes some options.
    pub fn configure(&mut self, changes: &[Argument]) -> Result<()> {
        Ok(self.engine.configure(arguments::options(self.engine.options().clone(), changes)?)?)
    }

    /// Whether a search would end with no signal.
    pub fn ends_by_itself(&self, position: &Position, limits: &Limits) -> bool {
        !self.options_for(position).is_unlimited(limits, &Control::default())
    }

    /// Searches a position.
    pub fn search(
        &mut self,
        position: Position,
        limits: &Limits,
        control: &Control,
        on_report: impl FnMut(&Report) + Send,
    ) -> Result<Report> {
        let options = self.options_for(&position);
        if options != *self.engine.options() {
            self.engine.configure(options)?;
        }
        self.engine.set_position(position);
        Ok(self.engine.search_with(limits, control, on_report)?)
    }

    /// Reviews a game. `on_progress` is told how many moves have been judged.
    pub fn review(
        &mut self,
        start: Position,
        moves: &[String],
        limits: &[Argument],
        control: &Control,
        on_progress: impl FnMut(usize),
    ) -> Result<Value> {
        let game = Game::new(start, games::legal_moves(start, moves)?);
        let (limits, options) = (arguments::bounds(limits)?, self.engine.options());
        let reviewer = match &mut self.reviewer {
            Some(reviewer) => reviewer,
            none => none.insert(Reviewer::new(options.clone())?),
        };
        reviewer.set_options(options.clone());
        reviewer.set_network(self.engine.network().clone());
        Ok(json!(reviewer.review_with(&game, &limits, control, on_progress)?))
    }

    fn options_for(&self, position: &Position) -> Options {
        let mut options = self.engine.options().clone();
        (options.game, options.tiebreak) = (position.variant(), position.tiebreak());
        options
    }
}

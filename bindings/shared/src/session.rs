//! An engine that searches each position under the rules that it or the caller has stated.

use anyhow::{Result, anyhow};
use ninefold::engine::{Control, Engine, Limits, Options, Report};
use ninefold::game::Position;
use ninefold::notation::Game;
use ninefold::review::{self, Reviewer};
use serde_json::{Value, json};

use crate::reading::Rules;
use crate::{Argument, arguments};

/// What a package's `Engine` wraps.
pub struct Session {
    /// The engine. Its game and tiebreak are those of the latest search.
    pub engine: Engine,
    /// The game and the tiebreak among the options that the caller has given.
    pub rules: Rules,
    /// Made at the first review, as it has tables of its own.
    reviewer: Option<Reviewer>,
}

impl Session {
    /// An engine with these options, and the defaults of the others.
    pub fn new(given: &[Argument]) -> Result<Self> {
        let options = arguments::options(Options::default(), given)?;
        let rules = stated(Rules::default(), given, &options);
        Ok(Self { engine: Engine::new(options)?, rules, reviewer: None })
    }

    /// Changes some options.
    pub fn configure(&mut self, changes: &[Argument]) -> Result<()> {
        self.engine.configure(arguments::options(self.engine.options().clone(), changes)?)?;
        self.rules = stated(self.rules, changes, self.engine.options());
        Ok(())
    }

    /// The options as the caller has set them.
    pub fn options(&self) -> Options {
        let mut options = self.engine.options().clone();
        options.game = self.rules.game.unwrap_or_default();
        options.tiebreak = self.rules.tiebreak.unwrap_or_default();
        options
    }

    /// The position under the engine's rules.
    pub fn adopt(&self, position: Position) -> Result<Position> {
        self.rules.apply(position).map_err(|cause| anyhow!("{cause} to the engine"))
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
        let position = self.adopt(position)?;
        let options = self.options_for(&position);
        if options != *self.engine.options() {
            self.engine.configure(options)?;
        }
        self.engine.set_position(position);
        Ok(self.engine.search_with(limits, control, on_report)?)
    }

    /// Reviews a game that was read or restored under [`Session::rules`]. `on_progress` is told how many moves have
    /// been judged.
    pub fn review(
        &mut self,
        game: &Game,
        limits: &[Argument],
        control: &Control,
        on_progress: impl FnMut(usize),
    ) -> Result<Value> {
        let (limits, options) = (arguments::bounds(limits)?, self.options_for(&game.start));
        let reviewer = match &mut self.reviewer {
            Some(reviewer) => reviewer,
            none => none.insert(Reviewer::new(options.clone())?),
        };
        reviewer.set_options(options);
        reviewer.set_network(self.engine.network().clone());
        let game = review::Game::new(game.start, game.moves.iter().copied());
        Ok(json!(reviewer.review_with(&game, &limits, control, on_progress)?))
    }

    fn options_for(&self, position: &Position) -> Options {
        let mut options = self.engine.options().clone();
        (options.game, options.tiebreak) = (position.variant(), position.tiebreak());
        options
    }
}

/// The rules once the arguments `given` have made `options`.
fn stated(earlier: Rules, given: &[Argument], options: &Options) -> Rules {
    let is_given = |option| given.iter().any(|(name, _)| arguments::plain(name) == option);
    Rules {
        game: is_given("game").then_some(options.game).or(earlier.game),
        tiebreak: is_given("tiebreak").then_some(options.tiebreak).or(earlier.tiebreak),
    }
}

//! What the worker calls.

use std::time::Duration;

use ninefold::engine::{Control, Network, Options};
use ninefold::game::{Position, Variant};
use ninefold_bindings::reading::Reading;
use ninefold_bindings::{Argument, arguments, games, results};
use serde_json::{from_str, json};
use wasm_bindgen::prelude::*;

use crate::book::Book;
use crate::code::decode;
use crate::{Result, error, messages};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    /// Whoever waits for the work under way.
    #[wasm_bindgen(typescript_type = "{ isAborted(): boolean; progress(json: string): void }")]
    #[derive(Clone)]
    pub type Caller;

    #[wasm_bindgen(method, js_name = isAborted)]
    fn is_aborted(this: &Caller) -> bool;

    #[wasm_bindgen(method)]
    fn progress(this: &Caller, json: &str);
}

#[wasm_bindgen]
pub struct Session(ninefold_bindings::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self> {
        ninefold_bindings::Session::new(&from_str::<Vec<_>>(options)?).map(Self).map_err(error)
    }

    pub fn configure(&mut self, options: &str) -> Result<()> {
        self.0.configure(&from_str::<Vec<_>>(options)?).map_err(error)
    }

    pub fn set_network(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.engine.set_network(Network::from_bytes(bytes)?);
        Ok(())
    }

    pub fn set_given_book(&mut self, bytes: Vec<u8>) -> Result<()> {
        Book::new(bytes).map(|book| self.0.engine.set_book(book.0))
    }

    pub fn set_shipped_book(&mut self, book: &Book) {
        self.0.engine.set_book(book.0.clone());
    }

    /// The tiebreak whose book a search of this position plays from, if it plays from one.
    pub fn book_needed(&self, position: &str) -> Result<Option<String>> {
        let position = self.position(position)?;
        let is_needed = self.0.engine.options().own_book && position.variant() == Variant::Ultimate;
        Ok(is_needed.then(|| position.tiebreak().to_string()))
    }

    pub fn new_game(&mut self) {
        self.0.engine.new_game();
    }

    pub fn search(
        &mut self,
        position: &str,
        limits: &str,
        can_abort: bool,
        caller: &Caller,
    ) -> Result<String> {
        let position = self.position(position)?;
        let limits = arguments::limits(&position, &from_str::<Vec<_>>(limits)?).map_err(error)?;
        if !can_abort && !self.0.ends_by_itself(&position, &limits) {
            return Err(error(
                "nothing would end this search: give a limit such as nodes, or a signal",
            ));
        }
        let on_report = |report: &_| caller.progress(&results::report(report).to_string());
        let report =
            self.0.search(position, &limits, &control(caller), on_report).map_err(error)?;
        Ok(results::report(&report).to_string())
    }

    /// With a `start`, `game` is the rest of a `Game`. Without one, it is text.
    pub fn review(
        &mut self,
        start: Option<String>,
        game: &str,
        limits: &str,
        caller: &Caller,
    ) -> Result<String> {
        let (limits, rules): (Vec<Argument>, _) = (from_str(limits)?, self.0.rules);
        let (warnings, game) = if let Some(start) = start {
            let game = games::restore(decode(&start)?, game, rules).map_err(error)?;
            (messages(&game.warnings), game)
        } else {
            let record = Reading::under(rules).read(game).map_err(error)?;
            (messages(&record.warnings), record.game)
        };
        let on_progress = |judged| caller.progress(&json!([judged, game.moves.len()]).to_string());
        let review = self.0.review(&game, &limits, &control(caller), on_progress);
        let mut review = review.map_err(error)?;
        review["warnings"] = warnings;
        Ok(review.to_string())
    }

    pub fn evaluate(&mut self, position: &str) -> Result<String> {
        let position = self.position(position)?;
        let evaluation = self.0.engine.evaluate(&position);
        Ok(json!(evaluation.as_ref().map(results::evaluation)).to_string())
    }
}

impl Session {
    fn position(&self, code: &str) -> Result<Position> {
        self.0.adopt(decode(code)?).map_err(error)
    }
}

/// Every option, with its default.
#[wasm_bindgen]
pub fn options() -> String {
    results::options(&Options::default()).to_string()
}

/// The nodes and the milliseconds of `ninefold bench`.
#[wasm_bindgen]
pub fn bench() -> Result<String> {
    let mut total = ninefold::bench::Tally::default();
    for &(search, depth) in ninefold::bench::SEARCHES {
        total += ninefold::bench::run(search, depth, 1, &Control::with_clock(clock))?;
    }
    Ok(json!({ "nodes": total.nodes, "time": total.time.as_secs_f64() * 1000.0 }).to_string())
}

fn clock() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

fn control(caller: &Caller) -> Control {
    let (control, caller) = (Control::with_clock(clock), caller.clone());
    control.stop_when(move || caller.is_aborted());
    control
}

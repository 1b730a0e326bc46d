//! What the worker calls.

use std::time::Duration;

use ninefold::book::Book;
use ninefold::engine::{Control, Network, Options};
use ninefold::game::{Position, Variant};
use ninefold_bindings::games::messages;
use ninefold_bindings::reading::Reading;
use ninefold_bindings::{Argument, arguments, results};
use serde_json::{from_str, json};
use wasm_bindgen::prelude::*;

use crate::code::decode;
use crate::{Result, error, games};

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
pub struct Session {
    inner: ninefold_bindings::Session,
    books: Books,
}

/// The books for `ownBook`.
enum Books {
    /// Those of the shipped book's files that the worker has fetched so far.
    Shipped(Vec<Book>),
    /// The engine has the caller's own.
    Given,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self> {
        let inner =
            ninefold_bindings::Session::new(&from_str::<Vec<_>>(options)?).map_err(error)?;
        Ok(Self { inner, books: Books::Shipped(Vec::new()) })
    }

    pub fn configure(&mut self, options: &str) -> Result<()> {
        self.inner.configure(&from_str::<Vec<_>>(options)?).map_err(error)
    }

    pub fn set_network(&mut self, bytes: &[u8]) -> Result<()> {
        self.inner.engine.set_network(Network::from_bytes(bytes)?);
        Ok(())
    }

    pub fn set_book(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.inner.engine.set_book(Book::from_bytes(bytes)?);
        self.books = Books::Given;
        Ok(())
    }

    /// Gives the engine the shipped book for a search of this position, if it plays from that. If the book has not been
    /// added yet, names its tiebreak instead.
    pub fn choose_book(&mut self, position: &str) -> Result<Option<String>> {
        let position = self.position(position)?;
        let is_needed =
            self.inner.engine.options().own_book && position.variant() == Variant::Ultimate;
        let (true, Books::Shipped(books)) = (is_needed, &self.books) else { return Ok(None) };
        let tiebreak = position.tiebreak();
        let Some(book) = books.iter().find(|book| book.tiebreak() == Some(tiebreak)) else {
            return Ok(Some(tiebreak.to_string()));
        };
        self.inner.engine.set_book(book.clone());
        Ok(None)
    }

    pub fn add_shipped_book(&mut self, bytes: Vec<u8>) -> Result<()> {
        if let Books::Shipped(books) = &mut self.books {
            books.push(Book::from_bytes(bytes)?);
        }
        Ok(())
    }

    pub fn new_game(&mut self) {
        self.inner.engine.new_game();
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
        if !can_abort && !self.inner.ends_by_itself(&position, &limits) {
            return Err(error(
                "nothing would end this search: give a limit such as nodes, or a signal",
            ));
        }
        let on_report = |report: &_| caller.progress(&results::report(report).to_string());
        let report =
            self.inner.search(position, &limits, &control(caller), on_report).map_err(error)?;
        Ok(results::report(&report).to_string())
    }

    pub fn review(
        &mut self,
        game: &str,
        is_text: bool,
        limits: &str,
        caller: &Caller,
    ) -> Result<String> {
        let (limits, rules): (Vec<Argument>, _) = (from_str(limits)?, self.inner.rules());
        let (warnings, game) = if is_text {
            let record = Reading::under(rules).read(game).map_err(error)?;
            (messages(&record.warnings), record.game)
        } else {
            games::restore(game, rules).map(|game| (messages(&game.warnings), game))?
        };
        let on_progress = |judged| caller.progress(&json!([judged, game.moves.len()]).to_string());
        let review = self.inner.review(&game, &limits, &control(caller), on_progress);
        let mut review = review.map_err(error)?;
        review["warnings"] = warnings.into();
        Ok(review.to_string())
    }

    pub fn evaluate(&mut self, position: &str) -> Result<String> {
        let position = self.position(position)?;
        let evaluation = self.inner.engine.evaluate(&position);
        Ok(json!(evaluation.as_ref().map(results::evaluation)).to_string())
    }
}

impl Session {
    fn position(&self, code: &str) -> Result<Position> {
        self.inner.adopt(decode(code)?).map_err(error)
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

//! What the worker calls.

use std::time::Duration;

use ninefold::engine::{Control, Network, Options};
use ninefold::game::Position;
use ninefold_bindings::{Argument, arguments, results};
use serde_json::{from_str, json};
use wasm_bindgen::prelude::*;

use crate::{Result, error};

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
        let position = from_str(position)?;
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

    pub fn review(
        &mut self,
        start: &str,
        moves: Vec<String>,
        limits: &str,
        caller: &Caller,
    ) -> Result<String> {
        let limits: Vec<Argument> = from_str(limits)?;
        let on_progress = |judged| caller.progress(&json!([judged, moves.len()]).to_string());
        let review =
            self.0.review(from_str(start)?, &moves, &limits, &control(caller), on_progress);
        Ok(review.map_err(error)?.to_string())
    }

    pub fn evaluate(&mut self, position: &str) -> Result<String> {
        let evaluation = self.0.engine.evaluate(&from_str::<Position>(position)?);
        Ok(json!(evaluation.as_ref().map(results::evaluation)).to_string())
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

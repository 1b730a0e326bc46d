//! Parsers of the values that several commands take.

use std::num::NonZero;
use std::thread;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::game::Named;

const MOST_JOBS: usize = 1024;

pub fn jobs(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(thread::available_parallelism().map_or(1, NonZero::get));
    }
    let jobs = text.parse().ok().filter(|jobs| (1..=MOST_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("it takes a whole number from 1 to {MOST_JOBS}, or 'auto'"))
}

pub fn choice<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::names()).try_map(|name| T::from_name(&name).ok_or("unknown name"))
}

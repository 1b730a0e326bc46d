//! Parsers of the values that several commands take.

use std::num::NonZero;
use std::str::FromStr;
use std::thread;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

const MOST_JOBS: usize = 1024;

pub fn jobs(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(thread::available_parallelism().map_or(1, NonZero::get));
    }
    let jobs = text.parse().ok().filter(|jobs| (1..=MOST_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("it takes a whole number from 1 to {MOST_JOBS}, or 'auto'"))
}

pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse().or(Err("unknown name")))
}

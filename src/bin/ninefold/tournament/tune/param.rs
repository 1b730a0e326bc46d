//! An option to tune, as `--param` gives it and as the engine's handshake completes it.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use ninefold::protocol::{OptionInfo, Values};
use ninefold::text::quoted;
use serde::{Deserialize, Serialize};

use crate::tournament::player::option;

/// Within this size, every whole number and every millionth is exact enough as a float.
const MAX_MAGNITUDE: f64 = 1e9;

/// `NAME[=MIN..MAX[:START]]`.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    range: Option<[f64; 2]>,
    start: Option<f64>,
    /// Whether one of its numbers is written with decimals.
    has_decimals: bool,
}

impl FromStr for Param {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "write NAME=MIN..MAX or NAME=MIN..MAX:START, such as Margin=0..200:80";
        let Some((name, numbers)) = text.split_once('=') else {
            return Ok(Self { name: text.into(), range: None, start: None, has_decimals: false });
        };
        let (range, start) =
            numbers.split_once(':').map_or((numbers, None), |(range, rest)| (range, Some(rest)));
        let (min, max) = range.split_once("..").context(FORM)?;
        let has_decimals = [min, max].into_iter().chain(start).any(is_decimal);
        let number = |text: &str| match text.trim().parse::<f64>() {
            Ok(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
            _ => bail!("{} is not a number within ±{MAX_MAGNITUDE}: {FORM}", quoted(text)),
        };
        let (min, max, start) = (number(min)?, number(max)?, start.map(number).transpose()?);
        ensure!(min < max, "MIN must be below MAX");
        ensure!((min..=max).contains(&start.unwrap_or(min)), "START must be from MIN to MAX");
        Ok(Self { name: name.into(), range: Some([min, max]), start, has_decimals })
    }
}

/// Whether the text is a number with a decimal point or an exponent.
fn is_decimal(text: &str) -> bool {
    text.trim().parse::<i128>().is_err() && text.trim().parse().is_ok_and(f64::is_finite)
}

impl Param {
    /// Fills in what `--param` left out. `given` is the value that `option.NAME=` gave.
    pub(super) fn resolve(&self, option: &OptionInfo, given: Option<&str>) -> Result<Axis> {
        let (name, defaults) = (quoted(&option.name), [given, option.default.as_deref()]);
        let is_whole = match option.values {
            Values::Spin(_) => true,
            Values::DecimalSpin(_) => false,
            Values::Text => !self.has_decimals && !defaults.into_iter().flatten().any(is_decimal),
            _ => bail!("its option {name} is not a number, so it cannot be tuned"),
        };
        let is_usable =
            |&[min, max]: &[f64; 2]| -MAX_MAGNITUDE <= min && min < max && max <= MAX_MAGNITUDE;
        let range = self.range.or(option::range(option).filter(is_usable));
        let [min, max] =
            range.with_context(|| format!("{name} has no range to tune: give MIN..MAX"))?;
        [min, max].iter().try_for_each(|end| option::set(option, &end.to_string()).map(drop))?;
        let default = defaults.into_iter().flatten().find_map(|text| text.parse().ok());
        let start = self.start.or(default.filter(|default| (min..=max).contains(default)));
        let axis = Axis { name: self.name.clone(), min, max, start: min, is_whole };
        Ok(Axis { start: axis.clamp(axis.shorten(start.unwrap_or(min.midpoint(max)))), ..axis })
    }

    /// As [`Param::resolve`], for a `{Name}` in the engine's arguments, which takes any text.
    pub(super) fn resolve_placeholder(&self) -> Result<Axis> {
        let option = OptionInfo { name: self.name.clone(), default: None, values: Values::Text };
        self.resolve(&option, None)
    }
}

/// A parameter with all its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub min: f64,
    pub max: f64,
    pub start: f64,
    pub is_whole: bool,
}

impl Axis {
    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }

    /// A value that the option takes. A whole number is ⌊value + `dither`⌋, so 0.5 gives the nearest.
    pub fn round(&self, value: f64, dither: f64) -> f64 {
        self.clamp(if self.is_whole { (value + dither).floor() } else { self.shorten(value) })
    }

    /// Rounds to six decimals, or to as many as give a narrow range 10,000 steps. Adding 0 turns −0 into 0.
    fn shorten(&self, value: f64) -> f64 {
        let decimals = (4.0 - libm::log10(self.max - self.min).floor()).max(6.0) as usize;
        format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
    }
}

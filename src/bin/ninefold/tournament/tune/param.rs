//! An option to tune, as `--param` gives it and as the engine's handshake completes it.

use std::str::FromStr;

use ninefold::text::quoted;
use serde::{Deserialize, Serialize};

use crate::tournament::player::option::UgiOption;

/// Within this size, every whole number and every millionth is exact enough as a float.
const MAX_MAGNITUDE: f64 = 1e9;

/// `NAME[=MIN..MAX[:START]]`.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    range: Option<[f64; 2]>,
    start: Option<f64>,
    /// Whether the range is written with decimals.
    has_decimals: bool,
}

impl FromStr for Param {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write NAME=MIN..MAX or NAME=MIN..MAX:START, such as Margin=0..200:80";
        let (name, numbers) =
            text.split_once('=').map_or((text, None), |(name, rest)| (name, Some(rest)));
        let mut param = Self { name: name.into(), range: None, start: None, has_decimals: false };
        let Some(numbers) = numbers else { return Ok(param) };
        let (range, start) =
            numbers.split_once(':').map_or((numbers, None), |(range, rest)| (range, Some(rest)));
        let (min, max) = range.split_once("..").ok_or(FORM)?;
        param.has_decimals = min.contains('.') || max.contains('.');
        let number = |text: &str| {
            let number =
                text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
            number.ok_or_else(|| {
                format!("{} is not a number within ±{MAX_MAGNITUDE}: {FORM}", quoted(text))
            })
        };
        let (min, max, start) = (number(min)?, number(max)?, start.map(number).transpose()?);
        if min >= max {
            return Err("MIN must be below MAX".into());
        } else if start.is_some_and(|start| !(min..=max).contains(&start)) {
            return Err("START must be from MIN to MAX".into());
        }
        Ok(Self { range: Some([min, max]), start, ..param })
    }
}

impl Param {
    /// Fills in what `--param` left out. `given` is the value that `option.NAME=` gave.
    pub(super) fn resolve(&self, option: &UgiOption, given: Option<&str>) -> Result<Axis, String> {
        let name = quoted(&option.name);
        if !option.takes_numbers() {
            return Err(format!("its option {name} is not a number, so it cannot be tuned"));
        }
        let is_usable =
            |&[min, max]: &[f64; 2]| -MAX_MAGNITUDE <= min && min < max && max <= MAX_MAGNITUDE;
        let range = self.range.or(option.range().filter(is_usable));
        let [min, max] = range
            .ok_or_else(|| format!("its option {name} has no range to tune: give MIN..MAX"))?;
        let number = |text: &str| text.parse::<f64>().ok();
        let own_default = option.default.as_deref().and_then(number);
        let default = given.and_then(number).or(own_default);
        let start = self.start.or(default.filter(|default| (min..=max).contains(default)));
        let start = start.unwrap_or(f64::midpoint(min, max));
        let has_decimals = self.has_decimals
            || (option.is_decimal_spin() && (min.fract(), max.fract()) != (0.0, 0.0));
        let is_whole = option.is_whole_spin()
            || !(has_decimals || own_default.is_some_and(|x| x.fract() != 0.0));
        let [min, max, start] = [min, max, start].map(to_millionths);
        [min, max].iter().try_for_each(|end| option.set(&end.to_string()).map(drop))?;
        Ok(Axis { name: self.name.clone(), min, max, start, is_whole })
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
        self.clamp(if self.is_whole { (value + dither).floor() } else { to_millionths(value) })
    }
}

/// A short decimal, which comes back from a file as the very same number. Adding 0 turns −0 into 0.
pub fn to_millionths(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

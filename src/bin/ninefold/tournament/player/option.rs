//! An option that a UGI engine offers.

use std::ops::RangeInclusive;

use ninefold::text::{printable, quoted};

use crate::protocol::spelling::without_zero_decimals;

#[derive(Clone, Debug, PartialEq)]
pub struct UgiOption {
    pub name: String,
    /// The first word of the default.
    pub default: Option<String>,
    values: Values,
}

#[derive(Clone, Debug, PartialEq)]
enum Values {
    Spin(RangeInclusive<i128>),
    /// A spin whose default or range is written with decimals.
    DecimalSpin(RangeInclusive<f64>),
    /// Those of a combo or a check.
    Listed(Vec<String>),
    Button,
    Any,
}

impl UgiOption {
    /// Reads the words after `option name`. Names and values may hold spaces.
    pub fn parse(words: &[&str]) -> Self {
        let (name, rest) =
            words.split_at(words.iter().position(|&word| word == "type").unwrap_or(words.len()));
        let after = |key: &str| rest.windows(2).find(|both| both[0] == key).map(|both| both[1]);
        let whole = |key: &str| after(key)?.parse::<i128>().ok();
        let decimal =
            |key: &str| after(key)?.parse::<f64>().ok().filter(|number| number.is_finite());
        let has_decimals = ["default", "min", "max"]
            .iter()
            .any(|key| whole(key).is_none() && decimal(key).is_some());
        let values = match rest.get(1) {
            Some(&"spin") if has_decimals => Values::DecimalSpin(
                decimal("min").unwrap_or(f64::MIN)..=decimal("max").unwrap_or(f64::MAX),
            ),
            Some(&"spin") => {
                Values::Spin(whole("min").unwrap_or(i128::MIN)..=whole("max").unwrap_or(i128::MAX))
            }
            Some(&"check") => Values::Listed(vec!["true".into(), "false".into()]),
            Some(&"combo") if rest.contains(&"var") => {
                let choice = |words: &[&str]| {
                    words.split(|&word| word == "default").next().map(|words| words.join(" "))
                };
                Values::Listed(
                    rest.split(|&word| word == "var").skip(1).filter_map(choice).collect(),
                )
            }
            Some(&"button") => Values::Button,
            _ => Values::Any,
        };
        Self { name: name.join(" "), default: after("default").map(Into::into), values }
    }

    /// The ends of a spin that states both.
    pub fn range(&self) -> Option<[f64; 2]> {
        let ends = match &self.values {
            Values::Spin(range) => [*range.start() as f64, *range.end() as f64],
            Values::DecimalSpin(range) => [*range.start(), *range.end()],
            _ => return None,
        };
        ends.iter().all(|end| end.abs() < i128::MAX as f64).then_some(ends)
    }

    pub fn is_whole_spin(&self) -> bool {
        matches!(self.values, Values::Spin(_))
    }

    pub fn is_decimal_spin(&self) -> bool {
        matches!(self.values, Values::DecimalSpin(_))
    }

    pub fn takes_numbers(&self) -> bool {
        !matches!(self.values, Values::Listed(_) | Values::Button)
    }

    /// The command that sets a value, in the engine's own spelling, or why the engine would not take it.
    pub fn set(&self, value: &str) -> Result<String, String> {
        let refusal = |expected: &str| {
            format!(
                "its option {} takes {}, not {}",
                quoted(&self.name),
                printable(expected),
                quoted(value)
            )
        };
        let out_of_range = |kind| match (self.range(), &self.values) {
            (Some(_), Values::Spin(range)) => {
                refusal(&format!("{kind} from {} to {}", range.start(), range.end()))
            }
            (Some([least, most]), _) => refusal(&format!("{kind} from {least} to {most}")),
            (None, _) => refusal(&format!("{kind} in its range")),
        };
        let value = match &self.values {
            Values::Spin(range) => {
                let whole = without_zero_decimals(value);
                let fits = whole.parse().is_ok_and(|number| range.contains(&number));
                fits.then_some(whole).ok_or_else(|| out_of_range("a whole number"))?
            }
            Values::DecimalSpin(range) => {
                let fits = value.parse().is_ok_and(|number| range.contains(&number));
                fits.then_some(value).ok_or_else(|| out_of_range("a number"))?
            }
            Values::Listed(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.ok_or_else(|| refusal(&choices.join(", ")))?
            }
            Values::Button if value.eq_ignore_ascii_case("false") => return Ok(String::new()),
            Values::Button => return Ok(format!("setoption name {}\n", self.name)),
            Values::Any => value,
        };
        Ok(format!("setoption name {} value {value}", self.name).trim_end().to_owned() + "\n")
    }

    /// A seed, wrapped into the option's range.
    pub fn fit(&self, seed: u64) -> i128 {
        let range = match &self.values {
            Values::Spin(range) => range.clone(),
            Values::DecimalSpin(range) => {
                range.start().ceil() as i128..=range.end().floor() as i128
            }
            _ => return seed.into(),
        };
        if range.contains(&seed.into()) || range.is_empty() {
            return seed.into();
        }
        let width = range.end().saturating_sub(*range.start()).saturating_add(1);
        range.start() + i128::from(seed) % width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn option(line: &str) -> UgiOption {
        UgiOption::parse(&line.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn a_value_is_checked_and_spelled_as_the_engine_offers_it() {
        let style = option("Play Style type combo default Solid var Solid var Very Risky");
        assert_eq!(
            style.set("very risky").unwrap(),
            "setoption name Play Style value Very Risky\n"
        );
        assert!(style.set("risky").unwrap_err().contains("takes Solid, Very Risky, not 'risky'"));
        let hash = option("Hash type spin default 8 min 1 max 16");
        assert!(hash.set("16").is_ok() && hash.set("17").is_err() && hash.set("big").is_err());
        assert!(option("Ponder type check default false").set("yes").is_err());
        assert!(option("File type string default min").set("a b").is_ok());
    }

    #[test]
    fn a_button_has_no_value() {
        let button = option("Clear Hash type button");
        for value in ["", "true", "1"] {
            assert_eq!(button.set(value).unwrap(), "setoption name Clear Hash\n");
        }
        assert_eq!(button.set("false").unwrap(), "");
    }

    #[test]
    fn a_spin_takes_decimals_where_it_has_them() {
        let weight = option("C type spin default 1.5 min 0.25 max 3");
        assert_eq!(weight.set("0.75").unwrap(), "setoption name C value 0.75\n");
        assert!(weight.set("0.2").unwrap_err().contains("a number from 0.25 to 3"));
        assert!(weight.set("nan").is_err());
        let hash = option("Hash type spin default 8 min 1 max 16");
        assert_eq!(hash.set("10.000").unwrap(), "setoption name Hash value 10\n");
        assert!(hash.set("1.5").is_err());
    }

    #[test]
    fn a_seed_fits_the_range() {
        assert_eq!(option("Seed type spin default 1 min 1 max 1000").fit(123_456), 457);
        assert_eq!(option("Seed type spin default 1.0 min 1 max 1000").fit(123_456), 457);
        assert_eq!(option("Seed type spin min 0 max 18446744073709551615").fit(123_456), 123_456);
        assert_eq!(option("Seed type string").fit(123_456), 123_456);
    }
}

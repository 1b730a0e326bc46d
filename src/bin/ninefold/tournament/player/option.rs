//! An option that a UGI engine offers.

use std::ops::RangeInclusive;

use ninefold::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UgiOption {
    pub name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Values {
    Spin(RangeInclusive<i128>),
    /// Those of a combo or a check.
    Listed(Vec<String>),
    Any,
}

impl UgiOption {
    /// Reads the words after `option name`. Names and values may hold spaces.
    pub fn parse(words: &[&str]) -> Self {
        let (name, rest) =
            words.split_at(words.iter().position(|&word| word == "type").unwrap_or(words.len()));
        let bound = |key| rest.windows(2).find(|both| both[0] == key)?[1].parse().ok();
        let values = match rest.get(1) {
            Some(&"spin") => {
                Values::Spin(bound("min").unwrap_or(i128::MIN)..=bound("max").unwrap_or(i128::MAX))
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
            _ => Values::Any,
        };
        Self { name: name.join(" "), values }
    }

    /// The command that sets a value, in the engine's own spelling, or why the engine would not take it.
    pub fn set(&self, value: &str) -> Result<String, String> {
        let refusal = |expected| {
            format!("its option {} takes {expected}, not {}", quoted(&self.name), quoted(value))
        };
        let value = match &self.values {
            Values::Spin(range) if !value.parse().is_ok_and(|number| range.contains(&number)) => {
                return Err(refusal(match (*range.start(), *range.end()) {
                    (i128::MIN, _) | (_, i128::MAX) => "a whole number in its range".into(),
                    (least, most) => format!("a whole number from {least} to {most}"),
                }));
            }
            Values::Listed(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.ok_or_else(|| refusal(choices.join(", ")))?
            }
            Values::Spin(_) | Values::Any => value,
        };
        Ok(format!("setoption name {} value {value}", self.name).trim_end().to_owned() + "\n")
    }

    /// A seed, wrapped into the option's range.
    pub fn fit(&self, seed: u64) -> i128 {
        match &self.values {
            Values::Spin(range) if !range.contains(&seed.into()) && !range.is_empty() => {
                let width = range.end().saturating_sub(*range.start()).saturating_add(1);
                range.start() + i128::from(seed) % width
            }
            _ => seed.into(),
        }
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
    fn a_seed_fits_the_range() {
        assert_eq!(option("Seed type spin default 1 min 1 max 1000").fit(123_456), 457);
        assert_eq!(option("Seed type spin min 0 max 18446744073709551615").fit(123_456), 123_456);
        assert_eq!(option("Seed type string").fit(123_456), 123_456);
    }
}

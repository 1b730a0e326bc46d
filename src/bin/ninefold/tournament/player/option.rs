//! The values that the referee may give to a UGI engine's options.

use anyhow::{Result, anyhow};
use ninefold::protocol::{Command, OptionInfo, Values};
use ninefold::text::{printable, quoted};

use crate::protocol::spelling::without_zero_decimals;

/// The ends of a spin that states both.
pub fn range(option: &OptionInfo) -> Option<[f64; 2]> {
    let ends = match &option.values {
        Values::Spin(range) => [*range.start() as f64, *range.end() as f64],
        Values::DecimalSpin(range) => [*range.start(), *range.end()],
        _ => return None,
    };
    ends.iter().all(|end| end.abs() < i128::MAX as f64).then_some(ends)
}

/// The command that sets a value, in the engine's own spelling, or why the engine would not take it.
///
/// A button that is not to be pressed needs no command.
pub fn set(option: &OptionInfo, value: &str) -> Result<Option<Command>> {
    let refusal = |expected: &str| {
        let (name, expected) = (quoted(&option.name), printable(expected));
        anyhow!("its option {name} takes {expected}, not {}", quoted(value))
    };
    let out_of_range = |kind| match (range(option), &option.values) {
        (Some(_), Values::Spin(range)) => {
            refusal(&format!("{kind} from {} to {}", range.start(), range.end()))
        }
        (Some([least, most]), _) => refusal(&format!("{kind} from {least} to {most}")),
        (None, _) => refusal(&format!("{kind} in its range")),
    };
    let choose = |choices: &[String]| {
        let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
        choice.cloned().ok_or_else(|| refusal(&choices.join(", ")))
    };
    let value = match &option.values {
        Values::Spin(range) => {
            let whole = without_zero_decimals(value);
            let fits = whole.parse().is_ok_and(|number| range.contains(&number));
            Some(fits.then(|| whole.into()).ok_or_else(|| out_of_range("a whole number"))?)
        }
        Values::DecimalSpin(range)
            if !value.parse().is_ok_and(|number| range.contains(&number)) =>
        {
            return Err(out_of_range("a number"));
        }
        Values::Check => Some(choose(&["true".into(), "false".into()])?),
        Values::Combo(choices) => Some(choose(choices)?),
        Values::Button if value.eq_ignore_ascii_case("false") => return Ok(None),
        Values::Button => None,
        _ => Some(value.into()),
    };
    Ok(Some(Command::SetOption { name: option.name.clone(), value }))
}

/// A seed, wrapped into the option's range.
pub fn fit(option: &OptionInfo, seed: u64) -> i128 {
    let range = match &option.values {
        Values::Spin(range) => range.clone(),
        Values::DecimalSpin(range) => range.start().ceil() as i128..=range.end().floor() as i128,
        _ => return seed.into(),
    };
    if range.contains(&seed.into()) || range.is_empty() {
        return seed.into();
    }
    let width = range.end().saturating_sub(*range.start()).saturating_add(1);
    range.start() + i128::from(seed) % width
}

#[cfg(test)]
mod tests {
    use ninefold::protocol::Reply;

    use super::*;

    fn option(words: &str) -> OptionInfo {
        let Ok(Reply::Option(option)) = format!("option name {words}").parse() else { panic!() };
        option
    }

    #[test]
    fn a_value_is_checked_and_spelled_as_the_engine_offers_it() {
        let style = "Play Style type combo default Solid var Solid var Very Risky";
        let (hash, weight) =
            ("Hash type spin default 8 min 1 max 16", "C type spin default 1.5 min 0.25 max 3");
        for (words, value, ending) in [
            (style, "very risky", "setoption name Play Style value Very Risky"),
            (style, "risky", "takes Solid, Very Risky, not 'risky'"),
            (hash, "10.000", "name Hash value 10"),
            (hash, "17", "a whole number from 1 to 16, not '17'"),
            (hash, "1.5", "not '1.5'"),
            (weight, "0.75", "name C value 0.75"),
            (weight, "0.2", "a number from 0.25 to 3, not '0.2'"),
            (weight, "nan", "not 'nan'"),
            ("Ponder type check default false", "yes", "takes true, false, not 'yes'"),
            ("File type string default min", "a b", "name File value a b"),
            ("Clear Hash type button", "1", "setoption name Clear Hash"),
        ] {
            let text = set(&option(words), value)
                .map_or_else(|cause| cause.to_string(), |set| set.unwrap().to_string());
            assert!(text.ends_with(ending), "{text}");
        }
        assert_eq!(set(&option("Clear Hash type button"), "false").unwrap(), None);
    }

    #[test]
    fn a_seed_fits_the_range() {
        let fitted = |words: &str| fit(&option(&format!("Seed type {words}")), 123_456);
        assert_eq!(fitted("spin default 1 min 1 max 1000"), 457);
        assert_eq!(fitted("spin default 1.0 min 1 max 1000"), 457);
        assert_eq!(fitted("spin min 0 max 18446744073709551615"), 123_456);
        assert_eq!(fitted("string"), 123_456);
    }
}

//! Options as the protocol spells them. The engine itself knows no wire format.

use std::fmt;
use std::ops::RangeInclusive;

use super::info::field;
use crate::engine::{Error, OptionKind, OptionSpec, Options};

/// An option that an engine offers, in its answer to `ugi`.
#[derive(Clone, Debug, PartialEq)]
pub struct OptionInfo {
    /// The name, which may hold spaces.
    pub name: String,
    /// The default, as the engine wrote it.
    pub default: Option<String>,
    /// What it takes.
    pub values: Values,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// `spin`: a whole number. An end that is not stated is the type's own.
    Spin(RangeInclusive<i128>),
    /// A `spin` whose default or range is written with decimals.
    DecimalSpin(RangeInclusive<f64>),
    /// `check`: `true` or `false`.
    Check,
    /// `combo`: one of these.
    Combo(Vec<String>),
    /// `button`: no value.
    Button,
    /// `string`, or a type that is not known: any text.
    Text,
}

impl OptionInfo {
    /// One of ninefold's own options, whose default is its value in `defaults`.
    pub fn new(option: &OptionSpec, defaults: &Options) -> Self {
        let default = Some(option.value(defaults)).filter(|value| !value.is_empty());
        let values = match option.kind {
            OptionKind::Combo(names) => {
                Values::Combo(names.iter().map(|&name| name.into()).collect())
            }
            OptionKind::Spin { min, max } if i32::try_from(max).is_ok() => {
                Values::Spin(min.into()..=max.into())
            }
            OptionKind::Check => Values::Check,
            // Harnesses read a spin's bounds into 32 bits, so a wider number goes as text.
            OptionKind::Spin { .. } | OptionKind::Path => Values::Text,
        };
        Self {
            name: option.name.into(),
            default: default.or(Some(Options::NO_PATH.into())),
            values,
        }
    }

    /// Reads the words after `option name`.
    pub(super) fn parse(words: &[&str]) -> Self {
        let (name, rest) = words.split_at(words.iter().take_while(|&&word| word != "type").count());
        let kind = rest.get(1).copied().unwrap_or_default();
        // A value may hold spaces, so it runs to the next keyword.
        let ends_value = |word: &str| match kind {
            "spin" => ["default", "min", "max"].contains(&word),
            "combo" => ["default", "var"].contains(&word),
            _ => false,
        };
        let all = |key: &'static str| {
            (1..rest.len()).filter(move |&place| rest[place - 1] == key).map(|place| {
                rest[place..].split(|word| ends_value(word)).next().unwrap_or_default().join(" ")
            })
        };
        let number = |key| rest.windows(2).find(|both| both[0] == key).map(|both| both[1]);
        let whole = |key| number(key)?.parse::<i128>().ok();
        let decimal = |key| number(key)?.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_decimal = |key| whole(key).is_none() && decimal(key).is_some();
        let values = match kind {
            "spin" if ["default", "min", "max"].into_iter().any(is_decimal) => Values::DecimalSpin(
                decimal("min").unwrap_or(f64::MIN)..=decimal("max").unwrap_or(f64::MAX),
            ),
            "spin" => {
                Values::Spin(whole("min").unwrap_or(i128::MIN)..=whole("max").unwrap_or(i128::MAX))
            }
            "check" => Values::Check,
            "combo" if all("var").next().is_some() => Values::Combo(all("var").collect()),
            "button" => Values::Button,
            _ => Values::Text,
        };
        Self { name: name.join(" "), default: all("default").next(), values }
    }
}

impl fmt::Display for OptionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.values {
            Values::Spin(_) | Values::DecimalSpin(_) => "spin",
            Values::Check => "check",
            Values::Combo(_) => "combo",
            Values::Button => "button",
            Values::Text => "string",
        };
        write!(f, "option name {} type {kind}", self.name)?;
        field(f, "default", self.default.as_ref())?;
        match &self.values {
            Values::Spin(range) => write!(f, " min {} max {}", range.start(), range.end()),
            Values::DecimalSpin(range) => {
                write!(f, " min {:?} max {:?}", range.start(), range.end())
            }
            Values::Combo(names) => names.iter().try_for_each(|name| write!(f, " var {name}")),
            _ => Ok(()),
        }
    }
}

impl Options {
    /// How UGI writes a path that is not set.
    pub const NO_PATH: &str = "<empty>";

    /// Sets an option by its name and value in the protocol. Both ignore letter case, paths aside.
    ///
    /// ```
    /// let mut options = ninefold::engine::Options::default();
    /// options.set("multipv", "3")?;
    /// assert_eq!(options.multi_pv, 3);
    /// # Ok::<(), ninefold::engine::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such option, or it does not take the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let option = OptionSpec::find(name).ok_or_else(|| Error::UnknownOption(name.into()))?;
        let unset = option.kind == OptionKind::Path && value == Self::NO_PATH;
        option.set(self, if unset { "" } else { value })
    }
}

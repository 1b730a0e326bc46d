//! Every engine option as a flag.

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::engine::{Options, SETTINGS, Values};

const SWITCH: &str = "BOOL";

/// Flatten this into a command to give it the engine's options.
#[derive(Clone, Debug, Default)]
pub struct EngineFlags {
    pub options: Options,
    /// The protocol names of the options that were given.
    pub given: Vec<&'static str>,
}

impl Args for EngineFlags {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().map(|setting| {
            let arg = Arg::new(setting.name).long(setting.flag).help_heading("Engine options");
            let default = (setting.get)(&Options::default());
            let (arg, values) = match setting.values {
                Values::Choice(names) => (arg.value_name("NAME"), names().join(", ") + "; "),
                Values::Number(..) => {
                    (arg.value_name("N").allow_negative_numbers(true), String::new())
                }
                Values::Path => (arg.value_name("FILE"), String::new()),
                Values::Switch => (
                    arg.value_name(SWITCH).num_args(0..=1).default_missing_value("true"),
                    String::new(),
                ),
            };
            let arg = arg.help(format!("{} [{values}default: {default}]", setting.help));
            // The protocol's spelling in lower case, such as `--moveoverhead`, is read too.
            let alias = setting.name.to_ascii_lowercase();
            if alias == setting.flag { arg } else { arg.alias(alias) }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// For a command that takes a file: a switch then takes a value only after `=`, so that it cannot swallow the file.
pub fn beside_a_file(arg: Arg) -> Arg {
    let is_switch = arg.get_value_names().is_some_and(|names| names == [SWITCH]);
    arg.require_equals(is_switch)
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in SETTINGS {
            if let Some(value) = matches.get_one::<String>(setting.name) {
                self.options
                    .set(setting.name, value)
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
                self.given.push(setting.name);
            }
        }
        Ok(())
    }
}

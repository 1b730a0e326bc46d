//! Every engine option as a flag.

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use ninefold::engine::{OptionKind, OptionSpec, Options};
use ninefold::game::Tiebreak;
use ninefold::protocol::OptionInfo;

use crate::console::say;

const SWITCH: &str = "BOOL";

/// Flatten this into a command to give it the engine's options.
#[derive(Clone, Debug, Default)]
pub struct EngineFlags {
    pub options: Options,
    /// The protocol names of the options that were given.
    pub given: Vec<&'static str>,
}

impl EngineFlags {
    /// Warns of each of these options that was given.
    pub fn warn_of_unused(&self, unused: &[&str]) {
        let given = self.given.iter().filter(|name| unused.contains(name));
        for option in given.filter_map(|name| OptionSpec::find(name)) {
            say(&format!("warning: --{} has no effect on this command", option.flag));
        }
    }

    /// The tiebreak, if `--tiebreak` was given.
    pub fn tiebreak(&self) -> Option<Tiebreak> {
        self.given.contains(&"Tiebreak").then_some(self.options.tiebreak)
    }
}

impl Args for EngineFlags {
    fn augment_args(command: Command) -> Command {
        command.args(OptionSpec::ALL.iter().map(|option| {
            let arg = Arg::new(option.name).long(option.flag).help_heading("Engine options");
            let default = OptionInfo::new(option, &Options::default()).default.unwrap_or_default();
            let (arg, values) = match option.kind {
                OptionKind::Combo(names) => (arg.value_name("NAME"), names.join(", ") + "; "),
                OptionKind::Spin { .. } => {
                    (arg.value_name("N").allow_negative_numbers(true), String::new())
                }
                OptionKind::Check => (
                    arg.value_name(SWITCH).num_args(0..=1).default_missing_value("true"),
                    String::new(),
                ),
                _ => (arg.value_name("FILE"), String::new()),
            };
            let arg = arg.help(format!("{} [{values}default: {default}]", option.help));
            // The protocol's spelling in lower case, such as `--moveoverhead`, is read too.
            let alias = option.name.to_ascii_lowercase();
            if alias == option.flag { arg } else { arg.alias(alias) }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// For a command that takes a file: a switch then takes a value only after `=`, so that it cannot swallow the file.
/// The help leaves out the options that the command does not use.
pub fn beside_a_file(unused: &[&str]) -> impl Fn(Arg) -> Arg {
    |arg| {
        let is_switch = arg.get_value_names().is_some_and(|names| names == [SWITCH]);
        let is_unused = unused.contains(&arg.get_id().as_str());
        arg.require_equals(is_switch).hide(is_unused)
    }
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in OptionSpec::ALL {
            if let Some(value) = matches.get_one::<String>(option.name) {
                self.options
                    .set(option.name, value)
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
                self.given.push(option.name);
            }
        }
        Ok(())
    }
}

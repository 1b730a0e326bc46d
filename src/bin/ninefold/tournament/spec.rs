//! An engine as the command line describes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ninefold::text::quoted;
use strum::{Display, EnumString};

use super::limit::Limit;

const KEYS: &str = "name, cmd, arg, proto, option.NAME, margin, nodes, depth, movetime and tc";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Protocol {
    #[default]
    Ugi,
    CodinGame,
}
serde_plain::derive_serialize_from_display!(Protocol);
serde_plain::derive_deserialize_from_fromstr!(Protocol, "ugi or codingame");

#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    /// `None` is this program.
    pub cmd: Option<PathBuf>,
    pub args: Vec<String>,
    /// The starting value of each `{Name}` in the arguments that is being tuned.
    pub placeholders: Vec<(String, String)>,
    pub protocol: Protocol,
    /// Names and values, in the order given.
    pub options: Vec<(String, String)>,
    pub limit: Limit,
    /// In place of the match's.
    pub margin_ms: Option<u64>,
}

impl Spec {
    /// Reads the `key=value` words of each engine. `limit` is for those that have none of their own.
    pub fn parse_all(engines: &[Vec<String>], limit: Option<Limit>) -> Result<Vec<Self>> {
        let mut specs = Vec::new();
        for (words, number) in engines.iter().zip(1..) {
            specs.push(Self::parse(words, limit).with_context(|| format!("engine {number}"))?);
        }
        for index in 0..specs.len() {
            let name = &specs[index].name;
            if name.is_empty() {
                specs[index].name = specs[index].unused_name(&specs);
            } else if specs[..index].iter().any(|other| other.name == *name) {
                bail!("two engines are named {}", quoted(name));
            }
        }
        Ok(specs)
    }

    fn parse(words: &[String], shared_limit: Option<Limit>) -> Result<Self> {
        let (mut name, mut cmd, mut protocol, mut limit) = (None, None, None, None);
        let mut margin_ms = None;
        let (mut args, mut options) = (Vec::new(), Vec::<(String, String)>::new());
        for word in words {
            let Some((key, value)) = word.split_once('=') else {
                bail!("{} is not of the form key=value", quoted(word));
            };
            // A line break would reach the engine as a command, or a table as a row.
            if key != "arg" && word.contains(char::is_control) {
                bail!("{} holds a control character", quoted(word));
            }
            match (key, key.strip_prefix("option.")) {
                ("name" | "cmd", _) if value.is_empty() => bail!("{key}= is empty"),
                ("name", _) => set_once(&mut name, value.to_owned(), key)?,
                ("cmd", _) => set_once(&mut cmd, PathBuf::from(value), key)?,
                ("arg", _) => args.push(value.to_owned()),
                ("margin", _) => match value.parse() {
                    Ok(time) => set_once(&mut margin_ms, time, key)?,
                    _ => bail!("margin: {} is not a whole number of milliseconds", quoted(value)),
                },
                ("proto", _) => match value.parse() {
                    Ok(known) => set_once(&mut protocol, known, key)?,
                    _ => bail!("proto is ugi or codingame, not {}", quoted(value)),
                },
                ("nodes" | "depth" | "movetime" | "tc", _) => {
                    let own = Limit::parse(key, value).with_context(|| key.to_owned())?;
                    set_once(&mut limit, own, "limit")?;
                }
                (_, Some(option)) if !option.is_empty() => {
                    let is_new = !options.iter().any(|(name, _)| name.eq_ignore_ascii_case(option));
                    ensure!(is_new, "option {} is given twice", quoted(option));
                    options.push((option.to_owned(), value.to_owned()));
                }
                _ => bail!("unknown key {}: the keys are {KEYS}", quoted(key)),
            }
        }
        let limit = limit.or(shared_limit).context(
            "it has no limit: give --nodes, --depth, --movetime or --tc, or one of its own such as nodes=1000",
        )?;
        let (name, protocol) = (name.unwrap_or_default(), protocol.unwrap_or_default());
        Ok(Self { name, cmd, args, placeholders: Vec::new(), protocol, options, limit, margin_ms })
    }

    pub fn is_bot(&self) -> bool {
        self.protocol == Protocol::CodinGame
    }

    pub fn has_placeholder(&self, name: &str) -> bool {
        self.args.iter().any(|arg| arg.contains(&format!("{{{name}}}")))
    }

    /// The arguments, with each `{Name}` replaced by its value: from `values`, or else its starting one.
    pub fn args_with(&self, values: &[(String, String)]) -> Vec<String> {
        let fill = |arg: String, (name, value): &(String, String)| {
            arg.replace(&format!("{{{name}}}"), value)
        };
        let values = values.iter().chain(&self.placeholders);
        self.args.iter().map(|arg| values.clone().fold(arg.clone(), fill)).collect()
    }

    /// The value that the user gave an option.
    pub fn option(&self, name: &str) -> Option<&str> {
        let given = self.options.iter().find(|(given, _)| given.eq_ignore_ascii_case(name));
        given.map(|(_, value)| value.as_str())
    }

    /// The program's name, with a number if that is taken.
    fn unused_name(&self, engines: &[Self]) -> String {
        let stem = self.cmd.as_deref().and_then(Path::file_stem);
        let stem = stem.map_or("ninefold".into(), |stem| stem.to_string_lossy());
        let (mut name, mut number) = (stem.to_string(), 1);
        while engines.iter().any(|engine| engine.name == name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }
}

fn set_once<T>(slot: &mut Option<T>, value: T, what: &str) -> Result<()> {
    ensure!(slot.replace(value).is_none(), "it has more than one {what}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(engines: &[&str]) -> Result<Vec<Spec>> {
        let words = |engine: &&str| engine.split_terminator('|').map(String::from).collect();
        Spec::parse_all(&engines.iter().map(words).collect::<Vec<_>>(), Some(Limit::Depth(1)))
    }

    #[test]
    fn values_are_never_split() {
        let specs =
            parse(&["cmd=my dir/a=b|arg=--x=1|arg=|option.Eval File=a=b|nodes=5", ""]).unwrap();
        assert_eq!(specs[0].cmd, Some("my dir/a=b".into()));
        assert_eq!(specs[0].args, ["--x=1", ""]);
        assert_eq!(specs[0].option("eval file"), Some("a=b"));
        assert_eq!([specs[0].limit, specs[1].limit], [Limit::Nodes(5), Limit::Depth(1)]);
    }

    #[test]
    fn engines_with_no_name_get_distinct_ones() {
        let specs = parse(&["", "", "name=ninefold-2", "cmd=/bin/bot.exe"]).unwrap();
        let names: Vec<_> = specs.iter().map(|spec| spec.name.as_str()).collect();
        assert_eq!(names, ["ninefold", "ninefold-3", "ninefold-2", "bot"]);
    }

    #[test]
    fn a_bad_word_is_named() {
        for (engine, cause) in [
            ("name=a", "two engines are named 'a'"),
            ("fast", "'fast' is not of the form"),
            ("Hash=1", "unknown key 'Hash'"),
            ("proto=uci", "not 'uci'"),
            ("nodes=0", "nodes: '0'"),
            ("nodes=1|tc=1", "more than one limit"),
            ("option.A=1\nquit", "control character"),
            ("option.A=1|option.a=2", "given twice"),
        ] {
            let error = format!("{:#}", parse(&["name=a", engine]).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}

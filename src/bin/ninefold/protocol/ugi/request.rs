//! From a line of input to what the session must do about it.

use anyhow::{Error, Result, bail};
use ninefold::engine::{self, OptionKind, OptionSpec, Options};
use ninefold::protocol::Command;
use ninefold::text::quoted;

use crate::protocol::spelling::{ugi_name, without_zero_decimals};

pub enum Request {
    Valid(Command),
    /// A refused line keeps its kind, as that decides what its sender is waiting for.
    Refused(Kind, Error),
}

#[derive(Clone, Copy)]
pub enum Kind {
    Position,
    Go,
    Query,
    Other,
}

impl Request {
    /// `None` for a blank line or a comment.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(line);
        let name = text.split_whitespace().next().filter(|name| !name.starts_with('#'))?;
        let read = || match text.parse() {
            _ if str::from_utf8(line).is_err() => {
                let word = text.split_whitespace().find(|word| word.contains('\u{fffd}'));
                bail!("{} is not UTF-8 text", quoted(word.unwrap_or(name)))
            }
            Ok(Command::SetOption { name, value }) => own_option(&name, value.as_deref()),
            Err(_) if name == "debug" => bail!(engine::Error::UnknownOption(name.into())),
            command => Ok(command?),
        };
        Some(read().map_or_else(|error| Self::refused(name, error), Self::Valid))
    }

    /// The refusal of a line whose first word is `name`.
    pub fn refused(name: &str, error: Error) -> Self {
        let kind = match name {
            "position" => Kind::Position,
            "go" => Kind::Go,
            "query" => Kind::Query,
            _ => Kind::Other,
        };
        Self::Refused(kind, error)
    }

    /// Whether it changes nothing, and so can be answered during a search.
    pub fn is_inquiry(&self) -> bool {
        use Command::{Diagram, Help, IsReady, Query, Uci, Ugi};
        matches!(
            self,
            Self::Valid(Ugi | Uci | IsReady | Query(_) | Diagram | Help)
                | Self::Refused(Kind::Query | Kind::Other, _)
        )
    }
}

/// Checks `setoption` against this engine's options, and gives it in their spelling.
fn own_option(name: &str, value: Option<&str>) -> Result<Command> {
    let words: Vec<&str> = name.split(' ').collect();
    // Other engines spell `MoveOverhead` as two words.
    let (option, value) = match (OptionSpec::find(ugi_name(&words.concat())), value, &words[..]) {
        (Some(option), Some(value), _) => (option, value),
        (Some(option), None, _) => bail!("'{}' needs 'value V'", option.name),
        (None, None, [first, word, ..]) if OptionSpec::find(first).is_some() => {
            bail!("{} is not 'value', which follows an option's name", quoted(word))
        }
        (None, ..) => bail!(engine::Error::UnknownOption(name.into())),
    };
    let is_spin = matches!(option.kind, OptionKind::Spin { .. });
    let value = if is_spin { without_zero_decimals(value) } else { value };
    Options::default().set(option.name, value)?;
    Ok(Command::SetOption { name: option.name.into(), value: Some(value.into()) })
}

//! A player's name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A name that is safe to print in a column. Names that differ only in letter case are equal.
///
/// It is only ever stored inside a file, never used as a file's name, so any visible character will do.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Profile(String);

#[derive(Debug, Error, PartialEq, Eq)]
pub enum ProfileError {
    #[error("a profile needs a name")]
    Empty,
    #[error("a profile's name fits in {} columns", Profile::WIDEST)]
    TooLong,
    #[error("a profile's name cannot hold the invisible character U+{:04X}", u32::from(*.0))]
    Invisible(char),
}

impl Profile {
    const WIDEST: usize = 20;

    /// What all the spellings of one name share.
    pub fn key(&self) -> String {
        // Through upper case, so that `ß` meets `SS`.
        self.0.to_uppercase().to_lowercase().nfc().collect()
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self("player".into())
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Profile {
    type Err = ProfileError;

    fn from_str(text: &str) -> Result<Self, ProfileError> {
        if let Some(character) = text.trim().chars().find(|&character| is_invisible(character)) {
            return Err(ProfileError::Invisible(character));
        }
        let name: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
        match name.width() {
            0 => Err(ProfileError::Empty),
            1..=Self::WIDEST if name.chars().count() <= 4 * Self::WIDEST => Ok(Self(name)),
            _ => Err(ProfileError::TooLong),
        }
    }
}

impl TryFrom<String> for Profile {
    type Error = ProfileError;

    fn try_from(text: String) -> Result<Self, ProfileError> {
        text.parse()
    }
}

/// Accents and the two joiners have no width either, but scripts and emoji need them.
fn is_invisible(character: char) -> bool {
    let needed = is_combining_mark(character) || matches!(character, '\u{200c}' | '\u{200d}');
    character.width().is_none_or(|width| width == 0 && !needed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(name: &str) -> Profile {
        name.parse().unwrap()
    }

    #[test]
    fn spellings_of_one_name_are_one_profile() {
        for (one, other) in
            [("Ada", "aDA"), (" a  b ", "a b"), ("Zoë", "ZOE\u{308}"), ("Groß", "GROSS")]
        {
            assert_eq!(profile(one), profile(other));
        }
        assert_ne!(profile("Zoë"), profile("Zoe"));
    }

    #[test]
    fn names_that_would_spoil_the_screen_are_refused() {
        for (name, error) in [
            ("  ", ProfileError::Empty),
            ("\u{308}", ProfileError::Empty),
            ("a\u{1b}[2J", ProfileError::Invisible('\u{1b}')),
            ("a\nb", ProfileError::Invisible('\n')),
            ("a\u{202e}b", ProfileError::Invisible('\u{202e}')),
            (&"a".repeat(21), ProfileError::TooLong),
            (&"名".repeat(11), ProfileError::TooLong),
            (&format!("x{}", "\u{308}".repeat(99)), ProfileError::TooLong),
        ] {
            assert_eq!(name.parse::<Profile>().unwrap_err(), error, "{name:?}");
        }
    }
}

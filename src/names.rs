//! Parsing and serializing the enums that options, flags and files give by name.

use strum::VariantNames;
use thiserror::Error;

use crate::text::quoted;

/// A word is none of an enum's names.
///
/// ```
/// use ninefold::game::Tiebreak;
///
/// assert_eq!("Count".parse(), Ok(Tiebreak::Count));
/// let error = "most".parse::<Tiebreak>().unwrap_err();
/// assert_eq!(error.to_string(), "'most' is not one of draw, count");
/// ```
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{} is not one of {}", quoted(.word), .names.join(", "))]
pub struct NameError {
    word: String,
    names: &'static [&'static str],
}

impl NameError {
    pub(crate) fn new<T: VariantNames>(word: &str) -> Self {
        Self { word: word.into(), names: T::VARIANTS }
    }
}

/// Serde through `Display` and `FromStr`, as serde's own names cannot ignore letter case.
macro_rules! serde_by_name {
    ($type:ident) => {
        serde_plain::derive_serialize_from_display!($type);
        serde_plain::derive_deserialize_from_fromstr!(
            $type,
            &format!("one of {}", <$type as strum::VariantNames>::VARIANTS.join(", "))
        );
    };
}
pub(crate) use serde_by_name;

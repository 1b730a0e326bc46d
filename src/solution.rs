//! What a solve or a certificate says of a position.

use strum::{Display, EnumString, VariantNames};

use crate::names::{NameError, serde_by_name};

/// The exact value of a position for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = NameError, parse_err_fn = NameError::new::<Self>)]
pub enum Solution {
    /// The mover can force a win.
    Win,
    /// Neither side can force a win.
    Draw,
    /// The opponent can force a win.
    Loss,
    /// A limit came first.
    Unknown,
}
serde_by_name!(Solution);

impl Solution {
    /// The solution whose value has this sign.
    pub(crate) fn from_sign(value: i32) -> Self {
        match value {
            1.. => Self::Win,
            0 => Self::Draw,
            _ => Self::Loss,
        }
    }
}

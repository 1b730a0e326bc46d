//! One share of a long job, so that several machines can do it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Some of a job's items, which are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Shard {
    /// `I/N`: every Nth item, starting with the Ith. Shards that run side by side fill in the job from its start.
    Dealt { index: u32, count: u32 },
    /// `A..B`: the items from A up to, but without, B. It suits a queue of many small shards.
    Range { start: u64, end: u64 },
}

impl Shard {
    pub const WHOLE: Self = Self::Dealt { index: 1, count: 1 };

    /// How many of a job's first `items` are this shard's.
    pub fn share(self, items: u64) -> u64 {
        match self {
            Self::Dealt { index, count } => {
                items.saturating_sub(u64::from(index - 1)).div_ceil(count.into())
            }
            Self::Range { start, end } => items.min(end).saturating_sub(start),
        }
    }

    /// The number of this shard's item at `place`, counted from 0.
    pub fn item(self, place: u64) -> u64 {
        match self {
            Self::Dealt { index, count } => place * u64::from(count) + u64::from(index - 1),
            Self::Range { start, .. } => start.saturating_add(place),
        }
    }

    pub fn contains(self, item: u64) -> bool {
        self.share(item + 1) > self.share(item)
    }

    /// The number above all of the shard's items.
    pub fn end(self) -> u64 {
        match self {
            Self::Dealt { .. } => u64::MAX,
            Self::Range { end, .. } => end,
        }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let dealt = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.parse().ok()?, count.parse().ok()?);
            (1..=count).contains(&index).then_some(Self::Dealt { index, count })
        };
        let range = || {
            let (start, end) = text.split_once("..")?;
            let (start, end) = (start.parse().ok()?, end.parse().ok()?);
            (start <= end).then_some(Self::Range { start, end })
        };
        dealt().or_else(range).ok_or(
            "write I/N with I from 1 to N, such as 1/4, or a range with the lower end first, such as 0..100",
        )
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dealt { index, count } => write!(f, "{index}/{count}"),
            Self::Range { start, end } => write!(f, "{start}..{end}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_has_the_items_that_its_text_names() {
        for (text, expected) in
            [("2/3", &[1, 4, 7][..]), ("3..6", &[3, 4, 5]), ("8..20", &[8, 9]), ("4..4", &[])]
        {
            let shard: Shard = text.parse().unwrap();
            assert_eq!(shard.to_string(), text);
            assert!(
                (0..shard.share(10)).map(|place| shard.item(place)).eq(expected.iter().copied())
            );
            assert!((0..10).filter(|&item| shard.contains(item)).eq(expected.iter().copied()));
        }
        for text in ["0/2", "3/2", "5..4", "1..", "-1..2", "7"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}

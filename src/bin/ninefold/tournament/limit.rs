//! What an engine may spend on a move, and the clock that holds it to that.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use ninefold::text::quoted;
use serde::{Deserialize, Serialize};

/// Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Nodes(u64),
    Depth(u32),
    Movetime(u64),
    Tc { time: u64, increment: u64 },
}

impl Limit {
    /// Reads the value of `nodes`, `depth`, `movetime` or `tc`.
    pub fn parse(key: &str, value: &str) -> Result<Self> {
        let count = value.parse().ok().filter(|&count: &u64| count > 0);
        let count =
            count.with_context(|| format!("{} is not a whole number from 1", quoted(value)));
        let (time, increment) = value.split_once('+').unwrap_or((value, "0"));
        match key {
            "nodes" => count.map(Self::Nodes),
            "movetime" => count.map(Self::Movetime),
            "depth" => {
                let depth = u32::try_from(count?).ok().map(Self::Depth);
                depth.with_context(|| format!("{value} is more than any depth"))
            }
            _ => match (milliseconds(time), milliseconds(increment)) {
                (Some(time @ 1..), Some(increment)) => Ok(Self::Tc { time, increment }),
                _ => bail!(
                    "{} is not a time control: write seconds and an increment, such as 10+0.1",
                    quoted(value)
                ),
            },
        }
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Movetime(_) | Self::Tc { .. })
    }
}

/// Reads a number of seconds.
pub fn milliseconds(seconds: &str) -> Option<u64> {
    let seconds: f64 = seconds.parse().ok()?;
    (0.0..1e9).contains(&seconds).then(|| (seconds * 1000.0).round() as u64)
}

/// One engine's time in one game.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub limit: Limit,
    margin: Duration,
    timeout: Duration,
    granted: Duration,
    spent: Duration,
}

impl Clock {
    pub fn new(limit: Limit, margin: Duration, timeout: Duration) -> Self {
        let granted = match limit {
            Limit::Movetime(time) | Limit::Tc { time, .. } => Duration::from_millis(time),
            Limit::Nodes(_) | Limit::Depth(_) => Duration::ZERO,
        };
        Self { limit, margin, timeout, granted, spent: Duration::ZERO }
    }

    /// The time that the engine is told it has.
    pub fn left(&self) -> Duration {
        self.granted.saturating_sub(self.spent)
    }

    /// How long the next move may take before it loses the game.
    pub fn allowed(&self) -> Duration {
        if self.limit.is_timed() {
            // The margin is given once a game. Otherwise an empty clock would get it at every move.
            self.granted.saturating_add(self.margin).saturating_sub(self.spent)
        } else {
            self.timeout
        }
    }

    pub fn charge(&mut self, used: Duration) {
        if let Limit::Tc { increment, .. } = self.limit {
            self.spent += used;
            self.granted = self.granted.saturating_add(Duration::from_millis(increment));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_in_seconds() {
        let read = |text| Limit::parse("tc", text);
        assert_eq!(read("10+0.1").unwrap(), Limit::Tc { time: 10_000, increment: 100 });
        assert_eq!(read("0.5").unwrap(), Limit::Tc { time: 500, increment: 0 });
        for bad in ["", "0+1", "-1", "1+", "1+-1", "nan", "inf+1", "40/60", "1e30"] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn the_margin_is_given_once_to_a_clock_and_at_every_move_to_a_movetime() {
        let ms = Duration::from_millis;
        let after_overrun = |limit| {
            let mut clock = Clock::new(limit, ms(100), ms(5000));
            clock.charge(ms(1060));
            (clock.left(), clock.allowed())
        };
        assert_eq!(after_overrun(Limit::Tc { time: 1000, increment: 10 }), (ms(0), ms(50)));
        assert_eq!(after_overrun(Limit::Movetime(1000)), (ms(1000), ms(1100)));
        assert_eq!(after_overrun(Limit::Nodes(1)).1, ms(5000));
    }
}

//! How much more a clock is charged for a move than the search took.

use std::time::Duration;

use crate::game::Position;
use crate::search::Limits;

/// Measures that delay, by comparing each clock with what the player's previous move should have left on it.
#[derive(Default)]
pub struct DelayMeter {
    /// For each player: the marks at their next turn, and their clock then if nothing is delayed.
    expected: [Option<(usize, Duration)>; 2],
    mean: Option<Duration>,
}

impl DelayMeter {
    /// Reads the mover's clock, and gives the moving average of the delays so far.
    pub fn start(&mut self, position: &Position, limits: &Limits) -> Option<Duration> {
        let side = position.mover().index();
        if let (Some((marks, expected)), Some(clock)) =
            (self.expected[side].take(), limits.clocks[side])
            && marks == position.mark_count()
        {
            let delay = expected.saturating_sub(clock);
            self.mean = Some(self.mean.map_or(delay, |mean| mean / 4 * 3 + delay / 4));
        }
        self.mean
    }

    pub fn finish(&mut self, position: &Position, limits: &Limits, spent: Duration) {
        let side = position.mover().index();
        // Neither pondering nor a clock that is topped up shows the delay.
        if !limits.ponder && limits.moves_to_go != Some(1) {
            let left = |clock: Duration| {
                clock.saturating_add(limits.increments[side]).saturating_sub(spent)
            };
            self.expected[side] =
                limits.clocks[side].map(|clock| (position.mark_count() + 2, left(clock)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;

    #[test]
    fn the_delay_is_what_a_clock_lost_beyond_the_search() {
        let (mut meter, ms) = (DelayMeter::default(), Duration::from_millis);
        let mut search = |plies, clock| {
            let mut position = Position::start(Variant::Ultimate);
            (0..plies).for_each(|_| position.play(position.moves()[0]).unwrap());
            let mover = position.mover();
            let limits = Limits::default().clock(mover, ms(clock)).increment(mover, ms(10));
            let delay = meter.start(&position, &limits);
            meter.finish(&position, &limits, ms(100));
            delay
        };
        assert_eq!([search(0, 1000), search(1, 500)], [None, None]);
        assert_eq!(search(2, 902), Some(ms(8)));
        assert_eq!(search(3, 410), Some(ms(6)));
        // Another game's clock says nothing.
        assert_eq!(search(0, 100), Some(ms(6)));
    }
}

//! Time management: how much of a clock one move may take.

use std::time::Duration;

use super::{Limits, params};
use crate::game::Player;

/// The clock at which the share rises fastest with `time_middle` plies left.
const USUAL_CLOCK: Duration = Duration::from_millis(300);
/// Twice the time sees the result about this many plies sooner, so the game is decided that much sooner too.
const PLIES_PER_DOUBLING: f64 = 1.2;
/// The share of the spare time that a clock's last move may take. Any other takes half at most.
const MOST_SHARE: f64 = 0.75;
/// A clock that is too short for the delays of the later moves still gives each one this share.
const LEAST_SHARE: f64 = 0.02;

/// The soft and hard time limits of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimits {
    /// What a move of ordinary difficulty should take.
    pub soft: Duration,
    /// What no move may pass.
    pub hard: Duration,
}

/// The mover's share of their clock, if the limits hold one.
pub fn allocate(
    limits: &Limits,
    mover: Player,
    plies_left: u8,
    overhead: Duration,
) -> Option<TimeLimits> {
    // A harness that gives only the other clock still expects an answer.
    let clock = limits.clocks[mover.index()].or(limits.clocks[mover.opponent().index()])?;
    let usable = clock.saturating_sub(overhead);
    let moves_to_go = limits.moves_to_go.filter(|&moves| moves > 0).unwrap_or(u32::MAX);
    // A clock that is topped up soon is spent evenly, unless the game is decided sooner.
    let share = share(usable, plies_left).max(1.0 / f64::from(moves_to_go));
    let increment = limits.increments[mover.index()];
    let gain = increment / 100;
    let soft = usable
        .mul_f64(share.min(MOST_SHARE))
        .saturating_add(gain.saturating_mul(params::time_per_increment() as u32));
    let later_moves = u32::from(plies_left / 2).min(moves_to_go - 1);
    // Time that is kept back for delays that never come costs strength.
    let delay = limits.usual_delay.map_or(overhead, |delay| delay.saturating_mul(2).min(overhead));
    let spare = usable.saturating_sub(delay.saturating_sub(increment) * later_moves);
    let most = if moves_to_go == 1 { spare.mul_f64(MOST_SHARE) } else { spare / 2 };
    let most = most.max(usable.mul_f64(LEAST_SHARE));
    let hard = soft.saturating_mul(3).min(most);
    Some(TimeLimits { soft: soft.min(hard), hard })
}

/// The share of a clock for one move: a logistic curve in the plies left, which rises as the game gets decided.
fn share(clock: Duration, plies_left: u8) -> f64 {
    let doublings = libm::log2(clock.div_duration_f64(USUAL_CLOCK).clamp(0.01, 10_000.0));
    let middle = f64::from(params::time_middle()) + PLIES_PER_DOUBLING * doublings;
    let rise =
        1.0 / (1.0 + libm::exp((f64::from(plies_left) - middle) / f64::from(params::time_width())));
    (f64::from(params::time_least()) + f64::from(params::time_most()) * rise) / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn a_share_leaves_the_overhead_on_the_clock() {
        let times = [0, 5, 11, 1000, u64::MAX].map(Duration::from_millis);
        for (clock, gain) in times.into_iter().flat_map(|clock| times.map(|gain| (clock, gain))) {
            for moves in [0, 1, 2, 40] {
                let limits = Limits::default()
                    .clock(Player::O, clock)
                    .increment(Player::O, gain)
                    .moves_to_go(moves);
                let TimeLimits { soft, hard } = allocate(&limits, Player::O, 60, OVERHEAD).unwrap();
                assert!(soft <= hard && hard <= clock.saturating_sub(OVERHEAD), "{limits:?}");
            }
        }
    }

    #[test]
    fn the_mover_spends_their_own_clock() {
        let limits = Limits::default()
            .clock(Player::X, Duration::from_millis(2010))
            .clock(Player::O, OVERHEAD);
        assert!(
            allocate(&limits, Player::X, 81, OVERHEAD).unwrap().soft > Duration::from_millis(5)
        );
        assert_eq!(allocate(&limits, Player::O, 81, OVERHEAD).unwrap().soft, Duration::ZERO);
        assert_eq!(allocate(&Limits::default().nodes(1), Player::X, 81, OVERHEAD), None);
    }

    #[test]
    fn the_middle_game_gets_the_most_and_gets_it_sooner_on_a_long_clock() {
        let (short, long) = (Duration::from_millis(500), Duration::from_secs(300));
        assert!(share(short, 45) > 3.0 * share(short, 65));
        assert!(share(long, 60) > 2.0 * share(short, 60));
    }

    #[test]
    fn nothing_is_kept_back_for_later_moves_that_have_no_delay() {
        let hard = |usual_delay| {
            let limits = Limits::default().clock(Player::X, Duration::from_millis(210));
            allocate(&Limits { usual_delay, ..limits }, Player::X, 30, OVERHEAD)
                .unwrap()
                .hard
                .as_millis()
        };
        assert_eq!([None, Some(OVERHEAD / 5), Some(Duration::ZERO)].map(hard), [25, 70, 100]);
    }

    #[test]
    fn the_longest_game_of_hard_limits_and_delays_leaves_a_little_on_the_clock() {
        let delay = OVERHEAD * 3 / 4;
        for mut clock in [700, 2000, 60_000].map(Duration::from_millis) {
            for plies_left in (1..=81).rev().step_by(2) {
                let limits = Limits {
                    usual_delay: Some(delay),
                    ..Limits::default().clock(Player::X, clock)
                };
                let hard = allocate(&limits, Player::X, plies_left, OVERHEAD).unwrap().hard;
                clock = clock.checked_sub(hard + delay).expect("the flag does not fall");
            }
            assert!(clock < 2 * OVERHEAD, "{clock:?}");
        }
    }
}

//! Time management: how much of a clock one move may take.

use std::time::Duration;

use super::Limits;
use crate::game::Player;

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
    // Boards close before they fill and the last moves are proven at once, so few empty cells cost time.
    let expected_moves = u32::from(plies_left / 4).max(6);
    let moves = limits
        .moves_to_go
        .filter(|&moves| moves > 0)
        .map_or(expected_moves, |moves| moves.min(expected_moves));
    let soft = (usable / moves).saturating_add(limits.increments[mover.index()] / 2);
    let hard = soft.saturating_mul(3).min(if moves == 1 { usable / 4 * 3 } else { usable / 3 });
    Some(TimeLimits { soft: soft.min(hard), hard })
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
        assert_eq!(
            allocate(&limits, Player::X, 81, OVERHEAD).unwrap().soft,
            Duration::from_millis(100)
        );
        assert_eq!(allocate(&limits, Player::O, 81, OVERHEAD).unwrap().soft, Duration::ZERO);
        assert_eq!(allocate(&Limits::default().nodes(1), Player::X, 81, OVERHEAD), None);
    }
}

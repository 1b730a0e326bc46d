//! Random games to the end, as fast as they can be played.

use std::cmp::Ordering;

use super::grid::{self, FULL, Mask};
use super::{Classic, Game, Move, Outcome, Player, Tiebreak, Ultimate};

pub(crate) trait Playout: Game {
    /// The outcome of a random game from an unfinished position, in which a side that can complete a line of the
    /// big grid does so. `on_move` sees the moves, which end as soon as the outcome is certain.
    fn playout(&self, random: impl FnMut() -> u32, on_move: impl FnMut(Move)) -> Outcome;
}

/// The places of a set, four bits each, under their number in the top four bits.
#[derive(Clone, Copy)]
struct List(u64);

static LISTS: [List; 512] = {
    let mut lists = [List(0); 512];
    let mut set: usize = 1;
    while set < 512 {
        let List(rest) = lists[set & (set - 1)];
        lists[set] =
            List((set.count_ones() as u64) << 60 | rest << 4 | set.trailing_zeros() as u64);
        set += 1;
    }
    lists
};

impl List {
    #[inline]
    fn of(set: Mask) -> Self {
        LISTS[usize::from(set & FULL)]
    }

    /// A random one of the places. It uses the high bits of `dice`, and leaves the rest for the next call.
    #[inline]
    fn pick(self, dice: &mut u32) -> usize {
        let product = u64::from(*dice) * (self.0 >> 60);
        *dice = product as u32;
        (self.0 >> (4 * (product >> 32)) & 15) as usize
    }
}

impl Playout for Classic {
    fn playout(&self, mut random: impl FnMut() -> u32, mut on_move: impl FnMut(Move)) -> Outcome {
        let mut state = *self;
        loop {
            let any =
                || Move::at(Move::CLASSIC_BOARD, List::of(state.vacant()).pick(&mut random()));
            let mv = state.winning_move().unwrap_or_else(any);
            on_move(mv);
            state = state.after(mv);
            if let Some(outcome) = state.outcome() {
                return outcome;
            }
        }
    }
}

impl Playout for Ultimate {
    #[inline]
    fn playout(&self, mut random: impl FnMut() -> u32, mut on_move: impl FnMut(Move)) -> Outcome {
        let mut game = PlayoutState::new(self);
        let lead = loop {
            let mut dice = random();
            if let Some(lead) = game.play::<0>(&mut dice, &mut on_move) {
                break lead;
            }
            if let Some(lead) = game.play::<1>(&mut dice, &mut on_move) {
                break lead.reverse();
            }
        };
        match lead {
            Ordering::Greater => Outcome::won_by(self.mover()),
            Ordering::Less => Outcome::won_by(self.mover().opponent()),
            Ordering::Equal => Outcome::Draw,
        }
    }
}

/// The least of a position that a playout needs. Side 0 moves first.
///
/// The arrays have room for any four bits, so that indexing needs no check.
struct PlayoutState {
    marks: [[Mask; 16]; 2],
    /// Each board's empty cells, kept as a list, which makes choosing a random one faster.
    empty: [List; 16],
    won: [Mask; 2],
    open: Mask,
    /// The board that the mover is sent to. If it is not open, the move is free.
    target: usize,
    tiebreak: Tiebreak,
}

impl PlayoutState {
    #[inline]
    fn new(state: &Ultimate) -> Self {
        let sides: [Player; 2] = [state.mover(), state.mover().opponent()];
        let (mut marks, mut empty) = ([[0; 16]; 2], [List(0); 16]);
        for board in 0..9 {
            [marks[0][board], marks[1][board]] = sides.map(|side| state.marks(side, board));
            empty[board] = List::of(state.empty(board));
        }
        let target = state.target().unwrap_or(9);
        let won = sides.map(|side| state.won(side));
        Self { marks, empty, won, open: state.open(), target, tiebreak: state.tiebreak() }
    }

    /// Plays a move for `SIDE`, or says how that side fares if the outcome is certain.
    ///
    /// A free move takes any open board with the same chance, then any of its cells.
    #[expect(clippy::inline_always, reason = "the state must stay in registers")]
    #[inline(always)]
    fn play<const SIDE: usize>(
        &mut self,
        dice: &mut u32,
        on_move: &mut impl FnMut(Move),
    ) -> Option<Ordering> {
        let goals = grid::completions(self.won[SIDE]);
        let mut board = self.target & 15;
        if !grid::contains(self.open, board) {
            if let Some(lead) = self.certain_lead(SIDE) {
                return Some(lead);
            }
            let winning = grid::places(goals & self.open).find(|&goal| self.wins(SIDE, goal) != 0);
            board = winning.unwrap_or_else(|| List::of(self.open).pick(dice)) & 15;
        }
        let wins = self.wins(SIDE, board);
        if wins * (goals >> board & 1) != 0 {
            on_move(Move::at(board, wins.trailing_zeros() as usize));
            return Some(Ordering::Greater);
        }
        let cell = self.empty[board].pick(dice);
        on_move(Move::at(board, cell));
        self.marks[SIDE][board] |= grid::bit(cell);
        let taken = self.marks[0][board] | self.marks[1][board];
        let won = wins >> cell & 1;
        self.empty[board] = List::of(!taken);
        self.won[SIDE] |= won << board;
        self.open ^= (won | Mask::from(taken == FULL)) << board;
        self.target = cell;
        None
    }

    /// The empty cells that would win a board for a side.
    #[inline]
    fn wins(&self, side: usize, board: usize) -> Mask {
        grid::completions(self.marks[side][board]) & !self.marks[1 - side][board]
    }

    /// How a side fares, if no line is possible and the open boards cannot change the tiebreak.
    #[inline]
    fn certain_lead(&self, side: usize) -> Option<Ordering> {
        let (own, other) = (self.won[side], self.won[1 - side]);
        if grid::has_line(own | self.open) | grid::has_line(other | self.open) {
            return None;
        }
        let [own, other, open] = [own, other, self.open].map(grid::count);
        match self.tiebreak {
            Tiebreak::Draw => Some(Ordering::Equal),
            Tiebreak::Count => (open == 0 || own.abs_diff(other) > open).then(|| own.cmp(&other)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Plays out every position of some random games, and checks each playout against the rules.
    fn check_playouts<G: Playout + Debug>(start: G, completes_line: impl Fn(&G) -> bool) {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        for mut from in [start; 150] {
            while let Some(&next) = from.moves().choose(&mut rng) {
                let mut state = from;
                let replay = |mv| {
                    assert!(state.is_legal(mv), "{mv} in {state:?}");
                    let could_win = state.winning_move().map(|win| state.after(win));
                    state = state.after(mv);
                    assert_eq!(completes_line(&state), could_win.iter().any(&completes_line));
                };
                let outcome = from.playout(|| rng.next_u32(), replay);
                while let Some(&mv) = state.moves().choose(&mut rng) {
                    state = state.after(mv);
                }
                assert_eq!(state.outcome(), Some(outcome), "{from:?}");
                from = from.after(next);
            }
        }
    }

    #[test]
    fn playouts_are_legal_take_wins_and_stop_only_when_the_outcome_is_certain() {
        for tiebreak in [Tiebreak::Draw, Tiebreak::Count] {
            check_playouts(Ultimate::START.with_tiebreak(tiebreak), |state| {
                grid::has_line(state.won(state.mover().opponent()))
            });
        }
        check_playouts(Classic::START, |state| {
            grid::has_line(state.marks(state.mover().opponent()))
        });
    }

    #[test]
    fn every_first_move_is_as_likely() {
        let (mut rng, mut counts) = (ChaCha8Rng::seed_from_u64(3), [0; Move::COUNT]);
        for _ in 0..400 * Move::COUNT {
            let mut first = None;
            Ultimate::START.playout(|| rng.next_u32(), |mv| first = first.or(Some(mv)));
            counts[first.unwrap().index()] += 1;
        }
        assert!(counts.iter().all(|count| (320..480).contains(count)), "{counts:?}");
    }
}

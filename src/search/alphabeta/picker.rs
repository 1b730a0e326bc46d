//! The order in which a node's moves are tried.

use arrayvec::ArrayVec;

use super::history::History;
use super::selectivity;
use crate::eval::Evaluator;
use crate::game::{Game, Move};

/// Gives the remembered move first. The others are rated only if that one does not settle the node.
pub struct Picker {
    remembered: Option<Move>,
    /// The rated moves: first those given, in order, then the rest.
    rated: ArrayVec<(i32, Move), { Move::COUNT }>,
    top_rating: i32,
    given: usize,
}

impl Picker {
    #[inline]
    pub fn new(remembered: Option<Move>) -> Self {
        Self { remembered, rated: ArrayVec::new(), top_rating: i32::MIN, given: 0 }
    }

    /// The next move and its lateness, which is 0 for the first move alone.
    #[inline]
    pub fn next<G: Game>(
        &mut self,
        state: &G,
        evaluator: &mut impl Evaluator<G>,
        history: &History,
    ) -> Option<(Move, i32)> {
        let tried = self.given;
        self.given += 1;
        if let Some(mv) = self.remembered.filter(|&mv| tried == 0 && state.is_legal(mv)) {
            return Some((mv, 0));
        }
        if tried == usize::from(state.move_count()) {
            return None;
        }
        if self.rated.is_empty() {
            self.rate(state, evaluator, history);
        }
        // Most nodes need only a move or two, so a selection beats a sort.
        let rest = &mut self.rated[tried..];
        let best = (1..rest.len())
            .fold(0, |best, place| if rest[place].0 > rest[best].0 { place } else { best });
        rest.swap(0, best);
        Some((rest[0].1, selectivity::lateness(tried, self.top_rating - rest[0].0)))
    }

    /// The moves given before this one.
    #[inline]
    pub fn before(&self, given: Move) -> impl Iterator<Item = Move> {
        self.rated.iter().map(|&(_, mv)| mv).take_while(move |&mv| mv != given)
    }

    fn rate<G: Game>(&mut self, state: &G, evaluator: &mut impl Evaluator<G>, history: &History) {
        state.for_each_move(|mv| self.rated.push((0, mv)));
        evaluator.rate(state, &mut self.rated);
        for (rating, mv) in &mut self.rated {
            *rating += history.rating(state.mover(), *mv);
            self.top_rating = self.top_rating.max(*rating);
        }
        if let Some(place) = self.rated.iter().position(|&(_, mv)| Some(mv) == self.remembered) {
            self.rated.swap(0, place);
        }
    }
}

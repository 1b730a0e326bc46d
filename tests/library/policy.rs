//! The classic policy.

use std::collections::BTreeMap;

use ninefold::engine::{Limits, Score, classic_policy};
use ninefold::game::{BoardState, Move, Outcome, Player, Position, Variant};

use crate::common::games::after;
use crate::engine;
use crate::naive::LINES;

/// Every position that classic play can reach.
pub fn classic_positions() -> Vec<Position> {
    let (mut seen, mut waiting) = (BTreeMap::new(), vec![Position::start(Variant::Classic)]);
    while let Some(position) = waiting.pop() {
        if seen.insert(position.to_string(), position).is_none() {
            waiting.extend(position.moves().into_iter().map(|mv| after(position, mv)));
        }
    }
    seen.into_values().collect()
}

#[test]
fn x_wins_12_draws_125_and_loses_352_games_against_it() {
    fn outcomes(position: Position) -> Vec<Outcome> {
        let moves = match (position.outcome(), position.mover()) {
            (Some(outcome), _) => return vec![outcome],
            (None, Player::X) => position.moves(),
            (None, Player::O) => vec![classic_policy(&position).unwrap()],
        };
        moves.into_iter().flat_map(|mv| outcomes(after(position, mv))).collect()
    }
    let games = outcomes(Position::start(Variant::Classic));
    let count = |outcome| games.iter().filter(|&&game| game == outcome).count();
    assert_eq!([Outcome::XWins, Outcome::Draw, Outcome::OWins].map(count), [12, 125, 352]);
}

/// The steps as the rule book says them, on the cells in reading order.
fn by_the_book(position: &Position) -> Option<usize> {
    let (cells, is_x) = (position.boards(), position.mover() == Player::X);
    let (own, other) =
        if is_x { (BoardState::X, BoardState::O) } else { (BoardState::O, BoardState::X) };
    let on_a_line_with = |cell, mark, count| {
        let marks = |line: &[usize; 3]| line.iter().filter(|&&place| cells[place] == mark).count();
        LINES.iter().any(|line| line.contains(&cell) && marks(line) == count)
    };
    let step = |cell| match cell {
        _ if on_a_line_with(cell, own, 2) => 1,
        _ if on_a_line_with(cell, other, 2) => 2,
        4 => 3,
        0 | 2 | 6 | 8 if on_a_line_with(cell, other, 0) => 4,
        0 | 2 | 6 | 8 => 5,
        _ => 6,
    };
    let open =
        (0..9).filter(|&cell| cells[cell] == BoardState::Open && position.outcome().is_none());
    open.min_by_key(|&cell| step(cell))
}

#[test]
fn it_takes_the_first_step_that_applies() {
    for position in classic_positions() {
        assert_eq!(classic_policy(&position).map(Move::cell), by_the_book(&position), "{position}");
    }
    assert_eq!(classic_policy(&Position::start(Variant::Ultimate)), None);
}

#[test]
fn a_classic_search_plays_it_at_any_level() {
    let mut engine = engine(&[("Level", "easy")]);
    for position in classic_positions() {
        engine.set_position(position);
        let played = engine.search(&Limits::default()).unwrap().best_move();
        assert_eq!(played, classic_policy(&position), "{position}");
        assert_eq!(played.is_some(), position.outcome().is_none(), "{position}");
    }
}

#[test]
fn its_score_is_the_true_value_of_its_move() {
    let mut engine = engine(&[]);
    for position in
        classic_positions().into_iter().filter(|position| position.outcome().is_none()).step_by(7)
    {
        engine.set_position(position);
        let line = engine.search(&Limits::default()).unwrap().lines.remove(0);
        let solved = engine.search(&Limits::default().solve().search_moves([line.pv[0]])).unwrap();
        assert_eq!(line.wdl, solved.lines[0].wdl, "{position}");
    }
    engine.set_position("x2/1o1/2x o".parse().unwrap());
    let line = engine.search(&Limits::default()).unwrap().lines.remove(0);
    assert_eq!((line.pv[0].to_string(), line.score), ("c3".into(), Score::Mate(-2)));
}

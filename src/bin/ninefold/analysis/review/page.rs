//! Reviews as one web page that needs nothing else.

use ninefold::game::{BoardState, Move, Player, Position};
use serde::Serialize;

use super::Review;
use crate::output::Kind;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = include_str!("page/page.js");

pub const PAGE: Kind = Kind {
    name: "a review page",
    matches: |head| {
        let head = String::from_utf8_lossy(head);
        head.starts_with("<!doctype html>") && head.contains("<title>Game review</title>")
    },
};

#[derive(Serialize)]
struct Game<'a> {
    title: String,
    ending: String,
    tallies: [String; 2],
    review: &'a Review,
    frames: Vec<Frame>,
    /// For each move, the positions along its refutation.
    refutations: Vec<Vec<Frame>>,
}

/// All that is drawn of a position, so that the page need not know the rules.
#[derive(Serialize)]
struct Frame {
    fen: String,
    /// The marks, row by row from the top: `x`, `o` or a space.
    cells: String,
    boards: [BoardState; 9],
    playable: Vec<usize>,
    line: Option<[usize; 3]>,
}

impl Frame {
    fn new(position: &Position) -> Self {
        let width = position.variant().width();
        let cells = (0..width)
            .rev()
            .flat_map(|row| (0..width).filter_map(move |column| Move::new(column, row)));
        let symbol = |cell| match position.mark(cell) {
            Some(Player::X) => 'x',
            Some(Player::O) => 'o',
            None => ' ',
        };
        let mut playable: Vec<usize> = position.moves().into_iter().map(Move::board).collect();
        playable.dedup();
        Self {
            fen: position.to_string(),
            cells: cells.map(symbol).collect(),
            boards: position.boards(),
            playable,
            line: position.winning_line(),
        }
    }
}

pub fn page(reviews: &[Review]) -> String {
    let games: Vec<Game> = reviews.iter().map(game).collect();
    // With no `<`, a name cannot end the element that holds the data. The script shows names as text alone.
    let data = serde_json::to_string(&games).expect("the keys are strings").replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    TEMPLATE.replace("/*style*/", STYLE).replace("/*script*/", SCRIPT).replace("/*games*/", &data)
}

fn game(review: &Review) -> Game<'_> {
    let moves = review.body.moves.iter();
    Game {
        title: review.title(),
        ending: review.ending(),
        tallies: [review.body.summary.x.to_string(), review.body.summary.o.to_string()],
        review,
        frames: review.positions().map(Frame::new).collect(),
        refutations: moves.map(|review| frames_along(review.reached, &review.refutation)).collect(),
    }
}

fn frames_along(mut position: Position, line: &[Move]) -> Vec<Frame> {
    line.iter().map_while(|&mv| position.play(mv).ok().map(|()| Frame::new(&position))).collect()
}

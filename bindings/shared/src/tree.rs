//! A game's tree as the packages hold it: each node has its replies, the main one first.
//!
//! It crosses as a flat list in which each node comes before its replies, as JSON readers limit the depth of nesting.

use std::iter::Peekable;

use anyhow::{Result, anyhow, bail};
use ninefold::game::{Move, Position};
use ninefold::notation::{Annotation, Game, Variation};
use serde::{Deserialize, Serialize};

/// A move, with what PGN says about it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    /// How many moves come before it.
    ply: usize,
    #[serde(rename = "move")]
    name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<u8>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment_before: String,
}

pub fn nodes(game: &Game) -> Vec<Node> {
    let mut nodes = Vec::new();
    add_nodes(0, &game.moves, &game.annotations, &mut nodes);
    nodes
}

/// The game of these nodes, if every move is legal.
pub fn game(start: Position, comment: String, nodes: Vec<Node>) -> Result<Game> {
    let nodes = &mut nodes.into_iter().peekable();
    let main = lines(start, 0, nodes)?;
    if nodes.next().is_some() {
        bail!("a node has no parent");
    }
    let mut game = Game::new(start, main.moves);
    (game.comment, game.annotations) = (joined(comment, &main.comment), main.annotations);
    Ok(game)
}

/// Adds a line that starts after `first` moves. The later a variation branches off, the earlier it comes.
fn add_nodes(first: usize, moves: &[Move], annotations: &[Annotation], nodes: &mut Vec<Node>) {
    for (index, mv) in moves.iter().enumerate() {
        let mut node = Node { ply: first + index, name: mv.to_string(), ..Node::default() };
        if let Some(Annotation { glyphs, comment, .. }) = annotations.get(index) {
            (node.glyphs, node.comment) = (glyphs.clone(), comment.clone());
        }
        nodes.push(node);
    }
    for (index, annotation) in annotations.iter().enumerate().rev() {
        for variation in &annotation.variations {
            let opening = nodes.len();
            add_nodes(first + index, &variation.moves, &variation.annotations, nodes);
            if let Some(node) = nodes.get_mut(opening) {
                node.comment_before.clone_from(&variation.comment);
            }
        }
    }
}

/// Takes the nodes that are played in `position`, with all below them. Gives the first one's line, which has the
/// others as its variations.
fn lines(
    position: Position,
    ply: usize,
    nodes: &mut Peekable<impl Iterator<Item = Node>>,
) -> Result<Variation> {
    let mut lines = Vec::new();
    while let Some(node) = nodes.next_if(|node| node.ply == ply) {
        let mut next = position;
        let played = next.parse_move(&node.name).and_then(|mv| next.play(mv).map(|()| mv));
        let mv = played.map_err(|cause| anyhow!("{cause} (move {} of the game)", ply + 1))?;
        lines.push(prepended(mv, node, self::lines(next, ply + 1, nodes)?));
    }
    let mut lines = lines.into_iter();
    let mut main = lines.next().unwrap_or_default();
    if let Some(first) = main.annotations.first_mut() {
        first.variations.extend(lines);
    }
    Ok(main)
}

fn prepended(mv: Move, node: Node, mut rest: Variation) -> Variation {
    // Only a variation can open with a comment. Within a line, that one follows the move before.
    let comment = joined(node.comment, &rest.comment);
    rest.moves.insert(0, mv);
    rest.annotations.insert(0, Annotation { glyphs: node.glyphs, comment, variations: Vec::new() });
    Variation { comment: node.comment_before, ..rest }
}

fn joined(first: String, second: &str) -> String {
    if second.is_empty() { first } else { format!("{first} {second}").trim_start().into() }
}

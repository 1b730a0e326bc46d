//! A game's tree as the packages hold it: each node has its replies, the main one first.
//!
//! A package gets it nested. It comes back as a flat list in which each node is before its replies, as `serde_json`
//! limits the depth of what it reads.

use std::iter::Peekable;

use anyhow::{Result, anyhow, ensure};
use ninefold::game::{Move, Position};
use ninefold::notation::{Annotation, Game, Variation};
use serde::{Deserialize, Serialize};

/// A move, with what PGN says about it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    /// How many moves come before it.
    #[serde(skip_serializing)]
    ply: usize,
    #[serde(rename = "move")]
    name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<u8>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "String::is_empty", alias = "commentBefore")]
    comment_before: String,
    #[serde(skip_deserializing)]
    replies: Vec<Node>,
}

/// A line's first move, with all that follows it, and then the variations on that move.
pub fn nodes(moves: &[Move], annotations: &[Annotation], comment_before: String) -> Vec<Node> {
    let Some((mv, later)) = moves.split_first() else { return Vec::new() };
    let replies = nodes(later, annotations.get(1..).unwrap_or_default(), String::new());
    let main = Node { name: mv.to_string(), comment_before, replies, ..Node::default() };
    let Some(Annotation { glyphs, comment, variations }) = annotations.first() else {
        return vec![main];
    };
    let mut tree = vec![Node { glyphs: glyphs.clone(), comment: comment.clone(), ..main }];
    for line in variations {
        tree.extend(nodes(&line.moves, &line.annotations, line.comment.clone()));
    }
    tree
}

/// The game of these nodes, if every move is legal.
pub fn game(start: Position, comment: String, nodes: Vec<Node>) -> Result<Game> {
    let nodes = &mut nodes.into_iter().peekable();
    let main = lines(start, 0, nodes)?;
    ensure!(nodes.next().is_none(), "a node has no parent");
    let mut game = Game::new(start, main.moves);
    (game.comment, game.annotations) = (joined(comment, &main.comment), main.annotations);
    Ok(game)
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

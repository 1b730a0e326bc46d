//! A game's comments, glyphs and variations, and how they are made from its text.

use std::fmt;

use super::plies::Plies;
use super::{Error, Notation};
use crate::game::{Move, Player, Position};
use crate::text::quoted;

/// The most variations of one game that get a warning of their own.
const MAX_UNPLAYABLE: usize = 100;

/// What follows a move in PGN.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// Numeric annotation glyphs. 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`.
    pub glyphs: Vec<u8>,
    /// The comment, or nothing. As in PGN, a line break is only a space.
    pub comment: String,
    /// The lines that start with another move in place of this one.
    pub variations: Vec<Variation>,
}

/// A line of play that replaces a move and those after it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The comment before its first move, or nothing.
    pub comment: String,
    /// The moves, each legal in its turn.
    pub moves: Vec<Move>,
    /// The annotation of each move, up to the last move that has one.
    pub annotations: Vec<Annotation>,
}

impl Variation {
    /// Drops empty annotations from the end, so that equal lines compare equal.
    fn trim(&mut self) {
        while self.annotations.pop_if(|last| *last == Annotation::default()).is_some() {}
    }
}

/// A line as it is written. Its words become moves only once the position is known.
#[derive(Clone, Debug, Default)]
pub struct RawLine {
    /// The moves and their numbers.
    pub words: Vec<String>,
    /// In order, each with the number of words before it.
    pub notes: Vec<(usize, Note)>,
}

#[derive(Clone, Debug)]
pub enum Note {
    Comment(String),
    Glyph(u8),
    Variation(RawLine),
}

impl RawLine {
    pub fn push_word(&mut self, word: String) {
        let suffix = &word[word.trim_end_matches(['!', '?']).len()..];
        let glyph = (1..).zip(["!", "?", "!!", "??", "!?", "?!"]).find(|&(_, text)| text == suffix);
        self.words.push(word);
        if let Some((glyph, _)) = glyph {
            self.push_note(Note::Glyph(glyph));
        }
    }

    pub fn push_note(&mut self, note: Note) {
        self.notes.push((self.words.len(), note));
    }

    /// Attaches the notes to `moves`, which `plies` gave from `start`. A variation that cannot be played becomes a
    /// comment, and `unplayable` is told why.
    pub fn annotate(
        &self,
        plies: &Plies,
        start: Position,
        moves: Vec<Move>,
        unplayable: &mut Vec<String>,
    ) -> Variation {
        let mut line = Variation { moves, ..Variation::default() };
        for (words, note) in &self.notes {
            let later = plies.moves.len() - plies.moves.partition_point(|ply| ply.place < *words);
            let Some(index) = line.moves.len().checked_sub(later + 1) else {
                append(&mut line.comment, &note.to_string());
                continue;
            };
            if line.annotations.len() <= index {
                line.annotations.reserve_exact(index + 1 - line.annotations.len());
                line.annotations.resize_with(index + 1, Annotation::default);
            }
            let annotation = &mut line.annotations[index];
            match note {
                Note::Comment(text) => append(&mut annotation.comment, text),
                Note::Glyph(glyph) => annotation.glyphs.push(*glyph),
                Note::Variation(raw) => {
                    let before = positions(start, &line.moves).nth(index).unwrap_or(start);
                    annotation.add_variation(raw, plies.notation, before, unplayable);
                }
            }
        }
        line.trim();
        line
    }
}

impl Annotation {
    fn add_variation(
        &mut self,
        raw: &RawLine,
        notation: Notation,
        start: Position,
        unplayable: &mut Vec<String>,
    ) {
        let plies = Plies::new(&raw.words, notation);
        let is_reply = plies.moves.first().is_some_and(|first| first.is_reply);
        let is_misplaced = is_reply && start.mover() == Player::X;
        match if is_misplaced { Err(Error::StartsWithReply) } else { plies.play(start) } {
            Ok(moves) if moves.is_empty() => append(&mut self.comment, &raw.to_string()),
            Ok(moves) => {
                let mut line = raw.annotate(&plies, start, moves, unplayable);
                // An alternative to a variation's first move is one more alternative to this move.
                let first = line.annotations.first_mut();
                let others = first.map(|first| std::mem::take(&mut first.variations));
                line.trim();
                self.variations.extend([line].into_iter().chain(others.into_iter().flatten()));
            }
            Err(cause) => {
                let text = raw.to_string();
                append(&mut self.comment, &format!("({text})"));
                if unplayable.len() < MAX_UNPLAYABLE {
                    let text = quoted(&text);
                    unplayable.push(format!("the variation {text} is kept as a comment: {cause}"));
                }
            }
        }
    }
}

/// The start, then the position after each move, up to the first illegal one.
pub fn positions(start: Position, moves: &[Move]) -> impl Iterator<Item = Position> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start), move |&(mut position)| {
        position.play(*moves.next()?).ok().map(|()| position)
    })
}

/// Adds words to a comment, with one space between them.
fn append(comment: &mut String, text: &str) {
    comment.reserve(text.len());
    for word in text.split_whitespace() {
        comment.extend([if comment.is_empty() { "" } else { " " }, word]);
    }
}

impl fmt::Display for RawLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> =
            self.notes.iter().map(|(words, note)| (*words, note.to_string())).collect();
        parts.extend(self.words.iter().cloned().enumerate());
        parts.sort_by_key(|&(words, _)| words);
        f.write_str(&parts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comment(text) => f.write_str(text),
            Self::Glyph(glyph) => write!(f, "${glyph}"),
            Self::Variation(line) => write!(f, "({line})"),
        }
    }
}

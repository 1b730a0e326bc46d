//! The state of a game's text between lines: its tags and moves, and any open comment or variation.

use std::ops::Range;

use super::lexer::{Terminator, Token, next_token, read_tag, read_terminator};
use super::plies::Plies;
use super::setup::{self, Setup};
use super::tree::{Note, RawLine};
use super::{Error, Notation};
use crate::game::Move;

/// More tags than any program writes. A repeated name is looked for among these only.
const MAX_TAGS: usize = 256;
/// The characters that are kept of a word. A longer one is no move, and a message shows fewer.
const MAX_WORD: usize = 128;
/// It bounds the recursion over a game's variations.
const MAX_DEPTH: usize = 2 * Move::COUNT;

/// How much of PGN's syntax holds. In a plain list of moves, `;` and parentheses only separate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Syntax {
    #[default]
    Plain,
    /// A comment, a glyph or a variation has been seen.
    Annotated,
    /// There are tags, or PGN was asked for. The game runs to its result, wherever lines end.
    Pgn,
}

#[derive(Clone, Debug, Default)]
pub struct Movetext {
    pub notation: Notation,
    pub syntax: Syntax,
    pub tags: Vec<(String, String)>,
    pub setup: Option<Setup>,
    pub main: RawLine,
    /// The words of the main line that are in plain parentheses, in case those are variations after all.
    pub parenthesized: Vec<Range<usize>>,
    pub terminator: Option<Terminator>,
    /// The first error. Reading goes on after it, to find where the game ends.
    pub error: Option<Error>,
    pub in_comment: bool,
    /// The open variations, the innermost last.
    variations: Vec<RawLine>,
    /// How deep in plain parentheses the text is.
    parentheses: usize,
    /// Whether parentheses hold the first move too, as in `(4, 4), (3, 3)`.
    pub has_tuples: bool,
    follows_blank_line: bool,
}

impl Movetext {
    /// Reads a line, and returns the part that belongs to the next game, if any.
    pub fn read_line<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let text = line.trim_start();
        let is_blank = text.is_empty() || (text.starts_with('%') && !self.in_comment);
        let rest = if is_blank { None } else { self.read_text(text) };
        self.follows_blank_line = is_blank;
        rest
    }

    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub fn in_variation(&self) -> bool {
        !self.variations.is_empty()
    }

    /// Whether a comment or a variation is open.
    pub fn is_nested(&self) -> bool {
        self.in_comment || self.in_variation()
    }

    pub fn plies(&self) -> Plies<'_> {
        Plies::new(&self.main.words, self.notation)
    }

    pub fn has_movetext(&self) -> bool {
        !self.main.words.is_empty() || self.setup.is_some() || self.terminator.is_some()
    }

    fn read_text<'a>(&mut self, mut text: &'a str) -> Option<&'a str> {
        let starts_with_tag = read_tag(text).is_some();
        if self.in_comment && starts_with_tag && self.follows_blank_line {
            return Some(text);
        }
        if !self.is_nested() && !starts_with_tag && self.syntax != Syntax::Pgn {
            text = self.read_setup(text);
        }
        loop {
            text = self.read_comment(text)?;
            let (token, start, rest) = next_token(text)?;
            if self.starts_next_game(&token) {
                return Some(start);
            }
            text = self.take(token, rest);
        }
    }

    fn read_setup<'a>(&mut self, text: &'a str) -> &'a str {
        match setup::read(text) {
            Ok((None, rest)) => return rest,
            // `startpos` may repeat before the moves, as a table's cell of moves may start with it.
            Ok((Some(Setup { position, .. }), _))
                if !self.main.words.is_empty() || (self.setup.is_some() && position.is_some()) =>
            {
                self.fail(Error::SecondPosition);
            }
            Ok((Some(setup), rest)) => {
                self.main.words = setup.moves.iter().map(Move::to_string).collect();
                self.setup.get_or_insert(setup);
                return rest;
            }
            Err(error) => self.fail(error),
        }
        ""
    }

    /// Reads more of the open comment. Returns the text after it, or `None` if the comment goes on.
    fn read_comment<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if !self.in_comment {
            return Some(text);
        }
        let (comment, rest) =
            text.split_once('}').map_or((text, None), |(comment, rest)| (comment, Some(rest)));
        // Without tags, this is more likely a stray brace that would swallow other games.
        if self.syntax != Syntax::Pgn && comment.contains('{') {
            self.fail(Error::Unclosed("comment"));
        }
        if let Some((_, Note::Comment(earlier))) = self.line().notes.last_mut() {
            earlier.reserve(comment.len() + 1);
            earlier.extend([" ", comment]);
        }
        self.in_comment = rest.is_none();
        rest
    }

    fn starts_next_game(&self, token: &Token<'_>) -> bool {
        match *token {
            Token::Tag(name, _) => {
                let mut earlier = self.tags.iter().take(MAX_TAGS);
                self.has_movetext() || earlier.any(|(tag, _)| tag.eq_ignore_ascii_case(name))
            }
            Token::Word(word) if self.syntax == Syntax::Pgn && !self.in_variation() => {
                let is_first_move = word.starts_with("1.") && !word.starts_with("1..");
                let has_move = self.main.words.len() > 1 && self.notation != Notation::BoardCell;
                self.terminator.is_some() || (self.follows_blank_line && is_first_move && has_move)
            }
            _ => false,
        }
    }

    /// Takes a token, and returns what is left to read of the text after it.
    fn take<'a>(&mut self, token: Token<'_>, rest: &'a str) -> &'a str {
        match token {
            Token::Tag(name, value) => {
                self.syntax = Syntax::Pgn;
                match value {
                    Some(value) => self.tags.push((name.into(), value)),
                    None => self.fail(Error::Tag(name.into())),
                }
            }
            Token::Word(word) => self.take_word(word),
            Token::Nag(text) => {
                self.annotate(
                    text[1..].parse().map_or_else(|_| Note::Comment(text.into()), Note::Glyph),
                );
            }
            Token::Symbol('{') => {
                self.annotate(Note::Comment(String::new()));
                self.in_comment = true;
            }
            Token::Symbol('(') if self.variations.len() == MAX_DEPTH => self.fail(Error::TooDeep),
            Token::Symbol('(') if self.opens_variation(rest) => {
                self.syntax = self.syntax.max(Syntax::Annotated);
                self.variations.push(RawLine::default());
            }
            Token::Symbol('(') => {
                let words = self.main.words.len();
                self.has_tuples |= words == 0;
                self.parenthesized.extend((self.parentheses == 0).then_some(words..words));
                self.parentheses += 1;
            }
            Token::Symbol(')') => match self.variations.pop() {
                Some(mut variation) => {
                    // A repertoire has tens of thousands of short variations.
                    variation.words.shrink_to_fit();
                    variation.notes.shrink_to_fit();
                    self.annotate(Note::Variation(variation));
                }
                None => self.parentheses = self.parentheses.saturating_sub(1),
            },
            Token::Symbol(_) if self.opens_line_comment(rest) => {
                self.line().push_note(Note::Comment(rest.into()));
                return "";
            }
            Token::Symbol(_) => {}
        }
        rest
    }

    fn take_word(&mut self, word: &str) {
        let kept = &word[..word.char_indices().nth(MAX_WORD).map_or(word.len(), |(at, _)| at)];
        let terminator = read_terminator(word);
        if let Some(variation) = self.variations.last_mut() {
            // A variation has no result, but it is worth keeping that someone wrote one.
            return match terminator {
                Some(_) => variation.push_note(Note::Comment(word.into())),
                None => variation.push_word(kept.into()),
            };
        }
        self.follows_blank_line = false;
        if self.setup.is_some() && word.eq_ignore_ascii_case("moves") {
            return;
        }
        if terminator.is_some() {
            self.terminator = terminator;
            return;
        }
        if self.terminator.is_some() {
            self.fail(Error::SecondGame);
        }
        self.main.push_word(kept.into());
        if let Some(range) = self.parenthesized.last_mut().filter(|_| self.parentheses > 0) {
            range.end = self.main.words.len();
        }
    }

    /// The innermost open variation, or else the main line.
    fn line(&mut self) -> &mut RawLine {
        self.variations.last_mut().unwrap_or(&mut self.main)
    }

    fn annotate(&mut self, note: Note) {
        self.syntax = self.syntax.max(Syntax::Annotated);
        self.line().push_note(note);
    }

    /// The main line with its plain parentheses as variations.
    pub fn without_parenthesized(&self) -> RawLine {
        let mut line = self.main.clone();
        for range in &self.parenthesized {
            // Empty words keep the notes' places, and are not read as moves.
            let words = line.words[range.clone()].iter_mut().map(std::mem::take).collect();
            line.notes.push((range.start, Note::Variation(RawLine { words, notes: Vec::new() })));
        }
        line.notes.sort_by_key(|&(words, _)| words);
        line
    }

    /// In plain text, a variation shows by starting with the number of the move that it replaces.
    fn opens_variation(&self, rest: &str) -> bool {
        let replaces_last_move = || {
            let Some((Token::Word(word), ..)) = next_token(rest) else {
                return rest.trim().is_empty();
            };
            let first = Plies::new(&[word.into()], self.notation).first_ply();
            first.is_some_and(|first| self.plies().next_ply() == Some(first + 1))
        };
        !self.has_tuples
            && (1..=4 * Move::COUNT).contains(&self.main.words.len())
            && (self.syntax != Syntax::Plain || (self.is_numbered() && replaces_last_move()))
    }

    /// In plain text, `;` starts a comment only among numbered moves, and before a word of prose.
    fn opens_line_comment(&self, rest: &str) -> bool {
        let is_prose = |word: &str| {
            word.chars().all(char::is_alphabetic)
                && word.parse::<Move>().is_err()
                && read_terminator(word).is_none()
        };
        self.syntax != Syntax::Plain
            || (self.is_numbered()
                && matches!(next_token(rest), Some((Token::Word(word), ..)) if is_prose(word)))
    }

    fn is_numbered(&self) -> bool {
        self.main.words.first().is_some_and(|word| word.contains('.'))
    }
}

//! A game as PGN, in the standard's export format.

use std::collections::HashSet;

use super::game::letters;
use super::tree::positions;
use super::{Annotation, Game};
use crate::game::{Move, Outcome, Player, Position, Variant};

const MAX_COLUMNS: usize = 79;
const SEVEN_TAG_ROSTER: usize = 7;

impl Game {
    /// The game as PGN, with a blank line after it. X is `White`.
    ///
    /// The seven standard tags come first, and the others follow in ASCII order. If the moves end the game, the result
    /// is theirs. A control character in a tag or a comment, which PGN does not allow, is written as an escape such as `\n`.
    ///
    /// ```
    /// use ninefold::notation::Game;
    ///
    /// let mut game: Game = "3/1x1/3 o 1 moves a1 c3".parse()?;
    /// game.tags.push(("White".into(), "one".into()));
    /// let pgn = game.to_pgn();
    /// assert!(pgn.contains("[White \"one\"]\n") && pgn.ends_with("\n\n1... a1 2. c3 *\n\n"));
    /// assert_eq!(pgn.parse::<Game>()?.end(), game.end());
    /// # Ok::<(), ninefold::notation::Error>(())
    /// ```
    pub fn to_pgn(&self) -> String {
        let (mut words, mut movetext) = (Vec::new(), Wrapped::default());
        add_comment(&mut words, &self.comment);
        add_moves(&mut words, self.start, &self.moves, &self.annotations);
        for word in words {
            movetext.push(&word);
        }
        self.pgn_around(movetext)
    }

    /// The game's tags, this text for its moves, and its result.
    pub(crate) fn pgn_around(&self, mut movetext: Wrapped) -> String {
        let result = match self.end().outcome().or(self.result) {
            Some(Outcome::XWins) => "1-0",
            Some(Outcome::OWins) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None => "*",
        };
        movetext.push(result);
        [&self.tag_section(result), "\n", &movetext.text, "\n\n"].concat()
    }

    fn tag_section(&self, result: &str) -> String {
        let or_unknown = |value: Option<&str>| Some(value.unwrap_or("?").to_owned());
        let (start, variant) = (self.start, self.start.variant());
        let is_set_up = start != Position::start(Variant::Ultimate).with_tiebreak(start.tiebreak());
        let standard = [
            ("Event", or_unknown(self.tag("Event"))),
            ("Site", or_unknown(self.tag("Site"))),
            ("Date", or_unknown(self.tag("Date").or(Some("????.??.??")))),
            ("Round", or_unknown(self.tag("Round"))),
            ("White", or_unknown(self.name(Player::X))),
            ("Black", or_unknown(self.name(Player::O))),
            ("Result", Some(result.into())),
            ("Variant", Some(variant.to_string())),
            ("Tiebreak", (variant == Variant::Ultimate).then(|| start.tiebreak().to_string())),
            ("SetUp", is_set_up.then(|| "1".into())),
            ("FEN", is_set_up.then(|| start.to_string())),
            ("PlyCount", Some(self.moves.len().to_string())),
        ];
        let names = standard.iter().map(|&(name, _)| name).chain(["X", "O"]);
        let mut taken: HashSet<Vec<u8>> = names.map(|name| letters(name).collect()).collect();
        let mut tags: Vec<(&str, &str)> =
            standard.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))).collect();
        for (name, value) in &self.tags {
            let is_name = name.starts_with(char::is_alphabetic)
                && name.chars().all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol));
            if is_name && taken.insert(letters(name).collect()) {
                tags.push((name, value));
            }
        }
        tags[SEVEN_TAG_ROSTER..].sort_unstable();
        let line = |(name, value)| {
            let value = escape_controls(value).replace('\\', "\\\\").replace('"', "\\\"");
            ["[", name, " \"", &value, "\"]\n"].concat()
        };
        tags.into_iter().map(line).collect()
    }
}

/// Adds a line's moves, each with its annotation.
fn add_moves(words: &mut Vec<String>, start: Position, moves: &[Move], annotations: &[Annotation]) {
    let mut is_interrupted = true;
    for (index, (position, mv)) in positions(start, moves).zip(moves).enumerate() {
        words.push(numbered(&position, *mv, is_interrupted));
        is_interrupted = false;
        let Some(Annotation { glyphs, comment, variations }) = annotations.get(index) else {
            continue;
        };
        words.extend(glyphs.iter().map(|glyph| format!("${glyph}")));
        let length = words.len();
        add_comment(words, comment);
        for variation in variations.iter().filter(|variation| !variation.moves.is_empty()) {
            let first = words.len();
            add_comment(words, &variation.comment);
            add_moves(words, position, &variation.moves, &variation.annotations);
            words[first].insert(0, '(');
            match words.last_mut() {
                Some(last) if !last.ends_with('\n') => last.push(')'),
                _ => words.push(")".into()),
            }
        }
        is_interrupted = words.len() > length;
    }
}

fn add_comment(words: &mut Vec<String>, comment: &str) {
    let text = comment.split_whitespace().map(escape_controls).collect::<Vec<_>>().join(" ");
    if text.contains('}') {
        // PGN has no escape for the brace, but a comment after `;` runs to the end of its line.
        words.push(format!("; {text}\n"));
    } else if !text.is_empty() {
        words.extend(format!("{{{text}}}").split(' ').map(String::from));
    }
}

/// A move with its number, which O's needs only at the start, and after a comment or a variation.
pub(crate) fn numbered(position: &Position, mv: Move, is_interrupted: bool) -> String {
    match position.mover() {
        Player::X => format!("{}. {mv}", position.move_number()),
        Player::O if is_interrupted => format!("{}... {mv}", position.move_number()),
        Player::O => mv.to_string(),
    }
}

/// Words joined into lines. A word that ends with a line break ends its line.
#[derive(Default)]
pub(crate) struct Wrapped {
    text: String,
    column: usize,
}

impl Wrapped {
    pub fn push(&mut self, word: &str) {
        if self.column > 0 {
            let is_full = self.column + word.len() >= MAX_COLUMNS;
            self.text.push(if is_full { '\n' } else { ' ' });
            self.column = if is_full { 0 } else { self.column + 1 };
        }
        self.text.push_str(word);
        self.column = if word.ends_with('\n') { 0 } else { self.column + word.len() };
    }

    /// Adds a variation's closing parenthesis to the last word, if the line has room.
    pub fn close_variation(&mut self) {
        if self.column >= MAX_COLUMNS {
            return self.push(")");
        }
        self.text.push(')');
        self.column += 1;
    }
}

fn escape_controls(text: &str) -> String {
    crate::text::escaped(text.chars(), char::is_control)
}

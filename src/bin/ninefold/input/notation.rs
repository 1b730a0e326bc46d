//! A position and its moves as people write them: `startpos moves 1. e5, d6 1-0`.

use ninefold::game::{Move, Outcome, Position};

use super::EntryError;

/// The parts of a text. The moves are still words, as only the game can say what they mean.
#[derive(Default)]
pub struct Written {
    pub position: Option<Position>,
    /// Whether the text says `startpos`.
    pub is_start: bool,
    pub moves: Vec<String>,
    /// The number that the first move carries.
    pub first_number: Option<u32>,
    /// Whether the first move follows an ellipsis, as in `1... d6`.
    pub starts_with_reply: bool,
    /// The plies before the first move, as the first number among the moves has it.
    first_ply: Option<i64>,
    /// Whether the moves have gone on past their first line.
    is_wrapped: bool,
    pub result: Option<Outcome>,
}

/// Space, separators, quotes and brackets: what may stand around a line or between moves.
fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || ",;\"'`“”‘’„[]()\u{200B}\u{FEFF}".contains(symbol)
}

/// Whether a line holds nothing but filler, as a spreadsheet's empty row does.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_filler)
}

pub fn read(text: &str) -> Result<Written, EntryError> {
    let words: Vec<&str> = text
        .split_whitespace()
        .take_while(|word| !word.starts_with('#') && !word.starts_with("//"))
        .map(|word| word.trim_matches(is_filler))
        .filter(|word| !word.is_empty())
        .collect();
    let mut words = words.as_slice();
    let mut written = Written::default();
    if let [rest @ .., last] = words
        && let Some(result) = read_result(last)
    {
        (words, written.result) = (rest, result.outcome());
    }
    take_keyword(&mut words, "position");
    let says_fen = take_keyword(&mut words, "fen");
    written.is_start = take_keyword(&mut words, "startpos");
    if !written.is_start && (says_fen || starts_a_position(words)) {
        let length = words.iter().position(|word| word.eq_ignore_ascii_case("moves"));
        let (position, rest) = words.split_at(length.unwrap_or(words.len()));
        (words, written.position) = (rest, Some(position.join(" ").parse()?));
    }
    take_keyword(&mut words, "moves");
    written.add_moves(words);
    Ok(written)
}

fn take_keyword(words: &mut &[&str], keyword: &str) -> bool {
    words.first().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
        && words.split_off_first().is_some()
}

fn starts_a_position(words: &[&str]) -> bool {
    match words {
        [] => false,
        ["3", "3", "3", ..] => true,
        [word, ..] => {
            let is_digits = word.len() > 9 && word.bytes().all(|byte| byte.is_ascii_digit());
            let has_side = matches!(word.as_bytes(), [b'x' | b'X' | b'o' | b'O', b';', ..]);
            is_digits || has_side || word.replace("1/2-1/2", "").matches('/').count() > 1
        }
    }
}

impl Written {
    fn add_moves(&mut self, words: &[&str]) {
        let mut parts = words.iter().flat_map(|word| word.split(is_filler)).peekable();
        let mut ply = None;
        while let Some(part) = parts.next() {
            if parts.peek().is_none()
                && let Some(result) = read_result(part)
            {
                self.result = result.outcome();
                break;
            }
            let (number, word) = split_number(part);
            let is_reply = part.contains("...") || part.contains('…');
            ply = number.map(|number| 2 * (i64::from(number) - 1)).or(ply);
            ply = ply.map(|ply| ply | i64::from(is_reply));
            if self.moves.is_empty() {
                self.first_number = self.first_number.or(number);
                self.starts_with_reply |= is_reply;
            }
            let word =
                word.trim_start_matches(['.', '…']).trim_end_matches(['!', '?', '#', '+', '.']);
            let is_keyword =
                (self.is_start || self.position.is_some()) && word.eq_ignore_ascii_case("moves");
            if !word.is_empty() && !is_keyword {
                self.note_next_ply(ply);
                self.moves.push(word.into());
            }
        }
        self.note_next_ply(ply);
    }

    fn note_next_ply(&mut self, ply: Option<i64>) {
        self.first_ply = self.first_ply.or(ply.map(|ply| ply - self.moves.len() as i64));
    }

    /// Whether these are numbered moves, which a later line may carry on.
    pub fn may_go_on(&self) -> bool {
        self.first_ply.is_some() && self.result.is_none() && self.moves.len() <= Move::COUNT
    }

    /// Takes in a later line if its numbers carry on from these, or it is the unnumbered end of a wrapped game.
    pub fn go_on_with(&mut self, next: Self) -> bool {
        let fits = match next.first_ply {
            Some(ply) => self.first_ply == Some(ply - self.moves.len() as i64),
            None if next.moves.is_empty() => next.result.is_some(),
            None => next.moves.len() <= 2 && (next.result.is_some() || self.is_wrapped),
        };
        let follows = fits && next.position.is_none() && !next.is_start;
        if follows {
            self.moves.extend(next.moves);
            (self.result, self.is_wrapped) = (next.result, true);
        }
        follows
    }

    pub fn is_empty(&self) -> bool {
        self.position.is_none() && !self.is_start && self.moves.is_empty()
    }

    /// The moves, if each is legal in its turn.
    pub fn play(&self, mut position: Position) -> Result<Vec<Move>, EntryError> {
        let play = |(index, word): (usize, &String)| {
            let mv = position.parse_move(word).and_then(|mv| position.play(mv).map(|()| mv));
            mv.map_err(|cause| EntryError::Move(index + 1, cause))
        };
        self.moves.iter().enumerate().map(play).collect()
    }
}

/// Splits `12.e5` into its number and the rest.
fn split_number(word: &str) -> (Option<u32>, &str) {
    let numbered =
        word.split_once(['.', '…']).and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    numbered.map_or((None, word), |(number, rest)| (Some(number), rest))
}

/// A result as it is written after a game.
#[derive(Clone, Copy)]
pub enum Stated {
    Finished(Outcome),
    Unfinished,
}

impl Stated {
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Finished(outcome) => Some(outcome),
            Self::Unfinished => None,
        }
    }
}

pub fn read_result(word: &str) -> Option<Stated> {
    let outcome = match word.split_once(['-', '–', ':']) {
        Some(("1", "0")) => Outcome::XWins,
        Some(("0", "1")) => Outcome::OWins,
        Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Outcome::Draw,
        _ if word == "*" => return Some(Stated::Unfinished),
        _ => word.parse::<Outcome>().ok()?,
    };
    Some(Stated::Finished(outcome))
}

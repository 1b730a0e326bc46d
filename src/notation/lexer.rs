//! The tokens of PGN, and of the looser ways in which people write moves.

use crate::game::Outcome;

/// Space, separators, quotes and brackets: what may stand around a line or between moves.
pub fn is_filler(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric()
        && (symbol.is_whitespace() || ",;\"'`“”‘’„[]()\u{200B}\u{FEFF}".contains(symbol))
}

/// Whether a text holds only space, separators, quotes and brackets, as a spreadsheet's empty row does.
///
/// ```
/// assert!(ninefold::notation::is_blank(",,\"\""));
/// ```
pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_filler)
}

/// Whether a word starts a comment that runs to the end of its line.
pub fn starts_comment(word: &str) -> bool {
    word.starts_with('#') || word.starts_with("//")
}

/// Reads a result as PGN, score sheets or the protocol write it: `1-0`, `½-½`, `p2win`.
///
/// ```
/// use ninefold::{game::Outcome, notation::read_result};
///
/// assert_eq!(read_result("0-1"), Some(Outcome::OWins));
/// assert_eq!(read_result("*"), None);
/// ```
pub fn read_result(word: &str) -> Option<Outcome> {
    match word.split_once(['-', '–', ':']) {
        Some(("1", "0")) => Some(Outcome::XWins),
        Some(("0", "1")) => Some(Outcome::OWins),
        Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Some(Outcome::Draw),
        // Every word of a game comes here, and a failed parse allocates its error.
        _ if word.len() < "draw".len() => None,
        _ => word.parse().ok(),
    }
}

/// The word that ends a game: its result, or `*` for none.
#[derive(Clone, Copy, Debug)]
pub struct Terminator(pub Option<Outcome>);

pub fn read_terminator(word: &str) -> Option<Terminator> {
    let result = read_result(word);
    (result.is_some() || word == "*").then_some(Terminator(result))
}

pub enum Token<'a> {
    /// A move, a move number or a result.
    Word(&'a str),
    /// A PGN tag's name and its value, which is `None` if the tag is not closed on its line.
    Tag(&'a str, Option<String>),
    /// A numeric annotation glyph, such as `$1`.
    Nag(&'a str),
    /// One of `{ ( ) ;`.
    Symbol(char),
}

/// The next token of a line, with the text from its start and the text after it. `None` at the end or a comment.
pub fn next_token(text: &str) -> Option<(Token<'_>, &str, &str)> {
    let mut follows_space = true;
    for (at, symbol) in text.char_indices() {
        let (start, after) = (&text[at..], &text[at + symbol.len_utf8()..]);
        let (token, rest) = match symbol {
            _ if follows_space && starts_comment(start) => return None,
            '{' | '(' | ')' | ';' => (Token::Symbol(symbol), after),
            '$' if after.starts_with(|digit: char| digit.is_ascii_digit()) => {
                let rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
                (Token::Nag(&start[..start.len() - rest.len()]), rest)
            }
            '*' => (Token::Word("*"), after),
            _ if is_filler(symbol) => {
                follows_space = symbol.is_whitespace();
                let Some(tag) = read_tag(start) else { continue };
                tag
            }
            _ => {
                let end = after.find(|next| is_filler(next) || matches!(next, '{' | '$' | '*'));
                let rest = &after[end.unwrap_or(after.len())..];
                (Token::Word(&start[..start.len() - rest.len()]), rest)
            }
        };
        return Some((token, start, rest));
    }
    None
}

/// Reads `[Name "value"]`. A quote that no `]` follows is part of the value, as cutegames does not escape names.
pub fn read_tag(text: &str) -> Option<(Token<'_>, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let after_name =
        inside.trim_start_matches(|symbol: char| symbol.is_alphanumeric() || "_-".contains(symbol));
    let name = &inside[..inside.len() - after_name.len()];
    let quoted = after_name.trim_start().strip_prefix('"')?;
    if !name.starts_with(char::is_alphabetic) {
        return None;
    }
    let (mut value, mut symbols) = (String::new(), quoted.chars());
    while let Some(symbol) = symbols.next() {
        let rest = symbols.as_str();
        match symbol {
            '\\' if rest.starts_with(['\\', '"']) => value.extend(symbols.next()),
            '"' if rest.trim_start().starts_with(']') => {
                return Some((Token::Tag(name, Some(value)), &rest.trim_start()[1..]));
            }
            _ => value.push(symbol),
        }
    }
    Some((Token::Tag(name, None), ""))
}

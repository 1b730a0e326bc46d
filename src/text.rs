//! Other people's text, made safe to show. The library's errors use it, and so can a tool's.

/// The most characters that [`quoted`] shows.
const LONGEST: usize = 100;

/// Text for a terminal: on one line, with control codes written as escapes.
///
/// ```
/// assert_eq!(ninefold::text::printable("a\n\x1b[2J"), r"a\n\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> String {
    escaped(text.chars(), char::is_control)
}

/// A word for a message: printable, in quotes, with unusual spaces shown, and cut after 100 characters.
///
/// ```
/// assert_eq!(ninefold::text::quoted("e5\u{a0}d6"), r"'e5\u{a0}d6'");
/// ```
pub fn quoted(word: &str) -> String {
    let is_hidden = |symbol: char| symbol.is_control() || (symbol.is_whitespace() && symbol != ' ');
    let cut = if word.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{}{cut}'", escaped(word.chars().take(LONGEST), is_hidden))
}

fn escaped(symbols: impl Iterator<Item = char>, needs_escape: impl Fn(char) -> bool) -> String {
    let mut text = String::new();
    for symbol in symbols {
        if needs_escape(symbol) {
            text.extend(symbol.escape_default());
        } else {
            text.push(symbol);
        }
    }
    text
}

//! Escapes untrusted text, so that it is safe to show in a message or a terminal.

/// The most characters that [`quoted`] shows.
const LONGEST: usize = 100;

/// Text for a terminal, on one line. Control codes, line separators and the marks that reorder text become escapes.
///
/// ```
/// assert_eq!(ninefold::text::printable("a\n\x1b[2J"), r"a\n\u{1b}[2J");
/// assert_eq!(ninefold::text::printable("\u{9b}\u{202e}Zoë 名前"), r"\u{9b}\u{202e}Zoë 名前");
/// ```
pub fn printable(text: &str) -> String {
    escaped(text.chars(), affects_layout)
}

/// A word for a message: printable, in quotes, with unusual spaces and invisible characters shown, and cut after 100 characters.
///
/// ```
/// assert_eq!(ninefold::text::quoted("e5\u{a0}d6"), r"'e5\u{a0}d6'");
/// assert_eq!(ninefold::text::quoted("e5\u{200b}"), r"'e5\u{200b}'");
/// ```
pub fn quoted(word: &str) -> String {
    let is_hidden = |symbol: char| {
        affects_layout(symbol) || is_zero_width(symbol) || (symbol.is_whitespace() && symbol != ' ')
    };
    let cut = if word.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{}{cut}'", escaped(word.chars().take(LONGEST), is_hidden))
}

/// Unicode's control codes, line and paragraph separators, and `Bidi_Control` characters.
fn affects_layout(symbol: char) -> bool {
    symbol.is_control()
        || matches!(symbol, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The soft hyphen, zero-width spaces and joiners, the byte order mark, and tags.
fn is_zero_width(symbol: char) -> bool {
    matches!(symbol, '\u{ad}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

pub(crate) fn escaped(
    symbols: impl Iterator<Item = char>,
    needs_escape: impl Fn(char) -> bool,
) -> String {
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

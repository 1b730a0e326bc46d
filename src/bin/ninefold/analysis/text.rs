//! Ids, moves, sides and chances as text, and escaping for a spreadsheet's cells.

use ninefold::engine::Wdl;
use ninefold::game::{Move, Player};
use ninefold::text::printable;
use serde_json::Value;

const DATE_WORDS: &str = "january february march april may june july august september sept october november december am pm";

/// An id as its owner wrote it.
pub fn id_text(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), String::from)
}

pub fn joined(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// A side as people write it.
pub fn letter(side: Player) -> &'static str {
    ["X", "O"][side.index()]
}

pub fn percentages(Wdl { win, draw, loss }: Wdl) -> [String; 3] {
    [win, draw, loss].map(|thousandths| format!("{}%", (thousandths + 5) / 10))
}

pub fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Text for a spreadsheet, behind an apostrophe if it would be run as a formula, or changed into a number or a date.
///
/// CSV is shown in terminals too, so it is printable but for tabs and line ends, which a cell may hold.
pub fn cell(text: &str) -> String {
    let text: &str = &printable_except(text, &["\r\n", "\n", "\t"]);
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let lower = text.to_lowercase();
    let words =
        || lower.split(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
    let is_date_word =
        |word: &str| DATE_WORDS.split(' ').any(|name| name == word || name.get(..3) == Some(word));
    let is_date =
        words().next().is_some() && words().all(is_date_word) && text.contains(char::is_numeric);
    let is_value = is_date || ["true", "false"].contains(&lower.trim());
    let is_numeric = text.contains(|symbol: char| symbol.is_ascii_digit())
        && !text.starts_with(['e', 'E'])
        && text.chars().all(|symbol| symbol.is_ascii_digit() || " .,:/-+%$()eE".contains(symbol));
    // Past eleven digits, a spreadsheet shows a number with an exponent.
    let survives =
        text.len() <= 11 && text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    if is_formula || is_value || (is_numeric && !survives) {
        format!("'{text}")
    } else {
        text.into()
    }
}

fn printable_except(text: &str, kept: &[&str]) -> String {
    let Some((first, rest)) = kept.split_first() else { return printable(text) };
    text.split(first).map(|part| printable_except(part, rest)).collect::<Vec<_>>().join(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_its_line_ends_and_no_other_control_code() {
        assert_eq!(cell("a\r\nb\nc\td\re\x1b[2J\u{9b}"), "a\r\nb\nc\td\\re\\u{1b}[2J\\u{9b}");
    }

    #[test]
    fn only_text_that_a_spreadsheet_would_change_is_marked() {
        for text in
            ["=1+1", " @SUM(A1)", "-x", "+1", "\tx", "007", "1e5", "3-4", "1.10", "123456789012"]
        {
            assert_eq!(cell(text), format!("'{text}"));
        }
        for text in ["Jan 5", "1-Mar", "SEPT2", "3 pm", "TRUE"] {
            assert_eq!(cell(text), format!("'{text}"));
        }
        for text in ["", "May", "0", "42", "e5", "1a", "a=b", "puzzle 7"] {
            assert_eq!(cell(text), text);
        }
    }
}

//! Breaking a line of text to a width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The least room that makes it worth keeping a table's last column in its place.
const NARROWEST_COLUMN: usize = 20;

/// Breaks at spaces where it can. A table's row, known by its double spaces, goes on under its last column.
pub fn wrap(line: &str, width: usize) -> Vec<String> {
    let indent = match line.rfind("  ").map(|gap| line[..gap].width() + 2) {
        Some(column) if column + NARROWEST_COLUMN <= width => column,
        Some(_) => 5,
        None => 0,
    };
    let (mut rows, mut rest, mut margin) = (Vec::new(), line.trim_end(), 0);
    loop {
        let (row, later) = rest.split_at(break_point(rest, width.saturating_sub(margin)));
        rows.push(format!("{:margin$}{}", "", row.trim_end()));
        (rest, margin) = (later.trim_start(), indent);
        if rest.is_empty() {
            return rows;
        }
    }
}

/// The bytes that go on this row: at least one character, if there is any.
fn break_point(text: &str, room: usize) -> usize {
    let (mut used, mut last_space) = (0, None);
    for (at, character) in text.char_indices() {
        if character == ' ' && at > 0 {
            last_space = Some(at);
        }
        used += character.width().unwrap_or(0);
        if used > room && at > 0 {
            return last_space.unwrap_or(at);
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_at_spaces_or_else_at_the_edge() {
        assert_eq!(wrap("", 5), [""]);
        assert_eq!(wrap("ab cd ef", 5), ["ab cd", "ef"]);
        assert_eq!(wrap("a /long/path", 5), ["a", "/long", "/path"]);
        assert_eq!(wrap("名前名", 5), ["名前", "名"]);
    }

    #[test]
    fn a_last_column_keeps_its_place() {
        assert_eq!(wrap("e5  gives away a free move", 24), ["e5  gives away a free", "    move"]);
    }
}

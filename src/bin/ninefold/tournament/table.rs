//! Columns of text for a terminal.

use std::fmt;

use ninefold::text::printable;

/// The first column is set to the left, and the others to the right. A column with no text in any row is left out.
pub fn write(
    f: &mut fmt::Formatter<'_>,
    titles: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let mut rows: Vec<Vec<String>> =
        rows.map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..titles.len()).filter(is_used).collect();
    rows.insert(0, titles.iter().map(|&title| title.into()).collect());
    let width =
        |&column: &usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = columns.iter().map(width).collect();
    for row in &rows {
        for (&column, width) in columns.iter().zip(&widths) {
            // `{:width$}` would panic on a name of more than 65,535 characters.
            let (cell, padding) = (&row[column], " ".repeat(width - row[column].chars().count()));
            if column == 0 {
                write!(f, "{cell}{padding}")
            } else {
                write!(f, "  {padding}{cell}")
            }?;
        }
        writeln!(f)?;
    }
    Ok(())
}

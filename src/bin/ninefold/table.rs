//! Columns of text for a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, Table, presets};
use ninefold::text::printable;

/// A line for the titles and one for each row, whose cells are made printable. A column with no text is left out.
///
/// The first column is aligned left, and so is any whose title starts with `<`. The others are aligned right.
pub fn table(titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(titles.iter().map(|title| title.trim_start_matches('<')));
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().all(|row| row[index].is_empty()) {
            column.set_constraint(ColumnConstraint::Hidden);
        } else if index > 0 && !titles[index].starts_with('<') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

#[test]
fn columns_line_up_by_their_width_on_the_screen() {
    let rows = [["名前", "7", "", "a b"], ["\x1b", "100", "", "c"]];
    let rows = rows.map(|row| row.map(String::from).to_vec());
    let text = table(&["Name", "N", "Unused", "<Line"], rows);
    assert_eq!(text, "Name      N  Line\n名前      7  a b\n\\u{1b}  100  c\n");
    assert!(table(&["Name"], [vec!["x".repeat(70_000)]]).len() > 70_000);
}

//! Transcripts in the form of `protocol.md`'s examples.
//!
//! `> ` marks a line sent. In the replies, `<name>` stands for one word, and `...` for any words, or alone for any lines.

use crate::common::ugi::{field, run, starting};

/// Pipes a transcript's commands to a new engine, and checks that the output is its replies.
#[track_caller]
pub fn check(transcript: &str) {
    let lines = transcript.lines().map(str::trim).filter(|line| !line.is_empty());
    let (sent, expected): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with("> "));
    let script: Vec<_> = sent.iter().map(|line| &line[2..]).collect();
    assert_output(&run(&[], script.join("\n")), &expected);
}

#[track_caller]
pub fn assert_output(output: &[String], expected: &[&str]) {
    let lines: Vec<_> = output.iter().map(String::as_str).collect();
    let (wanted, found) = (expected.join("\n"), lines.join("\n"));
    assert!(fits(expected, &lines, line_fits), "expected:\n{wanted}\n\nfound:\n{found}");
}

fn line_fits(pattern: &str, line: &str) -> bool {
    let [pattern, words] = [pattern, line].map(|text| text.split(' ').collect::<Vec<_>>());
    fits(&pattern, &words, |wanted, word| wanted == word || wanted.starts_with('<'))
}

fn fits(pattern: &[&str], items: &[&str], item_fits: fn(&str, &str) -> bool) -> bool {
    match (pattern, items) {
        (["...", rest @ ..], _) => (0..=items.len()).any(|at| fits(rest, &items[at..], item_fits)),
        ([wanted, rest @ ..], [item, others @ ..]) => {
            item_fits(wanted, item) && fits(rest, others, item_fits)
        }
        _ => pattern.is_empty() && items.is_empty(),
    }
}

const MANUAL: &str = include_str!("../../../protocol.md");

#[test]
fn the_manuals_examples_are_true() {
    let examples: Vec<_> =
        MANUAL.split("```").filter_map(|block| block.strip_prefix("ugi")).collect();
    assert!(examples.len() >= 10);
    examples.into_iter().for_each(check);
}

#[test]
fn the_manual_has_a_row_for_every_option() {
    let output = run(&[], "ugi");
    let names: Vec<_> =
        starting(&output, "option name").iter().map(|line| field(line, "name")).collect();
    assert!(names.len() >= 10);
    for name in names {
        assert!(MANUAL.contains(&format!("\n| `{name}` |")), "protocol.md lacks {name}");
    }
}

#[test]
fn a_pattern_fits_only_what_it_describes() {
    assert!(line_fits("info ... pv <move> ...", "info depth 1 pv e5"));
    assert!(!line_fits("bestmove <move>", "bestmove e5 ponder d6"));
    assert!(!line_fits("info ... pv <move>", "info depth 1 pv"));
    assert!(!fits(&["...", "a", "b"], &["a", "c", "b"], line_fits));
}

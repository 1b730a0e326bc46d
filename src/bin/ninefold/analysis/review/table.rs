//! A review for people to read in a terminal.

use std::fmt;

use anstyle::{AnsiColor, Style};
use ninefold::game::{Outcome, Tiebreak};
use ninefold::review::{Label, MoveReview};
use ninefold::text::printable;

use super::{Origin, Review};
use crate::analysis::text::{id_text, joined, letter, or_empty};

pub(super) const BOLD: Style = Style::new().bold();

impl Review {
    /// Which game this is, and who played it.
    pub(super) fn title(&self) -> String {
        let game = self.origin.as_ref().map(|Origin { index, id, .. }| {
            let id = id.as_ref().map(id_text).filter(|id| *id != index.to_string());
            format!("Game {index}{}: ", or_empty(id.map(|id| format!(" ({id})"))))
        });
        let [x, o] = [(&self.x, "X"), (&self.o, "O")].map(|(name, side)| {
            name.as_ref().map_or(side.into(), |name| format!("{name} ({side})"))
        });
        format!("{}{x} against {o}", or_empty(game))
    }

    /// How the game ended.
    pub(super) fn ending(&self) -> String {
        let result = match self.outcome.map(Outcome::winner) {
            Some(Some(winner)) => format!("{} wins", letter(winner)),
            Some(None) => "Drawn".into(),
            None => "Unfinished".into(),
        };
        let causes: Vec<&str> =
            self.reason.iter().chain(&self.detail).map(String::as_str).collect();
        let reason =
            if causes.is_empty() { String::new() } else { format!(" ({})", causes.join(": ")) };
        let rule = if self.tiebreak == Tiebreak::Count { ", under the count rule" } else { "" };
        format!("{result}{reason}{rule}")
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{BOLD}{}{BOLD:#}\n{}\n", printable(&self.title()), printable(&self.ending()))?;
        writeln!(f, "     move  before  after  label       better  why")?;
        let moves = &self.body.moves;
        let is_estimate = |review: &MoveReview| !(review.before_proven && review.after_proven);
        let first_proven = moves.iter().rposition(is_estimate).map_or(0, |last| last + 1);
        for (index, review) in moves.iter().enumerate() {
            if index == first_proven {
                writeln!(f, "     proven from here on:")?;
            }
            writeln!(f, "{}", row(review).trim_end())?;
            if !review.refutation.is_empty() {
                writeln!(f, "{:25}refutation: {}", "", joined(&review.refutation))?;
            }
        }
        writeln!(f, "\nX: {}\nO: {}", self.body.summary.x, self.body.summary.o)
    }
}

fn row(review: &MoveReview) -> String {
    let style = match review.label {
        Label::Inaccuracy => AnsiColor::Cyan.on_default(),
        Label::Mistake => AnsiColor::Yellow.on_default(),
        Label::Blunder => AnsiColor::Red.on_default().bold(),
        _ => Style::new(),
    };
    let better = or_empty(review.better);
    let why: Vec<&str> = review.reasons.iter().map(|reason| reason.text.as_str()).collect();
    format!(
        "{:>3}. {} {}  {:>5}% {:>5}%  {style}{:<10}{style:#}  {better:<6}  {}",
        review.number,
        letter(review.side),
        review.played,
        percent(review.before),
        percent(review.after),
        review.label.to_string(),
        why.join("; "),
    )
}

/// Only a proof is shown as 0 or 100.
pub(super) fn percent(score: f64) -> f64 {
    let rounded = libm::round(100.0 * score);
    if score > 0.0 && score < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded }
}

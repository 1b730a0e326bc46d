//! A review for people to read in a terminal.

use std::fmt;

use anstyle::{AnsiColor, Style};
use ninefold::game::{Outcome, Player, Tiebreak};
use ninefold::review::{Label, MoveReview};
use ninefold::text::printable;

use super::{Review, letter};
use crate::analysis::text::{id_text, joined};

pub(super) const BOLD: Style = Style::new().bold();

impl Review {
    /// Which game this is, and who played it.
    pub(super) fn title(&self) -> String {
        let mut title = self.origin.as_ref().map_or_else(String::new, |origin| {
            let id = origin.id.as_ref().map(id_text).filter(|id| *id != origin.index.to_string());
            format!(
                "Game {}{}: ",
                origin.index,
                id.map(|id| format!(" ({id})")).unwrap_or_default()
            )
        });
        let name = |name: &Option<String>, side| {
            name.as_ref().map_or_else(|| format!("{side}"), |name| format!("{name} ({side})"))
        };
        title.extend([name(&self.x, 'X'), " against ".into(), name(&self.o, 'O')]);
        title
    }

    /// How the game ended.
    pub(super) fn ending(&self) -> String {
        let result = match self.result.map(Outcome::winner) {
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
        writeln!(f)?;
        for (side, counts) in [(Player::X, &self.body.summary.x), (Player::O, &self.body.summary.o)]
        {
            writeln!(f, "{}: {counts}", letter(side))?;
        }
        Ok(())
    }
}

fn row(review: &MoveReview) -> String {
    let style = match review.label {
        Label::Inaccuracy => AnsiColor::Cyan.on_default(),
        Label::Mistake => AnsiColor::Yellow.on_default(),
        Label::Blunder => AnsiColor::Red.on_default().bold(),
        _ => Style::new(),
    };
    let better = review.better.map(|mv| mv.to_string()).unwrap_or_default();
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

//! A review for people to read in a terminal.

use std::fmt;

use anstyle::{AnsiColor, Style};
use ninefold::game::{Outcome, Player, Tiebreak};
use ninefold::review::{Label, MoveReview};
use ninefold::text::printable;

use super::{Review, letter};
use crate::analysis::text::id_text;

const BOLD: Style = Style::new().bold();

impl Review {
    /// Which game this is, and who played it.
    pub(super) fn title(&self) -> String {
        let mut title = self.place.as_ref().map_or_else(String::new, |place| {
            let id = place.id.as_ref().map(id_text).filter(|id| *id != place.index.to_string());
            format!("Game {}{}: ", place.index, id.map(|id| format!(" ({id})")).unwrap_or_default())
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
        let reason = self.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        let rule = if self.tiebreak == Tiebreak::Count { ", under the count rule" } else { "" };
        format!("{result}{reason}{rule}")
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{BOLD}{}{BOLD:#}\n{}\n", printable(&self.title()), printable(&self.ending()))?;
        writeln!(f, "     move  before  after  label       better  why")?;
        self.moves.iter().try_for_each(|note| writeln!(f, "{}", row(note).trim_end()))?;
        writeln!(f)?;
        for (side, tally) in [(Player::X, &self.summary.x), (Player::O, &self.summary.o)] {
            writeln!(f, "{}: {tally}", letter(side))?;
        }
        Ok(())
    }
}

fn row(note: &MoveReview) -> String {
    let style = match note.label {
        Label::Inaccuracy => AnsiColor::Cyan.on_default(),
        Label::Mistake => AnsiColor::Yellow.on_default(),
        Label::Blunder => AnsiColor::Red.on_default().bold(),
        _ => Style::new(),
    };
    let better = note.better.map(|mv| mv.to_string()).unwrap_or_default();
    let why: Vec<&str> = note.reasons.iter().map(|reason| reason.text.as_str()).collect();
    format!(
        "{:>3}. {} {}  {:>5}% {:>5}%  {style}{:<10}{style:#}  {better:<6}  {}",
        note.number,
        letter(note.side),
        note.played,
        percent(note.before),
        percent(note.after),
        note.label.to_string(),
        why.join("; "),
    )
}

/// Only a proof is shown as 0 or 100.
fn percent(chances: f64) -> f64 {
    let rounded = libm::round(100.0 * chances);
    if chances > 0.0 && chances < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded }
}

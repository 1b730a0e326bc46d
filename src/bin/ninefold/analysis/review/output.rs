//! What is written of the reviews, game by game and at the end.

use std::io;

use anyhow::Result;

use super::page::page;
use super::summary::Summary;
use super::{Failure, Review};
use crate::console::json_line;
use crate::output::Replacement;
use crate::progress::Progress;

/// One form of output, with what it keeps until the end.
pub enum Form {
    Table,
    Json,
    Page(Replacement, Vec<Review>),
    Summary { summary: Summary, json: bool },
}

pub struct Output {
    form: Form,
    progress: Progress,
    pub reviewed: u64,
    pub failed: u64,
}

impl Output {
    pub fn new(form: Form, progress: Progress) -> Self {
        Self { form, progress, reviewed: 0, failed: 0 }
    }

    pub fn add(&mut self, review: Result<Review, Failure>) -> Result<()> {
        let (progress, gap) = (&self.progress, if self.reviewed == 0 { "" } else { "\n" });
        self.reviewed += u64::from(review.is_ok());
        self.failed += u64::from(review.is_err());
        progress.advance();
        match (&mut self.form, review) {
            (Form::Json, Ok(review)) => print(progress, &json_line(&review))?,
            (Form::Json, Err(failure)) => print(progress, &json_line(&failure))?,
            (_, Err(Failure { origin, error })) => {
                progress.say(&format!("error: line {}: {error}", origin.line));
            }
            (Form::Table, Ok(review)) => print(progress, &format!("{gap}{review}"))?,
            (Form::Page(_, reviews), Ok(review)) => reviews.push(review),
            (Form::Summary { summary, .. }, Ok(review)) => summary.add(&review),
        }
        Ok(())
    }

    /// Writes the page or the summary, if any game was reviewed.
    pub fn finish(self) -> Result<()> {
        self.progress.finish();
        match self.form {
            Form::Page(file, reviews) if self.reviewed > 0 => {
                file.write(page(&reviews).as_bytes())?;
                if !file.is_stdout() {
                    self.progress.say(&format!("Wrote {file}"));
                }
            }
            Form::Summary { summary, json } if self.reviewed > 0 => {
                let text = if json { json_line(&summary) } else { summary.to_string() };
                print(&self.progress, &text)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Colours are dropped where they do not belong. JSON has none, and must keep every character.
fn print(progress: &Progress, text: &str) -> io::Result<()> {
    if text.contains('\x1b') {
        progress.print(anstream::stdout(), text)
    } else {
        progress.print(io::stdout(), text)
    }
}

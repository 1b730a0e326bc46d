//! What is written of the reviews, game by game and at the end.

use anyhow::Result;

use super::page::page;
use super::summary::Summary;
use super::{Failure, Review};
use crate::console::json_line;

/// One form of output, with what it keeps until the end.
pub enum Output {
    Table { is_first: bool },
    Json,
    Page(Vec<Review>),
    Summary { summary: Summary, json: bool },
}

impl Output {
    pub fn new(page: bool, summary: Option<Summary>, json: bool) -> Self {
        match (page, summary, json) {
            (true, ..) => Self::Page(Vec::new()),
            (_, Some(summary), _) => Self::Summary { summary, json },
            (.., true) => Self::Json,
            _ => Self::Table { is_first: true },
        }
    }

    /// Takes the next game. Gives the text for stdout, or else a message for stderr.
    pub fn add(&mut self, review: Result<Review, Failure>) -> Result<String, String> {
        match (self, review) {
            (Self::Json, Ok(review)) => return Ok(json_line(&review)),
            (Self::Json, Err(failure)) => return Ok(json_line(&failure)),
            (_, Err(Failure { origin, error })) => {
                return Err(format!("error: line {}: {error}", origin.line));
            }
            (Self::Table { is_first }, Ok(review)) => {
                let gap = if std::mem::take(is_first) { "" } else { "\n" };
                return Ok(format!("{gap}{review}"));
            }
            (Self::Page(reviews), Ok(review)) => reviews.push(review),
            (Self::Summary { summary, .. }, Ok(review)) => summary.add(&review),
        }
        Ok(String::new())
    }

    /// The page or the summary, if any game was reviewed.
    pub fn finish(self) -> Option<String> {
        match self {
            Self::Page(reviews) if !reviews.is_empty() => Some(page(&reviews)),
            Self::Summary { summary, json } if summary.games > 0 => {
                Some(if json { json_line(&summary) } else { summary.to_string() })
            }
            _ => None,
        }
    }
}

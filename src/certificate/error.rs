//! Why a certificate is refused.

use std::io;

use thiserror::Error;

use crate::game::{Move, Position};
use crate::solution::Solution;

/// Why a certificate is refused. Its message names the cause.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct Error(#[from] pub(super) Cause);

#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a ninefold certificate")]
    NotACertificate,
    #[error("it has a format other than 2, which this version reads")]
    Format,
    #[error("its first line is damaged")]
    Header,
    #[error("it is cut short, in lemma {0} of {1}")]
    CutShort(u64, u64),
    #[error("it runs on past its last lemma")]
    RunsOn,
    #[error("lemma {0} does not hold: its heading is damaged")]
    Heading(u64),
    #[error("lemma {number} does not hold: {fault} (its heading is '{heading}')")]
    Lemma { number: u64, heading: String, fault: Fault },
    #[error("no lemma is about its position, {0}")]
    OtherPosition(Position),
    #[error("it gives the value '{0}', which its lemmas do not prove")]
    Value(Solution),
}

#[derive(Debug, Error)]
pub(super) enum Fault {
    #[error("it has an illegal move in {0}")]
    IllegalMove(Position),
    #[error("it has no move for {0}")]
    MissingMove(Position),
    #[error("it has more moves than its tree needs")]
    SpareMoves,
    #[error("its moves let the game end in {0}")]
    Missed(Position),
    #[error("no earlier lemma answers the reply {0}")]
    MissingReply(Move),
    #[error("no move leads to an earlier lemma")]
    NoStep,
}

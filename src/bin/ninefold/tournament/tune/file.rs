//! A tuning run's file: a header, then the result of each game. The parameters follow from those by replay.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::param::Axis;
use super::spsa::Gains;
use crate::journal::{Format, Journal};
use crate::tournament::header::{Header as MatchHeader, same};

/// The formulas and the random draws of SPSA are part of the version.
pub const TUNING: Format =
    Format { name: "a tuning run's file", kind: None, version: 1, start: r#"{"format":1,"tune":"# };

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u64,
    tune: Method,
    #[serde(rename = "match")]
    games: MatchHeader,
}

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub params: Vec<Axis>,
    pub gains: Gains,
    pub lookahead: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub game: u64,
    /// Of θ + cΔ: 0, 1 or 2.
    pub half_points: usize,
    /// The parameters when the game ended, for plots. Replay does not need them.
    #[serde(skip_deserializing)]
    pub values: Vec<f64>,
}

impl Header {
    pub fn new(tune: Method, games: MatchHeader) -> Self {
        Self { format: TUNING.version, tune, games }
    }

    fn check_same_run(&self, wanted: &Self) -> Result<()> {
        self.games.check_same_match(&wanted.games)?;
        same(
            &self.games.settings.games,
            &wanted.games.settings.games,
            "--games, which sets the step sizes,",
        )?;
        let (found, wanted) = (&self.tune, &wanted.tune);
        same(&found.params, &wanted.params, "--param")?;
        same(&found.gains.perturbation, &wanted.gains.perturbation, "--perturbation")?;
        same(&found.gains.step, &wanted.gains.step, "--step")?;
        same(&found.lookahead, &wanted.lookahead, "--lookahead")
    }
}

/// Starts a file, or carries on one of the same run after adding its games' half points to `results`.
pub fn open(
    path: &Path,
    others: &[&Path],
    header: &Header,
    results: &mut HashMap<u64, usize>,
) -> Result<Journal> {
    Journal::open(path, others, &TUNING, header, |found, lines| {
        found.check_same_run(header).context("it is of another run")?;
        while lines.next_line()? {
            let number = lines.number;
            let Line { game, half_points, .. } =
                lines.parse().with_context(|| format!("line {number}"))?;
            let is_sound = game < header.games.settings.games && half_points <= 2;
            ensure!(is_sound, "line {number} is no game of this run");
            ensure!(
                results.insert(game, half_points).is_none(),
                "line {number} repeats game {game}"
            );
        }
        Ok(())
    })
}

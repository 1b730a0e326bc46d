//! A tuning run's file: a header, then the result of each game. The parameters follow from those by replay.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ninefold::text::quoted;
use serde::{Deserialize, Serialize};

use super::param::Axis;
use super::spsa::Gains;
use crate::console::say;
use crate::journal::{Format, Journal, json_line};
use crate::record::Reason;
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
    /// How the loser forfeited, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Reason>,
    /// The forfeits in the file up to this line. Replay does not need it.
    #[serde(skip_deserializing)]
    pub forfeits: u64,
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
        let [games, wanted_games] = [self, wanted].map(|header| header.games.settings.games);
        same(&games, &wanted_games, "--games, which sets the step sizes,")?;
        let (found, wanted) = (&self.tune, &wanted.tune);
        same(&found.params, &wanted.params, "--param")?;
        same(&found.gains.perturbation, &wanted.gains.perturbation, "--perturbation")?;
        same(&found.gains.step, &wanted.gains.step, "--step")?;
        same(&found.lookahead, &wanted.lookahead, "--lookahead")
    }
}

/// Starts a file, or resumes one of the same run after adding its games to `results`. Also gives the run's parameters.
pub fn open(
    path: &Path,
    others: &[&Path],
    header: &Header,
    results: &mut HashMap<u64, Line>,
) -> Result<(Journal, Vec<Axis>)> {
    let mut axes = header.tune.params.clone();
    let journal = Journal::open(path, others, &TUNING, header, |found, lines| {
        // Both are compared as they come back from a file, which may change a float's last bit.
        let mut wanted: Header = serde_json::from_slice(&json_line(header))?;
        for (place, (old, new)) in found.tune.params.iter().zip(&mut wanted.tune.params).enumerate()
        {
            if old.min < old.max && *old == (Axis { is_whole: old.is_whole, ..in_millionths(new) })
            {
                (new.min, new.max, new.start) = (old.min, old.max, old.start);
            }
            if old.is_whole && *old == (Axis { is_whole: true, ..new.clone() }) && !new.is_whole {
                let name = quoted(&old.name);
                say(&format!("warning: {name} goes on in whole numbers, as the run began"));
                (new.is_whole, axes[place].is_whole) = (true, true);
            }
        }
        found.check_same_run(&wanted).context("it is of another run")?;
        while lines.next_line()? {
            let number = lines.number;
            let line: Line = lines.parse().with_context(|| format!("line {number}"))?;
            let game = line.game;
            let is_valid = game < header.games.settings.games && line.half_points <= 2;
            ensure!(is_valid, "line {number} is no game of this run");
            ensure!(results.insert(game, line).is_none(), "line {number} repeats game {game}");
        }
        Ok(())
    })?;
    Ok((journal, axes))
}

/// A parameter as files of version 0.1 hold it.
fn in_millionths(axis: &Axis) -> Axis {
    let [min, max, start] = [axis.min, axis.max, axis.start].map(|x| (x * 1e6).round() / 1e6);
    Axis { min, max, start, ..axis.clone() }
}

//! Tunes an engine's numeric options, by playing perturbed copies of it against each other.

mod file;
mod param;
mod spsa;

use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, anyhow};
use ninefold::text::quoted;
use serde::{Serialize, Serializer};

pub(super) use self::file::TUNING;
use self::param::Axis;
pub use self::param::Param;
pub use self::spsa::Gains;
use self::spsa::Spsa;
use super::openings::Openings;
use super::pipeline::{Adaptive, Pipeline};
use super::player::Player;
use super::referee::GameSetup;
use super::run::{Finished, Run};
use super::runner::Runner;
use crate::console::say;
use crate::journal::Journal;
use crate::record::Record;
use crate::table::table;

/// `run` has the one engine twice: for θ + cΔ, and for θ − cΔ.
pub fn tune(run: &Run, params: &[Param], gains: Gains, lookahead: u64) -> Result<Finished<Tuned>> {
    let (openings, book) = Openings::new(run)?;
    let runner = Runner::new(run)?;
    let (players, header) = runner.start(book)?;
    let axes =
        params.iter().map(|param| resolve(param, &players[0])).collect::<Result<Vec<_>>>()?;
    let header = file::Header::new(file::Method { params: axes.clone(), gains, lookahead }, header);
    let mut results = HashMap::new();
    let open = |path| file::open(path, &run.files_besides_out(), &header, &mut results);
    let file = run.out.as_deref().map(open).transpose()?;

    let (games, resumed) = (run.settings.games, results.len() as u64);
    let spsa = Spsa::new(axes, gains, games / 2, run.settings.seed);
    let name = run.engines[0].name.clone();
    let tuner = Tuner { name, spsa, openings, results, file, games: 0, forfeits: 0 };
    let mut pipeline = Pipeline::new(tuner, games, resumed, lookahead, run.concurrency);
    runner.play(players, &mut pipeline)?;
    let is_complete = pipeline.finish();
    let Tuner { spsa, mut file, games, forfeits, .. } = pipeline.procedure;
    if forfeits > 0 {
        say(&format!("warning: {forfeits} games were forfeits, which count as losses"));
    }
    let status = file.as_mut().map_or(Ok(()), Journal::sync).and(run.status(is_complete));
    let params =
        spsa.values().into_iter().zip(spsa.axes).map(|(value, axis)| (axis, value)).collect();
    Ok(Finished { result: Tuned { params, games }, status })
}

fn resolve(param: &Param, player: &Player) -> Result<Axis> {
    let spec = &player.program.spec;
    let option = player.handshake.option(&param.name);
    let axis = option.and_then(|option| param.resolve(option, spec.option(&param.name)));
    axis.map_err(|cause| anyhow!("cannot tune engine {}: {cause}", quoted(&spec.name)))
}

struct Tuner {
    name: String,
    spsa: Spsa,
    openings: Openings,
    /// The half points of θ + cΔ in the games that θ has not been updated with.
    results: HashMap<u64, usize>,
    file: Option<Journal>,
    /// The games that θ has been updated with.
    games: u64,
    /// In this run.
    forfeits: u64,
}

impl Adaptive for Tuner {
    fn next_pair(&mut self, pair: u64) -> [GameSetup; 2] {
        let options = self.spsa.perturbed(pair).map(|values| {
            self.spsa
                .axes
                .iter()
                .zip(values)
                .map(|(axis, value)| (axis.name.clone(), value.to_string()))
                .collect()
        });
        let names = ["plus", "minus"].map(|side| format!("{} ({side})", self.name));
        GameSetup { options, ..GameSetup::new(2 * pair, [0, 1], names, self.openings.get(pair)) }
            .into_pair()
    }

    fn store(&mut self, record: &Record) -> Result<()> {
        let (game, half_points) = (record.game, record.half_points_of_first_engine());
        if let Some(file) = &mut self.file {
            file.append_json(&file::Line { game, half_points, values: self.spsa.values() })?;
        }
        self.results.insert(game, half_points);
        self.forfeits += u64::from(record.detail.is_some());
        Ok(())
    }

    fn has(&self, game: u64) -> bool {
        self.results.contains_key(&game)
    }

    fn update(&mut self, games: [u64; 2]) {
        let half_points: usize = games.iter().filter_map(|game| self.results.remove(game)).sum();
        self.spsa.update(games[0] / 2, half_points as f64 - 2.0);
        self.games += 2;
    }

    fn status(&self) -> String {
        let params = self.spsa.axes.iter().zip(self.spsa.values());
        params.map(|(axis, value)| format!("{}={value}", axis.name)).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Serialize)]
pub struct Tuned {
    #[serde(serialize_with = "by_name")]
    params: Vec<(Axis, f64)>,
    games: u64,
}

fn by_name<S: Serializer>(params: &[(Axis, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    let number = |axis: &Axis, value: f64| -> serde_json::Value {
        if axis.is_whole { (value as i64).into() } else { value.into() }
    };
    serializer.collect_map(params.iter().map(|(axis, value)| (&axis.name, number(axis, *value))))
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(axis, value): &(Axis, f64)| {
            let Axis { name, min, max, start, .. } = axis;
            vec![name.clone(), format!("{min}..{max}"), start.to_string(), value.to_string()]
        };
        f.write_str(&table(&["Option", "Range", "Start", "Tuned"], self.params.iter().map(row)))?;
        writeln!(
            f,
            "\nAfter {} games. Test the tuned values against the old ones with match --sprt.",
            self.games
        )
    }
}

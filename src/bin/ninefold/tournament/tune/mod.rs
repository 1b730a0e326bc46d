//! Tunes an engine's numeric options or arguments, by playing perturbed copies of it against each other.

mod file;
mod param;
mod spsa;

use std::collections::HashMap;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ninefold::text::quoted;
use serde::{Serialize, Serializer};

pub(super) use self::file::TUNING;
use self::param::Axis;
pub use self::param::Param;
pub use self::spsa::Gains;
use self::spsa::Spsa;
use super::header::Settings;
use super::openings::Openings;
use super::pipeline::{self, Adaptive};
use super::player::Player;
use super::referee::GameSetup;
use super::run::{Finished, Run};
use super::runner::Runner;
use super::spec::Spec;
use crate::console::say;
use crate::record::{Reason, Record};
use crate::table::table;

/// `run` has the engine to tune.
pub fn tune(
    mut run: Run,
    params: &[Param],
    gains: Gains,
    lookahead: u64,
) -> Result<Finished<Tuned>> {
    let name = run.engines[0].name.clone();
    let refusal = || format!("cannot tune engine {}", quoted(&name));
    run.engines[0].placeholders = starting_values(&run.engines[0], params).with_context(refusal)?;
    // One process plays θ + cΔ, and the other θ − cΔ.
    run.engines.push(run.engines[0].clone());
    let (openings, book) = Openings::new(&run)?;
    ensure!(
        run.settings.bot_openings.is_none() || !openings.has_position(&run.settings),
        "a CodinGame bot cannot be given a position: --openings must hold moves from the empty board"
    );
    let runner = Runner::new(&run)?;
    let (players, header) = runner.start(book)?;
    let axes = params.iter().map(|param| resolve(param, &players[0]));
    let axes = axes.collect::<Result<Vec<_>>>().with_context(refusal)?;
    let header = file::Header::new(file::Method { params: axes.clone(), gains, lookahead }, header);
    let mut results = HashMap::new();
    let open = |path| file::open(path, &run.files_besides_out(), &header, &mut results);
    let (file, resumed_axes) = run.out.as_deref().map(open).transpose()?.unzip();

    let settings = run.settings;
    let spsa = Spsa::new(resumed_axes.unwrap_or(axes), gains, settings.games / 2, settings.seed);
    let stored_forfeits = results.values().filter(|line| line.forfeit.is_some()).count() as u64;
    let tuner = Tuner { name, settings, spsa, openings, stored_forfeits, games: 0, forfeits: 0 };
    let Finished { result: Tuner { spsa, games, forfeits, .. }, mut status } =
        pipeline::play(&runner, players, tuner, results, file, lookahead)?;
    let has_result = forfeits < games;
    if !has_result {
        status = status.and(Err(anyhow!(
            "all {games} games were forfeits, so they say nothing about the values: ninefold check may say why"
        )));
    } else if forfeits > 0 {
        say(&format!(
            "warning: {forfeits} of the {games} games were forfeits, which count as losses"
        ));
    }
    let params = spsa.values().into_iter().zip(spsa.axes).map(|(value, axis)| (axis, value));
    let params = has_result.then(|| Values(params.collect()));
    Ok(Finished { result: Tuned { params, games, forfeits }, status })
}

/// The values that the placeholders have when the engine is first checked.
fn starting_values(spec: &Spec, params: &[Param]) -> Result<Vec<(String, String)>> {
    let mut values = Vec::new();
    for param @ Param { name, .. } in params {
        if spec.has_placeholder(name) {
            let axis = param.resolve_placeholder()?;
            values.push((name.clone(), axis.round(axis.start, 0.5).to_string()));
        } else if spec.is_bot() {
            bail!(
                "a CodinGame bot has no options: pass the value in an argument, as in arg={{{name}}}"
            );
        }
    }
    Ok(values)
}

fn resolve(param: &Param, player: &Player) -> Result<Axis> {
    let spec = player.entrant.spec();
    if spec.has_placeholder(&param.name) {
        return param.resolve_placeholder();
    }
    param.resolve(player.handshake.option(&param.name)?, spec.option(&param.name))
}

struct Tuner {
    name: String,
    settings: Settings,
    spsa: Spsa,
    openings: Openings,
    /// The forfeits in all the games that have ended.
    stored_forfeits: u64,
    /// The games that θ has been updated with, and the forfeits among them.
    games: u64,
    forfeits: u64,
}

impl Adaptive for Tuner {
    type Line = file::Line;

    fn next_pair(&mut self, pair: u64) -> [GameSetup; 2] {
        let options = self.spsa.perturbed(pair).map(|values| {
            let params = self.spsa.axes.iter().zip(values);
            params.map(|(axis, value)| (axis.name.clone(), value.to_string())).collect()
        });
        let names = ["plus", "minus"].map(|side| format!("{} ({side})", self.name));
        let mut opening = self.openings.get(pair);
        if self.settings.bot_openings.is_some() {
            opening = opening.for_bots(&self.settings);
        }
        GameSetup { options, ..GameSetup::new(2 * pair, [0, 1], names, opening) }.into_pair()
    }

    fn line(&mut self, record: &Record) -> file::Line {
        let forfeit = Some(record.reason).filter(|reason| Reason::FORFEITS.contains(reason));
        self.stored_forfeits += u64::from(forfeit.is_some());
        file::Line {
            game: record.game,
            half_points: record.half_points_of_first_engine(),
            forfeit,
            forfeits: self.stored_forfeits,
            values: self.spsa.values(),
        }
    }

    fn update(&mut self, pair: &[file::Line]) {
        let half_points: usize = pair.iter().map(|line| line.half_points).sum();
        self.forfeits += pair.iter().filter(|line| line.forfeit.is_some()).count() as u64;
        self.spsa.update(self.games / 2, half_points as f64 - 2.0);
        self.games += 2;
    }

    fn status(&self) -> String {
        let params = self.spsa.axes.iter().zip(self.spsa.values());
        params.map(|(axis, value)| format!("{}={value}", axis.name)).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Serialize)]
pub struct Tuned {
    /// `None` if no game was played to its end.
    params: Option<Values>,
    games: u64,
    forfeits: u64,
}

/// Each parameter's tuned value. In JSON it is an object.
struct Values(Vec<(Axis, f64)>);

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = |axis: &Axis, value: f64| -> serde_json::Value {
            if axis.is_whole { (value as i64).into() } else { value.into() }
        };
        serializer
            .collect_map(self.0.iter().map(|(axis, value)| (&axis.name, number(axis, *value))))
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Values(params)) = &self.params else {
            return writeln!(f, "No result, as no game was played to its end.");
        };
        let row = |(axis, value): &(Axis, f64)| {
            let Axis { name, min, max, start, .. } = axis;
            vec![name.clone(), format!("{min}..{max}"), start.to_string(), value.to_string()]
        };
        f.write_str(&table(&["Option", "Range", "Start", "Tuned"], params.iter().map(row)))?;
        let advice = "Test the tuned values against the old ones with match --sprt";
        writeln!(f, "\nAfter {} games. {advice}.", self.games)
    }
}

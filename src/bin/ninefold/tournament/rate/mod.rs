//! Places an engine on the ladder of `Skill` steps, by playing the two steps nearest its rating so far.
//!
//! The journal is that of a gauntlet against all the steps, in which each round has one pair.

mod ladder;

use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, ensure};
use ninefold::engine::SKILL_ELO;
use ninefold::text::{printable, quoted};
use serde::Serialize;

use super::header::{Argument, BotOpenings, EngineInfo, Header};
use super::openings::{Opening, Openings};
use super::pipeline::{self, Adaptive};
use super::referee::GameSetup;
use super::run::{Finished, Run};
use super::runner::Runner;
use super::spec::{Protocol, Spec};
use super::standings::{Standings, Tally};
use super::summary::Results;
use super::{Limit, journal};
use crate::console::say;
use crate::record::Record;
use crate::stats;
use crate::table::table;

const STEPS: usize = SKILL_ELO.len();
const LOOKAHEAD: u64 = 16;

/// `run` has the engine to rate.
pub fn rate(mut run: Run) -> Result<Finished<Rated>> {
    run.settings.gauntlet = true;
    run.engines.push(Spec {
        name: "ladder".into(),
        cmd: None,
        args: Vec::new(),
        placeholders: Vec::new(),
        protocol: Protocol::Ugi,
        options: vec![skill_option(0)],
        // Each step's own cap is lower.
        limit: Limit::Nodes(100_000_000),
        margin_ms: None,
    });
    let (openings, book) = Openings::new(&run)?;
    if book.is_some() && run.settings.bot_openings.is_some_and(|how| how != BotOpenings::Force) {
        say("warning: --openings is not used: a CodinGame bot also needs --bot-openings force");
    }
    let runner = Runner::new(&run)?;
    let (players, header) = runner.start(book)?;
    let header = with_every_step(header)?;
    let mut records = HashMap::new();
    let mut keep = |record: Record| _ = records.insert(record.game, record);
    let resume = |path| journal::open(path, &run.files_besides_out(), &header, &mut keep);
    let journal = run.out.as_deref().map(resume).transpose()?;
    let rater = Rater { openings, standings: Standings::new(&header), pairs_issued: [0; STEPS] };
    let played = pipeline::play(&runner, players, rater, records, journal, LOOKAHEAD)?;
    Ok(Finished { result: played.result.rating(), status: played.status })
}

/// Steps count from 0 here, and `Skill` from 1.
fn skill_option(step: usize) -> (String, String) {
    ("Skill".into(), (step + 1).to_string())
}

/// One process plays all the steps, and the journal lists each as an engine.
fn with_every_step(mut header: Header) -> Result<Header> {
    let ladder = header.engines.remove(1);
    for step in 0..STEPS {
        let (option, text) = skill_option(step);
        let name = format!("skill-{text}");
        let is_free = name != header.engines[0].name;
        ensure!(is_free, "{} is the name of a step: give another name=", quoted(&name));
        let options = [(option.to_lowercase(), Argument { text, sha256: None })].into();
        header.engines.push(EngineInfo { name, options, ..ladder.clone() });
    }
    Ok(header)
}

struct Rater {
    openings: Openings,
    /// Of the pairs that the rating has been updated with. A pairing's index is its step.
    standings: Standings,
    pairs_issued: [u64; STEPS],
}

impl Rater {
    /// The skill, and half the width of its 95% interval.
    fn estimate(&self) -> (f64, f64) {
        let pairs = self.standings.tallies().map(|tally| tally.pentanomial);
        let results: Vec<_> = SKILL_ELO.into_iter().zip(pairs).collect();
        let rating = stats::performance(&results, SKILL_ELO[STEPS / 2]);
        let [low, skill, high] =
            [-1.0, 0.0, 1.0].map(|side| ladder::skill_at(rating.elo + side * rating.elo_error));
        (skill, (high - low) / 2.0)
    }

    fn rating(&self) -> Rated {
        let ((skill, skill_error), standings) = (self.estimate(), &self.standings);
        let opponent = |(tally, skill): (&Tally, usize)| {
            (tally.played > 0).then(|| Opponent { skill, results: Results::of(tally) })
        };
        let has_games = standings.games() > 0;
        let mut rated = Rated {
            name: standings.header.engines[0].name.clone(),
            skill: has_games.then(|| skill.clamp(0.0, (STEPS + 1) as f64)),
            skill_error: has_games.then_some(skill_error),
            games: standings.games(),
            repeated_pairs: standings.tallies().map(|tally| tally.repeated_pairs).sum(),
            forfeits: standings.tallies().flat_map(|tally| tally.forfeits[0]).sum(),
            opponents: standings.tallies().zip(1..).filter_map(opponent).collect(),
            notes: Vec::new(),
        };
        rated.add_notes();
        rated
    }
}

impl Adaptive for Rater {
    type Line = Record;

    fn next_pair(&mut self, pair: u64) -> [GameSetup; 2] {
        let skill = self.estimate().0.floor() + (pair % 2) as f64;
        let step = skill.clamp(1.0, STEPS as f64) as usize - 1;
        let Standings { header, schedule, scores, .. } = &self.standings;
        let (game, names) = (schedule.first_game(pair, step), header.names([0, step + 1]));
        let mut setup = GameSetup::new(game, [0, 1], names, self.openings.get(pair));
        setup.options[1] = vec![skill_option(step)];
        let bot_openings = header.settings.bot_openings;
        if matches!(bot_openings, Some(BotOpenings::Vary | BotOpenings::None)) {
            setup.opening = Opening::empty(&header.settings);
        }
        // A step varies with its seed. Replacing its moves weakens it, so that starts only after a repeat.
        if bot_openings == Some(BotOpenings::Vary) && scores[step].tally().repeats > 0 {
            setup.variation = self.pairs_issued[step];
        }
        self.pairs_issued[step] += 1;
        setup.into_pair()
    }

    fn line(&mut self, record: &Record) -> Record {
        record.clone()
    }

    fn update(&mut self, pair: &[Record]) {
        for record in pair {
            self.standings.add(record);
        }
    }

    fn status(&self) -> String {
        self.rating().headline()
    }
}

#[derive(Serialize)]
pub struct Rated {
    name: String,
    /// From 0 to 20, which stand for all that is far off the ladder. `None` before the first pair has ended.
    skill: Option<f64>,
    /// Half the width of the 95% interval.
    skill_error: Option<f64>,
    games: u64,
    repeated_pairs: u64,
    forfeits: u64,
    opponents: Vec<Opponent>,
    notes: Vec<String>,
}

/// The engine's results against a step.
#[derive(Serialize)]
struct Opponent {
    skill: usize,
    #[serde(flatten)]
    results: Results,
}

impl Rated {
    fn headline(&self) -> String {
        match self.skill.zip(self.skill_error) {
            Some((skill, error)) => {
                format!("Skill {skill:.1} ± {error:.1} (95%), from {} games", self.games)
            }
            None => "no rating, as no pair of games has ended".into(),
        }
    }

    fn add_notes(&mut self) {
        let Self { skill, forfeits, repeated_pairs, ref mut notes, .. } = *self;
        if skill.is_some_and(|skill| skill < 1.0) {
            notes.push("it is below the ladder, which starts at Skill 1".into());
        } else if skill.is_some_and(|skill| skill > STEPS as f64) {
            let advice = "play a match against ninefold at full strength";
            notes.push(format!("it is above Skill {STEPS}: {advice}"));
        }
        if forfeits > 0 {
            notes.push(format!("it lost {forfeits} games by forfeit: ninefold check may say why"));
        }
        if repeated_pairs > 0 {
            notes.push(format!("{repeated_pairs} pairs repeat earlier games, and are left out"));
        }
    }
}

impl fmt::Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", printable(&self.name), self.headline())?;
        if !self.opponents.is_empty() {
            let row = |Opponent { skill, results }: &Opponent| {
                let [wins, draws, losses] =
                    [results.wins, results.draws, results.losses].map(|count| count.to_string());
                vec![format!("Skill {skill}"), wins, draws, losses]
            };
            let titles = ["Against", "Wins", "Draws", "Losses"];
            write!(f, "\n{}", table(&titles, self.opponents.iter().map(row)))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "\nNote: {note}."))
    }
}

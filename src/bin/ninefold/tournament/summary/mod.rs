//! The result of a match. It serializes for scripts, and prints as tables for people.

mod notes;
mod text;

use std::collections::BTreeMap;

use serde::Serialize;

use super::standings::{SlowestMove, Standings, Tally};
use crate::console::say;
use crate::record::Reason;
use crate::stats::{self, EloEstimate, Pentanomial, Rating, Sprt, Verdict};

#[derive(Serialize)]
pub struct Summary {
    /// Repeats included.
    games: u64,
    pairs: Vec<Pairing>,
    /// Best first.
    engines: Vec<Total>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Sprt>,
    repeats: u64,
    notes: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Serialize)]
pub struct Pairing {
    a: String,
    b: String,
    #[serde(flatten)]
    results: Results,
    as_x: Results,
    as_o: Results,
    pentanomial: Pentanomial,
    repeated_pairs: u64,
    stopped_by_repeats: bool,
    #[serde(flatten)]
    estimate: EloEstimate,
    #[serde(flatten)]
    test: Option<Test>,
}

#[derive(Serialize)]
struct Test {
    llr: f64,
    verdict: Option<Verdict>,
    /// How many pairs the ratio is of.
    tested_pairs: u64,
}

#[derive(Default, Serialize)]
struct Total {
    name: String,
    games: u64,
    points: f64,
    forfeits: BTreeMap<String, u64>,
    as_x: Results,
    as_o: Results,
    slowest_move: Option<SlowestMove>,
    #[serde(flatten)]
    rating: Option<Rating>,
}

impl Summary {
    pub(super) fn new(standings: &Standings) -> Self {
        let pairing = |index| Pairing::new(standings, index);
        let pairs: Vec<Pairing> = (0..standings.scores.len()).map(pairing).collect();
        Self {
            games: standings.games(),
            engines: totals(standings, &pairs),
            pairs,
            sprt: standings.header.settings.sprt,
            repeats: standings.tallies().map(|tally| tally.repeats).sum(),
            notes: notes::all(standings),
        }
    }

    pub fn warn_of_repeats(&self) {
        let Self { repeats, games, .. } = *self;
        if repeats > 0 {
            say(&format!(
                "warning: {repeats} of the {games} games repeat an earlier one, so their pairs are left out of the figures"
            ));
        }
    }
}

impl Results {
    fn new([losses, draws, wins]: [u64; 3]) -> Self {
        Self { wins, draws, losses }
    }

    /// With both sides together.
    pub fn of(tally: &Tally) -> Self {
        Self::new(tally.results[0]).plus(Self::new(tally.results[1]))
    }

    fn plus(self, other: Self) -> Self {
        Self::new([self.losses + other.losses, self.draws + other.draws, self.wins + other.wins])
    }

    fn of_opponent(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl Pairing {
    pub fn new(standings: &Standings, pairing: usize) -> Self {
        let [a, b] = standings.header.names(standings.schedule.pairings[pairing]);
        let score = &standings.scores[pairing];
        let tally = score.tally();
        let [as_x, as_o] = tally.results.map(Results::new);
        let test =
            Test { llr: score.llr, verdict: score.verdict, tested_pairs: score.in_order.pairs() };
        Self {
            a,
            b,
            results: Results::of(tally),
            as_x,
            as_o,
            pentanomial: tally.pentanomial,
            repeated_pairs: tally.repeated_pairs,
            stopped_by_repeats: score.is_stopped_by_repeats,
            estimate: EloEstimate::new(tally.pentanomial),
            test: standings.header.settings.sprt.map(|_| test),
        }
    }
}

impl Total {
    fn add(&mut self, as_x: Results, as_o: Results, forfeits: [u64; 3]) {
        (self.as_x, self.as_o) = (self.as_x.plus(as_x), self.as_o.plus(as_o));
        let results = self.as_x.plus(self.as_o);
        (self.games, self.points) =
            (results.games(), results.wins as f64 + results.draws as f64 / 2.0);
        for (reason, count) in Reason::FORFEITS.iter().zip(forfeits) {
            *self.forfeits.entry(reason.to_string()).or_default() += count;
        }
    }

    fn share(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }
}

fn totals(standings: &Standings, pairs: &[Pairing]) -> Vec<Total> {
    let engines = standings.header.engines.iter().zip(&standings.slowest_moves);
    let mut totals: Vec<Total> = engines
        .map(|(engine, &slowest_move)| Total {
            name: engine.name.clone(),
            slowest_move,
            ..Total::default()
        })
        .collect();
    let pairings = standings.schedule.pairings.iter().copied().zip(pairs);
    for (([a, b], pair), tally) in pairings.clone().zip(standings.tallies()) {
        let [forfeits_of_a, forfeits_of_b] = tally.forfeits;
        totals[a].add(pair.as_x, pair.as_o, forfeits_of_a);
        totals[b].add(pair.as_o.of_opponent(), pair.as_x.of_opponent(), forfeits_of_b);
    }
    if totals.len() > 2 {
        let results: Vec<_> = pairings.map(|(engines, pair)| (engines, pair.pentanomial)).collect();
        let ratings = stats::rating_list(totals.len(), &results);
        totals.iter_mut().zip(ratings).for_each(|(total, rating)| total.rating = rating);
    }
    let elo = |total: &Total| total.rating.map_or(f64::NEG_INFINITY, |rating| rating.elo);
    totals.sort_by(|a, b| elo(b).total_cmp(&elo(a)).then(b.share().total_cmp(&a.share())));
    totals
}

//! The result of a match, for scripts as JSON and for people as a table.

use std::collections::BTreeMap;
use std::fmt;

use ninefold::text::quoted;
use serde::Serialize;

use super::Protocol;
use super::header::Header;
use super::standings::Standings;
use crate::record::Reason;
use crate::stats::{EloEstimate, Pentanomial, Sprt, Verdict};

#[derive(Serialize)]
pub struct Summary {
    games: u64,
    pairs: Vec<Pairing>,
    /// Best first.
    engines: Vec<Total>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Sprt>,
    repeats: u64,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Pairing {
    a: String,
    b: String,
    wins: u64,
    draws: u64,
    losses: u64,
    pentanomial: Pentanomial,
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
}

impl Summary {
    pub(super) fn new(header: &Header, standings: &Standings) -> Self {
        let bots = header.engines.iter().filter(|engine| engine.proto == Protocol::CodinGame);
        let notes = bots.map(|bot| {
            let name = quoted(&bot.name);
            format!("the games of {name} start from the empty board, as CodinGame's protocol cannot set a position")
        });
        Self {
            games: standings.games(),
            pairs: (0..standings.scores.len())
                .map(|pairing| Pairing::new(header, standings, pairing))
                .collect(),
            engines: totals(header, standings),
            sprt: header.settings.sprt,
            repeats: standings.repeats(),
            notes: notes.collect(),
        }
    }

    /// What makes the figures less sure than they look.
    pub fn warning(&self) -> Option<String> {
        let Self { repeats, games, .. } = *self;
        (repeats > 0).then(|| {
            format!("{repeats} of the {games} games repeat another move for move, so the intervals are too narrow")
        })
    }

    /// One pairing on one line.
    pub(super) fn running_score(header: &Header, standings: &Standings, pairing: usize) -> String {
        let Pairing { a, b, wins, draws, losses, estimate, test, .. } =
            Pairing::new(header, standings, pairing);
        let llr = test.map(|test| format!(", LLR {:.2}", test.llr)).unwrap_or_default();
        format!(
            "{a} vs {b}: +{wins} ={draws} -{losses}, Elo {}{llr}",
            interval(estimate.elo, estimate.elo_error)
        )
    }
}

impl Pairing {
    fn new(header: &Header, standings: &Standings, pairing: usize) -> Self {
        let [a, b] =
            standings.schedule.pairings[pairing].map(|engine| header.engines[engine].name.clone());
        let score = &standings.scores[pairing];
        let ([losses, draws, wins], pentanomial) =
            (score.tally().results, score.tally().pentanomial);
        let test =
            Test { llr: score.llr, verdict: score.verdict, tested_pairs: score.tested.pairs() };
        let test = header.settings.sprt.map(|_| test);
        Self {
            a,
            b,
            wins,
            draws,
            losses,
            pentanomial,
            estimate: EloEstimate::new(pentanomial),
            test,
        }
    }

    fn row(&self) -> Vec<String> {
        let Self { a, b, wins, draws, losses, pentanomial, estimate, .. } = self;
        let is_sweep = estimate.elo.is_none() && *pentanomial != [0; 5];
        vec![
            format!("{a} vs {b}"),
            wins.to_string(),
            draws.to_string(),
            losses.to_string(),
            pentanomial.map(|count| count.to_string()).join(" "),
            if is_sweep { "sweep".into() } else { interval(estimate.elo, estimate.elo_error) },
            interval(estimate.nelo, estimate.nelo_error),
            format!("{:.1}%", 100.0 * estimate.los),
        ]
    }
}

fn totals(header: &Header, standings: &Standings) -> Vec<Total> {
    let total = |name: &String| Total { name: name.clone(), ..Total::default() };
    let mut totals: Vec<Total> = header.engines.iter().map(|engine| total(&engine.name)).collect();
    for (engines, score) in standings.schedule.pairings.iter().zip(&standings.scores) {
        let tally = score.tally();
        let [losses, draws, wins] = tally.results;
        for ((&engine, wins), forfeits) in engines.iter().zip([wins, losses]).zip(tally.forfeits) {
            let total = &mut totals[engine];
            total.games += tally.games();
            total.points += wins as f64 + draws as f64 / 2.0;
            for (reason, count) in Reason::FORFEITS.iter().zip(forfeits) {
                *total.forfeits.entry(reason.to_string()).or_default() += count;
            }
        }
    }
    totals.sort_by(|first, second| second.share().total_cmp(&first.share()));
    totals
}

impl Total {
    fn share(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }

    fn row(&self) -> Vec<String> {
        let forfeits = self.forfeits.iter().filter(|&(_, &count)| count > 0);
        let forfeits: Vec<String> =
            forfeits.map(|(reason, count)| format!("{count} {reason}")).collect();
        vec![
            self.name.clone(),
            self.games.to_string(),
            format!("{:.1}", self.points),
            format!("{:.1}%", 100.0 * self.share()),
            if forfeits.is_empty() { "0".into() } else { forfeits.join(", ") },
        ]
    }
}

fn interval(value: Option<f64>, error: Option<f64>) -> String {
    value.zip(error).map_or("-".into(), |(value, error)| format!("{value:+.1} ± {error:.1}"))
}

/// The first column is set to the left, and the others to the right.
fn table(
    f: &mut fmt::Formatter<'_>,
    titles: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let rows: Vec<Vec<String>> =
        [titles.iter().map(|&title| title.into()).collect()].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..titles.len()).map(width).collect();
    for row in &rows {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.chars().count());
            if column == 0 {
                write!(f, "{cell}{padding}")
            } else {
                write!(f, "  {padding}{cell}")
            }?;
        }
        writeln!(f)?;
    }
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(
            f,
            &["Engine", "Games", "Points", "Score", "Forfeits"],
            self.engines.iter().map(Total::row),
        )?;
        writeln!(f)?;
        let titles =
            ["Pairing", "Wins", "Draws", "Losses", "Pentanomial", "Elo (95%)", "nElo (95%)", "LOS"];
        table(f, &titles, self.pairs.iter().map(Pairing::row))?;
        if let Some(Sprt { elo0, elo1, model }) = self.sprt {
            writeln!(f, "\nSPRT of {model} Elo [{elo0}, {elo1}], bounds ±{:.2}", Sprt::BOUND)?;
        }
        for Pairing { a, b, test, .. } in &self.pairs {
            if let Some(Test { llr, verdict, tested_pairs }) = test {
                let verdict =
                    verdict.map_or("no verdict".into(), |verdict| format!("{verdict} accepted"));
                writeln!(f, "{a} vs {b}: LLR {llr:.2} after {tested_pairs} pairs, {verdict}")?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "\nNote: {note}."))
    }
}

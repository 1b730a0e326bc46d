//! A match's result as tables.

use std::fmt;

use ninefold::text::printable;

use super::{Pairing, Results, Summary, Test, Total};
use crate::stats::{EloEstimate, Sprt};
use crate::table::table;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rows with no games are left out, unless that is all of them.
        let has_none = self.engines.iter().all(|total| total.games == 0);
        let engines = self.engines.iter().filter(|total| has_none || total.games > 0);
        let titles = [
            "Engine",
            "Elo (95%)",
            "Games",
            "Points",
            "Score",
            "As X",
            "As O",
            "Slowest move",
            "Forfeits",
        ];
        writeln!(f, "{}", table(&titles, engines.map(Total::row)))?;
        let pairs = self.pairs.iter().filter(|pair| has_none || pair.results.games() > 0);
        let titles =
            ["Pairing", "Wins", "Draws", "Losses", "Pentanomial", "Elo (95%)", "nElo (95%)", "LOS"];
        f.write_str(&table(&titles, pairs.map(Pairing::row)))?;
        if let Some(Sprt { elo0, elo1, model }) = self.sprt {
            writeln!(f, "\nSPRT of {model} Elo [{elo0}, {elo1}], bounds ±{:.2}", Sprt::BOUND)?;
        }
        for pair in &self.pairs {
            if let Some(Test { llr, verdict, tested_pairs }) = pair.test {
                let verdict =
                    verdict.map_or("no verdict".into(), |verdict| format!("{verdict} accepted"));
                let title = printable(&pair.title());
                writeln!(f, "{title}: LLR {llr:.2} after {tested_pairs} pairs, {verdict}")?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "\nNote: {note}."))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl Pairing {
    /// The score so far, on one line.
    pub fn line(&self) -> String {
        let llr =
            self.test.as_ref().map(|test| format!(", LLR {:.2}", test.llr)).unwrap_or_default();
        format!("{}: {}, Elo {}{llr}", self.title(), self.results, self.elo())
    }

    fn title(&self) -> String {
        format!("{} vs {}", self.a, self.b)
    }

    fn elo(&self) -> String {
        let EloEstimate { elo, elo_error, elo_low, elo_high, .. } = self.estimate;
        match elo {
            None if self.pentanomial != [0; 5] => "sweep".into(),
            Some(elo) if !self.estimate.is_symmetric() => {
                let [low, high] =
                    [elo_low.unwrap_or(f64::NEG_INFINITY), elo_high.unwrap_or(f64::INFINITY)];
                format!("{elo:+.1} [{low:+.0}, {high:+.0}]")
            }
            _ => interval(elo, elo_error),
        }
    }

    fn row(&self) -> Vec<String> {
        vec![
            self.title(),
            self.results.wins.to_string(),
            self.results.draws.to_string(),
            self.results.losses.to_string(),
            self.pentanomial.map(|count| count.to_string()).join(" "),
            self.elo(),
            interval(self.estimate.nelo, self.estimate.nelo_error),
            format!("{:.1}%", 100.0 * self.estimate.los),
        ]
    }
}

impl Total {
    fn row(&self) -> Vec<String> {
        let forfeits = self.forfeits.iter().filter(|&(_, &count)| count > 0);
        let forfeits: Vec<String> =
            forfeits.map(|(reason, count)| format!("{count} {reason}")).collect();
        let rating = self.rating.map(|rating| interval(Some(rating.elo), Some(rating.elo_error)));
        vec![
            self.name.clone(),
            rating.unwrap_or_default(),
            self.games.to_string(),
            format!("{:.1}", self.points),
            format!("{:.1}%", 100.0 * self.share()),
            self.as_x.to_string(),
            self.as_o.to_string(),
            self.slowest_move.map(|slowest| format!("{} ms", slowest.time)).unwrap_or_default(),
            if forfeits.is_empty() { "0".into() } else { forfeits.join(", ") },
        ]
    }
}

fn interval(value: Option<f64>, error: Option<f64>) -> String {
    value.zip(error).map_or("-".into(), |(value, error)| format!("{value:+.1} ± {error:.1}"))
}

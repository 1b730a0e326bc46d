//! The difference in strength that a match shows, and how sure it is.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::{NELO_PER_DEVIATION, Pentanomial, moments};

/// Standard errors in half of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A figure that the games leave infinite or undefined is `None`, and never NaN.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct EloEstimate {
    pub elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub elo_error: Option<f64>,
    /// Normalised Elo: the lead in standard deviations, which says how many games it takes to show.
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl EloEstimate {
    pub fn new(counts: Pentanomial) -> Self {
        let pairs = counts.iter().sum::<u64>() as f64;
        if pairs == 0.0 {
            return Self { elo: None, elo_error: None, nelo: None, nelo_error: None, los: 0.5 };
        }
        let (score, variance) = moments(counts.map(|count| count as f64));
        let lead = score - 0.5;
        let (nelo, los, variance) = if variance > 0.0 {
            let nelo = NELO_PER_DEVIATION * lead / (2.0 * variance).sqrt();
            let los = libm::erfc(-lead / (variance / pairs).sqrt() / SQRT_2) / 2.0;
            (Some(nelo), los, variance)
        } else {
            // Pairs that all end alike do not make a result certain. The likelihood is a sign test's, and the
            // variance allows for one more pair that ends a game differently.
            let sign = f64::from(lead.total_cmp(&0.0) as i8);
            let los = 0.5 + sign * (0.5 - libm::exp2(-pairs - 1.0));
            ((lead == 0.0).then_some(0.0), los, 0.25 / (pairs + 1.0))
        };
        let reach = Z * (variance / pairs).sqrt();
        let error = || match (elo(score - reach), elo(score + reach)) {
            (Some(low), Some(high)) => (high - low) / 2.0,
            // An end of the interval is infinite, so take the slope at the score.
            _ => reach * 400.0 / (LN_10 * score * (1.0 - score)),
        };
        Self {
            elo: elo(score),
            elo_error: elo(score).map(|_| error()),
            nelo,
            nelo_error: nelo.map(|_| NELO_PER_DEVIATION * Z / (2.0 * pairs).sqrt()),
            los,
        }
    }
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(counts: Pentanomial) -> String {
        let EloEstimate { elo, elo_error, nelo, nelo_error, los } = EloEstimate::new(counts);
        let figures = [elo, elo_error, nelo, nelo_error, Some(100.0 * los)];
        figures.map(|figure| figure.map_or("-".into(), |figure| format!("{figure:.2}"))).join(" ")
    }

    #[test]
    fn agrees_with_the_figures_of_fastchess() {
        assert_eq!(text([332, 433, 498, 333, 334]), "-8.64 10.33 -9.17 10.96 5.05");
    }

    #[test]
    fn pairs_that_all_end_alike_are_not_certain() {
        assert_eq!(text([0, 0, 0, 0, 0]), "- - - - 50.00");
        assert_eq!(text([0, 0, 0, 0, 1]), "- - - - 75.00");
        assert_eq!(text([3, 0, 0, 0, 0]), "- - - - 6.25");
        assert_eq!(text([0, 0, 100, 0, 0]), "0.00 6.78 0.00 48.15 50.00");
    }

    #[test]
    fn every_small_match_has_finite_figures() {
        for code in 0..4_u64.pow(5) {
            let figures = text(std::array::from_fn(|kind| code >> (2 * kind) & 3));
            assert!(!figures.contains("NaN") && !figures.contains("inf"), "{code}: {figures}");
        }
    }
}

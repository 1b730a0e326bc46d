//! The difference in strength that a match shows, and how sure it is.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::{NELO_PER_DEVIATION, Pentanomial, Z, moments};

/// A figure that the games leave infinite or undefined is `None`, and never NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct EloEstimate {
    pub elo: Option<f64>,
    /// Half the width of the 95% interval. Where `elo` ± that would hold 0 and the interval does not, or the reverse,
    /// it is the distance to the interval's end on the side of 0.
    pub elo_error: Option<f64>,
    /// The ends of the 95% interval. It leaves out 0 exactly when `los` is outside 2.5% to 97.5%.
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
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
            return Self { los: 0.5, ..Self::default() };
        }
        let (score, variance) = moments(counts.map(|count| count as f64));
        let lead = score - 0.5;
        // `reach` is half the width of the score's interval. Pairs that all end alike do not make a result certain.
        let (nelo, los, reach) = if variance > 0.0 {
            let standard_error = (variance / pairs).sqrt();
            let nelo = NELO_PER_DEVIATION * lead / (2.0 * variance).sqrt();
            (Some(nelo), libm::erfc(-lead / standard_error / SQRT_2) / 2.0, Z * standard_error)
        } else if lead == 0.0 {
            // The variance allows for one more pair that is won or lost.
            (Some(0.0), 0.5, Z * (0.25 / (pairs + 1.0) / pairs).sqrt())
        } else {
            // A sign test: under a uniform prior, the chance of such a pair is below q with probability q^(pairs + 1).
            let los = 0.5 + lead.signum() * (0.5 - libm::exp2(-pairs - 1.0));
            (None, los, 2.0 * lead.abs() * (1.0 - libm::pow(0.025, 1.0 / (pairs + 1.0))))
        };
        Self {
            elo: elo(score),
            elo_error: elo_error(score, reach),
            elo_low: elo(score - reach),
            elo_high: elo(score + reach),
            nelo,
            nelo_error: nelo.map(|_| NELO_PER_DEVIATION * Z / (2.0 * pairs).sqrt()),
            los,
        }
    }

    /// Whether `elo` ± `elo_error` gives both ends of the interval, to a twentieth of the error.
    pub fn is_symmetric(&self) -> bool {
        let is_near = |end: Option<f64>| {
            let figures = end.zip(self.elo).zip(self.elo_error);
            figures.is_some_and(|((end, elo), error)| {
                ((end - elo).abs() - error).abs() <= error / 20.0
            })
        };
        is_near(self.elo_low) && is_near(self.elo_high)
    }
}

fn elo_error(score: f64, reach: f64) -> Option<f64> {
    // The error is the same for either side, so take the leader's.
    let score = score.max(1.0 - score);
    let (lead, low, high) = (elo(score)?, elo(score - reach), elo(score + reach));
    // Where an end is infinite, take the slope at the score.
    let by_slope = reach * 400.0 / (LN_10 * score * (1.0 - score));
    let half_width = low.zip(high).map_or(by_slope, |(low, high)| (high - low) / 2.0);
    Some(low.filter(|&low| (low > 0.0) != (lead > half_width)).map_or(half_width, |low| lead - low))
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(counts: Pentanomial) -> String {
        let EloEstimate { elo, elo_error, nelo, nelo_error, los, .. } = EloEstimate::new(counts);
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
    fn the_interval_and_the_error_agree_with_the_likelihood_of_superiority() {
        for code in 1..7_u64.pow(5) {
            let counts = std::array::from_fn(|kind| {
                [0, 1, 2, 3, 4, 7, 20][(code / 7_u64.pow(kind as u32) % 7) as usize]
            });
            let EloEstimate { elo, elo_error, elo_low, elo_high, los, .. } =
                EloEstimate::new(counts);
            assert_eq!(elo_low.is_some_and(|low| low > 0.0), los > 0.975, "{counts:?}");
            assert_eq!(elo_high.is_some_and(|high| high < 0.0), los < 0.025, "{counts:?}");
            if let Some((elo, error)) = elo.zip(elo_error) {
                assert_eq!(elo.abs() > error, (los - 0.5).abs() > 0.475, "{counts:?}");
            }
        }
    }

    #[test]
    fn a_lopsided_result_has_a_lopsided_interval() {
        // 17 wins, a draw and 2 losses.
        let estimate = EloEstimate::new([0, 0, 2, 1, 7]);
        assert!(text([0, 0, 2, 1, 7]).starts_with("338.04 147.12 "));
        assert!((estimate.elo_low.unwrap() - 190.92).abs() < 0.01 && !estimate.is_symmetric());
    }

    #[test]
    fn every_small_match_has_finite_figures() {
        for code in 0..4_u64.pow(5) {
            let figures = text(std::array::from_fn(|kind| code >> (2 * kind) & 3));
            assert!(!figures.contains("NaN") && !figures.contains("inf"), "{code}: {figures}");
        }
    }
}

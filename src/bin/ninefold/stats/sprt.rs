//! The generalised sequential probability ratio test, as Michel Van den Bergh worked it out for Fishtest.
//!
//! Each hypothesis fixes only the strength, so it is judged by the likeliest distribution of pairs that has it.

use std::array;
use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::{NELO_PER_DEVIATION, Pentanomial, SCORES, moments};

/// The kind of Elo in the hypotheses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Model {
    #[default]
    Normalized,
    Logistic,
}
serde_plain::derive_serialize_from_display!(Model);
serde_plain::derive_deserialize_from_fromstr!(Model, "normalized or logistic");

/// The hypothesis that was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
pub enum Verdict {
    H0,
    H1,
}

/// A test of H0, that the lead is `elo0`, against H1, that it is `elo1`, with α = β = 0.05.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
}

impl Sprt {
    /// The log-likelihood ratio that decides, with either sign: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_438_979_166_440_3;

    /// The largest lead that a hypothesis may name.
    pub const MAX_ELO: f64 = 500.0;

    /// Whether the hypotheses are in order and in range.
    pub fn is_valid(&self) -> bool {
        -Self::MAX_ELO <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= Self::MAX_ELO
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, counts: Pentanomial) -> f64 {
        if counts == [0; 5] {
            return 0.0;
        }
        // A kind of pair that has not come up yet must stay possible.
        let counts = counts.map(|count| (count as f64).max(1e-3));
        let pairs: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / pairs);
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Normalized => likeliest_with_lead(seen, SQRT_2 * elo / NELO_PER_DEVIATION),
            Model::Logistic => {
                let mean = 1.0 / (1.0 + libm::exp10(-elo / 400.0));
                likeliest(seen, SCORES.map(|score| score - mean))
            }
        });
        (0..5).map(|kind| counts[kind] * libm::log(alternative[kind] / null[kind])).sum()
    }

    pub fn verdict(llr: f64) -> Option<Verdict> {
        (llr.abs() >= Self::BOUND).then_some(if llr > 0.0 { Verdict::H1 } else { Verdict::H0 })
    }
}

/// Of the distributions under which `terms` average zero, the one that makes `seen` likeliest.
///
/// It is `seen / (1 + λ·term)` for a Lagrange multiplier λ. The average falls as λ grows, so bisection finds it.
fn likeliest(seen: [f64; 5], terms: [f64; 5]) -> [f64; 5] {
    let tilted = |lambda: f64| array::from_fn(|kind| seen[kind] / (1.0 + lambda * terms[kind]));
    let mut low = -1.0 / terms.into_iter().fold(1e-9, f64::max);
    let mut high = -1.0 / terms.into_iter().fold(-1e-9, f64::min);
    for _ in 0..52 {
        let middle = f64::midpoint(low, high);
        let average: f64 = terms.iter().zip(tilted(middle)).map(|(term, p)| term * p).sum();
        *(if average > 0.0 { &mut low } else { &mut high }) = middle;
    }
    tilted(f64::midpoint(low, high))
}

/// The likeliest distribution whose mean is `lead` standard deviations above a half.
///
/// That condition is not linear. Each step takes its tangent at a deviation, and moves towards the one that results.
fn likeliest_with_lead(seen: [f64; 5], lead: f64) -> [f64; 5] {
    // The widest distribution with this lead, of double wins and double losses alone.
    let mut deviation = 0.5 / (1.0 + lead * lead).sqrt();
    let mut chances = seen;
    for _ in 0..200 {
        let mean = 0.5 + lead * deviation;
        let tangent =
            |score: f64| f64::midpoint(deviation, (score - mean) * (score - mean) / deviation);
        chances = likeliest(seen, SCORES.map(|score| score - 0.5 - lead * tangent(score)));
        let step = moments(chances).1.sqrt() - deviation;
        if step.abs() < 1e-8 {
            break;
        }
        // Damped, as full steps can oscillate.
        deviation += 0.7 * step;
    }
    chances
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::{Purpose, stream};
    use crate::stats::EloEstimate;

    const MODELS: [Model; 2] = [Model::Normalized, Model::Logistic];

    /// The verdict on these kinds of pair, and how many pairs it took.
    fn run(test: Sprt, kinds: impl Iterator<Item = usize>) -> Option<(Verdict, u64)> {
        let mut counts = [0; 5];
        kinds.zip(1..).find_map(|(kind, pairs)| {
            counts[kind] += 1;
            Some((Sprt::verdict(test.llr(counts))?, pairs))
        })
    }

    #[test]
    fn agrees_with_the_figures_of_fastchess() {
        for (counts, elo0, elo1, model, llr) in [
            ([365, 16618, 36229, 16974, 390], 0.0, 2.0, Model::Normalized, "2.25"),
            ([127, 4883, 10712, 5150, 104], -1.75, 0.25, Model::Normalized, "3.01"),
            ([223, 9863, 21279, 10037, 246], 0.5, 2.5, Model::Logistic, "-3.07"),
        ] {
            assert_eq!(format!("{:.2}", Sprt { elo0, elo1, model }.llr(counts)), llr);
        }
    }

    #[test]
    fn the_fitted_distribution_has_the_lead_even_for_lopsided_counts() {
        for code in 0..3_u32.pow(5) {
            let counts: [f64; 5] = array::from_fn(|kind| {
                [1e-3, 2.0, 900.0][(code / 3_u32.pow(kind as u32) % 3) as usize]
            });
            let seen = counts.map(|count| count / counts.iter().sum::<f64>());
            for elo in [-Sprt::MAX_ELO, -5.0, 0.0, 2.0, 50.0, 200.0, Sprt::MAX_ELO] {
                let lead = SQRT_2 * elo / NELO_PER_DEVIATION;
                let chances = likeliest_with_lead(seen, lead);
                let (mean, variance) = moments(chances);
                let fitted = (mean - 0.5) / variance.sqrt();
                assert!((fitted - lead).abs() < 1e-4, "{counts:?} at {elo}: {fitted} for {lead}");
                assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{counts:?} at {elo}");
            }
        }
    }

    #[test]
    fn a_short_run_of_like_pairs_decides_nothing() {
        for (model, kind) in
            MODELS.into_iter().flat_map(|model| (0..5).map(move |kind| (model, kind)))
        {
            let test = Sprt { elo0: 0.0, elo1: 10.0, model };
            assert_eq!(run(test, std::iter::repeat_n(kind, 40)), None, "{model} {kind}");
        }
    }

    #[test]
    fn a_long_sweep_decides() {
        for model in MODELS {
            let verdict =
                |kind| run(Sprt { elo0: 0.0, elo1: 10.0, model }, std::iter::repeat_n(kind, 200));
            assert_eq!(verdict(4).unwrap().0, Verdict::H1);
            assert_eq!(verdict(0).unwrap().0, Verdict::H0);
        }
    }

    #[test]
    fn each_hypothesis_is_wrongly_rejected_about_one_time_in_twenty() {
        const TESTS: u64 = 400;
        let (even, ahead) = ([10, 20, 40, 20, 10], [6, 16, 40, 24, 14]);
        let lead = EloEstimate::new(ahead);
        for (model, elo1) in MODELS.into_iter().zip([lead.nelo.unwrap(), lead.elo.unwrap()]) {
            for (truth, weights) in [(Verdict::H0, even), (Verdict::H1, ahead)] {
                let urn: Vec<usize> = (0..5)
                    .flat_map(|kind| std::iter::repeat_n(kind, weights[kind] as usize))
                    .collect();
                let wrong = (0..TESTS).filter(|&trial| {
                    let mut random = stream(1, Purpose::PairSeed, [trial, truth as u64]);
                    let kinds = std::iter::repeat_with(|| urn[random.random_range(0..urn.len())]);
                    run(Sprt { elo0: 0.0, elo1, model }, kinds).unwrap().0 != truth
                });
                let wrong = wrong.count();
                assert!((8..=32).contains(&wrong), "{model}, {truth}: {wrong} of {TESTS}");
            }
        }
    }
}

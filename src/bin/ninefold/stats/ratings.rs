//! Ratings from the results against several opponents, by the logistic (Bradley–Terry) model.
//!
//! The intervals use the sandwich estimator, with the variance of the pairs as they were seen. So they allow for draws,
//! and for the two games of a pair not being independent.

use std::f64::consts::LN_10;

use serde::Serialize;

use super::{Pentanomial, SCORES, Z};

/// Elo for each unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Added to each sum of squared residuals, in points², as pairs that all end alike are not certain.
const VARIANCE_FLOOR: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub elo_error: f64,
}

/// One pairing's terms of the log-likelihood, at a lead in log-odds.
struct Terms {
    /// The first derivative: points minus expected points.
    gradient: f64,
    /// Minus the second derivative: games · p · (1 − p).
    information: f64,
    /// The gradient's variance: the sum of each pair's squared residual.
    variance: f64,
}

impl Terms {
    fn new(pairs: [f64; 5], lead: f64) -> Self {
        let expected = 1.0 / (1.0 + libm::exp(-lead));
        let residuals = || pairs.into_iter().zip(SCORES.map(|score| 2.0 * (score - expected)));
        Self {
            gradient: residuals().map(|(count, residual)| count * residual).sum(),
            information: 2.0 * pairs.iter().sum::<f64>() * expected * (1.0 - expected),
            variance: residuals().map(|(count, residual)| count * residual * residual).sum(),
        }
    }
}

/// One engine's rating from its results against opponents of known Elo.
///
/// A wide normal prior around `prior_elo` keeps it finite after a sweep.
pub fn performance(results: &[(f64, Pentanomial)], prior_elo: f64) -> Rating {
    const PRIOR_DEVIATION: f64 = 1000.0 / ELO_PER_LOGIT;
    let precision = 1.0 / (PRIOR_DEVIATION * PRIOR_DEVIATION);
    let total = |elo: f64, term: fn(Terms) -> f64| -> f64 {
        let terms = |&(opponent, pairs): &(f64, Pentanomial)| {
            Terms::new(pairs.map(|count| count as f64), (elo - opponent) / ELO_PER_LOGIT)
        };
        results.iter().map(terms).map(term).sum()
    };
    // The gradient falls as the rating grows, so bisection finds its zero.
    let (mut low, mut high) = (prior_elo - 10_000.0, prior_elo + 10_000.0);
    for _ in 0..40 {
        let elo = f64::midpoint(low, high);
        let gradient =
            total(elo, |terms| terms.gradient) - precision * (elo - prior_elo) / ELO_PER_LOGIT;
        *(if gradient > 0.0 { &mut low } else { &mut high }) = elo;
    }
    let information = total(low, |terms| terms.information) + precision;
    let variance =
        total(low, |terms| terms.variance) + VARIANCE_FLOOR * information.min(1.0) + precision;
    Rating { elo: low, elo_error: Z * ELO_PER_LOGIT * variance.sqrt() / information }
}

/// The maximum-likelihood ratings, with a mean of 0. An engine that has no pairs has none.
///
/// `results` are the engines `a` and `b` of each pairing, with `a`'s pairs. Each pairing gets one virtual draw, which
/// keeps a sweep finite.
pub fn rating_list(engines: usize, results: &[([usize; 2], Pentanomial)]) -> Vec<Option<Rating>> {
    let mut has_played = vec![false; engines];
    for ([a, b], _) in results.iter().filter(|(_, pairs)| *pairs != [0; 5]) {
        (has_played[*a], has_played[*b]) = (true, true);
    }
    let with_draw = |&(seats, pairs): &([usize; 2], Pentanomial)| {
        let mut pairs = pairs.map(|count| count as f64);
        pairs[2] += 0.5;
        seats.iter().all(|&engine| has_played[engine]).then_some((seats, pairs))
    };
    let results: Vec<_> = results.iter().filter_map(with_draw).collect();
    let (logits, covariance) = fit(engines, &results);
    let rating = |engine: usize| {
        let row = &covariance[engine];
        let variance = results.iter().map(|&([a, b], pairs)| {
            let residuals = Terms::new(pairs, logits[a] - logits[b]).variance + VARIANCE_FLOOR;
            residuals * (row[a] - row[b]) * (row[a] - row[b])
        });
        // Rounded, so that engines with the same results tie.
        let elo = (ELO_PER_LOGIT * logits[engine] * 1e3).round() / 1e3 + 0.0;
        Rating { elo, elo_error: Z * ELO_PER_LOGIT * variance.sum::<f64>().sqrt() }
    };
    (0..engines).map(|engine| has_played[engine].then(|| rating(engine))).collect()
}

/// Newton's method. Gives the ratings in log-odds, and the inverse of the information matrix.
fn fit(engines: usize, results: &[([usize; 2], [f64; 5])]) -> (Vec<f64>, Vec<Vec<f64>>) {
    // Results fix only differences. This makes the matrix invertible, and the mean of the ratings 0.
    const RIDGE: f64 = 1e-6;
    let (mut logits, mut matrix) = (vec![0.0; engines], Vec::new());
    for _ in 0..100 {
        let mut gradient: Vec<f64> = logits.iter().map(|logit| -RIDGE * logit).collect();
        matrix = vec![vec![0.0; engines]; engines];
        matrix.iter_mut().enumerate().for_each(|(engine, row)| row[engine] = RIDGE);
        for &([a, b], pairs) in results {
            let terms = Terms::new(pairs, logits[a] - logits[b]);
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                gradient[own] += sign * terms.gradient;
                matrix[own][own] += terms.information;
                matrix[own][other] -= terms.information;
            }
        }
        invert(&mut matrix);
        let steps: Vec<f64> =
            matrix.iter().map(|row| row.iter().zip(&gradient).map(|(x, y)| x * y).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        // A full step from far away can overshoot.
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < 1e-6 {
            break;
        }
    }
    (logits, matrix)
}

/// Gauss–Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn invert(matrix: &mut [Vec<f64>]) {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        for entry in &mut pivot_row {
            *entry /= pivot;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[index] = pivot_row;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::{Purpose, Stream, stream};

    /// A third of the games that the weaker side would win, and as many others, are draws.
    fn simulate(lead: f64, pairs: u64, random: &mut Stream) -> Pentanomial {
        let expected = 1.0 / (1.0 + libm::exp10(-lead / 400.0));
        let half_draws = expected.min(1.0 - expected) / 3.0;
        let mut game = || {
            let luck: f64 = random.random();
            usize::from(luck < expected - half_draws) + usize::from(luck < expected + half_draws)
        };
        let mut counts = [0; 5];
        (0..pairs).for_each(|_| counts[game() + game()] += 1);
        counts
    }

    #[test]
    fn a_listed_interval_holds_the_true_rating_19_times_in_20() {
        let truth = [180.0, 20.0, -50.0, -150.0];
        for pairings in
            [&[[0, 1], [0, 2], [0, 3]][..], &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]]
        {
            let (mut random, mut misses) = (stream(1, Purpose::PairSeed, [0, 0]), 0);
            for _ in 0..250 {
                let play =
                    |&[a, b]: &[usize; 2]| ([a, b], simulate(truth[a] - truth[b], 60, &mut random));
                let list = rating_list(4, &pairings.iter().map(play).collect::<Vec<_>>());
                let ratings = list.iter().flatten().zip(truth);
                misses += ratings
                    .filter(|(rating, elo)| (rating.elo - elo).abs() > rating.elo_error)
                    .count();
            }
            assert!((30..=70).contains(&misses), "{misses} of 1000");
        }
    }

    #[test]
    fn so_does_that_of_a_performance() {
        let mut random = stream(2, Purpose::PairSeed, [0, 0]);
        let misses = (0..1000).filter(|_| {
            let results = [400.0, 530.0].map(|elo| (elo, simulate(450.0 - elo, 75, &mut random)));
            let rating = performance(&results, 1200.0);
            (rating.elo - 450.0).abs() > rating.elo_error
        });
        let misses = misses.count();
        assert!((30..=70).contains(&misses), "{misses} of 1000");
    }

    #[test]
    fn sweeps_are_finite_and_an_engine_with_no_games_is_unrated() {
        let sweep = [0, 0, 0, 0, 50];
        let list = rating_list(4, &[([0, 1], sweep), ([1, 2], sweep), ([0, 3], [0; 5])]);
        // 100½ points of 101 is odds of 201 to 1.
        let step = 400.0 * libm::log10(201.0);
        for (rating, elo) in list.iter().zip([step, 0.0, -step]) {
            let rating = rating.unwrap();
            assert!((rating.elo - elo).abs() < 0.1 && rating.elo_error > 100.0, "{list:?}");
        }
        assert!(list[3].is_none());
        assert!(performance(&[(0.0, sweep)], 0.0).elo_error > 200.0);
    }
}

//! Simultaneous perturbation stochastic approximation (Spall, 1992), on the results of pairs of games.
//!
//! For pair k of N, each parameter gets a random sign Δ, and θ + cₖΔ plays θ − cₖΔ. Then θ += sₖ · Δ · (wins − losses).
//! As shares of a parameter's range, with Spall's exponents:
//!
//! - cₖ = perturbation · (N / k)^0.101
//! - sₖ = step / √N · (1.1 N / (0.1 N + k))^0.602 · perturbation / cₖ
//!
//! The factor 1 / √N makes the drift from noise alone the same share of the range in a run of any length.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::param::Axis;
use crate::rng::{Purpose, stream};

/// The sizes in the formulas above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gains {
    pub(super) perturbation: f64,
    pub(super) step: f64,
}

impl Gains {
    pub const PERTURBATION: f64 = 0.15;
    pub const STEP: f64 = 0.06;

    pub fn new(perturbation: f64, step: f64) -> Self {
        let to_millionths = |share: f64| (share * 1e6).round() / 1e6;
        Self { perturbation: to_millionths(perturbation), step: to_millionths(step) }
    }
}

pub struct Spsa {
    pub axes: Vec<Axis>,
    theta: Vec<f64>,
    gains: Gains,
    pairs: u64,
    seed: u64,
}

impl Spsa {
    pub fn new(axes: Vec<Axis>, gains: Gains, pairs: u64, seed: u64) -> Self {
        Self { theta: axes.iter().map(|axis| axis.start).collect(), axes, gains, pairs, seed }
    }

    /// The current values, as the options take them.
    pub fn values(&self) -> Vec<f64> {
        self.axes.iter().zip(&self.theta).map(|(axis, &value)| axis.round(value, 0.5)).collect()
    }

    /// θ + cΔ and θ − cΔ. Whole numbers are rounded up or down at random, without bias.
    pub fn perturbed(&self, pair: u64) -> [Vec<f64>; 2] {
        let share = self.gains.perturbation * self.perturbation_decay(pair);
        [1.0, -1.0].map(|side| {
            let parameters = self.axes.iter().zip(&self.theta).zip(self.draws(pair));
            let value = |((axis, theta), (sign, dither)): ((&Axis, &f64), (f64, f64))| {
                // Two whole numbers that are at least 1 apart before rounding differ after it.
                let size =
                    (share * (axis.max - axis.min)).max(if axis.is_whole { 0.5 } else { 0.0 });
                axis.round(theta + side * sign * size, dither)
            };
            parameters.map(value).collect()
        })
    }

    /// `lead` is the wins minus the losses of θ + cΔ in the pair.
    pub fn update(&mut self, pair: u64, lead: f64) {
        let (k, n) = ((pair + 1) as f64, self.pairs as f64);
        let decay = libm::pow(1.1 * n / (0.1 * n + k), 0.602) / self.perturbation_decay(pair);
        let step = self.gains.step / n.sqrt() * decay * lead;
        let draws = self.draws(pair);
        for ((axis, theta), (sign, _)) in self.axes.iter().zip(&mut self.theta).zip(draws) {
            *theta = axis.clamp(*theta + step * sign * (axis.max - axis.min));
        }
    }

    fn perturbation_decay(&self, pair: u64) -> f64 {
        libm::pow(self.pairs as f64 / (pair + 1) as f64, 0.101)
    }

    /// Each parameter's Δ, and its dither for rounding.
    fn draws(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut random = stream(self.seed, Purpose::Tune, [pair, 0]);
        std::iter::repeat_with(move || (if random.random() { 1.0 } else { -1.0 }, random.random()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_top_of_a_noisy_hill() {
        let axis =
            |min, max, start, is_whole| Axis { name: String::new(), min, max, start, is_whole };
        let axes = [
            axis(0.0, 1000.0, 100.0, true),
            axis(-1.0, 1.0, 1.0, false),
            axis(1.0, 4.0, 1.0, true),
            axis(0.0, 100.0, 50.0, true),
        ];
        let best = [700.0, -0.3, 3.0, 0.0];
        // A parameter that is off by half its range costs 150 Elo.
        let misses = |values: &[f64]| {
            [0, 1, 2, 3].map(|at| (values[at] - best[at]) / (axes[at].max - axes[at].min))
        };
        let elo =
            |values: &[f64]| -600.0 * misses(values).iter().map(|miss| miss * miss).sum::<f64>();
        for seed in 0..10 {
            let mut spsa =
                Spsa::new(axes.to_vec(), Gains::new(Gains::PERTURBATION, Gains::STEP), 2000, seed);
            let mut random = stream(seed, Purpose::PairSeed, [0, 0]);
            for pair in 0..2000 {
                let [plus, minus] = spsa.perturbed(pair);
                let expected = 1.0 / (1.0 + libm::exp10((elo(&minus) - elo(&plus)) / 400.0));
                let mut game = || if random.random_bool(expected) { 1.0 } else { -1.0 };
                spsa.update(pair, game() + game());
            }
            let values = spsa.values();
            assert!(misses(&values).iter().all(|miss| miss.abs() < 0.12), "{seed}: {values:?}");
        }
    }
}

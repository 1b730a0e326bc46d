//! Adam on one bucket's weights. They are kept as floats, and rounded to the bytes that make the predictions.

use rand::prelude::*;

use crate::rng::Stream;
use crate::search::solve::cost::features::{self, ROWS};
use crate::search::solve::cost::model::{Bucket, Row, WIDTH};

/// A weight of 1, as a byte.
const SCALE: f32 = 128.0;
const WEIGHT_DECAY: f32 = 0.03;
/// Every sample moves the outputs' weights, so they take smaller steps.
const OUTPUT_RATE: f32 = 0.3;

pub type Floats = [f32; WIDTH];

#[derive(Clone, Copy, Default)]
struct RowState {
    weights: Floats,
    mean: Floats,
    square: Floats,
}

pub struct Optimizer {
    /// The features' rows, and then the outputs'.
    rows: Vec<RowState>,
    /// `None` for a row that no sample of this step has used, which the step leaves alone.
    gradients: Vec<Option<Floats>>,
}

impl Optimizer {
    /// Starts the bucket from random outputs, and a bias that keeps every ReLU active.
    pub fn new(bucket: &mut Bucket, rng: &mut Stream) -> Self {
        let mut rows = vec![RowState::default(); ROWS + 3];
        for row in &mut rows[features::BIAS] {
            row.weights.fill(0.4);
        }
        for row in &mut rows[ROWS..] {
            row.weights.fill_with(|| rng.random_range(-0.3..0.3));
        }
        for (bytes, row) in bucket.rows.iter_mut().chain(&mut bucket.outputs).zip(&rows) {
            *bytes = rounded(&row.weights);
        }
        Self { rows, gradients: vec![None; ROWS + 3] }
    }

    /// Adds the outputs' weights' gradient, given that at the outputs. Returns the gradient at the accumulator.
    #[inline(always)]
    pub fn backward(&mut self, accumulator: &[i16; WIDTH], by_output: [f32; 3]) -> Floats {
        let mut by_lane = [0.0; WIDTH];
        for (output, derivative) in by_output.into_iter().enumerate() {
            let gradient = self.gradients[ROWS + output].get_or_insert_default();
            let weights = &self.rows[ROWS + output].weights;
            for lane in 0..WIDTH {
                gradient[lane] += derivative / SCALE * f32::from(accumulator[lane].max(0));
                by_lane[lane] +=
                    if accumulator[lane] > 0 { derivative * weights[lane] } else { 0.0 };
            }
        }
        by_lane
    }

    #[inline(always)]
    pub fn add_gradient(&mut self, row: usize, by_lane: &Floats) {
        add(self.gradients[row].get_or_insert_default(), by_lane);
    }

    #[inline(always)]
    pub fn step(&mut self, bucket: &mut Bucket, rate: f32) {
        for (index, bytes) in bucket.rows.iter_mut().chain(&mut bucket.outputs).enumerate() {
            let Some(gradient) = self.gradients[index].take() else { continue };
            let RowState { weights, mean, square } = &mut self.rows[index];
            let rate = if index < ROWS { rate } else { OUTPUT_RATE * rate };
            for lane in 0..WIDTH {
                // Without the tiny term, an idle lane's moments would fade into subnormal floats, which are slow.
                let derivative = gradient[lane] + 1e-12;
                mean[lane] += 0.3 * (derivative - mean[lane]);
                square[lane] += 0.005 * (derivative * derivative - square[lane]);
                let change =
                    mean[lane] / (square[lane].sqrt() + 0.3) + WEIGHT_DECAY * weights[lane];
                weights[lane] = (weights[lane] - rate * change).clamp(-1.0, 1.0);
            }
            *bytes = rounded(weights);
        }
    }
}

#[inline(always)]
pub fn add(sums: &mut Floats, terms: &Floats) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
fn rounded(weights: &Floats) -> Row {
    weights.map(|weight| (weight * SCALE).round_ties_even() as i8)
}

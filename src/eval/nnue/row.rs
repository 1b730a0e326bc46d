//! A feature row: what one board, or the grid, adds to the accumulator.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32};

use super::layer::{ACTIVATION_BITS, Block, LANES};

pub const ACCUMULATOR: usize = 256;
pub const PRODUCTS: usize = ACCUMULATOR / 2;
/// The fraction bits of the accumulator's values: few enough that the product of two fits 16 bits.
pub const ACCUMULATOR_BITS: u32 = 8;

pub type FeatureRow = [Block; ACCUMULATOR / LANES];
pub type Products = [Block; PRODUCTS / LANES];
/// A row in vector registers.
pub type LoadedRow<S> = [i16x32<S>; ACCUMULATOR / LANES];

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &FeatureRow) -> LoadedRow<S> {
    let mut loaded = [i16x32::splat(simd, 0); _];
    for (vector, block) in loaded.iter_mut().zip(row) {
        *vector = block.load(simd);
    }
    loaded
}

/// Applies a clipped ReLU, and multiplies the two halves pairwise.
#[inline(always)]
pub fn products<S: Simd>(sum: &LoadedRow<S>) -> Products {
    let mut products = Products::default();
    for (block, product) in products.iter_mut().enumerate() {
        let most = (1 << ACCUMULATOR_BITS) - 1;
        let left = sum[block].max(0).min(most);
        let right = sum[block + PRODUCTS / LANES].max(0).min(most);
        let wide: u16x32<S> = (left * right).bitcast();
        product.0 = (wide >> (2 * ACCUMULATOR_BITS - ACTIVATION_BITS)).cast_signed().to_array();
    }
    products
}

//! A feature row: what one board, or the grid, adds to the accumulator.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x64, u16x32};

use super::layer::{ACTIVATION_BITS, Block, LANES};

pub const ACCUMULATOR: usize = 256;
pub const PRODUCTS: usize = ACCUMULATOR / 2;
/// The fraction bits of the accumulator's values: few enough that the product of two fits 16 bits.
pub const ACCUMULATOR_BITS: u32 = 8;

pub type FeatureRow = [Block; ACCUMULATOR / LANES];
pub type Products = [Block; PRODUCTS / LANES];
/// For each block of a half of a row, where each of its bytes comes from.
pub type Shuffles = [[u8; 2 * LANES]; PRODUCTS / LANES];

/// A row whose units are stored in another order.
#[derive(Clone, Copy)]
pub struct PermutedRow<'a> {
    pub stored: &'a FeatureRow,
    pub shuffles: &'a Shuffles,
}

impl PermutedRow<'_> {
    #[inline(always)]
    pub fn block<S: Simd>(self, simd: S, index: usize) -> i16x32<S> {
        let shuffle = u8x64::load_array_ref(simd, &self.shuffles[index % self.shuffles.len()]);
        self.stored[index].load(simd).swizzle_dyn_within_blocks(shuffle)
    }
}

/// Adds three rows, applies a clipped ReLU, and multiplies the two halves pairwise.
#[inline(always)]
pub fn products<S: Simd>(simd: S, rows: [&FeatureRow; 2], third: PermutedRow) -> Products {
    let mut products = Products::default();
    for (block, product) in products.iter_mut().enumerate() {
        let left = activation(simd, rows, third, block);
        let right = activation(simd, rows, third, block + PRODUCTS / LANES);
        let wide: u16x32<S> = (left * right).bitcast();
        product.0 = (wide >> (2 * ACCUMULATOR_BITS - ACTIVATION_BITS)).cast_signed().to_array();
    }
    products
}

#[inline(always)]
fn activation<S: Simd>(
    simd: S,
    [first, second]: [&FeatureRow; 2],
    third: PermutedRow,
    block: usize,
) -> i16x32<S> {
    let sum = first[block].load(simd) + second[block].load(simd) + third.block(simd, block);
    sum.max(0).min((1 << ACCUMULATOR_BITS) - 1)
}

//! Fixed-point layers, written once for every instruction set.
//!
//! Integer sums wrap and so do not depend on their order: every instruction set gives the same bits.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

/// The fraction bits of an activation.
pub const ACTIVATION_BITS: u32 = 10;
/// The fraction bits of a weight.
pub const WEIGHT_BITS: u32 = 12;
/// The fraction bits of a sum of their products, and of a bias.
pub const SUM_BITS: u32 = ACTIVATION_BITS + WEIGHT_BITS;
pub const ONE: i16 = 1 << ACTIVATION_BITS;

/// The numbers of one vector, placed so that a load never straddles a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, KnownLayout)]
#[repr(C, align(32))]
pub struct Block(pub [i16; 16]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x16<S> {
        i16x16::load_array_ref(simd, &self.0)
    }
}

/// A layer of `IN` inputs and `16 × BLOCKS` outputs.
pub struct Dense<const IN: usize, const BLOCKS: usize> {
    /// For each block of outputs and each pair of inputs, the weight pairs of the block's two halves.
    weights: Box<[[Block; 2]]>,
    biases: [[[i32; 8]; 2]; BLOCKS],
}

impl<const IN: usize, const BLOCKS: usize> Dense<IN, BLOCKS> {
    /// The layer with `weight(output, input)` and these biases.
    pub fn new(weight: impl Fn(usize, usize) -> i16, biases: &[i32]) -> Self {
        let half = |first_output: usize, pair: usize| {
            Block(std::array::from_fn(|lane| weight(first_output + lane / 2, 2 * pair + lane % 2)))
        };
        let pairs = |block: usize| {
            (0..IN / 2).map(move |pair| [half(16 * block, pair), half(16 * block + 8, pair)])
        };
        let bias = |block| {
            std::array::from_fn(|half| {
                std::array::from_fn(|lane| biases[16 * block + 8 * half + lane])
            })
        };
        Self { weights: (0..BLOCKS).flat_map(pairs).collect(), biases: std::array::from_fn(bias) }
    }

    /// The outputs with `fraction_bits`, rounded, and no lower than `floor`.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        inputs: &[i16; IN],
        fraction_bits: u32,
        floor: i16,
    ) -> [Block; BLOCKS] {
        let shift = SUM_BITS - fraction_bits;
        let pairs: &[[i16; 2]] = inputs.as_chunks().0;
        let mut outputs = [Block::default(); BLOCKS];
        for (block, output) in outputs.iter_mut().enumerate() {
            let [low, high] = &self.biases[block];
            let mut low = i32x8::load_array_ref(simd, low) + (1 << (shift - 1));
            let mut high = i32x8::load_array_ref(simd, high) + (1 << (shift - 1));
            for (weights, &pair) in self.weights[block * IN / 2..][..IN / 2].iter().zip(pairs) {
                let both: i16x16<S> = i32x8::splat(simd, zerocopy::transmute!(pair)).bitcast();
                low += both.pairwise_dot_product(weights[0].load(simd));
                high += both.pairwise_dot_product(weights[1].load(simd));
            }
            output.0 = (low >> shift).saturating_narrow(high >> shift).max(floor).to_array();
        }
        outputs
    }

    /// The outputs as activations, after a ReLU.
    #[inline(always)]
    pub fn rectified<S: Simd>(&self, simd: S, inputs: &[i16; IN]) -> [Block; BLOCKS] {
        self.apply(simd, inputs, ACTIVATION_BITS, 0)
    }

    /// The outputs as activations of either sign.
    #[inline(always)]
    pub fn linear<S: Simd>(&self, simd: S, inputs: &[i16; IN]) -> [Block; BLOCKS] {
        self.apply(simd, inputs, ACTIVATION_BITS, -i16::MAX)
    }
}

/// One output of `16 × BLOCKS` inputs, for layers of which a caller needs only a few.
pub struct Neuron<const BLOCKS: usize> {
    weights: [Block; BLOCKS],
    bias: i32,
}

impl<const BLOCKS: usize> Neuron<BLOCKS> {
    pub fn new(weights: &[i16], bias: i32) -> Self {
        let block = |block: usize| Block(std::array::from_fn(|lane| weights[16 * block + lane]));
        Self { weights: std::array::from_fn(block), bias }
    }

    /// The output as an activation.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block; BLOCKS]) -> i32 {
        let mut sum = i32x8::splat(simd, 0);
        for (weights, input) in self.weights.iter().zip(inputs) {
            sum += input.load(simd).pairwise_dot_product(weights.load(simd));
        }
        sum.reduce_sum().wrapping_add(self.bias) >> WEIGHT_BITS
    }
}

/// The first `N` numbers of some blocks.
#[inline(always)]
pub fn flat<const N: usize>(blocks: &[Block]) -> [i16; N] {
    let mut numbers = [0; N];
    for (chunk, block) in numbers.as_chunks_mut().0.iter_mut().zip(blocks) {
        *chunk = block.0;
    }
    numbers
}

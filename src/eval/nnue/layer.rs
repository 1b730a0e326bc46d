//! Fixed-point layers, written once for every instruction set.
//!
//! Integer sums wrap and so do not depend on their order: every instruction set gives the same bits.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, i32x16};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The fraction bits of an activation.
pub const ACTIVATION_BITS: u32 = 10;
/// The fraction bits of a weight.
pub const WEIGHT_BITS: u32 = 12;
/// The fraction bits of a sum of their products, and of a bias.
pub const SUM_BITS: u32 = ACTIVATION_BITS + WEIGHT_BITS;
pub const ONE: i16 = 1 << ACTIVATION_BITS;
pub const LANES: usize = 32;

/// The numbers of one vector, which fill a cache line.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, Immutable, IntoBytes, KnownLayout,
)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

/// Sixteen outputs of `32 × IN` inputs.
#[derive(Clone)]
pub struct Group<const IN: usize> {
    /// For each pair of inputs, each output's two weights.
    weights: [[Block; LANES / 2]; IN],
    biases: [i32; 16],
}

impl<const IN: usize> Group<IN> {
    pub fn new(weight: impl Fn(usize, usize) -> i16, bias: impl Fn(usize) -> i32) -> Self {
        let pair = |first| Block(std::array::from_fn(|lane| weight(lane / 2, first + lane % 2)));
        let block = |block| std::array::from_fn(|place| pair(LANES * block + 2 * place));
        Self { weights: std::array::from_fn(block), biases: std::array::from_fn(bias) }
    }

    /// The outputs, rounded to `fraction_bits`. The inputs are split over `SUMS` sums, which the CPU adds to at once.
    #[inline(always)]
    fn sums<S: Simd, const SUMS: usize>(
        &self,
        simd: S,
        inputs: &[Block; IN],
        fraction_bits: u32,
    ) -> i32x16<S> {
        let shift = SUM_BITS - fraction_bits;
        // In WebAssembly one sum takes four registers, and several would not fit.
        let used = if cfg!(target_family = "wasm") { 1 } else { SUMS };
        let mut sums = [i32x16::splat(simd, 0); SUMS];
        for (weights, inputs) in self.weights.iter().zip(inputs) {
            let pairs: &[i32; LANES / 2] = zerocopy::transmute_ref!(inputs);
            for (place, (weights, &pair)) in weights.iter().zip(pairs).enumerate() {
                let both: i16x32<S> = i32x16::splat(simd, pair).bitcast();
                sums[place % used] += both.pairwise_dot_product(weights.load(simd));
            }
        }
        let mut total = i32x16::load_array_ref(simd, &self.biases) + (1 << (shift - 1));
        for sum in sums {
            total += sum;
        }
        total >> shift
    }

    /// The outputs as activations: their positive parts, then their negative parts.
    #[inline(always)]
    pub fn by_sign<S: Simd>(&self, simd: S, inputs: &[Block; IN]) -> Block {
        let (low, high) = self.sums::<S, 4>(simd, inputs, ACTIVATION_BITS).split();
        let outputs: i16x16<S> = low.saturating_narrow(high).max(-i16::MAX);
        Block(outputs.combine(-outputs).max(0).to_array())
    }
}

/// A layer of `32 × IN` inputs and `32 × OUT` outputs.
pub struct Dense<const IN: usize, const OUT: usize>(Box<[[Group<IN>; 2]]>);

impl<const IN: usize, const OUT: usize> Dense<IN, OUT> {
    /// The layer with `weight(output, input)` and `bias(output)`.
    pub fn new(weight: impl Fn(usize, usize) -> i16, bias: impl Fn(usize) -> i32) -> Self {
        let group = |first: usize| {
            Group::new(|output, input| weight(first + output, input), |output| bias(first + output))
        };
        Self((0..OUT).map(|block| [group(LANES * block), group(LANES * block + 16)]).collect())
    }

    /// Writes the outputs, rounded to `fraction_bits` and no lower than `floor`.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        inputs: &[Block; IN],
        (fraction_bits, floor): (u32, i16),
        outputs: &mut [Block; OUT],
    ) {
        for ([low, high], output) in self.0[..OUT].iter().zip(outputs) {
            let low = low.sums::<S, 2>(simd, inputs, fraction_bits);
            let high = high.sums::<S, 2>(simd, inputs, fraction_bits);
            output.0 = low.saturating_narrow(high).max(floor).to_array();
        }
    }

    /// The outputs as activations, after a ReLU.
    #[inline(always)]
    pub fn rectified<S: Simd>(&self, simd: S, inputs: &[Block; IN]) -> [Block; OUT] {
        let mut outputs = [Block::default(); OUT];
        self.apply(simd, inputs, (ACTIVATION_BITS, 0), &mut outputs);
        outputs
    }

    /// The outputs as activations of either sign.
    #[inline(always)]
    pub fn linear<S: Simd>(&self, simd: S, inputs: &[Block; IN]) -> [Block; OUT] {
        let mut outputs = [Block::default(); OUT];
        self.apply(simd, inputs, (ACTIVATION_BITS, -i16::MAX), &mut outputs);
        outputs
    }
}

/// One output of `32 × IN` inputs, for layers of which a caller needs only a few.
pub struct Neuron<const IN: usize> {
    weights: [Block; IN],
    bias: i32,
}

impl<const IN: usize> Neuron<IN> {
    pub fn new(weight: impl Fn(usize) -> i16, bias: i32) -> Self {
        let block = |block: usize| Block(std::array::from_fn(|lane| weight(LANES * block + lane)));
        Self { weights: std::array::from_fn(block), bias }
    }

    /// The output as an activation.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block; IN]) -> i32 {
        let mut sum = i32x16::splat(simd, 0);
        for (weights, input) in self.weights.iter().zip(inputs) {
            sum += input.load(simd).pairwise_dot_product(weights.load(simd));
        }
        sum.reduce_sum().wrapping_add(self.bias) >> WEIGHT_BITS
    }
}

//! Fixed-point layers, written once for every instruction set.
//!
//! Integer sums wrap and so do not depend on their order: every instruction set gives the same bits.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};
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

/// The weights from one block of inputs to sixteen outputs: for each pair of inputs, each output's two weights.
type Tile = [Block; LANES / 2];

fn tile(block: usize, weight: impl Fn(usize, usize) -> i16) -> Tile {
    let pair = |first| Block(std::array::from_fn(|lane| weight(lane / 2, first + lane % 2)));
    std::array::from_fn(|place| pair(LANES * block + 2 * place))
}

/// Sixteen outputs, rounded to `fraction_bits`. The inputs are split over `SUMS` sums, which the CPU adds to at once.
#[inline(always)]
fn outputs<S: Simd, const SUMS: usize>(
    simd: S,
    (weights, biases): (&[Tile], &[i32; 16]),
    inputs: &[Block],
    fraction_bits: u32,
) -> i32x16<S> {
    let shift = SUM_BITS - fraction_bits;
    // In WebAssembly one sum takes four registers, and several would not fit.
    let used = if cfg!(target_family = "wasm") { 1 } else { SUMS };
    let mut sums = [i32x16::splat(simd, 0); SUMS];
    for (weights, inputs) in weights.iter().zip(inputs) {
        let pairs: &[i32; LANES / 2] = zerocopy::transmute_ref!(inputs);
        for (place, (weights, &pair)) in weights.iter().zip(pairs).enumerate() {
            let both: i16x32<S> = i32x16::splat(simd, pair).bitcast();
            sums[place % used] += both.pairwise_dot_product(weights.load(simd));
        }
    }
    let mut total = i32x16::load_array_ref(simd, biases) + (1 << (shift - 1));
    for sum in sums {
        total += sum;
    }
    total >> shift
}

/// Sixteen outputs of `32 × IN` inputs. Its size is fixed, for the layers that run at every node.
pub struct Group<const IN: usize> {
    weights: [Tile; IN],
    biases: [i32; 16],
}

impl<const IN: usize> Group<IN> {
    /// The layer with `weight(output, input)` and `bias(output)`.
    pub fn new(weight: impl Fn(usize, usize) -> i16, bias: impl Fn(usize) -> i32) -> Self {
        let weights = std::array::from_fn(|block| tile(block, &weight));
        Self { weights, biases: std::array::from_fn(bias) }
    }

    /// The outputs as activations of either sign.
    #[inline(always)]
    pub fn apply<S: Simd, const SUMS: usize>(&self, simd: S, inputs: &[Block; IN]) -> i32x16<S> {
        outputs::<S, SUMS>(simd, (&self.weights, &self.biases), inputs, ACTIVATION_BITS)
    }
}

/// A layer's biases, sixteen at a time.
pub struct Biases(Box<[[i32; 16]]>);

impl Biases {
    pub fn new(outputs: usize, bias: impl Fn(usize) -> i32) -> Self {
        let group = |group: usize| std::array::from_fn(|output| bias(16 * group + output));
        Self((0..2 * outputs.div_ceil(LANES)).map(group).collect())
    }
}

/// The weights of a layer of any size: for each sixteen outputs, a tile for each block of inputs.
pub struct Weights(Box<[Tile]>);

impl Weights {
    /// From `weight(output, input)`.
    pub fn new((inputs, outputs): (usize, usize), weight: impl Fn(usize, usize) -> i16) -> Self {
        let (blocks, groups) = (inputs.div_ceil(LANES), 2 * outputs.div_ceil(LANES));
        let part = |index: usize| {
            tile(index % blocks, |output, input| weight(16 * (index / blocks) + output, input))
        };
        Self((0..groups * blocks).map(part).collect())
    }

    /// Writes the outputs to the start of `written`, rounded to `fraction_bits` and no lower than `floor`.
    #[inline(always)]
    pub fn apply<'a, S: Simd>(
        &self,
        simd: S,
        biases: &Biases,
        inputs: &[Block],
        (fraction_bits, floor): (u32, i16),
        written: &'a mut [Block],
    ) -> &'a [Block] {
        let (biases, mut weights) = (biases.0.as_chunks().0, &self.0[..]);
        for ([low_biases, high_biases], output) in biases.iter().zip(&mut *written) {
            let (low, high);
            (low, weights) = weights.split_at(inputs.len());
            (high, weights) = weights.split_at(inputs.len());
            let low = outputs::<S, 2>(simd, (low, low_biases), inputs, fraction_bits);
            let high = outputs::<S, 2>(simd, (high, high_biases), inputs, fraction_bits);
            output.0 = low.saturating_narrow(high).max(floor).to_array();
        }
        &written[..biases.len()]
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

//! A network file: a name, a version, the weights and a checksum. `docs/network.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use thiserror::Error;

use super::features::FEATURES;
use super::layer::{Dense, Group, LANES, Neuron, WEIGHT_BITS};
use super::model::{
    ACCUMULATOR, ANYWHERE, BOARD_ENCODER, BoardEncoder, CODE, GRID_ENCODER, GridEncoder, HEAD,
    HIDDEN, Head, Model, PRODUCTS, Projection, SENDING_BIAS, Slot,
};
use crate::eval::Calibration;
use crate::game::{Move, grid};

const MAGIC: &[u8] = b"ninefold-net";
/// The length of every file of format 1, and of format 2.
const LENGTHS: [usize; 2] = [247_920, 331_704];
/// What stands for 1 in a calibration.
const CALIBRATION_ONE: f64 = 4096.0;
/// The codes that the projection reads: the nine boards', the target's and the grid's.
const CODES: usize = 11;
const TARGETS: usize = ANYWHERE + 1;

/// Why a network is refused. Its message names the cause.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct NetworkError(#[from] Cause);

#[derive(Debug, Error)]
enum Cause {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is not a ninefold network")]
    NotANetwork,
    #[error("it has format {0}, and this version reads formats 1 and 2")]
    Format(u32),
    #[error("it is cut short: {0} of {1} bytes")]
    Short(usize, usize),
    #[error("it is damaged: it runs on past a network's {0} bytes")]
    Long(usize),
    #[error("it is damaged: its checksum does not match")]
    Checksum,
}

impl Model {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe could wait for ever.
        if !path.metadata().map_err(Cause::from)?.is_file() {
            return Err(Cause::NotAFile.into());
        }
        let mut bytes = Vec::new();
        let read = |file: File| file.take(LENGTHS[1] as u64 + 1).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(Cause::from)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Ok(Self::read(bytes)?)
    }

    fn read(bytes: &[u8]) -> Result<Self, Cause> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Cause::NotANetwork)?;
        let (format, rest) =
            rest.split_first_chunk().ok_or(Cause::Short(bytes.len(), LENGTHS[0]))?;
        let format = u32::from_le_bytes(*format);
        let length = match format {
            1..=2 => LENGTHS[format as usize - 1],
            _ => return Err(Cause::Format(format)),
        };
        let (weights, checksum) = match rest.split_last_chunk() {
            _ if bytes.len() > length => return Err(Cause::Long(length)),
            Some((weights, checksum)) if bytes.len() == length => {
                (weights, u32::from_le_bytes(*checksum))
            }
            _ => return Err(Cause::Short(bytes.len(), length)),
        };
        if checksum != crc32fast::hash(&bytes[..length - 4]) {
            return Err(Cause::Checksum);
        }
        Ok(Reader(weights).network(format, checksum))
    }
}

/// Reads the layers, in the file's order, from bytes whose length has been checked.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Format 1 has a smaller board encoder, one bucket and no calibration. It becomes a model of the same outputs.
    fn network(mut self, format: u32, checksum: u32) -> Model {
        let is_first = format == 1;
        let board = if is_first { self.board_encoder_of_format_1() } else { self.board_encoder() };
        let grid = GridEncoder {
            first: self.layer(FEATURES, GRID_ENCODER).dense(),
            last: self.layer(GRID_ENCODER, CODE).dense(),
        };
        let projections = self.projections();
        let hidden = self.buckets(if is_first { 1 } else { TARGETS });
        let (heads, policy) = ([self.head(), self.head()], self.layer(PRODUCTS, Move::COUNT));
        let policy = (0..Move::COUNT).map(|cell| policy.neuron(cell)).collect();
        let calibrations =
            [(); 2].map(|()| if is_first { Calibration::NONE } else { self.calibration() });
        debug_assert!(self.0.is_empty());
        let board_codes = vec![OnceLock::new(); grid::PATTERNS].into();
        Model {
            checksum,
            board,
            board_codes,
            grid,
            projections,
            hidden,
            heads,
            calibrations,
            policy,
        }
    }

    fn board_encoder(&mut self) -> BoardEncoder {
        BoardEncoder {
            first: self.layer(FEATURES, BOARD_ENCODER).dense(),
            middle: self.layer(BOARD_ENCODER, BOARD_ENCODER).dense(),
            last: self.layer(BOARD_ENCODER, CODE + SENDING_BIAS + 1).dense(),
        }
    }

    fn board_encoder_of_format_1(&mut self) -> BoardEncoder {
        BoardEncoder {
            first: self.layer(FEATURES, 64).dense(),
            middle: Dense::new(|output, input| i16::from(output == input) << WEIGHT_BITS, |_| 0),
            last: self.layer(64, 48).dense(),
        }
    }

    /// The file has one matrix over all the codes, then a bias for each target and for a free move.
    fn projections(&mut self) -> Vec<Projection> {
        let weights = self.numbers(ACCUMULATOR * CODES * CODE, i16::from_le_bytes);
        let biases = self.numbers(TARGETS * ACCUMULATOR, i32::from_le_bytes);
        let projection = |slot| {
            let (code, target) = match slot {
                Slot::Board(board) => (board, None),
                Slot::Target(board) => (9, Some(board)),
                Slot::FreeMove => (9, Some(ANYWHERE)),
                Slot::Grid => (10, None),
            };
            Dense::new(
                |output, input| weights[(output * CODES + code) * CODE + input],
                |output| target.map_or(0, |target| biases[target * ACCUMULATOR + output]),
            )
        };
        Slot::all().map(projection).collect()
    }

    /// The first hidden layer of each target, from `stored` buckets.
    fn buckets(&mut self, stored: usize) -> Vec<Group<{ PRODUCTS / LANES }>> {
        let layer = self.layer(PRODUCTS, stored * HIDDEN);
        let bucket = |first: usize| {
            Group::new(
                |output, input| layer.weight(first + output, input),
                |output| layer.bias(first + output),
            )
        };
        (0..TARGETS).map(|target| bucket(target % stored * HIDDEN)).collect()
    }

    fn head(&mut self) -> Head {
        let (hidden, outputs) = (self.layer(2 * HIDDEN, HEAD).dense(), self.layer(HEAD, 3));
        let [value, drawishness, uncertainty] = [0, 1, 2].map(|output| outputs.neuron(output));
        Head { hidden, value, drawishness, uncertainty }
    }

    fn calibration(&mut self) -> Calibration {
        let numbers = self.numbers(4, i32::from_le_bytes);
        let number = |place: usize| f64::from(numbers[place]) / CALIBRATION_ONE;
        Calibration {
            // A scale below zero would turn the order of the lines round.
            value_scale: number(0).abs(),
            drawishness_scale: number(1),
            drawishness_offset: number(2),
            drawishness_per_value: number(3),
        }
    }

    fn layer(&mut self, inputs: usize, outputs: usize) -> StoredLayer {
        let weights = self.numbers(inputs * outputs, i16::from_le_bytes);
        StoredLayer { inputs, weights, biases: self.numbers(outputs, i32::from_le_bytes) }
    }

    fn numbers<T, const SIZE: usize>(&mut self, count: usize, read: fn([u8; SIZE]) -> T) -> Vec<T> {
        let (taken, rest) = self.0.split_at(count * SIZE);
        self.0 = rest;
        taken.as_chunks().0.iter().copied().map(read).collect()
    }
}

/// A layer as the file has it. Beyond its edges, weights and biases are zero.
struct StoredLayer {
    inputs: usize,
    weights: Vec<i16>,
    biases: Vec<i32>,
}

impl StoredLayer {
    fn weight(&self, output: usize, input: usize) -> i16 {
        let is_stored = input < self.inputs && output < self.biases.len();
        if is_stored { self.weights[output * self.inputs + input] } else { 0 }
    }

    fn bias(&self, output: usize) -> i32 {
        self.biases.get(output).copied().unwrap_or(0)
    }

    fn dense<const IN: usize, const OUT: usize>(&self) -> Dense<IN, OUT> {
        Dense::new(|output, input| self.weight(output, input), |output| self.bias(output))
    }

    fn neuron<const IN: usize>(&self, output: usize) -> Neuron<IN> {
        Neuron::new(|input| self.weight(output, input), self.bias(output))
    }
}

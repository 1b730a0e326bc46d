//! A network file: a name, a version, the weights and a checksum. `docs/network.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use thiserror::Error;

use super::cache::Slot;
use super::layer::{Dense, Neuron};
use super::model::{ACCUMULATOR, CODE, Encoder, Head, Model, Projection, ROWS};
use crate::eval::Calibration;
use crate::game::{Move, grid};

const MAGIC: &[u8] = b"ninefold-net";
/// The length of every file of format 1, and of format 2, which adds the calibrations.
const LENGTHS: [usize; 2] = [247_920, 247_944];
/// What stands for 1 in a calibration.
const CALIBRATION_ONE: f64 = 4096.0;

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
        let length = match u32::from_le_bytes(*format) {
            format @ 1..=2 => LENGTHS[format as usize - 1],
            format => return Err(Cause::Format(format)),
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
        Ok(Reader(weights).network(checksum))
    }
}

/// Reads the layers, in the file's order, from bytes whose length has been checked.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn network(mut self, checksum: u32) -> Model {
        let (board, grid) = (self.encoder(), self.encoder());
        let (projections, hidden) = (self.projections(), self.dense());
        let (heads, policy) = ([self.head(), self.head()], self.neurons(Move::COUNT));
        let calibrations = [self.calibration(), self.calibration()];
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

    fn calibration(&mut self) -> Calibration {
        if self.0.is_empty() {
            return Calibration::NONE;
        }
        let numbers = self.biases(3);
        let [value_scale, drawishness_scale, drawishness_offset] =
            [0, 1, 2].map(|place| f64::from(numbers[place]) / CALIBRATION_ONE);
        // A scale below zero would turn the order of the lines round.
        Calibration { value_scale: value_scale.abs(), drawishness_scale, drawishness_offset }
    }

    fn encoder<const BLOCKS: usize>(&mut self) -> Encoder<BLOCKS> {
        Encoder { first: self.dense(), second: self.dense() }
    }

    /// The file has one matrix over all the rows' codes, then a bias for each target and for a free move.
    fn projections(&mut self) -> Vec<Projection> {
        let (weights, biases) = (
            self.numbers(ACCUMULATOR * ROWS * CODE, i16::from_le_bytes),
            self.biases(10 * ACCUMULATOR),
        );
        let projection = |slot| {
            let (row, biases) = match slot {
                Slot::Board(board) => (board, &[0; ACCUMULATOR][..]),
                Slot::Target(board) => (9, &biases[board * ACCUMULATOR..]),
                Slot::FreeMove => (9, &biases[9 * ACCUMULATOR..]),
                Slot::Grid => (10, &[0; ACCUMULATOR][..]),
            };
            Dense::new(|lane, input| weights[(lane * ROWS + row) * CODE + input], biases)
        };
        Slot::all().map(projection).collect()
    }

    fn head(&mut self) -> Head {
        let (hidden, mut outputs) = (self.dense(), self.neurons(3));
        Head {
            hidden,
            value: outputs.remove(0),
            drawishness: outputs.remove(0),
            uncertainty: outputs.remove(0),
        }
    }

    fn dense<const IN: usize, const BLOCKS: usize>(&mut self) -> Dense<IN, BLOCKS> {
        let weights = self.numbers(16 * BLOCKS * IN, i16::from_le_bytes);
        Dense::new(|output, input| weights[output * IN + input], &self.biases(16 * BLOCKS))
    }

    fn neurons<const BLOCKS: usize>(&mut self, count: usize) -> Vec<Neuron<BLOCKS>> {
        let weights = self.numbers(count * 16 * BLOCKS, i16::from_le_bytes);
        weights
            .chunks(16 * BLOCKS)
            .zip(self.biases(count))
            .map(|(weights, bias)| Neuron::new(weights, bias))
            .collect()
    }

    fn biases(&mut self, count: usize) -> Vec<i32> {
        self.numbers(count, i32::from_le_bytes)
    }

    fn numbers<T, const SIZE: usize>(&mut self, count: usize, read: fn([u8; SIZE]) -> T) -> Vec<T> {
        let (taken, rest) = self.0.split_at(count * SIZE);
        self.0 = rest;
        taken.as_chunks().0.iter().copied().map(read).collect()
    }
}

//! A network file: a name, a version, the weights and a checksum. `docs/network.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use thiserror::Error;

use super::cache::Slot;
use super::layer::{Dense, Neuron};
use super::model::{ACCUMULATOR, CODE, Encoder, Head, Model, Projection, ROWS};
use crate::game::{Move, grid};

const MAGIC: &[u8] = b"ninefold-net";
const FORMAT: u32 = 1;
/// The length of every file of this format.
const LENGTH: usize = 247_920;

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
    #[error("it has format {0}, and this version reads format {FORMAT}")]
    Format(u32),
    #[error("it is cut short: {0} of {LENGTH} bytes")]
    Short(usize),
    #[error("it is damaged: it runs on past a network's {LENGTH} bytes")]
    Long,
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
        let read = |file: File| file.take(LENGTH as u64 + 1).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(Cause::from)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Ok(Self::read(bytes)?)
    }

    fn read(bytes: &[u8]) -> Result<Self, Cause> {
        let short = || Cause::Short(bytes.len());
        let rest = bytes.strip_prefix(MAGIC).ok_or(Cause::NotANetwork)?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let (weights, checksum) = rest.split_last_chunk().ok_or_else(short)?;
        match (u32::from_le_bytes(*format), u32::from_le_bytes(*checksum), bytes.len()) {
            (format, ..) if format != FORMAT => Err(Cause::Format(format)),
            (.., ..LENGTH) => Err(short()),
            (_, checksum, LENGTH) if checksum == crc32fast::hash(&bytes[..LENGTH - 4]) => {
                Ok(Reader(weights).network(checksum))
            }
            (.., LENGTH) => Err(Cause::Checksum),
            _ => Err(Cause::Long),
        }
    }
}

/// Reads the layers, in the file's order, from bytes whose length has been checked.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn network(mut self, checksum: u32) -> Model {
        let (board, grid) = (self.encoder(), self.encoder());
        let (projections, hidden) = (self.projections(), self.dense());
        let (heads, policy) = ([self.head(), self.head()], self.neurons(Move::COUNT));
        debug_assert!(self.0.is_empty());
        let board_codes = vec![OnceLock::new(); grid::PATTERNS].into();
        Model { checksum, board, board_codes, grid, projections, hidden, heads, policy }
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

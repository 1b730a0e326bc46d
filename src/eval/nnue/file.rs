//! A network file: a name, a version, the weights and a checksum. `docs/network.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use thiserror::Error;

use super::boards::Boards;
use super::features::FEATURES;
use super::layer::{Biases, Group, LANES, Neuron, Weights};
use super::model::{ANYWHERE, Encoder, HEAD, HIDDEN, Head, MAX_CODE, MAX_WIDTH, Model};
use super::row::{ACCUMULATOR, PRODUCTS};
use crate::eval::Calibration;
use crate::game::Move;

const MAGIC: &[u8] = b"ninefold-net";
/// The most hidden layers of an encoder.
const MAX_LAYERS: usize = 4;
/// More than the largest network takes.
const MAX_BYTES: u64 = 4 << 20;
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
    #[error("it has format {0}, and this version reads formats 1 to 3")]
    Format(u32),
    #[error("it is damaged: its layers have sizes that no network has")]
    Shape,
    #[error("it is cut short, at {0} bytes")]
    Short(usize),
    #[error("it is damaged: it runs on past the network's {0} bytes")]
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
        let read = |file: File| file.take(MAX_BYTES).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(Cause::from)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(MAGIC) {
            return Err(Cause::NotANetwork.into());
        }
        let mut reader = Reader { bytes, offset: MAGIC.len() };
        let model = reader.model()?;
        if reader.offset < bytes.len() {
            Err(Cause::Long(reader.offset).into())
        } else if model.checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            Err(Cause::Checksum.into())
        } else {
            Ok(model)
        }
    }
}

/// The sizes that differ between networks.
struct Shape {
    code: usize,
    /// The widths of each encoder's hidden layers.
    board: Vec<usize>,
    grid: Vec<usize>,
}

/// Reads the parts of a file in their order.
struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn model(&mut self) -> Result<Model, Cause> {
        let format = self.word()?;
        let is_symmetric = format == 3 && self.word()? != 0;
        let Shape { code, board, grid } = match format {
            1 => Shape { code: 32, board: vec![64], grid: vec![64] },
            2 => Shape { code: 32, board: vec![128, 128], grid: vec![64] },
            3 => Shape { code: self.width(MAX_CODE)?, board: self.widths()?, grid: self.widths()? },
            _ => return Err(Cause::Format(format)),
        };
        // Format 1 has six more outputs, which nothing reads.
        let policy_biases = if format == 1 { 16 } else { 10 };
        Ok(Model {
            code_blocks: code / LANES,
            board: self.encoder(&board, code + policy_biases)?,
            boards: Boards::new(is_symmetric),
            grid: self.encoder(&grid, code)?,
            projections: self.projections(code)?,
            row_biases: self.row_biases()?,
            heads: self.heads(format)?,
            policy: self.layer(PRODUCTS, Move::COUNT)?.neurons(),
            calibrations: [self.calibration(format)?, self.calibration(format)?],
            checksum: self.word()?,
        })
    }

    fn widths(&mut self) -> Result<Vec<usize>, Cause> {
        match self.word()? as usize {
            layers @ 1..=MAX_LAYERS => (0..layers).map(|_| self.width(MAX_WIDTH)).collect(),
            _ => Err(Cause::Shape),
        }
    }

    fn width(&mut self, most: usize) -> Result<usize, Cause> {
        let width = self.word()? as usize;
        let fits = (1..=most).contains(&width) && width.is_multiple_of(LANES);
        fits.then_some(width).ok_or(Cause::Shape)
    }

    fn encoder(&mut self, widths: &[usize], outputs: usize) -> Result<Encoder, Cause> {
        let (mut hidden, mut inputs) = (Vec::new(), FEATURES);
        for &width in widths {
            hidden.push(self.layer(inputs, width)?.dense());
            inputs = width;
        }
        Ok(Encoder { hidden, last: self.layer(inputs, outputs)?.dense() })
    }

    /// The file has one matrix over all the codes.
    fn projections(&mut self, code: usize) -> Result<Vec<Weights>, Cause> {
        let weights = self.numbers(ACCUMULATOR * CODES * code, i16::from_le_bytes)?;
        let projection = |place| {
            let weight = |output, input| weights[(output * CODES + place) * code + input];
            Weights::new((code, ACCUMULATOR), weight)
        };
        Ok((0..CODES).map(projection).collect())
    }

    fn row_biases(&mut self) -> Result<Vec<Biases>, Cause> {
        let stored = self.numbers(TARGETS * ACCUMULATOR, i32::from_le_bytes)?;
        let rows = stored.chunks(ACCUMULATOR).chain([&[0; ACCUMULATOR][..]]);
        Ok(rows.map(|row| Biases::new(ACCUMULATOR, |output| row[output])).collect())
    }

    /// The first hidden layer has one bucket in format 1, one for each target in format 2, and one for each tiebreak
    /// and target in format 3. Fewer buckets are repeated.
    fn heads(&mut self, format: u32) -> Result<[Head; 2], Cause> {
        let stored = [1, TARGETS, 2 * TARGETS][format as usize - 1];
        let first = self.layer(PRODUCTS, stored * HIDDEN)?;
        let mut head = |tiebreak: usize| -> Result<Head, Cause> {
            let (second, outputs) = (self.layer(2 * HIDDEN, HEAD)?, self.layer(HEAD, 3)?);
            let [value, drawishness, uncertainty] = [0, 1, 2].map(|output| outputs.neuron(output));
            let bucket = |target| first.group((tiebreak * TARGETS + target) % stored);
            Ok(Head {
                first: (0..TARGETS).map(bucket).collect(),
                second: [second.group(0), second.group(1)],
                value,
                drawishness,
                uncertainty,
            })
        };
        Ok([head(0)?, head(1)?])
    }

    fn calibration(&mut self, format: u32) -> Result<Calibration, Cause> {
        Ok(match format {
            1 => Calibration::NONE,
            2 => {
                let [value_scale, scale, offset, per_value] = self.fractions()?;
                Calibration::uniform(value_scale, scale, offset, per_value)
            }
            _ => Calibration {
                slopes: [self.fractions()?, self.fractions()?, self.fractions()?],
                drawishness: self.fractions()?,
                drawishness_per_value: self.fractions()?,
            },
        })
    }

    fn fractions<const COUNT: usize>(&mut self) -> Result<[f64; COUNT], Cause> {
        let numbers = self.numbers(COUNT, i32::from_le_bytes)?;
        Ok(std::array::from_fn(|place| f64::from(numbers[place]) / CALIBRATION_ONE))
    }

    fn layer(&mut self, inputs: usize, outputs: usize) -> Result<StoredLayer, Cause> {
        let weights = self.numbers(inputs * outputs, i16::from_le_bytes)?;
        Ok(StoredLayer { inputs, weights, biases: self.numbers(outputs, i32::from_le_bytes)? })
    }

    fn word(&mut self) -> Result<u32, Cause> {
        Ok(self.numbers(1, u32::from_le_bytes)?[0])
    }

    fn numbers<T, const SIZE: usize>(
        &mut self,
        count: usize,
        read: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let taken = self.bytes[self.offset..].get(..count * SIZE);
        let taken = taken.ok_or(Cause::Short(self.bytes.len()))?;
        self.offset += taken.len();
        Ok(taken.as_chunks().0.iter().copied().map(read).collect())
    }
}

/// A layer as the file has it. Past its last output, weights and biases are zero.
struct StoredLayer {
    inputs: usize,
    weights: Vec<i16>,
    biases: Vec<i32>,
}

impl StoredLayer {
    fn weight(&self, output: usize, input: usize) -> i16 {
        self.weights.get(output * self.inputs + input).copied().unwrap_or(0)
    }

    fn bias(&self, output: usize) -> i32 {
        self.biases.get(output).copied().unwrap_or(0)
    }

    fn dense(&self) -> (Weights, Biases) {
        let weight = |output, input| self.weight(output, input);
        let biases = Biases::new(self.biases.len(), |output| self.bias(output));
        (Weights::new((self.inputs, self.biases.len()), weight), biases)
    }

    /// The sixteen outputs that have `index` such groups before them.
    fn group<const IN: usize>(&self, index: usize) -> Group<IN> {
        let weight = |output, input| self.weight(16 * index + output, input);
        Group::new(weight, |output| self.bias(16 * index + output))
    }

    fn neurons<const IN: usize>(&self) -> Vec<Neuron<IN>> {
        (0..self.biases.len()).map(|output| self.neuron(output)).collect()
    }

    fn neuron<const IN: usize>(&self, output: usize) -> Neuron<IN> {
        Neuron::new(|input| self.weight(output, input), self.bias(output))
    }
}

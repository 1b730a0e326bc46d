//! Guesses what a proof and a disproof will cost. A bad guess costs time, and never changes an answer.
//!
//! The arithmetic is sums, products, quotients and roots of floats, which repeat on every CPU.

use super::standing::Standing;
use crate::eval::Outlook;

/// What the rules say about the size of a question. Pairs are the attacker's, then the defender's.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub counts_boards: bool,
    /// The moves worth trying.
    pub tries: u8,
    pub open_boards: u8,
    /// The lines of the big grid within the attacker's reach.
    pub attacking_lines: u8,
    /// The sum over the lines of 512, halved for each mark that the line needs.
    pub nearness: [u32; 2],
    /// The attacker's won boards, less the defender's.
    pub lead: i32,
    /// The boards on a line within reach that one mark would win.
    pub threats: [u8; 2],
    pub has_deciding_board: [bool; 2],
    /// Whether the mover may play in one of their threats' boards now.
    pub can_take_a_board: bool,
    pub free_move: bool,
    /// The open boards on the attacker's lines, and those of them that one mark of the defender would spoil.
    pub contested: u8,
    pub spoilable: u8,
}

const TERMS: usize = 24;

/// Each term's weight in the logarithm of a cost, in hundredths of a bit, fitted to the work of finished proofs.
///
/// The columns are in pairs, a proof's and a disproof's: with the defender to move and then the attacker, under
/// the draw rule and then the count rule.
#[rustfmt::skip]
const HUNDREDTHS: [[i16; 8]; TERMS] = [
    [  85,   68,   83,   83,  107,  100,  113,  137], // constant
    [  85,   -2,   -7,   87,   96,    8,   -1,   86], // tries
    [  32,  -46,   44,  -36,   42,  -50,   39,  -36], // surprise of a win
    [ -18,   58,  -35,   56,  -23,   45,  -36,   37], // surprise of no win
    [ 133,  102,  108,   65,  171,  171,  178,  102], // root of the first
    [  13,   85,   73,   99,   24,   24,   66,  162], // root of the second
    [  -9,    4,  -11,    5,  -16,   -3,   34,    1], // surprise of no loss
    [  28,   38,   25,   28,   16,   39,   17,   33], // size
    [   7,    2,   -3,   10,   27,   10,   22,   17], // open boards
    [  15,   24,   33,   22,    3,   58,  -17,    6], // attacking lines
    [ -28,   25,  -58,   29,  -26,   27,  -23,   29], // attacker's nearness
    [  -1,   -8,   -2,   -9,    4,   -5,    3,   -7], // defender's nearness
    [  -2,   -1,    2,   -3,    1,    1,    0,    3], // lead
    [  -7,   -8,    1,  -11,   -8,  -17,  -12,  -17], // attacker's threats
    [   0,    0,   -4,   -1,   -9,    1,   -5,   -6], // defender's threats
    [ -59,  -19,  -47,  -10,  -48,    4,  -68,  -15], // attacker has a deciding board
    [ -19,  -46,  -32,  -46,  -26,  -66,  -30,  -43], // defender has one
    [  -7,  -10,  -13,   -2,   -5,  -26,  -10,   -6], // can take a board
    [   9,   16,   13,    0,  -16,  -22,   -3,    7], // free move
    [   9,   21,    9,   22,   16,   -5,   27,   12], // contested boards
    [  -6,  -14,   -8,  -12,  -12,   -1,  -10,   -4], // spoilable boards
    [  -3,   -8,   -2,   -5,    3,   -5,    2,   -4], // size × root of a win's surprise
    [  -6,   -7,   -4,    0,   -2,  -14,   -2,   -2], // size × root of no win's
    [   0,  -37,    9,  -31,  -43,  -61, -111,  -43], // root of no loss's surprise
];

/// The same, column by column.
static WEIGHTS: [[f32; TERMS]; 8] = {
    let mut weights = [[0.0; TERMS]; 8];
    let mut index = 0;
    while index < 8 * TERMS {
        weights[index % 8][index / 8] = HUNDREDTHS[index / 8][index % 8] as f32 / 100.0;
        index += 1;
    }
    weights
};

#[inline]
fn terms(traits: Traits, outlook: Outlook, attacks: bool, plies_left: u8) -> [f32; TERMS] {
    let value = if attacks { outlook.value } else { -outlook.value };
    let [win, no_win, loss] = surprises(value, outlook.drawishness);
    let [attack, defence] = traits.nearness.map(|nearness| log2((nearness + 1) as f32));
    let size = f32::from(plies_left) - 20.0;
    [
        1.0,
        log2(traits.tries.into()),
        win,
        no_win,
        win.sqrt(),
        no_win.sqrt(),
        loss,
        size,
        f32::from(traits.open_boards) - 5.0,
        log2(f32::from(traits.attacking_lines + 1)),
        attack - 6.0,
        defence - 6.0,
        traits.lead as f32,
        traits.threats[0].into(),
        traits.threats[1].into(),
        traits.has_deciding_board[0].into(),
        traits.has_deciding_board[1].into(),
        traits.can_take_a_board.into(),
        traits.free_move.into(),
        traits.contested.into(),
        traits.spoilable.into(),
        size * win.sqrt(),
        size * no_win.sqrt(),
        loss.sqrt(),
    ]
}

/// The standing of a question that has not been searched. `outlook` is the mover's.
#[inline]
pub fn guess(traits: Traits, outlook: Outlook, attacks: bool, plies_left: u8) -> Standing {
    let terms = terms(traits, outlook, attacks, plies_left);
    let column = 4 * usize::from(traits.counts_boards) + 2 * usize::from(attacks);
    let [proof, disproof] = [&WEIGHTS[column], &WEIGHTS[column + 1]].map(|weights| {
        // Four sums side by side make one vector.
        let mut sums = [0.0; 4];
        for (terms, weights) in terms.chunks_exact(4).zip(weights.chunks_exact(4)) {
            sums = std::array::from_fn(|lane| sums[lane] + terms[lane] * weights[lane]);
        }
        let bits: f32 = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        exp2((bits + 12.0).clamp(2.0, 44.0)) as i64 as u64
    });
    if attacks { Standing::open(proof, disproof) } else { Standing::open(disproof, proof) }
}

/// In bits, how unlikely it is that the attacker wins, that they do not, and that they do not lose.
#[inline]
fn surprises(value: i32, drawishness: i32) -> [f32; 3] {
    const CENTIPAWNS_PER_BIT: f32 = 120.4;
    let chances = |centipawns: i32| {
        let odds = exp2((centipawns as f32 / CENTIPAWNS_PER_BIT).clamp(-20.0, 20.0));
        let against = 1.0 / (1.0 + odds);
        (odds * against, against)
    };
    let (score, rest) = chances(value);
    let half_draw = chances(drawishness).0 * score.min(rest);
    [score - half_draw, rest + half_draw, score + half_draw]
        .map(|chance| -log2(chance.clamp(1e-6, 1.0)))
}

const ONE: i32 = 1_f32.to_bits() as i32;
const MANTISSA: f32 = (1 << 23) as f32;

/// A straight line between the whole powers.
#[inline]
fn exp2(bits: f32) -> f32 {
    f32::from_bits((ONE + (bits * MANTISSA) as i32) as u32)
}

#[inline]
fn log2(number: f32) -> f32 {
    (number.to_bits() as i32 - ONE) as f32 / MANTISSA
}

//! CodinGame's turn protocol, for a bot and for a referee.
//!
//! A turn is the opponent's move (`-1 -1` for none), the number of legal moves, and those moves, a line each. The
//! answer is one line with a move. A move is `row col`, counted from 0 at the top left.
//!
//! ```
//! use ninefold::game::{Position, Variant};
//! use ninefold::protocol::codingame::{read_answer, read_turn, write_turn};
//!
//! let mut position = Position::start(Variant::Ultimate);
//! let offered = read_turn(&mut position, &mut "0 8\n2\n0 6\n0 7\n".lines())?.unwrap();
//! assert_eq!(position.last_move(), Some("i9".parse()?));
//! assert_eq!(write_turn(&position, &offered), "0 8\n2\n0 6\n0 7\n");
//! assert_eq!(read_answer("0 7 good luck", &position)?, offered[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::error::{Cause, Error};
use crate::game::{Move, Position, Variant};
use crate::notation::Notation;

/// The milliseconds that CodinGame gives a bot for its first turn.
pub const FIRST_TURN_MS: u64 = 1000;
/// The milliseconds for each later turn.
pub const TURN_MS: u64 = 100;
/// CodinGame reads this many bytes of an answer, its line break included.
const MAX_ANSWER: usize = 10_000;

/// The lines that a referee sends the side to move, offering `moves`. CodinGame shuffles them at every turn.
pub fn write_turn(position: &Position, moves: &[Move]) -> String {
    let line = |mv| write_move(mv, position.variant());
    let last = position.last_move().map_or("-1 -1\n".into(), line);
    moves.iter().fold(format!("{last}{}\n", moves.len()), |text, &mv| text + &line(mv))
}

/// Reads a turn as a bot: plays the opponent's move, and gives the moves on offer. `None` if there are no more lines.
///
/// # Errors
/// If the last line that it took is wrong, or the lines end within the turn.
pub fn read_turn(
    position: &mut Position,
    lines: &mut impl Iterator<Item = impl AsRef<str>>,
) -> Result<Option<Vec<Move>>, Error> {
    let Some(line) = lines.next() else { return Ok(None) };
    if !line.as_ref().split_whitespace().eq(["-1", "-1"]) {
        position.play(read_move(line.as_ref(), position)?).map_err(Cause::Move)?;
    } else if position.last_move().is_some() {
        return Err(Cause::Turn("'-1 -1' starts a game, and this one has begun").into());
    }
    let mut next = || lines.next().ok_or(Cause::Turn("the input ends in the middle of a turn"));
    let line = next()?;
    let count = line.as_ref().trim().parse().ok().filter(|&count| count <= Move::COUNT);
    let count = count.ok_or_else(|| Cause::unexpected(line.as_ref(), "a number of moves"))?;
    (0..count).map(|_| read_move(next()?.as_ref(), position)).collect::<Result<_, _>>().map(Some)
}

/// A move's line, with its newline.
pub fn write_move(mv: Move, variant: Variant) -> String {
    Notation::RowCol.write(mv, variant) + "\n"
}

/// Reads a bot's answer, without its line break, as strictly as CodinGame's referee does.
///
/// That takes a digit, white space and a digit, and then either nothing, or white space and a message. So `04 4`, a
/// space before the move and one space after it all lose the game.
///
/// # Errors
/// If CodinGame would refuse the line, or the move is illegal.
pub fn read_answer(line: &str, position: &Position) -> Result<Move, Error> {
    const FORM: &str = "in CodinGame's form: a digit, a space and a digit, with nothing around them but a message after another space";
    // The white space and the line breaks of Java's patterns.
    let is_space = |symbol| matches!(symbol, ' ' | '\t' | '\x0b' | '\x0c');
    let has_break = line.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    let is_digit = |word: &str| matches!(word.as_bytes(), [b'0'..=b'9'] | [b'-', b'0'..=b'9']);
    let (row, rest) = line.split_once(is_space).unwrap_or_default();
    let mut rest = rest.trim_start_matches(is_space).splitn(2, is_space);
    let has_form = is_digit(row) && rest.next().is_some_and(is_digit) && rest.next() != Some("");
    if !has_form || has_break {
        Err(Cause::unexpected(line, FORM).into())
    } else if line.len() >= MAX_ANSWER {
        Err(Cause::Turn("CodinGame reads only the first 10,000 bytes of an answer").into())
    } else {
        read_move(line, position)
    }
}

fn read_move(line: &str, position: &Position) -> Result<Move, Error> {
    let last = position.variant().width() - 1;
    let number =
        |word: &str| usize::try_from(word.parse::<i32>().ok()?).ok().filter(|&n| n <= last);
    let mut numbers = line.split_whitespace().map_while(number);
    let mv = numbers.next().and_then(|row| Move::new(numbers.next()?, last - row));
    let expected = match position.variant() {
        Variant::Classic => "a row and a column from 0 to 2",
        Variant::Ultimate => "a row and a column from 0 to 8",
    };
    let mv = mv.ok_or_else(|| Cause::unexpected(line, expected))?;
    position.check(mv).map_err(Cause::Move)?;
    Ok(mv)
}

//! CodinGame's turn protocol: the engine as a bot, and the text that a referee exchanges with any bot.
//!
//! A turn is the opponent's move (`-1 -1` for none), the number of legal moves and those moves, a line each. The answer
//! is a move. A move is `row col`, counted from 0 at the top left.

use std::io::{BufRead, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ninefold::engine::{Engine, Limits};
use ninefold::game::{Move, MoveError, Position, Variant};
use ninefold::text::quoted;

use crate::lines::{self, Found, MAX_LINE};

pub const FIRST_TURN_MS: u64 = 1000;
pub const TURN_MS: u64 = 100;

const CLASSIC_HINT: &str = "If this is CodinGame's lowest league, which is the classic game, \
                            give --game classic --search alphabeta for perfect play";

/// How long the bot thinks.
pub enum TimeControl {
    /// The times within which it must have answered.
    Timed {
        first: Duration,
        later: Duration,
    },
    Fixed(Limits),
}

/// Plays one game, until the input ends.
pub fn serve(
    engine: &mut Engine,
    time_control: &TimeControl,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<()> {
    let mut input = Input { reader: input, line: Vec::new(), number: 0 };
    let mut position = *engine.position();
    let mut is_first = true;
    while let Some(offered) =
        input.turn(&mut position).map_err(|error| explain(&error, input.number, &position))?
    {
        let limits = match *time_control {
            TimeControl::Fixed(ref limits) => limits.clone(),
            TimeControl::Timed { first, later } => {
                let time = if is_first { first } else { later };
                // The overhead must leave a short turn some time to think.
                Limits::default()
                    .movetime(time.saturating_sub(engine.options().move_overhead.min(time / 2)))
            }
        };
        engine.set_position(position);
        let best = engine.search(&limits.search_moves(offered))?.best_move();
        let best = best.context("the game is over, so there is no move to answer with")?;
        output.write_all(write_move(best, position.variant()).as_bytes())?;
        output.flush()?;
        position.play(best)?;
        is_first = false;
    }
    Ok(())
}

/// Adds the line and, where an illegal move and all the marks lie in rows and columns 0 to 2, the likely cause.
fn explain(error: &anyhow::Error, line: u64, position: &Position) -> anyhow::Error {
    let is_top_left = |cell: Move| cell.board() == 0;
    let looks_classic = position.variant() == Variant::Ultimate
        && matches!(error.downcast_ref(), Some(&MoveError::WrongBoard(mv, _)) if is_top_left(mv))
        && Move::all().all(|cell| is_top_left(cell) || position.mark(cell).is_none());
    if looks_classic {
        anyhow!("line {line}: {error:#}. {CLASSIC_HINT}")
    } else {
        anyhow!("line {line}: {error:#}")
    }
}

struct Input<R> {
    reader: R,
    line: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Input<R> {
    /// Plays the opponent's move, and gives the moves on offer; `None` if the input ends before a turn.
    fn turn(&mut self, position: &mut Position) -> Result<Option<Vec<Move>>> {
        let Some(line) = self.next_line()? else { return Ok(None) };
        if !line.split_whitespace().eq(["-1", "-1"]) {
            position.play(read_answer(&line, position)?)?;
        } else if position.last_move().is_some() {
            bail!("'-1 -1' starts a game, and this one has begun");
        }
        let mut expect_line =
            || self.next_line()?.context("the input ends in the middle of a turn");
        let line = expect_line()?;
        let count = line.parse().ok().filter(|&count| count <= Move::COUNT);
        let count = count.with_context(|| format!("{} is not a number of moves", quoted(&line)))?;
        (0..count).map(|_| read_answer(&expect_line()?, position)).collect::<Result<_>>().map(Some)
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            match lines::read_line(&mut self.reader, &mut self.line, MAX_LINE)? {
                Found::End => return Ok(None),
                found => {
                    self.number += 1;
                    anyhow::ensure!(found == Found::Line, "it is too long");
                }
            }
            let line = String::from_utf8_lossy(lines::without_bom(&self.line));
            let line = line.trim();
            if !line.is_empty() {
                return Ok(Some(line.into()));
            }
        }
    }
}

/// What a referee sends the side to move, offering `moves`.
pub fn write_turn(position: &Position, moves: &[Move]) -> String {
    let variant = position.variant();
    let last = position.last_move().map_or("-1 -1\n".into(), |mv| write_move(mv, variant));
    moves
        .iter()
        .fold(format!("{last}{}\n", moves.len()), |text, &mv| text + &write_move(mv, variant))
}

/// Reads a legal move. A comment may follow it, as on CodinGame.
pub fn read_answer(line: &str, position: &Position) -> Result<Move> {
    let last = position.variant().width() - 1;
    let mut numbers =
        line.split_whitespace().map(|word| word.parse().ok().filter(|&number| number <= last));
    let mv = numbers
        .next()
        .flatten()
        .zip(numbers.next().flatten())
        .and_then(|(row, column)| Move::new(column, last - row));
    let mv =
        mv.ok_or_else(|| anyhow!("{} is not a row and a column from 0 to {last}", quoted(line)))?;
    position.check(mv)?;
    Ok(mv)
}

fn write_move(mv: Move, variant: Variant) -> String {
    format!("{} {}\n", variant.width() - 1 - mv.row(), mv.column())
}

#[cfg(test)]
mod tests {
    use ninefold::engine::Options;

    use super::*;

    fn answers(game: Variant, input: &str) -> Result<String> {
        let mut options = Options::default();
        (options.game, options.hash) = (game, 1);
        let mut engine = Engine::new(options)?;
        let mut output = Vec::new();
        serve(
            &mut engine,
            &TimeControl::Fixed(Limits::default().nodes(50)),
            input.as_bytes(),
            &mut output,
        )?;
        Ok(String::from_utf8(output)?)
    }

    #[test]
    fn rows_count_from_the_top() {
        let mut position = Position::start(Variant::Ultimate);
        assert!(write_turn(&position, &position.moves()).starts_with("-1 -1\n81\n0 0\n0 1\n"));
        position.play(read_answer("0 8 good luck", &position).unwrap()).unwrap();
        assert_eq!(position.last_move().unwrap().to_string(), "i9");
        assert_eq!(
            write_turn(&position, &position.moves()),
            "0 8\n8\n0 6\n0 7\n1 6\n1 7\n1 8\n2 6\n2 7\n2 8\n"
        );
    }

    #[test]
    fn the_bot_chooses_among_the_moves_on_offer() {
        let input = "\u{feff}-1 -1\r\n1\r\n0 0\r\n\r\n1 1\n1\n3 5\n";
        assert_eq!(answers(Variant::Ultimate, input).unwrap(), "0 0\n3 5\n");
        assert_eq!(answers(Variant::Classic, "0 0\n2\n1 1\n2 2\n").unwrap(), "1 1\n");
    }

    #[test]
    fn a_turn_of_the_classic_league_names_the_flags_for_it() {
        for (input, is_classic) in
            [("1 1\n8\n0 0\n", true), ("-1 -1\n1\n1 1\n0 0\n", true), ("4 4\n1\n0 0\n", false)]
        {
            let error = answers(Variant::Ultimate, input).unwrap_err().to_string();
            assert_eq!(error.contains("--game classic --search alphabeta"), is_classic, "{error}");
        }
    }

    #[test]
    fn a_bad_turn_is_refused_with_its_line() {
        for (input, cause) in [
            ("9 0\n", "line 1: '9 0' is not a row and a column from 0 to 8"),
            ("4 4\nmany\n", "line 2: 'many' is not a number of moves"),
            ("4 4\n1\n0 0\n", "line 3: illegal move 'a9'"),
            ("4 4\n2\n3 3\n", "line 3: the input ends"),
            ("-1 -1\n1\n0 0\n-1 -1\n", "line 4: '-1 -1' starts a game"),
        ] {
            let error = format!("{:#}", answers(Variant::Ultimate, input).unwrap_err());
            assert!(error.starts_with(cause), "{error}");
        }
    }
}

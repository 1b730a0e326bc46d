//! The engine as a CodinGame bot.

use std::io::{BufRead, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ninefold::engine::{Engine, Limits};
use ninefold::game::{Move, MoveError, Position, Variant};
use ninefold::protocol::Error;
use ninefold::protocol::codingame::{read_turn, write_move};

use crate::lines::{self, Found, MAX_LINE};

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
    while let Some(mut offered) =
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
        // The referee shuffles the list, and its order must not change the search.
        offered.sort_unstable();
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
        && matches!(error.downcast_ref().and_then(Error::move_error), Some(&MoveError::WrongBoard(mv, _)) if is_top_left(mv))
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
        let mut failure = None;
        let next = || self.next_line().map_err(|error| failure = Some(error)).ok()?;
        let turn = read_turn(position, &mut std::iter::from_fn(next));
        failure.map_or(Ok(()), Err).and_then(|()| Ok(turn?))
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            let found = lines::read_line(&mut self.reader, &mut self.line, MAX_LINE)?;
            if found == Found::End {
                return Ok(None);
            }
            self.number += 1;
            ensure!(found == Found::Line, "it is too long");
            let line = String::from_utf8_lossy(lines::without_bom(&self.line));
            if !line.trim().is_empty() {
                return Ok(Some(line.trim().into()));
            }
        }
    }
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
        let time_control = TimeControl::Fixed(Limits::default().nodes(50));
        serve(&mut engine, &time_control, input.as_bytes(), &mut output)?;
        Ok(String::from_utf8(output)?)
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

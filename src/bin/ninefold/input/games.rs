//! Games as text: which lines make up each one.

use std::borrow::Cow;
use std::io;

use ninefold::game::Position;
use ninefold::notation::{self, Game, Parser, Progress};

use super::source::{Line, Source};
use super::{EntryError, Format, Record, Settings, json};
use crate::lines::MAX_LINE;

/// The most lines in a game without tags. It bounds what is read again after a stray `{`.
const MAX_UNTAGGED_LINES: usize = 500;

/// Reads the game that starts on a line.
pub fn read(
    first: Line,
    source: &mut Source,
    settings: &Settings,
) -> io::Result<Result<Record, EntryError>> {
    let Settings { format, notation, ref options, .. } = *settings;
    let mut parser =
        if format == Format::Pgn { Parser::pgn(notation) } else { Parser::new(notation) };
    let (mut next, mut taken, mut size) = (Some(first), Vec::new(), 0);
    while let Some(line) = next.take() {
        let text = unquote(line.text());
        let rest = match format {
            Format::Game | Format::Lines => {
                parser.push(if is_comment(&text) { "" } else { &text });
                None
            }
            _ => parser.offer(&text).map(str::len),
        };
        size += text.len() - rest.unwrap_or(0) + usize::from(!taken.is_empty());
        if size > MAX_LINE || (line.is_long() && rest.is_none()) {
            return Ok(Err(EntryError::TooLong("game")));
        } else if let Some(length) = rest {
            // What is left of a quoted line has no place in the line as it was written.
            match text {
                Cow::Borrowed(_) => source.unread_end(line, length),
                Cow::Owned(_) if taken.is_empty() => {
                    return Ok(Err(notation::Error::SecondGame.into()));
                }
                Cow::Owned(_) => source.unread([line]),
            }
            break;
        }
        taken.push(line);
        next = next_line(&parser, source, format, taken.len())?;
    }
    let game = parser.finish(options.game, options.tiebreak);
    let is_stray = matches!(game, Err(notation::Error::Unclosed(_) | notation::Error::Empty));
    if is_stray && format == Format::Auto && parser.progress() != Progress::Incomplete {
        source.unread(taken.into_iter().skip(1));
    }
    // EPD's operations are tags too, but follow a position.
    let is_tags_alone =
        |game: &Game| game.moves.is_empty() && !game.tags.is_empty() && parser.position().is_none();
    if format == Format::Lines && game.as_ref().is_ok_and(is_tags_alone) {
        return Ok(Err(EntryError::UnexpectedTag));
    }
    Ok(game.map(|game| Record::new(game, options.clone())).map_err(EntryError::from))
}

/// The next line, if it may be of the same game.
fn next_line(
    parser: &Parser,
    source: &mut Source,
    format: Format,
    taken: usize,
) -> io::Result<Option<Line>> {
    match (format, parser.progress()) {
        (Format::Game, _) | (Format::Auto | Format::Pgn, Progress::Incomplete) => {
            source.next_line()
        }
        (Format::Auto, Progress::Extendable) if taken < MAX_UNTAGGED_LINES => {
            let mut next = source.look_ahead()?;
            source.unread(next.take_if(|line| {
                line.is_long()
                    || json::starts_object(line.text())
                    || json::starts_array(line.text())
            }));
            Ok(next)
        }
        _ => Ok(None),
    }
}

/// A line such as `#12,e5` may be a row or a header, so it is a comment only once it has failed to be one.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("//")
        || text.starts_with("```")
        || text
            .strip_prefix('#')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

/// A line without the quotes that a spreadsheet, a shell or a JSON writer put around it.
pub fn unquote(line: &str) -> Cow<'_, str> {
    let inside = |quote| line.trim_start().strip_prefix(quote)?.trim_end().strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        (Some(inside), _) => {
            json::parse(line).unwrap_or_else(|_| inside.replace("\"\"", "\"")).into()
        }
        (None, inside) => inside.map_or(line.into(), |inside| inside.to_owned().into()),
    }
}

/// Notices when a file's first lines, read as a game each, are also the moves of one game.
#[derive(Default)]
pub struct Chain {
    /// The position after the lines so far, while they chain.
    position: Option<Position>,
    moves: usize,
}

impl Chain {
    pub const WARNING: &str = "the lines chain into one game, but each is read as a game of its own: \
        give --input-format game to read one game, or --input-format lines to keep them apart";
    /// Fewer lines often chain by chance, so they count only if they are the whole file.
    const SURE_LINES: u64 = 4;
    const MIN_MOVES: usize = 3;

    /// Takes the file's entry number `index`, and says whether to warn.
    pub fn is_found(
        &mut self,
        index: u64,
        game: Option<&Game>,
        source: &mut Source,
    ) -> io::Result<bool> {
        let game = game.filter(|game| game.start.last_move().is_none() && game.tags.is_empty());
        self.position = game.filter(|game| !game.moves.is_empty()).and_then(|game| {
            let mut position = if index == 0 { game.start } else { self.position? };
            self.moves += game.moves.len();
            game.moves.iter().try_for_each(|&mv| position.play(mv)).ok().map(|()| position)
        });
        if self.position.is_none() || index == 0 || self.moves < Self::MIN_MOVES {
            return Ok(false);
        } else if index + 1 >= Self::SURE_LINES {
            return Ok(true);
        }
        while let Some(line) = source.look_ahead()? {
            if !line.text().trim().is_empty() {
                source.unread([line]);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

//! Games as text: which lines make up each one.

use std::borrow::Cow;
use std::io;

use super::source::{Line, MAX_LINE, Source, is_comment};
use super::{EntryError, Format, Record, Settings, json};
use crate::game::Position;
use crate::notation::{self, Game, Parser, Progress};

/// The most lines in a game without tags. It bounds what is read again after a stray `{`.
const MAX_UNTAGGED_LINES: usize = 500;

/// The record that a whole text stands for.
pub fn record_of_text(text: &str, settings: &Settings) -> Result<Record, EntryError> {
    let mut parser = parser(settings);
    parser.push(text);
    Ok(Record::new(parser.game(settings.game)?))
}

fn parser(&Settings { format, notation, .. }: &Settings) -> Parser {
    if format == Format::Pgn { Parser::pgn(notation) } else { Parser::new(notation) }
}

/// Reads the game that starts on a line.
pub fn read(
    first: Line,
    source: &mut Source,
    settings: &Settings,
) -> io::Result<Result<Record, EntryError>> {
    let (format, mut parser) = (settings.format, parser(settings));
    let (mut next, mut count, mut size) = (Some(first), 0, 0);
    // The lines to read again if the game turns out to be a stray bracket. PGN's never are.
    let mut kept = Some(Vec::new());
    while let Some(line) = next.take() {
        let text = if parser.in_comment() { line.text().into() } else { unquote(line.text()) };
        let rest = match format {
            Format::Game | Format::Lines => {
                parser.push(if is_comment(&text) && !parser.in_comment() { "" } else { &text });
                None
            }
            _ => parser.offer(&text).map(str::len),
        };
        size += text.len() - rest.unwrap_or(0) + usize::from(count > 0);
        if size > MAX_LINE || (line.is_long() && rest.is_none()) {
            if parser.progress() == Progress::Incomplete {
                skip_movetext(source)?;
            }
            return Ok(Err(EntryError::TooLong("game")));
        } else if let Some(length) = rest {
            // What is left of a quoted line has no place in the line as it was written.
            match text {
                Cow::Borrowed(_) => source.unread_end(line, length),
                Cow::Owned(_) if count == 0 => {
                    return Ok(Err(notation::Error::SecondGame.into()));
                }
                Cow::Owned(_) => source.unread([line]),
            }
            break;
        }
        let progress = parser.progress();
        kept.take_if(|_| format != Format::Auto || progress == Progress::Incomplete);
        if let Some(kept) = kept.as_mut().filter(|_| count > 0) {
            kept.push(line);
        }
        count += 1;
        next = next_line(progress, source, format, count)?;
    }
    let game = parser.game(settings.game);
    let is_stray = matches!(game, Err(notation::Error::Unclosed(_) | notation::Error::Empty));
    source.unread(kept.filter(|_| is_stray).unwrap_or_default());
    // EPD's operations are tags too, but follow a position.
    let is_tags_alone =
        |game: &Game| game.moves.is_empty() && !game.tags.is_empty() && parser.position().is_none();
    if format == Format::Lines && game.as_ref().is_ok_and(is_tags_alone) {
        return Ok(Err(EntryError::UnexpectedTag));
    }
    Ok(game.map(Record::new).map_err(EntryError::from))
}

/// Skips to the next blank line or tag, so that the rest of a refused game is not taken for more games.
fn skip_movetext(source: &mut Source) -> io::Result<()> {
    while let Some(line) = source.next_line()? {
        let text = line.text().trim_start();
        let is_tag =
            text.strip_prefix('[').is_some_and(|name| name.starts_with(char::is_alphabetic));
        if !line.is_continued && (is_tag || text.is_empty()) {
            source.unread([line]);
            break;
        }
    }
    Ok(())
}

/// The next line, if it may be of the same game.
fn next_line(
    progress: Progress,
    source: &mut Source,
    format: Format,
    taken: usize,
) -> io::Result<Option<Line>> {
    match (format, progress) {
        (Format::Game, _) | (Format::Auto | Format::Pgn, Progress::Incomplete) => {
            source.next_line()
        }
        (Format::Auto, Progress::Extendable) if taken < MAX_UNTAGGED_LINES => {
            let mut next = source.next_line()?;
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

/// A line without the quotes that a spreadsheet, a shell or a JSON writer put around it.
pub fn unquote(line: &str) -> Cow<'_, str> {
    let inside = |quote| line.trim_start().strip_prefix(quote)?.trim_end().strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        (Some(inside), _) => {
            serde_json::from_str(line).unwrap_or_else(|_| inside.replace("\"\"", "\"")).into()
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
    lines: u64,
}

impl Chain {
    /// Fewer lines often chain by chance, so they count only if they are the whole file.
    const SURE_LINES: u64 = 4;
    const MIN_MOVES: usize = 3;

    /// Takes the file's entry number `index`, and says whether to warn.
    pub fn add(&mut self, index: u64, game: Option<&Game>) -> bool {
        let game = game.filter(|game| game.start.last_move().is_none() && game.tags.is_empty());
        self.position = game.filter(|game| !game.moves.is_empty()).and_then(|game| {
            let mut position = if index == 0 { game.start } else { self.position? };
            (self.moves, self.lines) = (self.moves + game.moves.len(), self.lines + 1);
            game.moves.iter().try_for_each(|&mv| position.play(mv)).ok().map(|()| position)
        });
        self.position.is_some() && self.lines == Self::SURE_LINES
    }

    /// Whether to warn at the end of a file that had this many entries.
    pub fn is_whole_file(&self, entries: u64) -> bool {
        let is_short = self.lines == entries && (2..Self::SURE_LINES).contains(&entries);
        self.position.is_some() && is_short && self.moves >= Self::MIN_MOVES
    }
}

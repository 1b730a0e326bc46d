//! Positions and games from users' files, in whatever form they were saved.
//!
//! It reads every form of [`notation`](crate::notation), one after another; JSON; tables; the journals of matches; and
//! self-play files. `docs/analysis.md` describes them. It streams in bounded memory, a bad entry spoils only itself,
//! and the entries do not depend on how fast or in what pieces the bytes arrive.
//!
//! ```
//! use ninefold::game::{Player, Tiebreak};
//! use ninefold::reader::{self, Reader, Settings};
//!
//! let file = "White;Moves\nAnn;e5 d6\nBob;e5 e5\n";
//! let entries: Vec<_> = Reader::new(file.as_bytes(), &Settings::default())?.collect::<Result<_, _>>()?;
//! assert_eq!(entries[0].record.as_ref().unwrap().game.name(Player::X), Some("Ann"));
//! assert!(entries[1].line == 3 && entries[1].record.is_err());
//!
//! let one = reader::read(r#"{"moves": "e5", "tiebreak": "count"}"#, &Settings::default())?;
//! assert_eq!(one.game.end().stated_tiebreak(), Some(Tiebreak::Count));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod array;
mod decode;
mod detect;
mod entry;
mod error;
mod fields;
mod games;
mod json;
mod objects;
mod settings;
mod source;
mod table;

use std::io::{BufRead, BufReader, Cursor, Read};

pub use self::decode::{Encoding, UnknownEncoding};
use self::detect::Detector;
pub use self::entry::{Entry, Record};
pub use self::error::{EntryError, Error, Warning};
pub use self::settings::{Format, Settings};
use self::source::{Input, MAX_LINE};
use crate::notation::{self, Game};
use crate::selfplay;

/// Files that are handed over by mistake, by their first bytes.
const NOT_GAMES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "it is a workbook or a zip archive: save it as CSV"),
    (b"\xD0\xCF\x11\xE0", "it is a workbook: save it as CSV"),
    (b"\x1F\x8B", "it is compressed with gzip: unpack it first"),
    (b"\xFF\xFE\0\0", "it is UTF-32: save it as UTF-8"),
    (b"ninefold-certificate ", "it is a certificate, which holds no games"),
    (b"ninefold-book", "it is a book: export it as PGN first"),
];

/// The entries of a file, in order. An `Err` is a fault of the whole file, and is the last item.
pub struct Reader<'a> {
    form: Form<'a>,
    is_done: bool,
}

enum Form<'a> {
    Text(Box<Detector<'a>>),
    SelfPlay { records: selfplay::Reader<Input<'a>>, settings: Settings, count: u64 },
}

impl<'a> Reader<'a> {
    /// A reader of a file's bytes. It waits for the first line.
    ///
    /// # Errors
    /// If the input fails, or starts as a kind of file that holds no games.
    pub fn new(mut input: impl BufRead + Send + 'a, settings: &Settings) -> Result<Self, Error> {
        let mut head = Vec::new();
        source::read_line(&mut input, &mut head, MAX_LINE)?;
        if let Some((_, advice)) = NOT_GAMES.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::Kind(advice));
        }
        let is_text = matches!(selfplay::read_header(&head), Err(selfplay::Error::Kind));
        let input: Input = Box::new(Cursor::new(head).chain(input));
        if is_text {
            let text = BufReader::with_capacity(1 << 16, settings.encoding.decode(input));
            return Ok(Self::from_utf8(Box::new(text), settings));
        }
        let (records, settings) = (selfplay::Reader::new(input)?, settings.clone());
        Ok(Self { form: Form::SelfPlay { records, settings, count: 0 }, is_done: false })
    }

    /// A reader of text that is already decoded.
    pub fn from_text(text: &'a str, settings: &Settings) -> Self {
        Self::from_utf8(Box::new(text.as_bytes()), settings)
    }

    fn from_utf8(input: Input<'a>, settings: &Settings) -> Self {
        Self { form: Form::Text(Box::new(Detector::new(input, settings))), is_done: false }
    }

    /// Once the entries have ended: a warning about the file as a whole.
    pub fn last_warning(&self) -> Option<Warning> {
        match &self.form {
            Form::Text(detector) => detector.last_warning(),
            Form::SelfPlay { .. } => None,
        }
    }

    fn next_entry(&mut self) -> Result<Option<Entry>, Error> {
        let (records, settings, count) = match &mut self.form {
            Form::Text(detector) => return detector.next_entry(),
            Form::SelfPlay { records, settings, count } => (records, settings, count),
        };
        let (id, record) = match records.next() {
            None => return Ok(None),
            Some(Err(selfplay::Error::Damaged(_))) => (None, Err(EntryError::Damaged)),
            Some(record) => {
                let record = record?;
                let mut game =
                    Game::new(record.start(), record.plies().map(|ply| ply.played).collect());
                game.result = Some(record.outcome());
                (Some(record.index().into()), Ok(Record::new(game)))
            }
        };
        *count += 1;
        Ok(Some(Entry { line: *count + 1, index: *count - 1, id, record }.finish(settings)))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.is_done { None } else { self.next_entry().transpose() };
        self.is_done = !matches!(next, Some(Ok(_)));
        next
    }
}

/// Reads a text that holds exactly one position or game, in any form. Moves may be spread over its lines.
///
/// # Errors
/// If it holds none, more than one, or a bad one.
pub fn read(text: &str, settings: &Settings) -> Result<Record, EntryError> {
    let whole = games::record_of_text(text, settings).and_then(|record| record.finish(settings));
    // To a parser of PGN, an object is only a comment.
    let is_json =
        text.lines().any(json::starts_object) || json::starts_array(text) && text.contains('{');
    let cause = match whole {
        Ok(record) if !is_json => return Ok(record),
        whole => whole.err(),
    };
    let mut entries = Reader::from_text(text, settings).map(|entry| match entry {
        Ok(entry) => entry.record,
        Err(error) => Err(EntryError::File(error.into())),
    });
    match (entries.next(), entries.next(), cause) {
        (Some(only), None, _) => only,
        (Some(Ok(_)), Some(Ok(_)), _) => Err(notation::Error::SecondGame.into()),
        (_, _, Some(cause)) if !is_json => Err(cause),
        (Some(Err(cause)), ..) | (_, Some(Err(cause)), _) => Err(cause),
        (None, ..) => Err(notation::Error::Empty.into()),
    }
}

//! Users' files and arguments, through the library's reader. An error's message names the flag that would help.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use ninefold::engine::{LimitSpec, OptionSpec};
use ninefold::notation::{self, Game};
pub use ninefold::reader::Settings;
use ninefold::reader::{self, Entry, EntryError, Reader, Warning};

use crate::console::say;
use crate::progress::Progress;

/// More warnings could fill the pipe of a script that never reads stderr.
const MAX_WARNINGS: usize = 100;

/// The entries of a file. Each warning is said once, as its entry is taken.
pub struct Entries {
    name: String,
    settings: Settings,
    /// The reader waits for the first line, so it is made only when an entry is wanted.
    unread: Option<Box<dyn Read + Send>>,
    reader: Option<Reader<'static>>,
    line: u64,
    said: HashSet<String>,
    say: Box<dyn Fn(&str) + Send>,
    flags: Vec<&'static str>,
}

/// The bytes of a file, or of stdin for `-`.
pub fn stream(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// The entries of a file, or of stdin for `-`.
pub fn open(path: &Path, settings: &Settings) -> Result<Entries> {
    Ok(Entries {
        name: name(path),
        settings: settings.clone(),
        unread: Some(stream(path)?),
        reader: None,
        line: 0,
        said: HashSet::new(),
        say: Box::new(say),
        flags: Vec::new(),
    })
}

/// The one position or game in an argument. Its warnings are said.
pub fn position(text: &str, settings: &Settings) -> Result<Game, EntryError> {
    let record = reader::read(text, settings)?;
    record.warnings.iter().for_each(|warning| say(&format!("warning: {warning}")));
    Ok(record.game)
}

/// A file or stdin, for a message.
pub fn name(file: &Path) -> String {
    if file == Path::new("-") { "stdin".into() } else { file.display().to_string() }
}

impl Entries {
    /// The same entries, with their warnings above a progress bar. `flags` names the limits and options that the command
    /// was given, to warn of a column that replaces one.
    pub fn beside(self, progress: &Progress, flags: Vec<&'static str>) -> Self {
        let progress = progress.clone();
        Self { say: Box::new(move |warning| progress.say(warning)), flags, ..self }
    }

    /// The same entries with no warnings, for counting them.
    pub fn quiet(self) -> Self {
        Self { say: Box::new(|_| {}), ..self }
    }

    fn next_entry(&mut self) -> Result<Option<Entry>, reader::Error> {
        if let Some(input) = self.unread.take() {
            self.reader =
                Some(Reader::new(BufReader::with_capacity(1 << 16, input), &self.settings)?);
        }
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let entry = reader.next().transpose()?;
        let warnings: Vec<String> = match &entry {
            Some(Entry { record: Ok(record), .. }) => {
                let replaced =
                    record.columns.iter().filter_map(|column| replaced_flag(column, &self.flags));
                record.warnings.iter().map(describe_warning).chain(replaced).collect()
            }
            Some(_) => Vec::new(),
            None => reader.last_warning().iter().map(describe_warning).collect(),
        };
        self.line = entry.as_ref().map_or(self.line, |entry| entry.line);
        for warning in warnings {
            let message = format!("warning: line {}: {warning}", self.line);
            // Most warnings are about the file's layout, but each wrong result is a fault of its own.
            let key = if warning == notation::Warning::Result.to_string() {
                message.clone()
            } else {
                warning
            };
            if self.said.len() < MAX_WARNINGS && self.said.insert(key) {
                (self.say)(&message);
            }
        }
        Ok(entry)
    }
}

impl Iterator for Entries {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry().with_context(|| format!("cannot read {}", self.name)).transpose()
    }
}

/// A warning if a column takes the place of a flag. A row's limits replace all of the command's.
fn replaced_flag(column: &str, flags: &[&str]) -> Option<String> {
    let is_limit = |name: &str| LimitSpec::find(name).is_some();
    let replaces =
        |flag: &&&str| flag.eq_ignore_ascii_case(column) || (is_limit(flag) && is_limit(column));
    // A tiebreak never replaces another: two that differ are an error.
    let flag = flags.iter().find(replaces).filter(|_| column != "tiebreak")?;
    let flag = OptionSpec::find(flag).map_or(*flag, |option| option.flag);
    Some(format!(
        "the column '{column}' replaces --{flag}: if it is data and no setting, rename it"
    ))
}

const NAME_ENCODING: &str = "give --encoding, such as --encoding windows-1252";

/// An error's message, with the flag that would help.
pub fn describe(error: &EntryError) -> String {
    let advice = match error {
        EntryError::Item(place, cause) => {
            return format!("item {place} of the array: {}", describe(cause));
        }
        EntryError::Notation(notation::Error::WrongNotation { cause, fits }) => {
            let flags: Vec<String> = fits.iter().map(|fit| format!("--notation {fit}")).collect();
            return format!("{cause}; the game is legal with {}", flags.join(" or "));
        }
        EntryError::Notation(notation::Error::Numeric) => {
            "give --notation rowcol, index or board-cell"
        }
        EntryError::Encoding => NAME_ENCODING,
        EntryError::UnexpectedJson => "give --input-format json",
        EntryError::UnexpectedTag => "give --input-format pgn",
        EntryError::Tiebreak(_) => "the file and --tiebreak must agree",
        _ => return error.to_string(),
    };
    format!("{error}: {advice}")
}

fn describe_warning(warning: &Warning) -> String {
    let advice = match warning {
        Warning::Chain => {
            "give --input-format game to read one game, or --input-format lines to keep them apart"
        }
        Warning::HeaderAsComment => "if it is a header, give --input-format table",
        Warning::CommentAsHeader => "if it is none, give --input-format lines",
        Warning::Encoding => NAME_ENCODING,
        _ => return warning.to_string(),
    };
    format!("{warning}: {advice}")
}

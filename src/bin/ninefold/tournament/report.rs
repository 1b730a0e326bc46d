//! The standings from journals, and one journal from several.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::header::Header;
use super::journal::{self, JOURNAL};
use super::pgn;
use super::standings::Standings;
use super::summary::Summary;
use super::tune::TUNING;
use crate::console::say;
use crate::journal::{Reader, json_line};
use crate::output::Replacement;
use crate::record::Record;

/// Reads the journals of one match. With `out`, also adds the games that count to that journal, in order.
/// With `pgn`, also writes all the games there.
pub fn report(paths: &[PathBuf], out: Option<&Path>, pgn: Option<&Replacement>) -> Result<Summary> {
    let spool = (out.is_some() || pgn.is_some()).then(Spool::new).transpose()?;
    let mut merged = Merged { found: None, spool };
    let earlier =
        out.filter(|out| out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0));
    for path in paths.iter().map(PathBuf::as_path).chain(earlier) {
        merged.read(path).with_context(|| format!("cannot read {}", path.display()))?;
    }
    let (_, standings) = merged.found.context("no journal has a header: the files are empty")?;
    if standings.conflicts > 0 {
        let count = standings.conflicts;
        say(&format!(
            "warning: {count} games were played twice and went differently; the first of each counts"
        ));
    }
    if let Some((out, spool)) = out.zip(merged.spool.as_mut()) {
        write(out, spool, &standings)?;
    }
    if let Some((file, spool)) = pgn.zip(merged.spool.as_mut()) {
        file.write_with(|out| {
            spool.in_order().try_for_each(|record| {
                let game = pgn::game(&standings.header, &record?).map_err(io::Error::other)?;
                out.write_all(game.to_pgn().as_bytes())
            })
        })?;
    }
    Ok(Summary::new(&standings))
}

struct Merged<'a> {
    /// The first journal, and the standings so far.
    found: Option<(&'a Path, Standings)>,
    /// The games themselves, if they are to be written.
    spool: Option<Spool>,
}

impl<'a> Merged<'a> {
    fn read(&mut self, path: &'a Path) -> Result<()> {
        let (mut reader, file) =
            (Reader::new(BufReader::new(File::open(path)?), &JOURNAL), path.display());
        let own = reader.header::<Header>();
        ensure!(
            !reader.line().starts_with(TUNING.start.as_bytes()),
            "it is {}, not a match journal: the tune command that made it prints its result again",
            TUNING.name
        );
        let Some(own) = own? else {
            say(&format!("warning: {file} is empty"));
            return Ok(());
        };
        own.check().context("bad header")?;
        let (first, standings) = self.found.get_or_insert_with(|| (path, Standings::new(&own)));
        let header = &mut standings.header;
        own.check_same_match(header)
            .with_context(|| format!("it is not of the same match as {}", first.display()))?;
        header.settings.games = header.settings.games.max(own.settings.games);
        let (mut invalid, mut first_error) = (0_u64, None);
        journal::read_games(&mut reader, &own, |record| {
            if let Err(error) = record.check_moves(own.settings.tiebreak) {
                if self.spool.is_some() {
                    return Err(error.context("a game breaks the rules, so nothing is written"));
                }
                invalid += 1;
                first_error.get_or_insert(error);
            }
            let is_new = standings.add(&record);
            self.spool.as_mut().filter(|_| is_new).map_or(Ok(()), |spool| spool.add(&record))
        })?;
        if let Some(error) = first_error {
            say(&format!(
                "warning: {invalid} of the games in {file} break the rules, and count as stated: {error:#}"
            ));
        }
        if reader.torn_bytes > 0 {
            say(&format!("warning: the last line of {file} is cut short, and is left out"));
        }
        Ok(())
    }
}

/// Games in a temporary file, so that any number can be sorted in little memory.
struct Spool {
    file: BufWriter<File>,
    /// Each game's number, and where it is in the file.
    index: Vec<(u64, Range<u64>)>,
}

impl Spool {
    fn new() -> Result<Self> {
        let file = tempfile::tempfile().context("cannot create a temporary file")?;
        Ok(Self { file: BufWriter::new(file), index: Vec::new() })
    }

    fn add(&mut self, record: &Record) -> Result<()> {
        let (line, start) = (json_line(record), self.index.last().map_or(0, |(_, last)| last.end));
        self.index.push((record.game, start..start + line.len() as u64));
        self.file.write_all(&line).context("cannot write a temporary file")
    }

    /// The games by their numbers. None may be added afterwards.
    fn in_order(&mut self) -> impl Iterator<Item = io::Result<Record>> {
        self.index.sort_unstable_by_key(|&(game, _)| game);
        self.index.iter().map(|(_, bytes)| {
            let mut line = vec![0; (bytes.end - bytes.start) as usize];
            self.file.seek(SeekFrom::Start(bytes.start))?;
            self.file.get_ref().read_exact(&mut line)?;
            Ok(serde_json::from_slice(&line)?)
        })
    }
}

fn write(out: &Path, spool: &mut Spool, standings: &Standings) -> Result<()> {
    let mut header = standings.header.clone();
    header.settings.shard = None;
    // The headers do not show that `--games` has grown.
    let last = spool.index.iter().map(|&(game, _)| game).max();
    let rounds = last.map_or(0, |last| standings.schedule.slot(last).round + 1);
    header.settings.games = header.settings.games.max(rounds.saturating_mul(2));
    let mut written = Standings::new(&header);
    let mut journal = journal::open(out, &[], &header, |record| _ = written.add(&record))?;
    for record in spool.in_order() {
        let record = record?;
        if !standings.is_past_end(record.game) && written.add(&record) {
            journal.append_json(&record)?;
        }
    }
    journal.sync()
}

//! The standings from journals, and one journal from several.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::header::Header;
use super::journal::{self, JOURNAL, Reader};
use super::jsonl::Lines;
use super::pgn;
use super::standings::Standings;
use super::summary::Summary;
use crate::console::say;
use crate::output::Replacement;
use crate::record::Record;

/// Reads the journals of one match. With `out`, also adds the games that count to that journal, in order.
/// With `pgn`, also writes all the games there.
pub fn report(paths: &[PathBuf], out: Option<&Path>, pgn: Option<&Replacement>) -> Result<Summary> {
    let mut merged =
        Merged { found: None, records: (out.is_some() || pgn.is_some()).then(Vec::new) };
    let earlier =
        out.filter(|out| out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0));
    for path in paths.iter().map(PathBuf::as_path).chain(earlier) {
        merged.read(path).with_context(|| format!("cannot read {}", path.display()))?;
    }
    let (_, mut header, standings) =
        merged.found.context("no journal has a header: the files are empty")?;
    if standings.conflicts > 0 {
        let count = standings.conflicts;
        say(&format!(
            "warning: {count} games were played twice and went differently; the first of each counts"
        ));
    }
    let mut records = merged.records.unwrap_or_default();
    records.sort_unstable_by_key(|record| record.game);
    let pgn_text = pgn.map(|_| pgn::text(&header, &records)).transpose()?;
    if let Some(out) = out {
        header.settings.shard = None;
        write(out, &mut header, records, &standings)?;
    }
    if let Some((pgn, text)) = pgn.zip(pgn_text) {
        pgn.write(text.as_bytes())?;
    }
    Ok(Summary::new(&header, &standings))
}

struct Merged<'a> {
    /// The first journal, its header and the games so far.
    found: Option<(&'a Path, Header, Standings)>,
    /// The games themselves, if they are to be written.
    records: Option<Vec<Record>>,
}

impl<'a> Merged<'a> {
    fn read(&mut self, path: &'a Path) -> Result<()> {
        let mut lines = Lines::new(BufReader::new(File::open(path)?), &JOURNAL);
        let Some(mut reader) = Reader::new(&mut lines)? else {
            say(&format!("warning: {} is empty", path.display()));
            return Ok(());
        };
        let own = &reader.header;
        let (first, header, standings) =
            self.found.get_or_insert_with(|| (path, own.clone(), Standings::new(own)));
        own.check_same_match(header)
            .with_context(|| format!("it is not of the same match as {}", first.display()))?;
        header.settings.games = header.settings.games.max(own.settings.games);
        let (mut unsound, mut first_error) = (0_u64, None);
        while let Some(record) = reader.next_game()? {
            if let Err(error) = record.check_moves(header.settings.tiebreak) {
                if self.records.is_some() {
                    return Err(error.context("a game breaks the rules, so nothing is written"));
                }
                unsound += 1;
                first_error.get_or_insert(error);
            }
            if standings.add(&record)
                && let Some(records) = &mut self.records
            {
                records.push(record);
            }
        }
        if let Some(error) = first_error {
            let file = path.display();
            say(&format!(
                "warning: {unsound} of the games in {file} break the rules, and count as stated: {error:#}"
            ));
        }
        if lines.is_torn() {
            say(&format!(
                "warning: the last line of {} is cut short, and is left out",
                path.display()
            ));
        }
        Ok(())
    }
}

fn write(
    out: &Path,
    header: &mut Header,
    mut records: Vec<Record>,
    standings: &Standings,
) -> Result<()> {
    // The headers do not show that `--games` has grown.
    let rounds = records.last().map_or(0, |last| standings.schedule.slot(last.game).round + 1);
    header.settings.games = header.settings.games.max(rounds.saturating_mul(2));
    records.retain(|record| !standings.is_past_end(record.game));
    let mut written = Standings::new(header);
    let mut journal = journal::open(out, &[], header, |record| _ = written.add(&record))?;
    for record in records.iter().filter(|record| written.add(record)) {
        journal.append(record)?;
    }
    journal.sync()
}

//! Where a certificate's bytes are.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::PathBuf;

use crate::book::error::Cause;
use crate::certificate::index::{Index, Placed};

pub enum Source {
    Bytes(Vec<u8>),
    /// It is opened for each read, as a forked process would share an open file's offset.
    File(PathBuf),
}

trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

impl Source {
    pub fn index(&self) -> Result<Index, Cause> {
        Ok(Index::read(&mut self.open()?)?)
    }

    /// A tree's packed moves.
    pub fn moves(&self, lemma: &Placed) -> Result<Vec<u8>, Cause> {
        lemma.read_moves(&mut self.open()?)?.ok_or(Cause::Changed)
    }

    fn open(&self) -> Result<Box<dyn Reader + '_>, Cause> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(path) => Box::new(BufReader::new(File::open(path)?)),
        })
    }
}

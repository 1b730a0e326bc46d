//! An engine's files on disk, and the hashes that tell one build from another.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::Spec;
use super::header::{Argument, EngineInfo, flag_and_value};

pub struct Program {
    pub spec: Spec,
    pub path: PathBuf,
    /// The binary, then the files that its arguments and options name.
    files: Vec<Hashed>,
}

#[derive(Clone)]
struct Hashed {
    path: PathBuf,
    stamp: (u64, Option<SystemTime>),
    sha256: String,
}

impl Program {
    /// Finds and hashes an engine's files. Those that `others` have too are not read again.
    ///
    /// `outputs` are the match's own files, by their canonical paths, which a word may name by chance.
    pub fn locate(spec: Spec, others: &[Self], outputs: &[PathBuf]) -> Result<Self> {
        let path = match &spec.cmd {
            None => std::env::current_exe().context("cannot find this program")?,
            Some(cmd) if cmd.components().count() > 1 && cmd.is_file() => cmd.clone(),
            // On Windows, `./old` stands for `./old.exe`.
            Some(cmd) if cmd.components().count() > 1 => which::which(cmd).unwrap_or_else(|_| cmd.clone()),
            Some(cmd) => which::which(cmd).ok().with_context(|| {
                let cmd = cmd.display();
                format!("{cmd} is not on PATH (cmd is one path: write ./ before a file here, and arg= for each argument)")
            })?,
        };
        let hash = |path: &Path| {
            let known = others.iter().find_map(|other| other.file(path)).cloned();
            known.map_or_else(|| Hashed::read(path), Ok)
        };
        let mut files = vec![hash(&path).with_context(|| path.display().to_string())?];
        // An engine writes to its log, so that is no part of the build.
        let options = spec.options.iter().filter(|(name, _)| !name.to_lowercase().contains("log"));
        let named =
            spec.args.iter().chain(options.map(|(_, value)| value)).map(|word| file_in(word));
        let inputs = named.filter(|path| path.extension().is_none_or(|ending| ending != "log"));
        let inputs =
            inputs.filter(|path| path.canonicalize().is_ok_and(|path| !outputs.contains(&path)));
        files.extend(inputs.filter_map(|path| hash(path).ok()).filter(|file| file.stamp.0 > 0));
        Ok(Self { spec, path, files })
    }

    /// The engine as a journal's header records it.
    pub fn info(&self, id: Option<String>) -> EngineInfo {
        let word = |text: &String| Argument {
            text: text.clone(),
            sha256: self.file(file_in(text)).map(|file| file.sha256.clone()),
        };
        let option = |(name, value): &(String, String)| (name.to_lowercase(), word(value));
        let Spec { name, args, protocol, options, limit, margin_ms, .. } = &self.spec;
        EngineInfo {
            name: name.clone(),
            id,
            cmd: self.path.display().to_string(),
            sha256: self.files[0].sha256.clone(),
            proto: *protocol,
            args: args.iter().map(word).collect(),
            options: options.iter().map(option).collect(),
            limit: *limit,
            margin_ms: *margin_ms,
        }
    }

    /// Refuses to go on if starting the engine now would bring another build into the match.
    pub fn check_unchanged(&self) -> Result<()> {
        for file in &self.files {
            let same = stamp(&file.path).is_ok_and(|stamp| stamp == file.stamp)
                || Hashed::read(&file.path).is_ok_and(|now| now.sha256 == file.sha256);
            ensure!(same, "{} has changed since the match began", file.path.display());
        }
        Ok(())
    }

    fn file(&self, path: &Path) -> Option<&Hashed> {
        self.files.iter().find(|file| file.path == path)
    }
}

/// The path that a word would name: all of it, or the value of `--flag=value`.
fn file_in(word: &str) -> &Path {
    Path::new(flag_and_value(word).1)
}

fn stamp(path: &Path) -> io::Result<(u64, Option<SystemTime>)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a file"));
    }
    Ok((metadata.len(), metadata.modified().ok()))
}

impl Hashed {
    fn read(path: &Path) -> io::Result<Self> {
        let stamp = stamp(path)?;
        let mut input = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = Sha256::new();
        while let chunk @ [_, ..] = input.fill_buf()? {
            hasher.update(chunk);
            input.consume(input.buffer().len());
        }
        Ok(Self { path: path.into(), stamp, sha256: hex_digest(hasher) })
    }
}

/// The hash as `sha256sum` prints it.
pub fn hex_digest(hasher: Sha256) -> String {
    hasher.finalize().iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").ok();
        text
    })
}

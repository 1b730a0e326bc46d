//! `ninefold verify`.

use std::io::{self, BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use ninefold::certificate;

use crate::input;

#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `ninefold prove`, or - for stdin
    certificate: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let name = input::name(&args.certificate);
    let verdict = certificate::verify(BufReader::new(input::stream(&args.certificate)?));
    let (position, solution) = verdict.with_context(|| format!("{name} is refused"))?;
    let (fen, tiebreak) = (position.to_string(), position.tiebreak());
    let text = if args.json {
        serde_json::json!({ "fen": fen, "tiebreak": tiebreak, "solution": solution }).to_string()
    } else {
        format!("proven: {fen} is a {solution} for {} under the {tiebreak} rule", position.mover())
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(())
}

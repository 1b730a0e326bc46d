//! `ninefold prove` and `ninefold verify`.

mod jobs;
mod verify;

use crate::matches::Folder;
use crate::program::Run;

/// O wins under either rule, and under the draw rule by h3 alone.
const WON: &str = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7";

/// The flags of a proof in the folder itself, in jobs so small that it takes many.
const SMALL_JOBS: &str = "--job-nodes=20000 --out=.";

fn prove(folder: &Folder, position: &str, flags: &str) -> Run {
    Run::of(folder.command(&format!("prove --json --hash=16 {flags}")).arg(position), "")
}

/// Verifies a certificate with these bytes.
fn verify(certificate: &[u8]) -> Run {
    let folder = Folder::new();
    folder.write("certificate", certificate);
    folder.attempt("verify --json certificate")
}

//! `ninefold prove` and `ninefold verify`.

mod jobs;
mod verify;

use std::path::Path;
use std::process::Output;

use serde_json::Value;

use crate::common::ugi::ninefold;

/// O wins under either rule, and under the draw rule by h3 alone.
const WON: &str = "1xoxoxx2/o3o1x2/o1ox1o1ox/2o1o1ox1/xo6x/o2x1x3/xxo3x2/2o1x1x1o/9 o 17 i7";

/// Proves a position in jobs so small that it takes many.
fn attempt(position: &str, folder: &Path, flags: &[&str]) -> Output {
    let mut command =
        ninefold(&["prove", position, "--json", "--hash=16", "--job-nodes=20000", "--out"]);
    command.arg(folder).args(flags).output().unwrap()
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(output: &Output) -> String {
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr.clone()).unwrap()
}

fn verify(certificate: &Path) -> Output {
    ninefold(&["verify", "--json"]).arg(certificate).output().unwrap()
}

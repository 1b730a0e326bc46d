//! The program as a process: its streams and its exit status.

use std::io::{Seek, Write};
use std::process::Stdio;

use crate::common::ugi::{field, last_info, ninefold};

#[test]
fn quit_as_a_scripts_last_line_lets_its_search_finish() {
    // A file ends at once, where a pipe would race this test's thread.
    let mut script = tempfile::tempfile().unwrap();
    script.write_all(b"go movetime 600\nquit\n").unwrap();
    script.rewind().unwrap();
    let output = ninefold(&[]).stdin(script).output().unwrap();
    let lines: Vec<_> =
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
    assert!(field(last_info(&lines), "time").parse::<u32>().unwrap() >= 550, "{lines:?}");
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_closed_stdout_is_a_quiet_exit() {
    for command in ["ugi\n", "go infinite\n", "go movetime 100000000\n", "go perft 30\nisready\n"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = ninefold(&[]).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // A child of another test may hold the pipe for a moment, so one command might still get through.
        while input.write_all(command.as_bytes()).is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    for (arguments, cause) in [
        (["--threads", "0"], "from 1 to 1024"),
        (["--game", "chess"], "'chess'"),
        (["--colour", "red"], "--colour"),
        (["bench", "--threads=0"], "--threads"),
    ] {
        let output = ninefold(&arguments).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

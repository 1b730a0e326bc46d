//! A child where pipes cannot be polled, as on Windows: each has a thread.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::Output;

/// Windows has no limit on open pipes that a match could reach.
#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub fn reserve_files(_workers: usize, _engines: usize) -> anyhow::Result<()> {
    Ok(())
}

enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

pub struct Child {
    process: Box<dyn ChildWrapper>,
    input: Option<Sender<Vec<u8>>>,
    events: Receiver<Event>,
}

impl Child {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        // In a process group of its own, the engine does not get the console's Ctrl-C. The job object ends it and its
        // children with the referee, however that ends.
        #[cfg(windows)]
        {
            use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).wrap(KillOnDrop);
        }
        let mut process = command.spawn()?;
        let pipes = (process.stdin().take(), process.stdout().take(), process.stderr().take());
        let ((input, requests), (sender, events)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(4));
        let child = Self { process, input: Some(input), events };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::Error::other("the child has no pipes"));
        };
        thread::Builder::new()
            .spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        forward(stdout, sender.clone(), Event::Stdout)?;
        forward(stderr, sender, Event::Stderr)?;
        Ok(child)
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = &self.input {
            input.send(bytes.into()).ok();
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
    pub fn receive(&mut self, timeout: Duration, output: &mut Output) -> io::Result<()> {
        match self.events.recv_timeout(timeout) {
            Ok(Event::Stdout(bytes)) => {
                output.stdout_closed |= bytes.is_empty();
                output.stdout.extend(bytes);
            }
            Ok(Event::Stderr(bytes)) => output.stderr.extend(bytes),
            Err(RecvTimeoutError::Disconnected) => output.stdout_closed = true,
            Err(RecvTimeoutError::Timeout) => {}
        }
        Ok(())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.process.try_wait().ok().flatten()
    }

    pub fn was_told_to_end(status: ExitStatus) -> bool {
        const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
        status.code() == Some(STATUS_CONTROL_C_EXIT as i32)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Sends what a pipe gives as events. An empty one marks its end.
fn forward(
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Event>,
    event: fn(Vec<u8>) -> Event,
) -> io::Result<()> {
    let work = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let length = pipe.read(&mut buffer).unwrap_or(0);
            if sender.send(event(buffer[..length].into())).is_err() || length == 0 {
                break;
            }
        }
    };
    thread::Builder::new().spawn(work).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn a_request_longer_than_a_pipe_blocks_nothing() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo noise >&2; cat; exit 3"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, mut output) = (Child::spawn(command).unwrap(), Output::default());
        let request = vec![b'x'; 1 << 20];
        child.send(&request);
        child.close_input();
        while !output.stdout_closed || output.stderr.is_empty() || child.status().is_none() {
            child.receive(Duration::from_millis(10), &mut output).unwrap();
        }
        assert!(output.stdout == request && output.stderr == b"noise\n");
        assert!(!Child::was_told_to_end(child.status().unwrap()));
    }
}

//! A child on Unix: one `poll` serves its three pipes, and a guard kills its process group if the referee dies.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};

#[cfg(target_os = "linux")]
use super::orphans::Orphans;
use super::{MARK, Output};

/// The guard's input ends when the referee does, even by `kill -9`. It then kills the engine's process group and, where
/// there is a `/proc`, every process whose environment holds `$1`. Unlike a parent-death signal, this works on every
/// Unix, and reaches the processes that a wrapper script has started.
const GUARD: &str = r#"trap '' INT TERM HUP; read -r group || exit; read -r _; kill -s KILL -- "-$group"
for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do pid=${file#/proc/}; kill -s KILL "${pid%/*}"; done"#;

/// Engines start and end one at a time: starting takes further files for a moment, which `OTHER_FILES` allows for
/// once, and an engine that is starting must not be taken for an orphan.
static ENGINES: LazyLock<Mutex<Engines>> = LazyLock::new(|| {
    Mutex::new(Engines {
        started: 0,
        #[cfg(target_os = "linux")]
        orphans: Orphans::new(),
    })
});

struct Engines {
    started: u64,
    #[cfg(target_os = "linux")]
    orphans: Orphans,
}

/// The files that a child holds open: its three pipes and its guard's.
const FILES_PER_CHILD: u64 = 4;
/// For the standard streams, the run's own files and one child that is starting.
const OTHER_FILES: u64 = 32;

/// Raises the limit on open files to what the workers need, or says what would fit.
pub fn reserve_files(workers: usize, engines: usize) -> anyhow::Result<()> {
    let per_worker = FILES_PER_CHILD * engines as u64;
    let needed = workers as u64 * per_worker + OTHER_FILES;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let Some(current) = current.filter(|&current| current < needed) else { return Ok(()) };
    if setrlimit(Resource::Nofile, Rlimit { current: Some(needed), maximum }).is_ok() {
        return Ok(());
    }
    let limit = maximum.filter(|&maximum| maximum < needed).unwrap_or(current);
    let advice = match limit.saturating_sub(OTHER_FILES) / per_worker {
        0 => String::new(),
        fitting => format!(", or give --concurrency {fitting}"),
    };
    anyhow::bail!(
        "--concurrency {workers} with {engines} engines needs {needed} open files, and the limit is {limit}: raise it with ulimit -n{advice}"
    )
}

pub struct Child {
    process: process::Child,
    guard: Option<process::Child>,
    #[cfg(target_os = "linux")]
    mark: String,
    /// Each is `None` once it has closed.
    stdin: Option<OwnedFd>,
    outputs: [Option<OwnedFd>; 2],
    unsent: Vec<u8>,
    buffer: Box<[u8]>,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut engines = ENGINES.lock().unwrap_or_else(PoisonError::into_inner);
        engines.started += 1;
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mark = format!("{now}-{}-{}.", process::id(), engines.started);
        // With no shell there is no guard, and an engine that outlives the referee sees its input end.
        let mut guard = Command::new("/bin/sh")
            .args(["-c", GUARD, "guard", &mark])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        // In a group of its own, the engine does not get the terminal's Ctrl-C.
        let mut process = command
            .env(MARK, &mark)
            .process_group(0)
            .spawn()
            .inspect_err(|_| end(guard.as_mut()))?;
        if let Some(input) = guard.as_mut().and_then(|guard| guard.stdin.as_mut()) {
            input.write_all(format!("{}\n", process.id()).as_bytes()).ok();
        }
        #[cfg(target_os = "linux")]
        engines
            .orphans
            .engine_started(&mark, guard.iter().chain([&process]).map(Pid::from_child).collect());
        drop(engines);
        let child = Self {
            #[cfg(target_os = "linux")]
            mark,
            stdin: process.stdin.take().map(Into::into),
            outputs: [process.stdout.take().map(Into::into), process.stderr.take().map(Into::into)],
            process,
            guard,
            unsent: Vec::new(),
            buffer: vec![0; 1 << 16].into(),
        };
        child.stdin.iter().try_for_each(|stdin| rustix::io::ioctl_fionbio(stdin, true))?;
        Ok(child)
    }

    /// Writes what the pipe will take, and keeps the rest for [`Child::receive`].
    pub fn send(&mut self, bytes: &[u8]) {
        let Some(stdin) = &self.stdin else { return };
        self.unsent.extend_from_slice(bytes);
        match rustix::io::write(stdin, &self.unsent) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => self.close_input(),
        }
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn receive(&mut self, timeout: Duration, output: &mut Output) -> io::Result<()> {
        let mut pipes = arrayvec::ArrayVec::<PollFd, 3>::new();
        pipes.extend(self.outputs.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        pipes.extend(stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        match poll(&mut pipes, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: arrayvec::ArrayVec<bool, 3> =
            pipes.into_iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let mut ready = ready.into_iter();
        for (slot, bytes) in self.outputs.iter_mut().zip([&mut output.stdout, &mut output.stderr]) {
            let Some(pipe) = slot.as_ref().filter(|_| ready.next() == Some(true)) else { continue };
            match rustix::io::read(pipe.as_fd(), &mut *self.buffer) {
                Ok(0) => *slot = None,
                Ok(length) => bytes.extend_from_slice(&self.buffer[..length]),
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        if ready.next() == Some(true) {
            self.send(&[]);
        }
        output.stdout_closed |= self.outputs[0].is_none();
        Ok(())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.process.try_wait().ok().flatten()
    }

    pub fn was_told_to_end(status: ExitStatus) -> bool {
        [Signal::INT, Signal::TERM, Signal::HUP]
            .iter()
            .any(|signal| status.signal() == Some(signal.as_raw()))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.process), Signal::KILL).ok();
        // The guard goes first: until the engine is reaped, nobody else can have its group's number.
        end(self.guard.as_mut());
        end(Some(&mut self.process));
        #[cfg(target_os = "linux")]
        ENGINES.lock().unwrap_or_else(PoisonError::into_inner).orphans.engine_ended(&self.mark);
    }
}

fn end(process: Option<&mut process::Child>) {
    if let Some(process) = process {
        process.kill().ok();
        process.wait().ok();
    }
}

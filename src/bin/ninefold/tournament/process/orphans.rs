//! Ends the processes that leave an engine's process group, as `timeout`, `setsid` and daemons do. Linux only.
//!
//! The referee is a subreaper, so such a process becomes its child when its own parent ends. A variable in its
//! environment says which engine it came from.

use std::fs;

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::MARK;

pub struct Orphans {
    /// The children that the referee had before its first engine, such as a shell's `>(tee log)`.
    inherited: Vec<Pid>,
    /// The mark of each engine that is running, with its process and its guard.
    running: Vec<(String, Vec<Pid>)>,
}

impl Orphans {
    pub fn new() -> Self {
        process::set_child_subreaper(Some(process::getpid())).ok();
        Self { inherited: children(), running: Vec::new() }
    }

    pub fn engine_started(&mut self, mark: &str, processes: Vec<Pid>) {
        self.running.push((mark.into(), processes));
    }

    /// Kills what an engine has left. An orphan with no mark may be another engine's, so it waits for the last one.
    pub fn engine_ended(&mut self, mark: &str) {
        self.running.retain(|(running, _)| running != mark);
        // Each orphan that ends hands its own children on.
        while children().into_iter().filter(|&child| self.end_if_orphan(child)).count() > 0 {}
    }

    fn end_if_orphan(&self, child: Pid) -> bool {
        let is_own = self.running.iter().any(|(_, processes)| processes.contains(&child));
        if is_own || self.inherited.contains(&child) {
            return false;
        }
        let is_needed = match mark_of(child) {
            Some(mark) => self.running.iter().any(|(running, _)| *running == mark),
            None => !self.running.is_empty(),
        };
        let is_killed = !is_needed && process::kill_process(child, Signal::KILL).is_ok();
        let wait = if is_killed { WaitOptions::empty() } else { WaitOptions::NOHANG };
        matches!(process::waitpid(Some(child), wait), Ok(Some(_)))
    }
}

fn children() -> Vec<Pid> {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let pids = lists.collect::<String>();
    pids.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

fn mark_of(child: Pid) -> Option<String> {
    let variables = fs::read(format!("/proc/{}/environ", child.as_raw_pid())).ok()?;
    let variables = String::from_utf8_lossy(&variables);
    variables
        .split('\0')
        .find_map(|variable| Some(variable.strip_prefix(MARK)?.strip_prefix('=')?.into()))
}

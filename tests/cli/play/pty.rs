//! The program in a pseudo-terminal, with an emulator that shows what a person would see.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pts, Pty};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Window {
    child: Child,
    /// `None` once the window is closed.
    pty: Option<(Pty, Pts)>,
    emulator: vt100::Parser,
}

impl Window {
    pub fn open(home: &Path, args: &[&str]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        rustix::io::ioctl_fionbio(&pty, true).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_ninefold")).arg("play").args(args);
        let mut command = command.env("NINEFOLD_HOME", home).env("TERM", "xterm");
        let child = command.spawn_borrowed(&pts).unwrap();
        Self { child, pty: Some((pty, pts)), emulator: vt100::Parser::default() }
    }

    fn pty(&self) -> &Pty {
        &self.pty.as_ref().unwrap().0
    }

    pub fn send(&self, keys: &str) {
        self.pty().write_all(keys.as_bytes()).unwrap();
    }

    /// Clicks at a column and a row, counted from 0.
    pub fn click(&self, column: usize, row: usize) {
        self.send(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty().resize(Size::new(rows, columns)).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn close(&mut self) {
        self.pty = None;
    }

    pub fn text(&self) -> String {
        self.emulator.screen().contents()
    }

    pub fn wait_for(&mut self, words: &str) {
        self.wait_until(|window| window.text().contains(words).then_some(()));
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let status = self.wait_until(|window| window.child.try_wait().unwrap());
        self.read();
        status
    }

    pub fn wait_until<T>(&mut self, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.read();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "gave up waiting at:\n{}", self.text());
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Whether the terminal is as a shell needs it.
    pub fn is_restored(&self) -> bool {
        let (screen, modes) = (self.emulator.screen(), tcgetattr(self.pty()).unwrap().local_modes);
        modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG)
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    fn read(&mut self) {
        let mut bytes = [0; 4096];
        while let Some((pty, _)) = &mut self.pty
            && let Ok(count @ 1..) = pty.read(&mut bytes)
        {
            self.emulator.process(&bytes[..count]);
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

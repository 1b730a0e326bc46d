//! Long work that releases the GIL and obeys Ctrl-C.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use ninefold::engine::Control;
use pyo3::prelude::*;

/// How long Ctrl-C may wait.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs `work` on a thread of its own, since Python handles signals only in the caller's.
///
/// Each message that `work` sends is given to `on_message` in the caller's thread. An exception from that or from a
/// signal handler stops `control`, and is raised when the work has ended.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    control: &Control,
    on_message: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(&(dyn Fn(String) + Sync)) -> T + Send,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .spawn_scoped(scope, move || work(&|message| _ = sender.send(message)))?;
        let mut relay = || loop {
            // A receiver may be lent to a closure without the GIL only by a unique reference.
            let receiver = &mut receiver;
            match (py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)), on_message) {
                (Err(RecvTimeoutError::Disconnected), _) => return Ok(()),
                (Ok(message), Some(callback)) => drop(callback.call1((message,))?),
                _ => {}
            }
            py.check_signals()?;
        };
        let relayed: PyResult<()> = relay();
        if relayed.is_err() {
            control.stop();
        }
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic));
        relayed.map(|()| result)
    })
}

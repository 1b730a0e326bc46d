//! The queue of commands for the session. Some, such as `stop` and `isready`, overtake the others.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use ninefold::engine::{Control, Limits, Network, Options};
use ninefold::game::Position;
use ninefold::protocol::{Command, Reply};

use super::inquiry::Responder;
use super::request::Request::{self, Valid};

/// The most memory that waiting commands take. Past it, the input is left unread until half of them have run.
const CAPACITY: usize = 16 << 20;
/// About what a waiting command takes beside its text.
const COMMAND_BYTES: usize = 160;

pub struct Inbox {
    state: Mutex<State>,
    filled: Condvar,
    drained: Condvar,
    pub responder: Responder,
}

#[derive(Default)]
struct State {
    queue: Queue,
    work: Option<Work>,
    closed: bool,
    read_error: Option<io::Error>,
}

/// A `go` that is under way.
pub struct Work {
    pub control: Control,
    pub position: Position,
    pub network: Network,
    /// What makes the search unlimited, if it starts so.
    pub unlimited: Option<(Options, Limits)>,
}

#[derive(Default)]
struct Queue {
    commands: VecDeque<(Request, usize)>,
    bytes: usize,
    is_full: bool,
    /// How many of the commands are `stop`.
    stops: usize,
    /// How many of the commands are `isready`, and how many of those, from the front, have had their answer.
    pings: usize,
    answered_pings: usize,
}

impl Inbox {
    pub fn new(responder: Responder) -> Self {
        Self { state: Mutex::default(), filled: Condvar::new(), drained: Condvar::new(), responder }
    }

    /// Takes a command whose text had this length. An idle session sleeps on until [`Inbox::wake_session`].
    pub fn push(&self, command: Request, length: usize) {
        let mut state = self.lock();
        state.queue.push(command, length + COMMAND_BYTES);
        self.attend(&mut state);
        if state.queue.is_full {
            self.wake_session();
            drop(self.drained.wait_while(state, |state| state.queue.is_full));
        }
    }

    pub fn wake_session(&self) {
        self.filled.notify_one();
    }

    /// Notes the end of the input, and the error that caused it, if one did.
    pub fn close(&self, error: Option<io::Error>) {
        let mut state = self.lock();
        (state.closed, state.read_error) = (true, error);
        self.attend(&mut state);
        self.wake_session();
    }

    /// Waits for the next command: `None` once the input has ended and every command has run.
    pub fn next(&self) -> io::Result<Option<Request>> {
        let mut state = self.lock();
        loop {
            let command = (0..state.queue.commands.len()).find_map(|_| state.queue.take_front());
            self.offer_room(&mut state.queue);
            if command.is_some() {
                return Ok(command);
            }
            if state.closed {
                return state.read_error.take().map_or(Ok(None), Err);
            }
            state = self.filled.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Does `work` through `run`, while the commands that need not wait for it are served.
    pub fn during<T>(&self, work: Work, run: impl FnOnce() -> T) -> T {
        let mut state = self.lock();
        state.work = Some(work);
        self.attend(&mut state);
        drop(state);
        let result = run();
        self.lock().work = None;
        result
    }

    /// Serves what may be served beside the work under way. Work that is stopped ends so soon that all else waits for it.
    fn attend(&self, state: &mut State) {
        let State { queue, work: Some(work), closed, .. } = state else { return };
        while !work.control.is_stopped() && work.is_unlimited() {
            match queue.commands.front() {
                Some((Valid(Command::PonderHit), _)) => work.control.ponderhit(),
                Some((request, _)) if request.is_inquiry() => {}
                None if !*closed => break,
                _ => {
                    work.control.stop();
                    break;
                }
            }
            if let Some(request) = queue.take_front() {
                self.responder.answer(&request, Some(&work.position), &work.network);
            }
        }
        if queue.stops > 0 {
            work.control.stop();
        }
        if !work.control.is_stopped() {
            (0..queue.answer_pings()).for_each(|_| self.responder.output.send(Reply::ReadyOk));
        }
        if !self.responder.output.flush() {
            work.control.stop();
        }
        self.offer_room(queue);
    }

    fn offer_room(&self, queue: &mut Queue) {
        if queue.is_full && queue.bytes <= CAPACITY / 2 {
            queue.is_full = false;
            self.drained.notify_one();
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Work {
    fn is_unlimited(&self) -> bool {
        let search = self.unlimited.as_ref();
        search.is_some_and(|(options, limits)| options.is_unlimited(limits, &self.control))
    }
}

impl Queue {
    fn push(&mut self, command: Request, bytes: usize) {
        self.stops += usize::from(matches!(command, Valid(Command::Stop)));
        self.pings += usize::from(matches!(command, Valid(Command::IsReady)));
        self.bytes += bytes;
        self.is_full = self.bytes > CAPACITY;
        self.commands.push_back((command, bytes));
    }

    /// Removes the first command, and gives it unless it has had its answer.
    fn take_front(&mut self) -> Option<Request> {
        let (command, bytes) = self.commands.pop_front()?;
        self.bytes -= bytes;
        match command {
            Valid(Command::Stop) => self.stops -= 1,
            Valid(Command::IsReady) => {
                self.pings -= 1;
                if self.answered_pings > 0 {
                    self.answered_pings -= 1;
                    return None;
                }
            }
            _ => {}
        }
        Some(command)
    }

    /// Marks every `isready` as answered, and says how many were not.
    fn answer_pings(&mut self) -> usize {
        let owed = self.pings - self.answered_pings;
        // Those at the back go now, or a sender that polls through a long search would fill the queue.
        while let Some(&(Valid(Command::IsReady), bytes)) = self.commands.back() {
            self.commands.pop_back();
            (self.pings, self.bytes) = (self.pings - 1, self.bytes - bytes);
        }
        self.answered_pings = self.pings;
        owed
    }
}

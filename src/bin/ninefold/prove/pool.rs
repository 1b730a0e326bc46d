//! Where jobs are done: on threads here, or by another program.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, anyhow};
use ninefold::engine::{Control, Options};

use super::job::{Answer, Job, Worker};

pub struct Pool {
    /// The most jobs to have under way.
    pub size: usize,
    jobs: Sender<Job>,
    answers: Receiver<Result<Answer>>,
    control: Control,
}

impl Pool {
    /// `size` threads, each with these options.
    pub fn local(size: usize, options: &Options) -> Result<Self> {
        let (pool, jobs, answers) = Self::new(size);
        let jobs = Arc::new(Mutex::new(jobs));
        for _ in 0..size {
            let (mut worker, jobs, answers) =
                (Worker::new(options, pool.control.clone())?, jobs.clone(), answers.clone());
            let next = move || jobs.lock().ok()?.recv().ok();
            let work = move || {
                std::iter::from_fn(next).try_for_each(|job| answers.send(worker.answer(job)).ok())
            };
            thread::Builder::new().spawn(work).context("cannot start a job")?;
        }
        Ok(pool)
    }

    /// Prints each job on stdout as a line of JSON, and reads the answers, in any order, from stdin.
    pub fn delegated(size: usize) -> Self {
        let (pool, jobs, answers) = Self::new(size);
        thread::spawn(move || {
            jobs.iter()
                .try_for_each(|job| writeln!(io::stdout(), "{}", serde_json::json!({ "job": job })))
        });
        thread::spawn(move || {
            let parse = |line: io::Result<String>| {
                serde_json::from_str(&line?).context("cannot read an answer")
            };
            io::stdin().lines().try_for_each(|line| answers.send(parse(line)).ok())
        });
        pool
    }

    fn new(size: usize) -> (Self, Receiver<Job>, Sender<Result<Answer>>) {
        let ((jobs, waiting), (done, answers)) = (mpsc::channel(), mpsc::channel());
        (Self { size, jobs, answers, control: Control::default() }, waiting, done)
    }

    pub fn submit(&self, job: Job) -> Result<()> {
        self.jobs.send(job).map_err(|_| anyhow!("nothing takes the jobs"))
    }

    pub fn next_answer(&self) -> Result<Answer> {
        self.answers.recv().map_err(|_| anyhow!("the answers ended before the proof did"))?
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.control.stop();
    }
}

//! The thread that builds meshes, and reads and writes files, so that the server's frames never wait.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{JoinHandle, sleep};
use std::time::Duration;

/// An error is a warning for the log.
type Job = Box<dyn FnOnce() -> Result<(), String> + Send>;

/// With no thread to be had, jobs are done on the spot.
pub struct Worker(Option<(Sender<Job>, JoinHandle<()>)>);

impl Worker {
    pub fn start() -> Worker {
        let (jobs, queue) = channel();
        let thread = std::thread::Builder::new()
            .name("racc".into())
            .spawn(move || queue.into_iter().for_each(run));
        Worker(thread.ok().map(|thread| (jobs, thread)))
    }

    pub fn give(&self, job: impl FnOnce() -> Result<(), String> + Send + 'static) {
        match &self.0 {
            Some((jobs, _)) => _ = jobs.send(Box::new(job)),
            None => run(Box::new(job)),
        }
    }

    /// The answer never comes if the job panics.
    pub fn ask<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let (answer, answers) = channel();
        self.give(move || {
            _ = answer.send(job());
            Ok(())
        });
        answers
    }
}

/// A job's answer, if it has come or if the caller `waits` for it.
pub fn collect<T>(answers: &Receiver<T>, waits: bool) -> Result<T, TryRecvError> {
    // A blocking `recv` would give the server's thread a destructor that outlives this library.
    loop {
        match answers.try_recv() {
            Err(TryRecvError::Empty) if waits => sleep(Duration::from_micros(100)),
            answer => return answer,
        }
    }
}

/// A panic is left to the panic hook to report.
fn run(job: Job) {
    if let Ok(Err(complaint)) = catch_unwind(AssertUnwindSafe(job)) {
        log::warn!("{complaint}");
    }
}

impl Drop for Worker {
    /// Waits for the jobs that are left.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.0.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}

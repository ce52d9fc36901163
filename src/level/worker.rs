//! The thread that builds meshes, and reads and writes files, so that the server's frames never wait.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{JoinHandle, sleep};
use std::time::Duration;

/// A job may come back with a line for the log, which only the server's thread may write.
type Job = Box<dyn FnOnce() -> Result<(), String> + Send>;

pub struct Worker {
    /// `None` if no thread could be had. Jobs are then done on the spot.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    complaints: Receiver<String>,
}

impl Worker {
    pub fn start() -> Worker {
        let ((jobs, queue), (complain, complaints)) = (channel::<Job>(), channel());
        let thread = std::thread::Builder::new()
            .name("racc".into())
            .spawn(move || {
                for complaint in queue.into_iter().filter_map(|job| run(job).err()) {
                    _ = complain.send(complaint);
                }
            });
        Worker {
            thread: thread.ok().map(|thread| (jobs, thread)),
            complaints,
        }
    }

    pub fn give(&self, job: impl FnOnce() -> Result<(), String> + Send + 'static) {
        match &self.thread {
            Some((jobs, _)) => _ = jobs.send(Box::new(job)),
            None => run(Box::new(job)).unwrap_or_else(|complaint| log::warn!("{complaint}")),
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

    /// Logs what has gone wrong since the last call.
    pub fn report(&self) {
        self.complaints
            .try_iter()
            .for_each(|complaint| log::warn!("{complaint}"));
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

fn run(job: Job) -> Result<(), String> {
    catch_unwind(AssertUnwindSafe(job))
        .unwrap_or_else(|_| Err("a background job failed with an internal error".into()))
}

impl Drop for Worker {
    /// Waits for the jobs that are left.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
        self.report();
    }
}

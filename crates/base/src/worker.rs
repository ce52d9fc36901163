//! The threads that build meshes, and read and write files, so that the server's thread never waits.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{JoinHandle, sleep};
use std::time::Duration;

use crate::storage::StorageError;

/// So many causes are remembered, and then they may be told again.
const MOST_CAUSES: usize = 1000;

/// An error is a warning for the log.
type Job = Box<dyn FnOnce() -> Result<(), StorageError> + Send>;
/// The causes that have been warned of.
type Told = Arc<Mutex<BTreeSet<String>>>;

/// They outlast each map, so that a map change waits for none of them, and a map's files are read
/// only after the last visit's are written. Dropping them waits for the jobs that are left.
pub struct Workers {
    pub meshes: Worker,
    /// Bots' memories, and sounds.
    pub files: Worker,
    pub atlas: Worker,
}

impl Workers {
    pub fn start() -> Workers {
        let told = Told::default();
        let [meshes, files, atlas] = [(); 3].map(|()| Worker::sharing(Arc::clone(&told)));
        Workers {
            meshes,
            files,
            atlas,
        }
    }

    /// Waits for all the jobs that have been given.
    pub fn wait(&self) {
        [&self.meshes, &self.files, &self.atlas]
            .into_iter()
            .for_each(Worker::wait);
    }
}

/// Does its jobs in order. With no thread to be had, they are done on the spot.
pub struct Worker {
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    told: Told,
}

impl Worker {
    pub fn start() -> Worker {
        Worker::sharing(Told::default())
    }

    fn sharing(told: Told) -> Worker {
        let ((jobs, queue), own) = (channel(), Arc::clone(&told));
        let thread = std::thread::Builder::new()
            .name("racc".into())
            .spawn(move || queue.into_iter().for_each(|job| run(job, &own)));
        Worker {
            thread: thread.ok().map(|thread| (jobs, thread)),
            told,
        }
    }

    pub fn give(&self, job: impl FnOnce() -> Result<(), StorageError> + Send + 'static) {
        match &self.thread {
            Some((jobs, _)) => _ = jobs.send(Box::new(job)),
            None => run(Box::new(job), &self.told),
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

    /// Waits for all the jobs that have been given.
    pub fn wait(&self) {
        _ = collect(&self.ask(|| ()), true);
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

/// A cause is warned of once. A panic is left to the panic hook to report.
fn run(job: Job, told: &Told) {
    if let Ok(Err(complaint)) = catch_unwind(AssertUnwindSafe(job)) {
        let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
        if told.len() == MOST_CAUSES {
            told.clear();
        }
        match told.insert(complaint.cause.clone()) {
            true => log::warn!("{complaint}"),
            false => log::debug!("{complaint}"),
        }
    }
}

impl Drop for Worker {
    /// Waits for the jobs that are left.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}

//! Plays on all cores, with an outcome that does not depend on how many there are.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// Does `work` for each number, on `jobs` threads or else one for each core, and gives the
/// results to `take` in the order of their numbers, until that has had enough.
pub fn in_order<T: Send>(
    numbers: Range<usize>,
    jobs: Option<NonZero<usize>>,
    work: impl Fn(usize) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let jobs = jobs
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZero::get);
    let next = AtomicUsize::new(numbers.start);
    thread::scope(|scope| {
        // The workers stop when the receiver is dropped.
        let (sender, receiver) = mpsc::channel();
        for _ in 0..jobs.min(numbers.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                loop {
                    let number = next.fetch_add(1, Ordering::Relaxed);
                    if number >= numbers.end || sender.send((number, work(number))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), numbers.start);
        for (number, result) in receiver {
            early.insert(number, result?);
            while let Some(result) = early.remove(&due) {
                due += 1;
                if take(result).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

/// On stderr, if that is a terminal.
pub fn progress_bar(rounds: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} rounds, {eta} left {msg}")?;
    let bar = ProgressBar::new(rounds as u64).with_style(style);
    bar.tick();
    Ok(bar)
}

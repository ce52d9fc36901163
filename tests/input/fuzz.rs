//! Runs a target's rounds, and holds each to a small stack, a cap on memory and an end.
//!
//! A round is a fixed number of cases, drawn from the round's number. `RACC_FUZZ_ROUNDS=FIRST..END`
//! runs other rounds than the first, or replays a failure.

use std::ops::Range;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{env, thread};

use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::heap;

/// That of a Windows server's main thread, and half that of our worker.
pub const STACK: usize = 1 << 20;
const MOST_MEGABYTES: f64 = 128.0;
/// A hundred times what a round takes. It only keeps a hang from hanging the test.
const PATIENCE: Duration = Duration::from_secs(300);

/// Counts the cases, and those whose damage got past the parser to the code behind it.
#[derive(Default)]
pub struct FuzzCounts {
    cases: usize,
    accepted: usize,
}

impl FuzzCounts {
    pub fn note(&mut self, is_accepted: bool) -> bool {
        self.cases += 1;
        self.accepted += usize::from(is_accepted);
        is_accepted
    }
}

fn rounds() -> Range<u64> {
    let text = env::var("RACC_FUZZ_ROUNDS").unwrap_or_else(|_| "0..1".into());
    let (first, end) = text.split_once("..").expect("rounds are FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

pub fn fuzz(target: fn(&mut Pcg32, &mut FuzzCounts)) {
    let test = thread::current().name().unwrap_or("a target").to_owned();
    let (mut cases, mut accepted, mut failures) = (0, 0, Vec::new());
    for round in rounds() {
        // An overflow of the stack ends the process, and only the thread's name is told.
        let name = format!("{test} with RACC_FUZZ_ROUNDS={round}..{}", round + 1);
        let (report, reports) = channel();
        let work = move || {
            let mut tally = FuzzCounts::default();
            let ((), taken) = heap::peak(|| target(&mut Pcg32::seed_from_u64(round), &mut tally));
            assert!(taken < MOST_MEGABYTES, "it took {taken:.0} MB");
            report.send(tally)
        };
        let worker = thread::Builder::new().name(name.clone()).stack_size(STACK);
        worker.spawn(work).unwrap();
        match reports.recv_timeout(PATIENCE) {
            Ok(tally) => (cases, accepted) = (cases + tally.cases, accepted + tally.accepted),
            Err(RecvTimeoutError::Disconnected) => failures.push(name),
            Err(RecvTimeoutError::Timeout) => panic!("{name} does not end; panics: {failures:#?}"),
        }
    }
    println!("{test}: {cases} cases, of which {accepted} were accepted");
    assert!(failures.is_empty(), "panics: {failures:#?}");
    assert!(accepted > cases / 20, "too little gets past the parser");
}

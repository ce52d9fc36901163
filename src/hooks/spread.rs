//! The seeds from which the game scatters a bot's bullets. GoldSrc gives every command of a fake
//! client the seed 0, so that they would all stray the same way. No bot is told of them.

#![forbid(unsafe_code)]

use racc_base::digest;

use crate::border::MainThread;

static LAST: MainThread<u64> = MainThread::new(0);

pub fn start(seed: u64) {
    LAST.set(seed);
}

/// Not negative as a C `int`, like a client's.
pub fn next_seed() -> u32 {
    LAST.update(|last| digest(last, b"spread"));
    (LAST.get() >> 33) as u32
}

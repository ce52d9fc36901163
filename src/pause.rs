//! Tells when a dedicated Xash3D server is paused. Its frames and its clock go on, and the only sign
//! is that it empties the commands that people send. Other engines stop their frames.

#![forbid(unsafe_code)]

use racc_ffi::{FL_FROZEN, MAX_CLIENTS};
use racc_games::{Slot, Variables};

use crate::border::MainThread;
use crate::{engine, slots};

/// A client at over 1,000 frames a second sends commands of no time too, but not for this long.
const LONGEST_RUN: f64 = 0.05;

/// For each human, the times of the first and the last of a run of empty commands. Any other
/// command ends every run.
static RUNS: [MainThread<Option<[f64; 2]>>; MAX_CLIENTS] =
    [const { MainThread::new(None) }; MAX_CLIENTS];

pub fn forget() {
    RUNS.iter().for_each(|run| run.set(None));
}

/// The engine is about to run a command of a player's.
pub fn note_command(slot: Slot, msec: u8) {
    // The commands of a frozen player are emptied too.
    let is_free = || slots::human(slot).is_some_and(|it| it.read(|it| it.v.flags & FL_FROZEN == 0));
    match msec {
        0 if is_free() => {
            let now = engine::time();
            RUNS[slot.index()].update(|run| Some([run.map_or(now, |run| run[0]), now]));
        }
        1.. if slots::is_human(slot) => forget(),
        _ => {}
    }
}

pub fn is_on(variables: &impl Variables) -> bool {
    let is_held = |(run, slot): (&MainThread<Option<[f64; 2]>>, u8)| {
        run.update(|run| run.filter(|_| slots::is_human(Slot(slot))));
        (run.get()).is_some_and(|[first, last]| last - first >= LONGEST_RUN)
    };
    RUNS.iter().zip(1..).any(is_held) && variables.is_on(c"pausable") != Some(false)
}

//! Tells when a dedicated Xash3D server is paused. Its frames and its clock go on, and the only sign
//! is that it empties the commands that people send. Other engines stop their frames.

use racc_games::{MAX_CLIENTS, Slot};

use super::SlotTable;

/// A client at over 1,000 frames a second sends commands of no time too, but not for this long.
const LONGEST_RUN: f64 = 0.05;

pub struct PauseDetector {
    /// For each human, the times of the first and the last of a run of empty commands.
    runs: [Option<[f64; 2]>; MAX_CLIENTS],
}

impl PauseDetector {
    pub(super) const NEW: PauseDetector = PauseDetector {
        runs: [None; MAX_CLIENTS],
    };

    /// A human who is free to move has sent a command of no time.
    pub fn note_empty_command(&mut self, human: Slot, now: f64) {
        let run = &mut self.runs[human.index()];
        *run = Some([run.map_or(now, |run| run[0]), now]);
    }

    /// Any other command of a human's ends every run.
    pub fn reset(&mut self) {
        self.runs.fill(None);
    }

    pub(crate) fn seems_paused(&mut self, slots: SlotTable) -> bool {
        self.runs.iter_mut().zip(1..).any(|(run, slot)| {
            run.take_if(|_| !slots.is_human(Slot(slot)));
            run.is_some_and(|[first, last]| last - first >= LONGEST_RUN)
        })
    }
}

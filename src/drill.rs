//! `racc drill`: panics on purpose, in each kind of place where a real one could come.

#![forbid(unsafe_code)]

use racc_admin::Drill;
use racc_base::worker::Worker;

use crate::border::MainThread;

static ORDERED: MainThread<Option<Drill>> = MainThread::new(None);

fn fail() -> ! {
    panic!("this is a drill")
}

/// Returns the reply.
pub fn order(drill: Drill) -> String {
    match drill {
        Drill::Command => fail(),
        Drill::Background => Worker::start().give(|| fail()),
        later => ORDERED.set(Some(later)),
    }
    "the drill is ordered".into()
}

/// Panics, once, if a drill has been ordered for this place.
pub fn strike(place: Drill) {
    if ORDERED.get() == Some(place) {
        cancel();
        fail();
    }
}

pub fn cancel() {
    ORDERED.set(None);
}

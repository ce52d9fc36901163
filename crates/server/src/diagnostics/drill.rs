//! `racc drill`: panics on purpose, in each kind of place where a real one could come.

use std::sync::atomic::{AtomicU8, Ordering};

use racc_admin::Drill;
use racc_base::worker::Worker;

const NONE: u8 = u8::MAX;
/// The [`Drill`] that waits for its place to be reached.
static ORDERED: AtomicU8 = AtomicU8::new(NONE);

fn fail() -> ! {
    panic!("this is a drill")
}

/// Returns the reply.
pub(crate) fn order(drill: Drill) -> String {
    match drill {
        Drill::Command => fail(),
        Drill::Background => Worker::start().give(|| fail()),
        later => ORDERED.store(later as u8, Ordering::Relaxed),
    }
    "the drill is ordered".into()
}

/// Panics, once, if a drill has been ordered for this place.
#[inline]
pub fn panic_if_ordered(place: Drill) {
    if ORDERED.load(Ordering::Relaxed) == place as u8 {
        cancel();
        fail();
    }
}

pub fn cancel() {
    ORDERED.store(NONE, Ordering::Relaxed);
}

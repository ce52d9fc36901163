//! Catches panics, and keeps their text until the server can recover.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

static PANICKED: AtomicBool = AtomicBool::new(false);
static PANIC_TEXT: Mutex<Option<String>> = Mutex::new(None);

/// Locks what the server's thread shares with others. Waiting for one of `parking_lot`'s locks would
/// give that thread a destructor that outlives this library.
pub(super) fn shared<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` if `work` panicked. The next [`take_panic`] then tells of it.
pub fn contain<R>(work: impl FnOnce() -> R) -> Option<R> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome
        .inspect_err(|_| PANICKED.store(true, Ordering::Relaxed))
        .ok()
}

/// Keeps a panic's text for [`take_panic`]. The hook itself must not log: the logger may be locked.
pub fn record_panics() {
    panic::set_hook(Box::new(|panic| {
        let text = panic
            .payload_as_str()
            .unwrap_or("no message")
            .replace('\n', " ");
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        shared(&PANIC_TEXT).get_or_insert(format!("{text} ({place})"));
    }));
}

pub struct CaughtPanic {
    pub text: String,
    /// False if it was caught further in, as a background job's is.
    pub reached_border: bool,
}

/// The first panic since the last call.
pub fn take_panic() -> Option<CaughtPanic> {
    let reached_border = PANICKED.swap(false, Ordering::Relaxed);
    let text = shared(&PANIC_TEXT).take();
    (reached_border || text.is_some()).then(|| CaughtPanic {
        text: text.unwrap_or_default(),
        reached_border,
    })
}

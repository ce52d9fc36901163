//! Measures how much memory a thread takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// A thread that asks for more is refused, which ends the process before the machine suffers.
const RUNAWAY: isize = 1 << 30;

thread_local! {
    /// The bytes that it holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Meter;

#[global_allocator]
static METER: Meter = Meter;

/// Whether the thread may have that much more.
fn note(change: isize) -> bool {
    let (now, most) = HELD.get();
    let now = now.saturating_add(change);
    if now <= RUNAWAY {
        HELD.set((now, most.max(now)));
    }
    now <= RUNAWAY
}

// SAFETY: every request goes to the system's allocator as it is, or fails.
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !note(layout.size() as isize) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !note(size as isize - layout.size() as isize) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What `work` gives, and the most megabytes that it took at once on this thread.
pub fn peak<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (before, most_before) = HELD.get();
    HELD.set((before, before));
    let outcome = work();
    let (after, most) = HELD.get();
    HELD.set((after, most.max(most_before)));
    (outcome, (most - before) as f64 / f64::from(1 << 20))
}

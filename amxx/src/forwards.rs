//! RACC's events, as the forwards of `racc.inc`.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicI32, Ordering};

use racc_ffi::amxx::*;
use racc_ffi::api::*;

use crate::host::Host;

/// Each takes none, the first or both of the bot and its goal.
const FORWARDS: [(u32, &CStr, [i32; 2]); 6] = [
    (
        RACC_EVENT_MESH_READY,
        c"racc_mesh_ready",
        [FP_DONE, FP_DONE],
    ),
    (RACC_EVENT_BOT_ADDED, c"racc_bot_added", [FP_CELL, FP_DONE]),
    (
        RACC_EVENT_BOT_REMOVED,
        c"racc_bot_removed",
        [FP_CELL, FP_DONE],
    ),
    (
        RACC_EVENT_GOAL_CHANGED,
        c"racc_goal_changed",
        [FP_CELL, FP_STRING],
    ),
    (
        RACC_EVENT_GOAL_REACHED,
        c"racc_goal_reached",
        [FP_CELL, FP_DONE],
    ),
    (
        RACC_EVENT_GOAL_UNREACHABLE,
        c"racc_goal_unreachable",
        [FP_CELL, FP_DONE],
    ),
];
const UNREGISTERED: i32 = -1;

/// AMX Mod X numbers them anew on each map.
static NUMBERS: [AtomicI32; FORWARDS.len()] =
    [const { AtomicI32::new(UNREGISTERED) }; FORWARDS.len()];

pub fn register(host: &Host) {
    for ((_, name, [first, second]), number) in FORWARDS.into_iter().zip(&NUMBERS) {
        // SAFETY: a static name, and a list of types that ends.
        let given =
            unsafe { (host.register_forward)(name.as_ptr(), ET_IGNORE, first, second, FP_DONE) };
        number.store(given, Ordering::Relaxed);
    }
}

pub fn forget() {
    NUMBERS
        .iter()
        .for_each(|it| it.store(UNREGISTERED, Ordering::Relaxed));
}

entries! {
    pub unsafe extern "C" fn pass_on(event: *const racc_event, _context: *mut c_void) {
        // SAFETY: RACC passes an event.
        let event = unsafe { *event };
        let index = FORWARDS.iter().position(|it| it.0 == event.kind);
        let number = index.map(|index| NUMBERS[index].load(Ordering::Relaxed));
        if let Some((host, number)) = Host::get().zip(number.filter(|&it| it != UNREGISTERED)) {
            // SAFETY: the arguments are of the registered types, and those past the last are not read.
            unsafe { (host.execute_forward)(number, event.bot, event.goal) };
        }
    }
}

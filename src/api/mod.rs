//! The functions behind `ffi/racc.h`. They take the server's lock without waiting, call neither the
//! game nor anything that a hook is on, and keep no pointer of the caller's but a listener.

/// Defines functions that `$serve` runs. The names in brackets are bound to checked arguments first.
macro_rules! functions {
    ($serve:ident: $(
        fn $name:ident($($argument:ident: $kind:ty),*) [$($checked:ident = $check:expr),*]
        |$first:pat_param, $second:pat_param| $body:block
    )*) => {
        entries! {$(
            pub unsafe extern "C" fn $name($($argument: $kind),*) -> racc_status {
                $serve(|$first, $second| {
                    // SAFETY: the header says what each pointer must be, if it is not null.
                    $(let $checked = unsafe { $check }?;)*
                    $body
                })
            }
        )*}
    };
}

mod arguments;
mod bots;
mod handles;
pub mod listeners;
mod queries;

use std::ffi::c_char;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use racc_ffi::api::*;

use crate::{contain, lifecycle};
pub use handles::Handles;

/// The error is a status too.
type Served = Result<racc_status, racc_status>;

static API: racc_api = racc_api {
    version: RACC_API_VERSION,
    status_text,
    area_at: queries::area_at,
    area_info: queries::area_info,
    area_points: queries::area_points,
    adjacent_areas: queries::adjacent_areas,
    place_name: queries::place_name,
    find_path: queries::find_path,
    path_cost: queries::path_cost,
    path_waypoints: queries::path_waypoints,
    path_length: queries::path_length,
    release_path: queries::release_path,
    ambush: queries::ambush,
    area_kills: queries::area_kills,
    area_entities: queries::area_entities,
    area_items: queries::area_items,
    area_activity: queries::area_activity,
    safe_spots: queries::safe_spots,
    dangerous_spots: queries::dangerous_spots,
    ready: queries::ready,
    in_sight: queries::in_sight,
    cover: queries::cover,
    add_bot: bots::add_bot,
    kick_bot: bots::kick_bot,
    is_bot: bots::is_bot,
    bot_level: bots::bot_level,
    set_bot_level: bots::set_bot_level,
    bot_goal: bots::bot_goal,
    send_bot: bots::send_bot,
    guard: bots::guard,
    follow: bots::follow,
    set_enemy: bots::set_enemy,
    hold_fire: bots::hold_fire,
    release_bot: bots::release_bot,
    listen: listeners::listen,
    stop_listening: listeners::stop_listening,
};

static MAIN_THREAD: AtomicUsize = AtomicUsize::new(0);

/// `thread::current` would leave a destructor behind in a library that may be unloaded.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| ptr::from_ref(mark).addr())
}

/// The engine has called, so this is its thread.
pub fn note_thread() {
    MAIN_THREAD.store(this_thread(), Ordering::Relaxed);
}

fn on_main_thread(work: impl FnOnce() -> Served) -> racc_status {
    guarded(|| match MAIN_THREAD.load(Ordering::Relaxed) {
        0 => Err(RACC_NOT_READY),
        main if main != this_thread() => Err(RACC_WRONG_THREAD),
        _ => work(),
    })
}

/// `work` takes the server's lock, and gives `None` if what it needs is not there yet.
fn when_idle(work: impl FnOnce() -> Option<Served>) -> racc_status {
    on_main_thread(|| match lifecycle::is_busy() {
        true => Err(RACC_BUSY),
        false => work().unwrap_or(Err(RACC_NOT_READY)),
    })
}

/// After a panic an entry would return zero, which here means success.
fn guarded(work: impl FnOnce() -> Served) -> racc_status {
    contain(work).map_or(RACC_FAULT, |served| served.unwrap_or_else(|error| error))
}

entries! {
    #[unsafe(no_mangle)]
    unsafe extern "C" fn racc_get_api(version: u32) -> *const racc_api {
        match version {
            1..=RACC_API_VERSION => &raw const API,
            _ => ptr::null(),
        }
    }

    unsafe extern "C" fn status_text(status: racc_status) -> *const c_char {
        let text = match status {
            RACC_OK => c"success",
            RACC_TRUNCATED => c"the list is longer than the buffer",
            RACC_NOT_READY => c"no map is ready",
            RACC_BAD_ARGUMENT => c"a null pointer, a bad coordinate, bad flags, a bad level, or text that is not UTF-8",
            RACC_BAD_HANDLE => c"the handle is not valid on this map",
            RACC_NO_AREA => c"there is no area at that place",
            RACC_NO_PATH => c"there is no such path",
            RACC_NO_SPOT => c"there is no such spot",
            RACC_BUSY => c"called from inside a call that RACC made",
            RACC_WRONG_THREAD => c"not called from the server's main thread",
            RACC_FAULT => c"a fault in RACC",
            RACC_NO_BOT => c"that is not one of RACC's bots",
            RACC_NO_PLAYER => c"that is not another player on the server",
            RACC_REFUSED => c"it was refused, and RACC's log says why",
            RACC_NOT_IN_GAME => c"the bot is connecting or leaving",
            _ => c"an unknown status",
        };
        text.as_ptr()
    }
}

#[cfg(test)]
mod tests {
    use racc_atlas::{Features, PathOptions, SpotSource, WaypointKind};

    use super::*;

    #[test]
    fn a_panic_is_a_fault_and_not_a_success() {
        assert_eq!(guarded(|| panic!("a drill")), RACC_FAULT);
    }

    #[test]
    fn the_flags_in_the_header_are_those_of_the_atlas() {
        fn declared<F: bitflags::Flags<Bits = u32>>(prefix: &str) {
            let line = |(name, flag): (&str, F)| match flag.bits().ilog2() {
                0 => format!("#define {prefix}{name} 1"),
                bit => format!("#define {prefix}{name} (1 << {bit})"),
            };
            let header = include_str!("../../ffi/racc.h").lines();
            let lines: Vec<_> = header
                .filter(|it| it.starts_with(&format!("#define {prefix}")))
                .collect();
            assert_eq!(lines, Vec::from_iter(F::all().iter_names().map(line)));
        }
        declared::<PathOptions>("RACC_PATH_");
        declared::<WaypointKind>("RACC_LEG_");
        declared::<Features>("RACC_AREA_");
        assert_eq!(
            [SpotSource::Geometry, SpotSource::Hints, SpotSource::Atlas]
                .map(|source| source as u32),
            [RACC_FROM_GEOMETRY, RACC_FROM_HINTS, RACC_FROM_ATLAS]
        );
    }
}

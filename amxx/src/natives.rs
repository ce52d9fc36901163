//! The natives of `racc.inc`, each a call of the C API.
//!
//! Where the map has no answer, a native returns 0. Where the plugin has made a mistake, it raises an error.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicI32, Ordering};
use std::{ptr, slice};

use racc_ffi::amxx::{AMX, AMX_NATIVE_INFO, cell};
use racc_ffi::api::*;

use crate::call::{Call, Cells, Checked};
use crate::host::Host;
use crate::{contain, finding};

static LAST_STATUS: AtomicI32 = AtomicI32::new(RACC_OK);

enum Failure {
    Status(racc_status),
    Mistake(String),
}

impl From<String> for Failure {
    fn from(mistake: String) -> Failure {
        Failure::Mistake(mistake)
    }
}

type Outcome<T = cell> = Result<T, Failure>;

/// What a native's first parameter is.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Other,
    /// A handle, or a bot's index. While RACC is not ready there are none, so that is a mistake too.
    Given,
}

fn checked(status: racc_status) -> Outcome {
    if status < 0 {
        Err(Failure::Status(status))
    } else {
        Ok(1)
    }
}

/// Calls a function of the API that has no answer but its status.
macro_rules! tell {
    ($function:expr $(, $argument:expr)*) => {
        // SAFETY: the arguments are as the header has them, and outlast the call.
        checked(unsafe { ($function)($($argument),*) })
    };
}

/// The same for one whose last parameter is the place for its answer.
macro_rules! ask {
    ($function:expr $(, $argument:expr)*) => {{
        let mut answer = Default::default();
        tell!($function $(, $argument)*, &raw mut answer).and(Ok(answer))
    }};
}

/// The same for one that gives a list.
macro_rules! list {
    ($function:expr $(, $argument:expr)*) => {
        whole_list(|first, capacity, count| tell!($function $(, $argument)*, first, capacity, count))
    };
}

fn whole_list<T: Copy + Default>(
    fill: impl Fn(*mut T, u32, &mut u32) -> Outcome,
) -> Outcome<Vec<T>> {
    let (mut list, mut count) = (Vec::new(), 64);
    while list.len() < count as usize {
        list.resize(count as usize, T::default());
        fill(list.as_mut_ptr(), list.len() as u32, &mut count)?;
    }
    list.truncate(count as usize);
    Ok(list)
}

fn put<T: Cells>(call: &Call, index: usize, value: T) -> Outcome {
    Ok(call.put(index, value).and(Ok(1))?)
}

fn put_text(call: &Call, index: usize, with_zero: &[c_char]) -> Outcome {
    // SAFETY: a `c_char` is a byte.
    let bytes = unsafe {
        slice::from_raw_parts(with_zero.as_ptr().cast(), with_zero.len().saturating_sub(1))
    };
    Ok(call.put_text(index, bytes)?)
}

/// The list is ranked, so an array that is too short gets the first of it.
fn put_spots(call: &Call, mut spots: Vec<racc_spot>) -> Outcome {
    if let room @ 1.. = call.size(1)? {
        spots.truncate(room);
    }
    Ok(call.put_list(0, &spots)?)
}

fn handle(call: &Call) -> Checked<u32> {
    call.number(0).map(cell::cast_unsigned)
}

fn float(value: f32) -> cell {
    value.to_bits().cast_signed()
}

fn status_text(status: racc_status) -> String {
    let text = |api: &racc_api| {
        // SAFETY: a static C string comes back.
        unsafe { CStr::from_ptr((api.status_text)(status)) }
            .to_string_lossy()
            .into()
    };
    finding::api().map_or_else(String::from, text)
}

/// # Safety
/// The two pointers are those that a native has been given.
unsafe fn run(
    amx: *mut AMX,
    parameters: *const cell,
    name: &str,
    work: impl FnOnce(&Call) -> Checked<cell>,
) -> cell {
    let Some(host) = Host::get() else { return 0 };
    // SAFETY: the caller's promise.
    let call = unsafe { Call::new(host, amx, parameters) };
    let outcome = contain(|| work(&call)).unwrap_or_else(|| Err("a fault in RACC's module".into()));
    outcome.unwrap_or_else(|mistake| {
        // SAFETY: the caller's promise.
        unsafe { host.raise(amx, &format!("[RACC] {name}: {mistake}")) };
        0
    })
}

/// Tells a mistake from a question that has no answer.
fn judge(call: &Call, subject: Subject, work: impl FnOnce(&racc_api) -> Outcome) -> Checked<cell> {
    let outcome = finding::api().map_or(Err(Failure::Status(RACC_NOT_READY)), work);
    let (status, result) = match outcome {
        Ok(result) => (RACC_OK, result),
        Err(Failure::Status(status)) => (status, 0),
        Err(Failure::Mistake(mistake)) => return Err(mistake),
    };
    LAST_STATUS.store(status, Ordering::Relaxed);
    match status {
        RACC_OK | RACC_NO_AREA | RACC_NO_PATH | RACC_NO_SPOT | RACC_REFUSED | RACC_NOT_IN_GAME => {
            Ok(result)
        }
        RACC_NOT_READY | RACC_NO_BOT if subject == Subject::Other => Ok(result),
        RACC_BAD_HANDLE | RACC_NO_BOT => {
            Err(format!("{} ({})", status_text(status), call.number(0)?))
        }
        RACC_NO_PLAYER => Err(format!("{} ({})", status_text(status), call.number(1)?)),
        _ => Err(status_text(status)),
    }
}

macro_rules! natives {
    ($($name:ident($subject:ident) |$call:pat_param, $api:ident| $body:expr;)*) => {
        entries! {$(
            unsafe extern "C" fn $name(amx: *mut AMX, parameters: *const cell) -> cell {
                fn work($call: &Call, $api: &racc_api) -> Outcome {
                    $body
                }
                let judged = |call: &Call| judge(call, Subject::$subject, |api| work(call, api));
                // SAFETY: AMX Mod X calls it as a native.
                unsafe { run(amx, parameters, stringify!($name), judged) }
            }
        )*}

        pub fn table() -> &'static [AMX_NATIVE_INFO] {
            const TABLE: &[AMX_NATIVE_INFO] = &[
                $(AMX_NATIVE_INFO { name: concat!(stringify!($name), "\0").as_ptr().cast(), func: Some($name) },)*
                AMX_NATIVE_INFO { name: c"racc_last_error".as_ptr(), func: Some(racc_last_error) },
                AMX_NATIVE_INFO { name: ptr::null(), func: None },
            ];
            TABLE
        }
    };
}

entries! {
    unsafe extern "C" fn racc_last_error(amx: *mut AMX, parameters: *const cell) -> cell {
        let text = status_text(LAST_STATUS.load(Ordering::Relaxed));
        // SAFETY: AMX Mod X calls it as a native.
        unsafe { run(amx, parameters, "racc_last_error", |call| call.put_text(0, text.as_bytes())) }
    }
}

natives! {
    racc_is_ready(Other) |_, api| tell!(api.ready);

    racc_area_at(Other) |call, api| ask!(api.area_at, call.point(0)?.as_ptr()).map(u32::cast_signed);
    racc_area_info(Given) |call, api| put(call, 1, ask!(api.area_info, handle(call)?)?);
    racc_area_points(Given) |call, api| Ok(call.put_list(1, &list!(api.area_points, handle(call)?)?)?);
    racc_adjacent_areas(Given) |call, api| Ok(call.put_list(1, &list!(api.adjacent_areas, handle(call)?)?)?);
    racc_place_name(Other) |call, api| put_text(call, 1, &list!(api.place_name, call.point(0)?.as_ptr())?);

    racc_find_path(Other) |call, api| {
        let (from, to, flags) = (call.point(0)?, call.point(1)?, call.number(2)?.cast_unsigned());
        ask!(api.find_path, from.as_ptr(), to.as_ptr(), flags).map(u32::cast_signed)
    };
    racc_path_cost(Given) |call, api| match ask!(api.path_cost, handle(call)?) {
        Err(Failure::Status(RACC_NO_PATH)) => Ok(float(-1.0)),
        cost => cost.map(float),
    };
    racc_path_length(Given) |call, api| ask!(api.path_length, handle(call)?, call.number(1)?.cast_unsigned()).map(float);
    racc_path_size(Given) |call, api| Ok(list!(api.path_waypoints, handle(call)?)?.len() as cell);
    racc_path_waypoint(Given) |call, api| {
        let (all, index) = (list!(api.path_waypoints, handle(call)?)?, call.number(1)?);
        let waypoint = usize::try_from(index).ok().and_then(|index| all.get(index));
        let waypoint = waypoint.ok_or_else(|| format!("there is no waypoint {index} in a path of {}", all.len()))?;
        put(call, 2, waypoint.at).and(Ok(waypoint.leg.cast_signed()))
    };
    racc_release_path(Given) |call, api| tell!(api.release_path, handle(call)?);

    racc_in_sight(Other) |call, api| ask!(api.in_sight, call.point(0)?.as_ptr(), call.point(1)?.as_ptr());
    racc_find_cover(Other) |call, api| put(call, 2, ask!(api.cover, call.point(0)?.as_ptr(), call.point(1)?.as_ptr())?);
    racc_find_ambush(Other) |call, api| put(call, 2, ask!(api.ambush, call.point(0)?.as_ptr(), call.point(1)?.as_ptr())?);

    racc_area_kills(Given) |call, api| put(call, 1, ask!(api.area_kills, handle(call)?)?);
    racc_area_activity(Given) |call, api| put(call, 1, ask!(api.area_activity, handle(call)?)?);
    racc_area_entities(Given) |call, api| Ok(call.put_list(1, &list!(api.area_entities, handle(call)?)?)?);
    racc_area_items(Given) |call, api| Ok(call.put_list(1, &list!(api.area_items, handle(call)?)?)?);
    racc_safe_spots(Other) |call, api| put_spots(call, list!(api.safe_spots)?);
    racc_dangerous_spots(Other) |call, api| put_spots(call, list!(api.dangerous_spots)?);

    racc_add_bot(Other) |call, api| tell!(api.add_bot, call.text(0)?.as_ptr(), call.number(1)?, call.text(2)?.as_ptr());
    racc_kick_bot(Given) |call, api| tell!(api.kick_bot, call.number(0)?);
    racc_is_bot(Other) |call, api| tell!(api.is_bot, call.number(0)?);
    racc_get_level(Given) |call, api| ask!(api.bot_level, call.number(0)?);
    racc_set_level(Given) |call, api| tell!(api.set_bot_level, call.number(0)?, call.number(1)?);
    racc_get_goal(Given) |call, api| put_text(call, 1, &list!(api.bot_goal, call.number(0)?)?);

    racc_send(Given) |call, api| tell!(api.send_bot, call.number(0)?, call.point(1)?.as_ptr());
    racc_guard(Given) |call, api| tell!(api.guard, call.number(0)?, call.point(1)?.as_ptr());
    racc_follow(Given) |call, api| tell!(api.follow, call.number(0)?, call.number(1)?);
    racc_set_enemy(Given) |call, api| tell!(api.set_enemy, call.number(0)?, call.number(1)?);
    racc_hold_fire(Given) |call, api| tell!(api.hold_fire, call.number(0)?, call.number(1)?);
    racc_release(Given) |call, api| tell!(api.release_bot, call.number(0)?);
}

//! The engine's general services: the clock, chance, strings, the log and the console.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_char;

use racc_ffi::string_t;

use super::{Global, LINK, c_string, owned};

/// The clock. Inside a player's command it runs at that player's time.
pub fn time() -> f32 {
    // SAFETY: the globals live as long as the engine.
    unsafe { (*LINK.globals.get()).time }
}

pub fn frame_time() -> f32 {
    // SAFETY: the globals live as long as the engine.
    unsafe { (*LINK.globals.get()).frametime }
}

pub fn max_clients() -> usize {
    // SAFETY: the globals live as long as the engine.
    unsafe { (*LINK.globals.get()).maxClients as usize }
}

pub fn map_name() -> String {
    // SAFETY: the globals live as long as the engine, and hold one of its strings.
    unsafe { owned(pooled((*LINK.globals.get()).mapname)) }
}

/// Makes resting entities touch the triggers around them again, for so many more frames.
pub fn force_retouch(frames: f32) {
    // SAFETY: the globals live as long as the engine.
    unsafe { (*LINK.globals.get()).force_retouch += frames }
}

/// Publishes `mp_teamplay` in the globals, whatever mode the map was loaded in.
pub fn publish_teamplay(value: f32) {
    // SAFETY: the globals live as long as the engine.
    unsafe { (*LINK.globals.get()).teamplay = value }
}

/// A whole number from `low` to `high`, both included.
pub fn random_int(low: i32, high: i32) -> i32 {
    // SAFETY: takes only numbers.
    unsafe { call!(pfnRandomLong(low, high)) }
}

pub fn random(low: f32, high: f32) -> f32 {
    // SAFETY: takes only numbers.
    unsafe { call!(pfnRandomFloat(low, high)) }
}

pub fn pick<T: Copy>(choices: &[T]) -> T {
    choices[random_int(0, choices.len() as i32 - 1) as usize]
}

/// The strings handed to the engine on this map. Its pool is small, so each goes in once.
static POOLED: Global<RefCell<BTreeMap<Box<str>, string_t>>> =
    Global::new(RefCell::new(BTreeMap::new()));

pub(super) fn forget_strings() {
    POOLED.take();
}

pub(super) fn pool(text: &str) -> string_t {
    if text.is_empty() {
        return 0;
    }
    if let Some(&known) = POOLED.borrow().get(text) {
        return known;
    }
    // SAFETY: the engine copies the string.
    let string = unsafe { call!(pfnAllocString(c_string(text).as_ptr())) };
    POOLED.borrow_mut().insert(text.into(), string);
    string
}

pub(super) fn pooled(string: string_t) -> *const c_char {
    if string == 0 {
        return c"".as_ptr();
    }
    // SAFETY: takes only a number.
    unsafe { call!(pfnSzFromIndex(string as _)) }
}

/// A copy that lasts for the map, for the calls in which the engine keeps the pointer.
pub(super) fn lasting(text: &str) -> *const c_char {
    pooled(pool(text))
}

/// Announces a model while the map loads, and returns its index.
pub fn precache_model(name: &str) -> i32 {
    // SAFETY: the string lasts as long as the engine's list.
    unsafe { call!(pfnPrecacheModel(lasting(name))) }
}

/// Announces a sound while the map loads. Sentences (`!name`) need no announcement.
pub fn precache_sound(name: &str) {
    if !name.is_empty() && !name.starts_with('!') {
        // SAFETY: the string lasts as long as the engine's list.
        unsafe { call!(pfnPrecacheSound(lasting(name))) };
    }
}

pub fn precache_event(name: &str) -> u16 {
    // SAFETY: the string lasts as long as the engine's list.
    unsafe { call!(pfnPrecacheEvent(1, lasting(name))) }
}

pub fn model_index(name: &str) -> i32 {
    // SAFETY: the string is only read during the call.
    unsafe { call!(pfnModelIndex(c_string(name).as_ptr())) }
}

pub fn light_style(style: i32, pattern: &str) {
    // SAFETY: the string lasts for the map.
    unsafe { call!(pfnLightStyle(style, lasting(pattern))) }
}

/// Writes one line of the server's log.
pub fn log(line: &str) {
    let line = c_string(&format!("{line}\n"));
    // SAFETY: the format takes the one string that is passed.
    unsafe {
        call!(pfnAlertMessage(
            racc_ffi::at_logged,
            c"%s".as_ptr(),
            line.as_ptr()
        ))
    }
}

pub fn print(text: &str) {
    // SAFETY: the string is only read during the call.
    unsafe { call!(pfnServerPrint(c_string(text).as_ptr())) }
}

pub fn change_level(map: &str) {
    // SAFETY: the string is only read during the call, and no landmark is allowed.
    unsafe { call!(pfnChangeLevel(c_string(map).as_ptr(), std::ptr::null())) }
}

pub fn is_map_valid(map: &str) -> bool {
    // SAFETY: the string is only read during the call.
    unsafe { call!(pfnIsMapValid(c_string(map).as_ptr())) != 0 }
}

/// A file from the game's search path.
pub fn load_file(name: &str) -> Option<Vec<u8>> {
    let mut length = 0;
    // SAFETY: the engine returns null or a buffer of `length` bytes, ours until it is freed.
    unsafe {
        let bytes = call!(pfnLoadFileForMe(c_string(name).as_ptr(), &mut length));
        if bytes.is_null() {
            return None;
        }
        let copy = std::slice::from_raw_parts(bytes.cast::<u8>(), length as usize).to_vec();
        call!(pfnFreeFile(bytes.cast()));
        Some(copy)
    }
}

/// A word of the command that a client is giving.
pub fn command_word(index: i32) -> String {
    // SAFETY: the engine returns a terminated string.
    unsafe { owned(call!(pfnCmd_Argv(index))) }
}

/// All of that command after its first word.
///
/// The real game trims quotes in the engine's own buffer, so this writes to it too: whoever
/// fakes a command with read-only text fails here as they would there.
pub fn command_text() -> String {
    // SAFETY: the engine returns null or a terminated, writable string.
    unsafe {
        let text = call!(pfnCmd_Args()).cast_mut();
        let copy = owned(text);
        if !copy.is_empty() {
            text.write_volatile(text.read());
        }
        copy
    }
}

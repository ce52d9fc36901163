//! The Rust half of `variadic.c`.

use std::ffi::{c_char, c_int, c_void};

use racc_ffi::{edict_t, plid_t};

use super::system::image_of;
use super::{owned, with_engine};

const PRINT_LINE: c_int = 1;
const ALERT: c_int = 2;
const HOOKED_ALERT: c_int = 3;
const CLIENT_COMMAND: c_int = 4;

unsafe extern "C" {
    pub fn racc_print(format: *const c_char, ...);
    pub fn racc_print_at(line: c_int, format: *const c_char, ...);
    pub fn racc_file_print(file: *mut c_void, format: *const c_char, ...);
    pub fn racc_meta_print(plugin: plid_t, format: *const c_char, ...);
    pub fn racc_alert(level: c_int, format: *const c_char, ...);
    pub fn racc_hooked_alert(level: c_int, format: *const c_char, ...);
    pub fn racc_client_command(player: *mut edict_t, format: *const c_char, ...);
}

/// A format must be a literal: one that was put together at run time may hold a player's `%`.
#[unsafe(no_mangle)]
unsafe extern "C" fn racc_harness_accepts(format: *const c_char) -> c_int {
    // SAFETY: a format is a C string.
    let text = unsafe { owned(format) }.unwrap_or_default();
    let accepted = text == "%s" || image_of(format.addr()).is_some();
    if !accepted {
        with_engine(|engine| {
            engine.fault(format!(
                "text made at run time was passed as a format: {text:?}"
            ))
        });
    }
    accepted.into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn racc_harness_text(
    route: c_int,
    level: c_int,
    edict: *mut edict_t,
    text: *const c_char,
) {
    // SAFETY: the shim passes its own buffer.
    let text = unsafe { owned(text) }.unwrap_or_default();
    with_engine(|engine| match route {
        PRINT_LINE => engine.print(&format!("{text}\n")),
        ALERT => engine.alert(level, &text),
        HOOKED_ALERT => engine.relay_alert(level, &text),
        CLIENT_COMMAND => engine.tell("pfnClientCommand", engine.edicts.find(edict), &text),
        _ => engine.print(&text),
    });
}

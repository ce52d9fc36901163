//! Gets between the other Metamod plugins and the engine.
//!
//! Metamod shows no plugin another's calls: each copies the engine's table and calls it directly. So
//! we would miss the teams and menus that they send, and they would read the last human's words in
//! place of a bot's. A few slots of each copy are therefore pointed here, until we are unloaded.

use std::ffi::c_char;

use racc_ffi::{MSG_ALL, MSG_BROADCAST, edict_t, enginefuncs_t, vec3_t};
use racc_games::messages::MessageField;
use racc_server::diagnostics::panics::contain;
use racc_server::engine::short_text;

use crate::border::{MainThread, c_text, copy_slots, find_table};
use crate::edict::Edict;
use crate::fake_clients::typing;
use crate::hooks::plugin_memory;
use crate::loading::metamod;
use crate::{engine, inbox, slots};

const DETOURS: enginefuncs_t = enginefuncs_t {
    pfnMessageBegin: Some(message_begin),
    pfnMessageEnd: Some(message_end),
    pfnWriteByte: Some(write_byte),
    pfnWriteString: Some(write_string),
    pfnCmd_Args: Some(cmd_args),
    pfnCmd_Argv: Some(cmd_argv),
    pfnCmd_Argc: Some(cmd_argc),
    ..enginefuncs_t::ZERO
};

/// That of the libraries which were last gone through, and whether each plugin's table was found.
static REACHED: MainThread<Option<(u64, bool)>> = MainThread::new(None);

pub fn intercept() {
    if metamod::is_attached() {
        let has_all = replace(&engine::TABLE.get(), &DETOURS);
        REACHED.set(Some((plugin_memory::generation(), has_all)));
    }
}

/// Takes in a plugin that has been loaded since. False if any plugin is out of our reach.
pub fn keep_up() -> bool {
    if REACHED
        .get()
        .is_some_and(|it| it.0 != plugin_memory::generation())
    {
        intercept();
    }
    REACHED.get().is_some_and(|it| it.1)
}

pub fn release() {
    if REACHED.take().is_some() {
        replace(&DETOURS, &engine::TABLE.get());
    }
}

/// True if every plugin now has a table with the `new` slots.
fn replace(old: &enginefuncs_t, new: &enginefuncs_t) -> bool {
    let mut has_all = true;
    plugin_memory::each_plugin(|parts| {
        let mut has_one = false;
        for part in parts {
            // SAFETY: a loaded library's data. A table there has been written to by its owner, and
            // is used by the server's thread alone.
            unsafe {
                while let Some(table) = find_table(&DETOURS, old, part.clone()) {
                    copy_slots(&DETOURS, new, table);
                }
                has_one |= find_table(&DETOURS, new, part).is_some();
            }
        }
        has_all &= has_one;
    });
    has_all
}

// None of these may tell Metamod anything, since they run inside other plugins' hooks.
entries! {
    unsafe extern "C" fn message_begin(
        destination: i32, id: i32, at: *const vec3_t, player: *mut edict_t,
    ) {
        // SAFETY: the plugin's own arguments, passed on unchanged.
        unsafe {
            contain(|| {
                let slot = Edict::new(player).and_then(Edict::slot);
                let mut inbox = inbox::lock();
                inbox.note_menu(id, slot);
                // What one human is shown may be a trick, such as a team that colours a line of chat.
                if matches!(destination, MSG_ALL | MSG_BROADCAST) || slot.is_some_and(|it| slots::table().is_ours(it)) {
                    inbox.plugin_messages.begin(id, None);
                }
            });
            engine!(pfnMessageBegin(destination, id, at, player));
        }
    }

    unsafe extern "C" fn message_end() {
        contain(|| inbox::lock().end_plugin_message());
        // SAFETY: no arguments.
        unsafe { engine!(pfnMessageEnd()) };
    }

    unsafe extern "C" fn write_byte(value: i32) {
        contain(|| inbox::lock().plugin_messages.write(|| MessageField::Int(value)));
        // SAFETY: the plugin's own argument.
        unsafe { engine!(pfnWriteByte(value)) };
    }

    unsafe extern "C" fn write_string(value: *const c_char) {
        // SAFETY: the plugin passes a string, which is passed on unchanged.
        unsafe {
            contain(|| inbox::lock().plugin_messages.write(|| MessageField::Text(short_text(c_text(value)))));
            engine!(pfnWriteString(value));
        }
    }

    unsafe extern "C" fn cmd_args() -> *const c_char {
        // SAFETY: no arguments.
        typing::arguments().unwrap_or_else(|| unsafe { engine!(pfnCmd_Args()) })
    }

    unsafe extern "C" fn cmd_argv(index: i32) -> *const c_char {
        // SAFETY: the plugin's own argument.
        typing::word(index).unwrap_or_else(|| unsafe { engine!(pfnCmd_Argv(index)) })
    }

    unsafe extern "C" fn cmd_argc() -> i32 {
        // SAFETY: no arguments.
        typing::count().unwrap_or_else(|| unsafe { engine!(pfnCmd_Argc()) })
    }
}

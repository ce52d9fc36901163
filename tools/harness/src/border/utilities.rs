//! The services that Metamod offers a plugin.

use std::ffi::{CString, c_char};
use std::path::Path;
use std::ptr;

use racc_ffi::*;

use super::callbacks::{Out, Unused};
use super::{EngineEdict, Handler, c_string, variadic};
use crate::engine::FakeEngine;

/// Metamod stands between a plugin and what would outlast it in the engine.
pub fn adapt_for_plugin(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnAddServerCommand(name: String, run: ServerCommandFn) {
            engine.add_command(&name, run.map(Handler), true);
        }
        pfnCVarRegister(record: *mut cvar_t) {
            // SAFETY: the plugin passes a record of C strings, and it is copied.
            let registered = unsafe { engine.cvars.register(record, true) };
            engine.require(registered.ok_or("pfnCVarRegister: the record is incomplete"));
        }
    }
    table.pfnCvar_RegisterVariable = table.pfnCVarRegister;
}

/// A string that lasts for the map.
fn lasting(engine: &FakeEngine, text: impl AsRef<Path>) -> *const c_char {
    engine
        .strings
        .raw(engine.pool(&c_string(&text.as_ref().to_string_lossy())))
}

pub fn table() -> mutil_funcs_t {
    let mut table = mutil_funcs_t {
        pfnLogConsole: Some(variadic::racc_meta_print),
        pfnLogMessage: Some(variadic::racc_meta_print),
        pfnLogError: Some(variadic::racc_meta_print),
        pfnLogDeveloper: Some(variadic::racc_meta_print),
        ..mutil_funcs_t::ZERO
    };
    callbacks! { table, engine:
        pfnCallGameEntity(_plugin: Unused, class: CString, entity: EngineEdict) -> qboolean {
            engine.call_class(&class, entity).into()
        }
        pfnGetUserMsgID(_plugin: Unused, name: String, size: Out<i32>) -> i32 {
            let kind = engine.messages.kind(|kind| kind.name == name);
            kind.inspect(|kind| size.set(kind.size)).map_or(0, |kind| kind.id)
        }
        pfnGetUserMsgName(_plugin: Unused, id: i32, size: Out<i32>) -> *const c_char {
            let kind = engine.messages.kind(|kind| kind.id == id);
            kind.inspect(|kind| size.set(kind.size)).map_or(ptr::null(), |kind| lasting(engine, kind.name))
        }
        pfnGetPluginPath(_plugin: Unused) -> *const c_char {
            lasting(engine, engine.folder.plugin_library())
        }
        pfnGetGameInfo(_plugin: Unused, what: i32) -> *const c_char {
            let library = engine.folder.game_library();
            match what {
                GINFO_NAME => lasting(engine, &engine.setup.game_name),
                GINFO_DESC => c"Half-Life".as_ptr(),
                GINFO_GAMEDIR => lasting(engine, engine.folder.path()),
                GINFO_DLL_FILENAME => lasting(engine, library.file_name().unwrap_or_default()),
                GINFO_DLL_FULLPATH | GINFO_REALDLL_FULLPATH => lasting(engine, library),
                _ => ptr::null(),
            }
        }
        pfnGetHookTables(
            _plugin: Unused,
            services: Out<*mut enginefuncs_t>,
            game: Out<*mut DLL_FUNCTIONS>,
            new_game: Out<*mut NEW_DLL_FUNCTIONS>
        ) {
            services.set(engine.metamod.relays());
            game.set(engine.game.functions());
            new_game.set(engine.game.tables.new_functions.raw::<NEW_DLL_FUNCTIONS>());
        }
    }
    table
}

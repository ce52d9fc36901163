//! Running as a Metamod plugin.

use std::ffi::{CStr, c_char};
use std::{mem, ptr};

use racc_ffi::{
    DLL_FUNCTIONS, ENGINE_INTERFACE_VERSION, INTERFACE_VERSION, META_FUNCTIONS,
    META_INTERFACE_VERSION, MRES_IGNORED, MRES_OVERRIDE, MRES_SUPERCEDE, NEW_DLL_FUNCTIONS,
    NEW_DLL_FUNCTIONS_VERSION, PNL_FILE_NEWER, PT_ANYTIME, enginefuncs_t, gamedll_funcs_t,
    meta_globals_t, mutil_funcs_t, plid_t, plugin_info_t,
};
use racc_games::messages::MessageReader;
use racc_server::diagnostics::panics::contain;

use crate::border::{MainThread, c_text, copy_slots};
use crate::edict::Edict;
use crate::engine::Cvar;
use crate::game::GameFunctions;
use crate::loading::library_path::hold_own;
use crate::loading::{proxy, version_cvar};
use crate::{VERSION, engine, game, hooks, inbox, lifecycle};

static PLUGIN: MainThread<plugin_info_t> = MainThread::new(plugin_info_t {
    ifvers: META_INTERFACE_VERSION.as_ptr(),
    name: c"RACC".as_ptr(),
    version: VERSION.as_ptr(),
    date: c"".as_ptr(),
    author: c"The RACC project".as_ptr(),
    url: c"".as_ptr(),
    logtag: c"RACC".as_ptr(),
    loadable: PT_ANYTIME,
    // Not PT_ANYPAUSE: a paused plugin would miss its bots' leaving, and the end of the map.
    unloadable: PT_ANYTIME,
});

static UTILITIES: MainThread<*const mutil_funcs_t> = MainThread::new(ptr::null());
static TABLES: MainThread<*const gamedll_funcs_t> = MainThread::new(ptr::null());
/// Null unless attached.
static GLOBALS: MainThread<*mut meta_globals_t> = MainThread::new(ptr::null_mut());

const SHUTDOWN: NEW_DLL_FUNCTIONS = NEW_DLL_FUNCTIONS {
    pfnGameShutdown: Some(game_shutdown),
    ..NEW_DLL_FUNCTIONS::ZERO
};

/// Calls one of Metamod's services, in an unsafe block. A null slot gives zero.
macro_rules! utility {
    ($slot:ident($($argument:expr),*)) => {
        match (*UTILITIES.get()).$slot {
            Some(function) => function(PLUGIN.as_ptr(), $($argument),*),
            None => Default::default(),
        }
    };
}

/// Tells Metamod what the running hook did, which must be its last act. False without Metamod.
pub fn report(outcome: i32) -> bool {
    // SAFETY: Metamod's record is valid while we are attached.
    unsafe { GLOBALS.get().as_mut() }
        .map(|globals| globals.mres = outcome)
        .is_some()
}

pub fn is_attached() -> bool {
    !GLOBALS.get().is_null()
}

/// Whether a plugin before us has kept the running call from the engine or the game.
pub fn is_superseded() -> bool {
    // SAFETY: Metamod's record is valid while we are attached.
    unsafe { GLOBALS.get().as_ref() }.is_some_and(|globals| globals.status == MRES_SUPERCEDE)
}

/// The engine's functions as the game has them: past every plugin's hooks.
pub fn public_engine() -> *const enginefuncs_t {
    let mut table = ptr::null_mut();
    if is_attached() {
        // SAFETY: we are attached, and any of the three may be null.
        unsafe {
            utility!(pfnGetHookTables(
                &mut table,
                ptr::null_mut(),
                ptr::null_mut()
            ))
        };
    }
    if table.is_null() {
        engine::TABLE.as_ptr()
    } else {
        table
    }
}

/// What the caller will get from the call that has just been made. `None` without Metamod.
///
/// # Safety
/// Only for a hook that runs after a function that returns an `R`.
pub unsafe fn result<R: Copy + Default>() -> Option<R> {
    // SAFETY: Metamod's record is valid while we are attached, and points to the results.
    let result = unsafe {
        let globals = GLOBALS.get().as_ref()?;
        // If another plugin has superseded the call, its answer is in `orig_ret`, and
        // `override_ret` still points into the stack of some earlier call.
        let result = match globals.status {
            MRES_OVERRIDE => globals.override_ret,
            _ => globals.orig_ret,
        };
        result.cast::<R>().as_ref().copied()
    };
    report(MRES_IGNORED);
    Some(result.unwrap_or_default())
}

fn construct(class: &CStr, entity: Edict) -> bool {
    // SAFETY: we are attached, and pass a C string and an edict's variables.
    unsafe { utility!(pfnCallGameEntity(class.as_ptr(), entity.vars())) != 0 }
}

/// Where to register the console command. On Xash, Metamod-FWGS never revives the command of a
/// plugin that it has once unloaded. So there the engine gets it directly, and since the engine
/// cannot give it back, the library stays in memory for good.
fn command_table() -> *const enginefuncs_t {
    let mut table = ptr::null_mut();
    if Cvar::find(c"host_ver").is_some() {
        // SAFETY: any of the three may be null.
        unsafe {
            utility!(pfnGetHookTables(
                &mut table,
                ptr::null_mut(),
                ptr::null_mut()
            ))
        };
        if !table.is_null() && hold_own().map(mem::forget).is_some() {
            return table;
        }
    }
    engine::TABLE.as_ptr()
}

/// The major numbers must match, and Metamod's minor one must be ours or later.
fn compatible(theirs: &CStr) -> bool {
    let parse = |version: &CStr| {
        let (major, minor) = version.to_str().ok()?.split_once(':')?;
        Some((major.parse::<u32>().ok()?, minor.parse::<u32>().ok()?))
    };
    let versions = parse(theirs).zip(parse(META_INTERFACE_VERSION));
    versions.is_some_and(|(theirs, ours)| theirs.0 == ours.0 && theirs.1 >= ours.1)
}

/// Functions by which Metamod asks for a table of hooks.
macro_rules! getters {
    ($($name:ident: $table:ty = $hooks:expr, $version:expr;)*) => {
        entries! {$(
            unsafe extern "C" fn $name(table: *mut $table, version: *mut i32) -> i32 {
                // SAFETY: Metamod passes its version, and a table that has each slot that we hook.
                unsafe {
                    let agreed = !table.is_null() && version.replace($version) == $version;
                    if agreed {
                        copy_slots(&$hooks, &$hooks, table);
                    }
                    agreed.into()
                }
            }
        )*}
    };
}

getters! {
    engine_hooks: enginefuncs_t = hooks::ENGINE, ENGINE_INTERFACE_VERSION;
    engine_hooks_after: enginefuncs_t = hooks::ENGINE_AFTER, ENGINE_INTERFACE_VERSION;
    game_hooks: DLL_FUNCTIONS = hooks::GAME, INTERFACE_VERSION;
    game_hooks_after: DLL_FUNCTIONS = hooks::GAME_AFTER, INTERFACE_VERSION;
    shutdown_hook: NEW_DLL_FUNCTIONS = SHUTDOWN, NEW_DLL_FUNCTIONS_VERSION;
}

entries! {
    #[unsafe(no_mangle)]
    unsafe extern "C" fn Meta_Query(
        version: *const c_char, info: *mut plid_t, utilities: *const mutil_funcs_t,
    ) -> i32 {
        // SAFETY: Metamod passes its version, and room for the answer.
        let version = unsafe {
            info.write(PLUGIN.as_ptr());
            c_text(version)
        };
        if proxy::is_running() {
            engine::print(version_cvar::LOADED_TWICE);
            return 0;
        }
        if !compatible(version) || utilities.is_null() {
            engine::print(&format!(
                "this Metamod has interface {version:?}, and RACC needs {META_INTERFACE_VERSION:?}: \
                 update Metamod, or install RACC as a proxy"
            ));
            return 0;
        }
        UTILITIES.set(utilities);
        1
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn Meta_Attach(
        _now: i32, getters: *mut META_FUNCTIONS, globals: *mut meta_globals_t,
        tables: *mut gamedll_funcs_t,
    ) -> i32 {
        let complete = !(getters.is_null() || globals.is_null() || tables.is_null());
        if !complete || UTILITIES.get().is_null() || lifecycle::start("a Metamod plugin").is_none() {
            return 0;
        }
        version_cvar::claim();
        GLOBALS.set(globals);
        TABLES.set(tables);
        // SAFETY: Metamod's records and tables are valid while we are attached.
        unsafe {
            getters.write(META_FUNCTIONS {
                pfnGetEntityAPI2: Some(game_hooks),
                pfnGetEntityAPI2_Post: Some(game_hooks_after),
                pfnGetNewDLLFunctions: Some(shutdown_hook),
                pfnGetEngineFunctions: Some(engine_hooks),
                pfnGetEngineFunctions_Post: Some(engine_hooks_after),
                ..META_FUNCTIONS::ZERO
            });
            lifecycle::add_command(command_table());
            game::adopt(GameFunctions { direct, public, construct });
            // After a late load, the game has registered its messages already.
            for name in MessageReader::names() {
                let id = utility!(pfnGetUserMsgID(name.as_ptr(), ptr::null_mut()));
                inbox::lock().register_message(name, id);
            }
        }
        1
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn Meta_Detach(_now: i32, reason: i32) -> i32 {
        // Once a library has started a thread, glibc keeps it in memory. A reload would lose the bots
        // for the same old code, and on every map if the file is dated in the future.
        if reason == PNL_FILE_NEWER {
            engine::print("a newer library takes effect when the server restarts");
            return 0;
        }
        if is_attached() {
            contain(lifecycle::stop);
            game::forget();
            GLOBALS.set(ptr::null_mut());
        }
        1
    }

    /// Metamod does not detach its plugins when the server quits.
    unsafe extern "C" fn game_shutdown() {
        contain(lifecycle::stop);
        report(MRES_IGNORED);
    }
}

/// Asked for at each use, since Metamod attaches its first plugins before it has made this table.
fn public() -> *const DLL_FUNCTIONS {
    let mut table = ptr::null_mut();
    // SAFETY: we are attached, and any of the three may be null.
    unsafe {
        utility!(pfnGetHookTables(
            ptr::null_mut(),
            &mut table,
            ptr::null_mut()
        ))
    };
    if table.is_null() { direct() } else { table }
}

fn direct() -> *const DLL_FUNCTIONS {
    // SAFETY: Metamod's record is valid while we are attached.
    unsafe { (*TABLES.get()).dllapi_table }
}

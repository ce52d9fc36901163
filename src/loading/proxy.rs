//! Running as the game library, with the real one loaded behind us.
//!
//! The engine gets the game's own functions in every slot that has no hook, and so does the game
//! get the engine's. Nothing but the hooks runs through here.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::{iter, ptr};

use parking_lot::Mutex;
use racc_admin::server_files::{BinaryPlatform, game as game_file};
use racc_ffi::{
    DLL_FUNCTIONS, EntityFn, FL_KILLME, GetEntityAPI2Fn, GetEntityAPIFn, GetNewDLLFunctionsFn,
    GiveFnptrsToDllFn, INTERFACE_VERSION, NEW_DLL_FUNCTIONS, NEW_DLL_FUNCTIONS_VERSION,
    SV_PHYSICS_INTERFACE_VERSION, SV_SaveGameCommentFn, Server_GetBlendingInterfaceFn,
    Server_GetPhysicsInterfaceFn, edict_t, enginefuncs_t, entvars_t, globalvars_t,
    physics_interface_t, string_t,
};
use racc_server::diagnostics::logging;
use racc_server::diagnostics::panics::contain;

use crate::border::{MainThread, c_text, copy_slots};
use crate::edict::Edict;
use crate::game::GameFunctions;
use crate::loading::game_library::GameLibrary;
use crate::loading::version_cvar;
use crate::{engine, game, hooks, lifecycle};

/// What the engine would look up in the library that it loaded, which is us.
const LOOKUPS: enginefuncs_t = enginefuncs_t {
    pfnCreateNamedEntity: Some(create_named_entity),
    pfnFunctionFromName: Some(function_from_name),
    pfnNameForFunction: Some(name_for_function),
    ..enginefuncs_t::ZERO
};
const PATCHES: [&enginefuncs_t; 3] = [&hooks::ENGINE, &hooks::ENGINE_AFTER, &LOOKUPS];

static LIBRARY: Mutex<Option<GameLibrary>> = Mutex::new(None);
/// The engine's table while it carries our hooks, and null otherwise.
static PATCHED: MainThread<*mut enginefuncs_t> = MainThread::new(ptr::null_mut());
static FUNCTIONS: MainThread<DLL_FUNCTIONS> = MainThread::new(DLL_FUNCTIONS::ZERO);
static SHUTDOWN: MainThread<Option<unsafe extern "C" fn()>> = MainThread::new(None);
static PHYSICS: MainThread<physics_interface_t> = MainThread::new(physics_interface_t::ZERO);

/// The engine still reads the game's variables after `GameShutdown`, so the game goes when we do.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".fini_array")]
static ON_UNLOAD: unsafe extern "C" fn() = release_library;

pub fn is_running() -> bool {
    !PATCHED.get().is_null()
}

/// Without a game, `GetEntityAPI` fails later on, and the engine gives up in its own way.
///
/// # Safety
/// Both are the engine's, and it has been adopted.
pub unsafe fn start(table: *mut enginefuncs_t, globals: *mut globalvars_t) {
    let Some(settings) = lifecycle::start("the game library") else {
        return;
    };
    let Some(library) = load_game(settings.gamedll.as_deref()) else {
        return lifecycle::stop();
    };
    log::info!("the game is {}", library.path().display());
    *LIBRARY.lock() = Some(library);
    // Not sooner: Xash unloads a library that has no game without unlinking its variable.
    version_cvar::claim();
    logging::flush(engine::print);
    PATCHED.set(table);
    // SAFETY: every engine has the slots that we hook, and the export has this type.
    unsafe {
        lifecycle::add_command(table);
        for patch in PATCHES {
            copy_slots(patch, patch, table);
        }
        if let Some(give) = export::<GiveFnptrsToDllFn>(c"GiveFnptrsToDll") {
            give(table, globals);
        }
    }
}

/// A wrong setting should not keep the server down, so the mod's usual library is tried after it.
fn load_game(setting: Option<&Path>) -> Option<GameLibrary> {
    let folder = engine::game_folder();
    let named = game_file::named(&folder, setting).map(Ok);
    let usual = iter::once_with(|| game_file::usual(&folder, BinaryPlatform::OWN));
    named.into_iter().chain(usual).find_map(|path| {
        let loaded = path.and_then(GameLibrary::load);
        loaded
            .inspect_err(|error| log::error!("{error}. {}", game_file::ADVICE))
            .ok()
    })
}

/// Lets go of the last game, where the system kept this library in memory from one load to the next.
///
/// # Safety
/// The engine is done with that game.
pub unsafe fn unload() {
    if is_running() {
        lifecycle::stop();
    }
    PATCHED.set(ptr::null_mut());
    game::forget();
    drop(LIBRARY.lock().take());
}

/// # Safety
/// `F` is the type of the function.
unsafe fn export<F: Copy>(name: &CStr) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe { LIBRARY.lock().as_ref()?.function(name) }
}

/// The real game's export for a class.
pub fn class(name: &CStr) -> Option<EntityFn> {
    // SAFETY: the engine would take any export of this name to be such a function.
    unsafe { export(name) }
}

fn construct(name: &CStr, entity: Edict) -> bool {
    // SAFETY: an edict's variables.
    class(name)
        .map(|class| unsafe { class(entity.vars()) })
        .is_some()
}

/// What the engine would do with the real game: its class, else its `custom`, else no entity.
///
/// # Safety
/// `vars` are an entity's.
pub unsafe fn spawn(name: Option<&CStr>, vars: *mut entvars_t) {
    // SAFETY: the caller's promise.
    unsafe {
        let own = name.map_or_else(|| engine::with_string((*vars).classname, class), class);
        match own.or_else(|| class(c"custom")) {
            Some(class) => class(vars),
            None => (*vars).flags |= FL_KILLME,
        }
    }
}

/// # Safety
/// `table` is null or the engine's.
unsafe fn provide_functions(table: *mut DLL_FUNCTIONS) -> i32 {
    let (mut functions, mut version) = (DLL_FUNCTIONS::ZERO, INTERFACE_VERSION);
    // SAFETY: the exports have these types, and the table has one length everywhere.
    unsafe {
        let provided = export::<GetEntityAPI2Fn>(c"GetEntityAPI2")
            .is_some_and(|get| get(&mut functions, &mut version) != 0)
            || export::<GetEntityAPIFn>(c"GetEntityAPI")
                .is_some_and(|get| get(&mut functions, INTERFACE_VERSION) != 0);
        if !provided || table.is_null() {
            if is_running() {
                log::error!("the game does not offer interface {INTERFACE_VERSION}");
                shut_down();
            }
            return 0;
        }
        FUNCTIONS.set(functions);
        let direct = || FUNCTIONS.as_ptr().cast_const();
        game::adopt(GameFunctions {
            direct,
            public: direct,
            construct,
        });
        table.write(functions);
        copy_slots(&hooks::GAME, &hooks::GAME, table);
    }
    1
}

fn shut_down() {
    contain(lifecycle::stop);
    let table = PATCHED.replace(ptr::null_mut());
    for patch in PATCHES.into_iter().filter(|_| !table.is_null()) {
        // SAFETY: the slots that `start` wrote.
        unsafe { copy_slots(patch, &engine::TABLE.get(), table) };
    }
}

entries! {
    #[unsafe(no_mangle)]
    unsafe extern "C" fn GetEntityAPI(table: *mut DLL_FUNCTIONS, version: i32) -> i32 {
        // SAFETY: the engine's table.
        if version == INTERFACE_VERSION { unsafe { provide_functions(table) } } else { 0 }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn GetEntityAPI2(table: *mut DLL_FUNCTIONS, version: *mut i32) -> i32 {
        // SAFETY: the engine passes its table and its version, and learns ours.
        unsafe { GetEntityAPI(table, version.replace(INTERFACE_VERSION)) }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn GetNewDLLFunctions(table: *mut NEW_DLL_FUNCTIONS, version: *mut i32) -> i32 {
        // SAFETY: the export has this type, and every engine's table has the one slot that we touch.
        unsafe {
            let agreed = version.replace(NEW_DLL_FUNCTIONS_VERSION) == NEW_DLL_FUNCTIONS_VERSION;
            if !agreed || table.is_null() || !is_running() {
                return 0;
            }
            let provided = export::<GetNewDLLFunctionsFn>(c"GetNewDLLFunctions")
                .is_some_and(|get| get(table, version) != 0);
            version.write(NEW_DLL_FUNCTIONS_VERSION);
            let games = (&raw mut (*table).pfnGameShutdown).replace(Some(game_shutdown));
            SHUTDOWN.set(games.filter(|_| provided));
        }
        1
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn Server_GetBlendingInterface(
        version: i32, out: *mut *mut c_void, studio: *mut c_void, rotation: *mut c_void,
        bones: *mut c_void,
    ) -> i32 {
        // SAFETY: the export has this type, and gets the engine's own arguments.
        unsafe {
            export::<Server_GetBlendingInterfaceFn>(c"Server_GetBlendingInterface")
                .map_or(0, |get| get(version, out, studio, rotation, bones))
        }
    }

    /// Xash asks here for a class with no export, also as it restores a saved game.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn Server_GetPhysicsInterface(
        version: i32, engine: *mut c_void, table: *mut physics_interface_t,
    ) -> i32 {
        // SAFETY: the export has this type, and gets the engine's own arguments.
        unsafe {
            let provided = export::<Server_GetPhysicsInterfaceFn>(c"Server_GetPhysicsInterface")
                .is_some_and(|get| get(version, engine, table) != 0);
            // Metamod-FWGS, given a game that has this interface, loads no map unless it is complete.
            let unwelcome = !provided && engine::Cvar::find(c"metamod_version").is_some();
            if version != SV_PHYSICS_INTERFACE_VERSION || table.is_null() || unwelcome {
                return provided.into();
            }
            let ours = physics_interface_t { version, SV_CreateEntity: Some(create_entity) };
            let games = table.replace(ours);
            PHYSICS.set(if provided { games } else { physics_interface_t::ZERO });
        }
        1
    }

    /// Without the game's own title for a saved game, the engine's would be the map's name.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn SV_SaveGameComment(out: *mut c_char, room: i32) {
        // SAFETY: the export has this type, and the engine passes a buffer of that size.
        unsafe {
            if let Some(comment) = export::<SV_SaveGameCommentFn>(c"SV_SaveGameComment") {
                comment(out, room);
            } else if let Ok(room @ 1..) = usize::try_from(room) {
                let name = engine::map_name();
                let length = name.count_bytes().min(room - 1);
                out.copy_from_nonoverlapping(name.as_ptr(), length);
                out.add(length).write(0);
            }
        }
    }

    unsafe extern "C" fn game_shutdown() {
        if let Some(shutdown) = SHUTDOWN.take() {
            // SAFETY: the game's own function, called when the engine would have.
            unsafe { shutdown() };
        }
        shut_down();
    }

    unsafe extern "C" fn create_entity(entity: *mut edict_t, name: *const c_char) -> i32 {
        // SAFETY: the engine passes an edict and a string, which are passed on unchanged.
        unsafe {
            if Edict::new(entity).is_some_and(|entity| construct(c_text(name), entity)) {
                return 0;
            }
            PHYSICS.get().SV_CreateEntity.map_or(-1, |create| create(entity, name))
        }
    }

    /// GoldSrc has no fallback here, for a class that we do not export.
    unsafe extern "C" fn create_named_entity(name: string_t) -> *mut edict_t {
        // SAFETY: the engine gives null or a new edict, whose variables the game's export takes.
        unsafe {
            if let Some(class) = engine::with_string(name, class) {
                let entity = Edict::new(engine!(pfnCreateEntity()));
                return entity.map_or(ptr::null_mut(), |entity| {
                    entity.edit(|vars| vars.classname = name);
                    class(entity.vars());
                    entity.raw()
                });
            }
            // The engine may find an export of ours that the game lacks.
            let entity = engine!(pfnCreateNamedEntity(name));
            if !entity.is_null() && (*entity).v.flags & FL_KILLME != 0 {
                engine!(pfnRemoveEntity(entity));
                return ptr::null_mut();
            }
            entity
        }
    }

    unsafe extern "C" fn function_from_name(name: *const c_char) -> usize {
        // SAFETY: the game passes a string, which is passed on unchanged.
        unsafe {
            let own = LIBRARY.lock().as_ref().and_then(|game| game.address_of(c_text(name)));
            own.unwrap_or_else(|| engine!(pfnFunctionFromName(name)))
        }
    }

    /// The name is the engine's own, so that a game saved with us loads without us. A Linux engine
    /// finds it in any library. A Windows one would search us alone, and complain of each miss.
    unsafe extern "C" fn name_for_function(address: usize) -> *const c_char {
        // SAFETY: the game's own argument.
        let by_engine = || Some(unsafe { engine!(pfnNameForFunction(address)) }).filter(|it| !it.is_null());
        let by_exports = || Some(LIBRARY.lock().as_ref()?.name_of(address)?.as_ptr());
        let name = if cfg!(windows) { by_exports().or_else(by_engine) } else { by_engine().or_else(by_exports) };
        name.unwrap_or(ptr::null())
    }
}

entries! {
    unsafe extern "C" fn release_library() {
        drop(LIBRARY.try_lock().and_then(|mut library| library.take()));
    }
}

/// Windows' counterpart of `ON_UNLOAD`. A game left loaded would meet a restarted engine with the
/// message numbers of the last one.
#[cfg(windows)]
#[unsafe(no_mangle)]
extern "system" fn DllMain(_library: usize, reason: u32, is_exiting: usize) -> i32 {
    const PROCESS_DETACH: u32 = 0;
    if reason == PROCESS_DETACH && is_exiting == 0 {
        // SAFETY: the engine has let go of us, and so of the game.
        unsafe { release_library() };
    }
    1
}

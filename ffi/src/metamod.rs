//! Metamod's interface to its plugins.

use core::ffi::{CStr, c_char, c_void};

use crate::{
    DLL_FUNCTIONS, GetEntityAPI2Fn, GetEntityAPIFn, GetNewDLLFunctionsFn, NEW_DLL_FUNCTIONS,
    edict_t, enginefuncs_t, entvars_t, qboolean,
};

pub const META_INTERFACE_VERSION: &CStr = c"5:13";
pub const ENGINE_INTERFACE_VERSION: i32 = 138;

// What a hook did.
pub const MRES_UNSET: i32 = 0;
pub const MRES_IGNORED: i32 = 1;
pub const MRES_HANDLED: i32 = 2;
pub const MRES_OVERRIDE: i32 = 3;
pub const MRES_SUPERCEDE: i32 = 4;

// When a plugin may be loaded or unloaded.
pub const PT_NEVER: i32 = 0;
pub const PT_STARTUP: i32 = 1;
pub const PT_CHANGELEVEL: i32 = 2;
pub const PT_ANYTIME: i32 = 3;
pub const PT_ANYPAUSE: i32 = 4;

// Why it is being unloaded.
pub const PNL_NULL: i32 = 0;
pub const PNL_INI_DELETED: i32 = 1;
pub const PNL_FILE_NEWER: i32 = 2;
pub const PNL_COMMAND: i32 = 3;
pub const PNL_CMD_FORCED: i32 = 4;
pub const PNL_DELAYED: i32 = 5;
pub const PNL_PLUGIN: i32 = 6;
pub const PNL_PLG_FORCED: i32 = 7;
pub const PNL_RELOAD: i32 = 8;

// What `pfnGetGameInfo` can tell.
pub const GINFO_NAME: i32 = 0;
pub const GINFO_DESC: i32 = 1;
pub const GINFO_GAMEDIR: i32 = 2;
pub const GINFO_DLL_FULLPATH: i32 = 3;
pub const GINFO_DLL_FILENAME: i32 = 4;
pub const GINFO_REALDLL_FULLPATH: i32 = 5;

pub type plid_t = *const plugin_info_t;
pub type GetEngineFunctionsFn =
    unsafe extern "C" fn(table: *mut enginefuncs_t, version: *mut i32) -> i32;
pub type Meta_InitFn = unsafe extern "C" fn();
pub type Meta_QueryFn = unsafe extern "C" fn(
    version: *const c_char,
    info: *mut plid_t,
    utilities: *const mutil_funcs_t,
) -> i32;
pub type Meta_AttachFn = unsafe extern "C" fn(
    now: i32,
    getters: *mut META_FUNCTIONS,
    globals: *mut meta_globals_t,
    game: *mut gamedll_funcs_t,
) -> i32;
pub type Meta_DetachFn = unsafe extern "C" fn(now: i32, reason: i32) -> i32;

records! {
    struct plugin_info_t {
        ifvers: *const c_char,
        name: *const c_char,
        version: *const c_char,
        date: *const c_char,
        author: *const c_char,
        url: *const c_char,
        logtag: *const c_char,
        loadable: i32,
        unloadable: i32,
    }

    struct meta_globals_t {
        mres: i32,
        prev_mres: i32,
        status: i32,
        orig_ret: *mut c_void,
        override_ret: *mut c_void,
    }

    /// The game's own tables. No plugin sees a call made through them.
    struct gamedll_funcs_t {
        dllapi_table: *mut DLL_FUNCTIONS,
        newapi_table: *mut NEW_DLL_FUNCTIONS,
    }

    /// How Metamod asks for a plugin's hooks.
    struct META_FUNCTIONS {
        pfnGetEntityAPI: Option<GetEntityAPIFn>,
        pfnGetEntityAPI_Post: Option<GetEntityAPIFn>,
        pfnGetEntityAPI2: Option<GetEntityAPI2Fn>,
        pfnGetEntityAPI2_Post: Option<GetEntityAPI2Fn>,
        pfnGetNewDLLFunctions: Option<GetNewDLLFunctionsFn>,
        pfnGetNewDLLFunctions_Post: Option<GetNewDLLFunctionsFn>,
        pfnGetEngineFunctions: Option<GetEngineFunctionsFn>,
        pfnGetEngineFunctions_Post: Option<GetEngineFunctionsFn>,
    }

    struct hudtextparms_t {
        x: f32,
        y: f32,
        effect: i32,
        r1: u8,
        g1: u8,
        b1: u8,
        a1: u8,
        r2: u8,
        g2: u8,
        b2: u8,
        a2: u8,
        fadeinTime: f32,
        fadeoutTime: f32,
        holdTime: f32,
        fxTime: f32,
        channel: i32,
    }
}

table! {
    /// Metamod's services.
    struct mutil_funcs_t {
        pfnLogConsole(plugin: plid_t, format: *const c_char, ...);
        pfnLogMessage(plugin: plid_t, format: *const c_char, ...);
        pfnLogError(plugin: plid_t, format: *const c_char, ...);
        pfnLogDeveloper(plugin: plid_t, format: *const c_char, ...);
        pfnCenterSay(plugin: plid_t, format: *const c_char, ...);
        pfnCenterSayParms(plugin: plid_t, style: hudtextparms_t, format: *const c_char, ...);
        pfnCenterSayVarargs(
            plugin: plid_t, style: hudtextparms_t, format: *const c_char, list: *mut c_void,
        );
        pfnCallGameEntity(plugin: plid_t, class: *const c_char, vars: *mut entvars_t) -> qboolean;
        pfnGetUserMsgID(plugin: plid_t, name: *const c_char, size: *mut i32) -> i32;
        pfnGetUserMsgName(plugin: plid_t, id: i32, size: *mut i32) -> *const c_char;
        pfnGetPluginPath(plugin: plid_t) -> *const c_char;
        pfnGetGameInfo(plugin: plid_t, what: i32) -> *const c_char;
        pfnLoadPlugin(
            plugin: plid_t, line: *const c_char, now: i32, handle: *mut *mut c_void,
        ) -> i32;
        pfnUnloadPlugin(plugin: plid_t, line: *const c_char, now: i32, reason: i32) -> i32;
        pfnUnloadPluginByHandle(plugin: plid_t, handle: *mut c_void, now: i32, reason: i32) -> i32;
        pfnIsQueryingClientCvar(plugin: plid_t, player: *const edict_t) -> *const c_char;
        pfnMakeRequestID(plugin: plid_t) -> i32;
        /// The tables through which calls reach every plugin. Any of the three may be null.
        pfnGetHookTables(
            plugin: plid_t, engine: *mut *mut enginefuncs_t, game: *mut *mut DLL_FUNCTIONS,
            new_game: *mut *mut NEW_DLL_FUNCTIONS,
        );
    }
}

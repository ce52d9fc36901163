//! A game library's functions and exports.

use core::ffi::{c_char, c_void};

use crate::{
    KeyValueData, clientdata_t, edict_t, enginefuncs_t, entvars_t, globalvars_t, playermove_t,
    qboolean, usercmd_t, vec3_t, weapon_data_t,
};

pub const INTERFACE_VERSION: i32 = 140;
pub const NEW_DLL_FUNCTIONS_VERSION: i32 = 1;
pub const SV_BLENDING_INTERFACE_VERSION: i32 = 1;
pub const SV_PHYSICS_INTERFACE_VERSION: i32 = 6;

/// The one function that is stdcall on 32-bit Windows.
pub type GiveFnptrsToDllFn =
    unsafe extern "system" fn(engine: *mut enginefuncs_t, globals: *mut globalvars_t);
pub type GetEntityAPIFn = unsafe extern "C" fn(table: *mut DLL_FUNCTIONS, version: i32) -> i32;
pub type GetEntityAPI2Fn =
    unsafe extern "C" fn(table: *mut DLL_FUNCTIONS, version: *mut i32) -> i32;
pub type GetNewDLLFunctionsFn =
    unsafe extern "C" fn(table: *mut NEW_DLL_FUNCTIONS, version: *mut i32) -> i32;
pub type Server_GetBlendingInterfaceFn = unsafe extern "C" fn(
    version: i32,
    out: *mut *mut c_void,
    studio: *mut c_void,
    rotation: *mut c_void,
    bones: *mut c_void,
) -> i32;
pub type Server_GetPhysicsInterfaceFn =
    unsafe extern "C" fn(version: i32, engine: *mut c_void, table: *mut physics_interface_t) -> i32;
pub type SV_SaveGameCommentFn = unsafe extern "C" fn(out: *mut c_char, room: i32);
/// The export named after an entity class, which gives an entity its private data.
pub type EntityFn = unsafe extern "C" fn(vars: *mut entvars_t);

records! {
    /// The head of Xash's physics interface. More slots follow.
    struct physics_interface_t {
        version: i32,
        /// Returns -1 for an unknown class.
        SV_CreateEntity: slot!((entity: *mut edict_t, class: *const c_char) -> i32),
    }
}

table! {
    /// What the engine calls in the game.
    struct DLL_FUNCTIONS {
        pfnGameInit();
        pfnSpawn(entity: *mut edict_t) -> i32;
        pfnThink(entity: *mut edict_t);
        pfnUse(used: *mut edict_t, user: *mut edict_t);
        pfnTouch(touched: *mut edict_t, other: *mut edict_t);
        pfnBlocked(blocked: *mut edict_t, other: *mut edict_t);
        pfnKeyValue(entity: *mut edict_t, pair: *mut KeyValueData);
        pfnSave(entity: *mut edict_t, save: *mut c_void);
        pfnRestore(entity: *mut edict_t, save: *mut c_void, global: i32) -> i32;
        pfnSetAbsBox(entity: *mut edict_t);
        pfnSaveWriteFields(
            save: *mut c_void, name: *const c_char, base: *mut c_void, fields: *mut c_void,
            count: i32,
        );
        pfnSaveReadFields(
            save: *mut c_void, name: *const c_char, base: *mut c_void, fields: *mut c_void,
            count: i32,
        );
        pfnSaveGlobalState(save: *mut c_void);
        pfnRestoreGlobalState(save: *mut c_void);
        pfnResetGlobalState();
        /// `refusal` has room for 128 bytes.
        pfnClientConnect(
            player: *mut edict_t, name: *const c_char, address: *const c_char, refusal: *mut c_char,
        ) -> qboolean;
        pfnClientDisconnect(player: *mut edict_t);
        pfnClientKill(player: *mut edict_t);
        pfnClientPutInServer(player: *mut edict_t);
        pfnClientCommand(player: *mut edict_t);
        pfnClientUserInfoChanged(player: *mut edict_t, info: *mut c_char);
        pfnServerActivate(edicts: *mut edict_t, count: i32, max_clients: i32);
        pfnServerDeactivate();
        pfnPlayerPreThink(player: *mut edict_t);
        pfnPlayerPostThink(player: *mut edict_t);
        pfnStartFrame();
        pfnParmsNewLevel();
        pfnParmsChangeLevel();
        pfnGetGameDescription() -> *const c_char;
        pfnPlayerCustomization(player: *mut edict_t, custom: *mut c_void);
        pfnSpectatorConnect(spectator: *mut edict_t);
        pfnSpectatorDisconnect(spectator: *mut edict_t);
        pfnSpectatorThink(spectator: *mut edict_t);
        pfnSys_Error(text: *const c_char);
        pfnPM_Move(movement: *mut playermove_t, server: qboolean);
        pfnPM_Init(movement: *mut playermove_t);
        pfnPM_FindTextureType(texture: *const c_char) -> c_char;
        pfnSetupVisibility(
            camera: *mut edict_t, player: *mut edict_t, pvs: *mut *mut u8, pas: *mut *mut u8,
        );
        pfnUpdateClientData(player: *const edict_t, weapons: i32, out: *mut clientdata_t);
        pfnAddToFullPack(
            state: *mut c_void, index: i32, entity: *mut edict_t, host: *mut edict_t,
            host_flags: i32, player: i32, set: *mut u8,
        ) -> i32;
        pfnCreateBaseline(
            player: i32, index: i32, baseline: *mut c_void, entity: *mut edict_t, player_model: i32,
            mins: *const vec3_t, maxs: *const vec3_t,
        );
        pfnRegisterEncoders();
        pfnGetWeaponData(player: *mut edict_t, out: *mut weapon_data_t) -> i32;
        pfnCmdStart(player: *const edict_t, command: *const usercmd_t, seed: u32);
        pfnCmdEnd(player: *const edict_t);
        pfnConnectionlessPacket(
            from: *const c_void, text: *const c_char, reply: *mut c_char, room: *mut i32,
        ) -> i32;
        pfnGetHullBounds(hull: i32, mins: *mut vec3_t, maxs: *mut vec3_t) -> i32;
        pfnCreateInstancedBaselines();
        pfnInconsistentFile(
            player: *const edict_t, path: *const c_char, message: *mut c_char,
        ) -> i32;
        pfnAllowLagCompensation() -> i32;
    }
}

table! {
    /// An engine's own table may have only the first three slots.
    struct NEW_DLL_FUNCTIONS {
        pfnOnFreeEntPrivateData(entity: *mut edict_t);
        pfnGameShutdown();
        pfnShouldCollide(touched: *mut edict_t, other: *mut edict_t) -> i32;
        pfnCvarValue(player: *const edict_t, value: *const c_char);
        pfnCvarValue2(
            player: *const edict_t, request: i32, name: *const c_char, value: *const c_char,
        );
    }
}

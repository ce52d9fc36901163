//! What the engine finds in the library, and the table through which it calls the game.
//!
//! Like the stock game, it exports no `GetNewDLLFunctions`. A panic aborts the process.

use std::ffi::{c_char, c_void};
use std::rc::Rc;

use racc_ffi::{
    DLL_FUNCTIONS, INTERFACE_VERSION, KeyValueData, edict_t, enginefuncs_t, entvars_t,
    globalvars_t, usercmd_t, vec3_t,
};

use super::entity::Ent;
use super::{LINK, engine, owned};
use crate::class::{self, GameClass};
use crate::player::{self, Player};
use crate::{movement, rules, world};

#[unsafe(no_mangle)]
unsafe extern "system" fn GiveFnptrsToDll(table: *mut enginefuncs_t, globals: *mut globalvars_t) {
    // SAFETY: every engine's table has the slots that are copied.
    unsafe { LINK.adopt(table, globals) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn GetEntityAPI(table: *mut DLL_FUNCTIONS, version: i32) -> i32 {
    if table.is_null() || version != INTERFACE_VERSION {
        return 0;
    }
    // SAFETY: the table is the caller's, and has the same length everywhere.
    unsafe { table.write(functions()) };
    1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn GetEntityAPI2(table: *mut DLL_FUNCTIONS, version: *mut i32) -> i32 {
    // SAFETY: the caller passes its version, and learns ours.
    unsafe { GetEntityAPI(table, version.replace(INTERFACE_VERSION)) }
}

/// The body of a class's export. As in the real game, private data that is there already is kept.
///
/// # Safety
/// `vars` belong to one of the engine's edicts.
pub unsafe fn construct(vars: *mut entvars_t, make: fn() -> Rc<dyn GameClass>) {
    // SAFETY: the caller's promise. The world is the first edict, and the first to be made.
    let ent = unsafe {
        let edict = (*vars).pContainingEntity;
        LINK.edicts.set(call!(pfnPEntityOfEntOffset(0)));
        if edict == LINK.edicts.get() && (*edict).pvPrivateData.is_null() {
            engine::forget_strings();
            class::forget_all();
        }
        ent(edict)
    };
    if !ent.has_private_data() {
        ent.attach(make());
    }
}

/// # Safety
/// `edict` is one of the engine's.
unsafe fn ent(edict: *const edict_t) -> Ent {
    // SAFETY: the caller's promise.
    unsafe { Ent::from_edict(edict) }.expect("the engine passed a null edict")
}

/// A slot whose arguments are all edicts, which its body gets as handles.
macro_rules! on_entities {
    (|$($name:ident),*| $(-> $result:ty)? $body:block) => {{
        unsafe extern "C" fn slot($($name: *mut edict_t),*) $(-> $result)? {
            $(
                // SAFETY: the engine passes its own edicts.
                let $name = unsafe { ent($name) };
            )*
            $body
        }
        Some(slot)
    }};
}

/// A slot that does nothing for a client who is not in the game.
macro_rules! on_player {
    ($action:path) => {
        on_entities!(|me| {
            if let Some(player) = me.player() {
                $action(&player);
            }
        })
    };
}

/// A slot that the game fills without needing its arguments.
macro_rules! fixed {
    (($($argument:ty),*) $(-> $result:ty)? $body:block) => {{
        extern "C" fn slot($(_: $argument),*) $(-> $result)? $body
        Some(slot as _)
    }};
}

fn functions() -> DLL_FUNCTIONS {
    type Edict = *mut edict_t;
    type Opaque = *mut c_void;
    type Text = *const c_char;

    DLL_FUNCTIONS {
        pfnGameInit: fixed!(() { world::start_game() }),
        pfnSpawn: on_entities!(|me| -> i32 {
            me.spawn();
            if me.exists() { 0 } else { -1 }
        }),
        pfnThink: on_entities!(|me| { me.think() }),
        pfnUse: fixed!((Edict, Edict) {}),
        pfnTouch: on_entities!(|me, other| { me.touch(other) }),
        pfnBlocked: on_entities!(|me, other| {
            if let Some(class) = me.class() {
                class.blocked(me, other);
            }
        }),
        pfnKeyValue: Some(key_value),
        pfnSetAbsBox: Some(set_abs_box),
        pfnServerActivate: fixed!((Edict, i32, i32) { world::activate() }),
        pfnServerDeactivate: fixed!(() {}),
        pfnStartFrame: fixed!(() { rules::start_frame() }),
        pfnClientConnect: fixed!((Edict, Text, Text, *mut c_char) -> i32 { 1 }),
        pfnClientPutInServer: on_entities!(|me| { player::put_in_server(me) }),
        pfnClientDisconnect: on_player!(Player::leave),
        pfnClientKill: on_player!(Player::commit_suicide),
        pfnClientCommand: on_player!(Player::obey_console),
        pfnClientUserInfoChanged: Some(user_info_changed),
        pfnCmdStart: Some(command_start),
        pfnPlayerPreThink: on_player!(Player::before_move),
        pfnPlayerPostThink: on_player!(Player::after_move),
        pfnGetGameDescription: fixed!(() -> Text { c"Half-Life".as_ptr() }),
        pfnGetHullBounds: Some(hull_bounds),
        pfnPM_Init: Some(movement::pm_init),
        pfnPM_Move: Some(movement::pm_move),
        pfnPM_FindTextureType: Some(movement::pm_find_texture_type),

        // Saved games, spectators and the network are left out, but no slot is null.
        pfnSave: fixed!((Edict, Opaque) {}),
        pfnRestore: fixed!((Edict, Opaque, i32) -> i32 { 0 }),
        pfnSaveWriteFields: fixed!((Opaque, Text, Opaque, Opaque, i32) {}),
        pfnSaveReadFields: fixed!((Opaque, Text, Opaque, Opaque, i32) {}),
        pfnSaveGlobalState: fixed!((Opaque) {}),
        pfnRestoreGlobalState: fixed!((Opaque) {}),
        pfnResetGlobalState: fixed!(() {}),
        pfnParmsNewLevel: fixed!(() {}),
        pfnParmsChangeLevel: fixed!(() {}),
        pfnPlayerCustomization: fixed!((Edict, Opaque) {}),
        pfnSpectatorConnect: fixed!((Edict) {}),
        pfnSpectatorDisconnect: fixed!((Edict) {}),
        pfnSpectatorThink: fixed!((Edict) {}),
        pfnSys_Error: fixed!((Text) {}),
        pfnSetupVisibility: fixed!((Edict, Edict, *mut *mut u8, *mut *mut u8) {}),
        pfnUpdateClientData: fixed!((*const edict_t, i32, *mut racc_ffi::clientdata_t) {}),
        pfnAddToFullPack: fixed!((Opaque, i32, Edict, Edict, i32, i32, *mut u8) -> i32 { 0 }),
        pfnCreateBaseline: fixed!((i32, i32, Opaque, Edict, i32, *const vec3_t, *const vec3_t) {}),
        pfnRegisterEncoders: fixed!(() {}),
        pfnGetWeaponData: fixed!((Edict, *mut racc_ffi::weapon_data_t) -> i32 { 1 }),
        pfnCmdEnd: fixed!((*const edict_t) {}),
        pfnConnectionlessPacket: fixed!((*const c_void, Text, *mut c_char, *mut i32) -> i32 { 0 }),
        pfnCreateInstancedBaselines: fixed!(() {}),
        pfnInconsistentFile: fixed!((*const edict_t, Text, *mut c_char) -> i32 { 0 }),
        pfnAllowLagCompensation: fixed!(() -> i32 { 1 }),
    }
}

/// The first key of a map, and the first box, come before any class's export has been called.
///
/// # Safety
/// `edict` is one of the engine's.
unsafe fn early_ent(edict: *const edict_t) -> Ent {
    // SAFETY: the caller's promise; offset 0 is the head of the array.
    unsafe {
        if (*edict).pvPrivateData.is_null() {
            LINK.edicts.set(call!(pfnPEntityOfEntOffset(0)));
        }
        ent(edict)
    }
}

unsafe extern "C" fn key_value(edict: *mut edict_t, pair: *mut KeyValueData) {
    // SAFETY: the engine passes one of its edicts, and a record with terminated strings.
    unsafe {
        let me = early_ent(edict);
        if me.is_world() && !me.has_private_data() {
            engine::forget_strings();
        }
        (*pair).fHandled = me
            .key_value(&owned((*pair).szKeyName), &owned((*pair).szValue))
            .into();
    }
}

unsafe extern "C" fn set_abs_box(edict: *mut edict_t) {
    // SAFETY: the engine passes one of its edicts.
    unsafe { early_ent(edict) }.update_box();
}

unsafe extern "C" fn user_info_changed(edict: *mut edict_t, _info: *mut c_char) {
    // SAFETY: the engine passes one of its edicts.
    if let Some(player) = unsafe { ent(edict) }.player() {
        player.adopt_user_info();
    }
}

unsafe extern "C" fn command_start(edict: *const edict_t, _command: *const usercmd_t, seed: u32) {
    // SAFETY: the engine passes one of its edicts.
    if let Some(player) = unsafe { ent(edict) }.player() {
        player.seed.set(seed);
    }
}

unsafe extern "C" fn hull_bounds(hull: i32, mins: *mut vec3_t, maxs: *mut vec3_t) -> i32 {
    let half: vec3_t = match hull {
        0 => [16.0, 16.0, 36.0],
        1 => [16.0, 16.0, 18.0],
        2 => [0.0; 3],
        _ => return 0,
    };
    // SAFETY: the engine passes room for two vectors.
    unsafe {
        mins.write(half.map(|extent| -extent));
        maxs.write(half);
    }
    1
}

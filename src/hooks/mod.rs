//! The hooks. The same functions serve the proxy, where they pass the call on themselves, and
//! Metamod, which does that for them.

mod hearing;
mod plugin_memory;
pub mod plugins;
pub mod spread;

use std::ffi::c_char;

use glam::Vec3;
use racc_admin::Drill;
use racc_ffi::{
    DLL_FUNCTIONS, FL_FROZEN, KeyValueData, MRES_IGNORED, MRES_SUPERCEDE, MSG_ONE,
    MSG_ONE_UNRELIABLE, edict_t, enginefuncs_t, playermove_t, qboolean, usercmd_t, vec3_t,
};
use racc_games::messages::MessageField;
use racc_games::{Event, Slot};
use racc_server::diagnostics::drill;
use racc_server::diagnostics::panics::contain;
use racc_server::engine::short_text;

use crate::border::c_text;
use crate::edict::Edict;
use crate::fake_clients::typing;
use crate::game::game;
use crate::live::atlas_entities::report_death;
use crate::loading::{metamod, proxy};
use crate::{engine, inbox, lifecycle, slots};
use hearing::HookedSound;

pub const ENGINE: enginefuncs_t = enginefuncs_t {
    pfnEmitSound: Some(emit_sound),
    pfnEmitAmbientSound: Some(emit_ambient_sound),
    pfnPlaybackEvent: Some(playback_event),
    pfnMessageBegin: Some(message_begin),
    pfnMessageEnd: Some(message_end),
    pfnWriteByte: Some(write_byte),
    pfnWriteChar: Some(write_char),
    pfnWriteShort: Some(write_short),
    pfnWriteLong: Some(write_long),
    pfnWriteEntity: Some(write_entity),
    pfnWriteAngle: Some(write_angle),
    pfnWriteCoord: Some(write_coord),
    pfnWriteString: Some(write_string),
    pfnCmd_Args: Some(cmd_args),
    pfnCmd_Argv: Some(cmd_argv),
    pfnCmd_Argc: Some(cmd_argc),
    ..enginefuncs_t::ZERO
};

/// These need the engine's answer, so Metamod must run them after the call.
pub const ENGINE_AFTER: enginefuncs_t = enginefuncs_t {
    pfnRegUserMsg: Some(reg_user_msg),
    pfnPrecacheEvent: Some(precache_event),
    pfnPrecacheModel: Some(precache_model),
    ..enginefuncs_t::ZERO
};

pub const GAME: DLL_FUNCTIONS = DLL_FUNCTIONS {
    pfnKeyValue: Some(key_value),
    pfnServerActivate: Some(server_activate),
    pfnServerDeactivate: Some(server_deactivate),
    pfnStartFrame: Some(start_frame),
    pfnClientConnect: Some(client_connect),
    pfnClientPutInServer: Some(client_put_in_server),
    pfnClientDisconnect: Some(client_disconnect),
    pfnClientCommand: Some(client_command),
    pfnCmdStart: Some(cmd_start),
    pfnPM_Move: Some(pm_move),
    ..DLL_FUNCTIONS::ZERO
};

/// Only Metamod needs these: the proxy's hook is still running when the game returns.
pub const GAME_AFTER: DLL_FUNCTIONS = DLL_FUNCTIONS {
    pfnPM_Move: Some(pm_move_after),
    ..DLL_FUNCTIONS::ZERO
};

/// Ends a hook that changes nothing.
fn pass_on<R: Default>(call: impl FnOnce() -> R) -> R {
    if metamod::report(MRES_IGNORED) {
        R::default()
    } else {
        call()
    }
}

/// Ends a hook that gives `own` answer in the engine's place, if it has one.
fn answer<R: Default>(own: Option<R>, call: impl FnOnce() -> R) -> R {
    match own {
        Some(own) => {
            metamod::report(MRES_SUPERCEDE);
            own
        }
        None => pass_on(call),
    }
}

/// A plugin that filters chat may have put its own words in place of a bot's.
fn unless_replaced<R>(words: Option<R>) -> Option<R> {
    words.filter(|_| !metamod::is_superseded())
}

/// Hooks that look at the arguments first. Whatever becomes of the body, the call goes on.
macro_rules! watch {
    ($(
        fn $name:ident($($argument:ident: $kind:ty),* $(,)?) for $callee:ident!($($slot:tt)*)
        $body:block
    )*) => {
        entries! {$(
            unsafe extern "C" fn $name($($argument: $kind),*) {
                contain(|| $body);
                watch!(@pass $callee [$($slot)*] $($argument)*);
            }
        )*}
    };
    (@pass $callee:ident [$($slot:tt)*] $($argument:ident)*) => {
        // SAFETY: the caller's own arguments, passed on unchanged.
        pass_on(|| unsafe { $callee!($($slot)*($($argument),*)) })
    };
}

/// # Safety
/// `at` is null or a vector.
unsafe fn point(at: *const vec3_t) -> Option<Vec3> {
    // SAFETY: the caller's promise.
    unsafe { at.as_ref() }.map(|&at| at.into())
}

/// Tells the pause detector of a command that the engine is about to run.
fn note_command(slot: Slot, msec: u8) {
    // The commands of a frozen player are emptied too.
    let is_free = || slots::human(slot).is_some_and(|it| it.read(|it| it.v.flags & FL_FROZEN == 0));
    match msec {
        0 if is_free() => inbox::lock().pause.note_empty_command(slot, engine::time()),
        1.. if slots::table().is_human(slot) => inbox::lock().pause.reset(),
        _ => {}
    }
}

fn write(field: MessageField) {
    inbox::lock().messages.write(|| field);
}

watch! {
    fn emit_sound(
        entity: *mut edict_t, channel: i32, name: *const c_char, volume: f32, attenuation: f32,
        flags: i32, pitch: i32,
    ) for engine!(pfnEmitSound) {
        // SAFETY: the game passes an edict and a string.
        let (entity, name) = unsafe { (Edict::new(entity), c_text(name)) };
        hearing::entity_sound(entity, None, HookedSound { name, volume, attenuation, flags });
    }

    fn emit_ambient_sound(
        entity: *mut edict_t, at: *const vec3_t, name: *const c_char, volume: f32,
        attenuation: f32, flags: i32, pitch: i32,
    ) for engine!(pfnEmitAmbientSound) {
        // SAFETY: the game passes an edict, a vector and a string.
        let (entity, at, name) = unsafe { (Edict::new(entity), point(at), c_text(name)) };
        hearing::entity_sound(entity, at, HookedSound { name, volume, attenuation, flags });
    }

    fn playback_event(
        flags: i32, invoker: *const edict_t, index: u16, delay: f32, at: *const vec3_t,
        angles: *const vec3_t, f1: f32, f2: f32, i1: i32, i2: i32, b1: i32, b2: i32,
    ) for engine!(pfnPlaybackEvent) {
        // SAFETY: the game passes an edict and a vector.
        unsafe { hearing::weapon_event(Edict::new(invoker), index, point(at)) };
    }

    fn message_begin(
        destination: i32, id: i32, at: *const vec3_t, player: *mut edict_t,
    ) for engine!(pfnMessageBegin) {
        // SAFETY: the game passes an edict.
        let slot = unsafe { Edict::new(player) }
            .filter(|_| matches!(destination, MSG_ONE | MSG_ONE_UNRELIABLE))
            .and_then(Edict::slot);
        let mut inbox = inbox::lock();
        inbox.note_menu(id, slot);
        inbox.messages.begin(id, slot.filter(|&slot| slots::table().is_ours(slot)));
    }

    fn message_end() for engine!(pfnMessageEnd) {
        let mut inbox = inbox::lock();
        drill::panic_if_ordered(Drill::Hook);
        // A plugin that holds back the teams sends its own.
        let stands = |event: &Event| !(event.tells_of_teams() && metamod::is_superseded());
        if let Some(event) = inbox.messages.end().filter(stands) {
            if let Event::Death { killer, victim } = event
                && let Some(death) = report_death(killer, victim, inbox.messages.last_text())
            {
                inbox.atlas.death(death);
            }
            inbox.push(event);
        }
    }

    fn write_byte(value: i32) for engine!(pfnWriteByte) { write(MessageField::Int(value)) }
    fn write_char(value: i32) for engine!(pfnWriteChar) { write(MessageField::Int(value)) }
    fn write_short(value: i32) for engine!(pfnWriteShort) { write(MessageField::Int(value)) }
    fn write_long(value: i32) for engine!(pfnWriteLong) { write(MessageField::Int(value)) }
    fn write_entity(value: i32) for engine!(pfnWriteEntity) { write(MessageField::Int(value)) }
    fn write_angle(value: f32) for engine!(pfnWriteAngle) { write(MessageField::Float(value)) }
    fn write_coord(value: f32) for engine!(pfnWriteCoord) { write(MessageField::Float(value)) }

    fn write_string(value: *const c_char) for engine!(pfnWriteString) {
        // SAFETY: the game passes a string.
        inbox::lock().messages.write(|| MessageField::Text(short_text(unsafe { c_text(value) })));
    }

    fn server_activate(
        edicts: *mut edict_t, count: i32, max_clients: i32,
    ) for game!(direct.pfnServerActivate) {
        lifecycle::map_loaded();
    }

    fn server_deactivate() for game!(direct.pfnServerDeactivate) {
        lifecycle::map_ended();
    }

    fn start_frame() for game!(direct.pfnStartFrame) {
        lifecycle::frame();
    }

    fn client_put_in_server(player: *mut edict_t) for game!(direct.pfnClientPutInServer) {
        // SAFETY: the engine passes an edict.
        unsafe { Edict::new(player) }.map(slots::entered)
    }

    fn client_disconnect(player: *mut edict_t) for game!(direct.pfnClientDisconnect) {
        // SAFETY: the engine passes an edict.
        unsafe { Edict::new(player) }.map(slots::left)
    }
}

entries! {
    unsafe extern "C" fn key_value(entity: *mut edict_t, pair: *mut KeyValueData) {
        // SAFETY: the engine passes a record of strings, which is passed on unchanged.
        unsafe {
            if let Some(&KeyValueData { szClassName, szKeyName, szValue, .. }) = pair.as_ref() {
                let (class, key, value) = (c_text(szClassName), c_text(szKeyName), c_text(szValue));
                if (class, key) != (c"custom", c"customclass") {
                    let opens = szClassName.is_null() && key == c"classname";
                    contain(|| inbox::lock().key_value(opens, key, value));
                } else if proxy::class(value).is_some() {
                    // The engine adds this key after our `custom`, but the game made its own class.
                    return;
                }
            }
            pass_on(|| game!(direct.pfnKeyValue(entity, pair)));
        }
    }

    unsafe extern "C" fn client_connect(
        player: *mut edict_t, name: *const c_char, address: *const c_char, refusal: *mut c_char,
    ) -> qboolean {
        // SAFETY: the engine passes an edict and strings, which are passed on unchanged.
        unsafe {
            if let Some(slot) = Edict::new(player).and_then(Edict::slot) {
                contain(|| slots::connecting(slot, c_text(address)));
            }
            pass_on(|| game!(direct.pfnClientConnect(player, name, address, refusal)))
        }
    }

    unsafe extern "C" fn client_command(player: *mut edict_t) {
        // SAFETY: the engine passes an edict, which is passed on unchanged.
        unsafe {
            let slot = Edict::new(player).and_then(Edict::slot);
            let taken = slot.and_then(|slot| contain(|| lifecycle::client_command(slot)));
            answer((taken == Some(true)).then_some(()), || game!(direct.pfnClientCommand(player)));
        }
    }

    unsafe extern "C" fn cmd_start(player: *const edict_t, command: *const usercmd_t, seed: u32) {
        // SAFETY: the engine passes an edict and a command, which are passed on unchanged.
        unsafe {
            let slot = Edict::new(player).and_then(Edict::slot);
            if let Some((slot, command)) = slot.zip(command.as_ref()) {
                contain(|| note_command(slot, command.msec));
            }
            let start = |seed| game!(direct.pfnCmdStart(player, command, seed));
            let needs_seed = seed == 0 && slot.is_some_and(|it| slots::table().is_ours(it)) && !metamod::is_superseded();
            answer(needs_seed.then(|| start(spread::next_seed())), || start(seed));
        }
    }

    unsafe extern "C" fn pm_move(movement: *mut playermove_t, server: qboolean) {
        // SAFETY: the engine's own arguments, passed on unchanged.
        unsafe {
            contain(|| hearing::begin_move(movement));
            pass_on(|| {
                game!(direct.pfnPM_Move(movement, server));
                hearing::end_move();
            });
        }
    }

    unsafe extern "C" fn pm_move_after(_movement: *mut playermove_t, _server: qboolean) {
        hearing::end_move();
        metamod::report(MRES_IGNORED);
    }

    unsafe extern "C" fn reg_user_msg(name: *const c_char, size: i32) -> i32 {
        // SAFETY: the game's own arguments, in a hook that runs after a call that returns this type.
        let (id, name) = unsafe {
            let id = metamod::result().unwrap_or_else(|| engine!(pfnRegUserMsg(name, size)));
            (id, c_text(name))
        };
        contain(|| inbox::lock().register_message(name, id));
        id
    }

    unsafe extern "C" fn precache_event(kind: i32, path: *const c_char) -> u16 {
        // SAFETY: the game's own arguments, in a hook that runs after a call that returns this type.
        let (index, path) = unsafe {
            let index = metamod::result().unwrap_or_else(|| engine!(pfnPrecacheEvent(kind, path)));
            (index, c_text(path))
        };
        contain(|| inbox::lock().name_event_file(index, path));
        index
    }

    unsafe extern "C" fn precache_model(path: *const c_char) -> i32 {
        // SAFETY: the game's own argument, in a hook that runs after a call that returns this type.
        let (index, path) = unsafe {
            let index = metamod::result().unwrap_or_else(|| engine!(pfnPrecacheModel(path)));
            (index, c_text(path))
        };
        contain(|| inbox::lock().atlas.model_precached(path, index));
        index
    }

    unsafe extern "C" fn cmd_args() -> *const c_char {
        // SAFETY: no arguments.
        answer(unless_replaced(typing::arguments()), || unsafe { engine!(pfnCmd_Args()) })
    }

    unsafe extern "C" fn cmd_argv(index: i32) -> *const c_char {
        // SAFETY: the game's own argument.
        answer(unless_replaced(typing::word(index)), || unsafe { engine!(pfnCmd_Argv(index)) })
    }

    unsafe extern "C" fn cmd_argc() -> i32 {
        // SAFETY: no arguments.
        answer(unless_replaced(typing::count()), || unsafe { engine!(pfnCmd_Argc()) })
    }
}

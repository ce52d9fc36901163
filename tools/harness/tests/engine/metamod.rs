//! The fake Metamod, with a plugin that can be told to make one mistake.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::ptr::{self, null_mut};

use racc_ffi::*;
use racc_harness::{Error, Input, Library, Mode, Server};

use crate::{aligned, assert_fault, game_alone};

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    PatchesTheTable,
    LoadsTheGame,
    WritesAWholeTable,
    LeavesMresUnset,
    TracesInAHook,
    LeavesItsSoundHook,
    LeavesItsBot,
}

thread_local! {
    static MISTAKE: Cell<Mistake> = const { Cell::new(Mistake::None) };
    static ENGINE: Cell<*mut enginefuncs_t> = const { Cell::new(null_mut()) };
    static META: Cell<*mut meta_globals_t> = const { Cell::new(null_mut()) };
    static UTILITIES: Cell<*const mutil_funcs_t> = const { Cell::new(ptr::null()) };
    static MESSAGES_SEEN: Cell<u32> = const { Cell::new(0) };
}

/// Defines the plugin's functions, each with an `unsafe` body.
macro_rules! plugin {
    ($(fn $name:ident $arguments:tt $(-> $result:ty)? $body:block)*) => {$(
        unsafe extern "C" fn $name $arguments $(-> $result)? {
            // SAFETY: every pointer is one that Metamod has given, used as the interface says.
            unsafe { $body }
        }
    )*};
}

plugin! {
    fn give_functions(table: *mut enginefuncs_t, _: *mut globalvars_t) {
        ENGINE.set(table);
        match MISTAKE.get() {
            Mistake::PatchesTheTable => (*table).pfnMessageEnd = Some(message_end),
            Mistake::LoadsTheGame => {
                let mut folder = [0; 260];
                (*table).pfnGetGameDir.unwrap()(folder.as_mut_ptr());
                let game = Path::new(CStr::from_ptr(folder.as_ptr()).to_str().unwrap()).join("dlls/hl.so");
                std::mem::forget(libloading::Library::new(game));
            }
            _ => {}
        }
    }

    fn query(_: *const c_char, info: *mut plid_t, utilities: *const mutil_funcs_t) -> i32 {
        *info = const { &plugin_info_t { ifvers: c"5:13".as_ptr(), loadable: PT_ANYTIME, ..plugin_info_t::ZERO } };
        UTILITIES.set(utilities);
        1
    }

    fn attach(_: i32, getters: *mut META_FUNCTIONS, globals: *mut meta_globals_t, _: *mut gamedll_funcs_t) -> i32 {
        META.set(globals);
        (*getters).pfnGetEngineFunctions = Some(engine_hooks);
        (*getters).pfnGetEntityAPI2 = Some(game_hooks);
        (*ENGINE.get()).pfnAddServerCommand.unwrap()(c"hello".as_ptr(), Some(hello));
        1
    }

    fn detach(_: i32, _: i32) -> i32 {
        if MISTAKE.get() == Mistake::LeavesItsBot {
            (*ENGINE.get()).pfnCreateFakeClient.unwrap()(c"Orphan".as_ptr());
        }
        1
    }

    fn engine_hooks(table: *mut enginefuncs_t, _: *mut i32) -> i32 {
        if MISTAKE.get() == Mistake::WritesAWholeTable {
            table.write(enginefuncs_t::ZERO);
        }
        (*table).pfnMessageEnd = Some(message_end);
        1
    }

    fn game_hooks(table: *mut DLL_FUNCTIONS, _: *mut i32) -> i32 {
        (*table).pfnPM_Move = Some(freeze);
        1
    }

    fn hello() {
        let id = (*UTILITIES.get()).pfnGetUserMsgID.unwrap()(ptr::null(), c"CurWeapon".as_ptr(), null_mut());
        (*UTILITIES.get()).pfnLogConsole.unwrap()(ptr::null(), c"CurWeapon is %d".as_ptr(), id);
    }

    fn message_end() {
        MESSAGES_SEEN.set(MESSAGES_SEEN.get() + 1);
        if MISTAKE.get() == Mistake::TracesInAHook {
            (*ENGINE.get()).pfnTraceLine.unwrap()(&[0.0; 3], &[1.0; 3], 0, null_mut(), null_mut());
        }
        if MISTAKE.get() != Mistake::LeavesMresUnset {
            (*META.get()).mres = MRES_IGNORED;
        }
    }

    fn freeze(record: *mut playermove_t, _: qboolean) {
        extern "C" fn silence(_: i32, _: *const c_char, _: f32, _: f32, _: i32, _: i32) {}
        if MISTAKE.get() == Mistake::LeavesItsSoundHook {
            (*record).PM_PlaySound = Some(silence);
        }
        (*META.get()).mres = MRES_SUPERCEDE;
    }
}

fn start(mode: Mode, mistake: Mistake) -> Result<Server, Error> {
    MISTAKE.set(mistake);
    let exports = vec![
        ("GiveFnptrsToDll", give_functions as *const ()),
        ("Meta_Query", query as _),
        ("Meta_Attach", attach as _),
        ("Meta_Detach", detach as _),
    ];
    game_alone()
        .mode(mode)
        .quirks(aligned())
        .plugin(Library::Linked(exports))
        .start()
}

#[test]
fn a_plugin_has_its_hooks_and_commands_only_while_it_is_loaded() {
    let server = start(Mode::MetamodLate, Mistake::None).unwrap();
    let human = server.join_human("Human");
    let can_move = || {
        let before = server.origin(human);
        server.hold(
            human,
            Input {
                forward: 50.0,
                ..Input::default()
            },
        );
        server.run(0.5);
        server.origin(human) != before
    };
    assert!(can_move());
    assert_eq!(MESSAGES_SEEN.get(), 0);

    server.load_plugin().unwrap();
    server.join_human("Newcomer");
    assert!(!can_move());
    assert!(MESSAGES_SEEN.get() > 0);
    assert_eq!(server.command("hello"), "CurWeapon is 65\n");

    assert!(server.unload_plugin());
    assert!(can_move());
    assert_eq!(server.command("hello"), "Unknown command: hello\n");
}

#[test]
fn mistakes_while_loading_are_fatal() {
    let mistakes = [
        (Mistake::PatchesTheTable, "patched the engine's table"),
        (Mistake::LoadsTheGame, "loaded the game library"),
        (Mistake::WritesAWholeTable, "enginefuncs_t has 158 slots"),
    ];
    assert!(start(Mode::Metamod, Mistake::None).is_ok());
    for (mistake, words) in mistakes {
        let error = start(Mode::Metamod, mistake).err().expect(words);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn mistakes_in_hooks_and_while_unloading_are_fatal() {
    let mistakes = [
        (Mistake::LeavesMresUnset, "pfnMessageEnd left mres at 0"),
        (Mistake::TracesInAHook, "inside the hook on pfnMessageEnd"),
        (Mistake::LeavesItsSoundHook, "PM_PlaySound"),
        (Mistake::LeavesItsBot, "Orphan still playing"),
    ];
    for (mistake, words) in mistakes {
        let server = start(Mode::Metamod, Mistake::None).unwrap();
        MISTAKE.set(mistake);
        assert_fault(&server, words, || {
            server.join_human("Human");
            server.frame();
            server.unload_plugin()
        });
    }
}

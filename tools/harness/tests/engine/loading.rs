//! What a game library meets while it is loaded: short tables, holes, and a crooked stack.

use std::cell::Cell;
use std::os::fd::AsRawFd;

use racc_ffi::*;
use racc_harness::{Flavour, Library, LoggedCall, Mode, Quirks, Setup};

use crate::{aligned, arena, game_alone};

thread_local! {
    static FRAMES: Cell<u32> = const { Cell::new(0) };
    static CUSTOM_ENTITIES: Cell<u32> = const { Cell::new(0) };
}

extern "C" fn ignore_engine(_: *mut enginefuncs_t, _: *mut globalvars_t) {}

unsafe extern "C" fn get_entity_api(table: *mut DLL_FUNCTIONS, _: i32) -> i32 {
    extern "C" fn start_frame() {
        FRAMES.set(FRAMES.get() + 1);
    }
    // SAFETY: the engine passes its table.
    unsafe { (*table).pfnStartFrame = Some(start_frame) };
    1
}

/// A proxy that does next to nothing, with some more exports.
fn proxy(exports: &[(&'static str, *const ())]) -> Setup {
    let least = [
        ("GiveFnptrsToDll", ignore_engine as *const ()),
        ("GetEntityAPI", get_entity_api as _),
    ];
    game_alone()
        .mode(Mode::Proxy)
        .quirks(aligned())
        .plugin(Library::Linked([exports, &least].concat()))
}

#[test]
fn a_map_starts_with_17_frames_at_one_second() {
    let server = proxy(&[]).start().unwrap();
    assert_eq!((FRAMES.get(), server.time()), (17, 1.8));
}

#[test]
fn the_engines_table_ends_at_unreadable_memory_and_may_have_holes() {
    for engine_slots in [144, 158, 159] {
        let quirks = Quirks {
            engine_slots,
            null_slots: vec!["pfnGetPlayerAuthId"],
            ..aligned()
        };
        let (_reader, writer) = std::io::pipe().unwrap();
        proxy(&[]).quirks(quirks).start().unwrap().engine(|table| {
            // SAFETY: the kernel reports a bad address, where reading it ourselves would crash.
            let is_readable = |slot| unsafe {
                libc::write(
                    writer.as_raw_fd(),
                    table.cast::<usize>().wrapping_add(slot).cast(),
                    1,
                ) == 1
            };
            assert!(is_readable(engine_slots - 1) && !is_readable(engine_slots));
            // SAFETY: every table has this slot.
            assert!(unsafe { (*table).pfnGetPlayerAuthId }.is_none());
        });
    }
}

#[test]
fn writing_a_whole_table_over_a_short_one_is_fatal() {
    unsafe extern "C" fn write_whole(table: *mut NEW_DLL_FUNCTIONS, _: *mut i32) -> i32 {
        // SAFETY: the harness leaves a margin after the table.
        unsafe { table.write(NEW_DLL_FUNCTIONS::ZERO) };
        1
    }
    let setup = proxy(&[("GetNewDLLFunctions", write_whole as _)]);
    assert!(
        setup
            .clone()
            .quirks(Quirks {
                new_dll_slots: 5,
                ..aligned()
            })
            .start()
            .is_ok()
    );
    assert!(
        setup
            .start()
            .err()
            .unwrap()
            .to_string()
            .contains("NEW_DLL_FUNCTIONS has 3 slots")
    );
}

#[test]
fn claiming_a_blending_interface_without_giving_one_is_fatal() {
    extern "C" fn claim(_: i32, _: usize, _: usize, _: usize, _: usize) -> i32 {
        1
    }
    let error = proxy(&[("Server_GetBlendingInterface", claim as _)])
        .start()
        .err()
        .unwrap();
    assert!(error.to_string().contains("without giving an interface"));
}

#[test]
fn a_class_without_an_export_vanishes_unless_there_is_a_custom_one() {
    extern "C" fn custom(_: *mut entvars_t) {
        CUSTOM_ENTITIES.set(CUSTOM_ENTITIES.get() + 1);
    }
    assert!(
        proxy(&[])
            .start()
            .unwrap()
            .console()
            .contains("Can't init info_player_deathmatch")
    );
    let server = proxy(&[("custom", custom as _)]).start().unwrap();
    assert!(CUSTOM_ENTITIES.get() > 0 && !server.console().contains("Can't init"));
    let class = ask!(server, pfnAllocString(c"grenade".as_ptr()));
    assert!(ask!(server, pfnCreateNamedEntity(class)).is_null());
}

#[test]
fn a_class_named_after_a_function_of_the_c_library_is_unknown() {
    assert_eq!(arena().spawn("abort", &[]), None);
}

#[test]
fn a_file_that_is_no_library_is_named() {
    let error = game_alone()
        .game(Library::Image(b"text".as_slice().into()))
        .start()
        .err()
        .unwrap();
    assert!(error.to_string().contains("hl.so: "), "{error}");
}

#[test]
fn message_ids_differ_between_servers() {
    let first_id = |setup: Setup| {
        setup
            .start()
            .unwrap()
            .take_log()
            .into_iter()
            .find_map(|entry| match entry.call {
                LoggedCall::RegUserMsg { id, .. } => Some(id),
                _ => None,
            })
    };
    assert_eq!(first_id(game_alone()), Some(64));
    assert_eq!(first_id(game_alone().flavour(Flavour::Xash)), Some(60));
    assert_eq!(
        first_id(game_alone().quirks(Quirks {
            first_message_id: Some(99),
            ..aligned()
        })),
        Some(99)
    );
}

#[cfg(target_arch = "x86")]
#[test]
fn the_plugin_is_entered_on_a_misaligned_stack() {
    /// Stands in for `GetEntityAPI`, and leaves the address of its arguments in the table's third
    /// slot, `pfnThink`, which is not called on a map without entities.
    #[unsafe(naked)]
    extern "C" fn note_stack() -> i32 {
        std::arch::naked_asm!(
            "lea eax, [esp + 4]",
            "mov ecx, [eax]",
            "mov [ecx + 8], eax",
            "ret"
        );
    }
    for stack_skew in [0, 4, 8, 12] {
        let quirks = Quirks {
            stack_skew,
            ..aligned()
        };
        let server = proxy(&[("GetEntityAPI", note_stack as _)])
            .quirks(quirks)
            .start()
            .unwrap();
        // SAFETY: the table has more than three slots.
        let stack = server.game(|table| unsafe { table.cast::<usize>().add(2).read() });
        assert_eq!(stack.wrapping_neg() % 16, stack_skew);
    }
}

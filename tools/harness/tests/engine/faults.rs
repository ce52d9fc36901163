//! Each call that would kill a real server, or corrupt it quietly, is a fault here.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use racc_ffi::*;
use racc_harness::LoggedCall;

use crate::{arena, assert_fault};

#[test]
fn a_malformed_message_is_fatal() {
    let server = arena();
    let player = server.edict(server.join_bot("Bot"));
    let fixed = ask!(server, pfnRegUserMsg(c"Fixed".as_ptr(), 2));
    let free = ask!(server, pfnRegUserMsg(c"Free".as_ptr(), -1));
    let send = |dest, id, to, bytes| {
        ask!(server, pfnMessageBegin(dest, id, null(), to));
        (0..bytes).for_each(|byte| ask!(server, pfnWriteByte(byte)));
        ask!(server, pfnMessageEnd());
    };
    send(MSG_ONE, fixed, player, 2);
    send(MSG_ALL, free, null_mut(), 192);

    assert_fault(&server, "not registered", || {
        send(MSG_ALL, 0, null_mut(), 0)
    });
    assert_fault(&server, "names none", || {
        send(MSG_ONE, fixed, null_mut(), 2)
    });
    assert_fault(&server, "no player", || {
        send(MSG_ONE, fixed, server.edict(0), 2)
    });
    assert_fault(&server, "is a broadcast", || {
        send(MSG_ALL, fixed, player, 2)
    });
    assert_fault(&server, "registered with 2", || {
        send(MSG_ONE, fixed, player, 3)
    });
    assert_fault(&server, "over the limit", || {
        send(MSG_ALL, free, null_mut(), 193)
    });
    assert_fault(&server, "outside any message", || {
        ask!(server, pfnWriteByte(1))
    });
    assert_fault(&server, "no message was begun", || {
        ask!(server, pfnMessageEnd())
    });
    assert_fault(&server, "inside another", || {
        ask!(server, pfnMessageBegin(MSG_ALL, free, null(), null_mut()));
        send(MSG_ALL, free, null_mut(), 0);
    });
}

#[test]
#[should_panic(expected = "a real server would have died: pfnMessageEnd")]
fn a_fault_that_nobody_expects_fails_the_test() {
    ask!(arena(), pfnMessageEnd());
}

#[test]
fn a_players_text_may_be_an_argument_but_not_a_format() {
    let server = arena();
    let name = CString::new("100%sure").unwrap();
    ask!(
        server,
        pfnAlertMessage(at_logged, c"%s scored %d\n".as_ptr(), name.as_ptr(), 3)
    );
    assert_eq!(
        server.take_log().pop().unwrap().call,
        LoggedCall::Log("100%sure scored 3\n".into())
    );
    assert_fault(&server, "as a format", || {
        ask!(server, pfnAlertMessage(at_logged, name.as_ptr()))
    });
}

#[test]
fn server_commands_need_an_ending_and_split_at_semicolons_outside_quotes() {
    let server = arena();
    assert_fault(&server, "newline", || {
        ask!(server, pfnServerCommand(c"echo a".as_ptr()))
    });
    ask!(
        server,
        pfnServerCommand(c"echo \"a;b\" c:d; sv_gravity 100\n".as_ptr())
    );
    assert_eq!(server.cvar("sv_gravity"), "800");
    server.frame();
    assert!(server.console().contains("a;b c : d\n"));
    assert_eq!(server.cvar("sv_gravity"), "100");
}

#[test]
fn only_a_human_can_be_sent_text() {
    let server = arena();
    let [human, bot] =
        [server.join_human("Human"), server.join_bot("Bot")].map(|player| server.edict(player));
    ask!(
        server,
        pfnClientPrintf(human, print_console, c"hello\n".as_ptr())
    );
    assert!(server.console().contains("to Human: hello"));
    assert_fault(&server, "no network", || {
        ask!(
            server,
            pfnClientPrintf(bot, print_console, c"hello\n".as_ptr())
        )
    });
    assert_fault(&server, "no network", || {
        ask!(server, pfnClientCommand(bot, c"hello\n".as_ptr()))
    });
}

#[test]
fn nothing_of_a_map_outlasts_it() {
    let server = arena();
    server.run(3.0);
    let event = || ask!(server, pfnPrecacheEvent(1, c"events/glock1.sc".as_ptr()));
    let (world, base, old_event) = (server.edict(0), server.globals().pStringBase, event());
    let string = ask!(
        server,
        pfnAllocString(CString::new("kept".repeat(1000)).unwrap().as_ptr())
    );
    assert!(string < 0);

    server.command("changelevel racc_arena");
    assert_eq!(server.time(), 1.8);
    assert_ne!(server.globals().pStringBase, base);
    assert_ne!(event(), old_event);
    assert_fault(&server, "not an edict of this map", || {
        ask!(server, pfnIndexOfEdict(world))
    });
    if cfg!(target_pointer_width = "64") {
        assert_fault(&server, "not a string of this map", || {
            ask!(server, pfnSzFromIndex(string))
        });
    }
}

#[test]
fn the_engines_pools_run_out() {
    let server = arena();
    assert_fault(&server, "no free edicts", || {
        (0..1100).for_each(|_| _ = ask!(server, pfnCreateEntity()))
    });
    let fresh = (0..2000).map(|count| CString::new(format!("{count:100}")).unwrap());
    assert_fault(&server, "wrapped", || {
        fresh.for_each(|text| _ = ask!(server, pfnAllocString(text.as_ptr())))
    });
}

#[test]
fn bad_arguments_are_fatal() {
    let server = arena();
    let (entity, late, zero) = (
        ask!(server, pfnCreateEntity()),
        c"models/late.mdl".as_ptr(),
        [0.0; 3],
    );
    assert_fault(&server, "not precached", || {
        ask!(server, pfnSetModel(entity, late))
    });
    assert_fault(&server, "after the map had loaded", || {
        ask!(server, pfnPrecacheModel(late))
    });
    assert_fault(&server, "inside out", || {
        ask!(server, pfnSetSize(entity, &[1.0; 3], &zero))
    });
    assert_fault(&server, "not finite", || {
        ask!(server, pfnSetOrigin(entity, &[f32::NAN; 3]))
    });
    assert_fault(&server, "entity is null", || {
        ask!(server, pfnSetOrigin(null_mut(), &zero))
    });
    assert_fault(&server, "the world or a player", || {
        ask!(server, pfnRemoveEntity(server.edict(1)))
    });
    assert_fault(&server, "at volume 2", || {
        ask!(server, pfnEmitSound(entity, 0, late, 2.0, 0.8, 0, 100))
    });
    assert_fault(&server, "on loan", || {
        ask!(server, pfnFreeFile(entity.cast()))
    });
    assert_fault(&server, "leaves it out", || {
        ask!(server, pfnEndSection(late))
    });
    server.edit(server.index(entity).unwrap(), |vars| {
        vars.movetype = MOVETYPE_WALK
    });
    assert_fault(&server, "has movetype 3", || server.frame());
}

#[test]
fn strays_among_events_info_buffers_clients_and_brushes_are_fatal() {
    let server = arena();
    let (human, zero, key) = (
        server.edict(server.join_human("Human")),
        [0.0; 3],
        c"model".as_ptr(),
    );
    assert_fault(&server, "event was not precached", || {
        ask!(
            server,
            pfnPlaybackEvent(0, human, 999, 0.0, &zero, &zero, 0.0, 0.0, 0, 0, 0, 0)
        );
    });
    assert_fault(&server, "not the engine's", || {
        ask!(
            server,
            pfnSetClientKeyValue(1, [0; 256].as_mut_ptr(), key, key)
        )
    });
    assert_fault(&server, "is a human", || {
        ask!(
            server,
            pfnRunPlayerMove(human, &zero, 0.0, 0.0, 0.0, 0, 0, 10)
        )
    });
    assert_fault(&server, "has no function", || {
        ask!(server, pfnAddServerCommand(key, None))
    });
    let mut nameless = cvar_t::ZERO;
    assert_fault(&server, "incomplete", || {
        ask!(server, pfnCVarRegister(&mut nameless))
    });

    let at = server.origin(1).to_array();
    server.edit(1, |vars| vars.solid = SOLID_BSP);
    assert_fault(&server, "without a brush model", || {
        ask!(server, pfnTraceLine(&at, &at, 0, null_mut(), null_mut()))
    });
}

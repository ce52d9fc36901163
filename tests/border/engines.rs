//! Engines differ: in their tables, their stacks and their clocks.

use racc_harness::{LoggedCall, Mode, Quirks, Server, Setup};

use crate::support::{add, assert_plays, assert_says, every_way, names, setup};

/// Makes the game call every hook: messages, sounds, moves, a disconnect and a map change.
fn play_a_little(setup: Setup) -> Server {
    let server = setup.start().unwrap();
    let human = server.join_human("Human");
    let bot = add(&server, "One");
    server.hold(
        human,
        racc_harness::Input {
            forward: 400.0,
            buttons: racc_ffi::IN_ATTACK,
            ..Default::default()
        },
    );
    server.give(human, "weapon_9mmAR");
    assert_plays(&server, bot);
    server.kill(bot);
    server.command(&format!("changelevel {}", server.map_name()));
    server.run(1.0);
    assert_eq!(names(&server), ["Human", "One"]);
    server
}

#[test]
fn tables_of_every_length_work() {
    for (engine_slots, new_dll_slots) in [(144, 3), (158, 4), (159, 5)] {
        for setup in every_way() {
            let quirks = Quirks {
                engine_slots,
                new_dll_slots,
                ..Quirks::default()
            };
            play_a_little(setup.quirks(quirks)).stop().unwrap();
        }
    }
}

#[test]
#[cfg(target_arch = "x86")]
fn every_entry_survives_a_misaligned_stack() {
    for stack_skew in [0, 4, 8, 12] {
        for setup in every_way() {
            let server = play_a_little(setup.quirks(Quirks {
                stack_skew,
                ..Quirks::default()
            }));
            assert_says(&server.command("racc drill"), "this is a drill");
        }
    }
}

fn without(slots: &[&'static str]) -> Setup {
    setup(Mode::Metamod).quirks(Quirks {
        null_slots: slots.into(),
        ..Quirks::default()
    })
}

#[test]
fn a_null_function_turns_one_ability_off_and_says_so_once() {
    for slot in [
        "pfnSetClientKeyValue",
        "pfnLoadFileForMe",
        "pfnCVarGetPointer",
    ] {
        let server = play_a_little(without(&[slot, "pfnGetPlayerAuthId", "pfnClientPrintf"]));
        assert_eq!(
            server.console().matches(&format!("has no {slot}")).count(),
            1
        );
    }
}

#[test]
fn an_engine_that_cannot_move_bots_gets_none() {
    let server = without(&["pfnRunPlayerMove"]).start().unwrap();
    server.run(0.5);
    assert_says(&server.command("racc add"), "lacks functions");
    server.run(0.5);
    assert_says(&server.console(), "has no pfnRunPlayerMove");
    assert_eq!(server.players(), [0_usize; 0]);
}

#[test]
fn commands_add_up_to_real_time_at_any_frame_rate() {
    for (msec, uneven_frames) in [(0.5, false), (1.7, true), (50.0, false)] {
        let quirks = Quirks {
            uneven_frames,
            ..Quirks::default()
        };
        let server = setup(Mode::Proxy)
            .frame_msec(msec)
            .quirks(quirks)
            .start()
            .unwrap();
        let bot = add(&server, "One");
        server.run(crate::support::SETTLING);
        let start = server.uptime();
        let msec = f64::from(crate::support::commanded(&server, bot));
        let elapsed = (server.uptime() - start) * 1000.0;
        assert!(
            (msec - elapsed).abs() < 300.0,
            "{msec} ms of commands in {elapsed} ms"
        );
    }
}

#[test]
fn the_game_finds_the_clock_as_the_engine_left_it() {
    for setup in every_way() {
        let server = setup.start().unwrap();
        add(&server, "One");
        for _ in 0..20 {
            server.game(|table| {
                let before = server.globals();
                // SAFETY: the table that the plugin filled, called as the engine would.
                unsafe { (*table).pfnStartFrame.unwrap()() };
                let after = server.globals();
                assert_eq!(
                    (after.time, after.frametime),
                    (before.time, before.frametime)
                );
            });
            server.frame();
        }
    }
}

#[test]
fn the_games_private_data_is_never_read() {
    let server = racc_libraries::setup(Mode::Proxy)
        .command("racc set quota 4; racc set wait_for_mesh on")
        .cvar("mp_fraglimit", 2)
        .cvar("mp_chattime", 1)
        .file("mapcycle.txt", "racc_arena")
        .frame_msec(30.0)
        .start()
        .unwrap();
    let has_ended = server.run_until(120.0, || {
        for entity in server
            .entities()
            .into_iter()
            .filter(|&entity| server.has_private_data(entity))
        {
            // SAFETY: a live edict. Neither the fake game nor the fake engine follows this pointer.
            unsafe { (*server.edict(entity)).pvPrivateData = std::ptr::dangling_mut() };
        }
        let mut log = server.take_log().into_iter();
        log.any(|entry| matches!(entry.call, LoggedCall::ChangeLevel(_)))
    });
    assert!(has_ended, "nobody has reached the frag limit");
    server.run(1.0);
    assert_eq!(server.players().len(), 4);
    assert_plays(&server, 4);
}

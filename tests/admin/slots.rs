//! Full servers, reserved slots, and bots that others kick, rename or move to the spectators.

use racc_ffi::cvar_t;
use racc_harness::Server;

use crate::support::{MAP, assert_says, bots, change_level, names, setup, started};

/// As a plugin would.
fn register(server: &Server, name: &'static std::ffi::CStr, value: &'static std::ffi::CStr) {
    let variable = Box::leak(Box::new(cvar_t {
        name: name.as_ptr(),
        string: value.as_ptr(),
        ..cvar_t::ZERO
    }));
    // SAFETY: every engine has this slot, and the record is never freed.
    server.engine(|table| unsafe { (*table).pfnCVarRegister.unwrap()(variable) });
    change_level(server, MAP);
}

fn watch(server: &Server, player: usize, watches: bool) {
    server.edit(player, |vars| vars.iuser1 = watches.into());
}

#[test]
fn a_bot_that_finds_the_server_full_joins_when_a_slot_is_free() {
    let server = setup("add name=Late").slots(2).start().unwrap();
    let [first, _] = ["One", "Two"].map(|name| server.join_human(name));
    server.run(10.0);
    assert_eq!(
        server
            .console()
            .matches("joins when a slot is free")
            .count(),
        1
    );
    server.kick(first);
    server.run(1.0);
    assert_eq!(names(&server), ["Late", "Two"]);
}

#[test]
fn the_quota_leaves_a_slot_free_besides_the_reserved_ones() {
    let server = started(setup("set quota 8; set hold_fire on"));
    register(&server, c"amx_reservation", c"2");
    server.run(3.0);
    assert_eq!(server.players().len(), 5);
    server.join_human("Human");
    server.run(1.0);
    assert_eq!((server.players().len(), bots(&server)), (5, 4));
}

#[test]
fn the_quota_backs_off_from_a_plugin_that_kicks_whoever_takes_the_last_slots() {
    let server = setup("set quota 8; set hold_fire on")
        .frame_msec(50.0)
        .start()
        .unwrap();
    let (mut kicks, mut frames_with_room) = (0, 0);
    for _ in 0..6000 {
        server.frame();
        let players = server.players();
        frames_with_room += usize::from(players.len() < 4);
        if players.len() > 4 {
            server.kick(
                *players
                    .iter()
                    .max_by_key(|it| server.user_id(**it))
                    .unwrap(),
            );
            kicks += 1;
        }
    }
    assert!(
        kicks <= 7 && frames_with_room > 5400,
        "{kicks}, {frames_with_room}"
    );
    assert_eq!(bots(&server), 3);
}

#[test]
fn a_bot_among_the_spectators_is_no_player() {
    let server = started(setup("set quota 3; set hold_fire on"));
    watch(&server, 1, true);
    server.run(10.0);
    assert_eq!(bots(&server), 4);
    watch(&server, 1, false);
    server.run(2.0);
    assert_eq!(bots(&server), 3);
    watch(&server, 1, true);
    server.run(10.0);
    server.command("racc set quota 0");
    server.run(2.0);
    assert_eq!(bots(&server), 0);
}

#[test]
fn those_who_wait_for_the_next_round_are_not_replaced() {
    for has_variable in [true, false] {
        let server = started(setup("set quota 4; set hold_fire on"));
        if has_variable {
            server.set_cvar("sv_ag_gametype", "lts");
        }
        server.run(2.0);
        for &bot in &server.players()[..if has_variable { 1 } else { 2 }] {
            server.kill(bot);
            server.run(0.5);
            watch(&server, bot, true);
        }
        server.run(15.0);
        assert_eq!(bots(&server), 4);
    }
}

#[test]
fn a_renamed_bot_answers_to_its_new_name_and_its_user_id() {
    let server = started(setup("add name=Ada; add name=Bob"));
    let [ada, bob] = ["Ada", "Bob"].map(|name| server.player(name).unwrap());
    server.set_info(ada, "name", "[VIP] Ada");
    server.run(0.5);
    assert_says(&server.command("racc list"), "[VIP] Ada");
    assert_says(
        &server.command("racc skill \"[vip] ada\" hard"),
        "is now hard",
    );
    server.command(&format!("racc kick #{}", server.user_id(bob)));
    server.run(0.5);
    assert_eq!(names(&server), ["[VIP] Ada"]);
}

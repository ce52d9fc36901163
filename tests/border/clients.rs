//! Bots as clients: joining, staying a bot, leaving, and never being mistaken for a human.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::rc::Rc;

use racc_ffi::{DEAD_NO, FL_FAKECLIENT, edict_t};
use racc_harness::{Flavour, LoggedCall, Mode, Server};
use racc_libraries::scene;

use crate::support::{add, assert_plays, assert_says, commanded, every_way, joined, names, setup};

#[test]
fn a_bot_in_the_last_slot_is_still_a_bot_after_ten_deaths() {
    for setup in every_way() {
        let server = setup.slots(32).start().unwrap();
        for number in 1..32 {
            server.release(server.join_human(&format!("Human {number}")));
        }
        // Or the bot would wait for them to leave the spawn points.
        for human in server.players() {
            server.place(human, [0.0, 0.0, 4000.0]);
        }
        assert_eq!(add(&server, "Last"), 32);
        for _ in 0..10 {
            server.run(1.1); // The game allows one suicide a second.
            server.kill(32);
            assert_ne!(server.vars(32).deadflag, DEAD_NO);
            assert!(server.run_until(8.0, || server.vars(32).deadflag == DEAD_NO));
            assert_ne!(server.vars(32).flags & FL_FAKECLIENT, 0);
        }
        assert_plays(&server, 32);
    }
}

#[test]
fn a_turn_by_the_game_is_taken_up_and_the_view_is_free_again() {
    let server = setup(Mode::Proxy).start().unwrap();
    let bot = add(&server, "One");
    server.run(2.0);
    server.face(bot, 0.0, 123.0);
    assert!(server.run_until(0.1, || server.vars(bot).fixangle == 0));
    // One command's turn of the mouse may have come on top.
    let yaw = server.vars(bot).v_angle[1];
    assert!((yaw - 123.0).abs() < 25.0, "{yaw}");
}

#[test]
fn a_bot_in_a_used_slot_starts_afresh_and_gets_its_weapon_list() {
    for setup in every_way() {
        let server = setup.start().unwrap();
        let human = server.join_human("Human");
        server.run(0.5);
        server.edit(human, |vars| (vars.frags, vars.iuser4) = (9.0, 9));
        server.kick(human);
        server.take_log();
        assert_eq!(add(&server, "One"), human);
        server.run(crate::support::SETTLING + 0.5);
        assert_eq!(
            (server.vars(human).frags, server.vars(human).iuser4),
            (0.0, 0)
        );
        let lists = server.take_log().into_iter().filter(|entry| {
            matches!(&entry.call, LoggedCall::Message(message) if message.name.as_deref() == Some("WeaponList"))
        });
        assert_eq!(lists.count(), 14);
    }
}

#[test]
fn a_bot_kicked_by_the_engine_stays_away_and_its_slot_is_left_alone() {
    for setup in every_way() {
        let server = setup.start().unwrap();
        let bot = add(&server, "One");
        server.kick(bot);
        assert_eq!(server.join_human("Human"), bot);
        assert_left_alone(&server, bot);
        assert_says(&server.command("racc list"), "no bots");
    }
}

#[test]
fn a_kick_that_the_engine_loses_is_repeated() {
    let server = setup(Mode::Proxy).start().unwrap();
    for line in ["racc kick One", "racc drill frame"] {
        let bot = add(&server, "One");
        server.run(0.5);
        server.command(line);
        server.frame();
        server.lose_queue();
        server.run(0.5);
        assert_eq!(server.players(), [bot]);
        assert!(server.run_until(1.0, || server.players().is_empty()));
    }
}

#[test]
fn a_client_who_says_that_he_is_no_relay_is_a_human() {
    let server = setup(Mode::Proxy).start().unwrap();
    server.join_human_with("Human", &[("*hltv", "0")]);
    server.run(0.3);
    assert_says(&server.command("racc status"), "0 watch and 1 are human");
}

#[test]
fn those_who_leave_are_missed_even_if_metamod_swallows_the_disconnect() {
    let server = setup(Mode::Metamod).flavour(Flavour::Xash).start().unwrap();
    // SAFETY: Metamod's own table.
    server.game(|table| unsafe { (*table).pfnClientDisconnect = None });
    let human = server.join_human("Human");
    let bot = add(&server, "One");
    server.kick(human);
    server.kick(bot);
    server.run(0.2);
    assert_says(
        &server.command("racc status"),
        "0 of our bots and 0 other players",
    );
    assert_says(&server.command("racc list"), "no bots");
}

#[scene]
fn a_bot_draws_a_weapon_by_a_command_of_its_own() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let scene = racc_libraries::scene("flat").mode(mode).start();
        let (bot, human) = (scene.bot("start"), scene.human("goal"));
        scene.edit(human, |vars| vars.health = 1e5);
        scene.give(bot, "weapon_9mmAR");
        let held = || scene.string(scene.vars(bot).weaponmodel).to_lowercase();
        assert_says(&held(), "9mmhandgun");
        assert!(scene.run_until(10.0, || held().contains("9mmar")));
        // The engine's own words are back.
        scene.client_command(human, "weapon_crowbar");
        assert_says(&scene.string(scene.vars(human).weaponmodel), "crowbar");
    }
}

fn assert_left_alone(server: &Server, human: usize) {
    server.release(human);
    assert_eq!(commanded(server, human), 0);
    server.command("racc kick all");
    server.run(1.0);
    assert_eq!(names(server), ["Human"]);
    assert_eq!(server.vars(human).flags & FL_FAKECLIENT, 0);
}

type Meddling = Box<dyn FnOnce(usize) -> bool>;

thread_local! {
    static MEDDLING: RefCell<Option<(Rc<Server>, Meddling)>> = const { RefCell::new(None) };
}

/// Stands for another plugin, which hears of the next client and says whether it may join.
fn on_next_connect(server: &Rc<Server>, meddle: impl FnOnce(usize) -> bool + 'static) {
    unsafe extern "C" fn connect(
        player: *mut edict_t,
        _: *const c_char,
        _: *const c_char,
        refusal: *mut c_char,
    ) -> i32 {
        let Some((server, meddle)) = MEDDLING.take() else {
            return 1;
        };
        // SAFETY: the buffer holds 128 bytes.
        unsafe { refusal.copy_from(c"no bots here".as_ptr(), 13) };
        meddle(server.index(player).unwrap()).into()
    }
    MEDDLING.set(Some((server.clone(), Box::new(meddle))));
    // SAFETY: Metamod's own table, and a function of the slot's type.
    server.game(|table| unsafe { (*table).pfnClientConnect = Some(connect) });
}

#[test]
fn a_refused_bot_gives_its_slot_back() {
    let server = Rc::new(setup(Mode::Metamod).start().unwrap());
    on_next_connect(&server, |_| false);
    server.command("racc add name=One");
    server.run(0.5);
    assert_says(
        &server.console(),
        "One cannot join: the game or a plugin refused it, saying \"no bots here\"",
    );
    assert_eq!(server.join_human("Human"), 1);
    assert_left_alone(&server, 1);
}

#[test]
fn a_human_who_takes_the_slot_of_a_connecting_bot_is_left_alone() {
    for accepts in [true, false] {
        let server = Rc::new(setup(Mode::Metamod).start().unwrap());
        let (inner, human) = (server.clone(), Rc::new(Cell::new(0)));
        let taken = human.clone();
        on_next_connect(&server, move |bot| {
            inner.kick(bot);
            taken.set(inner.join_human("Human"));
            accepts
        });
        server.command("racc add name=One");
        server.run(0.5);
        assert_eq!(human.get(), 1);
        assert_says(&server.console(), "One cannot join: it was kicked");
        assert_eq!(server.console().matches("Dropped").count(), 1);
        assert_left_alone(&server, 1);
    }
}

#[test]
fn another_plugin_may_run_our_commands_while_a_bot_connects() {
    let server = Rc::new(setup(Mode::Metamod).start().unwrap());
    let inner = server.clone();
    on_next_connect(&server, move |_| {
        inner.command("racc add name=Two").contains("added Two")
    });
    add(&server, "One");
    assert_plays(&server, joined(&server, "Two"));
}

#[test]
fn the_quota_counts_everyone_present_and_nobody_who_has_left() {
    for setup in every_way() {
        let server = setup.command("racc set quota 32").start().unwrap();
        let settled = |wanted: &[&str]| {
            server.run(1.0);
            assert_eq!(server.players().len(), 7);
            let bots = server.command("racc list").matches("quota").count();
            assert_eq!(bots, 7 - wanted.len());
            assert!(wanted.iter().all(|name| server.player(name).is_some()));
        };
        settled(&[]);
        let human = server.join_human("Human");
        settled(&["Human"]);
        server.join_bot("Foreign");
        settled(&["Human", "Foreign"]);
        server.kick(human);
        settled(&["Foreign"]);
        assert_eq!(
            server.console().matches("Dropped").count(),
            3,
            "bots churned"
        );
    }
}

#[test]
fn a_crowd_joins_one_at_a_time() {
    let server = setup(Mode::Proxy)
        .map(racc_harness::our_map("racc_arena"))
        .slots(32)
        .command("racc set quota 31")
        .start()
        .unwrap();
    server.run(1.0);
    assert!((8..=11).contains(&server.players().len()));
    assert!(server.run_until(15.0, || server.players().len() == 31));
}

#[test]
fn a_team_is_a_model() {
    let server = setup(Mode::Metamod).cvar("mp_teamplay", 1).start().unwrap();
    for (name, team) in [
        ("One", "scientist"),
        ("Two", "scientist"),
        ("Three", "hgrunt"),
    ] {
        server.command(&format!("racc add name={name} team={team}"));
        let bot = joined(&server, name);
        server.run(0.5);
        assert_eq!(server.info(bot, "model"), team);
    }
}

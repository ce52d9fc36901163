//! The ways in which games differ, and the games that bots cannot play.

use std::fs;

use racc_harness::{Flavour, LogEntry, LoggedCall, Mode, Server, Setup, our_map, seeds};
use racc_libraries::scene;

use crate::support::{MAP, assert_says, bots, change_level, names, setup, started};

#[track_caller]
fn assert_stays_out(server: &Server, game: &str) {
    let human = server.join_human("Human");
    assert_says(
        &server.command("racc add"),
        &format!("{game} is not supported"),
    );
    change_level(server, MAP);
    assert_says(&server.command("racc status"), "this game is not supported");
    assert_eq!(names(server), ["Human"]);
    assert_eq!(
        server
            .console()
            .matches(&format!("{game}: this game is not supported"))
            .count(),
        1
    );
    server.client_command(human, "say still here");
    assert_says(&server.console(), "Human: still here");
}

#[test]
fn a_game_that_bots_cannot_play_is_known_by_its_folder() {
    for (folder, game) in [("tfc", "Team Fortress"), ("svencoop", "Sven Co-op")] {
        let wanting = setup("set quota 4; add name=One");
        assert_stays_out(&started(wanting.game_name(folder)), game);
    }
}

#[test]
fn a_renamed_one_is_known_by_the_messages_of_its_library() {
    for (message, game) in [
        (c"RoundTime", "A game with rounds"),
        (c"QItems", "Deathmatch Classic"),
        (c"CustWeapon", "Sven Co-op"),
    ] {
        let server = started(setup("set quota 0").mode(Mode::Proxy));
        // SAFETY: every engine has this slot, and the name is static.
        server.engine(|table| unsafe { (*table).pfnRegUserMsg.unwrap()(message.as_ptr(), 2) });
        server.command("racc set quota 4");
        change_level(&server, MAP);
        assert_stays_out(&server, game);
    }
}

#[test]
fn a_title_keeps_no_bots_out() {
    let titled = setup("set quota 2").file("liblist.gam", "game \"Counter-Strike\"\r\n");
    assert_eq!(bots(&started(titled)), 2);
}

/// The kills by players and the deaths by the world in a match of six bots, each for a bot-minute.
fn rates(setup: Setup, minutes: f64) -> [f64; 2] {
    let seed = seeds::current();
    let settings = format!("set quota 6; set wait_for_mesh on; set seed {seed}");
    let server = started(
        setup
            .frame_msec(20.0)
            .file("addons/racc/racc.cfg", settings),
    );
    assert!(server.run_until(60.0, || server.players().len() == 6));
    server.take_log();
    server.run(60.0 * minutes);
    let log = server.take_log();
    ["\" killed \"", "(world)"].map(|words| {
        let tells =
            |it: &&LogEntry| matches!(&it.call, LoggedCall::Log(line) if line.contains(words));
        log.iter().filter(tells).count() as f64 / 6.0 / minutes
    })
}

#[scene]
fn bots_fight_where_the_game_puts_everybody_on_one_team() {
    for mode in [Mode::Metamod, Mode::Proxy] {
        let [kills, _] = rates(racc_libraries::setup(mode).cvar("fake_imitate", "bhl"), 1.0);
        assert!(kills > 0.5, "{kills}");
    }
}

#[scene]
fn a_bot_comes_back_where_the_game_wants_attack_or_use() {
    let scene = scene("flat")
        .cvar("fake_imitate", "ag")
        .cvar("mp_forcerespawn", 0)
        .start();
    let bot = scene.bot("start");
    for _ in 0..3 {
        scene.run(1.5);
        scene.kill(bot);
        assert!(!scene.is_alive(bot) && scene.run_until(3.0, || scene.is_alive(bot)));
    }
}

#[scene]
fn bots_do_not_spawn_on_each_other_where_spawn_points_are_few() {
    for kept in [1, 2] {
        // The same length, so that the map's lumps stay where they are.
        let (class, mut map) = (
            b"info_player_deathmatch",
            fs::read(our_map("racc_arena")).unwrap(),
        );
        let places = (0..map.len()).filter(|&at| map[at..].starts_with(class));
        for at in Vec::from_iter(places.skip(kept)) {
            map[at..][..class.len()].copy_from_slice(b"info_null\"            ");
            map[at + class.len()] = b' ';
        }
        let setup = racc_libraries::setup(Mode::Proxy).embedded_map("few.bsp", map.leak());
        let [kills, by_world] = rates(setup, 1.5);
        assert!(
            kills > 1.0 && by_world < 0.3,
            "{kills} and {by_world} with {kept}"
        );
    }
}

#[scene]
fn a_long_jump_that_comes_with_no_message_is_known() {
    let scene = scene("long_jump").start();
    let bot = scene.bot("start");
    scene.run(1.0);
    // SAFETY: every engine has this slot, and it is given a player and two C strings.
    scene.engine(|table| unsafe {
        (*table).pfnSetPhysicsKeyValue.unwrap()(scene.edict(bot), c"slj".as_ptr(), c"1".as_ptr());
    });
    scene.put(bot, "start");
    scene.run(0.2);
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 10.0));
}

#[test]
fn bots_stop_while_xash_is_paused() {
    for mode in [Mode::Metamod, Mode::Proxy] {
        let server = started(setup("set quota 3").mode(mode).flavour(Flavour::Xash));
        let human = server.join_human("Human");
        let moves = || {
            server.run(0.5);
            server.take_log();
            server.run(1.0);
            let is_bots = |it: &&LogEntry| matches!(it.call, LoggedCall::Move { player, .. } if player != human);
            server.take_log().iter().filter(is_bots).count()
        };
        assert!(moves() > 50);
        server.command("pause");
        assert_eq!(moves(), 0);
        server.command("pause");
        assert!(moves() > 50);
    }
}

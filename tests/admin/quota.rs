//! How many bots there are.

use racc_ffi::{FL_GODMODE, FL_PROXY};
use racc_harness::{Flavour, Mode, Setup, our_map};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{MAP, assert_says, bots, change_level, names, setup, started};

#[test]
fn with_no_settings_at_all_six_bots_play() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let bare = Setup::new(mode, racc_libraries::game()).plugin(racc_libraries::plugin());
        let server = started(bare.map(our_map(MAP)));
        assert_eq!(server.players().len(), 6);
        let moves = |&bot: &usize| server.vars(bot).velocity != [0.0; 3];
        assert!(server.run_until(5.0, || server.players().iter().any(moves)));
        assert_says(&server.command("racc get quota"), "quota is 6, the default");
    }
}

#[test]
fn the_default_quota_leaves_alone_an_admin_who_lists_his_own_bots() {
    assert_eq!(names(&started(setup("add name=One"))), ["One"]);
    assert_eq!(
        names(&started(setup("").command("racc add name=One"))),
        ["One"]
    );
    assert_eq!(bots(&started(setup("add name=One; set quota 3"))), 3);
    assert_eq!(bots(&started(setup("set quota 3; add name=One"))), 3);
}

#[test]
fn the_count_returns_as_humans_join_watch_and_leave_in_any_order() {
    for (seed, flavour) in [(1, Flavour::GoldSrc), (2, Flavour::Xash)] {
        let server = started(
            setup("set quota 6; set hold_fire on")
                .flavour(flavour)
                .frame_msec(50.0),
        );
        let mut random = Pcg32::seed_from_u64(seed);
        // Each with whether he watches.
        let mut humans: Vec<(usize, bool)> = Vec::new();
        let mut before = 6;
        for step in 0..40 {
            server.take_console();
            let (someone, mut kicked) = (random.random_range(0..humans.len().max(1)), 0);
            match random.random_range(0..5) {
                0 | 1 if humans.len() < 7 => {
                    let human = server.join_human(&format!("Human {step}"));
                    server.release(human);
                    // Two who go from a death to the spectators would be taken for a mode with rounds.
                    server.edit(human, |vars| vars.flags |= FL_GODMODE);
                    humans.push((human, false));
                }
                _ if humans.is_empty() => {}
                2 => {
                    server.kick(humans.remove(someone).0);
                    kicked = 1;
                }
                _ => {
                    let (human, watches) = &mut humans[someone];
                    *watches = !*watches;
                    server.edit(*human, |vars| vars.iuser1 = i32::from(*watches));
                }
            }
            server.run(9.0);
            let playing = humans.iter().filter(|(_, watches)| !watches).count();
            let now = bots(&server);
            assert_eq!(
                now,
                6_usize.saturating_sub(playing).min(7 - humans.len()),
                "{humans:?}"
            );
            assert_eq!(server.players().len(), now + humans.len());
            let dropped = server.console().matches("Dropped").count();
            assert_eq!(
                dropped,
                kicked + usize::saturating_sub(before, now),
                "bots churned"
            );
            before = now;
        }
        humans.iter().for_each(|&(human, _)| server.kick(human));
        server.run(1.5);
        assert_eq!(bots(&server), 6);
        assert_says(
            &server.command("racc get quota"),
            "quota is 6, from racc.cfg, line 1",
        );
    }
}

#[test]
fn a_short_spell_as_a_spectator_moves_no_bot() {
    let server = started(setup("set quota 3"));
    let human = server.join_human("Human");
    server.release(human);
    for watches in [0, 1, 0, 1, 0] {
        server.edit(human, |vars| vars.iuser1 = watches);
        server.run(5.0);
        assert_eq!(bots(&server), 2);
    }
}

#[test]
fn hltv_takes_a_slot_but_is_neither_a_player_nor_a_human() {
    let server = started(setup("set quota 4; set wait_for_human on"));
    let relay = server.join_human_with("HLTV", &[("*hltv", "1")]);
    server.edit(relay, |vars| vars.flags |= FL_PROXY);
    server.join_bot("Foreign");
    server.run(1.0);
    assert_eq!(bots(&server), 0);
    let human = server.join_human("Human");
    server.run(1.0);
    assert_eq!(bots(&server), 2);
    server.command("racc set quota 32; racc set free_slots 2");
    server.run(1.0);
    assert_eq!((bots(&server), server.players().len()), (3, 6));
    server.kick(human);
    server.run(0.5);
    assert_eq!(names(&server), ["HLTV", "Foreign"]);
}

#[test]
fn max_bots_counts_humans_and_min_bots_is_a_floor() {
    let server = started(setup(
        "min_bots 2\nmax_bots 4\nbotskill 1\naddbot \"\" One 5\naddbot gina Two\naddbot robo Three",
    ));
    assert_eq!(names(&server), ["One", "Two", "Three", "Bandit"]);
    assert_eq!(server.info(2, "model"), "gina");
    assert_says(&server.command("racc list"), "slot 1   novice");
    assert_says(&server.command("racc list"), "slot 2   expert");
    let humans = ["A", "B", "C"].map(|name| server.join_human(name));
    server.run(1.0);
    assert_eq!(names(&server), ["One", "Two", "A", "B", "C"]);
    humans.into_iter().for_each(|human| server.kick(human));
    for _ in 0..3 {
        change_level(&server, MAP);
        assert_eq!(names(&server), ["One", "Two", "Three", "Bandit"]);
    }
    server.command("racc kickall");
    server.run(6.0);
    assert!(server.players().is_empty());
    server.command("racc addbot; racc botdontshoot 1; racc observer 1");
    server.run(0.5);
    assert_eq!(names(&server), ["Bandit"]);
    assert_eq!(
        ["racc_hold_fire", "racc_ignore_humans"].map(|name| server.cvar(name)),
        ["1", "1"]
    );
}

#[test]
fn twelve_bots_from_three_names_keep_one_prefix_over_ten_maps() {
    let list =
        "MiXed case\nTaken\n[bot] Marked model=gman topcolor=7 personality=griefer skill=hard";
    let server = setup("set quota 13; set prefix \"[BOT] \"")
        .slots(16)
        .file("addons/racc/names.txt", list)
        .start()
        .unwrap();
    server.join_human("[bot] TAKEN");
    let is_full = || server.players().len() == 13;
    assert!(server.run_until(10.0, is_full));
    let first = names(&server);
    assert_eq!(
        first[..4],
        [
            "[bot] TAKEN",
            "[BOT] MiXed case",
            "[bot] Marked",
            "[BOT] Bandit"
        ]
    );
    let distinct: std::collections::HashSet<_> =
        first.iter().map(|name| name.to_lowercase()).collect();
    assert_eq!(distinct.len(), 13);
    assert!(
        distinct
            .iter()
            .all(|name| name.starts_with("[bot] ") && name.matches("[bot]").count() == 1)
    );
    for _ in 0..10 {
        change_level(&server, MAP);
        server.run_until(10.0, is_full);
        assert_eq!(names(&server), first);
        assert_eq!(
            ["model", "topcolor", "*bot"].map(|key| server.info(3, key)),
            ["gman", "7", "1"]
        );
    }
    let list = server.command("racc list");
    let marked = list.lines().find(|line| line.contains("Marked")).unwrap();
    assert!(
        marked.contains(" hard ") && marked.ends_with("personality=griefer"),
        "{marked}"
    );

    server.command("racc set quota 0; racc add name=Exact");
    server.run(1.5);
    assert_eq!(names(&server), ["[bot] TAKEN", "Exact"]);
}

#[test]
fn a_quota_that_another_plugin_fights_does_not_spin() {
    let server = started(setup("set quota 1"));
    let mut joins = 0;
    for _ in 0..200 {
        server.run(0.1);
        server.players().into_iter().for_each(|bot| {
            server.kick(bot);
            joins += 1;
        });
    }
    assert!((3..=5).contains(&joins), "{joins} joins in 20 s");
}

#[test]
fn bots_alone_at_the_intermission_move_on_after_the_chat_time() {
    let cycle = setup("set quota 3").file("mapcycle.txt", crate::support::OTHER_MAP);
    let server = started(cycle.cvar("mp_timelimit", 0.1).cvar("mp_chattime", 5));
    let start = server.uptime() - server.time();
    assert!(server.run_until(30.0, || server.map_name() != MAP));
    let seconds = server.uptime() - start;
    assert!(
        (10.0..13.0).contains(&seconds),
        "the map lasted {seconds} s"
    );
    server.run(1.5);
    assert_eq!(bots(&server), 3);
}

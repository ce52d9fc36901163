//! Map changes, late loads, unloads and restarts.

use std::thread;
use std::time::Duration;

use racc_ffi::{FL_FAKECLIENT, Meta_DetachFn, PNL_FILE_NEWER, PT_CHANGELEVEL};
use racc_harness::{Mode, our_map};

use crate::support::{
    ByHand, EXACT_HEAP, MAP, add, alone, assert_plays, assert_says, count, every_way, heap_bytes,
    joined, names, setup,
};

#[test]
fn bots_come_back_after_either_kind_of_map_change() {
    for setup in every_way() {
        let server = setup.extra_map(our_map("rooms_walk")).start().unwrap();
        server.command("racc add name=One skill=expert; racc set quota 2");
        server.run(1.0);
        for change in ["changelevel rooms_walk".into(), format!("map {MAP}")] {
            server.command(&change);
            assert_eq!(server.players(), [0_usize; 0], "a bot stayed on as a ghost");
            assert_plays(&server, joined(&server, "One"));
            assert_eq!(names(&server), ["One", "Bandit"]);
            assert_says(&server.command("racc list"), "expert");
            assert_says(&server.command("racc status"), &server.map_name());
        }
    }
}

#[test]
fn a_bot_that_has_just_lost_its_flag_does_not_haunt_the_next_map() {
    for setup in every_way() {
        let server = setup.start().unwrap();
        let bot = add(&server, "One");
        server.edit(bot, |vars| vars.flags &= !FL_FAKECLIENT);
        server.command(&format!("changelevel {MAP}"));
        server.run(0.5);
        assert_eq!(names(&server), ["One"]);
        assert_plays(&server, joined(&server, "One"));
    }
}

#[test]
fn it_loads_in_mid_map_unloads_and_loads_again_as_new() {
    let server = setup(Mode::MetamodLate).start().unwrap();
    let human = server.join_human("Human");
    for _ in 0..3 {
        server.run(0.5);
        server.load_plugin().unwrap();
        assert_says(&server.command("racc list"), "no bots");
        assert_says(&server.command("racc set hold_fire"), "hold_fire is off");
        server.command("racc set hold_fire on");
        assert_plays(&server, add(&server, "One"));
        assert_says(
            &server.command("racc status"),
            "1 of our bots and 1 other players",
        );
        assert!(server.unload_plugin());
        assert_eq!(server.players(), [human]);
        assert_eq!(server.cvar("racc_version"), "");
    }
}

#[test]
fn a_reload_for_a_newer_file_is_declined_and_the_bots_play_on() {
    let server = setup(Mode::Metamod).start().unwrap();
    let bot = add(&server, "One");
    let path = server.game_dir().join("addons/racc/racc.so");
    let plugin = ByHand::open(&server, &path);
    // SAFETY: the export has this type.
    let agreed = server.engine(|_| unsafe {
        plugin.export::<Meta_DetachFn>(c"Meta_Detach")(PT_CHANGELEVEL, PNL_FILE_NEWER)
    });
    assert_eq!(agreed, 0);
    assert_says(&server.console(), "when the server restarts");
    assert_plays(&server, bot);
}

#[test]
fn five_hundred_map_changes_and_reloads_leave_nothing_behind() {
    if !alone(&[EXACT_HEAP]) {
        return;
    }
    let server = setup(Mode::MetamodLate).start().unwrap();
    let at_rest = || (count("/proc/self/task"), count("/proc/self/fd"));
    let before = at_rest();
    let round = || {
        server.load_plugin().unwrap();
        // With no cache, each map starts a build, and the short visits end in the middle of it.
        server.command("racc set data off; racc add; racc add");
        for change in 0..50 {
            server.run([0.0, 0.01, 0.02, 0.3][change % 4]);
            // On GoldSrc, `map` deactivates twice.
            server.command(&format!(
                "{} {MAP}",
                ["changelevel", "map", "changelevel"][change % 3]
            ));
        }
        server.run(0.3);
        assert_eq!(server.players().len(), 2);
        server.command(&format!("changelevel {MAP}"));
        let loaded = heap_bytes(&server);
        server.run(0.02);
        assert!(server.unload_plugin());
        loaded
    };
    let sizes: Vec<_> = (0..10).map(|_| round()).collect();
    println!("heap after each 50 changes: {sizes:?}");
    // A leak of 200 bytes a map would show. A worker that has not yet let go of a build adds to some.
    let least = |sizes: &[usize]| *sizes.iter().min().unwrap();
    assert!(least(&sizes[6..]) < least(&sizes[1..5]) + 40_000);
    let mut patience = 0..1000;
    // The kernel lists a thread for a moment after it has been joined.
    while at_rest() != before && patience.next().is_some() {
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(at_rest(), before, "threads or files are left");
}

#[test]
fn a_single_player_game_is_left_alone() {
    for setup in every_way() {
        let server = setup
            .slots(1)
            .cvar("deathmatch", 0)
            .command("racc set quota 4")
            .start()
            .unwrap();
        server.run(0.5);
        assert_says(&server.command("racc add"), "deathmatch only");
        server.run(0.5);
        assert_eq!(server.players(), [0_usize; 0]);
        assert!(!server.game_dir().join("addons/racc/data").exists());
    }
}

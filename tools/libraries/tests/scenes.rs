//! Scenes with the plugin's bots in them.

use std::fs;

use racc_harness::Mode;
use racc_libraries::scene;

#[scene(once)]
fn a_bot_is_put_at_its_marker_and_watched_from_there() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let room = scene("flat").mode(mode).start();
        let bot = room.bot_with("start", "name=Ada");
        // A bot sends nothing for its first 0.6 s.
        room.run(1.0);
        room.take_log();
        room.run(2.0);
        assert_eq!(room.name(bot), "Ada");
        assert!(room.track(bot)[0].origin.distance(room.marker("start")) < 41.0);
        let commanded: u32 = room
            .commands(bot)
            .iter()
            .map(|&(_, msec)| u32::from(msec))
            .sum();
        assert!((1900..=2100).contains(&commanded), "{commanded} ms");
    }
}

#[scene]
fn a_bot_goes_where_it_is_sent_also_after_a_map_change() {
    let room = scene("flat").set("hold_fire", "on").start();
    let bot = room.bot("start");
    room.send(bot, "goal");
    assert!(room.reaches(bot, "goal", 15.0));

    room.change_level();
    assert!(room.run_until(10.0, || room.players() == [bot]));
    room.put(bot, "goal");
    room.send(bot, "start");
    assert!(room.reaches(bot, "start", 15.0));
}

#[scene(once)]
fn a_restart_keeps_the_plugins_folder_and_nothing_else() {
    let room = scene("flat").start();
    room.bot("start");
    fs::write(room.game_dir().join("addons/racc/kept"), "kept").unwrap();
    let room = room.restart();
    assert_eq!(
        fs::read(room.game_dir().join("addons/racc/kept")).unwrap(),
        b"kept"
    );
    assert_eq!(room.players(), []);
    assert_eq!(room.bot("goal"), 1);
}

//! Changing how well bots play, and whom they fight.

use racc_harness::Scene;
use racc_libraries::scene;

use crate::support::{assert_says, shoot};

/// The seconds until a bot that is put face to face with a human wounds him, or `None`.
fn first_wound(room: &Scene, bot: usize, human: usize) -> Option<f64> {
    room.put(bot, "start");
    room.put(human, "goal");
    room.look_at(bot, room.origin(human));
    room.edit(human, |vars| vars.health = 1000.0);
    let start = room.time();
    (room.run_until(8.0, || room.health(human) < 1000.0)).then(|| room.time() - start)
}

#[scene]
fn a_new_level_takes_effect_at_once_without_a_rejoin() {
    let slow = "[novice]\nreaction_seconds = 2\nnotice_seconds = 2\ntremor = 0";
    let times = ["novice", "expert"].map(|level| {
        let room = scene("flat")
            .setup(|setup| setup.file("addons/racc/levels.toml", slow))
            .start();
        let bot = room.bot_with("start", "name=One skill=normal");
        let user_id = room.user_id(bot);
        assert_says(
            &room.command(&format!("racc skill One {level}")),
            &format!("One is now {level}"),
        );
        room.run(1.0);
        let seconds = first_wound(&room, bot, room.human("goal"));
        assert_eq!(room.user_id(bot), user_id);
        room.change_level();
        assert_says(&room.command("racc list"), level);
        seconds.unwrap_or(8.0)
    });
    assert!(times[0] > 2.0 && times[1] < 2.0, "{times:?}");
}

#[scene]
fn auto_rises_while_the_human_wins_and_falls_while_he_loses() {
    let room = scene("flat").set("hold_fire", "on").start();
    let (bot, human) = (room.bot_with("start", "skill=auto"), room.human("goal"));
    assert_says(&room.command("racc list"), "auto:normal");
    for _ in 0..4 {
        shoot(&room, human, bot);
    }
    room.run(0.2);
    assert_says(&room.command("racc list"), "auto:hard");

    room.command("racc set hold_fire off");
    for _ in 0..10 {
        assert!(room.run_until(15.0, || room.is_alive(human) && room.is_alive(bot)));
        room.put(bot, "start");
        room.put(human, "goal");
        room.look_at(bot, room.origin(human));
        room.edit(human, |vars| vars.health = 1.0);
        assert!(room.run_until(30.0, || !room.is_alive(human)));
    }
    room.change_level();
    room.run(0.5);
    assert_says(&room.command("racc list"), "auto:easy");
}

#[scene]
fn an_observer_is_ignored_and_other_bots_are_not() {
    let room = scene("flat").start();
    room.command("racc observer 1");
    let (bot, human) = (room.bot_with("start", "skill=expert"), room.human("goal"));
    assert_eq!(first_wound(&room, bot, human), None);
    room.command("racc observer 0");
    assert!(first_wound(&room, bot, human).is_some());
    room.kick(human);
    room.command("racc observer 1");
    let foreign = room.join_bot("Foreign");
    room.run(0.2);
    assert!(first_wound(&room, bot, foreign).is_some());
}

#[test]
fn faculties_come_from_the_options_or_else_from_the_settings() {
    let room = scene("flat").set("squad", "off").start();
    room.command(
        "racc add name=One; racc add name=Two squad=on mind=bare personality=escort:2+griefer",
    );
    let list = room.command("racc list");
    let [one, two] = [0, 1].map(|index| list.lines().nth(index).unwrap());
    assert!(one.ends_with(" squad=off"), "{one}");
    assert!(
        two.ends_with("personality=griefer+escort:2 mind=bare"),
        "{two}"
    );
}

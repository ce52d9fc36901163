//! Hops and long jumps for speed, and the keys of a run.

use glam::Vec3Swizzles;
use racc_ffi::{IN_BACK, IN_FORWARD, IN_JUMP, IN_MOVELEFT, IN_MOVERIGHT};
use racc_harness::{Scene, Stage};
use racc_libraries::scene;

use crate::peaceful;

/// A bot's way from a room's start to its goal: the seconds, and its top speed.
fn run(stage: Stage, skill: &str, item: Option<&str>) -> (Scene, usize, f64, f32) {
    let scene = stage.start();
    let bot = scene.bot_with("start", &format!("skill={skill}"));
    scene.send(bot, "start");
    item.inspect(|item| scene.give(bot, item));
    scene.run(1.0);
    scene.put(bot, "start");
    scene.take_log();
    let start = scene.time();
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 10.0));
    let speeds = scene
        .track(bot)
        .into_iter()
        .map(|it| it.velocity.xy().length());
    let (seconds, fastest) = (scene.time() - start, speeds.fold(0.0, f32::max));
    (scene, bot, seconds, fastest)
}

#[scene]
fn a_novice_walks_and_an_expert_hops_and_is_there_sooner() {
    let (scene, novice, walking, pace) = run(peaceful("flat"), "novice", None);
    assert!(!scene.pressed(novice, IN_JUMP) && pace < 320.0, "{pace}");
    let (scene, expert, hopping, pace) = run(peaceful("flat"), "expert", None);
    assert!(scene.pressed(expert, IN_JUMP) && pace > 340.0, "{pace}");
    assert!(hopping < 0.95 * walking, "{hopping} {walking}");
}

#[scene]
fn a_long_jump_is_used_for_speed() {
    let (.., hopping, _) = run(peaceful("flat"), "expert", None);
    let (.., leaping, pace) = run(peaceful("flat"), "expert", Some("item_longjump"));
    assert!(
        pace > 520.0 && leaping < 0.9 * hopping,
        "{pace} {leaping} {hopping}"
    );
}

#[scene]
fn the_keys_do_not_flutter_on_a_course_between_two_of_them() {
    let room = scene("flat").on_foot().start();
    let (bot, human) = (room.bot_with("start", "skill=expert"), room.human("goal"));
    let (start, goal) = (room.marker("start"), room.marker("goal"));
    // As it passes him, its view swings through every angle to its course.
    room.place(human, start.midpoint(goal) + glam::Vec3::Y * 200.0);
    room.edit(human, |vars| vars.health = 10_000.0);
    room.take_log();
    room.send(bot, "goal");
    assert!(room.reaches(bot, "goal", 6.0));
    let directions = IN_FORWARD | IN_BACK | IN_MOVELEFT | IN_MOVERIGHT;
    let mut keys: Vec<_> = (room.commands(bot).iter())
        .map(|it| it.0.buttons & directions)
        .collect();
    keys.dedup();
    assert!((3..16).contains(&keys.len()), "{keys:?}");
}

#[scene]
fn spare_gauss_cells_are_spent_on_speed_and_the_last_are_kept() {
    let [spare, last] = [3, 0].map(|clips| {
        let scene = peaceful("flat").start();
        let bot = scene.bot_with("start", "skill=expert");
        scene.send(bot, "start");
        scene.give(bot, "weapon_gauss");
        (0..clips).for_each(|_| scene.give(bot, "ammo_gaussclip"));
        scene.run(2.0);
        scene.put(bot, "start");
        scene.send(bot, "goal");
        assert!(scene.reaches(bot, "goal", 5.0) && scene.health(bot) == 100.0);
        crate::ever(&scene, bot, |sample| sample.velocity.xy().length() > 600.0)
    });
    assert!(spare && !last);
}

//! Doors and buttons. The sliding doors of these rooms are 128 high, with a lip of 4, and rise at 200.

use glam::Vec3;
use racc_ffi::*;

use crate::room::{EAST, TestRoom, WEST, near, rooms};

const OPEN: f32 = 124.0;
const TOUCH_DOOR: &str = "*1";
const HINGED_DOOR: &str = "*2";
const USE_DOOR: &str = "*3";
const BUTTON: &str = "*5";

fn height(room: &TestRoom, model: &str) -> f32 {
    room.origin(room.brush(model)).z
}

#[test]
fn a_touched_door_slides_its_size_less_its_lip_waits_and_shuts() {
    let room = rooms("doors").start();
    let player = room.enter("door_touch.start");
    room.walk(player, EAST);
    room.time_until(|| height(&room, TOUCH_DOOR) > 0.0);
    let opening = room.time_until(|| height(&room, TOUCH_DOOR) >= OPEN);
    near(opening, OPEN / 200.0, 0.02);
    near(
        room.time_until(|| height(&room, TOUCH_DOOR) < OPEN),
        4.0,
        0.03,
    );
    room.time_until(|| height(&room, TOUCH_DOOR) == 0.0);
    assert!(room.origin(player).x > room.marker("door_touch.goal").x);
}

#[test]
fn a_named_door_only_rattles_when_touched() {
    let room = rooms("doors").edit("*4", "locked_sound=12").start();
    let player = room.enter("door_button.start");
    room.walk(player, EAST);
    room.run(5.0);
    assert_eq!(height(&room, "*4"), 0.0);
    let mut rattles = room.heard();
    rattles.retain(|sample| sample == "buttons/latchlocked1.wav");
    assert_eq!(rattles.len(), 2, "one every 3 s");
}

#[test]
fn a_use_only_door_ignores_a_touch() {
    let room = rooms("doors").start();
    let player = room.enter("door_use.start");
    room.walk(player, EAST);
    room.run(2.0);
    assert_eq!(height(&room, USE_DOOR), 0.0);
    room.tap(player, room.brush(USE_DOOR), IN_USE);
    room.run(1.0);
    assert_eq!(height(&room, USE_DOOR), OPEN);
}

#[test]
fn a_toggling_door_that_starts_open_shuts_at_one_signal_and_opens_at_the_next() {
    let plan = rooms("doors").edit("*4", "spawnflags=33; target=moved; netname=shut");
    let room = plan.counting("moved").counting("shut").start();
    assert_eq!(height(&room, "*4"), OPEN);
    for (expected, moves) in [(0.0, 1.0), (OPEN, 2.0)] {
        room.fire("door_button_door");
        room.run(6.0);
        assert_eq!(height(&room, "*4"), expected);
        assert_eq!((room.count("moved"), room.count("shut")), (moves, 1.0));
    }
}

#[test]
fn a_door_with_a_wait_of_minus_one_stays_open_and_a_passable_one_stops_nobody() {
    let plan = rooms("doors").edit("*4", "wait=-1");
    let room = plan.edit(TOUCH_DOOR, "spawnflags=8").start();
    room.fire("door_button_door");
    let player = room.enter("door_touch.start");
    room.walk(player, EAST);
    room.run(2.2);
    assert!(room.origin(player).x > room.marker("door_touch.goal").x);
    assert_eq!(height(&room, TOUCH_DOOR), 0.0);
    room.run(10.0);
    assert_eq!(height(&room, "*4"), OPEN);
}

#[test]
fn a_hinged_door_swings_away_from_either_side_unless_it_is_one_way() {
    let swing = |flags: &str, from: &str, yaw: f32| {
        let room = rooms("doors").edit(HINGED_DOOR, flags).start();
        let (player, door) = (room.enter(from), room.brush(HINGED_DOOR));
        room.walk(player, yaw);
        room.time_until(|| room.yaw(door) != 0.0);
        room.put(player, room.marker(from));
        room.run(1.0);
        room.yaw(door)
    };
    // The leaf reaches north from its hinge, so a clockwise turn takes it east.
    assert_eq!(swing("spawnflags=0", "door_rotating.start", EAST), -90.0);
    assert_eq!(swing("spawnflags=0", "door_rotating.goal", WEST), 90.0);
    assert_eq!(swing("spawnflags=18", "door_rotating.start", EAST), -90.0);
    assert_eq!(swing("spawnflags=16", "door_rotating.goal", WEST), 90.0);
}

#[test]
fn a_hinged_door_turns_about_the_axis_of_its_flags() {
    for (flags, axis) in [(64, Vec3::Z), (128, Vec3::X), (130, Vec3::NEG_X)] {
        let keys = format!("spawnflags={flags}; targetname=hatch");
        let room = rooms("doors").edit(HINGED_DOOR, &keys).start();
        room.fire("hatch");
        room.run(1.0);
        let angles = room.vars(room.named("hatch")).angles;
        assert_eq!(Vec3::from(angles), axis * 90.0);
    }
}

#[test]
fn a_blocked_door_hurts_and_reopens_together_with_its_namesake() {
    let plan = rooms("doors").edit("*4", "dmg=7; wait=1");
    let room = plan
        .edit("*7", "targetname=door_button_door; wait=1")
        .start();
    let player = room.enter("door_button.start");
    room.fire("door_button_door");
    room.run(1.0);
    room.put(player, Vec3::new(1096.0, -1792.0, 36.0));
    room.time_until(|| room.health(player) < 100.0);
    room.run(0.5);
    assert_eq!(room.health(player), 93.0);
    assert_eq!([height(&room, "*4"), height(&room, "*7")], [OPEN; 2]);
}

#[test]
fn a_door_stays_locked_until_its_master_is_on() {
    let room = rooms("doors").start();
    let (walker, helper) = (
        room.enter("door_locked.start"),
        room.enter("door_locked.button"),
    );
    room.walk(walker, EAST);
    room.run(3.0);
    assert_eq!(height(&room, "*9"), 0.0);
    room.tap(helper, room.brush("*10"), IN_USE);
    room.run(1.0);
    assert_eq!(height(&room, "*9"), OPEN);
}

#[test]
fn a_button_with_health_needs_a_shot() {
    let room = rooms("doors").start();
    let (player, button) = (room.enter("door_shoot.start"), room.brush("*12"));
    room.tap(player, button, IN_ATTACK);
    room.run(1.0);
    assert_eq!(height(&room, "*11"), OPEN);

    let plan = rooms("doors").edit(BUTTON, "health=1");
    let room = plan.edit("*6", "health=1").start();
    let player = room.enter("door_button.button");
    room.tap(player, room.brush(BUTTON), IN_USE);
    room.run(1.0);
    assert_eq!(height(&room, "*4"), 0.0);
}

#[test]
fn a_button_fires_when_it_is_fully_in_and_is_deaf_until_it_is_back() {
    // 32 high less the usual lip of 4, at the usual 40 a second, is 0.7 s each way.
    let plan = rooms("doors").edit(BUTTON, "spawnflags=0; angles=90 0 0; target=rings");
    let room = plan.counting("rings").start();
    let (player, button) = (room.enter("door_button.button"), room.brush(BUTTON));
    room.tap(player, button, IN_USE);
    near(room.time_until(|| room.count("rings") == 1.0), 0.7, 0.03);
    near(height(&room, BUTTON), -28.0, 0.01);
    room.tap(player, button, IN_USE);
    near(room.time_until(|| height(&room, BUTTON) == 0.0), 1.7, 0.05);
    assert_eq!(room.count("rings"), 1.0);
}

#[test]
fn a_toggling_button_fires_both_ways_and_a_touch_button_ignores_the_use_key() {
    for (flags, by_use, by_touch) in [(33, 2.0, 2.0), (257, 0.0, 1.0)] {
        let keys = format!("spawnflags={flags}; wait=9; target=rings; origin=-8 0 0");
        let room = rooms("doors").edit(BUTTON, &keys).counting("rings").start();
        let player = room.enter("door_button.button");
        for _ in 0..2 {
            room.tap(player, room.brush(BUTTON), IN_USE);
        }
        assert_eq!(room.count("rings"), by_use);
        room.walk(player, EAST);
        room.run(1.0);
        assert_eq!(room.count("rings"), by_touch);
    }
}

#[test]
fn a_door_follows_its_wheel_while_use_is_held_and_sinks_when_the_wheel_springs_back() {
    let wheel = "classname=momentary_rot_button; spawnflags=16; distance=90; speed=45; \
        returnspeed=90; target=door_button_door; origin=1080 -1712 64";
    let plan = rooms("doors").edit(HINGED_DOOR, wheel);
    let plan = plan.edit("*4", "classname=momentary_door");
    let room = plan.edit(BUTTON, "health=1").edit("*6", "health=1").start();
    let player = room.enter("door_button.button");
    room.press_at(player, Vec3::new(1080.0, -1712.0, 64.0), IN_USE);
    room.run(1.0);
    near(room.yaw(room.brush(HINGED_DOOR)), 45.0, 1.0);
    near(height(&room, "*4"), OPEN / 2.0, 8.0);
    room.run(2.0);
    near(height(&room, "*4"), OPEN, 0.1);
    room.put(player, room.marker("door_button.start"));
    room.run(2.0);
    assert_eq!(room.yaw(room.brush(HINGED_DOOR)), 0.0);
    assert!(height(&room, "*4") < OPEN / 8.0);
}

#[test]
fn a_toggled_wall_comes_and_goes() {
    let wall = "classname=func_wall_toggle; spawnflags=1";
    let room = rooms("doors").edit("*4", wall).start();
    let player = room.enter("door_button.start");
    for passes in [true, false, true] {
        room.put(player, room.marker("door_button.start"));
        room.walk(player, EAST);
        room.run(2.0);
        assert_eq!(room.origin(player).x > 1100.0, passes);
        room.fire("door_button_door");
    }
}

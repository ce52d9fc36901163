//! Lifts, trains, belts and turning brushes.

use glam::Vec3;
use racc_ffi::*;
use racc_harness::Input;

use crate::room::{EAST, RoomLayout, TestRoom, near, rooms};

const PLAT: &str = "*1";
const TRAIN: &str = "*9";

fn board_the_train(room: &TestRoom) -> usize {
    let player = room.enter("train.start");
    room.put(player, room.centre(room.brush(TRAIN)).with_z(36.0));
    room.run(0.1);
    player
}

#[test]
fn a_plat_stays_up_under_a_rider_and_leaves_a_second_after_them() {
    let room = rooms("rides").start();
    let (player, plat) = (room.enter("lift_plat.start"), room.brush(PLAT));
    assert_eq!(room.origin(plat).z, -192.0);
    room.put(player, room.marker("lift_plat.lift"));
    near(
        room.time_until(|| room.origin(plat).z == 0.0),
        192.0 / 150.0,
        0.03,
    );
    room.run(6.0);
    near(room.origin(player).z, 228.0, 0.1);
    room.put(player, room.marker("lift_plat.goal"));
    near(room.time_until(|| room.origin(plat).z < 0.0), 1.0, 0.03);
}

#[test]
fn a_named_plat_waits_at_the_top_until_it_is_fired() {
    let room = rooms("rides").edit(PLAT, "targetname=lift").start();
    let (player, plat) = (room.enter("lift_plat.goal"), room.brush(PLAT));
    room.put(player, room.marker("lift_plat.lift").with_z(228.0));
    room.run(1.0);
    room.put(player, room.marker("lift_plat.goal"));
    assert_eq!(room.travel(plat, 5.0), Vec3::ZERO);
    room.fire("lift");
    room.run(2.0);
    assert_eq!(room.origin(plat).z, -192.0);
}

#[test]
fn a_turning_plat_that_toggles_turns_and_sinks_together() {
    let keys = "classname=func_platrot; targetname=lift; spawnflags=1; height=150; rotation=80";
    let room = rooms("doors")
        .edit("*2", keys)
        .edit("*2", "speed=150")
        .start();
    let plat = room.named("lift");
    assert_eq!(room.yaw(plat), 80.0);
    room.fire("lift");
    room.run(0.5);
    near(room.yaw(plat), 40.0, 2.0);
    room.run(6.0);
    assert_eq!((room.yaw(plat), room.origin(plat).z), (0.0, 64.0 - 150.0));
}

#[test]
fn a_descending_lift_hurts_whoever_is_under_it_and_goes_back() {
    let room = rooms("rides").start();
    let player = room.enter("lift_call.start");
    room.put(player, room.marker("lift_call.lift").with_z(36.0));
    room.fire("lift_call_lift");
    room.run(4.0);
    assert_eq!(room.health(player), 50.0);
    assert_eq!(room.origin(room.named("lift_call_lift")), Vec3::ZERO);
}

#[test]
fn a_train_carries_its_rider_from_corner_to_corner_and_waits() {
    let plan = rooms("rides").edit(TRAIN, "targetname=ferry");
    let room = plan
        .edit("train_stop2", "message=bell")
        .counting("bell")
        .start();
    let player = board_the_train(&room);
    assert_eq!(room.travel(player, 1.0).x, 0.0);
    room.fire("ferry");
    near(
        room.time_until(|| room.count("bell") == 1.0),
        512.0 / 128.0,
        0.03,
    );
    near(room.origin(player).x, room.marker("train_stop2").x, 0.1);
    let train = room.brush(TRAIN);
    near(room.time_until(|| room.velocity(train).x < 0.0), 3.0, 0.03);
}

#[test]
fn a_signal_stops_a_train_midway_and_the_next_sends_it_on() {
    let room = rooms("rides").edit(TRAIN, "targetname=ferry").start();
    let train = room.brush(TRAIN);
    for moves in [128.0, 0.0, 128.0] {
        room.fire("ferry");
        near(room.travel(train, 1.0).x, moves, 1.5);
    }
}

#[test]
fn corners_set_the_speed_teleport_and_hold() {
    let plan = rooms("rides").edit("train_stop1", "speed=512; spawnflags=3");
    let plan = plan.edit(TRAIN, "targetname=ferry");
    let room = plan.edit("train_stop2", "wait=1").start();
    room.fire("ferry");
    let train = room.brush(TRAIN);
    room.time_until(|| room.velocity(train).x == 512.0);
    room.time_until(|| room.origin(train).x == 512.0);
    near(room.time_until(|| room.origin(train).x == 0.0), 1.0, 0.03);
    assert_eq!(room.travel(train, 5.0), Vec3::ZERO);
}

#[test]
fn a_train_on_a_ring_of_no_length_does_not_hang_the_server() {
    let room = rooms("rides").edit("train_stop1", "target=train_stop1; wait=0");
    let room = room.start();
    assert_eq!(room.travel(room.brush(TRAIN), 1.0), Vec3::ZERO);
}

#[test]
fn a_blocked_train_presses_on_and_hurts_twice_a_second() {
    let room = rooms("hazards").edit("*2", "dmg=10").start();
    let player = room.enter("crusher.start");
    room.time_until(|| room.origin(room.brush("*2")).z == 0.0);
    room.put(player, room.marker("crusher.harm"));
    room.time_until(|| room.health(player) < 100.0);
    room.run(2.2);
    assert_eq!(room.health(player), 50.0);
}

/// The ferry as a track train. It has no origin brush, so the nodes are offsets from its place.
fn railway() -> RoomLayout {
    let train = "classname=func_tracktrain; targetname=ferry; target=east; speed=90; wheels=32";
    rooms("rides")
        .edit(TRAIN, train)
        .with(
            "path_track",
            "targetname=east; target=middle; origin=512 0 0",
        )
        .with(
            "path_track",
            "targetname=middle; target=west; origin=256 0 0; message=bell",
        )
        .with(
            "path_track",
            "targetname=west; origin=0 0 0; netname=buffers",
        )
        .counting("bell")
        .counting("buffers")
}

#[test]
fn a_track_train_fires_what_it_passes_and_stops_at_the_end_of_the_line() {
    let room = railway().start();
    room.run(0.2);
    let player = board_the_train(&room);
    room.fire("ferry");
    near(
        room.time_until(|| room.count("buffers") == 1.0),
        512.0 / 90.0,
        0.05,
    );
    near(room.origin(room.brush(TRAIN)).x, 0.0, 0.1);
    near(room.origin(player).x, room.marker("train_stop1").x, 0.5);
    assert_eq!(room.count("bell"), 1.0);
}

#[test]
fn a_closed_node_stops_a_track_train_at_the_one_before() {
    let room = railway().edit("west", "spawnflags=1").start();
    room.fire("ferry");
    room.run(6.0);
    near(room.origin(room.brush(TRAIN)).x, 256.0, 0.1);
    room.fire("west");
    room.fire("ferry");
    room.run(3.0);
    near(room.origin(room.brush(TRAIN)).x, 0.0, 0.1);
}

#[test]
fn a_thrown_switch_sends_a_track_train_round_the_bend() {
    let plan = railway().edit("middle", "altpath=siding");
    let room = plan
        .with("path_track", "targetname=siding; origin=256 300 0")
        .start();
    room.fire("middle");
    room.fire("ferry");
    room.run(7.0);
    let train = room.brush(TRAIN);
    assert!(room.origin(train).abs_diff_eq(room.marker("siding"), 0.1));
    // Its nose is its west end, so it heads north at a yaw of 270.
    near(room.yaw(train).rem_euclid(360.0), 270.0, 1.0);
}

#[test]
fn a_driver_works_the_throttle_in_quarters_and_cannot_walk() {
    let room = railway().start();
    let (player, train) = (board_the_train(&room), room.brush(TRAIN));
    room.tap(player, train, IN_USE);
    let seat = room.origin(player) - room.origin(train);
    for (button, speed) in [(IN_FORWARD, -22.5), (IN_FORWARD, -45.0), (IN_BACK, -22.5)] {
        room.hold(player, Input::default());
        room.frame();
        let input = Input {
            forward: 400.0,
            buttons: button,
            ..Input::default()
        };
        room.hold(player, input);
        near(room.travel(train, 1.0).x, speed, 1.0);
    }
    assert!(seat.abs_diff_eq(room.origin(player) - room.origin(train), 0.5));
    room.tap(player, train, IN_USE);
    assert_eq!(room.vars(player).flags & FL_ONTRAIN, 0);
}

#[test]
fn a_belt_adds_its_speed_to_a_walker_and_a_signal_reverses_it() {
    let room = rooms("rides").edit("*10", "targetname=belt").start();
    let player = room.enter("conveyor.start");
    for speed in [270.0 - 200.0, 270.0 + 200.0] {
        room.put(player, room.marker("conveyor.against") - Vec3::X * 256.0);
        room.walk(player, EAST);
        room.run(0.5);
        near(room.travel(player, 0.5).x * 2.0, speed, 10.0);
        room.fire("belt");
    }
}

#[test]
fn a_fan_gathers_speed_in_steps_and_runs_down_when_switched_off() {
    let fan = "classname=func_rotating; targetname=fan; spawnflags=18; speed=500; fanfriction=10";
    let room = rooms("doors").edit("*2", fan).start();
    let spin = || room.vars(room.named("fan")).avelocity[1];
    room.fire("fan");
    near(room.time_until(|| spin() <= -499.9), 1.0, 0.12);
    room.fire("fan");
    near(room.time_until(|| spin() >= -0.1), 1.0, 0.12);
}

#[test]
fn a_harmful_fan_deals_a_tenth_of_its_speed_at_a_touch() {
    let fan = "classname=func_rotating; spawnflags=37; speed=100";
    let room = rooms("doors").edit("*2", fan).start();
    let player = room.enter("door_rotating.start");
    room.walk(player, EAST);
    room.time_until(|| room.health(player) < 100.0);
    assert_eq!(room.health(player), 90.0);
}

#[test]
fn a_pendulum_swings_through_its_distance_and_back() {
    let keys = "classname=func_pendulum; spawnflags=1; distance=60; speed=30";
    let room = rooms("doors").edit("*2", keys).start();
    let pendulum = room.brush("*2");
    room.time_until(|| room.vars(pendulum).avelocity[1] < 0.0);
    near(room.yaw(pendulum), 60.0, 5.0);
    room.time_until(|| room.vars(pendulum).avelocity[1] > 0.0);
    near(room.yaw(pendulum), 0.0, 5.0);
}

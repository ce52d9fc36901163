//! Zones that hurt, push, teleport or change how a player moves.

use glam::Vec3;
use racc_ffi::*;
use racc_harness::Input;

use crate::room::{EAST, NORTH, near, rooms};

const HURT: &str = "*3";
const HEAD_WIND: &str = "*12";
const TELEPORTER: &str = "*14";

#[test]
fn a_hurting_zone_deals_half_its_damage_twice_a_second() {
    let room = rooms("hazards").start();
    let player = room.enter("hurt.start");
    room.put(player, room.marker("hurt.harm"));
    room.run(1.2);
    assert_eq!(room.health(player), 40.0);
}

#[test]
fn the_second_player_to_be_hurt_in_one_instant_is_hurt_again_in_the_next() {
    let room = rooms("hazards").start();
    let players = [room.enter("hurt.start"), room.enter("hurt.goal")];
    for (player, offset) in players.into_iter().zip([-64.0, 64.0]) {
        room.put(player, room.marker("hurt.harm") + Vec3::X * offset);
    }
    room.run(0.3);
    assert_eq!(players.map(|player| room.health(player)), [80.0, 60.0]);
}

#[test]
fn a_hurting_zone_can_start_off_spare_players_or_heal() {
    let health_after = |keys: &str, signals: usize| {
        let plan = rooms("hazards").edit(HURT, "targetname=harm");
        let room = plan.edit(HURT, keys).start();
        let player = room.enter("hurt.start");
        (0..signals).for_each(|_| room.fire("harm"));
        room.edit(player, |vars| vars.health = 70.0);
        room.put(player, room.marker("hurt.harm"));
        room.run(0.7);
        room.health(player)
    };
    assert_eq!(health_after("spawnflags=2", 0), 70.0);
    assert_eq!(health_after("spawnflags=2", 1), 30.0);
    assert_eq!(health_after("spawnflags=8", 0), 70.0);
    assert_eq!(health_after("dmg=-40", 0), 100.0);
}

#[test]
fn winds_add_to_each_other_and_can_be_switched_off() {
    let second = "model=*12; speed=100; angles=0 0 0; targetname=tail";
    let room = rooms("rides").with("trigger_push", second).start();
    let player = room.enter("wind.start");
    for speed in [-300.0, -400.0] {
        room.put(player, room.marker("wind.against") + Vec3::X * 256.0);
        room.run(0.1);
        near(room.travel(player, 0.5).x * 2.0, speed, 10.0);
        room.fire("tail");
    }
}

#[test]
fn a_single_gust_adds_its_speed_once_and_is_gone() {
    let room = rooms("rides")
        .edit(HEAD_WIND, "spawnflags=1; angles=-90 0 0")
        .start();
    let player = room.enter("wind.start");
    room.put(player, room.marker("wind.against"));
    room.time_until(|| room.velocity(player).z > 0.0);
    near(room.velocity(player).z, 400.0, 10.0);
    room.run(0.1);
    assert_eq!(room.find_model(HEAD_WIND), None);
}

#[test]
fn a_teleporter_stops_the_player_and_turns_them_to_face_its_exit() {
    let room = rooms("rides").start();
    let player = room.enter("teleport.start");
    room.release(player);
    room.place(player, room.marker("teleport.entry") + Vec3::Z);
    room.edit(player, |vars| vars.velocity = [200.0, 0.0, 0.0]);
    room.frame_with(|| room.run_move(player, Input::default(), 10));
    let vars = room.vars(player);
    let exit = room.marker("teleport_exit") + Vec3::Z * 37.0;
    assert_eq!((vars.origin, vars.velocity), (exit.into(), [0.0; 3]));
    assert_eq!(vars.angles[1], NORTH);
}

#[test]
fn a_teleporter_that_is_locked_or_not_for_players_leaves_them_be() {
    for keys in ["spawnflags=2", "master=lock", "target=nowhere"] {
        let plan = rooms("rides").with("multisource", "targetname=lock");
        let plan = plan.with("trigger_relay", "target=lock");
        let room = plan.edit(TELEPORTER, keys).start();
        let player = room.enter("teleport.entry");
        near(room.origin(player).x, room.marker("teleport.entry").x, 0.1);
    }
}

#[test]
fn a_gravity_zone_makes_a_jump_higher_in_proportion() {
    let room = rooms("jump").start();
    let player = room.enter("low_gravity.start");
    room.put(player, room.marker("low_gravity.start") + Vec3::X * 256.0);
    room.run(0.2);
    room.press_at(player, Vec3::ZERO, IN_JUMP);
    room.run(0.1);
    room.time_until(|| room.velocity(player).z <= 0.0);
    near(room.origin(player).z - 36.0, 45.0 / 0.25, 0.5);
}

#[test]
fn a_slick_floor_lengthens_the_way_to_a_stop_in_proportion() {
    let skid = |modifier: &str| {
        let plan = rooms("rides").edit(HEAD_WIND, "classname=func_friction; angles=0 0 0");
        let room = plan.edit(HEAD_WIND, modifier).start();
        let player = room.enter("wind.against");
        room.edit(player, |vars| vars.velocity = [200.0, 0.0, 0.0]);
        room.travel(player, 3.0).x
    };
    // At friction 4, 200 decays to 100 in 25 units, and the rest is lost evenly in 12.5 more.
    near(skid("modifier=100"), 37.5, 2.0);
    near(skid("modifier=25"), 4.0 * 37.5, 2.0);
}

#[test]
fn a_trigger_fires_after_its_delay_again_after_its_wait_or_only_once() {
    for (class, firings) in [("trigger_multiple", 3.0), ("trigger_once", 1.0)] {
        let keys = format!("classname={class}; target=rings; wait=1; delay=0.5");
        let room = rooms("hazards").edit(HURT, &keys).counting("rings").start();
        let player = room.enter("hurt.start");
        room.put(player, room.marker("hurt.harm"));
        near(room.time_until(|| room.count("rings") == 1.0), 0.5, 0.03);
        room.run(2.5);
        assert_eq!(room.count("rings"), firings);
    }
}

#[test]
fn a_beam_burns_whoever_stands_in_it_until_it_is_switched_off() {
    let beam = "targetname=beam; spawnflags=1; damage=25; texture=sprites/laserbeam.spr; \
        LightningStart=flat.start; LightningEnd=flat.goal";
    let room = rooms("walk").with("env_beam", beam).start();
    let player = room.enter("corner.start");

    room.put(player, room.marker("flat.start") + Vec3::X * 128.0);
    room.press_at(player, room.marker("flat.goal").with_z(64.0), 0);
    room.run(0.9);
    room.fire("beam");
    room.walk(player, EAST);
    room.run(1.0);
    // Ten doses of 2.5, of which a player takes the whole part.
    near(room.health(player), 80.0, 2.0);
}

//! The rules of movement that no recording shows.

use glam::Vec3;
use racc_ffi::*;
use racc_harness::Input;

use crate::room::{EAST, TestRoom, near, rooms};

fn speed_after(room: &TestRoom, player: usize, seconds: f64) -> f32 {
    room.run(seconds);
    room.velocity(player).truncate().length()
}

#[test]
fn top_speed_follows_the_server_and_a_lower_limit_of_the_players_own() {
    let room = rooms("walk").cvar("sv_maxspeed", 320.0).start();
    let player = room.enter("flat.start");
    room.walk(player, EAST);
    near(speed_after(&room, player, 0.7), 320.0, 0.1);
    for (own, expected) in [(150.0, 150.0), (500.0, 320.0)] {
        room.edit(player, |vars| vars.maxspeed = own);
        near(speed_after(&room, player, 0.7), expected, 0.1);
    }
}

#[test]
fn a_ledge_is_climbed_by_a_jump_up_to_45_and_by_a_duck_jump_up_to_63() {
    let climbs = |name: &str, then: i32| {
        let room = rooms("jump").start();
        let player = room.enter(&format!("{name}.start"));
        room.walk(player, EAST);
        room.run(2.0);
        for (buttons, seconds) in [(IN_JUMP, 0.1), (then, 0.7), (0, 0.5)] {
            room.walk_holding(player, EAST, buttons);
            room.run(seconds);
        }
        room.origin(player).z > room.marker(&format!("{name}.goal")).z
    };
    assert!(climbs("jump", 0), "36");
    assert!(!climbs("duck_jump", 0), "54");
    assert!(climbs("duck_jump", IN_DUCK), "54");
}

#[test]
fn steps_higher_than_the_servers_step_size_stop_a_walker() {
    for (step_size, climbs) in [(18.0, true), (15.0, false)] {
        let room = rooms("walk").start();
        room.set_cvar("sv_stepsize", step_size);
        let player = room.enter("stairs.start");
        room.walk(player, EAST);
        assert_eq!(room.travel(player, 3.0).z > 127.0, climbs);
    }
}

#[test]
fn a_long_jump_needs_the_module() {
    for (has_module, speed) in [(false, 270.0), (true, 560.0)] {
        let room = rooms("walk").start();
        let player = room.enter("flat.start");
        if has_module {
            room.give(player, "item_longjump");
        }
        for (buttons, seconds) in [(0, 0.5), (IN_DUCK, 0.05), (IN_DUCK | IN_JUMP, 0.1)] {
            room.walk_holding(player, EAST, buttons);
            room.run(seconds);
        }
        near(room.velocity(player).x, speed, 0.1);
    }
}

#[test]
fn the_bunny_hop_cap_can_be_switched_off() {
    for (cap, speed) in [(1.0, 270.0 * 1.7 * 0.65), (0.0, 600.0)] {
        let room = rooms("walk").cvar("mp_bhopcap", cap).start();
        let player = room.enter("flat.start");
        room.edit(player, |vars| vars.velocity = [600.0, 0.0, 0.0]);
        room.press_at(player, Vec3::ZERO, IN_JUMP);
        near(speed_after(&room, player, 0.1), speed, 0.5);
    }
}

#[test]
fn speed_is_held_to_the_servers_limit_on_each_axis() {
    let room = rooms("walk").start();
    let player = room.enter("flat.start");
    room.place(player, room.origin(player) + Vec3::Z * 20.0);
    room.edit(player, |vars| vars.velocity = [3000.0, 2500.0, 0.0]);
    room.frame();
    assert_eq!(room.velocity(player).truncate().to_array(), [2000.0; 2]);
}

#[test]
fn a_swimmer_kicks_up_at_100_in_water_80_in_slime_and_50_in_lava() {
    for (contents, speed) in [(-3, 100.0), (-4, 80.0), (-5, 50.0)] {
        let room = rooms("hazards")
            .edit("*1", &format!("skin={contents}"))
            .start();
        let player = room.enter("water_jump.start");
        room.put(player, Vec3::new(64.0, -1824.0, -80.0));
        room.edit(player, |vars| vars.health = 1000.0);
        let input = Input {
            buttons: IN_JUMP,
            ..Input::default()
        };
        room.hold(player, input);
        room.frame();
        // The same command's friction takes 4%.
        near(room.velocity(player).z, speed * 0.96, 0.5);
    }
}

#[test]
fn a_long_fall_hurts_on_a_floor_but_not_in_water() {
    for (x, health) in [(-320.0, 90.0), (64.0, 100.0)] {
        let room = rooms("hazards").start();
        let player = room.enter("water_jump.start");
        room.put(player, Vec3::new(x, -1824.0, 60.0));
        room.edit(player, |vars| vars.velocity = [0.0, 0.0, -700.0]);
        room.run(1.0);
        assert_eq!(room.health(player), health);
    }
}

#[test]
fn players_block_each_other_and_can_stand_on_each_other() {
    let room = rooms("walk").start();
    let (walker, post) = (room.enter("flat.start"), room.enter("flat.goal"));
    room.walk(walker, EAST);
    room.run(4.0);
    near(room.origin(post).x - room.origin(walker).x, 32.0, 0.1);
    room.put(walker, room.origin(post) + Vec3::Z * 80.0);
    room.run(1.0);
    near(room.origin(walker).z - room.origin(post).z, 72.0, 0.1);
    assert_eq!(room.index(room.vars(walker).groundentity), Some(post));
}

#[test]
fn a_player_a_hair_inside_the_floor_works_free() {
    let room = rooms("walk").start();
    let player = room.enter("flat.start");
    room.place(player, room.marker("flat.start") - Vec3::Z * 0.1);
    room.walk(player, EAST);
    assert!(room.travel(player, 1.0).x > 100.0);
}

#[test]
fn steps_are_heard_only_at_a_run_and_with_footsteps_on() {
    let steps = |footsteps: f32, forward: f32| {
        let room = rooms("walk").cvar("mp_footsteps", footsteps).start();
        let player = room.enter("flat.start");
        let input = Input {
            forward,
            ..Input::default()
        };
        room.hold(player, input);
        room.run(0.5);
        room.heard();
        room.run(2.4);
        room.heard()
            .iter()
            .filter(|it| it.contains("pl_step"))
            .count()
    };
    assert_eq!(steps(1.0, 270.0), 8, "one every 0.3 s");
    assert_eq!(steps(1.0, 215.0), 0);
    assert_eq!(steps(0.0, 270.0), 0);
}

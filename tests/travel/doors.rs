//! Doors, their switches, and things that have to be broken.

use racc_ffi::{IN_ATTACK, IN_JUMP, IN_USE};
use racc_games::Physics;
use racc_harness::{EditedMap, Scene, test_data};
use racc_libraries::scene;
use racc_map::Map;
use racc_nav::build;
use racc_nav::mesh::Access;

use crate::{cross, edited, is_reachable, passed, peaceful};

#[scene]
fn sliding_and_hinged_doors_are_walked_into() {
    for room in ["door_touch", "door_rotating"] {
        let (scene, bot) = cross(peaceful(room), 7.0);
        assert!(!scene.pressed(bot, IN_USE), "{room}");
        scene.run(8.0);
        scene.send(bot, "start");
        assert!(scene.reaches(bot, "start", 7.0), "{room}");
    }
}

#[scene]
fn a_door_that_needs_the_use_key_gets_it() {
    let (scene, bot) = cross(peaceful("door_use"), 8.0);
    assert!(scene.pressed(bot, IN_USE));
}

#[scene]
fn a_button_is_pressed_whether_it_is_beside_the_door_or_far_off() {
    for (room, seconds) in [("door_button", 9.0), ("door_remote", 20.0)] {
        let (scene, bot) = cross(peaceful(room), seconds);
        assert!(
            scene.pressed(bot, IN_USE) && passed(&scene, bot, "button"),
            "{room}"
        );
    }
}

#[scene]
fn a_locked_door_opens_only_after_the_bot_has_pressed_its_distant_button() {
    let (scene, bot) = cross(peaceful("door_locked"), 25.0);
    let track = scene.track(bot);
    let press = track
        .iter()
        .find(|sample| sample.buttons & IN_USE != 0)
        .expect("it used its key");
    assert!(press.origin.distance(scene.marker("button")) < 64.0);
}

#[scene]
fn names_that_differ_only_in_bytes_outside_ascii_are_kept_apart_by_the_tool_and_the_server() {
    let map = EditedMap::new("rooms_doors")
        .edit("*7", "targetname=t\u{fc}r")
        .edit("*8", "target=t\u{f6}r");
    assert!(!is_reachable(&map, "door_remote.goal"));
    let scene = edited("door_remote", &map).start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    scene.run(5.0);
    assert!(!passed(&scene, bot, "button"));
    assert!(is_reachable(
        &map.edit("*8", "target=t\u{fc}r"),
        "door_remote.goal"
    ));
}

#[scene]
fn a_button_that_is_too_high_to_press_is_jumped_for() {
    let raised = |height| {
        EditedMap::new("rooms_doors").edit("*12", &format!("health=; origin=0 0 {height}"))
    };
    let (scene, bot) = cross(edited("door_shoot", &raised(-80)), 8.0);
    assert!(scene.pressed(bot, IN_JUMP) && scene.pressed(bot, IN_USE));
    assert!(!is_reachable(&raised(-40), "door_shoot.goal"));
}

#[scene]
fn a_button_out_of_reach_is_shot() {
    let (scene, bot) = cross(peaceful("door_shoot"), 12.0);
    assert!(scene.pressed(bot, IN_ATTACK));
}

#[scene]
fn a_door_that_nothing_opens_is_not_even_tried() {
    let (scene, bot) = cross(peaceful("door_sealed"), 15.0);
    assert!(passed(&scene, bot, "detour"));
    let speeds = scene.track(bot).into_iter().map(|it| it.velocity.length());
    assert!(
        speeds
            .skip_while(|&speed| speed < 200.0)
            .all(|speed| speed > 50.0)
    );
}

fn breakables(scene: &Scene) -> Vec<(usize, f32)> {
    scene
        .find("func_breakable")
        .into_iter()
        .map(|entity| (entity, scene.health(entity)))
        .collect()
}

#[scene]
fn of_all_the_breakables_only_the_crate_in_the_way_is_attacked() {
    let scene = peaceful("breakable").start();
    let (bot, before) = (scene.bot("start"), breakables(&scene));
    let centre = |entity| {
        glam::Vec3::from(scene.vars(entity).absmin).midpoint(scene.vars(entity).absmax.into())
    };
    let others: Vec<_> = before
        .iter()
        .copied()
        .filter(|&(entity, _)| centre(entity).distance(scene.marker("crate")) > 16.0)
        .collect();
    assert_eq!((before.len(), others.len()), (12, 11));
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 20.0));
    scene.run(1.0);
    assert_eq!(breakables(&scene), others);
}

#[scene]
fn a_bot_that_is_sent_just_behind_a_door_steps_out_before_it_is_shut_in() {
    let map = EditedMap::new("rooms_doors").edit("door_remote_door", "wait=4");
    let scene = edited("door_remote", &map).start();
    let bot = scene.bot("start");
    // The door is at x = -1592, and its only button is on the near side.
    scene.command(&format!("racc goto {} -1548 -1280 0", scene.name(bot)));
    assert!(scene.run_until(15.0, || scene.origin(bot).x > -1562.0));
    scene.run(8.0);
    assert!(scene.origin(bot).x < -1612.0 && scene.origin(bot).x > -1750.0);
}

/// The doors of its two stores slide back, pause, and only then rise.
#[test]
fn a_train_that_serves_as_a_door_is_passed_where_it_pauses_longest() {
    let Some(data) = test_data() else { return };
    let map = Map::read(&data.join("maps/twin.bsp")).unwrap();
    let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
    let is_open = |access: &Access| matches!(access, Access::Open { .. });
    assert!(mesh.pickups.len() > 100 && mesh.pickups.iter().all(|it| is_open(&it.access)));
}

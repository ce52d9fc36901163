//! Water, and the things that hurt.

use glam::Vec3;
use racc_games::Physics;
use racc_harness::test_data;
use racc_libraries::scene;
use racc_map::Map;
use racc_nav::build;
use racc_nav::routes::Planner;

use crate::{cross, ever, passed, peaceful};

#[scene]
fn a_flooded_tunnel_is_swum() {
    let (scene, bot) = cross(peaceful("swim"), 10.0);
    assert!(ever(&scene, bot, |sample| sample.water_level == 3));
}

#[scene]
fn a_long_dive_is_broken_at_an_air_pocket() {
    let (scene, bot) = cross(peaceful("swim_air"), 30.0);
    assert!(passed(&scene, bot, "air"));
}

#[scene]
fn a_deep_pool_is_left_by_a_water_jump() {
    let (scene, bot) = cross(peaceful("water_jump"), 8.0);
    assert!(ever(&scene, bot, |sample| sample.water_level == 1
        && sample.velocity.z > 180.0));
    assert!(!scene.pressed(bot, racc_ffi::IN_JUMP));
}

#[scene]
fn lava_slime_and_hurting_triggers_are_gone_round() {
    for room in ["lava", "slime", "hurt"] {
        let (scene, bot) = cross(peaceful(room), 12.0);
        assert!(passed(&scene, bot, "detour"), "{room}");
    }
}

#[scene]
fn a_crusher_is_timed() {
    for delay in [0.0, 1.3, 2.6, 3.9] {
        let scene = peaceful("crusher").start();
        scene.run(delay);
        let bot = scene.bot("start");
        scene.send(bot, "goal");
        assert!(scene.reaches(bot, "goal", 15.0), "{delay}");
        assert!(
            !ever(&scene, bot, |sample| sample.health < 100.0),
            "{delay}"
        );
    }
}

/// The quickest way into the stream that it lies in enters downstream of it.
#[test]
fn a_pickup_in_a_stream_that_no_swimmer_can_stem_has_a_way_from_every_spawn() {
    let Some(data) = test_data() else { return };
    let map = Map::read(&data.join("maps/undertow.bsp")).unwrap();
    let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
    let mut planner = Planner::new(&mesh);
    let rocket_launcher = [0.0, 0.0, -128.0].into();
    let stream = mesh.areas.underfoot(rocket_launcher).unwrap().area;
    assert!(mesh.areas[stream].ground.drift.length() > mesh.physics.max_speed);
    for spawn in &mesh.spawns {
        let links = planner.plan(spawn.spot.unwrap(), rocket_launcher);
        assert!(links.is_some(), "from {}", spawn.origin);
    }
}

#[scene]
fn a_bot_swims_its_route_where_water_has_risen_and_comes_up_for_air() {
    let scene = peaceful("hurt").start();
    let bot = scene.bot("start");
    scene.send(bot, "start");
    scene.run(1.0);
    // Another room's pool, 512 by 192 and 120 deep, with its middle at 64 -1824 and its top at -8.
    let middle = scene.marker("start") + Vec3::new(64.0, 0.0, 60.0);
    let shift = middle - Vec3::new(64.0, -1824.0, -8.0);
    let origin = format!("{} {} {}", shift.x, shift.y, shift.z);
    scene.spawn(
        "func_water",
        &[("model", "*1"), ("skin", "-3"), ("origin", &origin)],
    );
    assert!(scene.run_until(1.0, || scene.vars(bot).waterlevel == 3));
    let end = scene.marker("start") + Vec3::Y * 70.0;
    scene.command(&format!(
        "racc goto {} {} {} {}",
        scene.name(bot),
        end.x,
        end.y,
        end.z - 36.0
    ));
    assert!(scene.run_until(3.0, || scene.origin(bot).distance(end) < 24.0));
    scene.run(20.0);
    assert_eq!(scene.health(bot), 100.0);
}

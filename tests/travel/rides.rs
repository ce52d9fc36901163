//! Being carried: lifts, trains, belts, winds, pads and teleporters.

use racc_ffi::IN_USE;
use racc_games::Physics;
use racc_harness::{EditedMap, test_data};
use racc_libraries::scene;
use racc_map::Map;
use racc_nav::build;

use crate::{cross, edited, ever, is_reachable, passed, peaceful};

#[scene]
fn a_platform_and_a_door_that_rises_when_stood_on_are_ridden() {
    for room in ["lift_plat", "lift_touch"] {
        let (scene, bot) = cross(peaceful(room), 9.0);
        assert!(
            passed(&scene, bot, "lift") && !scene.pressed(bot, IN_USE),
            "{room}"
        );
    }
}

#[scene]
fn a_door_that_serves_as_a_lift_is_started_from_on_board() {
    let (scene, bot) = cross(peaceful("lift_door"), 10.0);
    assert!(scene.pressed(bot, IN_USE));
}

#[scene]
fn four_bots_call_a_lift_down_and_all_get_up_unhurt() {
    let scene = peaceful("lift_call").start();
    let starts = ["start", "start2", "start3", "start4"];
    let bots = starts.map(|start| {
        let bot = scene.bot(start);
        scene.send(bot, start);
        bot
    });
    bots.iter().for_each(|&bot| scene.send(bot, "goal"));
    let is_up = |&bot: &usize| scene.origin(bot).distance(scene.marker("goal")) < 110.0;
    assert!(
        scene.run_until(60.0, || bots.iter().all(is_up)),
        "{:?}",
        bots.map(|bot| scene.origin(bot))
    );
    assert!(
        bots.iter()
            .all(|&bot| !ever(&scene, bot, |sample| sample.health < 100.0))
    );
}

#[scene]
fn a_train_is_waited_for_boarded_and_left() {
    for delay in [0.0, 2.0, 4.0, 7.0] {
        let scene = peaceful("train").start();
        scene.run(delay);
        let bot = scene.bot("start");
        scene.send(bot, "goal");
        assert!(scene.reaches(bot, "goal", 35.0), "{delay}");
        assert!(
            !ever(&scene, bot, |sample| sample.origin.z
                < scene.marker("start").z - 40.0),
            "{delay}"
        );
    }
}

#[scene]
fn belts_and_winds_are_gone_with_and_not_against() {
    for room in ["conveyor", "wind"] {
        let (scene, bot) = cross(peaceful(room), 10.0);
        assert!(
            passed(&scene, bot, "with") && !passed(&scene, bot, "against"),
            "{room}"
        );
    }
}

#[scene]
fn a_teleporter_is_taken() {
    let (scene, bot) = cross(peaceful("teleport"), 6.0);
    assert!(passed(&scene, bot, "entry") && passed(&scene, bot, "exit"));
}

#[scene]
fn a_push_pad_is_steered_off_onto_a_ledge() {
    let (scene, bot) = cross(peaceful("push_pad"), 7.0);
    assert!(ever(&scene, bot, |sample| sample.velocity.z > 300.0));
}

#[scene]
fn a_vehicle_or_a_piece_of_track_is_floor_and_obstacle() {
    for class in ["func_vehicle", "func_trackchange", "func_trackautochange"] {
        let keys = format!("classname={class}");
        let bridge = EditedMap::new("rooms_jump")
            .without("item_longjump")
            .without("weapon_gauss");
        let bridge = bridge.edit("hidden_bridge_span", &keys);
        assert!(is_reachable(&bridge, "hidden_bridge.goal"), "{class}");
        cross(edited("hidden_bridge", &bridge), 6.0);
        let plug = EditedMap::new("rooms_doors").edit("*1", &format!("{keys}; angles="));
        assert!(!is_reachable(&plug, "door_touch.goal"), "{class}");
    }
}

#[test]
fn a_track_train_that_starts_by_itself_is_floor_only_where_its_line_ends() {
    let is_a_bridge = |speed, [first, second]: [&str; 2], onward| {
        let keys = format!("classname=func_tracktrain; target=first; startspeed={speed}");
        let map = EditedMap::new("rooms_jump")
            .without("item_longjump")
            .without("weapon_gauss")
            .edit("hidden_bridge_span", &keys)
            .with(
                "path_track",
                &format!("targetname=first; target=second; origin={first}"),
            )
            .with(
                "path_track",
                &format!("targetname=second; target={onward}; origin={second}"),
            );
        is_reachable(&map, "hidden_bridge.goal")
    };
    // A train faces west.
    let (leaving, coming) = (["0 0 0", "-900 0 0"], ["900 0 0", "0 0 0"]);
    assert!(is_a_bridge(0, leaving, "first") && !is_a_bridge(100, leaving, "first"));
    assert!(is_a_bridge(100, coming, "") && !is_a_bridge(100, leaving, ""));
}

#[scene]
fn a_piece_of_track_that_a_button_raises_is_a_lift() {
    let keys = "classname=func_trackchange; origin=0 0 192; height=192; spawnflags=8; angles=";
    let map = EditedMap::new("rooms_rides").edit("lift_door_lift", keys);
    cross(edited("lift_door", &map), 12.0);
    let automatic = map.edit("lift_door_lift", "classname=func_trackautochange");
    assert!(!is_reachable(&automatic, "lift_door.goal"));
}

/// Its two bases are joined only by pushes into teleporters, which end in pushes over a void.
#[test]
fn a_flight_through_pushes_and_teleporters_keeps_its_speed() {
    let Some(data) = test_data() else { return };
    let map = Map::read(&data.join("maps/ctf/agctf_wormhole.bsp")).unwrap();
    let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
    assert!(mesh.spawns.len() > 16);
    assert!(mesh.spawns.iter().all(|spawn| spawn.obstacle.is_none()));
}

#[test]
fn what_lies_beyond_a_wind_that_cannot_be_outrun_is_not_reachable() {
    let with_head_wind = |speed| {
        EditedMap::new("rooms_rides").edit("*13", &format!("angles=0 180 0; speed={speed}"))
    };
    assert!(is_reachable(&with_head_wind(100), "wind.goal"));
    assert!(!is_reachable(&with_head_wind(900), "wind.goal"));
}

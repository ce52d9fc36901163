//! Paths, and each preference.

use glam::{Vec3, vec3};
use racc_atlas::{Cell, Outcomes, PlayRecord};
use racc_ffi::api::*;
use racc_ffi::{IN_USE, MOVE_NOMONSTERS};
use racc_harness::BspHull;
use racc_libraries::scene;

use crate::support::*;

const RUN: f32 = 270.0;

#[test]
fn over_an_open_floor_it_is_one_straight_run() {
    let room = room("flat");
    let way = room.way(0).unwrap();
    let legs: Vec<_> = way.waypoints.iter().map(|it| it.leg).collect();
    assert_eq!(legs, [0, RACC_LEG_WALK]);
    assert_near(way.waypoints[0].at, room.feet("start"), 0.1);
    assert_near(way.waypoints[1].at, room.feet("goal"), 0.1);
    assert_about(way.length, 896.0, 0.5);
    assert_about(way.cost, 896.0 / RUN, 0.05);
}

/// The inner corner is 320 east and 64 north of the start, and a player keeps 16 from it.
#[test]
fn a_bend_is_taken_by_its_inner_corner() {
    let room = room("corner");
    let way = room.way(RACC_PATH_FASTEST).unwrap();
    assert!(way.distance_to(room.feet("start") + vec3(336.0, 48.0, 0.0)) < 12.0);
    assert_about(way.length, 2.0 * 336.0_f32.hypot(48.0), 16.0);
}

#[test]
fn lengths_are_told_by_mask() {
    // Beside the tunnel of 256, each pool has 64 of floor and a ramp that falls 160 in 256. A
    // standing player's eyes are under from 72 down, which is 165 along the ramp, with 16 for his box.
    let swim = room("swim");
    let way = swim.way(0).unwrap();
    let length = |room: &AtlasRoom, way: &FoundPath, mask| {
        ask!(room, path_length(way.handle, mask)).unwrap()
    };
    let under: f32 = length(&swim, &way, RACC_LEG_UNDER_WATER);
    assert!(
        (256.0..=256.0 + 2.0 * (64.0 + 166.0)).contains(&under),
        "{under}"
    );
    assert!(length(&swim, &way, RACC_LEG_WATER) > under);
    assert_about(
        length(&swim, &way, RACC_LEG_WATER | RACC_LEG_WALK),
        way.length,
        0.5,
    );
    assert_eq!(length(&swim, &way, RACC_LEG_LADDER), 0.0);

    for (name, mask, expected, within) in [
        ("vent", RACC_LEG_CROUCH, 256.0 + 32.0, 2.0),
        ("ladder", RACC_LEG_LADDER, 256.0, 90.0),
        ("lift_plat", RACC_LEG_RIDE, 192.0, 2.0),
        ("teleport", 0, 256.0 + 224.0, 2.0),
    ] {
        let room = room(name);
        assert_about(length(&room, &room.way(0).unwrap(), mask), expected, within);
    }
}

#[test]
fn the_shortest_way_is_against_a_belt_and_the_fastest_goes_round() {
    let room = room("conveyor");
    let [fastest, shortest] =
        [RACC_PATH_FASTEST, RACC_PATH_SHORTEST].map(|it| room.way(it).unwrap());
    assert!(fastest.distance_to(room.feet("with")) < 48.0);
    assert_about(shortest.length, 1024.0, 2.0);
}

#[test]
fn each_preference_leaves_the_short_way_for_its_own_reason_and_no_other() {
    let all = [
        (
            "ford",
            RACC_PATH_NO_WATER_THROUGH | RACC_PATH_NO_WATER_CLOSE | RACC_PATH_EASIEST,
        ),
        ("poolside", RACC_PATH_NO_WATER_CLOSE),
        ("lavaside", RACC_PATH_NO_LAVA_CLOSE),
        ("stile", RACC_PATH_NO_STEPS),
        (
            "hurdles",
            RACC_PATH_EASIEST | RACC_PATH_NO_STEPS | RACC_PATH_NO_FALLS | RACC_PATH_NO_JUMPS,
        ),
        ("shade", RACC_PATH_IN_DARK),
    ];
    let tried = all
        .iter()
        .fold(RACC_PATH_FASTEST | RACC_PATH_SHORTEST, |tried, it| {
            tried | it.1
        });
    for (name, detouring) in all {
        let room = room(name);
        // The other rooms are lit unevenly.
        let tried = tried & (detouring | !RACC_PATH_IN_DARK);
        let flags = (0..32).map(|bit| 1 << bit).filter(|flag| tried & flag != 0);
        let found: u32 = flags.filter(|&flag| room.detours(flag)).sum();
        assert_eq!(found, detouring, "in {name}");
    }
}

#[test]
fn narrow_and_open_spaces_are_each_worth_a_detour() {
    let flags = [
        RACC_PATH_FASTEST,
        RACC_PATH_NARROW_SPACES,
        RACC_PATH_OPEN_SPACES,
    ];
    let (alley, plaza) = (room("alley"), room("plaza"));
    assert_eq!(flags.map(|flag| alley.detours(flag)), [false, false, true]);
    assert_eq!(flags.map(|flag| plaza.detours(flag)), [false, true, false]);
}

#[test]
fn what_is_forbidden_gives_no_path_where_there_is_no_other() {
    for (name, flag, leg) in [
        ("swim", RACC_PATH_NO_WATER_THROUGH, RACC_LEG_WATER),
        ("stairs", RACC_PATH_NO_STEPS, RACC_LEG_STEPS),
        ("drop", RACC_PATH_NO_FALLS, RACC_LEG_FALL),
        ("gap", RACC_PATH_NO_JUMPS, RACC_LEG_JUMP),
        ("ladder", RACC_PATH_NO_LADDERS, RACC_LEG_LADDER),
    ] {
        let room = room(name);
        assert!(room.way(0).unwrap().involves(leg), "{name}");
        assert_eq!(room.way(flag).err(), Some(RACC_NO_PATH), "{name}");
    }
    assert!(
        room("slope")
            .way(RACC_PATH_NO_STEPS | RACC_PATH_NO_FALLS)
            .is_ok()
    );
    let room = room("long_jump");
    assert_eq!(room.way(0).err(), Some(RACC_NO_PATH));
    assert!(
        room.way(RACC_PATH_LONG_JUMP)
            .unwrap()
            .involves(RACC_LEG_JUMP)
    );
}

#[test]
fn a_harmful_drop_is_fastest_and_the_stairs_are_safest() {
    let room = room("drop_choice");
    let below = room.marker("goal") - Vec3::X * 180.0;
    let falls = |flags| {
        room.way_between(room.marker("start"), below, flags)
            .unwrap()
            .involves(RACC_LEG_FALL)
    };
    assert_eq!(
        [RACC_PATH_FASTEST, RACC_PATH_SAFEST].map(falls),
        [true, false]
    );
    assert!(!falls(RACC_PATH_NO_FALLS));
}

#[test]
fn the_safest_way_goes_round_where_players_have_died() {
    let room = room("two_ways");
    assert!(!room.detours(RACC_PATH_SAFEST));
    (0..3).for_each(|_| room.die_at("block"));
    assert!(room.detours(RACC_PATH_SAFEST) && !room.detours(RACC_PATH_FASTEST));
}

#[test]
fn a_flyer_goes_where_no_walker_can_and_hits_nothing() {
    for (name, straight) in [
        ("moat", 720.0_f32.hypot(80.0) + 48.0_f32.hypot(336.0)),
        ("gravity_ledge", 512.0_f32.hypot(128.0)),
    ] {
        let room = room(name);
        assert_eq!(room.way(0).err(), Some(RACC_NO_PATH));
        let way = room.way(RACC_PATH_FLYER).unwrap();
        assert_near(way.waypoints.last().unwrap().at, room.marker("goal"), 0.1);
        assert!(
            (straight - 16.0..straight * 1.25).contains(&way.length),
            "{}",
            way.length
        );
        for leg in way.waypoints.windows(2) {
            let [from, to] = [leg[0].at, leg[1].at].map(|feet| Vec3::from(feet) + Vec3::Z * 18.5);
            assert!(
                room.trace(BspHull::Ducked, from, to, MOVE_NOMONSTERS, None)
                    .is_clear()
            );
            assert_ne!(leg[1].leg & RACC_LEG_FLY, 0);
        }
    }
    assert_eq!(
        room("sealed").way(RACC_PATH_FLYER).err(),
        Some(RACC_NO_PATH)
    );
}

/// The train takes 4 s each way and rests for 3, so the wait for it is from 0 to 11 s.
#[test]
fn the_cost_of_a_path_follows_a_moving_platform() {
    let room = room("train");
    let (way, near_stop) = (room.way(0).unwrap(), room.feet("pit").x);
    assert!(way.involves(RACC_LEG_RIDE));
    let cost = || -> f32 { ask!(room, path_cost(way.handle)).unwrap() };
    let train = room.find("func_train")[0];
    let offset = || {
        let vars = room.vars(train);
        vars.absmin[0].midpoint(vars.absmax[0]) - near_stop
    };
    assert!(room.run_until(15.0, || offset() > 500.0) && room.run_until(15.0, || offset() < 0.5));
    let docked = cost();
    assert!(room.run_until(5.0, || offset() > 128.0));
    for left in [10.0, 8.0, 6.0, 4.0, 2.0, 0.0] {
        assert_about(cost() - docked, left, 0.3);
        assert_about(room.way(0).unwrap().cost, cost(), 0.3);
        room.run(2.0);
    }
}

#[test]
fn a_door_that_stands_open_spares_the_walk_to_its_button() {
    let room = room("door_remote");
    let way = room.way(0).unwrap();
    assert!(way.involves(RACC_LEG_DOOR));
    let human = room.human("button");
    // The game ignores the use key while he draws his weapon.
    room.run(2.0);
    room.press(human, IN_USE);
    room.run(2.0);
    assert!(
        room.find("func_door")
            .iter()
            .any(|&door| room.origin(door).z > 100.0)
    );
    let open: f32 = ask!(room, path_cost(way.handle)).unwrap();
    assert_about(open, 528.0 / RUN, 0.3);
    // The button is more than 500 from the door.
    assert!(way.cost > open + 500.0 / RUN, "{}", way.cost);
}

fn moves(from: Vec3, to: Vec3, good: u32, bad: u32) -> PlayRecord {
    PlayRecord {
        moves: [((Cell::of(from), Cell::of(to)), Outcomes { good, bad })].into(),
        ..PlayRecord::default()
    }
}

/// At this speed a jump carries about 255, and the gap is 288 between the last footholds.
#[test]
fn a_jump_that_players_make_and_the_mesh_lacks_is_learnt() {
    for (good, bad, is_learnt) in [(1, 0, false), (5, 0, true), (5, 5, false)] {
        let room = AtlasRoom::of(scene("long_jump").cvar("sv_maxspeed", 350));
        let along = |x: f32| room.feet("start") + Vec3::X * x;
        room.teach(moves(along(336.0), along(624.0), good, bad));
        let way = room.way(0).map(|way| way.involves(RACC_LEG_LEARNT));
        assert_eq!(
            way,
            if is_learnt {
                Ok(true)
            } else {
                Err(RACC_NO_PATH)
            }
        );
    }
}

#[test]
fn a_jump_that_players_fail_costs_more() {
    let room = room("gap");
    let before = room.way(RACC_PATH_EASIEST).unwrap();
    let jump = before
        .waypoints
        .windows(2)
        .find(|leg| leg[1].leg & RACC_LEG_JUMP != 0);
    let takeoff = Vec3::from(jump.unwrap()[0].at);
    room.teach(moves(takeoff, room.feet("pit"), 0, 20));
    let after = room.way(RACC_PATH_EASIEST).unwrap();
    assert!(after.cost > before.cost + 5.0 || after.distance_to(takeoff) > 32.0);
}

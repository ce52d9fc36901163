//! Entities that the engine moves. Expected values follow from gravity and the speeds given.

use glam::Vec3;
use racc_ffi::*;
use racc_harness::{BspHull, Mode, Scene};
use racc_libraries::scene;

fn room(name: &str) -> Scene {
    scene(name).mode(Mode::GameAlone).start()
}

/// The point of the floor under the room's start.
fn floor(room: &Scene) -> Vec3 {
    let start = room.marker("start") + Vec3::Z;
    room.trace(
        BspHull::Point,
        start,
        start - Vec3::Z * 99.0,
        MOVE_NOMONSTERS,
        None,
    )
    .end
}

fn loose_point(room: &Scene, movetype: i32, height: f32, velocity: Vec3) -> usize {
    let point = room.index(ask!(room, pfnCreateEntity())).unwrap();
    room.place(point, floor(room) + Vec3::Z * height);
    room.edit(point, |vars| {
        (vars.movetype, vars.friction, vars.velocity) = (movetype, 0.5, velocity.into())
    });
    point
}

#[test]
fn tossed_things_land_flying_ones_stay_up_and_bouncing_ones_come_back_at_half_speed() {
    let room = room("flat");
    let [tossed, flying, bouncing, sliding] =
        [MOVETYPE_TOSS, MOVETYPE_FLY, MOVETYPE_BOUNCE, MOVETYPE_STEP]
            .map(|movetype| loose_point(&room, movetype, 100.0, Vec3::ZERO));
    let height = |point| room.origin(point).z - floor(&room).z;
    room.run(0.48);
    assert!(height(tossed) > 1.0);
    room.run(0.27);
    assert!(height(tossed).abs() < 0.1 && room.vars(tossed).flags & FL_ONGROUND != 0);
    assert!(height(sliding).abs() < 0.1);
    assert!((height(flying) - 100.0).abs() < 0.01);
    assert!(
        (height(bouncing) - 25.0).abs() < 2.0,
        "{}",
        height(bouncing)
    );
    room.run(2.0);
    assert_eq!(room.vars(bouncing).velocity, [0.0; 3]);
}

/// Takes a lift from the game, and sets it moving for good.
fn drive(room: &Scene, lift: usize, velocity: Vec3) {
    room.edit(lift, |vars| {
        (vars.velocity, vars.nextthink) = (velocity.into(), vars.ltime + 99.0)
    });
}

#[test]
fn a_pusher_carries_its_rider_until_the_ceiling_blocks_it_and_stops_its_clock() {
    let room = room("lift_door");
    let rider = room.human("lift");
    room.run(0.5);
    let lift = room
        .index(room.vars(rider).groundentity)
        .filter(|&ground| ground != 0)
        .unwrap();
    room.edit(rider, |vars| vars.takedamage = DAMAGE_NO);
    let start = room.origin(rider);
    drive(&room, lift, Vec3::Z * 100.0);
    room.run(1.0);
    assert!(room.origin(rider).abs_diff_eq(start + Vec3::Z * 100.0, 0.1));

    let is_blocked = || {
        drive(&room, lift, Vec3::Z * 100.0);
        let before = (room.vars(lift).ltime, room.origin(lift));
        room.frame();
        before == (room.vars(lift).ltime, room.origin(lift))
    };
    assert!(room.run_until(20.0, is_blocked));
    let head = room.origin(rider);
    assert!(
        room.trace(
            BspHull::Standing,
            head,
            head + Vec3::Z * 1.1,
            MOVE_NORMAL,
            Some(rider)
        )
        .fraction
            < 1.0
    );
}

#[test]
fn a_turning_pusher_swings_its_rider_round_and_turns_their_view() {
    let room = room("lift_door");
    let rider = room.human("lift");
    room.run(0.5);
    let lift = room.index(room.vars(rider).groundentity).unwrap();
    let arm = room.origin(rider) - room.origin(lift);
    // The lift turns about the map's origin, so a small angle moves it far enough.
    let degrees = (2.0 / arm.truncate().length()).to_degrees();
    drive(&room, lift, Vec3::ZERO);
    room.edit(lift, |vars| vars.avelocity[1] = degrees * 10.0);
    room.run(0.1);
    let expected = room.origin(lift) + arm.rotate_z(degrees.to_radians());
    assert!(
        room.origin(rider).abs_diff_eq(expected, 0.05),
        "{} {expected}",
        room.origin(rider)
    );
    assert_eq!(room.vars(rider).fixangle, 2);
}

#[test]
fn a_sealed_room_is_out_of_sight_and_earshot() {
    let room = room("sealed");
    let [here, there] = ["start", "goal"].map(|marker| room.edict(room.human(marker)));
    let eye = room.origin(1).to_array();
    for set in [
        ask!(room, pfnSetFatPVS(&eye)),
        ask!(room, pfnSetFatPAS(&eye)),
    ] {
        assert_eq!(
            [here, there].map(|player| ask!(room, pfnCheckVisibility(player, set))),
            [1, 0]
        );
    }
}

#[test]
fn the_floor_has_a_texture_and_the_air_has_none() {
    let room = room("flat");
    let [high, above, below] =
        [20.0, 10.0, -10.0].map(|height| (floor(&room) + Vec3::Z * height).to_array());
    assert!(!ask!(room, pfnTraceTexture(room.edict(0), &above, &below)).is_null());
    assert!(ask!(room, pfnTraceTexture(room.edict(0), &high, &above)).is_null());
}

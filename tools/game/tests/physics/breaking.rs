//! Breakables, crates that slide, explosions and mounted guns.

use glam::Vec3;
use racc_ffi::*;

use crate::room::{EAST, RoomLayout, TestRoom, near, rooms};

/// Wood, 64 by 64 by 96, with 30 health.
const CRATE: &str = "*14";

/// A player 24 short of the crate's west side.
fn at_the_crate(plan: RoomLayout) -> (TestRoom, usize, usize) {
    let room = plan.start();
    let player = room.enter("breakable.start");
    room.put(player, Vec3::new(-1544.0, -256.0, 36.0));
    room.run(0.1);
    let brush = room.brush(CRATE);
    (room, player, brush)
}

fn is_broken(room: &TestRoom) -> bool {
    room.run(0.3);
    room.find_model(CRATE).is_none()
}

fn draw_the_crowbar(room: &TestRoom, player: usize) {
    room.client_command(player, "weapon_crowbar");
    room.run(1.1);
}

#[test]
fn a_crate_breaks_when_its_health_runs_out_fires_its_target_and_leaves_its_contents() {
    let plan = rooms("doors").edit(CRATE, "target=broke; spawnobject=1");
    let (room, player, brush) = at_the_crate(plan.counting("broke"));
    // The pistol does 12.
    for broken in [false, false, true] {
        room.tap(player, brush, IN_ATTACK);
        assert_eq!(is_broken(&room), broken);
    }
    assert_eq!(room.count("broke"), 1.0);
    assert_eq!(room.find("item_battery").len(), 1);
    assert!(room.heard().iter().any(|it| it.contains("bustcrate")));
}

#[test]
fn the_crowbar_does_double_or_breaks_at_one_blow_what_is_marked_so() {
    let (room, player, brush) = at_the_crate(rooms("doors").edit(CRATE, "health=500"));
    draw_the_crowbar(&room, player);
    room.tap(player, brush, IN_ATTACK);
    assert_eq!(room.health(brush), 450.0);

    let plan = rooms("doors").edit(CRATE, "health=500; spawnflags=256");
    let (room, player, brush) = at_the_crate(plan);
    draw_the_crowbar(&room, player);
    room.tap(player, brush, IN_ATTACK);
    assert!(is_broken(&room));
}

#[test]
fn shots_break_neither_unbreakable_glass_nor_what_only_a_signal_may() {
    for (keys, breaks_when_fired) in [("material=7", false), ("spawnflags=1", true)] {
        let plan = rooms("doors").edit(CRATE, "health=1; targetname=crate");
        let (room, player, brush) = at_the_crate(plan.edit(CRATE, keys));
        room.tap(player, brush, IN_ATTACK);
        assert!(!is_broken(&room));
        room.fire("crate");
        assert_eq!(is_broken(&room), breaks_when_fired);
    }
}

#[test]
fn a_frail_pane_breaks_at_a_run_and_a_weak_floor_underfoot() {
    for (health, breaks) in [(2, true), (3, false)] {
        let keys = format!("spawnflags=2; health={health}");
        let (room, player, _) = at_the_crate(rooms("doors").edit(CRATE, &keys));
        room.put(player, Vec3::new(-1640.0, -256.0, 36.0));
        room.walk(player, EAST);
        room.run(1.0);
        assert_eq!(is_broken(&room), breaks, "270 does 2.7");
    }

    let bridge = "classname=func_breakable; spawnflags=4; health=100; delay=2";
    let room = rooms("jump").edit("hidden_bridge_span", bridge).start();
    let player = room.enter("hidden_bridge.start");
    room.put(player, room.marker("hidden_bridge.bridge"));
    near(room.time_until(|| room.origin(player).z < 35.0), 2.05, 0.05);
}

#[test]
fn an_explosion_falls_off_evenly_over_two_and_a_half_times_its_strength() {
    // Too high for the floor to lift it, and 120 from the near side of the player's box.
    let bomb = "targetname=bomb; iMagnitude=96; origin=-1720 -1664 58";
    for (flags, loss) in [(0, 48.0), (1, 0.0)] {
        let plan = rooms("walk").with("env_explosion", &format!("{bomb}; spawnflags={flags}"));
        let room = plan.start();
        let player = room.enter("flat.start");
        room.edit(player, |vars| vars.health = 1000.0);
        room.fire("bomb");
        let lost = 1000.0 - room.health(player);
        // The line may meet the head, which counts triple.
        near(if lost > 100.0 { lost / 3.0 } else { lost }, loss, 6.0);
        room.run(0.5);
        assert!(room.find("env_explosion").is_empty());
    }
}

#[test]
fn a_crate_with_a_charge_hurts_whoever_is_near() {
    let plan = rooms("doors").edit(CRATE, "targetname=crate; explodemagnitude=50");
    let (room, player, _) = at_the_crate(plan);
    room.fire("crate");
    assert!(room.health(player) < 90.0);
}

#[test]
fn a_pushable_crate_goes_no_faster_than_its_friction_allows() {
    let crate_keys = "classname=func_pushable; origin=-200 -192 0; friction=300";
    let plan = rooms("doors").edit("*15", "classname=func_illusionary");
    let plan = plan.edit(CRATE, crate_keys);
    let room = plan.start();
    let (player, brush) = (room.enter("breakable.start"), room.brush(CRATE));
    room.walk(player, EAST);
    let mut fastest: f32 = 0.0;
    room.time_until(|| {
        fastest = fastest.max(room.velocity(brush).x);
        room.origin(brush).x > -120.0
    });
    assert!((80.0..=100.0).contains(&fastest), "{fastest}");
}

/// The hinged door as a gun high over the `door_touch` room's west end, pointing east.
fn gun(keys: &str) -> RoomLayout {
    let gun = "classname=func_tank; targetname=gun; origin=-1800 -1792 64; barrel=40; bullet=1; \
        bullet_damage=10; firerate=2; yawrange=30; yawrate=90; pitchrange=30; pitchrate=90";
    rooms("doors").edit("*2", gun).edit("*2", keys)
}

#[test]
fn a_manned_gun_fires_in_place_of_the_gunners_weapon_and_turns_within_its_range() {
    let grips = "classname=func_tankcontrols; target=gun; origin=-2020 0 0; angles=0 0 0";
    let room = gun("spawnflags=32").edit("*3", grips).start();
    let (gunner, victim) = (room.enter("door_touch.start"), room.enter("door_use.start"));
    room.put(victim, Vec3::new(-1640.0, -1792.0, 36.0));
    room.edit(victim, |vars| vars.health = 1000.0);
    room.tap(gunner, room.brush("*3"), IN_USE);
    room.take_log();
    room.press_at(gunner, room.origin(victim).with_z(50.0), 0);
    room.run(0.5);
    room.press_at(gunner, room.origin(victim).with_z(50.0), IN_ATTACK);
    room.run(0.8);
    assert_eq!(room.health(victim), 980.0);
    let is_a_shot =
        |entry: &racc_harness::LogEntry| matches!(entry.call, racc_harness::LoggedCall::Event(_));
    assert!(!room.take_log().iter().any(is_a_shot));

    room.press_at(gunner, room.origin(gunner) + Vec3::new(0.0, 99.0, 28.0), 0);
    room.run(2.0);
    near(room.yaw(room.named("gun")), 30.0, 0.5);
}

#[test]
fn an_active_gun_shoots_at_a_player_until_it_is_switched_off() {
    let keys = "spawnflags=1; persistence=1; yawtolerance=10; pitchtolerance=10";
    let room = gun(keys).start();
    let player = room.enter("door_use.start");
    room.edit(player, |vars| vars.health = 1000.0);
    room.put(player, Vec3::new(-1640.0, -1792.0, 36.0));
    room.time_until(|| room.health(player) < 1000.0);
    room.fire("gun");
    let health = room.health(player);
    room.run(2.0);
    assert_eq!(room.health(player), health);
}

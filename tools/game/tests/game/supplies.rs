//! Pickups, boxes and chargers, where no recording shows them.

use glam::Vec3;
use racc_ffi::*;

use crate::range::{Range, stage};

const SHOTGUN: i32 = 7;

fn is_hidden(range: &Range, ent: usize) -> bool {
    range.vars(ent).effects & EF_NODRAW != 0
}

/// Lays a pickup on the floor, and stands the shooter on it for a moment.
fn step_on(range: &Range, class: &str) -> usize {
    let at = range.marker("start") + range.downrange() * 128.0;
    let pickup = range.spawn_at(class, at);
    range.run(0.6);
    range.place(range.shooter, at + Vec3::Z);
    range.run(0.1);
    range.put(range.shooter, "start");
    pickup
}

#[test]
fn each_box_holds_what_the_real_one_does() {
    let range = Range::flat();
    let boxes = [
        ("9mmclip", "2 17"),
        ("glockclip", "2 17"),
        ("mp5clip", "2 50"),
        ("9mmbox", "2 98"),
        ("mp5grenades", "3 2"),
        ("egonclip", "5 20"),
    ];
    for (name, told) in boxes {
        range.give(range.shooter, &format!("ammo_{name}"));
        assert_eq!(range.news().messages("AmmoPickup"), [told], "{name}");
    }
}

#[test]
fn what_a_player_has_no_room_for_stays() {
    let range = Range::flat();
    for class in ["item_longjump", "ammo_9mmbox"]
        .into_iter()
        .chain(["item_battery"; 7])
    {
        range.give(range.shooter, class);
    }
    assert_eq!(range.vars(range.shooter).armorvalue, 100.0);
    for class in [
        "item_healthkit",
        "item_battery",
        "item_longjump",
        "ammo_9mmclip",
        "weapon_glock",
        "weapon_crowbar",
    ] {
        let pickup = step_on(&range, class);
        assert_eq!(
            (is_hidden(&range, pickup), range.vars(pickup).solid),
            (false, SOLID_TRIGGER),
            "{class}"
        );
    }
}

#[test]
fn with_weapon_stay_a_gun_serves_each_player_once_but_grenades_go() {
    let range = Range::on(stage("flat").cvar("mp_weaponstay", 1));
    let is_in_view = |&ent: &usize| {
        !is_hidden(&range, ent) && range.origin(ent).distance(range.marker("start")) < 200.0
    };
    let visible = |class| range.find(class).into_iter().filter(is_in_view).count();
    step_on(&range, "weapon_shotgun");
    assert_eq!(
        (
            range.news().messages("AmmoPickup"),
            visible("weapon_shotgun")
        ),
        (vec!["1 4".into()], 1)
    );
    step_on(&range, "weapon_handgrenade");
    assert_eq!(
        (
            range.news().messages("AmmoPickup"),
            visible("weapon_handgrenade")
        ),
        (vec!["10 5".into()], 0)
    );
}

#[test]
fn the_long_jump_is_lost_at_death() {
    let range = Range::flat();
    range.give(range.shooter, "item_longjump");
    range.kill(range.shooter);
    range.run(7.0);
    range.news();
    range.give(range.shooter, "item_longjump");
    assert_eq!(range.news().messages("ItemPickup"), ["item_longjump"]);
}

#[test]
fn a_dropped_weapon_goes_with_half_its_ammunition() {
    let range = Range::flat();
    range.arm("weapon_shotgun");
    range.client_command(range.shooter, "drop");
    range.run(1.5);
    assert!(!range.carries(range.shooter, SHOTGUN));
    for dropped in range.find("weaponbox") {
        range.place(range.target, range.origin(dropped) + Vec3::Z * 37.0);
    }
    range.run(0.1);
    assert!(range.carries(range.target, SHOTGUN));
    assert_eq!(range.news().messages("AmmoPickup"), ["1 4", "1 2"]);
}

#[test]
fn the_box_of_a_weapon_that_one_has_gives_its_clip_too() {
    let range = Range::flat();
    range.kill(range.target);
    range.run(1.5);
    range.news();
    range.place(
        range.shooter,
        range.origin(range.find("weaponbox")[0]) + Vec3::Z * 37.0,
    );
    range.run(0.1);
    assert_eq!(range.news().messages("AmmoPickup"), ["2 68", "2 17"]);
}

#[test]
fn a_charger_spends_nothing_on_the_healthy() {
    let range = Range::on(stage("chargers"));
    range.kick(range.target);
    range.put(range.shooter, "health");
    let charger = range.vars(range.find("func_healthcharger")[0]);
    range.look_at(
        range.shooter,
        Vec3::from(charger.absmin).midpoint(charger.absmax.into()),
    );
    range.pull(IN_USE, 7.0);
    range.set_health(range.shooter, 10.0);
    range.pull(IN_USE, 7.0);
    assert_eq!(range.health(range.shooter), 60.0);
}

//! It hurts neither itself nor its team.

use glam::Vec3;
use racc_bot::sense_record::{SenseRecord, Sensed};
use racc_ffi::{EF_NODRAW, IN_ATTACK, IN_ATTACK2};
use racc_libraries::scene;

use crate::{Range, range, range_with_facts, with_facts};

#[scene]
fn nothing_explosive_is_fired_at_point_blank() {
    for weapon in ["weapon_rpg", "weapon_handgrenade"] {
        let range = range(&[weapon]);
        range.open(110.0);
        range.run(5.0);
        assert!(range.is_unhurt() && range.health(range.human) == 100.0);
        range.open(600.0);
        assert!(range.hurts_within(6.0), "{weapon}");
    }
}

#[scene]
fn a_rocket_is_not_fired_past_the_edge_of_a_near_wall() {
    // The doorway is 48 wide, and its jambs are within the blast.
    let stage = scene("doorway");
    let range = Range::new(stage, "expert", &["weapon_rpg"]);
    range.post(range.off(90.0, 0.0));
    range.place(
        range.human,
        range.marker("goal") + Vec3::new(30.0, 50.0, 0.0),
    );
    range.run(0.15);
    range.command("racc set hold_fire off");
    range.command("racc set log trace");
    range.run(4.0);
    let records = SenseRecord::read_all(&range.console()).unwrap();
    assert!(
        records
            .iter()
            .any(|it| matches!(it.sensed, Sensed::Player(_)))
    );
    assert!(!range.has_fired("rpg"));
}

#[scene]
fn a_charge_with_nobody_to_fire_at_is_put_away_before_it_overloads() {
    let range = range_with_facts(
        "weapon_gauss.primary = false",
        &["weapon_gauss", "weapon_crowbar"],
    );
    range.open(600.0);
    assert!(range.run_until(3.0, || range.vars(range.bot).oldbuttons & IN_ATTACK2 != 0));
    range.edit(range.human, |vars| vars.effects |= EF_NODRAW);
    range.run(12.0);
    assert!(range.is_unhurt() && range.health(range.human) == 100.0);
    assert!(range.is_at(range.bot, "start"));
}

#[scene]
fn with_lava_behind_it_the_gauss_gun_is_not_charged() {
    // So weak a first trigger is only ever used for want of the second.
    let stage = with_facts(scene("lava"), "weapon_gauss.primary.damage = 3");
    let range = Range::new(stage, "expert", &["weapon_gauss"]);
    range.post(range.marker("goal") - Vec3::X * 120.0);
    range.place(range.human, range.marker("goal") + Vec3::X * 30.0);
    range.command("racc set hold_fire off");
    assert!(range.kills_within(4.0));
    assert!(range.pressed(range.bot, IN_ATTACK) && !range.pressed(range.bot, IN_ATTACK2));
}

#[scene]
fn under_water_it_takes_out_what_fires_there() {
    let kit = ["weapon_9mmhandgun", "weapon_shotgun", "weapon_egon"];
    let range = Range::new(scene("swim"), "expert", &kit);
    let middle = range.marker("start").midpoint(range.marker("goal"));
    let floor = (0..400)
        .map(|down| middle - Vec3::Z * down as f32)
        .filter(|&at| {
            range.contents(at) == racc_ffi::CONTENTS_WATER
                && range.contents(at - Vec3::Z * 38.0) == racc_ffi::CONTENTS_WATER
        });
    let deep = floor.last().unwrap();
    range.take_log();
    range.command("racc set hold_fire off");
    assert!(range.run_until(6.0, || {
        range.place(range.bot, deep + 90.0 * Vec3::X);
        range.place(range.human, deep - 90.0 * Vec3::X);
        range.health(range.human) < 100.0
    }));
    assert!(range.shots().last().unwrap().starts_with("glock"));
}

/// With a teammate of Ada's, who stands to one side.
fn squad(kit: &[&str]) -> (Range, usize) {
    let stage = scene("flat")
        .cvar("mp_teamplay", 1)
        .cvar("mp_friendlyfire", 1);
    let range = Range::new(stage, "expert", kit);
    let team = range.info(range.bot, "model");
    assert_ne!(team, range.info(range.human, "model"));
    let mate = range.join_human_with("Mate", &[("model", &team)]);
    range.place(mate, range.off(300.0, 230.0));
    range.shield(range.human);
    (range, mate)
}

#[scene]
fn it_does_not_shoot_through_a_teammate_nor_at_one_behind_the_enemy() {
    for distance in [300.0, 700.0] {
        let (range, mate) = squad(&["weapon_9mmAR"]);
        range.place(mate, range.off(distance, 12.0));
        range.run(1.5);
        range.open(500.0);
        range.run(3.0);
        assert!(range.shots().is_empty());
        range.place(mate, range.off(300.0, 230.0));
        range.run(1.0);
        assert!(range.has_fired("mp5"));
    }
}

#[scene]
fn it_lifts_its_finger_for_a_teammate_who_runs_across() {
    let (range, mate) = squad(&["weapon_egon", "ammo_gaussclip"]);
    range.open(600.0);
    range.run(1.5);
    assert!(range.has_fired("egon_fire"));
    range.strafe(mate, 270.0);
    range.run(2.0);
    assert!(range.origin(mate).y < range.off(0.0, -200.0).y);
    assert!(range.health(mate) == 100.0 && range.has_fired("egon_fire"));
}

#[scene]
fn it_does_not_splash_a_teammate_even_one_who_has_just_left_its_sight() {
    let (range, mate) = squad(&["weapon_rpg"]);
    range.place(mate, range.off(600.0, 150.0));
    range.run(1.5);
    range.open(600.0);
    range.run(2.0);
    range.edit(mate, |vars| vars.effects |= EF_NODRAW);
    range.run(1.5);
    assert!(range.shots().is_empty());
    range.run(2.5);
    assert!(range.has_fired("rpg"));
}

#[scene]
fn without_friendly_fire_it_splashes_beside_a_teammate() {
    let (range, mate) = squad(&["weapon_rpg"]);
    range.set_cvar("mp_friendlyfire", 0);
    range.place(mate, range.off(600.0, 150.0));
    range.run(1.5);
    range.open(600.0);
    range.run(2.0);
    assert!(range.has_fired("rpg"));
}

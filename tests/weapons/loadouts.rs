//! Whatever a bot is left with, it fights with that.

use racc_ffi::{IN_ATTACK, IN_ATTACK2};
use racc_libraries::scene;

use crate::{range, range_with_facts, range_with_unknown};

#[scene]
fn it_fights_with_each_weapon_alone() {
    for weapon in [
        "crowbar",
        "9mmhandgun",
        "357",
        "9mmAR",
        "crossbow",
        "shotgun",
        "rpg",
        "gauss",
        "egon",
        "hornetgun",
        "handgrenade",
        "snark",
    ] {
        let range = range(&[&format!("weapon_{weapon}")]);
        range.open(450.0);
        range.set_free();
        assert!(range.hurts_within(12.0), "{weapon}");
        assert!(range.health(range.bot) > 80.0, "{weapon}");
    }
}

#[scene]
fn with_only_a_satchel_or_a_mine_it_lays_that_between_them() {
    for weapon in ["satchel", "tripmine"] {
        let range = range(&[&format!("weapon_{weapon}")]);
        range.open(450.0);
        let laid = || range.find(&format!("monster_{weapon}")).first().copied();
        assert!(range.run_until(4.0, || laid().is_some()), "{weapon}");
        range.run(1.0);
        let ahead = range.origin(laid().unwrap()).x - range.marker("start").x;
        assert!((50.0..450.0).contains(&ahead), "{weapon} {ahead}");
    }
}

#[scene]
fn with_no_weapon_it_keeps_moving_and_fights_once_it_finds_one() {
    let range = range(&[]);
    range.open(450.0);
    range.set_free();
    assert!(range.run_until(
        5.0,
        || range.origin(range.bot).distance(range.marker("start")) > 100.0
    ));
    assert!(!range.pressed(range.bot, IN_ATTACK | IN_ATTACK2));
    range.give(range.bot, "weapon_357");
    assert!(range.hurts_within(15.0));
}

#[scene]
fn stripped_in_mid_fight_it_takes_up_what_it_is_given_next() {
    // One is in mid-burst, one in mid-charge, one guiding a rocket, and one has a pin out.
    for weapon in [
        "weapon_9mmAR",
        "weapon_gauss",
        "weapon_rpg",
        "weapon_handgrenade",
    ] {
        let range = range_with_facts("weapon_gauss.primary = false", &[weapon]);
        range.set_health(range.human, 1000.0);
        range.open(600.0);
        assert!(range.run_until(4.0, || range.pressed(range.bot, IN_ATTACK | IN_ATTACK2)));
        range.run(0.3);
        range.strip();
        range.run(1.0);
        range.give(range.bot, "weapon_357");
        range.run(2.5);
        assert!(range.has_fired("python"), "{weapon}");
    }
}

#[scene]
fn it_kills_with_an_unknown_gun_and_reloads_it() {
    let range = range_with_unknown("weapon_357", &["ammo_357"; 2]);
    range.set_health(range.human, 1e4);
    range.open(400.0);
    range.run(10.0);
    assert!(range.shots().len() > 6);
    range.set_health(range.human, 100.0);
    assert!(range.kills_within(6.0));
}

#[scene]
fn it_swings_an_unknown_weapon_that_takes_no_ammunition() {
    let range = range_with_unknown("weapon_crowbar", &[]);
    range.open(250.0);
    range.set_free();
    assert!(range.hurts_within(10.0));
}

#[scene]
fn an_unknown_weapon_with_few_rounds_is_taken_for_an_explosive() {
    let range = range_with_unknown("weapon_rpg", &[]);
    range.open(110.0);
    range.run(3.0);
    assert!(range.shots().is_empty());
    range.open(600.0);
    assert!(range.hurts_within(4.0) && range.is_unhurt());
}

#[scene]
fn it_lets_go_of_an_unknown_weapon_that_does_nothing_while_it_is_held() {
    let range = range_with_unknown("weapon_handgrenade", &[]);
    range.open(500.0);
    assert!(range.run_until(4.0, || !range.find("grenade").is_empty()));
}

//! Each gun, and each of its two modes.

use racc_ffi::{IN_ATTACK, IN_ATTACK2};
use racc_libraries::scene;

use crate::{Range, range, range_with_facts, untuned_range, with_facts};

#[scene]
fn it_walks_up_and_clubs_with_the_crowbar() {
    let range = range(&["weapon_crowbar"]);
    range.open(250.0);
    range.set_free();
    assert!(range.kills_within(15.0));
}

#[scene]
fn the_pistol_is_fired_slowly_from_afar_and_rapidly_close_up() {
    for (distance, event) in [(700.0, "glock1"), (90.0, "glock2")] {
        let range = range(&["weapon_9mmhandgun"]);
        range.open(distance);
        assert!(range.kills_within(8.0));
        assert_eq!(range.shots()[0], event);
    }
}

#[scene]
fn the_revolver_is_zoomed_only_from_afar_and_lowered_afterwards() {
    for (distance, zooms) in [(400.0, false), (890.0, true)] {
        let range = untuned_range(&["weapon_357"]);
        range.open(distance);
        assert!(range.hurts_within(4.0));
        assert_eq!(range.vars(range.bot).fov == 40.0, zooms);
        assert!(range.kills_within(4.0));
        assert!(range.run_until(1.5, || range.vars(range.bot).fov == 0.0));
    }
}

#[scene]
fn the_submachine_gun_sprays_close_up_and_keeps_its_grenades() {
    let range = range(&["weapon_9mmAR", "ammo_ARgrenades"]);
    range.open(140.0);
    assert!(range.kills_within(3.0) && range.is_unhurt());
    assert!(range.shots().iter().all(|shot| shot == "mp5"));
}

#[scene]
fn its_grenade_is_lobbed_on_to_him_under_any_gravity() {
    for gravity in [300, 800] {
        let stage = with_facts(
            scene("flat").cvar("sv_gravity", gravity),
            "weapon_9mmAR.primary = false",
        );
        let range = Range::new(stage, "expert", &["weapon_9mmAR", "ammo_ARgrenades"]);
        range.open(650.0);
        assert!(range.hurts_within(3.0));
        assert_eq!(range.shots()[0], "mp52");
        assert!(range.health(range.human) < 35.0, "{gravity}");
    }
}

#[scene]
fn the_shotgun_gets_both_barrels_close_up_and_one_from_afar() {
    for (distance, event) in [(100.0, "shotgun2"), (500.0, "shotgun1")] {
        let range = untuned_range(&["weapon_shotgun"]);
        range.open(distance);
        assert!(range.hurts_within(4.0));
        assert_eq!(range.shots()[0], event);
    }
}

#[scene]
fn the_crossbow_kills_with_one_zoomed_shot() {
    let range = range(&["weapon_crossbow"]);
    range.open(800.0);
    assert!(range.kills_within(3.0));
    assert_eq!(range.shots(), ["crossbow2"]);
}

#[scene(3 of 6)]
fn a_bolt_is_led_to_meet_a_runner() -> bool {
    let range = range_with_facts("weapon_crossbow.secondary = false", &["weapon_crossbow"]);
    range.place(range.human, range.off(700.0, 230.0));
    range.strafe(range.human, 200.0);
    range.run(0.5);
    range.command("racc set hold_fire off");
    // He runs 70 units while it flies, and the wall behind him is beyond its blast.
    range.hurts_within(1.7) && range.has_fired("crossbow1")
}

#[scene]
fn a_rocket_bursts_at_his_feet() {
    let range = range(&["weapon_rpg"]);
    range.open(600.0);
    // Only its flight counts, since the game lifts a burst off the floor.
    let mut last = None;
    assert!(range.run_until(4.0, || {
        let has_burst = range.health(range.human) < 100.0;
        if !has_burst {
            last = range.find("rpg_rocket").first().map(|&it| range.origin(it));
        }
        has_burst
    }));
    assert!(last.unwrap().z < range.marker("start").z - 12.0, "{last:?}");
    assert!(range.health(range.human) < 30.0 && range.is_unhurt());
}

#[scene]
fn the_laser_is_switched_back_on_and_a_rocket_follows_one_who_runs_after_it_is_fired() {
    let range = range(&["weapon_rpg"]);
    range.run(1.0);
    let press = racc_harness::Input {
        buttons: IN_ATTACK2,
        ..Default::default()
    };
    range.run_move(range.bot, press, 10);
    range.frame();
    assert!(range.find("laser_spot").is_empty());
    range.run(1.5);
    assert!(!range.find("laser_spot").is_empty());

    range.open(850.0);
    assert!(range.run_until(3.0, || !range.find("rpg_rocket").is_empty()));
    range.strafe(range.human, 270.0);
    let mut swerve = 0.0;
    assert!(range.run_until(2.0, || {
        if let Some(&rocket) = range.find("rpg_rocket").first() {
            swerve = range.marker("start").y - range.origin(rocket).y;
        }
        range.health(range.human) < 100.0
    }));
    assert!(swerve > 120.0, "{swerve}");
}

#[scene]
fn the_gauss_gun_is_charged_for_one_killing_shot() {
    let range = range_with_facts("weapon_gauss.primary = false", &["weapon_gauss"]);
    range.open(600.0);
    assert!(range.hurts_within(3.0) && !range.is_alive(range.human));
}

#[scene]
fn a_far_runner_is_worth_a_charge() {
    let range = range(&["weapon_gauss", "ammo_gaussclip"]);
    range.shield(range.human);
    range.place(range.human, range.off(700.0, 230.0));
    range.command("racc set hold_fire off");
    for speed in [270.0, -270.0, 270.0] {
        range.strafe(range.human, speed);
        range.run(1.5);
    }
    assert!(range.has_fired("gaussspin"));
}

#[scene]
fn a_novice_uses_only_first_triggers() {
    for kit in [
        &["weapon_gauss", "ammo_gaussclip"][..],
        &["weapon_crossbow"],
        &["weapon_9mmAR", "ammo_ARgrenades"],
    ] {
        let range = Range::new(scene("flat"), "novice", kit);
        range.open(400.0);
        range.run(10.0);
        assert!(range.pressed(range.bot, IN_ATTACK), "{kit:?}");
        assert!(!range.pressed(range.bot, IN_ATTACK2), "{kit:?}");
    }
}

#[scene]
fn a_novice_stands_still_to_shoot_and_pauses_between_bursts() {
    let [novice, normal] = ["novice", "normal"].map(|skill| {
        let range = Range::new(scene("flat"), skill, &["weapon_9mmAR", "ammo_9mmAR"]);
        range.shield(range.human);
        range.open(300.0);
        range.run(2.0);
        range.set_free();
        range.take_log();
        let (mut moving, mut firing) = (0, 0);
        range.run_until(6.0, || {
            let vars = range.vars(range.bot);
            moving += u32::from(glam::Vec3::from(vars.velocity).length() > 100.0);
            firing += u32::from(vars.button & IN_ATTACK != 0);
            false
        });
        (moving, firing)
    });
    assert!(
        2 * novice.0 < normal.0 && 3 * novice.1 < 2 * normal.1 && novice.1 > 0,
        "{novice:?} {normal:?}"
    );
}

#[scene]
fn the_egon_burns_him_down_within_a_second_of_touching_him() {
    let range = range(&["weapon_egon"]);
    range.open(500.0);
    assert!(range.hurts_within(3.0) && range.kills_within(1.0));
}

#[scene]
fn hornets_home_from_afar_and_come_in_a_burst_close_up() {
    for (distance, button) in [(800.0, IN_ATTACK), (130.0, IN_ATTACK2)] {
        let range = untuned_range(&["weapon_hornetgun"]);
        range.strafe(range.human, 100.0);
        range.open(distance);
        assert!(range.run_until(3.0, || !range.find("hornet").is_empty()));
        assert!(range.pressed(range.bot, button), "{distance}");
        assert!(range.kills_within(15.0));
    }
}

#[scene]
fn the_weapon_is_chosen_by_the_distance() {
    for (distance, event) in [(100.0, "shotgun2"), (750.0, "python")] {
        let range = untuned_range(&["weapon_shotgun", "weapon_357", "weapon_9mmhandgun"]);
        range.shield(range.human);
        range.open(distance);
        range.run(4.5);
        assert!(range.has_fired(event), "{distance}");
    }
}

#[scene]
fn an_emptied_crossbow_is_swapped_in_a_fight_and_reloaded_after_it() {
    let range = range(&["weapon_9mmAR", "weapon_crossbow", "ammo_crossbow"]);
    range.shield(range.human);
    range.open(500.0);
    range.run(8.0);
    let shots = range.shots();
    assert!(shots.iter().filter(|shot| *shot == "crossbow2").count() >= 4);
    assert_eq!(shots.last().unwrap(), "mp5");

    range.command("racc set hold_fire on");
    range.run(10.0);
    range.open(500.0);
    range.run(1.2);
    assert!(range.has_fired("crossbow2"));
}

#[scene]
fn a_slow_gun_is_clicked_for_each_shot() {
    let range = range(&["weapon_357"]);
    range.shield(range.human);
    range.open(300.0);
    range.run(4.0);
    let mut states =
        Vec::from_iter((range.commands(range.bot).iter()).map(|it| it.0.buttons & IN_ATTACK != 0));
    let down = states.iter().filter(|&&is_down| is_down).count() as f32 / states.len() as f32;
    states.dedup();
    assert!(states.len() >= 8 && down < 0.4, "{states:?} {down}");
}

#[scene]
fn a_bot_spawns_with_its_pistol_and_flashes_no_crowbar() {
    let range = range(&[]);
    for _ in 0..6 {
        range.set_health(range.bot, 1.0);
        range.place(range.bot, range.off(0.0, 0.0) + glam::Vec3::Z * 100.0);
        range.edit(range.bot, |vars| vars.velocity = [0.0, 0.0, -900.0]);
        assert!(range.run_until(1.0, || !range.is_alive(range.bot)));
        assert!(range.run_until(5.0, || range.is_alive(range.bot)));
        range.frame();
        let model = range.vars(range.bot).weaponmodel;
        assert!(model != 0 && !range.run_until(1.5, || range.vars(range.bot).weaponmodel != model));
    }
}

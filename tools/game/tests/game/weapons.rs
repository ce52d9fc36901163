//! What weapons do that no recording shows. Figures are those of the real game.

use glam::Vec3;
use racc_ffi::*;
use racc_harness::{Flavour, Input, LoggedCall, Mode};

use crate::range::{Range, STURDY, stage};

const ALL: [&str; 14] = [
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
    "tripmine",
    "satchel",
    "snark",
];

/// The deviations of a clip of rifle shots, on an engine that gives bots real seeds.
pub fn rifle_offsets() -> Vec<f32> {
    let range = Range::on(stage("flat").setup(|setup| setup.flavour(Flavour::Xash)));
    range.arm("weapon_9mmAR");
    range.pull(IN_ATTACK, 5.0);
    let offsets = |call| {
        if let LoggedCall::Event(event) = call {
            Some(event.floats)
        } else {
            None
        }
    };
    range
        .news()
        .0
        .into_iter()
        .filter_map(offsets)
        .flatten()
        .collect()
}

#[test]
fn rifle_bullets_scatter_evenly_within_their_cone() {
    let offsets = rifle_offsets();
    assert_eq!(offsets.len(), 100);
    assert!(offsets.iter().all(|offset| offset.abs() <= 0.0524));
    let to_one_side = offsets.iter().filter(|&&offset| offset > 0.0).count();
    assert!((35..=65).contains(&to_one_side), "{to_one_side} of 100");
}

#[test]
fn the_rifle_fires_ten_rounds_a_second_at_any_frame_rate() {
    for msec in [1.0, 7.0, 33.0] {
        let range = Range::on(stage("flat").setup(|setup| setup.frame_msec(msec)));
        range.arm("weapon_9mmAR");
        range.news();
        range.pull(IN_ATTACK, 2.95);
        assert_eq!(range.news().shots(), 30, "at {msec} ms");
    }
}

#[test]
fn only_some_weapons_fire_under_water() {
    for (weapon, fires) in [
        ("9mmhandgun", true),
        ("357", false),
        ("9mmAR", false),
        ("crossbow", true),
        ("shotgun", false),
        ("rpg", true),
        ("gauss", false),
        ("egon", false),
        ("hornetgun", true),
    ] {
        let range = Range::on(stage("swim_air"));
        range.submerge(range.shooter);
        range.arm(&format!("weapon_{weapon}"));
        range.run(0.1);
        range.news();
        range.pull(IN_ATTACK, 0.1);
        let news = range.news();
        assert_eq!(news.shots() > 0, fires, "{weapon}");
        assert_eq!(news.has_played("weapons/357_cock1.wav"), !fires, "{weapon}");
    }
}

#[test]
fn a_better_weapon_is_drawn_on_pickup_unless_the_client_declines() {
    let range = Range::flat();
    range.set_info(range.target, "cl_autowepswitch", "0");
    range.run(0.1);
    for class in ["weapon_shotgun", "weapon_357", "weapon_handgrenade"] {
        range.give(range.shooter, class);
        range.give(range.target, class);
    }
    assert_eq!(range.weapon_model(range.shooter), "models/p_shotgun.mdl");
    assert_eq!(range.weapon_model(range.target), "models/p_9mmhandgun.mdl");
}

#[test]
fn a_spent_weapon_gives_way_to_the_best_other_but_never_to_the_launcher() {
    let range = Range::flat();
    range.give(range.shooter, "weapon_rpg");
    range.arm("weapon_357");
    range.pull(IN_ATTACK, 6.0);
    assert_eq!(
        range.weapon_model(range.shooter),
        "models/p_357.mdl",
        "the trigger is still down"
    );
    range.run(0.3);
    assert_eq!(range.weapon_model(range.shooter), "models/p_9mmhandgun.mdl");
    range.client_command(range.shooter, "weapon_357");
    assert_eq!(
        range.weapon_model(range.shooter),
        "models/p_9mmhandgun.mdl",
        "an empty one cannot be drawn"
    );
}

#[test]
fn switching_abandons_a_reload() {
    let range = Range::flat();
    range.pull(IN_ATTACK, 0.1);
    range.pull(IN_RELOAD, 1.0);
    range.client_command(range.shooter, "weapon_crowbar");
    range.client_command(range.shooter, "lastinv");
    range.run(2.0);
    assert_eq!(range.weapon_model(range.shooter), "models/p_9mmhandgun.mdl");
    assert_eq!(range.news().messages("CurWeapon"), ["1 2 16"]);
}

#[test]
fn a_shot_interrupts_the_loading_of_the_shotgun() {
    let range = Range::flat();
    range.set_health(range.target, STURDY);
    range.arm("weapon_shotgun");
    range.pull(IN_ATTACK2, 3.1);
    range.run(1.5);
    range.news();
    range.pull(IN_RELOAD, 0.05);
    range.run(1.6);
    range.pull(IN_ATTACK, 0.05);
    range.run(3.0);
    assert_eq!(range.news().messages("CurWeapon"), ["1 7 3", "1 7 2"]);
}

#[test]
fn the_last_grenade_takes_the_weapon_with_it() {
    let range = Range::flat();
    range.set_health(range.shooter, STURDY);
    range.arm("weapon_handgrenade");
    for _ in 0..5 {
        assert!(range.carries(range.shooter, 12));
        range.pull(IN_ATTACK, 0.1);
        range.run(1.1);
    }
    assert!(!range.carries(range.shooter, 12));
    assert_eq!(range.weapon_model(range.shooter), "models/p_9mmhandgun.mdl");
}

#[test]
fn a_grenade_held_too_long_goes_off_in_the_face() {
    let range = Range::flat();
    range.arm("weapon_handgrenade");
    range.pull(IN_ATTACK, 5.0);
    assert_eq!(range.health(range.shooter), 100.0);
    range.run(0.3);
    assert!(range.health(range.shooter) < 15.0);
}

#[test]
fn a_charged_gauss_shot_goes_through_a_thin_wall_and_a_quick_one_does_not() {
    let range = Range::on(stage("sealed"));
    range.put(range.target, "goal");
    range.look_at(range.shooter, range.origin(range.target) + Vec3::Z * 16.0);
    range.set_health(range.target, STURDY);
    range.arm("weapon_gauss");
    range.pull(IN_ATTACK, 0.1);
    range.run(0.3);
    assert_eq!(range.health(range.target), STURDY);
    range.pull(IN_ATTACK2, 1.6);
    range.run(0.05);
    let left = range.health(range.target);
    assert!(left < STURDY - 150.0, "{left}");
}

#[test]
fn a_rocket_follows_the_laser_and_flies_straight_without_it() {
    for is_guided in [true, false] {
        let range = Range::flat();
        range.move_target(800.0);
        range.place(
            range.target,
            range.origin(range.target) + range.downrange().cross(Vec3::Z) * 150.0,
        );
        range.set_health(range.target, STURDY);
        range.arm("weapon_rpg");
        if !is_guided {
            range.pull(IN_ATTACK2, 0.05);
        }
        range.pull(IN_ATTACK, 0.05);
        range.look_at(range.shooter, range.origin(range.target));
        range.run(2.0);
        assert_eq!(range.health(range.target) < STURDY - 100.0, is_guided);
    }
}

#[test]
fn whoever_shoots_a_mine_answers_for_its_victims() {
    let range = Range::flat();
    range.give(range.target, "weapon_tripmine");
    range.client_command(range.target, "weapon_tripmine");
    range.look_at(
        range.target,
        range.origin(range.target) - range.downrange() * 50.0 - Vec3::Z * 36.0,
    );
    range.run(0.6);
    range.press(range.target, IN_ATTACK);
    range.run(0.05);
    range.press(range.target, 0);
    assert!(!range.carries(range.target, 13), "it was the only one");
    range.run(3.0);
    range.look_at(
        range.shooter,
        range.origin(range.find("monster_tripmine")[0]),
    );
    range.pull(IN_ATTACK, 0.05);
    range.run(0.5);
    assert_eq!(range.news().messages("DeathMsg"), ["1 2 tripmine"]);
    assert!(range.find("beam").is_empty());
}

#[test]
fn a_mine_put_on_someone_who_walks_away_is_lost() {
    let range = Range::flat();
    range.move_target(64.0);
    range.arm("weapon_tripmine");
    range.pull(IN_ATTACK, 0.05);
    assert_eq!(range.find("monster_tripmine").len(), 1);
    range.move_target(256.0);
    range.run(0.5);
    assert!(range.find("monster_tripmine").is_empty());
    assert!(range.find("weapon_tripmine").is_empty());
}

#[test]
fn satchels_vanish_with_their_owner() {
    let range = Range::flat();
    range.arm("weapon_satchel");
    range.pull(IN_ATTACK, 0.05);
    range.run(2.0);
    assert_eq!(range.find("monster_satchel").len(), 1);
    assert_eq!(
        range.weapon_model(range.shooter),
        "models/p_satchel_radio.mdl"
    );
    range.kill(range.shooter);
    range.run(0.1);
    assert!(range.find("monster_satchel").is_empty());
}

#[test]
fn a_snark_with_nobody_else_about_turns_on_its_thrower() {
    let range = Range::flat();
    range.kick(range.target);
    range.arm("weapon_snark");
    range.pull(IN_ATTACK, 0.05);
    range.run(0.5);
    range.place(
        range.shooter,
        range.marker("start") + range.downrange() * 400.0 + Vec3::Z,
    );
    assert!(range.run_until(14.0, || range.health(range.shooter) <= 90.0));
}

#[test]
fn the_log_has_its_own_names_for_the_energy_weapons() {
    for (weapon, logged) in [("gauss", "tau_cannon"), ("egon", "gluon gun")] {
        let range = Range::flat();
        range.set_health(range.target, 10.0);
        range.arm(&format!("weapon_{weapon}"));
        range.pull(IN_ATTACK, 0.3);
        let news = range.news();
        assert_eq!(news.messages("DeathMsg"), [format!("1 2 {weapon}")]);
        assert!(news.has_logged(&format!("killed \"Bo<2><BOT><2>\" with \"{logged}\"")));
    }
}

/// Hooks and behaviours re-enter each other, so this looks for an order of events that panics,
/// faults the engine or leaks entities.
#[test]
fn a_brawl_with_every_weapon_leaves_nothing_behind() {
    let server = racc_libraries::setup(Mode::GameAlone)
        .cvar("mp_flashlight", 1)
        .start()
        .expect("it starts");
    let players: Vec<_> = (0..8)
        .map(|number| server.join_bot(&format!("bot{number}")))
        .collect();
    let mut dice = server.seed();
    let mut roll = |sides: usize| {
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (dice >> 33) as usize % sides
    };
    let mut deaths = 0;
    for _ in 0..2400 {
        let player = players[roll(8)];
        let weapon = format!("weapon_{}", ALL[roll(14)]);
        match roll(24) {
            0 => server.client_command(player, "drop"),
            1 => server.client_command(player, "lastinv"),
            2 => server.place(player, server.origin(players[roll(8)]) + Vec3::Z * 40.0),
            3..8 if server.health(player) > 0.0 => {
                server.give(player, &weapon);
                server.client_command(player, &weapon);
            }
            _ => {}
        }
        let buttons = [
            0,
            0,
            IN_ATTACK,
            IN_ATTACK,
            IN_ATTACK2,
            IN_RELOAD | IN_USE | IN_DUCK,
        ][roll(6)];
        let (pitch, yaw) = (roll(90) as f32 - 30.0, roll(360) as f32);
        server.hold(
            player,
            Input {
                pitch,
                yaw,
                forward: 200.0,
                buttons,
                impulse: [0, 100][roll(2)],
                ..Input::default()
            },
        );
        server.run(0.1);
        deaths += server
            .take_log()
            .iter()
            .filter(|entry| matches!(&entry.call, LoggedCall::Log(line) if line.contains(" with ")))
            .count();
    }
    assert!(deaths > 20, "only {deaths} deaths");

    players.iter().for_each(|&player| server.kick(player));
    server.run(125.0);
    for class in [
        "grenade",
        "hornet",
        "laser_spot",
        "monster_satchel",
        "monster_snark",
        "rpg_rocket",
        "crossbow_bolt",
    ] {
        assert!(server.find(class).is_empty(), "{class}");
    }
    let is_carried = |&ent: &usize| server.vars(ent).movetype == MOVETYPE_FOLLOW;
    assert_eq!(server.entities().into_iter().filter(is_carried).count(), 0);
}

//! What the world does to players, and how they come back, where no recording shows it.

use glam::Vec3;
use racc_ffi::*;

use crate::range::{Range, STURDY, stage};

/// Lets the shooter hit the floor at about this speed.
fn slam(range: &Range, speed: f32) {
    range.place(range.shooter, range.origin(range.shooter) + Vec3::Z * 40.0);
    range.edit(range.shooter, |vars| vars.velocity[2] = -speed);
    range.run(0.2);
}

#[test]
fn armour_is_no_help_in_a_fall() {
    let range = Range::flat();
    range.edit(range.shooter, |vars| vars.armorvalue = 100.0);
    slam(&range, 500.0);
    assert_eq!(range.health(range.shooter), 100.0);
    slam(&range, 900.0);
    assert_eq!(
        (
            range.health(range.shooter),
            range.vars(range.shooter).armorvalue
        ),
        (90.0, 100.0)
    );
}

#[test]
fn a_fatal_fall_is_logged_as_the_worlds_doing_and_costs_no_frag() {
    let range = Range::on(stage("flat").cvar("mp_falldamage", 1));
    slam(&range, 1100.0);
    let news = range.news();
    assert_eq!(news.messages("DeathMsg"), ["0 1 worldspawn"]);
    assert_eq!(news.messages("ScoreInfo"), ["1 0 1 0 0"]);
    assert!(news.has_logged("committed suicide with \"worldspawn\" (world)"));
}

#[test]
fn lava_and_slime_hurt_in_every_command_by_depth() {
    for (room, per_level, kind) in [("lava", 10.0, 1 << 3), ("slime", 4.0, 1 << 20)] {
        let range = Range::on(stage(room));
        range.kick(range.target);
        range.set_health(range.shooter, STURDY);
        range.put(range.shooter, "harm");
        assert!(
            range.run_until(1.0, || range.health(range.shooter) < STURDY),
            "{room}"
        );
        let (before, depth) = (
            range.health(range.shooter),
            range.vars(range.shooter).waterlevel,
        );
        range.frame();
        assert_eq!(
            before - range.health(range.shooter),
            per_level * depth as f32,
            "{room}"
        );
        assert!(
            range
                .news()
                .messages("Damage")
                .last()
                .is_some_and(|told| told.contains(&format!(" {kind} "))),
            "{room}"
        );
    }
}

#[test]
fn a_ducked_player_is_pushed_twice_as_hard() {
    let push = |buttons| {
        let range = Range::flat();
        range.press(range.target, buttons);
        range.arm("weapon_357");
        range.look_at(range.shooter, range.origin(range.target) + Vec3::Z * 6.0);
        // Without commands it is not slowed by the floor.
        range.release(range.target);
        range.pull(IN_ATTACK, 0.02);
        Vec3::from(range.vars(range.target).velocity)
            .length()
            .round()
    };
    assert_eq!([push(0), push(IN_DUCK)], [250.0, 500.0]);
}

#[test]
fn a_held_button_blocks_the_respawn_for_ever() {
    let range = Range::flat();
    range.press(range.shooter, IN_FORWARD);
    range.kill(range.shooter);
    range.run(20.0);
    assert_eq!(range.vars(range.shooter).deadflag, DEAD_DEAD);
}

#[test]
fn without_forced_respawn_the_dead_look_on_until_they_press() {
    let range = Range::on(stage("flat").cvar("mp_forcerespawn", 0));
    range.kill(range.shooter);
    range.run(20.0);
    let vars = range.vars(range.shooter);
    assert_eq!((vars.deadflag, vars.modelindex), (DEAD_RESPAWNABLE, 0));
    range.pull(IN_JUMP, 0.05);
    assert!(range.is_alive(range.shooter));
    assert_eq!(range.vars(range.shooter).view_ofs, [0.0, 0.0, 28.0]);
}

#[test]
fn kill_works_once_a_second() {
    let range = Range::flat();
    range.kill(range.shooter);
    range.run(0.5);
    range.kill(range.shooter);
    assert_eq!(range.vars(range.shooter).frags, -1.0);
}

#[test]
fn hands_that_reload_cannot_use() {
    let range = Range::flat();
    range.pull(IN_ATTACK, 0.05);
    range.pull(IN_RELOAD, 0.05);
    range.pull(IN_USE, 0.05);
    assert!(!range.news().has_played("common/wpn_denyselect.wav"));
    range.run(1.5);
    range.pull(IN_USE, 0.05);
    assert!(range.news().has_played("common/wpn_denyselect.wav"));
}

#[test]
fn the_flashlight_needs_the_servers_leave() {
    for allowed in [0, 1] {
        let range = Range::on(stage("flat").cvar("mp_flashlight", allowed));
        range.frame_with(|| {
            range.run_move(
                range.shooter,
                racc_harness::Input {
                    impulse: 100,
                    ..Default::default()
                },
                1,
            )
        });
        assert_eq!(
            range.vars(range.shooter).effects & EF_DIMLIGHT,
            allowed * EF_DIMLIGHT
        );
    }
}

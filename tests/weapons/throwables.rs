//! Grenades, satchels, mines and snarks: its own, and other people's.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, IN_ATTACK};
use racc_libraries::scene;

use crate::{Range, range, range_with_facts};

#[scene]
fn a_grenade_is_cooked_to_burst_as_it_arrives() {
    for gravity in [400, 800] {
        let stage = scene("flat").cvar("sv_gravity", gravity);
        let range = Range::new(stage, "expert", &["weapon_handgrenade"]);
        range.open(600.0);
        assert!(range.run_until(5.0, || !range.find("grenade").is_empty()));
        range.run(1.3);
        let health = range.health(range.human);
        assert!(health < 50.0 && range.is_unhurt(), "{gravity}: {health}");
    }
}

/// The human waits out of reach, and then steps on to the satchel.
fn springs_its_trap(range: &Range) {
    range.open(800.0);
    assert!(range.run_until(4.0, || !range.find("monster_satchel").is_empty()));
    range.run(3.0);
    let satchel = range.origin(range.find("monster_satchel")[0]);
    range.post(satchel + Vec3::new(-250.0, 200.0, 36.0));
    range.run(2.0);
    assert_eq!(range.health(range.human), 100.0);
    range.place(range.human, satchel + Vec3::new(30.0, 0.0, 40.0));
    range.run(0.8);
    range.set_free();
    assert!(range.run_until(6.0, || range.health(range.human) < 20.0));
    assert!(range.health(range.bot) > 85.0);
}

#[scene]
fn a_satchel_is_laid_and_set_off_under_him() {
    springs_its_trap(&range(&["weapon_satchel"]));
}

#[scene]
fn it_finds_the_detonator_when_the_buttons_are_the_other_way_round() {
    for kit in [&["weapon_satchel"][..], &["weapon_satchel"; 3]] {
        springs_its_trap(&range_with_facts("edition = \"classic\"", kit));
    }
}

#[scene]
fn snarks_are_set_on_him() {
    let range = range(&["weapon_snark"]);
    range.open(350.0);
    assert!(range.hurts_within(6.0));
}

/// It always fires. If the first shots miss, it may lose sight of the snark for good.
#[scene(3 of 10)]
fn a_snark_that_comes_for_it_is_shot() -> bool {
    let range = range(&["weapon_9mmhandgun"]);
    range.give(range.human, "weapon_snark");
    range.client_command(range.human, "weapon_snark");
    range.place(range.human, range.off(450.0, 0.0));
    range.look_at(range.human, range.off(0.0, 0.0));
    range.run(1.0);
    range.press(range.human, IN_ATTACK);
    assert!(range.run_until(1.0, || !range.find("monster_snark").is_empty()));
    range.kick(range.human);
    // Left alone, it would live for 15 seconds.
    let is_killed = range.run_until(8.0, || range.find("monster_snark").is_empty());
    assert!(range.shots().iter().any(|shot| shot.starts_with("glock")));
    is_killed
}

/// The human mines the left wall at a place, and leaves.
fn mine(range: &Range, at: Vec3) {
    mine_at_height(range, at, 0.0);
    range.put(range.human, "detour");
}

/// `rise` is how far above his middle he aims.
fn mine_at_height(range: &Range, at: Vec3, rise: f32) {
    range.give(range.human, "weapon_tripmine");
    range.client_command(range.human, "weapon_tripmine");
    range.place(range.human, at);
    range.look_at(range.human, at + Vec3::new(0.0, 64.0, rise));
    range.run(0.8);
    range.press(range.human, IN_ATTACK);
    assert!(range.run_until(1.0, || !range.find("monster_tripmine").is_empty()));
    range.press(range.human, 0);
    range.edit(range.human, |vars| vars.effects |= EF_NODRAW);
}

#[scene]
fn a_mine_in_its_way_is_shot_from_beyond_the_blast() {
    let range = Range::new(scene("two_ways"), "expert", &["weapon_9mmhandgun"]);
    range.post(range.off(-30.0, 0.0));
    mine(&range, range.marker("block") + Vec3::X * 100.0);
    assert!(range.run_until(6.0, || range.find("monster_tripmine").is_empty()));
    range.run(1.0);
    range.send(range.bot, "goal");
    assert!(range.reaches(range.bot, "goal", 4.0) && range.health(range.bot) > 85.0);
}

#[scene]
fn with_no_gun_it_goes_round_a_mined_corridor() {
    let range = Range::new(scene("two_ways"), "expert", &[]);
    mine(&range, range.marker("block"));
    range.put(range.human, "goal");
    range.place(range.human, range.marker("goal") + Vec3::Y * 120.0);
    range.run(3.0);
    range.send(range.bot, "goal");
    assert!(range.reaches(range.bot, "goal", 15.0) && range.is_unhurt());
    assert_eq!(range.find("monster_tripmine").len(), 1);
}

#[scene]
fn penned_in_by_a_mine_it_jumps_a_low_beam_and_ducks_under_a_high_one() {
    for rise in [-20.0, -5.0, 3.0, 12.0, 28.0] {
        let range = Range::new(scene("corner"), "expert", &[]);
        mine_at_height(&range, range.off(200.0, 0.0), rise);
        range.place(range.human, range.marker("goal") + Vec3::X * 40.0);
        range.run(3.0);
        range.send(range.bot, "goal");
        assert!(
            range.reaches(range.bot, "goal", 9.0) && range.is_unhurt(),
            "{rise}"
        );
        assert_eq!(range.find("monster_tripmine").len(), 1, "{rise}");
    }
}

#[scene]
fn it_mines_a_narrow_way_in_passing_and_does_not_walk_back_into_it() {
    let range = Range::new(scene("two_ways"), "expert", &["weapon_tripmine"]);
    range.kick(range.human);
    range.command("racc set hold_fire off");
    for end in ["goal", "start", "goal", "start"] {
        range.send(range.bot, end);
        assert!(range.reaches(range.bot, end, 15.0));
    }
    assert!(range.find("monster_tripmine").len() == 1 && range.is_unhurt());
}

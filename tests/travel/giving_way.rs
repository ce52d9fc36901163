//! Other players in the way.

use racc_harness::Scene;

use crate::{passed, peaceful};

fn swap_ends(scene: &Scene, seconds: f64) {
    let (one, other) = (scene.bot("start"), scene.bot("goal"));
    scene.put(one, "start");
    scene.send(one, "goal");
    scene.send(other, "start");
    let swapped = scene.run_until(seconds, || {
        scene.is_at(one, "goal") && scene.is_at(other, "start")
    });
    assert!(swapped, "{} and {}", scene.origin(one), scene.origin(other));
}

#[test]
fn two_bots_that_meet_in_a_doorway_both_get_through() {
    (1..=3).for_each(|seed| swap_ends(&peaceful("doorway").seed(seed).start(), 9.0));
}

#[test]
fn two_bots_that_meet_on_a_ladder_both_get_by() {
    (1..=3).for_each(|seed| swap_ends(&peaceful("ladder").seed(seed).start(), 14.0));
}

#[test]
fn a_player_who_blocks_a_corridor_is_gone_round_and_the_corridor_is_not_blamed() {
    let scene = peaceful("two_ways").start();
    let (bot, human) = (scene.bot("start"), scene.human("block"));
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 30.0) && passed(&scene, bot, "detour"));
    scene.kick(human);
    scene.run(12.0);
    scene.put(bot, "start");
    assert!(scene.reaches(bot, "goal", 8.0) && passed(&scene, bot, "block"));
    assert!(!scene.console().contains("gives up"));
}

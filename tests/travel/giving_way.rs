//! Other players in the way.

use racc_harness::Scene;
use racc_libraries::scene;

use crate::{has_given_up_a_way, passed, peaceful};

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

#[scene]
fn two_bots_that_meet_in_a_doorway_both_get_through() {
    swap_ends(&peaceful("doorway").start(), 9.0);
}

#[scene]
fn two_bots_that_meet_on_a_ladder_both_get_by() {
    swap_ends(&peaceful("ladder").start(), 14.0);
}

#[scene]
fn a_player_who_blocks_a_corridor_is_gone_round_and_the_corridor_is_not_blamed() {
    let scene = peaceful("two_ways").start();
    let (bot, human) = (scene.bot("start"), scene.human("block"));
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 30.0) && passed(&scene, bot, "detour"));
    scene.kick(human);
    scene.run(12.0);
    scene.put(bot, "start");
    assert!(scene.reaches(bot, "goal", 8.0) && passed(&scene, bot, "block"));
    assert!(!has_given_up_a_way(&scene));
}

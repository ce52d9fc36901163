//! Water, and the things that hurt.

use crate::{cross, ever, passed, peaceful};

#[test]
fn a_flooded_tunnel_is_swum() {
    let (scene, bot) = cross(peaceful("swim"), 10.0);
    assert!(ever(&scene, bot, |sample| sample.water_level == 3));
}

#[test]
fn a_long_dive_is_broken_at_an_air_pocket() {
    let (scene, bot) = cross(peaceful("swim_air"), 30.0);
    assert!(passed(&scene, bot, "air"));
}

#[test]
fn a_deep_pool_is_left_by_a_water_jump() {
    let (scene, bot) = cross(peaceful("water_jump"), 8.0);
    assert!(ever(&scene, bot, |sample| sample.water_level == 1
        && sample.velocity.z > 190.0));
    assert!(!scene.pressed(bot, racc_ffi::IN_JUMP));
}

#[test]
fn lava_slime_and_hurting_triggers_are_gone_round() {
    for room in ["lava", "slime", "hurt"] {
        let (scene, bot) = cross(peaceful(room), 12.0);
        assert!(passed(&scene, bot, "detour"), "{room}");
    }
}

#[test]
fn a_crusher_is_timed() {
    for delay in [0.0, 1.3, 2.6, 3.9] {
        let scene = peaceful("crusher").start();
        scene.run(delay);
        let bot = scene.bot("start");
        scene.send(bot, "goal");
        assert!(scene.reaches(bot, "goal", 15.0), "{delay}");
        assert!(
            !ever(&scene, bot, |sample| sample.health < 100.0),
            "{delay}"
        );
    }
}

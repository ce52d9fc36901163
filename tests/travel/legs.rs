//! On foot: walking, crawling, jumping, falling and climbing.

use racc_ffi::{IN_ATTACK2, IN_DUCK, IN_JUMP, IN_MOVELEFT, IN_MOVERIGHT, MOVETYPE_FLY};
use racc_libraries::scene;

use crate::{cross, ever, passed, peaceful};

#[scene]
fn an_open_floor_is_crossed_in_a_straight_line() {
    let (scene, bot) = cross(peaceful("flat").on_foot(), 6.0);
    let track = scene.track(bot);
    let walked: f32 = track
        .windows(2)
        .map(|pair| pair[0].origin.distance(pair[1].origin))
        .sum();
    assert!(
        walked < 1.03 * scene.marker("start").distance(scene.marker("goal")),
        "{walked}"
    );
}

#[scene]
fn a_bot_that_has_arrived_waits_there() {
    let (scene, bot) = cross(peaceful("flat"), 6.0);
    scene.run(1.0);
    let rested = scene.origin(bot);
    scene.run(40.0);
    assert!(scene.is_at(bot, "goal") && scene.origin(bot) == rested);
}

#[scene]
fn a_corner_is_taken_without_touching_the_wall() {
    let (scene, bot) = cross(peaceful("corner").on_foot(), 6.0);
    let track = scene.track(bot);
    let running = track
        .iter()
        .skip_while(|sample| sample.velocity.length() < 250.0);
    let slowest = running
        .map(|sample| sample.velocity.length())
        .fold(f32::MAX, f32::min);
    assert!((170.0..280.0).contains(&slowest), "{slowest}");
}

#[scene]
fn stairs_and_slopes_are_walked_up_and_down() {
    for room in ["stairs", "slope"] {
        let (scene, bot) = cross(peaceful(room).on_foot(), 6.0);
        assert!(!scene.pressed(bot, IN_JUMP | IN_DUCK), "{room}");
        scene.send(bot, "start");
        assert!(scene.reaches(bot, "start", 6.0), "{room}");
    }
}

#[scene]
fn a_vent_is_crawled_through() {
    let (scene, bot) = cross(peaceful("vent"), 12.0);
    assert!(ever(&scene, bot, |sample| sample.is_ducked
        && sample.origin.distance(scene.marker("inside")) < 24.0));
}

#[scene]
fn a_low_ledge_takes_a_jump_and_a_higher_one_a_duck_jump() {
    let (scene, bot) = cross(peaceful("jump"), 5.0);
    assert!(scene.pressed(bot, IN_JUMP) && !scene.pressed(bot, IN_DUCK));
    let (scene, bot) = cross(peaceful("duck_jump"), 5.0);
    assert!(ever(&scene, bot, |sample| sample.is_ducked
        && !sample.is_on_ground));
}

#[scene]
fn a_gap_is_cleared_at_the_first_try_at_any_frame_rate() {
    for msec in [1.0, 10.0, 16.7, 50.0] {
        let (scene, bot) = cross(peaceful("gap").setup(|setup| setup.frame_msec(msec)), 5.0);
        assert!(
            !ever(&scene, bot, |sample| sample.origin.z
                < scene.marker("start").z - 30.0),
            "{msec}"
        );
    }
}

#[scene]
fn a_slower_server_has_gaps_that_are_not_tried() {
    let scene = peaceful("gap").cvar("sv_maxspeed", 100).start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    scene.run(15.0);
    assert!(!scene.pressed(bot, IN_JUMP) && !scene.is_at(bot, "goal"));
}

#[scene]
fn the_long_jump_module_is_used_for_a_wide_gap() {
    let (scene, bot) = cross(peaceful("long_jump"), 15.0);
    assert!(ever(&scene, bot, |sample| sample
        .velocity
        .truncate()
        .length()
        > 500.0));
}

#[scene]
fn a_harmless_drop_is_taken() {
    let (scene, bot) = cross(peaceful("drop"), 5.0);
    assert!(ever(&scene, bot, |sample| sample.velocity.z < -400.0));
}

#[scene]
fn a_drop_is_priced_by_its_damage() {
    let goes_round = |health: f32| {
        let scene = peaceful("drop_choice").start();
        let bot = scene.bot("start");
        scene.edit(bot, |vars| vars.health = health);
        let foot = scene.marker("goal") - glam::Vec3::X * 180.0;
        scene.command(&format!(
            "racc goto {} {} {} {}",
            scene.name(bot),
            foot.x,
            foot.y,
            foot.z
        ));
        assert!(scene.run_until(15.0, || scene.origin(bot).distance(foot) < 24.0));
        scene.run(0.3);
        assert_eq!(scene.health(bot) == health, passed(&scene, bot, "detour"));
        passed(&scene, bot, "detour")
    };
    assert_eq!([goes_round(100.0), goes_round(15.0)], [false, true]);
}

#[scene]
fn a_ladder_is_climbed_up_and_down() {
    let (scene, bot) = cross(peaceful("ladder"), 6.0);
    scene.put(bot, "goal");
    scene.edit(bot, |vars| vars.health = 15.0);
    scene.send(bot, "start");
    assert!(scene.reaches(bot, "start", 7.0));
    assert!(ever(&scene, bot, |sample| sample.movetype == MOVETYPE_FLY
        && sample.velocity.z < -150.0));
    assert_eq!(scene.health(bot), 15.0);
}

#[scene]
fn a_ladder_is_left_and_taken_midway() {
    let (scene, bot) = cross(peaceful("ladder_midway"), 7.0);
    assert!(!ever(&scene, bot, |sample| sample.origin.z
        > scene.marker("goal").z + 64.0));
    scene.put(bot, "goal");
    scene.send(bot, "top");
    assert!(scene.reaches(bot, "top", 7.0));
    assert!(!ever(&scene, bot, |sample| sample.origin.z
        < scene.marker("goal").z - 100.0));
}

#[scene]
fn a_field_of_low_gravity_makes_a_high_ledge_a_jump() {
    let (scene, bot) = cross(peaceful("low_gravity"), 8.0);
    assert!(scene.pressed(bot, IN_JUMP));
}

#[scene]
fn a_change_of_the_servers_gravity_opens_a_way() {
    let scene = peaceful("gravity_ledge").start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    scene.run(8.0);
    assert!(!scene.pressed(bot, IN_JUMP));
    scene.set_cvar("sv_gravity", 200);
    assert!(scene.reaches(bot, "goal", 10.0));
}

#[scene]
fn only_a_skilled_bot_gauss_jumps() {
    let jumps = |skill: &str| {
        let scene = peaceful("gauss_jump").start();
        let bot = scene.bot_with("start", &format!("skill={skill}"));
        scene.send(bot, "goal");
        let arrived = scene.run_until(20.0, || scene.is_at(bot, "goal"));
        assert_eq!(arrived, scene.pressed(bot, IN_ATTACK2), "{skill}");
        arrived
    };
    assert_eq!([jumps("expert"), jumps("easy")], [true, false]);
}

#[scene]
fn a_bot_keeps_its_course_while_it_aims_elsewhere() {
    let scene = racc_libraries::scene("flat").on_foot().start();
    let (bot, human) = (scene.bot("start"), scene.human("goal"));
    let (start, goal) = (scene.marker("start"), scene.marker("goal"));
    let along = (goal - start).normalize();
    scene.place(
        human,
        start.lerp(goal, 0.6) + along.cross(glam::Vec3::Z) * 180.0,
    );
    scene.edit(human, |vars| vars.health = 10_000.0);
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 6.0));
    assert!(scene.pressed(bot, IN_MOVELEFT | IN_MOVERIGHT) && scene.health(human) < 10_000.0);
    assert!(!ever(&scene, bot, |sample| (sample.origin - start)
        .reject_from(along)
        .length()
        > 100.0));
}

#[test]
fn a_pickup_is_not_jumped_for_through_the_floor_that_it_lies_on() {
    // A bridge from another room, as a shelf 100 over the floor.
    let map = racc_harness::EditedMap::new("rooms_jump")
        .without("weapon_gauss")
        .edit("hidden_bridge_span", "origin=400 -1024 100")
        .edit("long_jump.item", "origin=1100 -1824 104");
    assert!(!crate::is_reachable(&map, "long_jump.item"));
}

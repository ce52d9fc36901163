//! Scenes with scripted humans.

use std::process::Command;

use racc_ffi::{IN_ATTACK, IN_DUCK, IN_JUMP};
use racc_harness::{Mode, Stage};

fn scene(room: &str) -> Stage {
    racc_libraries::scene(room).mode(Mode::GameAlone)
}

#[test]
fn a_human_gets_through_the_vent_only_by_ducking() {
    let room = scene("vent").start();
    let human = room.human("start");
    assert!(!room.walk(human, "goal", 0, 10.0));
    assert!(!room.pressed(human, IN_DUCK));
    assert!(room.walk(human, "goal", IN_DUCK, 20.0));
    assert!(room.track(human).iter().any(|sample| sample.is_ducked));
}

#[test]
fn a_human_jumps_twice_as_high_at_half_gravity() {
    let room = scene("flat").cvar("sv_gravity", 400).start();
    let human = room.human("start");
    room.run(1.0);
    let floor = room.origin(human).z;
    room.press(human, IN_JUMP);
    room.run(1.0);
    let top = room
        .track(human)
        .iter()
        .map(|sample| sample.origin.z)
        .fold(floor, f32::max);
    assert!((top - floor - 90.0).abs() < 0.5, "{}", top - floor);
}

#[test]
fn a_human_shoots_whom_they_look_at() {
    let room = scene("flat").start();
    let [shooter, target] = ["start", "goal"].map(|marker| room.human(marker));
    room.run(1.0);
    room.look_at(shooter, room.origin(target));
    room.press(shooter, IN_ATTACK);
    assert!(room.run_until(3.0, || room.health(target) < 100.0));
}

#[test]
fn a_failure_prints_its_seed_and_how_to_replay_it() {
    const TEST: &str = "scenes::a_failure_prints_its_seed_and_how_to_replay_it";
    if std::env::var_os("RACC_FAIL_ON_PURPOSE").is_some() {
        let room = scene("flat").start();
        assert!(room.reaches(room.human("start"), "goal", 1.0));
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    this_test
        .args(["--exact", TEST, "--nocapture"])
        .envs([("RACC_FAIL_ON_PURPOSE", "1"), ("RACC_SEED", "41")]);
    let said = String::from_utf8(this_test.output().unwrap().stderr).unwrap();
    assert!(said.contains("Human did not reach goal"), "{said}");
    assert!(
        said.contains("seed 41; replay with: RACC_SEED=41 cargo test "),
        "{said}"
    );
    assert!(said.contains(&format!("-- --exact {TEST}")), "{said}");
}

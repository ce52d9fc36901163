//! `#[scene]` itself: which seeds it plays, and what a failure says.

use std::env;
use std::process::Command;

use racc_harness::Mode;
use racc_libraries::{scene, setup};

/// Runs one of the ignored scenes below. Returns whether it passed, the seeds played, and its output.
fn run(test: &str, variables: &[(&str, &str)]) -> (bool, Vec<u64>, String) {
    let output = Command::new(env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "--exact", test])
        .env_remove("RACC_SEED")
        .env_remove("RACC_SEEDS")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let played = (said.lines()).filter_map(|line| line.strip_prefix("playing ")?.parse().ok());
    (output.status.success(), played.collect(), said)
}

fn seed_of_a_new_server() -> u64 {
    let seed = setup(Mode::GameAlone).start().unwrap().seed();
    eprintln!("playing {seed}");
    seed
}

#[scene]
#[ignore = "another test runs it"]
fn fails_at_seed_4() {
    assert_ne!(seed_of_a_new_server(), 4);
}

#[scene(2 of 4)]
#[ignore = "another test runs it"]
fn holds_at_seeds_1_and_3_and_fails_at_9() -> bool {
    let seed = seed_of_a_new_server();
    assert_ne!(seed, 9);
    [1, 3].contains(&seed)
}

#[test]
fn a_scene_plays_three_seeds_or_those_asked_for_and_names_the_one_that_fails() {
    let (passed, played, _) = run("fails_at_seed_4", &[]);
    assert_eq!((passed, played), (true, vec![1, 2, 3]));
    let (passed, played, said) = run("fails_at_seed_4", &[("RACC_SEEDS", "5")]);
    assert_eq!((passed, played), (false, vec![1, 2, 3, 4, 5]));
    let advice = "RACC_SEED=4 cargo test -p racc-libraries --test seeds -- --exact fails_at_seed_4";
    assert!(
        said.contains("at [4] of") && said.contains(advice),
        "{said}"
    );
    let (passed, played, _) = run("fails_at_seed_4", &[("RACC_SEED", "4")]);
    assert_eq!((passed, played), (false, vec![4]));
    assert!(!run("fails_at_seed_4", &[("RACC_SEEDS", "many")]).0);
}

#[test]
fn a_rate_is_met_or_missed_and_excuses_no_failed_assertion() {
    const TEST: &str = "holds_at_seeds_1_and_3_and_fails_at_9";
    let (passed, played, _) = run(TEST, &[]);
    assert_eq!((passed, played), (true, vec![1, 2, 3]));
    let (passed, _, said) = run(TEST, &[("RACC_SEEDS", "5")]);
    assert!(
        !passed && said.contains("not at [2, 4, 5]") && said.contains("RACC_SEED=2 "),
        "{said}"
    );
    let (passed, _, said) = run(TEST, &[("RACC_SEEDS", "9")]);
    assert!(!passed && said.contains("it failed at seed 9"), "{said}");
}

#[test]
#[should_panic = "takes #[scene] in place of #[test]"]
fn a_plain_test_gets_no_bot() {
    scene("flat").start().bot("start");
}

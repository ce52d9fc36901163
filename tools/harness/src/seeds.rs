//! Plays a scene at several seeds. Tests come here by the attribute `#[scene]`.
//!
//! Each seed gets a process of its own: the test's program, run again with `RACC_SEED`. Every load of
//! the plugin uses up one of a process's 1,024 thread-local keys, so one process could not play them all.

use std::cell::Cell;
use std::env;
use std::ops::RangeInclusive;
use std::process::Command;

const USUAL_COUNT: u64 = 3;
/// How a scene with a rate fails when it returns false.
const MISSED: &str = "the scene's claim did not hold at this seed";

thread_local! {
    static IS_IN_SCENE: Cell<bool> = const { Cell::new(false) };
}

#[derive(PartialEq)]
enum Outcome {
    Held,
    Missed,
    Failed,
}

/// The seed that is being played: `RACC_SEED`, or 1.
pub fn current() -> u64 {
    let seed = env::var("RACC_SEED").ok();
    seed.and_then(|seed| seed.parse().ok()).unwrap_or(1)
}

/// # Panics
/// In a plain `#[test]`, which would try its bots at one seed only.
#[track_caller]
pub fn require_scene() {
    assert!(
        IS_IN_SCENE.get(),
        "a test with bots takes #[scene] in place of #[test], or #[scene(once)] if no seed affects it"
    );
}

/// Plays the current seed, in this process.
pub fn once<R>(scene: fn() -> R) -> R {
    IS_IN_SCENE.set(true);
    let result = scene();
    IS_IN_SCENE.set(false);
    result
}

/// `path` is the test's, with its crate.
///
/// # Panics
/// If the scene does at any seed. It tries them all first, to tell a rare failure from a sure one.
pub fn at_every_seed(path: &str, scene: fn()) {
    if number_in("RACC_SEED").is_some() {
        return once(scene);
    }
    let seeds = seeds(USUAL_COUNT);
    let fails = |&seed: &u64| play_apart(path, seed) != Outcome::Held;
    let failed = Vec::from_iter(seeds.clone().filter(fails));
    if let Some(&first) = failed.first() {
        panic!(
            "it failed at {failed:?} of the seeds {seeds:?}; {}",
            replay_advice(path, first)
        );
    }
}

/// For a claim that is a matter of chance. Only what the scene returns is left to chance: its
/// assertions must hold at every seed.
///
/// # Panics
/// Unless the scene returns true at `least` of every `of` seeds.
pub fn at_rate(path: &str, least: u64, of: u64, scene: fn() -> bool) {
    assert!((1..=of).contains(&least), "{least} of {of} is no rate");
    if number_in("RACC_SEED").is_some() {
        return assert!(once(scene), "{MISSED}");
    }
    let seeds = seeds(of);
    let needed = (seeds.end() * least).div_ceil(of);
    // Whoever asks for more seeds wants to know the rate.
    let may_stop_early = number_in("RACC_SEEDS").is_none();
    let (mut held, mut missed) = (0, Vec::new());
    for seed in seeds.clone() {
        match play_apart(path, seed) {
            Outcome::Held => held += 1,
            Outcome::Missed => missed.push(seed),
            Outcome::Failed => panic!("it failed at seed {seed}; {}", replay_advice(path, seed)),
        }
        if held >= needed && may_stop_early {
            return;
        }
    }
    let tally = format!("it held at {held} of the seeds {seeds:?}, and not at {missed:?}");
    assert!(
        held >= needed,
        "{tally}, but claims {least} of {of}; {}",
        replay_advice(path, missed[0])
    );
    println!("{tally}");
}

/// Plays one seed in another process, and passes on what that prints.
fn play_apart(path: &str, seed: u64) -> Outcome {
    let (_, test) = program_and_test(path);
    let output = Command::new(env::current_exe().expect("the test has a program"))
        .args([
            "--exact",
            test,
            "--include-ignored",
            "--nocapture",
            "--quiet",
        ])
        .env("RACC_SEED", seed.to_string())
        .output()
        .expect("the test's program starts");
    let [said, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    println!("seed {seed}:\n{}\n{errors}", said.trim());
    // A name that matches no test would pass too.
    if output.status.success() && said.contains(" 1 passed") {
        Outcome::Held
    } else if errors.contains(MISSED) {
        Outcome::Missed
    } else {
        Outcome::Failed
    }
}

/// `RACC_SEEDS` asks for more than the usual count.
fn seeds(usual_count: u64) -> RangeInclusive<u64> {
    1..=usual_count.max(number_in("RACC_SEEDS").unwrap_or(0))
}

fn number_in(variable: &str) -> Option<u64> {
    let number = env::var(variable).ok()?.parse();
    Some(number.unwrap_or_else(|_| panic!("{variable} must be a whole number")))
}

fn program_and_test(path: &str) -> (&str, &str) {
    path.split_once("::").expect("a path starts with its crate")
}

fn replay_advice(path: &str, seed: u64) -> String {
    let package = env::var("CARGO_PKG_NAME").map_or("--workspace".into(), |it| format!("-p {it}"));
    let (program, test) = program_and_test(path);
    format!("replay with: RACC_SEED={seed} cargo test {package} --test {program} -- --exact {test}")
}

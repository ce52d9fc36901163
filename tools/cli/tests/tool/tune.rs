//! `racc tune`, in searches far too short to find anything.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use racc_admin::read_tuning;
use racc_harness::our_map;

use crate::damage::edited;
use crate::fuzz::fuzz;

fn tune(folder: &Path, options: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_racc"))
        .current_dir(folder)
        .args([
            "tune",
            "--keys",
            "aim,footwork.standoff",
            "--minutes",
            "0.15",
            "--rate",
            "1",
        ])
        .args(options.split_whitespace())
        .output()
        .unwrap()
}

fn report(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(output: Output, status: i32) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{message}");
    message
}

#[test]
fn a_search_goes_on_after_a_kill_and_pools_with_another_seed() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, journal) = (folder.path(), folder.path().join("a/seed-1.jsonl"));
    let search = |options: &str| tune(folder, &format!("--check-rounds 0 {options}"));
    report(search("--out a --rounds 4"));
    let first = fs::read_to_string(&journal).unwrap();
    File::options()
        .append(true)
        .open(&journal)
        .unwrap()
        .write_all(b"[{\"advant")
        .unwrap();
    assert!(report(search("--out a --rounds 8")).contains("in 8 rounds"));
    let more = fs::read_to_string(&journal).unwrap();
    assert_eq!(
        more.strip_prefix(&first).unwrap().lines().count(),
        1,
        "{more}"
    );
    assert_ne!(more.lines().nth(1), more.lines().nth(2));
    for picture in ["a/keys.svg", "a/strength.svg"] {
        roxmltree::Document::parse(&fs::read_to_string(folder.join(picture)).unwrap()).unwrap();
    }

    report(search("--out b --rounds 4 --seed 2"));
    for copy in ["a/seed-2.jsonl", "a/seed-2 (1).jsonl"] {
        fs::copy(folder.join("b/seed-2.jsonl"), folder.join(copy)).unwrap();
    }
    assert!(report(search("--out a --rounds 8")).contains("of 9 keys have moved in 12 rounds"));
    assert_eq!(fs::read_to_string(&journal).unwrap(), more);

    let other_plan = refusal(search("--out a --rounds 12 --at-most draws=8"), 1);
    assert!(
        other_plan.contains(".jsonl: it is of a search that differs in its penalties"),
        "{other_plan}"
    );
    assert_eq!(fs::read_to_string(&journal).unwrap(), more);
}

/// Bots that do not fight leave the penalty as all that there is to go by.
#[test]
fn a_penalty_steers_a_key() {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_racc"))
        .current_dir(folder.path())
        .args([
            "tune",
            "--keys",
            "recharge.stocked",
            "--minutes",
            "0.3",
            "--rounds",
            "24",
            "--rate",
            "0.3",
        ])
        .args([
            "--at-most",
            "still=0.1:0.01",
            "--check-rounds",
            "0",
            "--pool",
            "",
            "--cfg",
            "racc set hold_fire on",
        ])
        .output();
    let report = report(output.unwrap());
    let tuned = read_tuning(&folder.path().join("tuning-search/tuned.toml")).unwrap();
    let mut expected = racc_tuning::Tuning::default();
    assert!(
        tuned.recharge.stocked < expected.recharge.stocked,
        "{report}"
    );
    expected.recharge.stocked = tuned.recharge.stocked;
    assert_eq!(tuned, expected);
}

#[test]
fn the_result_is_checked_on_a_map_that_the_search_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["one.bsp", "two.bsp"] {
        fs::copy(our_map("racc_arena"), folder.path().join(name)).unwrap();
    }
    let report = report(tune(
        folder.path(),
        "two.bsp one.bsp --out . --rounds 2 --check-rounds 2",
    ));
    assert!(report.contains("ratio (95% interval)"), "{report}");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("seed-1.jsonl").contains(r#""maps":["one"]"#));
    assert!(read("check.json").contains(r#""maps":[{"map":"two""#));

    for (options, fault) in [
        (
            "one.bsp --check one.bsp",
            "one.bsp would be both searched and checked on",
        ),
        (
            "one.bsp --keys aim.tremor",
            "there is no key or section \"aim.tremor\"",
        ),
        ("one.bsp --at-least luck=1", "one of kills, suicides"),
    ] {
        let message = refusal(tune(folder.path(), options), 2);
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn a_damaged_journal_is_refused_by_name_or_gives_a_tuning_that_loads() {
    fuzz(|random, tally| {
        let folder = tempfile::tempdir().unwrap();
        let (folder, journal) = (folder.path(), folder.path().join("a/seed-1.jsonl"));
        let search = || tune(folder, "--check-rounds 0 --out a --rounds 4");
        report(search());
        let original = fs::read_to_string(&journal).unwrap();
        let (head, trials) = original.split_once('\n').unwrap();
        for _ in 0..30 {
            let damaged = edited(trials, random);
            fs::write(&journal, [head.as_bytes(), b"\n", &damaged].concat()).unwrap();
            let output = search();
            if tally.note(output.status.success()) {
                read_tuning(&folder.join("a/tuned.toml")).unwrap();
            } else {
                let message = refusal(output, 1);
                assert!(message.contains("seed-1.jsonl"), "{message}");
            }
        }
    });
}

//! `racc match --versus`, and the guard on strength.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use racc_harness::our_map;
use racc_tuning::{Tuning, TuningKey};
use serde_json::Value;

/// `options` has no word with a space in it, and `words` are the second side's.
fn versus(folder: &Path, options: &str, words: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_racc"))
        .current_dir(folder)
        .args(["match", "--skill", "expert", "--json", "--versus", words])
        .args(options.split_whitespace())
        .output()
        .unwrap()
}

fn json(output: Output) -> Value {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn play(options: &str, words: &str) -> Value {
    json(versus(Path::new("."), options, words))
}

/// Over many more rounds the ratio is 2.2, and rounds as few as these scatter by a tenth.
#[test]
fn the_whole_mind_beats_a_bare_one_by_far() {
    let result = play("--rounds 6 --minutes 2", "mind=bare");
    let ratio = result["ratio"].as_f64().unwrap();
    let [least, most] = [0, 1].map(|end| result["ratio_ci95"][end].as_f64().unwrap());
    assert!(
        ratio > 1.7,
        "the bots have lost much of their strength: {result}"
    );
    assert!(least < ratio && ratio < most, "{result}");
    let kills = result["sides"][0]["measures"]["kills"].as_f64().unwrap();
    assert!(kills > 3.0, "the bots have stopped fighting: {result}");
}

#[test]
fn the_result_is_the_same_on_any_number_of_cores_and_the_maps_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["one.bsp", "two.bsp"] {
        fs::copy(our_map("racc_arena"), folder.path().join(name)).unwrap();
    }
    let options = |jobs| format!("one.bsp two.bsp --rounds 5 --minutes 0.3 --jobs {jobs}");
    let [alone, together] = [1, 3].map(|jobs| json(versus(folder.path(), &options(jobs), "")));
    assert_eq!(alone, together);
    assert_eq!(alone["rounds"], 6);
    let pairs = |map: usize| alone["maps"][map]["pairs"].as_array().unwrap().clone();
    assert_eq!([pairs(0).len(), pairs(1).len()], [2, 1]);
    // Equal sides do not simply play each round twice.
    let is_mirrored = |pair: &Value| pair[0][0] == pair[1][1] && pair[0][1] == pair[1][0];
    assert!(
        !pairs(0).iter().chain(&pairs(1)).all(is_mirrored),
        "{alone}"
    );
}

#[test]
fn a_clear_answer_ends_the_run_early() {
    let result = play(
        "--until-clear=1.5 --bots 4 --minutes 0.3 --with skill=novice",
        "",
    );
    assert_eq!(result["verdict"], "not_stronger");
    assert!(result["rounds"].as_u64().unwrap() < 40, "{result}");
}

#[test]
fn squads_are_measured_in_teams() {
    let result = play("--rounds 2 --minutes 0.5", "squad=off");
    assert_eq!(result["teams"], true);
    for side in result["sides"].as_array().unwrap() {
        // Four bots for two half minutes.
        let kills = 4.0 * side["measures"]["kills"].as_f64().unwrap();
        assert!(
            kills > 0.0 && side["enemy_kills"].as_f64() == Some(kills),
            "{result}"
        );
    }
}

#[test]
fn modes_are_measured_by_what_scores_in_them() {
    let flags = play("--mode ctf --bots 2 --rounds 2 --minutes 4", "skill=novice");
    let captures = |side: usize| flags["sides"][side]["captures"].as_u64().unwrap();
    assert!(captures(0) > captures(1), "{flags}");

    let rounds = play("--mode lts --rounds 2 --minutes 1", "skill=novice");
    let kills = |side: usize| rounds["sides"][side]["enemy_kills"].as_u64().unwrap();
    assert!(kills(0) > kills(1) && rounds["teams"] == true, "{rounds}");
}

#[test]
fn capture_the_flag_is_refused_on_a_map_with_no_flags() {
    let arena = racc_harness::our_map("racc_arena");
    let output = versus(arena.parent().unwrap(), "racc_arena.bsp --mode ctf", "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("racc_arena.bsp: capture the flag needs"),
        "{message}"
    );
}

#[test]
fn bots_play_on_at_either_end_of_every_range_and_a_copy_of_the_defaults_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, end: fn(usize) -> usize| {
        let mut tuning = Tuning::default();
        for (index, key) in TuningKey::all().enumerate() {
            key.set(&mut tuning, key.range()[end(index)]);
        }
        fs::write(folder.path().join(name), tuning.to_toml()).unwrap();
    };
    write("least", |_| 0);
    write("most", |_| 1);
    write("odd", |index| index % 2);
    write("even", |index| 1 - index % 2);
    fs::write(folder.path().join("copy"), Tuning::default().to_toml()).unwrap();
    let play = |options: &str, words| {
        let result = json(versus(
            folder.path(),
            &format!("--rounds 2 --minutes 0.4 {options}"),
            words,
        ));
        [0, 1].map(|side| result["sides"][side]["measures"].clone())
    };
    let usual = play("", "");
    assert_eq!(play("", "tuning=copy"), usual);
    for sides in [
        play("--with tuning=least", "tuning=most"),
        play("--teams --with tuning=odd", "tuning=even"),
    ] {
        assert_ne!(sides, usual);
        assert!(
            sides.iter().all(|it| it["speed"].as_f64().unwrap() > 50.0),
            "{sides:?}"
        );
    }
}

#[test]
fn a_console_line_that_would_be_refused_ends_the_run() {
    for (line, fault) in [
        ("racc set wepons crowbar", "did you mean weapons?"),
        ("racc set tuning none.toml", "none.toml"),
        ("sv_gravty 100", "Unknown command: sv_gravty"),
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_racc"))
            .args([
                "match",
                "--versus",
                "",
                "--rounds",
                "2",
                "--minutes",
                "0.1",
                "--cfg",
                line,
            ])
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(fault),
            "{line}: {message}"
        );
    }
}

#[test]
fn bad_words_are_bad_usage_and_a_bad_tuning_is_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.toml"), "[aim]\n\nlead = 9").unwrap();
    for (options, words, status, fault) in [
        ("", "skill=godlike", 2, "skill cannot be"),
        ("", "hard", 2, "is not KEY=VALUE"),
        ("", "name=Ada", 2, "cannot be given name="),
        ("", "mind=bare;quit", 2, "mind cannot be"),
        ("--bots 7", "", 2, "even number"),
        ("--until-clear=1", "", 2, "a ratio over 1"),
        (
            "",
            "tuning=my.toml",
            1,
            "my.toml, line 3: `aim.lead` must be",
        ),
        ("", "tuning=none.toml", 1, "cannot read none.toml"),
        ("none.bsp", "", 1, "none.bsp"),
    ] {
        let output = versus(folder.path(), options, words);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(fault),
            "{words}: {message}"
        );
    }
}

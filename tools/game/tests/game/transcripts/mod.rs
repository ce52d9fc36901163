//! Replays what a script did on a real server, and compares what came of it.
//!
//! `script` plays the recorded actions, `calls` compares the messages, sounds, events and log lines
//! in order, `sightings` checks the polled state, and `leeway` says what chance may change.
//! `RACC_TRANSCRIPT=door` picks the files whose names contain that word.

mod calls;
mod leeway;
mod script;
mod sightings;
mod transcript;

use std::path::PathBuf;
use std::{env, fs};

use racc_harness::test_data;
use serde_json::json;

use transcript::{Transcript, TranscriptLine};

/// A rare roll, such as a blast that finds a head, fails one seed but not all of them.
const SEEDS: [u64; 3] = [1, 2, 3];

fn files() -> Option<Vec<PathBuf>> {
    let folder = test_data()?.join("recordings/transcripts");
    let entries =
        fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries
        .map(|entry| entry.expect("the folder can be listed").path())
        .collect();
    files.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    files.sort();
    Some(files)
}

fn load(name: &str) -> Option<Transcript> {
    Some(Transcript::load(
        &test_data()?.join(format!("recordings/transcripts/{name}.jsonl")),
    ))
}

/// What differs under the seed that comes closest.
fn differences(transcript: &Transcript) -> Vec<String> {
    let mut runs = Vec::new();
    for seed in SEEDS {
        runs.push(script::replay(transcript, seed));
        if runs.last().is_some_and(Vec::is_empty) {
            break;
        }
    }
    runs.into_iter()
        .min_by_key(Vec::len)
        .expect("there are seeds")
}

#[test]
fn recordings_of_play_are_reproduced() {
    let Some(mut files) = files() else { return };
    let wanted = env::var("RACC_TRANSCRIPT").unwrap_or_default();
    files.retain(|path| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().contains(&wanted))
    });
    assert!(!files.is_empty(), "there is no transcript to replay");

    let mut failed = Vec::new();
    for path in &files {
        let found = differences(&Transcript::load(path));
        if !found.is_empty() {
            eprintln!("{}: {} differences", path.display(), found.len());
            found
                .iter()
                .take(12)
                .for_each(|difference| eprintln!("  {difference}"));
            failed.extend(path.file_name());
        }
    }
    assert!(
        failed.is_empty(),
        "{} of {} differ: {failed:?}",
        failed.len(),
        files.len()
    );
}

#[test]
fn altered_recordings_are_not_reproduced() {
    type Pick = fn(&TranscriptLine) -> bool;
    type Alter = fn(&mut TranscriptLine);
    let alterations: [(&str, Pick, Alter); 5] = [
        (
            "a late shot",
            |line| line["call"] == "PlaybackEvent",
            |line| line.time += 0.03,
        ),
        (
            "other damage",
            |line| line["name"] == "Damage",
            |line| line.fields["args"][1][1] = json!(49),
        ),
        (
            "other health",
            |line| line["health"] == 950,
            |line| line.fields["health"] = json!(951),
        ),
        (
            "no reload",
            |line| line["name"] == "AmmoX",
            |line| line.fields = json!({}),
        ),
        (
            "other spread",
            |line| line["call"] == "TraceLine",
            |line| line.fields["end"][1] = json!(1300),
        ),
    ];
    for (what, pick, alter) in alterations {
        let Some(mut transcript) = load("weapon_357") else {
            return;
        };
        alter(
            transcript
                .lines
                .iter_mut()
                .find(|line| pick(line))
                .expect(what),
        );
        assert!(
            !script::replay(&transcript, SEEDS[0]).is_empty(),
            "{what} went unnoticed"
        );
    }
}

#[test]
fn recordings_of_xash_scatter_bullets_as_widely() {
    let Some(transcript) = load("weapon_9mmAR_xash") else {
        return;
    };
    let shots = transcript
        .lines
        .iter()
        .filter(|line| line["event"] == "events/mp5.sc");
    let recorded: Vec<_> = shots
        .flat_map(|shot| shot.numbers("params").into_iter().take(2))
        .collect();
    let scatter = |offsets: &[f32]| {
        (offsets.iter().map(|offset| offset * offset).sum::<f32>() / offsets.len() as f32).sqrt()
    };

    // 54 recorded offsets fix the scatter to about 8%.
    let ratio = scatter(&crate::weapons::rifle_offsets()) / scatter(&recorded);
    assert!(
        (0.8..1.2).contains(&ratio),
        "ours scatter {ratio} times as widely"
    );
}

//! `racc match`, as its users run it.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use racc_harness::{our_map, test_data};
use serde_json::Value;

fn racc_match<T: AsRef<OsStr>>(arguments: impl IntoIterator<Item = T>) -> Output {
    Command::new(env!("CARGO_BIN_EXE_racc"))
        .arg("match")
        .args(arguments)
        .output()
        .unwrap()
}

fn stdout(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn json<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Value {
    serde_json::from_str(&stdout(racc_match(arguments.into_iter().chain(["--json"])))).unwrap()
}

fn total(outcome: &Value, field: &str) -> u64 {
    outcome["bots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|bot| bot[field].as_u64().unwrap())
        .sum()
}

#[test]
fn one_seed_gives_one_match_in_which_each_death_is_counted_once() {
    let play = |seed| json(["--minutes", "1", "--seed", seed]);
    let first = play("7");
    assert_eq!(first["bots"].as_array().unwrap().len(), 8);
    assert!(total(&first, "kills") > 0);
    let causes = ["kills", "suicides", "world_deaths"].map(|cause| total(&first, cause));
    assert_eq!(total(&first, "deaths"), causes.iter().sum::<u64>());
    assert_eq!(first, play("7"));
    assert_ne!(first["bots"], play("8")["bots"]);
}

#[test]
fn the_scoreboard_lists_a_bot_that_a_console_line_added() {
    let board = stdout(racc_match([
        "--bots",
        "1",
        "--minutes",
        "0.05",
        "--cfg",
        "racc add name=100%sure",
    ]));
    assert!(
        board.starts_with("racc_arena, 0.05 min, skill normal, seed 1\n"),
        "{board}"
    );
    assert!(board.contains("sure "), "{board}");
}

#[test]
fn a_bad_map_is_named_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let arena = fs::read(our_map("racc_arena")).unwrap();
    let cases: [(&str, Option<&[u8]>, &str); 4] = [
        ("missing.bsp", None, "No such file"),
        ("cut.bsp", Some(&arena[..arena.len() / 2]), "truncated"),
        ("text.bsp", Some(b"hello, world\n"), "not a BSP map"),
        ("empty.bsp", Some(b""), "not a BSP map"),
    ];
    for (name, content, cause) in cases {
        let path = folder.path().join(name);
        content.inspect(|content| fs::write(&path, content).unwrap());
        let output = racc_match([&path]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(
            message.contains(&format!("{}: ", path.display()))
                && message.matches(cause).count() == 1,
            "{message}"
        );
        assert!(output.stdout.is_empty());
    }
}

#[test]
fn a_data_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = racc_match([Path::new("--data"), file.path()]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(file.path().to_str().unwrap()));
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        "--bots=0",
        "--bots=33",
        "--skill=godlike",
        "--minutes=0",
        "--minutes=nan",
        "--seed=x",
    ] {
        assert_eq!(
            racc_match([arguments]).status.code(),
            Some(2),
            "{arguments}"
        );
    }
}

#[test]
fn every_deathmatch_map_plays() {
    let Some(data) = test_data() else { return };
    let mut maps: Vec<_> = fs::read_dir(data.join("maps"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    maps.retain(|path| path.extension() == Some("bsp".as_ref()));
    assert!(!maps.is_empty());
    for map in maps {
        let outcome = json([map.to_str().unwrap(), "--minutes", "0.1"]);
        assert_eq!(outcome["map"].as_str(), map.file_stem().unwrap().to_str());
        assert_eq!(outcome["bots"].as_array().unwrap().len(), 8);
    }
}

#[test]
fn a_closed_stderr_changes_no_exit_status() {
    for (arguments, status) in [
        (&["missing.bsp"][..], 1),
        (&["--verbose", "--minutes=0.05"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_racc"));
        let output = command.arg("match").args(arguments).stderr(writer).output();
        assert_eq!(output.unwrap().status.code(), Some(status));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_nothing_behind() {
    use std::io::BufRead;
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_racc"))
        .args(["match", "--verbose", "--minutes=600"])
        .env("TMPDIR", folder.path())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    // SAFETY: it only sends a signal, to our own child.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    assert!(
        lines
            .last()
            .unwrap()
            .unwrap()
            .ends_with("it was interrupted")
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

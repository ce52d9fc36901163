//! `racc merge` and `racc query`, and training with `racc match`, as users run them.

use std::fs;
use std::path::Path;
use std::process::Command;

use racc_atlas::Atlas;
use racc_harness::our_map;
use racc_map::Map;
use serde_json::{Value, json};

/// The exit status, with what was printed: the errors, if it failed.
fn racc(folder: &Path, line: &str) -> (i32, String) {
    let mut racc = Command::new(env!("CARGO_BIN_EXE_racc"));
    let output = racc
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap();
    let text = if output.status.success() {
        output.stdout
    } else {
        output.stderr
    };
    (
        output.status.code().unwrap(),
        String::from_utf8(text).unwrap(),
    )
}

#[track_caller]
fn json_of(folder: &Path, line: &str) -> Value {
    let (status, text) = racc(folder, &format!("{line} --json"));
    assert_eq!(status, 0, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[track_caller]
fn assert_ends(outcome: (i32, String), status: i32, words: &str) {
    assert!(
        outcome.0 == status && outcome.1.contains(words),
        "{outcome:?}"
    );
}

#[test]
fn matches_train_atlases_that_merge_in_any_order_and_any_number_of_times() {
    let desk = tempfile::tempdir().unwrap();
    let desk = desk.path();
    let deaths = [("a", 1), ("b", 2), ("a", 3)].map(|(data, seed)| {
        let result = json_of(
            desk,
            &format!("match --minutes 0.7 --seed {seed} --data {data}"),
        );
        let bots = result["bots"].as_array().unwrap().iter();
        bots.map(|bot| bot["deaths"].as_u64().unwrap()).sum::<u64>()
    });
    let deaths: u64 = deaths.iter().sum();
    assert!(deaths > 0);
    let [a, b] = ["a", "b"].map(|data| format!("{data}/atlas/racc_arena.atlas"));
    let read = |name: &str| fs::read(desk.join(name)).unwrap();
    assert_ends(
        racc(desk, &format!("merge {a} {b} --out ab")),
        0,
        "visits 3",
    );
    assert_eq!(
        Atlas::from_bytes(&read("ab")).unwrap().total().kills.len() as u64,
        deaths
    );
    for (line, out) in [
        (format!("{b} {a}"), "ba"),
        (format!("ab {a} ab"), "again"),
        (b, &a),
    ] {
        assert_eq!(racc(desk, &format!("merge {line} -o {out}")).0, 0);
        assert_eq!(read(out), read("ab"));
    }

    fs::copy(our_map("racc_arena"), desk.join("racc_arena.bsp")).unwrap();
    let spots = json_of(desk, "query racc_arena.bsp dangerous --data a");
    let spots = spots["spots"].as_array().unwrap().iter();
    assert_eq!(
        spots
            .map(|spot| spot["evidence"].as_u64().unwrap())
            .sum::<u64>(),
        deaths
    );
}

#[test]
fn merge_names_a_bad_file_and_writes_nothing() {
    let desk = tempfile::tempdir().unwrap();
    let desk = desk.path();
    let [one, two] = ["one", "two"].map(|map| Atlas::new(map, vec![]).to_bytes());
    for (name, content) in [
        ("1", &one[..]),
        ("2", &two),
        ("cut", &one[..15]),
        ("notes", b"Mine"),
    ] {
        fs::write(desk.join(name), content).unwrap();
    }
    for (line, words) in [
        (
            "1 2 -o out",
            "2: is for the map \"two\", not \"one\", which 1 is for",
        ),
        ("1 cut -o out", "cut: is damaged"),
        ("absent 1 -o out", "absent: cannot be read"),
        ("1 . -o out", ".: cannot be read: it is not an ordinary"),
        ("1 -o notes", "notes: is damaged: it does not begin as"),
        ("1 -o 2", "2: is for the map"),
        ("1 -o notes/out", "notes/out cannot be written"),
    ] {
        assert_ends(racc(desk, &format!("merge {line}")), 1, words);
    }
    assert_ends(racc(desk, "merge 1"), 2, "--out");
    assert_eq!(fs::read_dir(desk).unwrap().count(), 4);
    assert_eq!(fs::read(desk.join("notes")).unwrap(), b"Mine");
}

/// In `sealed`, the far cell is 384 square, with the goal in its middle and a battery 96 from it.
#[test]
fn queries_and_hints_need_no_server() {
    let desk = tempfile::tempdir().unwrap();
    let desk = desk.path();
    fs::copy(our_map("rooms_senses"), desk.join("a.bsp")).unwrap();
    let map = Map::read(&desk.join("a.bsp")).unwrap();
    let origins =
        ["start", "goal", "item"].map(|it| map.named(&format!("sealed.{it}")).unwrap().origin());
    let [start, goal, item] = origins.map(|at| format!("{} {} {}", at.x, at.y, at.z));
    let query = |words: &str| json_of(desk, &format!("query a.bsp {words}"));

    let area = query(&format!("area {goal}"));
    assert_eq!(
        (&area["features"], &area["place"]),
        (&json!([]), &Value::Null)
    );
    assert!((area["width"].as_f64().unwrap() - 384.0).abs() < 1.0);
    let about = |topic: &str| query(&format!("{topic} {}", area["area"]));
    assert_eq!(about("points")["points"][0], area["centre"]);
    assert_eq!(about("adjacent"), json!({"adjacent": []}));
    assert_eq!(about("items")["items"][0]["class"], "item_battery");
    assert_eq!(about("entities"), json!({"entities": []}));
    assert_eq!(about("activity"), json!({"moves": 0, "noises": 0}));
    assert_eq!(about("kills")["deaths"], 0);
    assert_eq!(
        query(&format!("path {goal} {item} no-falls"))["lengths"],
        json!({"walk": 96.0})
    );
    assert_eq!(
        query(&format!("ambush {goal} {item}"))["source"],
        "geometry"
    );
    assert_eq!(query("safe")["spots"][0]["score"], 0.5);
    let across = format!("query a.bsp path {start} {goal}");
    assert_ends(racc(desk, &across), 1, "no such path");
    assert_ends(
        racc(desk, &format!("{across} quick")),
        2,
        "no preference \"quick\"",
    );
    assert_ends(racc(desk, "query b.bsp safe"), 1, "b.bsp: cannot be read");

    let reachable = || {
        json_of(desk, "mesh a.bsp")["pickups_reachable"]
            .as_u64()
            .unwrap()
    };
    let before = reachable();
    let [from, to, _] = origins.map(|at| at.to_array());
    let hints = format!(
        "[[link]]\nfrom = {from:?}\nto = {to:?}\nby = 'teleport'\n[[spot]]\nkind = 'hide'\nat = [0, 0, 3000]"
    );
    fs::write(desk.join("a.hints.toml"), hints).unwrap();
    assert_eq!(reachable(), before + 1);
    assert_ends(racc(desk, &across), 0, "teleport");
    assert_ends(
        racc(desk, "mesh a.bsp"),
        0,
        "in the hints, spot 1 has no floor",
    );
    fs::write(desk.join("bad.toml"), "[[block]]").unwrap();
    assert_ends(
        racc(desk, "mesh a.bsp --hints bad.toml"),
        1,
        "bad.toml: line 1: missing field",
    );
}

//! `racc mesh`, as its users run it. maps/README.md says what is in each room.

use std::fs;
use std::path::Path;
use std::process::Command;

use racc_harness::{EditedMap, our_map, test_data};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Run {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Run {
    fn reports(&self) -> Vec<Value> {
        let lines = self.out.lines();
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn maps(&self) -> Vec<Value> {
        self.reports()
            .iter()
            .map(|report| report["map"].clone())
            .collect()
    }

    #[track_caller]
    fn assert_fails_with(&self, message: &str) {
        assert_eq!(self.status, Some(1), "{}", self.errors);
        assert!(self.errors.contains(message), "{}", self.errors);
    }
}

/// A temporary folder that the tool runs in.
struct Desk(TempDir);

fn bytes_of(map: &str) -> Vec<u8> {
    fs::read(our_map(map)).unwrap()
}

/// Replaces the first `old` by a text of the same length, so that no lump moves.
fn edited(map: &str, old: &str, new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes_of(map);
    let start = bytes
        .windows(old.len())
        .position(|text| text == old.as_bytes());
    bytes[start.unwrap()..][..old.len()].copy_from_slice(new);
    bytes
}

impl Desk {
    fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Desk {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    fn with_map(self, name: &str) -> Desk {
        self.with(name, bytes_of("rooms_senses"))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Run {
        let mut racc = Command::new(env!("CARGO_BIN_EXE_racc"));
        let output = racc
            .current_dir(&self.0)
            .arg("mesh")
            .args(arguments)
            .output()
            .unwrap();
        Run {
            status: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn succeed(&self, arguments: &[&str]) -> Run {
        let run = self.run(arguments);
        assert_eq!((run.status, run.errors.as_str()), (Some(0), ""));
        run
    }

    /// The texts of the elements with this tag, in a picture that has to be well-formed.
    fn texts(&self, picture: &str, tag: &str) -> Vec<String> {
        let source = String::from_utf8(self.read(picture)).unwrap();
        let picture = roxmltree::Document::parse(&source).unwrap();
        let nodes = picture.descendants().filter(|node| node.has_tag_name(tag));
        nodes
            .map(|node| node.text().unwrap().trim().into())
            .collect()
    }
}

fn report(map: &str, options: &[&str]) -> Value {
    let desk = Desk::new().with("a.bsp", bytes_of(map));
    let mut reports = desk
        .succeed(&[&["a.bsp", "--json"], options].concat())
        .reports();
    assert_eq!(reports.len(), 1);
    reports.remove(0)
}

fn count(report: &Value, field: &str) -> u64 {
    report[field].as_u64().unwrap()
}

#[test]
fn everything_in_the_arena_is_reachable() {
    let arena = report("racc_arena", &[]);
    let source = fs::read_to_string(our_map("racc_arena").with_extension("map")).unwrap();
    let placed = ["weapon_", "ammo_", "item_"]
        .map(|prefix| source.matches(&format!("\"classname\" \"{prefix}")).count());
    assert_eq!(arena["pickups"], placed.iter().sum::<usize>());
    assert_eq!(arena["pickups_reachable"], arena["pickups"]);
    assert_eq!([&arena["spawns"], &arena["spawns_reachable"]], [16, 16]);
    assert_eq!(arena["unreachable"], json!([]));
    for kind in ["walk", "stairs", "crouch", "ladder", "lift", "door", "swim"] {
        let links = count(&arena["links_by_travel"], kind);
        assert!((1..=count(&arena, "links")).contains(&links), "{kind}");
    }
    assert!(count(&arena, "bytes") > count(&arena, "areas"));
    assert!(arena["seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_sealed_battery_is_listed_and_drawn_with_its_reason() {
    let senses = report("rooms_senses", &[]);
    assert_eq!([&senses["pickups"], &senses["pickups_reachable"]], [13, 6]);
    let battery = &senses["unreachable"][0];
    assert_eq!(
        [&battery["class"], &battery["obstacle"]],
        ["item_battery", "gap"]
    );
    assert_eq!(battery["at"], json!([704, -1728, 0]));
    let reason = battery["reason"].as_str().unwrap();
    assert!(reason.contains("nearest reachable ground"), "{reason}");

    let desk = Desk::new().with_map("a.bsp");
    let summary = desk.succeed(&["a.bsp", "--svg", "a.svg"]).out;
    let line = format!("item_battery at 704 -1728 0: {reason}");
    assert!(
        summary.contains("6 of 13 pickups") && summary.contains(&line),
        "{summary}"
    );
    assert!(desk.texts("a.svg", "title").contains(&line));
    assert!(desk.texts("a.svg", "text").contains(&line));
}

#[test]
fn spawns_in_rooms_of_their_own_are_listed() {
    let senses = report("rooms_senses", &[]);
    assert_eq!([&senses["spawns"], &senses["spawns_reachable"]], [7, 1]);
    let sites = senses["unreachable"].as_array().unwrap().iter();
    let spawns = sites.filter(|site| site["class"] == "spawn" && site["obstacle"] == "no_way_out");
    assert_eq!(spawns.count(), 6);
}

fn report_on(map: &EditedMap) -> Value {
    let desk = Desk::new().with("a.bsp", map.bytes());
    desk.succeed(&["a.bsp", "--json"]).reports().remove(0)
}

/// A map whose only spawn points are these, each given by its class and its height over the floor
/// of one room, which has a battery.
fn with_spawns(spawns: &[(&str, i32)]) -> Value {
    let map = EditedMap::new("rooms_doors")
        .without("info_player_deathmatch")
        .without("info_player_start")
        .edit("door_touch.goal", "classname=item_battery");
    report_on(&spawns.iter().fold(map, |map, (class, height)| {
        map.with(class, &format!("origin=-1856 -1792 {height}"))
    }))
}

#[test]
fn team_spawns_are_spawns() {
    let counts = |spawns: &[(&str, i32)]| {
        let report = with_spawns(spawns);
        ["spawns", "spawns_reachable", "pickups_reachable"].map(|field| count(&report, field))
    };
    for class in ["info_player_team1", "ctf_redspawn", "info_ctfspawn"] {
        assert_eq!(counts(&[(class, 36)]), [1, 1, 1], "{class}");
    }
    let [team, plain, start] = [
        "info_player_team2",
        "info_player_deathmatch",
        "info_player_start",
    ]
    .map(|class| (class, 36));
    assert_eq!(counts(&[team, (plain.0, 3000), start]), [2, 1, 1]);
    assert_eq!(counts(&[team, start, start]), [2, 2, 1]);
}

#[test]
fn a_spawn_that_is_sunk_in_the_floor_is_listed_and_not_counted() {
    let report = with_spawns(&[36, 35, 32, 16, 0].map(|height| ("info_player_deathmatch", height)));
    assert_eq!([&report["spawns"], &report["spawns_reachable"]], [5, 2]);
    let sites = report["unreachable"].as_array().unwrap();
    assert_eq!(sites.len(), 3);
    for (site, depth) in sites.iter().zip([3, 19, 35]) {
        assert_eq!([&site["class"], &site["obstacle"]], ["spawn", "in_solid"]);
        let reason = site["reason"].as_str().unwrap();
        assert!(reason.contains(&format!("be {depth} higher")), "{reason}");
    }
    // Ducking frees a player from the first, and nothing from the second.
    for (height, pickups) in [(24, 1), (4, 0)] {
        let report = with_spawns(&[("info_player_deathmatch", height)]);
        assert_eq!(report["pickups_reachable"], pickups);
    }
}

#[test]
fn a_pickup_that_costs_health_is_listed_with_its_price() {
    let prices = [10, 70].map(|rate| {
        let map = EditedMap::new("rooms_hazards")
            .edit("trigger_hurt", &format!("dmg={rate}"))
            .edit("hurt.harm", "classname=item_battery");
        let report = report_on(&map);
        assert_eq!(report["pickups_reachable"], 1);
        let site = &report["cost_health"][0];
        (count(site, "damage"), site["round_trip_damage"].as_u64())
    });
    let [(mild, Some(both_ways)), (fierce, None)] = prices else {
        panic!("{prices:?}");
    };
    assert!(
        0 < mild && mild < both_ways && both_ways < fierce,
        "{prices:?}"
    );
}

#[test]
fn an_entity_file_takes_the_place_of_the_maps_entities() {
    let entities = r#"{ "classname" "info_player_start" "origin" "-1856 -1792 36" }
        { "classname" "item_battery" "origin" "-1800 -1792 8" }"#;
    let desk = Desk::new()
        .with("a.bsp", bytes_of("rooms_doors"))
        .with("a.ent", entities);
    let report = &desk
        .succeed(&["a.bsp", "--json", "--entities", "a.ent"])
        .reports()[0];
    assert_eq!([&report["spawns"], &report["pickups_reachable"]], [1, 1]);
    desk.run(&["a.bsp", "--entities", "b.ent"])
        .assert_fails_with("b.ent cannot be read");
}

/// The jumping rooms, with the goal of one of them turned into a pickup.
fn marker_at_goal(room: &str) -> Desk {
    let mut bytes = bytes_of("rooms_jump");
    let find = |bytes: &[u8], text: &str| {
        let mut places = bytes.windows(text.len());
        places.position(|place| place == text.as_bytes()).unwrap()
    };
    let name = find(&bytes, &format!("\"{room}.goal\""));
    let start = bytes[..name]
        .iter()
        .rposition(|&byte| byte == b'{')
        .unwrap();
    let class = start + find(&bytes[start..], "info_target");
    bytes[class..][..11].copy_from_slice(b"item_marker");
    Desk::new().with("a.bsp", bytes)
}

fn marker_in(desk: &Desk, list: &str, options: &[&str]) -> Option<Value> {
    let reports = desk
        .succeed(&[&["a.bsp", "--json"], options].concat())
        .reports();
    let mut sites = reports[0][list].as_array().unwrap().iter();
    sites.find(|site| site["class"] == "item_marker").cloned()
}

/// Equipment from another room counts too, so being reachable says too little.
fn is_reached_on_foot(desk: &Desk, options: &[&str]) -> bool {
    let mut lists = ["unreachable", "need_equipment"].into_iter();
    lists.all(|list| marker_in(desk, list, options).is_none())
}

#[test]
fn low_gravity_brings_a_ledge_within_reach() {
    let desk = marker_at_goal("gravity_ledge");
    assert!(!is_reached_on_foot(&desk, &[]));
    assert!(is_reached_on_foot(&desk, &["--gravity", "200"]));
}

#[test]
fn a_slow_player_cannot_cross_the_gap() {
    let desk = marker_at_goal("gap");
    assert!(is_reached_on_foot(&desk, &[]));
    assert!(!is_reached_on_foot(&desk, &["--max-speed", "60"]));
}

#[test]
fn pickups_that_take_equipment_say_which() {
    for room in ["long_jump", "gauss_jump"] {
        let site = marker_in(&marker_at_goal(room), "need_equipment", &[]);
        assert_eq!(site.unwrap()["equipment"], json!([room]));
    }
}

#[test]
fn the_report_gives_the_settings_that_were_used() {
    let senses = report("rooms_senses", &["--step-height", "8", "--realistic-falls"]);
    let expected = json!({
        "gravity": 800.0,
        "max_speed": 270.0,
        "step_height": 8.0,
        "falls": "by_speed",
        "realistic_falls": true,
    });
    assert_eq!(senses["physics"], expected);
    for (options, rule) in [(&[][..], "flat"), (&["--falls", "harmless"], "harmless")] {
        let physics = &report("rooms_senses", options)["physics"];
        assert_eq!(physics["falls"], rule);
        assert_eq!(physics["realistic_falls"], false);
    }
}

#[test]
fn each_bad_file_is_named_with_its_cause_and_stops_no_other() {
    let desk = Desk::new()
        .with("cut.bsp", &bytes_of("rooms_senses")[..2000])
        .with("prose.bsp", "Not a map at all.")
        .with("empty.bsp", "")
        .with("bare/readme.txt", "")
        .with_map("good.bsp");
    let bad = [
        ("absent.bsp", "cannot be read"),
        ("cut.bsp", "is truncated"),
        ("prose.bsp", "is not a BSP map"),
        ("empty.bsp", "is not a BSP map"),
        ("bare", "has no .bsp file"),
    ];
    for (file, cause) in bad {
        let message = format!("{file}: {cause}");
        desk.run(&[file]).assert_fails_with(&message);
        let run = desk.run(&[file, "good.bsp", "--json"]);
        run.assert_fails_with(&message);
        assert_eq!(run.maps(), ["good"]);
    }
}

#[test]
fn bad_usage_exits_with_2_and_builds_nothing() {
    let desk = Desk::new().with_map("a.bsp");
    assert_eq!(desk.run(&[]).status, Some(2));
    for option in ["--gravity", "--max-speed", "--step-height"] {
        for value in ["0", "-5", "1e9", "nan", "inf", "high"] {
            let run = desk.run(&["a.bsp", option, value]);
            assert_eq!(
                (run.status, run.out.as_str()),
                (Some(2), ""),
                "{option} {value}"
            );
            assert!(
                run.errors.contains("expected a number from"),
                "{}",
                run.errors
            );
        }
    }
}

#[test]
fn a_folder_stands_for_the_maps_in_it_and_each_gets_a_picture() {
    let desk = Desk::new()
        .with_map("maps/B.BSP")
        .with_map("maps/a.v2.bsp")
        .with_map("maps/inner.bsp/c.bsp")
        .with("maps/a.txt", "")
        .with_map("more/b.bsp");
    let run = desk.succeed(&["maps", "more", "--json", "--svg", "pictures"]);
    assert_eq!(run.maps(), ["a.v2", "B", "b"]);
    for (picture, map) in [("a.v2", "a.v2"), ("B", "B"), ("b-2", "b")] {
        let titles = desk.texts(&format!("pictures/{picture}.svg"), "title");
        assert_eq!(titles[0], format!("The mesh of {map}"));
    }
    desk.run(&["maps", "--svg", "one.svg"])
        .assert_fails_with("one.svg: is not a folder");
}

#[test]
fn a_picture_replaces_a_picture_and_never_a_map() {
    let desk = Desk::new()
        .with_map("a.bsp")
        .with_map("b.BSP")
        .with_map("renamed");
    let folder = desk.0.path();
    fs::hard_link(folder.join("a.bsp"), folder.join("a.svg")).unwrap();
    for (arguments, message) in [
        (["a.bsp", "--svg", "a.bsp"], "a.bsp: is the name of a map"),
        (["--svg", "b.BSP", "a.bsp"], "b.BSP: is the name of a map"),
        (["renamed", "--svg", "renamed"], "renamed: is not an SVG"),
        (["a.bsp", "--svg", "a.svg"], "a.svg: is not an SVG"),
        ([".", "--svg", "."], "a.svg: is not an SVG"),
        (
            ["a.bsp", "--svg", "absent/a.svg"],
            "a.svg: cannot be written",
        ),
    ] {
        desk.run(&arguments).assert_fails_with(message);
    }
    for map in ["a.bsp", "b.BSP", "renamed"] {
        assert!(desk.read(map) == bytes_of("rooms_senses"), "{map}");
    }
    desk.succeed(&["a.bsp", "--svg", "b.svg"]);
    assert_eq!(desk.texts("b.svg", "title")[0], "The mesh of a");
}

#[test]
fn storeys_get_plans_of_their_own() {
    let desk = Desk::new()
        .with("arena.bsp", bytes_of("racc_arena"))
        .with_map("flat.bsp");
    desk.succeed(&[".", "--svg", "."]);
    let is_split = |picture| {
        desk.texts(picture, "text")
            .iter()
            .any(|text| text.starts_with("Below z"))
    };
    assert!(is_split("arena.svg") && !is_split("flat.svg"));
    let titles = desk.texts("arena.svg", "title");
    for kind in ["walk", "drop", "ladder", "lift, train", "door", "swim"] {
        assert!(titles.iter().any(|title| title == kind), "{kind}");
    }
    // Once in the view of the whole, and once in its storey.
    let spawns = titles.iter().filter(|title| title.starts_with("spawn at"));
    assert_eq!(spawns.count(), 2 * 16);
}

#[test]
#[cfg(unix)]
fn odd_names_and_classes_stay_text() {
    let name = "<b>&'\"é\n\x1b[2J\u{202e}";
    let file = format!("{name}.bsp");
    let desk = Desk::new().with(
        &file,
        edited("rooms_senses", "item_battery", b"item_<i>&\x1b\x9b\x07"),
    );
    let summary = desk.succeed(&[&file, "--svg", "a.svg"]);
    let lines = desk.succeed(&[&file, "--json"]);
    let missing = desk.run(&[&format!("no{file}")]);
    for text in [&summary.out, &lines.out, &missing.errors] {
        assert!(text.contains("<b>&'"), "{text}");
        assert!(
            !text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{text:?}"
        );
    }
    assert_eq!(missing.errors.lines().count(), 1);
    assert_eq!(lines.maps(), [name]);
    assert_eq!(
        lines.reports()[0]["unreachable"][0]["class"],
        "item_<i>&\x1b\u{9b}\x07"
    );
    let titles = desk.texts("a.svg", "title");
    assert_eq!(titles[0], r#"The mesh of <b>&'"é\n\u{1b}[2J\u{202e}"#);
    assert!(
        titles
            .iter()
            .any(|title| title.starts_with(r"item_<i>&\u{1b}\u{9b}\u{7} at"))
    );
}

#[test]
fn every_map_of_the_test_data_builds_and_is_drawn() {
    let Some(data) = test_data() else { return };
    // The others include a Quake map, which has no hull for a ducked player.
    for (folder, is_playable) in [("maps", true), ("maps/other", false)] {
        let folder = data.join(folder);
        let desk = Desk::new();
        let run = desk.succeed(&[folder.to_str().unwrap(), "--json", "--svg", "."]);
        let is_map = |path: &Path| path.extension().is_some_and(|extension| extension == "bsp");
        let files = fs::read_dir(&folder)
            .unwrap()
            .filter(|entry| is_map(&entry.as_ref().unwrap().path()));
        assert_eq!(run.reports().len(), files.count());
        for report in run.reports() {
            let map = report["map"].as_str().unwrap();
            assert!(count(&report, "links") > 0, "{map}");
            assert!(
                !is_playable || count(&report, "pickups_reachable") > 0,
                "{map}"
            );
            assert!(count(&report, "bytes") < 16_000_000, "{map}");
            assert_eq!(desk.texts(&format!("{map}.svg"), "text")[0], map);
        }
    }
}

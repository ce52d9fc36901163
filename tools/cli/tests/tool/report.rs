//! `racc report` and `racc match --report`: what their pages hold, and how a browser shows it.

use std::fs;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Vec3;
use racc_atlas::{
    Atlas, Cell, DeathCause, Kill, Lives, Outcomes, PlayRecord, Point, Traffic, Visit,
};
use racc_base::digest;
use racc_harness::{EditedMap, our_map, test_data};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::python;

/// Text that would run, or vanish, if a page took it for markup.
const BOT: &str = "<img src=x onerror=top.ran=1>";
const PLACE: &str = "Tom's &lt &amp den";
const WEAPON: &str = "</script><b>%s\"=1+1";
const MAP: &str = "<i>&amp;'odd' map";

/// Two places in the open on the arena, as feet, and far apart.
const KILLER: Vec3 = Vec3::new(-1024.0, 0.0, 0.0);
const VICTIM: Vec3 = Vec3::new(1056.0, -96.0, 0.0);

struct Folder(TempDir);

impl Folder {
    fn with_map(ours: &str, name: &str) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write(&format!("{name}.bsp"), fs::read(our_map(ours)).unwrap());
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The status, and what was printed on the stream that goes with it.
    fn racc(&self, arguments: &[&str]) -> (i32, String) {
        let mut racc = Command::new(env!("CARGO_BIN_EXE_racc"));
        let output = racc.args(arguments).current_dir(&self.0).output().unwrap();
        let status = output.status.code().unwrap();
        let said = if status == 0 {
            output.stdout
        } else {
            output.stderr
        };
        (status, String::from_utf8(said).unwrap())
    }

    #[track_caller]
    fn succeed(&self, arguments: &[&str]) -> String {
        let (status, said) = self.racc(arguments);
        assert_eq!(status, 0, "{said}");
        said
    }

    fn content(&self, page: &str) -> Value {
        let page = fs::read_to_string(self.0.path().join(page)).unwrap();
        let packed = page.split_once("octet-stream\">").unwrap().1;
        let packed = STANDARD.decode(packed.split_once('<').unwrap().0).unwrap();
        let json = miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap();
        serde_json::from_slice(&json).unwrap()
    }

    fn size(&self, page: &str) -> u64 {
        fs::metadata(self.0.path().join(page)).unwrap().len()
    }

    fn write_atlas(&self, file: &str, map: &str, id: u64, record: PlayRecord) {
        let build = digest(0, &fs::read(our_map("racc_arena")).unwrap());
        let visit = Visit {
            began: 1,
            id,
            build,
            record,
        };
        self.write(file, Atlas::new(map, vec![visit]).to_bytes());
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn sum(values: &Value, field: &str) -> u64 {
    list(values)
        .iter()
        .map(|it| it[field].as_u64().unwrap())
        .sum()
}

fn feet(pin: &Value) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| pin[axis].as_f64().unwrap() as f32))
}

fn kill(killer: Vec3, victim: Vec3, weapon: &str) -> Kill {
    Kill {
        victim: Point::of(victim),
        killer: Some(Point::of(killer)),
        cause: DeathCause::Enemy,
        weapon: weapon.try_into().unwrap(),
        gibbed: false,
        of_monster: false,
    }
}

/// One camper, one place to get stuck, one deadly spawn and one favourite weapon.
fn story(sites: &Value) -> PlayRecord {
    let mut record = PlayRecord {
        seconds: 600,
        kills: vec![kill(KILLER, VICTIM, WEAPON); 7],
        ..PlayRecord::default()
    };
    // Another weapon, used the other way round.
    record
        .kills
        .extend([kill(VICTIM, KILLER + Vec3::Y * 400.0, "357"); 1]);
    let footfall = |tenths, stuck| Traffic {
        tenths,
        stuck,
        ..Traffic::default()
    };
    record.ground.insert(Cell::of(KILLER), footfall(900, 0));
    record.ground.insert(Cell::of(VICTIM), footfall(100, 42));
    // One death in one life says less than 30 in 40.
    for (spawn, good, bad) in [(5, 10, 30), (2, 0, 1), (7, 90, 10)] {
        let lives = Lives {
            survival: Outcomes { good, bad },
            ..Lives::default()
        };
        record
            .spawns
            .insert(Point::of(feet(&sites["spawns"][spawn]["at"])), lives);
    }
    let mut pickups = list(&sites["pickups"]).iter();
    let rpg = pickups.find(|it| it["name"] == "weapon_rpg").unwrap();
    let place = Point::of(feet(&rpg["at"]) + 8.0);
    record
        .pickups
        .insert((place, "weapon_rpg".try_into().unwrap()), 9);
    record
}

#[test]
fn a_page_without_an_atlas_tells_what_the_layout_does() {
    let folder = Folder::with_map("rooms_senses", "rooms");
    let said = folder.succeed(&["report", "rooms.bsp", "--out", "page.html"]);
    assert!(said.contains("no atlas"), "{said}");
    let content = folder.content("page.html");
    assert!(content["history"].is_null());
    let mesh: Value =
        serde_json::from_str(&folder.succeed(&["mesh", "rooms.bsp", "--json"])).unwrap();
    let sites = ["pickups", "spawns"]
        .map(|kind| list(&content["sites"][kind]))
        .concat();
    let reasons = |sites: &[Value]| -> Vec<_> {
        sites
            .iter()
            .filter_map(|it| it.get("reason").cloned())
            .collect()
    };
    assert!(!reasons(&sites).is_empty());
    assert_eq!(reasons(&sites), reasons(list(&mesh["unreachable"])));
    // Each spawn is in a sealed room of its own, so between them they see the ground once.
    let mut seen = 0.0;
    for spawn in list(&content["sites"]["spawns"]) {
        assert_eq!(spawn["seen_by"], json!([]));
        seen += spawn["exposure"].as_f64().unwrap();
    }
    assert!((80.0..=100.1).contains(&seen), "{seen}");
}

#[test]
fn atlases_are_found_in_a_server_or_named_and_joined() {
    let folder = Folder::with_map("racc_arena", "valve/maps/Arena");
    let deaths = |options: &[&str]| {
        folder.succeed(
            &[
                &["report", "valve/maps/Arena.bsp", "--out", "a.html"],
                options,
            ]
            .concat(),
        );
        folder.content("a.html")["history"]["deaths"]["total"].as_f64()
    };
    let kills = |count| PlayRecord {
        kills: vec![kill(KILLER, VICTIM, "357"); count],
        ..PlayRecord::default()
    };
    let home = racc_atlas::path_in("valve/addons/racc/data".as_ref(), "Arena");
    let home = home.to_str().unwrap();
    folder.write_atlas(home, "arena", 1, kills(2));
    folder.write_atlas("more.atlas", "arena", 2, kills(3));
    assert_eq!(deaths(&[]), Some(2.0));
    assert_eq!(deaths(&["--data", "valve"]), None);
    let twice = ["--atlas", home, "--atlas", "more.atlas", "--atlas", home];
    assert_eq!(deaths(&twice), Some(5.0));
}

#[test]
fn bad_files_are_named_and_no_map_is_overwritten() {
    let folder = Folder::with_map("rooms_walk", "walk");
    folder.write("junk.bsp", "not a map");
    folder.write("junk.atlas", "not an atlas");
    folder.write_atlas("other.atlas", "crossfire", 1, PlayRecord::default());
    for (line, named, cause) in [
        ("report junk.bsp --out a.html", "junk.bsp", "not a BSP"),
        ("report gone.bsp --out a.html", "gone.bsp", "cannot be read"),
        (
            "report walk.bsp --out walk.bsp",
            "walk.bsp",
            "not overwritten",
        ),
        (
            "report walk.bsp --out no/a.html",
            "no/a.html",
            "folder does not exist",
        ),
        (
            "report walk.bsp --out a.html --data gone",
            "gone",
            "not a folder",
        ),
        (
            "report walk.bsp --out a.html --atlas junk.atlas",
            "junk.atlas",
            "",
        ),
        (
            "report walk.bsp --out a.html --atlas other.atlas",
            "other.atlas",
            "crossfire",
        ),
        (
            "match walk.bsp --report walk.bsp",
            "walk.bsp",
            "not overwritten",
        ),
    ] {
        let (status, said) = folder.racc(&line.split(' ').collect::<Vec<_>>());
        assert!(
            status == 1 && said.contains(named) && said.contains(cause),
            "{line}: {said}"
        );
    }
    assert!(!folder.0.path().join("a.html").exists());
    assert_eq!(folder.racc(&["report", "walk.bsp"]).0, 2);
}

#[test]
fn a_report_leaves_the_match_as_it_was_and_agrees_with_its_scoreboard() {
    let folder = Folder(TempDir::new().unwrap());
    let play = |options: &[&str]| {
        folder.succeed(&[&["match", "--minutes", "1", "--json"], options].concat())
    };
    let outcome = play(&["--report", "match.html"]);
    assert_eq!(outcome, play(&[]));
    let outcome: Value = serde_json::from_str(&outcome).unwrap();
    let content = folder.content("match.html");
    let (replay, history) = (&content["replay"], &content["history"]);
    let (kills, deaths) = (
        sum(&outcome["bots"], "kills"),
        sum(&outcome["bots"], "deaths"),
    );
    assert!(kills > 0);
    assert_eq!(list(&replay["deaths"]).len() as u64, deaths);
    assert_eq!(history["deaths"]["total"], deaths as f64);
    assert_eq!(history["kills"]["total"], kills as f64);
    assert!(sum(&content["sites"]["pickups"], "taken") > 8);
    assert!(sum(&content["sites"]["spawns"], "lives") >= 8);
    assert_eq!(replay["samples"], 601);
    for bot in list(&replay["bots"]) {
        assert_eq!(list(&bot["fan"]).len(), 601 * 13);
        assert!(list(&bot["goal"]).len() > 1 && list(&bot["path"]).len() > 20);
    }
}

#[test]
fn the_fullest_atlas_makes_a_page_of_under_a_megabyte() {
    let folder = Folder::with_map("racc_arena", "arena");
    let anywhere = |seed: u32| {
        let bytes = digest(0, &seed.to_le_bytes()).to_le_bytes();
        let axis = |at: usize| f32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        Vec3::new(axis(0) / 16.0, axis(2) / 16.0, axis(4) / 100.0)
    };
    let mut record = PlayRecord::default();
    for seed in 0..Atlas::MOST_ENTRIES as u32 / 2 {
        record
            .kills
            .push(kill(anywhere(seed), anywhere(!seed), "357"));
        record
            .ground
            .entry(Cell::of(anywhere(seed)))
            .or_default()
            .tenths += seed % 999;
    }
    folder.write_atlas("full.atlas", "arena", 1, record);
    folder.succeed(&[
        "report",
        "arena.bsp",
        "--atlas",
        "full.atlas",
        "--out",
        "a.html",
    ]);
    assert!(folder.size("a.html") < 1 << 20, "{}", folder.size("a.html"));
    assert_eq!(
        folder.content("a.html")["history"]["kills"]["total"],
        200_000.0
    );
}

#[test]
fn a_large_map_makes_a_page_of_under_a_megabyte() {
    let Some(data) = test_data() else { return };
    let (folder, map) = (
        Folder(TempDir::new().unwrap()),
        data.join("maps/croft_manor.bsp"),
    );
    folder.succeed(&["report", map.to_str().unwrap(), "--out", "a.html"]);
    assert!(folder.size("a.html") < 1 << 20);
    assert!(list(&folder.content("a.html")["plan"]["areas"]).len() > 1000);
}

/// Makes the pages, and has `browser/pages.py` use them.
#[test]
fn the_pages_work_in_a_browser() {
    let probe = "import playwright, shutil; assert shutil.which('chromium')";
    let Some(mut python) = python::with("`chromium` and `pip install playwright`", probe) else {
        return;
    };
    let folder = Folder::with_map("racc_arena", MAP);
    let (map, [min, max]) = (format!("{MAP}.bsp"), [KILLER - 96.0, KILLER + 96.0]);
    let place = format!("[[place]]\nname = \"{PLACE}\"\nmin = {min}\nmax = {max}\n");
    let spot = format!("[[spot]]\nkind = \"snipe\"\nat = {VICTIM}\n");
    folder.write(&format!("{MAP}.hints.toml"), place + &spot);
    folder.succeed(&["report", &map, "--out", "bare.html"]);
    let sites = &folder.content("bare.html")["sites"];
    folder.write_atlas("story.atlas", MAP, 1, story(sites));
    folder.succeed(&[
        "report",
        &map,
        "--atlas",
        "story.atlas",
        "--out",
        "story.html",
    ]);
    let rooms = our_map("rooms_senses");
    folder.succeed(&["report", rooms.to_str().unwrap(), "--out", "rooms.html"]);
    // The door has lost the button that unlocked it, and the room beyond it has a pickup.
    let locked = EditedMap::new("rooms_doors")
        .edit("door_locked.goal", "classname=item_longjump")
        .edit("*10", "origin=0 0 9000");
    folder.write("locked.bsp", locked.bytes());
    let peace = PlayRecord {
        ground: story(sites).ground,
        ..PlayRecord::default()
    };
    folder.write_atlas("peace.atlas", MAP, 1, peace);
    folder.succeed(&["report", "locked.bsp", "--out", "locked.html"]);
    folder.succeed(&[
        "report",
        &map,
        "--atlas",
        "peace.atlas",
        "--out",
        "peace.html",
    ]);
    let add = format!("racc add name=\"{BOT}\"");
    let outcome = folder.succeed(&[
        "match",
        "--minutes",
        "1",
        "--json",
        "--cfg",
        &add,
        "--report",
        "match.html",
    ]);
    let facts = json!({
        "map": MAP, "bot": BOT, "place": PLACE, "weapon": WEAPON, "killer": KILLER, "victim": VICTIM,
        "spawn": sites["spawns"][5]["at"], "outcome": serde_json::from_str::<Value>(&outcome).unwrap(),
    });
    folder.write("facts.json", facts.to_string());

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/pages.py");
    let output = python.arg(script).current_dir(&folder.0).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

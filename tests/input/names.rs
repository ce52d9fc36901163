//! No name of a map, a bot or a sound leads out of our folders.

use std::fs;
use std::path::{Path, PathBuf};

use racc_admin::{Admin, ServerFacts};
use racc_base::limits::stays_inside;

use crate::{assert_no_fault, setup, write};

#[rustfmt::skip]
const LEAVING: [&str; 20] = [
    "..", "../x", "a/../../x", "..\\x", "a\\..\\..\\x", "a/.. /x", "a/.../x", "/x", "\\x", "\\\\host\\x",
    "\\\\?\\c:\\x", "c:x", "C:\\x", "x:stream", "nul", "a/CON.wav", "a\\Com1 .x", "lpt¹", "conout$", "a\0b",
];

#[test]
fn windows_ways_out_are_known_on_every_system() {
    for name in LEAVING {
        assert!(!stays_inside(name), "{name:?}");
    }
    for name in [
        "a/b.wav",
        "a\\b.wav",
        "./a//b",
        "a..b",
        "..a",
        "console.wav",
        "com10",
        "Ёж [1]",
    ] {
        assert!(stays_inside(name), "{name:?}");
    }
}

#[test]
fn a_maps_name_finds_no_settings_outside_our_folder() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("outside.cfg"), b"set quota 9");
    write(
        &folder.path().join("racc/maps/set/inside.cfg"),
        b"set quota 3",
    );
    for (map, quota) in [
        ("set/inside", 3),
        ("../../outside", 6),
        ("set/../../../OUTSIDE", 6),
    ] {
        let mut admin = Admin::default();
        admin.load(folder.path().join("racc"), |_| {});
        admin.start_map(map, &ServerFacts::default());
        assert_eq!(admin.settings.quota, quota, "{map}");
    }
}

#[test]
fn any_maps_atlas_is_one_file_in_the_atlas_folder() {
    for map in LEAVING {
        let path = racc_atlas::path_in(Path::new("data"), map);
        let file = path.file_name().unwrap().to_str().unwrap();
        assert_eq!(path.parent(), Some(Path::new("data/atlas")));
        assert!(stays_inside(file) && !file.contains('\\'), "{file}");
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|it| files_under(&it.unwrap().path()))
            .collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn whatever_bots_and_maps_are_called_their_files_stay_in_the_data_folder() {
    const BOTS: [&str; 6] = ["/x", "a/b", "c:x", "nul", "COM1.x", "."];
    let map = include_bytes!("../../maps/rooms_senses.bsp");
    let server = setup("rooms_senses").embedded_map("a. b%s~.bsp", map);
    let server = server.start().unwrap();
    let (root, home) = (
        server.game_dir().join(".."),
        server.game_dir().join("../valve/addons/racc"),
    );
    let before = files_under(&root);
    for bot in BOTS {
        server.command(&format!("racc add knowledge=newcomer name={bot}"));
    }
    server.run(5.0);
    assert_eq!(server.players().len(), BOTS.len());
    server.command("changelevel \"a. b%s~\"");
    assert_no_fault(&server);
    let mut memories = 0;
    for path in files_under(&root).iter().filter(|it| !before.contains(it)) {
        let name = path.strip_prefix(&home).unwrap().to_str().unwrap();
        assert!(stays_inside(name), "{name}");
        memories += usize::from(name.starts_with("data/memory/") && name.split('/').count() == 4);
    }
    assert_eq!(memories, BOTS.len());
}

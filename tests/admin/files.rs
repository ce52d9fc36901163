//! The files and folders that an admin keeps.

use std::fs;
use std::path::Path;

use racc_admin::review;

use crate::support::{MAP, assert_says, change_level, names, setup, started};

#[test]
fn the_samples_work_with_every_example_enabled() {
    let sample = include_str!("../../examples/racc.cfg")
        .replace("// add", "add")
        .replace("// set", "set");
    let setup = setup(&sample)
        .file(
            "addons/racc/names.txt",
            include_str!("../../examples/names.txt"),
        )
        .file(
            "addons/racc/chat.txt",
            include_str!("../../examples/chat.txt"),
        )
        .file(
            "addons/racc/levels.toml",
            include_str!("../../examples/levels.toml"),
        );
    let server = started(setup);
    assert_eq!(
        review(&server.game_dir().join("addons/racc")).faults,
        [""; 0]
    );
    assert_eq!(names(&server)[..2], ["Old Bandit", "[BOT] Rummage"]);
    assert_eq!(
        (server.players().len(), server.info(1, "model")),
        (6, "gman".into())
    );
}

#[test]
fn bad_lines_of_every_file_are_named_once_and_the_rest_applies() {
    let setup = setup("set quota 2\nset quota 200")
        .file(
            "addons/racc/Names.TXT",
            "One skill=godlike\r\nTwo\r\ntwo\r\nThree",
        )
        .file(
            "addons/racc/chat.txt.txt",
            "[idel]\nlost\n[idle]\nhello {them}\n{mee}",
        )
        .file(
            "addons/racc/levels.toml",
            "[Easy]\ntremor = 99\nNerve = 1,5",
        )
        .file(format!("addons/racc/maps/{MAP}.cfg"), "set gamedll x\nmenu");
    let server = started(setup);
    assert_eq!(names(&server), ["Two", "Three"]);
    let faults = [
        "racc.cfg, line 2: quota cannot be \"200\": it takes a whole number from 0 to 32",
        "Names.TXT, line 1: skill cannot be \"godlike\": it takes one of novice, easy",
        "Names.TXT, line 3: \"two\" is in the file already",
        "chat.txt.txt, line 1: a section cannot be \"idel\": it takes one of idle, hello",
        "chat.txt.txt, line 4: [idle] has no {them}",
        "chat.txt.txt, line 5: there is no blank {mee} (did you mean me?)",
        "levels.toml, line 2: `tremor` of [easy] must be a number from 0 to 15",
        ".cfg, line 1: the game is loaded already",
        ".cfg, line 2: menu needs a running map",
    ];
    let console = server.console();
    faults.iter().for_each(|fault| assert_says(&console, fault));
    assert_eq!(console.matches("WARN").count(), faults.len(), "{console}");
    assert_eq!(
        review(&server.game_dir().join("addons/racc")).faults.len(),
        faults.len()
    );
    change_level(&server, MAP);
    assert_eq!(server.console().matches(faults[1]).count(), 1);
}

#[test]
fn a_reload_applies_the_changes_and_keeps_the_bots_who_are_still_wanted() {
    let server = started(setup("add name=One; add name=Two; add\nset hold_fire on"));
    server.command("racc add name=Typed; racc set chat off");
    server.run(0.5);
    let ids = |names: [&str; 3]| names.map(|name| server.user_id(server.player(name).unwrap()));
    let before = ids(["One", "Bandit", "Typed"]);
    let file = server.game_dir().join("addons/racc/racc.cfg");
    fs::write(
        file,
        "add name=One skill=hard; add; add name=Three\nset chat on\nreload",
    )
    .unwrap();
    assert_says(&server.command("racc reload"), "that the log names (1)");
    server.run(1.5);
    assert_eq!(names(&server), ["One", "Three", "Bandit", "Typed"]);
    assert_eq!(ids(["One", "Bandit", "Typed"]), before);
    assert_says(&server.command("racc list"), "slot 1   hard");
    assert_says(&server.command("racc get hold_fire"), "is off, the default");
    assert_says(&server.command("racc get chat"), "is off, from the console");
}

fn files_in(folder: &Path) -> usize {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| if path.is_dir() { files_in(&path) } else { 1 })
        .sum()
}

#[test]
fn the_data_folder_can_be_moved_and_shared_by_running_servers() {
    let shared = tempfile::tempdir().unwrap();
    let settings = format!(
        "set data \"{}\"; set wait_for_mesh on; set quota 2",
        shared.path().display()
    );
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let server = started(setup(&settings));
                for _ in 0..3 {
                    change_level(&server, MAP);
                }
                assert!(!server.console().contains("WARN"), "{}", server.console());
                assert!(!server.game_dir().join("addons/racc/data").exists());
            });
        }
    });
    assert!(files_in(shared.path()) >= 3, "a mesh and two memories");
}

#[test]
fn a_data_folder_that_cannot_be_written_costs_only_what_would_be_saved() {
    // A file in the way stops root too, which permissions would not.
    let server = started(setup("set wait_for_mesh on; set quota 2").file("addons/racc/data", ""));
    change_level(&server, MAP);
    assert_eq!(server.players().len(), 2);
    assert_says(&server.console(), "addons/racc/data");
    assert_says(&server.command("racc status"), "areas");
}

//! Upgrades, what stays after uninstalling, and installs that cannot finish.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::support::*;

const RECORD: &str = "valve/addons/racc/install.json";

fn set_mode(server: &ServerFolder, path: &str, mode: u32) {
    fs::set_permissions(server.path(path), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn an_upgrade_and_an_uninstall_leave_settings_and_learnt_data_alone() {
    let server = ServerFolder::plain();
    let pack =
        |name: &str, content: &[u8]| fs::write(server.archive.path().join(name), content).unwrap();
    let own = [
        ("racc.cfg", "set quota 3"),
        ("names.txt", "Ada"),
        ("data/memory/a", "learnt"),
    ];
    let add_own = |server: &ServerFolder| {
        own.iter()
            .for_each(|(name, text)| server.write(&format!("valve/addons/racc/{name}"), text));
    };
    pack("racc.sample.cfg", b"// old");
    server.run("install", 0);
    add_own(&server);
    let mut running = fs::File::open(server.path("valve/dlls/racc.so")).unwrap();

    let newer = [&RACC[..], b"newer"].concat();
    pack("racc.so", &newer);
    pack("racc.sample.cfg", b"// new");
    pack("racc.cfg", b"// another server's");
    server.run("install", 0);
    assert!(
        server.read("valve/dlls/racc.so") == newer
            && server.read("valve/addons/racc/racc.so") == newer
    );
    assert_eq!(server.text("valve/addons/racc/racc.sample.cfg"), "// new");
    let mut loaded = Vec::new();
    running.read_to_end(&mut loaded).unwrap();
    assert!(
        loaded == *RACC,
        "a running server's library was overwritten"
    );

    assert_says(
        &server.run("uninstall", 0),
        &["is removed", "addons/racc is kept"],
    );
    let expected = ServerFolder::plain();
    add_own(&expected);
    assert!(
        server.files() == expected.files(),
        "{:?}",
        server.files().keys()
    );
    assert_says(&server.run("uninstall", 0), &["is not installed"]);
}

#[test]
fn a_record_of_version_1_names_what_an_older_release_left() {
    let server = ServerFolder::plain().installed();
    server.write("valve/addons/racc/docs/hints.md", "of 0.1.0");
    server.write(
        RECORD,
        include_str!("../../../../../tests/samples/install-v1.json"),
    );
    server.run("uninstall", 0);
    assert!(!server.path("valve/addons/racc/docs/hints.md").exists());
    assert!(!server.path("valve/dlls/racc.so").exists());
}

#[test]
fn installing_again_follows_the_server_to_metamod_and_back() {
    let server = ServerFolder::plain().installed();
    server.write(LIBLIST, WITH_METAMOD);
    server.write("valve/addons/metamod/dlls/metamod.so", &*GAME);
    assert_says(&server.run("install", 0), &["as a Metamod plugin"]);
    server.run("doctor", 0);
    assert!(!server.path("valve/dlls/racc.so").exists());

    let updated = format!("// by Steam\n{PLAIN}");
    server.write(LIBLIST, &updated);
    assert_says(&server.run("install", 0), &["as a proxy"]);
    server.run("doctor", 0);
    server.run("uninstall", 0);
    assert_eq!(server.text(LIBLIST), updated);
    assert!(!server.path(PLUGINS).exists() && !server.path("valve/addons/racc").exists());
}

#[test]
fn a_dry_run_tells_and_changes_nothing() {
    let server = ServerFolder::plain();
    for (command, told) in [
        ("install", "change line 3"),
        ("uninstall", "restore line 3"),
    ] {
        let before = server.files();
        assert_says(
            &server.run(&format!("{command} --dry-run"), 0),
            &[told, "would be"],
        );
        assert!(server.files() == before);
        server.run(command, 0);
    }
}

#[test]
fn whatever_is_read_only_all_is_undone() {
    for (server, path, mode) in [
        (ServerFolder::plain(), "valve", 0o555),
        (ServerFolder::plain(), "valve/dlls", 0o555),
        (ServerFolder::plain(), LIBLIST, 0o444),
        (ServerFolder::with_metamod(), "valve/addons/metamod", 0o555),
        (ServerFolder::with_metamod(), PLUGINS, 0o444),
    ] {
        for command in ["install", "uninstall"] {
            set_mode(&server, path, mode);
            server.refuses(command, &[path, "ermission denied", "Nothing was changed"]);
            set_mode(&server, path, 0o755);
            server.run(command, 0);
        }
    }
}

#[test]
fn a_changed_file_keeps_its_link_and_permissions_and_new_ones_are_readable() {
    let server = ServerFolder::plain();
    fs::rename(server.path(LIBLIST), server.path("shared.txt")).unwrap();
    symlink("../shared.txt", server.path(LIBLIST)).unwrap();
    set_mode(&server, "shared.txt", 0o640);
    set_mode(&server, "valve", 0o755);
    server.run("install", 0);
    assert_says(&server.text("shared.txt"), &["dlls/racc.so"]);
    let mode = |path: &str| server.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [LIBLIST, RECORD, "valve/dlls/racc.so"].map(mode),
        [0o640, 0o644, 0o755]
    );
}

#[test]
fn a_record_of_version_1_is_read_and_a_doubtful_one_is_not() {
    let sample = include_str!("install-v1.json");
    let server = ServerFolder::plain();
    let before = server.files();
    server.write("valve/addons/racc/racc.so", &*RACC);
    for (record, cause) in [
        (
            sample.replace("\"version\": 1", "\"version\": 2"),
            "a newer RACC",
        ),
        (
            sample.replace("addons/racc/racc.so", "../hlds_linux"),
            "damaged",
        ),
        (sample[..30].into(), "damaged"),
    ] {
        server.write(RECORD, record);
        server.refuses("uninstall", &[RECORD, cause]);
        server.refuses("install", &[RECORD, cause]);
    }
    server.write(RECORD, sample);
    server.run("uninstall", 0);
    assert!(server.files() == before);
}

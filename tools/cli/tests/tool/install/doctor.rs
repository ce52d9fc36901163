//! Each way of breaking an install is explained, and where the advice is to install again, that works.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::support::*;

const SETTINGS: &str = "valve/addons/racc/racc.cfg";

#[track_caller]
fn assert_mended(server: &ServerFolder, explanation: &[&str]) {
    server.refuses("doctor", &[explanation, &["racc install"]].concat());
    server.run("install", 0);
    let report = server.run("doctor", 0);
    assert!(
        report.contains("loads RACC from") && !report.contains("warning"),
        "{report}"
    );
}

#[test]
fn a_server_without_racc_is_told_so() {
    assert_mended(
        &ServerFolder::plain(),
        &["liblist.gam has no gamedll_linux line that loads RACC"],
    );
    assert_mended(
        &ServerFolder::with_metamod(),
        &["plugins.ini does not list RACC"],
    );
    let server = ServerFolder::plain().installed();
    server.write(LIBLIST, PLAIN);
    assert_mended(&server, &["Steam updates"]);
}

#[test]
fn a_wrong_line_for_metamod_is_named() {
    let twice = format!("{PLUGIN_LINE}\nlinux dlls/racc.so\n");
    for (lines, explanation) in [
        (
            ";linux addons/racc/racc.so",
            "plugins.ini:1 has RACC commented out",
        ),
        (
            "\nwin32 addons/racc/racc.dll",
            "plugins.ini:2 lists RACC for \"win32\"",
        ),
        (
            "linux addons/RACC/racc.so",
            "loads addons/RACC/racc.so: No such file",
        ),
        ("linux \"addons/racc/racc.so\"", "quotes"),
        ("\u{feff}linux addons/racc/racc.so\n", "byte order mark"),
        (&twice, "plugins.ini:2 both list RACC"),
    ] {
        let server = ServerFolder::with_metamod().installed();
        server.write(PLUGINS, lines);
        assert_mended(&server, &[explanation]);
    }
}

#[test]
fn a_wrong_library_is_named_with_the_cause() {
    let servers = [
        (ServerFolder::plain(), "dlls/racc.so"),
        (ServerFolder::with_metamod(), "addons/racc/racc.so"),
    ];
    for (server, path) in servers {
        let (server, whole) = (server.installed(), format!("valve/{path}"));
        for (content, cause) in [
            (
                for_processor(&RACC, AMD64),
                "it is for 64-bit Linux, and this server is for 32-bit",
            ),
            (windows_library("racc_version"), "it is for 32-bit Windows"),
            (RACC[..1000].into(), "cut short"),
            (b"<html>".into(), "not a library"),
            (GAME.clone(), "not RACC"),
        ] {
            server.write(&whole, content);
            assert_mended(&server, &[path, cause]);
        }
        server.remove(&whole);
        assert_mended(&server, &[path, "No such file"]);
    }
}

#[test]
fn proxy_and_plugin_at_once_is_explained() {
    let server = ServerFolder::plain().installed();
    server.write(PLUGINS, PLUGIN_LINE);
    assert_mended(
        &server,
        &["both the game library (liblist.gam:3) and a Metamod plugin"],
    );

    let server = ServerFolder::with_metamod().installed();
    server.write(
        "valve/addons/metamod/config.ini",
        "// real\ngamedll dlls/racc.so\n",
    );
    server.refuses(
        "doctor",
        &[
            "both the game library (addons/metamod/config.ini:2)",
            "plugins.ini:2",
        ],
    );
}

#[test]
fn a_proxy_with_no_usable_game_is_explained() {
    let server = ServerFolder::plain().installed();
    server.write(SETTINGS, "set gamedll dlls/racc.so");
    server.refuses(
        "doctor",
        &["dlls/racc.so as the game library: it is RACC itself"],
    );
    server.remove(SETTINGS);
    server.write("valve/dlls/hl.so", for_processor(&GAME, AMD64));
    server.refuses(
        "doctor",
        &["hl.so as the game library: it is for 64-bit Linux"],
    );
    server.write("valve/dlls/hl.so", game("execstack"));
    assert_says(
        &server.run("doctor", 0),
        &[
            "warning: dlls/hl.so asks for an executable stack",
            "patchelf",
        ],
    );
    server.remove("valve/dlls/hl.so");
    server.refuses("doctor", &["no game library", "dlls/hl.so", "set gamedll"]);
}

#[test]
fn a_missing_metamod_and_a_bad_setting_are_problems() {
    let server = ServerFolder::with_metamod().installed();
    server.remove("valve/addons/metamod/dlls/metamod.so");
    server.write(SETTINGS, "set quota 4\nset quota many\n");
    server.refuses(
        "doctor",
        &[
            "liblist.gam:1 loads addons/metamod/dlls/metamod.so",
            "racc.cfg, line 2",
        ],
    );
}

#[test]
fn what_leaves_bots_playing_is_only_a_warning() {
    let server = ServerFolder::plain().installed();
    server.write("valve/addons/racc/racc.so", [&RACC[..], b"newer"].concat());
    let log = "[ERROR] long ago\n[INFO] RACC 0.1.0, loaded as the game library\n[ERROR] today\n";
    server.write("valve/addons/racc/racc.log", log);
    let home = server.path("valve/addons/racc");
    fs::set_permissions(&home, Permissions::from_mode(0o555)).unwrap();
    let report = server.run("doctor", 0);
    fs::set_permissions(&home, Permissions::from_mode(0o755)).unwrap();
    assert_says(
        &report,
        &[
            "not the same version",
            "cannot write in",
            "racc.log says: [ERROR] today",
        ],
    );
    assert!(!report.contains("long ago"), "{report}");

    let server = ServerFolder::with_metamod();
    server.write(PLUGINS, "linux addons/jk_botti/dlls/jk_botti_mm_i386.so\n");
    assert_says(
        &server.run("install", 0),
        &["warning: addons/metamod/plugins.ini:1 loads addons/jk_botti"],
    );
}

#[test]
fn why_there_are_no_bots_is_named() {
    for (file, content, explanation) in [
        (
            SETTINGS,
            "// None\nset quota 0",
            "quota is 0, from racc.cfg, line 2",
        ),
        (
            "valve/server.cfg",
            "racc_quota \"0\"",
            "quota is 0, from server.cfg",
        ),
        (
            "valve/addons/racc/racc.sample.cfg",
            "set quota 9",
            "racc.sample.cfg has been edited",
        ),
        (
            "valve/racc.cfg",
            "set quota 9",
            "valve/racc.cfg is never read",
        ),
        (
            "valve/addons/racc/racc/RACC.cfg",
            "set quota 9",
            "RACC.cfg is never read",
        ),
    ] {
        let server = ServerFolder::plain().installed();
        server.write(file, content);
        assert_says(&server.run("doctor", 0), &["warning", explanation]);
    }
    let server = ServerFolder::plain().installed();
    server.write(SETTINGS, "set quota 0\nadd");
    assert!(!server.run("doctor", 0).contains("warning"));
}

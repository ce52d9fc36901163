//! Which game, which platform, which library, and which way of loading it.

use std::fs;

use super::support::*;

#[test]
fn the_game_is_found_from_the_servers_folder_or_its_own() {
    let server = ServerFolder::plain();
    server.write("cstrike/liblist.gam", WITH_METAMOD);
    fs::rename(server.path(LIBLIST), server.path("valve/LibList.gam")).unwrap();
    server.round_trip("", "valve/LibList.gam");
    for folder in ["valve", "valve/", "valve/dlls/.."] {
        assert_says(
            &server.run_in(folder, "install", 0),
            &["installed in", "valve, as a proxy"],
        );
        server.run_in(folder, "uninstall", 0);
    }
    assert_says(
        &server.run("install --game cstrike", 0),
        &["cstrike is Counter-Strike"],
    );
}

#[test]
fn of_two_playable_games_the_admin_chooses_once() {
    let server = ServerFolder::plain();
    server.write("gearbox/liblist.gam", "gamedll_linux \"dlls/opfor.so\"\n");
    server.write("gearbox/dlls/opfor.so", &*GAME);
    assert_says(
        &server.run("install", 2),
        &["--game gearbox or --game valve"],
    );
    server.run("install --game GearBox", 0);
    assert_says(
        &server.run("doctor", 0),
        &["gearbox", "the game library is dlls/opfor.so"],
    );
    assert_eq!(server.text(LIBLIST), PLAIN);
}

#[test]
fn a_folder_that_is_no_server_is_named() {
    let server = ServerFolder::empty();
    for command in ["install", "uninstall", "doctor"] {
        server.refuses(command, &["hlds é", "no liblist.gam"]);
        assert_says(
            &server.run_in("absent", command, 1),
            &["absent", "No such file"],
        );
        server.run(&format!("{command} --force"), 2);
    }
    ServerFolder::plain().refuses("install --game ag", &["/ag: no liblist.gam"]);
}

#[test]
fn a_metamod_that_nothing_loads_is_used_only_if_asked() {
    let server = ServerFolder::with_metamod();
    server.write(LIBLIST, PLAIN);
    server.round_trip("", LIBLIST);
    server.round_trip("--metamod", PLUGINS);
    server.run("install --metamod", 0);
    server.refuses("doctor", &["does not load Metamod", "--metamod"]);
    server.run("doctor --metamod", 0);
}

#[test]
fn a_64_bit_server_gets_the_library_that_the_tool_carries() {
    let server = ServerFolder::plain();
    server.remove("hlds_linux");
    server.write("xash", for_processor(&GAME, AMD64));
    server.write("valve/dlls/hl_amd64.so", for_processor(&GAME, AMD64));
    server.run("install", 0);
    assert_eq!(server.text(LIBLIST), PLAIN.replace("hl.so", "racc.so"));
    assert_says(
        &server.run("doctor", 0),
        &["from dlls/racc_amd64.so", "is dlls/hl_amd64.so"],
    );
}

#[test]
fn a_library_for_another_platform_is_refused() {
    let server = ServerFolder::plain();
    server.write("other.so", for_processor(&RACC, AMD64));
    server.refuses(
        "install --library other.so",
        &["other.so: it is for 64-bit Linux, and this server is for 32-bit"],
    );
    server.refuses(
        "install --library hlds_linux",
        &["hlds_linux: it is not RACC"],
    );
    server.refuses(
        "install --library absent.so",
        &["absent.so", "No such file"],
    );
    server.refuses("install --library valve", &["valve: it is not a file"]);

    let packed = server.archive.path().join("racc.so");
    fs::write(&packed, &RACC[..RACC.len() / 2]).unwrap();
    server.refuses("install", &["racc.so: it is cut short"]);
    fs::remove_file(packed).unwrap();
    server.refuses("install", &["32-bit Linux", "archive for linux-i386"]);
    // With no engine in sight, the game's library tells.
    server.remove("hlds_linux");
    server.refuses("install", &["32-bit Linux", "archive for linux-i386"]);
    server.write("xash", for_processor(&GAME, RISCV));
    server.refuses("install", &["xash: RACC is not built for RISCV"]);
    server.run("install --platform linux-amd64 --library other.so", 0);
}

#[test]
fn an_archive_unpacked_in_the_game_is_used_and_left_there() {
    let server = ServerFolder::plain();
    fs::remove_file(server.archive.path().join("racc.so")).unwrap();
    server.write("valve/addons/racc/racc.so", &*RACC);
    server.round_trip("", LIBLIST);
}

#[test]
fn the_proxy_finds_a_game_that_only_the_changed_line_named() {
    let server = ServerFolder::plain();
    server.write(LIBLIST, PLAIN.replace("dlls/hl.so", "bin/ag.so"));
    server.write("valve/bin/ag.so", &*GAME);
    assert_says(
        &server.installed().run("doctor", 0),
        &["the game library is bin/ag.so"],
    );
}

#[test]
fn an_arm_server_gets_the_arm_library_under_the_name_that_xash_looks_for() {
    let server = ServerFolder::empty();
    server.write("xash", for_processor(&GAME, ARM64));
    server.write("valve/dlls/hl_arm64.so", for_processor(&GAME, ARM64));
    server.write(LIBLIST, PLAIN);
    server.refuses("install", &["archive for linux-arm64"]);
    fs::write(
        server.archive.path().join("racc_arm64.so"),
        for_processor(&RACC, ARM64),
    )
    .unwrap();
    server.round_trip("", LIBLIST);
    assert_says(
        &server.installed().run("doctor", 0),
        &["loads RACC from dlls/racc_arm64.so", "is dlls/hl_arm64.so"],
    );
}

#[test]
fn with_no_folder_named_it_finds_the_game_in_any_of_steams_libraries() {
    let home = ServerFolder::empty();
    let install = || {
        let mut tool = std::process::Command::new(home.archive.path().join("tool"));
        let output = tool
            .arg("install")
            .env("HOME", home.path(""))
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_says(&install(), &["Steam has no Half-Life here"]);
    let list = format!(
        "\"libraryfolders\"\n{{\n\t\"1\"\n\t{{\n\t\t\"path\"\t\t\"{}\"\n\t}}\n}}",
        home.path("More games").display()
    );
    home.write(".local/share/Steam/steamapps/libraryfolders.vdf", list);
    home.write(
        ".local/share/Steam/steamapps/common/Half-Life/valve/config.cfg",
        "",
    );
    home.write(
        "More games/steamapps/common/Half-Life/valve/liblist.gam",
        PLAIN,
    );
    home.write(
        "More games/steamapps/common/Half-Life/valve/dlls/hl.so",
        &*GAME,
    );
    assert_says(
        &install(),
        &[
            "RACC is installed in",
            "More games/steamapps/common/Half-Life/valve",
        ],
    );
}

//! One line changes, every other byte stays, and uninstalling gives the files back.

use std::fs;

use racc_harness::test_data;

use super::support::*;

#[test]
fn real_servers_files_keep_their_oddities() {
    let Some(data) = test_data() else { return };
    let round_trip = |name: &str, file: &str| {
        let (server, source) = (ServerFolder::empty(), data.join("server-files").join(name));
        for (path, content) in files_in(&source) {
            content.inspect(|content| server.write(&format!("{name}/{}", path.display()), content));
        }
        let edited = String::from_utf8(server.round_trip("", &format!("{name}/{file}"))).unwrap();
        (
            fs::read_to_string(source.join(file)).unwrap_or_default(),
            edited,
        )
    };
    for name in ["valve", "op4-mod"] {
        let (old, new) = round_trip(name, "liblist.gam");
        assert_eq!(new, old.replace("dlls/hl.so", "dlls/racc.so"));
    }
    for (name, before, after) in [
        ("valve-metamod", "\n", ""),
        ("commented", "", "\n"),
        ("cstrike", "", "\n"),
    ] {
        let (old, new) = round_trip(name, "addons/metamod/plugins.ini");
        assert_eq!(new, [&old, before, PLUGIN_LINE, after].concat());
    }
}

#[test]
fn only_the_value_changes_however_the_list_was_typed() {
    let lists: [(&[u8], &[u8], &[u8]); 6] = [
        (
            b"\xef\xbb\xbfgamedll_linux \"",
            b"dlls/hl.so",
            b"\"\r\ngame \"x\"\r\n",
        ),
        (
            b"game \"J\xe4ger\"\n\tGameDLL_Linux\t\t\"",
            b"dlls\\hl_i386.so",
            b"\"  // \"ours\"",
        ),
        (
            b"// gamedll_linux \"dlls/old.so\"\r\ngamedll_linux ",
            b"dlls/hl.so",
            b"\r\n\r\n\x1a",
        ),
        (
            b"\"gamedll_linux\" \"",
            b"dlls/my game.so",
            b"\"\r\r\nsecure \"1\"\n",
        ),
        (
            b"gamedll \"addons/metamod/dlls/metamod.dll\"\ngamedll_linux\"",
            b"dlls/hl.so",
            b"\"\n",
        ),
        (
            b"//gamedll_linux \"addons/metamod/metamod.so\"\ngamedll_linux \"",
            b"",
            b"\"\n",
        ),
    ];
    for (before, value, after) in lists {
        let server = ServerFolder::plain();
        server.write(LIBLIST, [before, value, after].concat());
        assert_eq!(
            server.round_trip("", LIBLIST),
            [before, b"dlls/racc.so", after].concat()
        );
    }
}

#[test]
fn a_list_with_no_line_for_linux_gets_one() {
    let server = ServerFolder::plain();
    server.write(LIBLIST, "game \"x\"\r\ngamedll \"dlls\\hl.dll\"");
    assert!(
        server
            .round_trip("", LIBLIST)
            .ends_with(b"dll\"\r\ngamedll_linux \"dlls/racc.so\"")
    );
}

#[test]
fn the_plugins_line_ends_as_the_others_do() {
    for (old, before, after) in [
        ("", "", "\n"),
        ("\u{feff}", "\n", ""),
        ("linux a.so\r\n", "", "\r\n"),
        ("linux a.so\r\nlinux b.so ", "\r\n", ""),
        ("; linux addons/racc/racc.so\n\n", "", "\n"),
        ("linux addons/raccoon/raccoon.so\n", "", "\n"),
    ] {
        let server = ServerFolder::with_metamod();
        server.write(PLUGINS, old);
        assert_eq!(
            server.round_trip("", PLUGINS),
            [old, before, PLUGIN_LINE, after].concat().as_bytes()
        );
    }
}

#[test]
fn windows_has_lines_of_its_own() {
    let server = ServerFolder::plain();
    server.remove("hlds_linux");
    server.write("hlds.exe", windows_library("main"));
    server.refuses("install", &["32-bit Windows", "archive for windows-i386"]);
    fs::write(
        server.archive.path().join("racc.dll"),
        windows_library("racc_version"),
    )
    .unwrap();
    assert_eq!(
        server.round_trip("", LIBLIST),
        PLAIN.replace("hl.dll", "racc.dll").as_bytes()
    );

    server.write(
        LIBLIST,
        "gamedll \"addons\\metamod\\dlls\\metamod.dll\"\r\n",
    );
    assert_eq!(
        server.round_trip("", PLUGINS),
        b"win32 addons/racc/racc.dll\r\n"
    );
}

#[test]
fn a_file_that_the_server_could_not_read_is_refused() {
    for (server, file) in [
        (ServerFolder::plain(), LIBLIST),
        (ServerFolder::with_metamod(), PLUGINS),
    ] {
        let text = server.text(file);
        let units = format!("\u{feff}{text}");
        server.write(
            file,
            Vec::from_iter(units.encode_utf16().flat_map(u16::to_le_bytes)),
        );
        server.refuses("install", &[file, "UTF-16"]);
        server.refuses("doctor", &[file, "UTF-16"]);
        server.write(file, text.replace('\n', "\r"));
        server.refuses("install", &[file, "CR alone"]);
    }
    let server = ServerFolder::plain();
    server.write(LIBLIST, "");
    server.refuses("install", &[LIBLIST, "empty"]);
    server.write(LIBLIST, format!("{PLAIN}gamedll_linux \"dlls/ag.so\"\n"));
    server.refuses("install", &[LIBLIST, "lines 3 and 4"]);
}

#[test]
fn what_an_admin_changes_after_installing_stays() {
    let server = ServerFolder::with_metamod().installed();
    server.write(
        PLUGINS,
        format!("// mine\n{}linux new.so", server.text(PLUGINS)),
    );
    server.run("uninstall", 0);
    assert_eq!(
        server.text(PLUGINS),
        "// mine\nlinux addons/other/other.so\nlinux new.so"
    );

    let server = ServerFolder::plain().installed();
    server.write(LIBLIST, format!("edicts 1800\n{}", server.text(LIBLIST)));
    server.run("uninstall", 0);
    assert_eq!(server.text(LIBLIST), format!("edicts 1800\n{PLAIN}"));
}

#[test]
fn an_install_by_hand_is_undone_too() {
    let ours = "gamedll_linux \"dlls/racc.so\"\n";
    let commented = PLAIN.replace("gamedll_linux", "// gamedll_linux") + ours;
    for list in [
        commented,
        [PLAIN, ours].concat(),
        PLAIN.replace("hl.so", "racc.so"),
    ] {
        let server = ServerFolder::plain();
        let before = server.files();
        server.write(LIBLIST, list);
        server.write("valve/dlls/racc.so", &*RACC);
        server.run("uninstall", 0);
        assert!(server.files() == before, "{}", server.text(LIBLIST));
    }
    let server = ServerFolder::empty();
    server.write(LIBLIST, ours);
    server.refuses("uninstall", &[LIBLIST, "no backup"]);
}

#[test]
fn xash_is_followed_to_whichever_list_it_reads() {
    const INFO: &str = "valve/gameinfo.txt";
    let server = ServerFolder::plain();
    fs::rename(server.path("hlds_linux"), server.path("xash3d")).unwrap();
    server.write(INFO, PLAIN);
    assert_eq!(
        server.round_trip("", INFO),
        PLAIN.replace("hl.so", "racc.so").as_bytes()
    );

    // From a newer liblist.gam, Xash writes gameinfo.txt again.
    let info = fs::File::open(server.path(INFO)).unwrap();
    info.set_modified(std::time::UNIX_EPOCH).unwrap();
    let before = server.files();
    server.run("install", 0);
    assert_eq!(server.text(INFO), PLAIN);
    server.write(INFO, server.text(LIBLIST));
    server.run("doctor", 0);
    server.run("uninstall", 0);
    assert!(server.files() == before);
}

#[test]
fn metamod_is_followed_to_its_list_of_plugins() {
    let server = ServerFolder::with_metamod();
    server.write("valve/addons/metamod/config.ini", "plugins_file mine.ini\n");
    server.write("valve/mine.ini", "");
    server.round_trip("", "valve/mine.ini");

    let server = ServerFolder::plain();
    server.write(
        LIBLIST,
        "gamedll_linux \"addons/metamod-r/bin/metamod_i386.so\"",
    );
    server.write("valve/addons/metamod-r/plugins.ini", "");
    server.round_trip("", "valve/addons/metamod-r/plugins.ini");
}

//! A wrong install gets a message that says what to change.

use std::fs;

use racc_ffi::{
    META_FUNCTIONS, META_INTERFACE_VERSION, Meta_AttachFn, Meta_InitFn, Meta_QueryFn, PT_STARTUP,
    gamedll_funcs_t, meta_globals_t, mutil_funcs_t,
};
use racc_harness::{Mode, Server};

use crate::support::{
    ByHand, add, alone, assert_plays, assert_says, bytes, old_game, setup, write,
};

fn remove_usual_game(server: &Server) {
    for name in ["dlls/hl.so", "dlls/hl_amd64.so"] {
        fs::remove_file(server.game_dir().join(name)).unwrap();
    }
}

/// What the proxy says when it has no game but a file that `make` provides.
fn refusal(name: &str, make: impl FnOnce(&Server)) -> String {
    let server = setup(Mode::GameAlone).start().unwrap();
    make(&server);
    remove_usual_game(&server);
    write(
        &server,
        "addons/racc/racc.cfg",
        format!("set gamedll dlls/{name}"),
    );
    let table = || {
        server.engine(|table| {
            // SAFETY: every engine has this slot.
            unsafe { (*table).pfnEmitSound }.map(|function| function as usize)
        })
    };
    let before = table();
    assert!(ByHand::copy(&server).start_as_game().is_none());
    assert_eq!(table(), before, "a hook is left in the engine");
    assert_says(
        &server.command("racc_version; racc"),
        "Unknown command: racc_version\nUnknown command: racc\n",
    );
    let console = server.console();
    assert_says(&console, &format!("dlls/{name} as the game library"));
    assert_says(&console, "set gamedll dlls/FILE");
    console
}

#[test]
fn a_wrong_game_file_is_named_with_the_cause() {
    let game = bytes(racc_libraries::game());
    let mut foreign = game.clone();
    // `e_machine`: i386 is 3, and amd64 is 62.
    let (machine, system) = if game[18] == 3 {
        (62, "64-bit Linux")
    } else {
        (3, "32-bit Linux")
    };
    foreign[18] = machine;
    for (content, cause) in [
        (&b""[..], "it is not a library"),
        (b"version https://git-lfs", "it is not a library"),
        (&game[..20_000], "it is cut short"),
        (b"MZ and no more", "it is cut short"),
        (b"\xce\xfa\xed\xfe", "it is for macOS"),
        (
            &foreign,
            &format!("it is for {system}, and this server is for"),
        ),
        (&bytes(racc_libraries::plugin()), "it is RACC itself"),
    ] {
        assert_says(
            &refusal("wrong.so", |server| {
                drop(write(server, "dlls/wrong.so", content))
            }),
            cause,
        );
    }
    assert_says(&refusal("absent.so", |_| {}), "No such file");
    assert_says(&refusal("racc_copy.so", |_| {}), "it is RACC itself");
    for (definition, cause) in [
        (
            "-DNEEDS_MORE",
            "undefined symbol: from_a_missing_library. It was built against",
        ),
        ("-DPLUGIN", "it is a Metamod plugin"),
        ("-DGetEntityAPI=other", "does not export GetEntityAPI"),
    ] {
        assert_says(
            &refusal("old.so", |server| drop(old_game(server, &[definition]))),
            cause,
        );
    }
}

#[test]
fn with_no_game_at_all_it_says_where_it_looked() {
    let server = setup(Mode::GameAlone).start().unwrap();
    remove_usual_game(&server);
    write(
        &server,
        "liblist.gam",
        "gamedll \"dlls\\ag.dll\"\r\ngamedll_linux \"dlls/racc.so\"\r\n",
    );
    assert!(ByHand::copy(&server).start_as_game().is_none());
    assert_says(&server.console(), "looked for dlls/ag");
}

fn game_file(setup: racc_harness::Setup) -> String {
    let game = bytes(racc_libraries::game());
    let server = setup
        .file("dlls/a.so", game.clone())
        .file("dlls/b.so", game)
        .start()
        .unwrap();
    assert_plays(&server, add(&server, "One"));
    let console = server.console();
    let line = console
        .lines()
        .find(|line| line.contains("the game is"))
        .unwrap();
    line.rsplit('/').next().unwrap().into()
}

#[test]
fn the_game_is_the_mods_usual_one_unless_the_settings_name_another() {
    assert!(game_file(setup(Mode::Proxy).game_name("gearbox")).starts_with("opfor"));
    let listed = || setup(Mode::Proxy).file("liblist.gam", "// gamedll_linux \"dlls/a.so\"");
    assert_eq!(game_file(listed()), "a.so");
    assert_eq!(
        game_file(listed().file("addons/racc/racc.cfg", "set gamedll dlls\\b.so")),
        "b.so"
    );
}

#[test]
fn after_a_wrong_setting_the_server_runs_the_usual_game() {
    let setup = setup(Mode::Proxy).file("addons/racc/racc.cfg", "set gamedll dlls/racc.so");
    assert!(game_file(setup).starts_with("hl"));
}

#[test]
fn the_environment_beats_the_settings() {
    if alone(&[("RACC_GAMEDLL", "dlls/a.so")]) {
        let setup = setup(Mode::Proxy).file("addons/racc/racc.cfg", "set gamedll dlls/b.so");
        assert_eq!(game_file(setup), "a.so");
    }
}

/// Loads a library as Metamod would. False if it refuses.
fn attaches(server: &Server, mut plugin: ByHand) -> bool {
    let (mut getters, mut globals) = (META_FUNCTIONS::ZERO, meta_globals_t::ZERO);
    let (mut info, mut tables) = (std::ptr::null(), gamedll_funcs_t::ZERO);
    // SAFETY: the exports have these types, and a plugin that refuses keeps none of the pointers.
    server.engine(|_| unsafe {
        plugin.export::<Meta_InitFn>(c"Meta_Init")();
        plugin.give_engine();
        let query: Meta_QueryFn = plugin.export(c"Meta_Query");
        let attach: Meta_AttachFn = plugin.export(c"Meta_Attach");
        query(
            META_INTERFACE_VERSION.as_ptr(),
            &mut info,
            &mutil_funcs_t::ZERO,
        ) == 1
            && attach(PT_STARTUP, &mut getters, &mut globals, &mut tables) == 1
    })
}

#[test]
fn listed_as_proxy_and_as_plugin_it_stays_the_proxy() {
    for same_file in [true, false] {
        let server = setup(Mode::Proxy).start().unwrap();
        let plugin = match same_file {
            true => ByHand::open(&server, &server.game_dir().join("dlls/racc.so")),
            false => ByHand::copy(&server),
        };
        assert!(!attaches(&server, plugin));
        assert_says(&server.console(), "loaded twice");
        assert_says(&server.console(), "plugins.ini");
        assert_plays(&server, add(&server, "One"));
    }
}

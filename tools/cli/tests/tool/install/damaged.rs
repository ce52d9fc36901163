//! A server whose lists, or whose record of the install, are damaged.

use rand::seq::IndexedRandom;

use super::support::*;
use crate::damage::edited;
use crate::fuzz::fuzz;

const RECORD: &str = "valve/addons/racc/install.json";
const LISTS: [(&str, &str); 5] = [
    (LIBLIST, WITH_METAMOD),
    (PLUGINS, "; Mine\nlinux addons/other/other.so\n"),
    (
        "valve/addons/metamod/config.ini",
        "gamedll dlls/hl.so\nplugins_file addons/metamod/plugins.ini\n",
    ),
    (
        "valve/addons/amxmodx/configs/core.ini",
        "amxx_modulesdir addons/amxmodx/modules\namxx_modules addons/amxmodx/configs/modules.ini\n",
    ),
    ("valve/addons/amxmodx/configs/modules.ini", "fun\n;racc\n"),
];

/// Whether it succeeds. It may fail, but not by a panic or a signal.
fn succeeds(server: &ServerFolder, command: &str) -> bool {
    let output = server.try_in("", command);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    output.status.success()
}

#[test]
fn an_install_changes_nothing_or_is_undone_whole() {
    fuzz(|random, tally| {
        for _ in 0..30 {
            let server = ServerFolder::with_metamod();
            (LISTS.iter()).for_each(|(path, text)| server.write(path, text));
            let (path, text) = LISTS.choose(random).unwrap();
            let damaged = edited(text, random);
            server.write(path, &damaged);
            let before = server.files();
            succeeds(&server, "doctor");
            if tally.note(succeeds(&server, "install")) {
                succeeds(&server, "doctor");
                server.run("uninstall", 0);
            }
            let shown = String::from_utf8_lossy(&damaged);
            assert!(server.files() == before, "{path}: {shown:?}");
        }
    });
}

#[test]
fn whatever_the_record_says_an_uninstall_removes_nothing_of_the_servers() {
    fuzz(|random, tally| {
        for _ in 0..30 {
            let server = ServerFolder::with_metamod();
            let before = server.files();
            let server = server.installed();
            let damaged = edited(&server.text(RECORD), random);
            server.write(RECORD, &damaged);
            tally.note(succeeds(&server, "uninstall"));
            let (after, shown) = (server.files(), String::from_utf8_lossy(&damaged));
            assert!(before.keys().all(|it| after.contains_key(it)), "{shown}");
        }
    });
}

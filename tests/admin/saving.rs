//! `racc save`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use racc_harness::Server;

use crate::support::{MAP, assert_says, setup, started};

fn path(server: &Server) -> PathBuf {
    server.game_dir().join("addons/racc/racc.cfg")
}

/// The file after these commands and a save.
fn saved(file: impl AsRef<[u8]>, commands: &str) -> Vec<u8> {
    let server = started(setup("").file("addons/racc/racc.cfg", file.as_ref()));
    server.command(commands);
    assert_says(&server.command("racc save"), "saved ");
    fs::read(path(&server)).unwrap()
}

#[test]
fn it_changes_the_command_that_counts_and_no_other_byte() {
    let before = b"\xef\xbb\xbfset quota 1 // f\xfcr alle\r\n# set quota 9\r\n\r\nracc skill easy ; MAX_BOTS 0  # last\r\nbad line\r\nadd name=Ada";
    let after = b"\xef\xbb\xbfset quota 1 // f\xfcr alle\r\n# set quota 9\r\n\r\nskill easy-hard ; set quota 2  # last\r\nbad line\r\nadd name=Ada\r\nset prefix \"a; //\"\r\n";
    let commands = "racc set quota 2; racc_skill easy-hard; racc set prefix \"a; //\"";
    assert_eq!(
        saved(before, commands).escape_ascii().to_string(),
        after.escape_ascii().to_string()
    );
    assert_eq!(
        saved("kickall\n", "racc quota 1"),
        b"kickall\nset quota 1\n"
    );
    let utf16 = "\u{feff}// Ёж\r\nquota 0\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(
        saved(Vec::from_iter(utf16), "racc quota 1"),
        "// Ёж\r\nset quota 1\r\n".as_bytes()
    );
}

#[test]
fn what_is_saved_is_read_back_and_a_maps_own_settings_stay_its_own() {
    let server = started(setup("").file(format!("addons/racc/maps/{MAP}.cfg"), "set hold_fire on"));
    fs::remove_file(path(&server)).unwrap();
    assert_says(&server.command("racc save"), "no setting has been typed");
    server.command("racc quota 2; racc weapons shotgun,crowbar; racc add");
    assert_says(&server.command("racc save"), "added by hand are not saved");
    let first = fs::read_to_string(path(&server)).unwrap();
    assert_eq!(first, "set quota 2\nset weapons shotgun,crowbar\n");
    server.command("racc save; racc reset all");
    assert_eq!(fs::read_to_string(path(&server)).unwrap(), first);
    assert_says(
        &server.command("racc get weapons"),
        "crowbar,shotgun, from racc.cfg, line 2",
    );
    server.command("racc reload");
    assert_says(
        &server.command("racc get quota"),
        "quota is 2, from racc.cfg, line 1",
    );
}

#[test]
fn a_link_stays_a_link_a_private_file_stays_private_and_a_bad_one_is_left_alone() {
    let server = started(setup("quota 0"));
    let (link, target) = (path(&server), server.game_dir().join("shared.cfg"));
    fs::rename(&link, &target).unwrap();
    symlink(&target, &link).unwrap();
    fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    server.command("racc quota 1; racc save");
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"set quota 1");
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );

    fs::write(&target, b"q\0u\0o\0t\0a\0").unwrap();
    assert_says(
        &server.command("racc save"),
        "racc.cfg: it is not UTF-8 text",
    );
    assert_eq!(fs::read(&target).unwrap(), b"q\0u\0o\0t\0a\0");
}

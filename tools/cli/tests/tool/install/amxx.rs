//! The module for AMX Mod X.

use std::fs;

use super::support::*;

const MODULE: &str = "valve/addons/amxmodx/modules/racc_amxx_i386.so";
const INCLUDE: &str = "valve/addons/amxmodx/scripting/include/racc.inc";

fn with_amxx(modules: &str) -> ServerFolder {
    let server = ServerFolder::with_metamod();
    server.write(&format!("valve/{modules}/fun_amxx_i386.so"), "");
    server.write("valve/addons/amxmodx/scripting/include/fun.inc", "");
    let packed = server.archive.path().join("amxmodx");
    fs::create_dir(&packed).unwrap();
    fs::write(
        packed.join("racc_amxx_i386.so"),
        library(&["AMXX_Attach"], "noexecstack"),
    )
    .unwrap();
    fs::write(packed.join("racc.inc"), "native racc_is_bot(id);").unwrap();
    server
}

#[test]
fn it_comes_and_goes_with_racc_where_there_is_an_amx_mod_x() {
    let server = with_amxx("addons/amxmodx/modules");
    server.round_trip("", PLUGINS);
    assert_says(&server.run("install", 0), &["racc_amxx_i386.so: copy it"]);
    assert_eq!(server.text(INCLUDE), "native racc_is_bot(id);");
    assert_says(
        &server.run("doctor", 0),
        &["ok: AMX Mod X has RACC's module"],
    );

    let moved = with_amxx("amx/mods");
    moved.write(
        "valve/addons/amxmodx/configs/core.ini",
        "; amxx_modulesdir old\r\namxx_modulesdir\tamx/mods\r\n",
    );
    assert!(
        moved
            .installed()
            .path("valve/amx/mods/racc_amxx_i386.so")
            .is_file()
    );

    let without = with_amxx("elsewhere");
    fs::remove_dir_all(without.path("valve/addons/amxmodx")).unwrap();
    assert!(!without.installed().path("valve/addons/amxmodx").exists());
}

#[test]
fn the_doctor_finds_one_that_is_missing_foreign_or_of_another_version() {
    let server = with_amxx("addons/amxmodx/modules").installed();
    let good = server.read(MODULE);
    server.write(MODULE, [&good[..], b"older"].concat());
    assert_says(
        &server.run("doctor", 0),
        &["warning", "not the same version"],
    );
    server.write(MODULE, for_processor(&good, AMD64));
    assert_says(
        &server.run("doctor", 1),
        &["racc_amxx_i386.so: it is for 64-bit Linux"],
    );
    server.remove(MODULE);
    assert_says(
        &server.run("doctor", 0),
        &["warning", "plugins cannot reach RACC"],
    );
    server.write(
        "valve/addons/amxmodx/configs/modules.ini",
        ";racc\r\nfun\r\n racc\r\n",
    );
    assert_says(
        &server.run("doctor", 1),
        &["modules.ini:3 lists RACC's module"],
    );
    server.run("install", 0);
    assert_eq!(server.read(MODULE), good);
}

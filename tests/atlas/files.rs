//! The atlas's file on a server: shared, damaged, unwritable, and for a map that has changed.

use std::fs;
use std::path::Path;

use glam::Vec3;
use racc_atlas::{Atlas, Cell, PlayRecord, Traffic, Visit};
use racc_libraries::scene;

use crate::support::*;

fn deaths(path: &Path) -> usize {
    Atlas::read(path).unwrap().total().kills.len()
}

fn files_beside(path: &Path, ending: &str) -> Vec<std::path::PathBuf> {
    let all = fs::read_dir(path.parent().unwrap())
        .unwrap()
        .map(|it| it.unwrap().path());
    all.filter(|file| file != path && file.to_str().unwrap().ends_with(ending))
        .collect()
}

fn with_file(content: &[u8]) -> AtlasRoom {
    let path = "addons/racc/data/atlas/rooms_walk.atlas";
    let room = AtlasRoom::of(scene("flat").setup(|setup| setup.file(path, content)));
    room.die_at("start");
    assert_eq!(room.kills("start").deaths, 1);
    room.reload();
    room
}

#[test]
fn it_is_saved_during_a_long_map_and_nothing_is_counted_twice() {
    let room = AtlasRoom::of(scene("flat").setup(|setup| setup.frame_msec(100.0)));
    room.die_at("start");
    room.run(58.0);
    // A new mesh waits for the worker, and so for the save.
    room.set_cvar("sv_gravity", 400);
    room.run(2.0);
    assert_eq!(
        (deaths(&room.atlas_path()), room.kills("start").deaths),
        (1, 1)
    );
    room.die_at("start");
    let room = AtlasRoom::around(room.scene.restart());
    assert_eq!(
        (deaths(&room.atlas_path()), room.kills("start").deaths),
        (2, 2)
    );
}

#[test]
fn servers_that_share_a_folder_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let room = AtlasRoom::of(scene("flat").set("data", folder.path().display()));
                for _ in 0..4 {
                    room.die_at("start");
                    room.reload();
                }
            });
        }
    });
    assert_eq!(
        deaths(&racc_atlas::path_in(folder.path(), "rooms_walk")),
        12
    );
}

#[test]
fn while_another_program_holds_the_lock_the_news_waits_beside_the_file() {
    let room = room("flat");
    let held = racc_atlas::lock(&room.atlas_path()).unwrap();
    room.die_at("start");
    room.reload();
    assert_eq!(deaths(&files_beside(&room.atlas_path(), ".atlas")[0]), 1);
    assert_eq!(room.kills("start").deaths, 1);
    drop(held);
    room.die_at("start");
    room.reload();
    assert_eq!(deaths(&room.atlas_path()), 2);
    assert!(files_beside(&room.atlas_path(), ".atlas").is_empty());
}

#[test]
fn the_wrong_places_in_version_1_feed_no_answer_and_its_kills_stay() {
    let with = |weapon| racc_atlas::Kill {
        weapon: racc_atlas::name(weapon),
        ..kill(Vec3::ONE, Vec3::ZERO)
    };
    let record = PlayRecord {
        kills: ["crossbow", "gauss", "egon", "bolt", "357"]
            .map(with)
            .into(),
        ..PlayRecord::default()
    };
    let visit = Visit {
        began: 1,
        record,
        ..Visit::default()
    };
    let current = Atlas::new("rooms_walk", vec![visit]).to_bytes();
    let checksum = racc_base::digest(0, &current[20..]).to_le_bytes();
    let former = [b"RACCATLS\x01\0\0\0", &checksum[..], &current[20..]].concat();
    let known = |atlas: Atlas| {
        let kills = &atlas.visits().last().unwrap().record.kills;
        Vec::from_iter(kills.iter().map(|kill| kill.line_of_fire().is_some()))
    };
    assert_eq!(known(Atlas::from_bytes(&current).unwrap()), [true; 5]);
    let saved_again = Atlas::read(&with_file(&former).atlas_path());
    for atlas in [Atlas::from_bytes(&former).unwrap(), saved_again.unwrap()] {
        assert_eq!(known(atlas), [false, false, false, true, true]);
    }
}

#[test]
fn a_damaged_file_is_set_aside_and_a_new_one_begun() {
    let damaged = &Atlas::new("rooms_walk", vec![]).to_bytes()[..22];
    let room = with_file(damaged);
    assert_says(&room.console(), "rooms_walk.atlas is damaged");
    assert_eq!(deaths(&room.atlas_path()), 1);
    assert_eq!(
        fs::read(&files_beside(&room.atlas_path(), ".damaged")[0]).unwrap(),
        damaged
    );
}

#[test]
fn a_file_of_a_later_version_or_of_another_map_is_left_alone() {
    let mut later = Atlas::new("rooms_walk", vec![]).to_bytes();
    later[8] = 3;
    let checksum = racc_base::digest(3, &later[20..]);
    later[12..20].copy_from_slice(&checksum.to_le_bytes());
    for (content, cause) in [
        (later, "version 3"),
        (
            Atlas::new("elsewhere", vec![]).to_bytes(),
            "for the map \"elsewhere\"",
        ),
    ] {
        let room = with_file(&content);
        assert_says(&room.console(), cause);
        assert_eq!(fs::read(room.atlas_path()).unwrap(), content);
    }
}

/// Permissions do not bind root, so a file stands where the folder should be.
#[test]
fn a_folder_that_cannot_be_written_is_reported_and_survived() {
    let room = AtlasRoom::of(scene("flat").setup(|setup| setup.file("addons/racc/data/atlas", "")));
    room.die_at("start");
    assert_eq!(room.kills("start").deaths, 1);
    room.reload();
    assert_says(&room.console(), "rooms_walk.atlas cannot be written");
    assert!(room.way(0).is_ok());
}

#[test]
fn the_data_of_other_builds_is_kept_and_counts_where_it_still_fits() {
    let room = room("flat");
    let here = room.feet("start");
    let visit = |id, traffic: Vec3| Visit {
        began: 1,
        id,
        build: id,
        record: PlayRecord {
            ground: [(
                Cell::of(traffic),
                Traffic {
                    tenths: 99,
                    ..Traffic::default()
                },
            )]
            .into(),
            kills: vec![kill(here, here); id as usize],
            ..PlayRecord::default()
        },
    };
    let old = Atlas::new(
        "rooms_walk",
        vec![visit(2, here), visit(10, here + Vec3::Z * 3000.0)],
    );
    old.write(&room.atlas_path()).unwrap();
    room.reload();
    room.die_at("start");
    room.reload();
    assert_eq!(room.kills("start").deaths, 2 + 1);
    assert_eq!(
        Atlas::read(&room.atlas_path()).unwrap().visits()[1..],
        *old.visits()
    );
}

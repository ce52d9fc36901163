//! What is past a limit is refused by that limit, in little memory. What is at it works.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::thread;

use glam::Vec3;
use racc_admin::{Admin, review};
use racc_atlas::Atlas;
use racc_base::limits::InputLimit;
use racc_games::Physics;
use racc_map::{Hull, Map, Surfaces};
use racc_nav::Hints;
use racc_nav::mesh::Mesh;

use crate::bsp::{EMPTY, SOLID, Trees, WIDEST, furniture, terraces};
use crate::damage::sealed;
use crate::fuzz::STACK;
use crate::{assert_no_fault, assert_says, build, heap, setup, write};

const SPAWN: &str = "{ \"classname\" \"info_player_deathmatch\" origin \"32 32 240\" }";
const HALL: [[i32; 3]; 2] = [[0; 3], [4096; 3]];

#[track_caller]
fn assert_refused<T, E: Display>(cause: &str, megabytes: f64, work: impl FnOnce() -> Result<T, E>) {
    let (outcome, taken) = heap::peak(work);
    assert_says(&outcome.err().expect("it is refused").to_string(), cause);
    assert!(taken < megabytes, "{cause}: it took {taken:.1} MB");
}

/// It takes no room on the disk.
fn hollow(path: &Path, bytes: usize) {
    write(path, b"");
    File::create(path).unwrap().set_len(bytes as u64).unwrap();
}

#[test]
fn a_file_past_its_limit_and_a_pipe_are_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("racc.cfg");
    let settings = || review(folder.path()).faults.pop().map_or(Ok(()), Err);
    hollow(&path, (256 << 10) + 1);
    assert_refused("racc.cfg: it is over 256 KB", 1.0, settings);
    hollow(&path, (32 << 20) + 1);
    assert_refused("over 32 MB, the limit for an atlas", 0.1, || {
        Atlas::read(&path)
    });
    hollow(&path, (64 << 20) + 1);
    assert_refused("over 64 MB, the limit for a map", 0.1, || Map::read(&path));
    let comment = vec![b'#'; (1 << 20) + 1];
    assert_refused("over 1 MB, the limit for hints", 0.1, || {
        Hints::parse(&comment)
    });
    assert!(Hints::parse(&comment[1..]).is_ok());
    hollow(&path, 4 << 20);
    assert_eq!(InputLimit::MEMORY.read(&path).unwrap().len(), 4 << 20);

    std::fs::remove_file(&path).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    assert_refused("not an ordinary file", 1.0, settings);
    assert_refused("not an ordinary file", 0.1, || Map::read(&path));
    assert_refused("not an ordinary file", 0.1, || Atlas::read(&path));
}

#[test]
fn a_server_plays_on_beside_files_that_are_too_large() {
    let server = setup("rooms_senses").start().unwrap();
    server.run(0.1);
    // By then the first map's files are saved, and the second has nothing to save.
    server.command("changelevel rooms_senses");
    let files = [
        ("maps/rooms_senses.bsp", "a map"),
        ("maps/rooms_senses.hints.toml", "hints"),
        ("addons/racc/names.txt", "a file of settings"),
        ("addons/racc/data/atlas/rooms_senses.atlas", "an atlas"),
        ("addons/racc/data/cache/rooms_senses.mesh", "a cached mesh"),
        (
            "addons/racc/data/memory/rooms_senses/bandit.racc",
            "a bot's memory",
        ),
    ];
    let size = (64 << 20) + 1;
    for part in [&files[1..], &files[..1]] {
        for (name, _) in part {
            hollow(&server.game_dir().join(name), size);
        }
        server.command("changelevel rooms_senses; racc add name=bandit");
        server.run(3.0);
        server.command("changelevel rooms_senses");
        assert!(server.run_until(3.0, || server.player("bandit").is_some()));
        let console = assert_no_fault(&server);
        for (name, kind) in part {
            assert_says(&console, &format!("the limit for {kind}"));
            assert_eq!(
                server.game_dir().join(name).metadata().unwrap().len(),
                size as u64
            );
        }
    }
}

#[test]
fn a_command_past_its_limit_is_refused_and_the_next_is_obeyed() {
    let mut admin = Admin::default();
    let file = format!("set admins {}\nset quota 3", "x".repeat(8192));
    let [(1, refusal)] = &admin.configure(file.as_bytes())[..] else {
        panic!("the first line alone is bad");
    };
    assert_says(&refusal.0, "longer than 8192 bytes");
    assert_eq!((admin.settings.admins.len(), admin.settings.quota), (0, 3));
}

#[test]
fn floods_of_entities_and_keys_are_refused() {
    let full = format!("{{{}}}", "a b ".repeat(512));
    for (text, cause) in [
        ("{}".repeat(1 << 20), "over 16384 entities"),
        ("a b ".repeat(1 << 20), "over 512 keys in one entity"),
        (full.repeat(2000), "over 262144 keys in its entities"),
    ] {
        let file = terraces(2, &text).file();
        assert_refused(cause, 32.0, || Map::parse(&file));
    }
    let map = Map::parse(&terraces(2, &"{}".repeat(16_384)).file()).unwrap();
    assert_refused("over 16384 entities", 1.0, || {
        map.with_entities(vec![Vec::new(); 16_385])
    });
}

#[test]
fn cycles_wild_indices_and_trees_that_double_at_each_node_are_refused() {
    type Tree = fn(&mut Trees, [i32; 3]) -> i32;
    let cases: [(Tree, &str); 5] = [
        (|trees, _| trees.node(2, 0, [0, SOLID]), "form a cycle"),
        (
            |trees, _| trees.node(2, 0, [30_000, SOLID]),
            "node 30000, which it does not have",
        ),
        (
            |trees, _| trees.node(2, 0, [-9, SOLID]),
            "leaf 8, which it does not have",
        ),
        (
            |trees, _| (0..1025).fold(EMPTY, |it, x| trees.node(0, x, [it, SOLID])),
            "1,024 deep",
        ),
        (
            |trees, _| (0..80).fold(EMPTY, |it, x| trees.node(x as usize % 3, x, [it, it])),
            "shares its branches",
        ),
    ];
    for (tree, cause) in cases {
        let mut trees = Trees::default();
        trees.model(HALL, tree);
        let file = trees.finish(SPAWN).file();
        assert_refused(cause, 1.0, || Map::parse(&file));
        assert_refused(cause, 1.0, || Surfaces::parse(&file));
    }
}

#[test]
fn the_deepest_trees_fit_on_a_small_stack() {
    // Each node cuts a sliver off the far end of what is left, so every walk recurses at each.
    fn slivers(trees: &mut Trees, axis: usize, count: i32, contents: i32) -> i32 {
        (1..=count).fold(contents, |rest, at| {
            trees.node(axis, 2 * at, [contents, rest])
        })
    }
    let mut trees = Trees::default();
    trees.model(HALL, |trees, half| {
        // The second search begins at the bottom of the first.
        let corner = trees.node(0, 1, [EMPTY, SOLID]);
        let above = (1..1020).fold(corner, |rest, at| trees.node(0, 2 * at, [EMPTY, rest]));
        let below = slivers(trees, 1, 1023, SOLID);
        trees.node(2, half[2], [above, below])
    });
    trees.model(HALL, |trees, _| slivers(trees, 2, 1024, EMPTY));
    let file = trees.finish(SPAWN).file();
    let work = move || {
        let map = Map::parse(&file).unwrap();
        let (from, to) = (Vec3::splat(1.5), Vec3::splat(4000.0));
        for model in &map.models {
            assert!(map.hulls.trace(model.root(Hull::Point), from, to).is_none());
        }
        let floor: f32 = build(&map).unwrap().areas.iter().map(|it| it.size()).sum();
        assert!(floor > 4096.0 * 4096.0);
    };
    let worker = thread::Builder::new().stack_size(STACK);
    worker.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_small_file_that_would_make_a_huge_mesh_is_refused() {
    let world = [[-131_072; 3], [131_072; 3]];
    let mut plain = Trees::default();
    plain.model(world, |trees, _| trees.node(2, 0, [EMPTY, SOLID]));
    let copy = |index| {
        format!(
            "{{ classname func_wall model *1 origin \"0 0 {}\" }}",
            512 * index
        )
    };
    let mut copies = Trees::default();
    copies.block([[0; 3], [64; 3]]);
    copies.block([[-8000, -8000, 0], [8000, 8000, 8]]);
    for bsp in [
        plain.finish(SPAWN),
        copies.finish(&(0..8192).map(copy).collect::<String>()),
    ] {
        let map = Map::parse(&bsp.file()).unwrap();
        assert_refused("over 100000 areas", 64.0, || build(&map));
    }
}

#[test]
fn the_largest_map_of_the_format_opens_and_its_build_can_be_called_off() {
    let map = Map::parse(&terraces(WIDEST, &furniture(WIDEST, 8192)).file()).unwrap();
    assert_eq!(map.entities.len(), 8192);
    let called_off = || racc_nav::build(&map, Physics::STOCK, &AtomicBool::new(true));
    assert_refused("was left before", 16.0, called_off);
}

#[test]
fn a_map_crowded_with_entities_gets_a_mesh() {
    let mesh = build(&Map::parse(&terraces(24, &furniture(24, 321)).file()).unwrap()).unwrap();
    assert!(mesh.is_consistent());
    assert_eq!(
        (mesh.spawns.len(), mesh.pickups.len(), mesh.movers.len()),
        (20, 80, 60)
    );
    assert!(
        mesh.links
            .iter()
            .any(|link| link.need.as_ref().is_some_and(|it| it.stance.is_some()))
    );
}

#[test]
fn stored_lists_of_tiny_entries_cannot_fill_the_memory() {
    let count = postcard::to_stdvec(&3_000_000_u32).unwrap();
    let zeros = vec![0; 30_000_000];
    let kind = include_bytes!("../samples/atlas-v1.atlas");
    // With no name: a list of empty visits, and one visit with a list of deaths.
    for (before, megabytes) in [(&[0][..], 160.0), (&[0, 1, 0, 0, 0, 0, 0, 0], 40.0)] {
        let file = sealed(kind, &[before, &count, &zeros].concat());
        assert_refused("is damaged", megabytes, || Atlas::from_bytes(&file));
    }
    let areas = [&[0; 13][..], &count, &zeros].concat();
    assert_refused("Serde", 32.0, || postcard::from_bytes::<Mesh>(&areas));
}

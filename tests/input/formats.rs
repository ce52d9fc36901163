//! The kinds of map file: those that load, and those that are refused by name.

use glam::Vec3;
use racc::map::{Map, Optics};
use racc_harness::test_data;

use crate::bsp::{Bsp, CLIPNODES, ENTITIES, LIGHTING, MODELS, PLANES};
use crate::{assert_no_fault, assert_says, build, map_file, setup};

const MAP: &str = "rooms_doors";

/// The stored form of the mesh, and the light over each of its areas.
fn outcome(bsp: &Bsp) -> (Vec<u8>, Vec<Option<f32>>) {
    let file = bsp.file();
    let (mesh, optics) = (
        build(&Map::parse(&file).unwrap()).unwrap(),
        Optics::parse(&file).unwrap(),
    );
    let lights = mesh
        .areas
        .iter()
        .map(|it| optics.light(it.centre + Vec3::Z * 20.0));
    (postcard::to_stdvec(&mesh).unwrap(), lights.collect())
}

fn extended(bsp: &Bsp) -> Bsp {
    let extension = [&b"XASH\x04\0\0\0"[..], &[0; 12 * 8]].concat();
    Bsp {
        extension,
        ..bsp.clone()
    }
}

/// With children of 32 bits, and its clipnodes after so many that are not used.
fn widened(bsp: &Bsp, unused: i32) -> Bsp {
    let moved = |child: i32| if child < 0 { child } else { child + unused };
    let nodes = bsp.lumps[CLIPNODES]
        .as_chunks()
        .0
        .iter()
        .map(|&[a, b, c, d, e, f, g, h]| {
            let [front, back] = [[e, f], [g, h]].map(|it| moved(i16::from_le_bytes(it).into()));
            [i32::from_le_bytes([a, b, c, d]), front, back]
        });
    let all = (0..unused).map(|_| [0, -1, -1]).chain(nodes);
    let mut wide = extended(bsp);
    wide.lumps[CLIPNODES] = all.flatten().flat_map(i32::to_le_bytes).collect();
    for model in wide.lumps[MODELS].chunks_mut(64) {
        for head in model[40..52].as_chunks_mut().0 {
            *head = moved(i32::from_le_bytes(*head)).to_le_bytes();
        }
    }
    wide
}

#[test]
fn version_29_blue_shift_and_bsp30ext_give_the_same_mesh_and_light() {
    let plain = Bsp::of(&map_file(MAP));
    let expected = outcome(&plain);
    assert!(expected.1.iter().flatten().count() > expected.1.len() / 2);
    let old = Bsp {
        version: [29, 0, 0, 0],
        ..plain.clone()
    };
    let mut grey = old.clone();
    let colours = plain.lumps[LIGHTING].chunks(3);
    grey.lumps[LIGHTING] = colours.map(|it| *it.iter().max().unwrap()).collect();
    for face in grey.lumps[7].chunks_mut(20) {
        let offset = i32::from_le_bytes(*face.last_chunk().unwrap());
        face[16..].copy_from_slice(&offset.div_euclid(3).to_le_bytes());
    }
    let mut swapped = plain.clone();
    swapped.lumps.swap(ENTITIES, PLANES);
    for (name, bsp) in [
        ("version 29", old),
        ("version 29 with grey light", grey),
        ("Blue Shift", swapped),
        ("BSP30ext", extended(&plain)),
        ("BSP30ext with wide clipnodes", widened(&plain, 70_000)),
    ] {
        assert!(outcome(&bsp) == expected, "{name}");
    }
}

#[test]
fn on_a_map_of_quakes_with_no_ducked_hull_bots_find_their_way() {
    let Some(data) = test_data() else { return };
    let path = data.join("maps/other/dm4.bsp");
    let spawns = build(&Map::read(&path).unwrap()).unwrap().spawns;
    let server = setup(MAP).map(path).command("racc add name=Ada");
    let server = server.start().unwrap();
    server.run(2.0);
    let bot = server.player("Ada").unwrap();
    let reached = spawns.iter().filter(|spawn| {
        let Vec3 { x, y, z } = spawn.origin;
        server.command(&format!("racc goto Ada {x} {y} {z}"));
        server.run_until(40.0, || server.origin(bot).distance(spawn.origin) < 48.0)
    });
    assert_eq!(reached.count(), 12, "{}", server.console());
}

#[test]
fn other_formats_are_refused_by_name_and_bots_play_on_instinct() {
    for (version, name) in [
        (*b"BSP2", "BSP2"),
        (*b"2PSB", "2PSB"),
        ([31, 0, 0, 0], "BSP31"),
    ] {
        let file = Bsp {
            version,
            ..Bsp::of(&map_file("racc_arena"))
        }
        .file();
        let server = setup("racc_arena").file("maps/racc_arena.bsp", file);
        let server = server.command("racc add name=Ada").start().unwrap();
        assert!(server.run_until(2.0, || server.player("Ada").is_some()));
        let bot = server.player("Ada").unwrap();
        server.run(1.0);
        let start = server.origin(bot);
        assert!(server.run_until(20.0, || server.origin(bot).distance(start) > 400.0));
        let cause = format!("maps/racc_arena.bsp is in the {name} format");
        assert_says(&assert_no_fault(&server), &cause);
        assert_says(&server.command("racc status"), "bots move by sight alone");
    }
}

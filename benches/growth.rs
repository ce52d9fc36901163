//! How time and memory grow with the input, up to the limits. docs/figures.md has its results.

#[expect(dead_code, reason = "only the tests take maps apart")]
#[path = "../tests/input/bsp.rs"]
mod bsp;
#[path = "../tests/input/heap.rs"]
mod heap;

use std::fs;
use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::Vec3;
use racc_admin::review;
use racc_atlas::{
    AreaTable, Atlas, Cell, DeathCause, Kill, Outcomes, PlayRecord, Point, Queries, Visit,
};
use racc_base::digest;
use racc_games::{Physics, WavSample};
use racc_harness::{Mode, our_map};
use racc_map::{Map, Surfaces};
use racc_nav::build;
use racc_nav::geography::Geography;
use racc_nav::mesh::{AreaId, Mesh};

use bsp::{LIGHTING, WIDEST, furniture, terraces};

/// Of all threads. Unlike the clock, it leaves out what else the machine is doing.
fn processor_seconds() -> f64 {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// The least time of three runs, or of one that is long, and the memory. `work` may add a remark.
fn measure(what: &str, mut work: impl FnMut() -> String) {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    if filter.is_some_and(|words| !what.contains(&words)) {
        return;
    }
    let mut least = f64::INFINITY;
    for run in 1.. {
        let began = processor_seconds();
        let (remark, megabytes) = heap::peak(&mut work);
        least = least.min(processor_seconds() - began);
        if run == 3 || least > 2.0 {
            return println!("| {what}{remark} | {least:.3} s | {megabytes:.1} MB |");
        }
    }
}

fn mesh_of(map: &Map) -> Mesh {
    build(map, Physics::STOCK, &AtomicBool::new(false)).expect("the map has a mesh")
}

/// All that a server works out from a map's file.
fn load(file: &[u8]) -> String {
    let map = Map::parse(file).expect("it is a map");
    let surfaces = Surfaces::of(&map, file).ok();
    let mut mesh = mesh_of(&map);
    mesh.geography = Geography::build(&map, &mesh, &AtomicBool::new(false));
    let remark = format!(": {} areas, {} links", mesh.areas.len(), mesh.links.len());
    black_box(AreaTable::new(Arc::new(mesh), &map, surfaces.as_ref()));
    remark
}

fn maps() {
    for (side, entities) in [
        (32, 50),
        (64, 200),
        (WIDEST, 800),
        (WIDEST, 8192),
        (WIDEST, 16_384),
    ] {
        let file = terraces(side, &furniture(side, entities)).file();
        measure(
            &format!("Map of {side} × {side} cells and {entities} entities"),
            || load(&file),
        );
    }
    let mut padded = terraces(32, &furniture(32, 50));
    padded.lumps[LIGHTING] = vec![1; (64 << 20) - padded.file().len()];
    let file = padded.file();
    measure("The first of those, with light that makes it 64 MB", || {
        load(&file)
    });
}

fn sounds() {
    for (count, kilobytes) in [(300, 30), (3000, 30), (1, 32 << 10)] {
        let mut file = Vec::from(b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x22\x56\0\0\x22\x56\0\0\x01\0\x08\0data\xff\xff\xff\xff");
        file.resize(kilobytes << 10, 200);
        let folder = tempfile::tempdir().expect("there is room");
        let path = |index: usize| folder.path().join(format!("{index}.wav"));
        (0..count).for_each(|index| fs::write(path(index), &file).expect("there is room"));
        measure(&format!("Sounds, {count} of {kilobytes} KB"), || {
            for index in 0..count {
                let file = racc_base::limits::InputLimit::SOUND.read(&path(index));
                black_box(WavSample::measure(&file.expect("it is there")).expect("it is a sound"));
            }
            String::new()
        });
    }
}

/// A place on the floor.
fn anywhere(mesh: &Mesh, seed: usize) -> Vec3 {
    let chance = digest(0, &seed.to_le_bytes());
    let area = &mesh.areas[AreaId(chance as u32 % mesh.areas.len() as u32)];
    let corner = area.corners[(chance >> 32) as usize % area.corners.len()];
    area.lift(corner)
        .lerp(area.centre, f32::from((chance >> 48) as u8) / 255.0)
}

fn atlases() {
    let map = Map::read(&our_map("racc_arena")).expect("it is a map");
    let mesh = Arc::new(mesh_of(&map));
    let mut table = Some(AreaTable::new(mesh.clone(), &map, None));
    let visit = |id: u64| {
        let mut record = PlayRecord::default();
        for seed in (id as usize * 1000..).take(500) {
            let (from, to) = (anywhere(&mesh, seed), anywhere(&mesh, seed + 500));
            record
                .moves
                .insert((Cell::of(from), Cell::of(to)), Outcomes::of(true));
            record.kills.push(Kill {
                victim: Point::of(to),
                killer: Some(Point::of(from)),
                cause: DeathCause::Enemy,
                weapon: racc_atlas::name("shotgun"),
                gibbed: false,
                of_monster: false,
            });
        }
        Visit {
            began: id,
            id,
            build: 0,
            record,
        }
    };
    for visits in [40, 400] {
        let file = Atlas::new("arena", (0..visits).map(visit).collect()).to_bytes();
        measure(&format!("Atlas of {visits},000 deaths and moves"), || {
            let record = Atlas::from_bytes(&file)
                .expect("it opens")
                .total_on(&mesh, 0);
            table = table.take().map(|table| Queries::new(table, &record).table);
            String::new()
        });
    }
}

/// From the command that adds a bot until it has played for a second. The plugin's heap is its own.
fn memories() {
    let mesh = mesh_of(&Map::read(&our_map("racc_arena")).expect("it is a map"));
    let setup = racc_libraries::setup(Mode::Proxy).command("racc set wait_for_mesh on");
    let server = setup.start().expect("the server starts");
    server.run(1.0);
    let (folder, mut bots) = (
        server.game_dir().join("addons/racc/data/memory/racc_arena"),
        0,
    );
    fs::create_dir_all(&folder).expect("there is room");
    for count in [2000, 20_000] {
        let points: Vec<Vec3> = (0..count).map(|seed| anywhere(&mesh, seed)).collect();
        let moves: Vec<_> = points.iter().map(|at| (at, at, true, 0_u8)).collect();
        let haunts: Vec<_> = points.iter().map(|at| (at, 1.0_f32)).collect();
        let deaths: Vec<_> = points.iter().map(|at| (at, 1_u8, 0_u8)).collect();
        let notes = (&points, &points, moves, 0_u8, haunts, deaths, &points, 0_u8);
        let content = postcard::to_stdvec(&notes).expect("it is plain data");
        let checksum = digest(0, &content).to_le_bytes();
        let file = [&b"RACCMEMO\x02\0\0\0"[..], &checksum, &content].concat();
        measure(&format!("Memory of {count} notes of each kind"), || {
            bots += 1;
            fs::write(folder.join(format!("number{bots}.racc")), &file).expect("there is room");
            server.command(&format!(
                "racc kick all; racc add name=number{bots} knowledge=newcomer"
            ));
            server.run(1.0);
            assert!(
                !server.take_console().contains(".racc"),
                "the file is refused"
            );
            String::new()
        });
    }
}

fn settings() {
    let home = tempfile::tempdir().expect("there is room");
    for lines in [2000, 20_000] {
        let names: String = (0..lines).map(|number| format!("Bot{number}\n")).collect();
        fs::write(home.path().join("names.txt"), names).expect("there is room");
        fs::write(home.path().join("racc.cfg"), "set qouta 1\n".repeat(lines))
            .expect("there is room");
        measure(
            &format!("Settings of {lines} names and as many bad commands"),
            || {
                assert_eq!(review(home.path()).faults.len(), lines);
                String::new()
            },
        );
    }
}

fn main() {
    println!("| Input | Time | Memory |\n|---|--:|--:|");
    maps();
    sounds();
    atlases();
    memories();
    settings();
}

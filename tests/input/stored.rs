//! Stored files, damaged behind a checksum that is right, and then put to use.

use std::fs;
use std::sync::Arc;

use racc_atlas::{AreaTable, Atlas, PathFinder, Queries, Question, Recent, Snapshot};
use racc_harness::Server;
use racc_map::Map;
use racc_mind::memory::{Notes, Revision};
use racc_nav::mesh::Mesh;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::damage::{HEADER, corrupt, edited, pile_up, sealed};
use crate::fuzz::fuzz;
use crate::{assert_no_fault, assert_says, build, map_file, setup, write};

const BOTS: [&str; 4] = ["adele", "bruno", "carla", "dario"];
const QUERIES: [&str; 6] = [
    "safe",
    "dangerous",
    "kills 7",
    "area 0 0 40",
    "path -300 0 40 600 500 40 safest",
    "ambush -300 0 40 300 100 40",
];

/// On which four bots, of whom two are newcomers, have played for a while.
fn played(map: &str, seconds: f64) -> Server {
    let server = setup(map).start().unwrap();
    for (bot, knowledge) in BOTS.iter().zip(["newcomer", "veteran"].iter().cycle()) {
        server.command(&format!(
            "racc add name={bot} skill=expert knowledge={knowledge}"
        ));
    }
    server.run(seconds);
    server
}

/// The old map's files are saved by the time that this returns.
fn reload(server: &Server) {
    server.command(&format!("changelevel {}", server.map_name()));
}

fn stored(server: &Server, name: &str) -> std::path::PathBuf {
    server.game_dir().join("addons/racc/data").join(name)
}

#[test]
fn bots_play_with_whatever_memory_opens() {
    fuzz(|random, tally| {
        let server = played("racc_arena", 20.0);
        let path = |bot: &str| stored(&server, &format!("memory/racc_arena/{bot}.racc"));
        reload(&server);
        let originals = [
            fs::read(path(BOTS[0])).unwrap(),
            fs::read(path(BOTS[2])).unwrap(),
            include_bytes!("../samples/memory-v3.racc").into(),
            include_bytes!("../samples/memory-v2.racc").into(),
        ];
        server.command("racc kick all");
        for case in 0..10 {
            let names = [0, 1, 2, 3, 4, 5].map(|bot| format!("case_{case}_{bot}"));
            for name in &names {
                let original = originals.choose(random).unwrap();
                let mut content = original[HEADER..].to_vec();
                (0..random.random_range(1..4)).for_each(|_| corrupt(&mut content, random));
                write(&path(name), &sealed(original, &content));
                let knowledge = ["newcomer", "veteran"].choose(random).unwrap();
                server.command(&format!("racc add name={name} knowledge={knowledge}"));
            }
            assert!(server.run_until(5.0, || names.iter().all(|it| server.player(it).is_some())));
            server.run(2.0);
            server.command("racc kick all");
            server.run(0.1);
            let console = assert_no_fault(&server);
            for name in names {
                tally.note(!console.contains(&format!("{name}.racc")));
            }
        }
    });
}

#[test]
fn whatever_revision_opens_leaves_a_memory_that_opens() {
    fuzz(|random, tally| {
        let [before, after] = [
            &include_bytes!("../samples/memory-v2.racc")[..],
            include_bytes!("../samples/memory-v3.racc"),
        ];
        let stored = Notes::from_bytes(before).unwrap();
        for _ in 0..1000 {
            let [before, after] = [before, after].map(|original| {
                let mut content = original[HEADER..].to_vec();
                corrupt(&mut content, random);
                Notes::from_bytes(&sealed(original, &content)).unwrap_or_else(|_| stored.clone())
            });
            let whole = Revision { before, after }.to_bytes();
            let mut content = whole[HEADER..].to_vec();
            (0..random.random_range(0..2)).for_each(|_| corrupt(&mut content, random));
            let revision = Revision::from_bytes(&sealed(&whole, &content));
            tally.note(revision.is_ok());
            if let Ok(revision) = revision {
                Notes::from_bytes(&revision.apply_to(&stored).to_bytes()).unwrap();
            }
        }
    });
}

#[test]
fn bots_play_on_whatever_cached_mesh_is_accepted() {
    fuzz(|random, tally| {
        let map = *["racc_arena", "rooms_doors", "rooms_rides"]
            .choose(random)
            .unwrap();
        let server = played(map, 0.1);
        reload(&server);
        server.run(0.1);
        let path = stored(&server, &format!("cache/{map}.mesh"));
        let original = fs::read(&path).unwrap();
        let open = |content: &[u8]| {
            let (key, mesh): (u64, Mesh) = postcard::from_bytes(content).ok()?;
            mesh.is_consistent().then_some((key, mesh.physics))
        };
        let expected = open(&original[HEADER..]);
        for _ in 0..2 {
            let content = pile_up(
                original[HEADER..].into(),
                (300, corrupt),
                random,
                |content| tally.note(open(content) == expected),
            );
            write(&path, &sealed(&original, &content));
            server.take_console();
            reload(&server);
            server.run(10.0);
            for query in QUERIES {
                server.command(&format!("racc query {query}"));
            }
            assert_says(&assert_no_fault(&server), "read from the cache");
        }
    });
}

#[test]
fn whatever_atlas_opens_can_be_merged_saved_and_asked() {
    fuzz(|random, tally| {
        let server = played("racc_arena", 30.0);
        reload(&server);
        let original = fs::read(stored(&server, "atlas/racc_arena.atlas")).unwrap();
        let map = Map::parse(&map_file("racc_arena")).unwrap();
        let (build, mesh) = (map.digest, Arc::new(build(&map).unwrap()));
        let (present, mut table) = (
            Snapshot::at_rest(&mesh),
            AreaTable::new(mesh.clone(), &map, None),
        );
        let mut all = Atlas::from_bytes(&original).unwrap();
        for _ in 0..20 {
            let open = |content: &[u8]| Atlas::from_bytes(&sealed(&original, content));
            let content = pile_up(
                original[HEADER..].into(),
                (60, corrupt),
                random,
                |content| tally.note(open(content).is_ok()),
            );
            let atlas = open(&content).unwrap();
            assert_eq!(Atlas::from_bytes(&atlas.to_bytes()).unwrap(), atlas);
            let queries = Queries::new(table, &atlas.total_on(&mesh, build));
            for query in QUERIES {
                let damaged = String::from_utf8_lossy(&edited(query, random)).into_owned();
                for words in [query, &damaged].map(|it| Vec::from_iter(it.split(' '))) {
                    let Ok(question) = Question::parse(&words) else {
                        continue;
                    };
                    let answer = queries.answer(
                        question,
                        &present,
                        &Recent::default(),
                        &mut PathFinder::default(),
                    );
                    let text = answer.map(|it| it.to_string()).unwrap_or_default();
                    assert!(!text.contains("NaN"), "{words:?}: {text}");
                }
            }
            table = queries.table;
            let is_same_map = atlas.map() == all.map();
            assert_eq!(all.merge(atlas).is_ok(), is_same_map);
        }
    });
}

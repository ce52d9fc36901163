//! Our own maps, damaged at random, give a sound mesh or an error: never a panic or endless work.
//!
//! `RACC_DAMAGE_SEEDS=FIRST..END` tries other seeds, or replays a failure.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use racc::map::{KeyValues, Map};
use racc::navigation::{Physics, build};
use racc_harness::our_map;
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const MAPS: [&str; 7] = [
    "racc_arena",
    "rooms_doors",
    "rooms_hazards",
    "rooms_jump",
    "rooms_rides",
    "rooms_senses",
    "rooms_walk",
];
/// Hundreds of times what a whole map takes. It only keeps a hang from hanging the test.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_MESH_BYTES: usize = 16_000_000;

/// Entities, planes, nodes, clipnodes, leaves and models.
const LUMPS_READ: [usize; 6] = [0, 1, 5, 9, 10, 14];
const HEADER: Range<usize> = 0..124;

const NUMBER_KEYS: &str =
    "speed wait lip height distance dmg health gravity delay skin spawnflags material angle";
const NUMBERS: &str =
    "0 -1 -2 1 -3 -16 33 256 2000 -2000 1e-30 0.001 1e38 -1e38 nan inf 4294967295 text";
const CLASSES: &str = "func_door func_door_rotating func_plat func_platrot func_train func_tracktrain \
    func_button func_ladder func_water func_wall_toggle func_breakable func_pushable func_conveyor \
    func_rotating path_corner trigger_push trigger_teleport trigger_hurt trigger_gravity \
    trigger_multiple trigger_relay multi_manager multisource info_player_deathmatch weapon_gauss \
    item_longjump worldspawn";

fn one_of(words: &str, random: &mut Pcg32) -> String {
    let words: Vec<&str> = words.split_whitespace().collect();
    words.choose(random).unwrap().to_string()
}

fn lump(bytes: &[u8], index: usize) -> Range<usize> {
    let word = |at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let start = word(4 + 8 * index);
    start..start + word(8 + 8 * index)
}

/// Most noise is caught by the reader, so much of this damage is of a kind that looks right.
fn damage_bytes(original: &[u8], random: &mut Pcg32) -> Option<Map> {
    let mut bytes = original.to_vec();
    let part = match random.random_range(0..10) {
        0 => HEADER,
        _ => lump(original, *LUMPS_READ.choose(random).unwrap()),
    };
    for _ in 0..random.random_range(1..=6) {
        let mut word_start = || part.start + 4 * random.random_range(0..part.len() / 4);
        let (at, other) = (word_start(), word_start());
        let word = &mut bytes[at..at + 4];
        match random.random_range(0..6) {
            0 => word[random.random_range(0..4)] ^= 1 << random.random_range(0..8),
            1 => word.copy_from_slice(
                &[0, -1, -2, i32::MAX, i32::MIN]
                    .choose(random)
                    .unwrap()
                    .to_le_bytes(),
            ),
            2 => word.copy_from_slice(
                &[f32::NAN, 1e30, -1e5, 1e5, 1e-30]
                    .choose(random)
                    .unwrap()
                    .to_le_bytes(),
            ),
            3 => word.rotate_left(2),
            4 => word[3] ^= 0x80,
            _ => word.copy_from_slice(&original[other..other + 4]),
        }
    }
    if random.random_ratio(1, 20) {
        bytes.truncate(random.random_range(0..bytes.len()));
    }
    if let Ok(optics) = racc::map::Optics::parse(&bytes) {
        for model in 0..200 {
            let [from, to] = [(); 2].map(|()| {
                [(); 3]
                    .map(|()| random.random_range(-1500.0..1500.0))
                    .into()
            });
            assert!(
                optics
                    .light(from)
                    .is_none_or(|light| (0.0..=255.0).contains(&light))
            );
            assert_eq!(optics.carries(from, to), optics.carries(to, from));
            optics.covers(model, from, to);
        }
    }
    Map::parse(&bytes).ok()
}

fn damage_entities(original: &[u8], random: &mut Pcg32) -> Option<Map> {
    let mut map = Map::parse(original).unwrap();
    let names: Vec<&str> = map
        .entities
        .iter()
        .filter_map(|entity| entity.name())
        .chain(["nobody"])
        .collect();
    let names = names.join(" ");
    // Lights would soak up most of the damage.
    let mut entities: Vec<KeyValues> = map
        .entities
        .iter()
        .filter(|entity| !entity.class().starts_with("light") && entity.class() != "info_target")
        .map(|entity| {
            entity
                .pairs()
                .map(|(key, value)| (key.into(), value.into()))
                .collect()
        })
        .collect();
    for _ in 0..random.random_range(1..=entities.len()) {
        let (key, value) = match random.random_range(0..8) {
            0 => ("classname".into(), one_of(CLASSES, random)),
            1 => (
                "model".into(),
                format!("*{}", random.random_range(0..map.models.len() + 2)),
            ),
            2 | 3 => (
                one_of("target targetname master killtarget", random),
                one_of(&names, random),
            ),
            4 => (
                one_of("origin angles", random),
                [(); 3].map(|()| one_of(NUMBERS, random)).join(" "),
            ),
            _ => (one_of(NUMBER_KEYS, random), one_of(NUMBERS, random)),
        };
        // The last value of a key is the one that counts.
        entities.choose_mut(random).unwrap().push((key, value));
    }
    map.replace_entities(entities);
    Some(map)
}

type Damage = fn(&[u8], &mut Pcg32) -> Option<Map>;

/// Whether a mesh came of it.
fn builds(original: &[u8], damage: Damage, seed: u64) -> bool {
    let map = damage(original, &mut Pcg32::seed_from_u64(seed));
    let mesh = map.and_then(|map| build(&map, Physics::STOCK, &AtomicBool::new(false)).ok());
    let Some(mesh) = mesh else { return false };
    assert!(
        mesh.is_consistent(),
        "the mesh refers to things that it lacks"
    );
    assert!(mesh.bytes() < MOST_MESH_BYTES, "{} bytes", mesh.bytes());
    for link in &mesh.links {
        assert!(link.seconds.is_finite() && link.seconds >= 0.0, "{link:?}");
    }
    true
}

fn seeds() -> Range<u64> {
    let text = env::var("RACC_DAMAGE_SEEDS").unwrap_or_else(|_| "0..250".into());
    let (first, end) = text.split_once("..").expect("seeds are FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

fn survives(damage: Damage) {
    let originals = MAPS.map(|name| Arc::new(fs::read(our_map(name)).unwrap()));
    let (mut built, mut failures) = (0, Vec::new());
    for seed in seeds() {
        let index = seed as usize % MAPS.len();
        let (original, (sender, receiver)) = (originals[index].clone(), mpsc::channel());
        let case = format!(
            "{} with RACC_DAMAGE_SEEDS={seed}..{}",
            MAPS[index],
            seed + 1
        );
        let worker = thread::Builder::new().name(case.clone());
        worker
            .spawn(move || sender.send(builds(&original, damage, seed)))
            .unwrap();
        match receiver.recv_timeout(PATIENCE) {
            Ok(has_mesh) => built += usize::from(has_mesh),
            Err(RecvTimeoutError::Disconnected) => failures.push(case),
            Err(RecvTimeoutError::Timeout) => panic!("{case} does not end; panics: {failures:#?}"),
        }
    }
    assert!(failures.is_empty(), "panics: {failures:#?}");
    let tried = seeds().count();
    println!("{built} of {tried} damaged maps gave a mesh");
    assert!(
        built >= tried / 5,
        "too little of the damage gets as far as the builder"
    );
}

#[test]
fn damaged_bytes_give_a_mesh_or_an_error() {
    survives(damage_bytes);
}

#[test]
fn absurd_entities_give_a_mesh_or_an_error() {
    survives(damage_entities);
}

//! Our own maps, damaged at random, give a sound mesh or an error: never a panic or endless work.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use racc_atlas::AreaTable;
use racc_map::{AudibleSet, KeyValues, Map};
use racc_nav::geography::Geography;
use rand::RngExt;
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand_pcg::Pcg32;

use crate::bsp::{Bsp, ENTITIES, lump};
use crate::damage::{NUMBERS, edit, one_of};
use crate::fuzz::{FuzzCounts, fuzz};
use crate::{build, map_file};

const MAPS: [&str; 7] = [
    "racc_arena",
    "rooms_doors",
    "rooms_hazards",
    "rooms_jump",
    "rooms_rides",
    "rooms_senses",
    "rooms_walk",
];
const MOST_MESH_BYTES: usize = 16_000_000;

/// Entities, planes, nodes, clipnodes, leaves and models, which the mesh is built from.
const LUMPS_READ: [usize; 6] = [0, 1, 5, 9, 10, 14];
/// Those that only light and hearing need.
const LUMPS_SENSED: [usize; 6] = [3, 4, 6, 7, 12, 13];
const HEADER: Range<usize> = 0..124;

const NUMBER_KEYS: &str =
    "speed wait lip height distance dmg health gravity delay skin spawnflags material angle";
const CLASSES: &str = "func_door func_door_rotating func_plat func_platrot func_train func_tracktrain \
    func_button func_ladder func_water func_wall_toggle func_breakable func_pushable func_conveyor \
    func_rotating path_corner trigger_push trigger_teleport trigger_hurt trigger_gravity \
    trigger_multiple trigger_relay multi_manager multisource info_player_deathmatch weapon_gauss \
    item_longjump worldspawn";

/// Most noise is caught by the reader, so much of this damage is of a kind that looks right.
fn damage_bytes(original: &[u8], random: &mut Pcg32) -> Option<Map> {
    let mut bytes = original.to_vec();
    let part = match random.random_range(0..10) {
        0 => HEADER,
        1 | 2 => lump(original, *LUMPS_SENSED.choose(random).unwrap()),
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
    if let Ok(surfaces) = racc_map::Surfaces::parse(&bytes) {
        for model in 0..200 {
            let [from, to] = [(); 2].map(|()| {
                [(); 3]
                    .map(|()| random.random_range(-1500.0..1500.0))
                    .into()
            });
            assert!(
                surfaces
                    .light(from)
                    .is_none_or(|light| (0.0..=255.0).contains(&light))
            );
            let [mut one, mut other] = [(); 2].map(|()| AudibleSet::default());
            surfaces.place(&mut one, from);
            surfaces.place(&mut other, to);
            assert_eq!(one.meets(&other), other.meets(&one));
            surfaces.solid_around(from, to.normalize());
            _ = [false, true].map(|is_cut_out| surfaces.covers(model, [from, to], is_cut_out));
        }
    }
    Map::parse(&bytes).ok()
}

fn damage_entities(original: &[u8], random: &mut Pcg32) -> Option<Map> {
    let map = Map::parse(original).unwrap();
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
    map.with_entities(entities).ok()
}

fn damage_text(original: &[u8], random: &mut Pcg32) -> Option<Map> {
    let mut bsp = Bsp::of(original);
    for _ in 0..random.random_range(1..60) {
        edit(&mut bsp.lumps[ENTITIES], random);
    }
    Map::parse(&bsp.file()).ok()
}

type Damage = fn(&[u8], &mut Pcg32) -> Option<Map>;

fn survives(damage: Damage, cases: usize, random: &mut Pcg32, tally: &mut FuzzCounts) {
    let originals = MAPS.map(map_file);
    for (case, original) in originals.iter().cycle().take(cases).enumerate() {
        let built = damage(original, random).and_then(|map| Some((build(&map).ok()?, map)));
        tally.note(built.is_some());
        let Some((mesh, map)) = built else { continue };
        assert!(mesh.is_consistent(), "the cache would refuse this mesh");
        assert!(mesh.bytes() < MOST_MESH_BYTES, "{} bytes", mesh.bytes());
        // These take longer than the mesh.
        if case % 5 == 0 {
            let geography = Geography::build(&map, &mesh, &AtomicBool::new(false));
            assert!(geography.posts.iter().all(|post| post.at.is_finite()));
            AreaTable::new(Arc::new(mesh), &map, None);
        }
    }
}

#[test]
fn damaged_bytes_give_a_mesh_or_an_error() {
    fuzz(|random, tally| survives(damage_bytes, 150, random, tally));
}

#[test]
fn absurd_entities_give_a_mesh_or_an_error() {
    fuzz(|random, tally| survives(damage_entities, 100, random, tally));
}

#[test]
fn damaged_entity_text_gives_a_mesh_or_an_error() {
    fuzz(|random, tally| survives(damage_text, 30, random, tally));
}

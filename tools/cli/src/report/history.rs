//! What the atlas tells of a map's ground: traffic, kills, deaths, lines of fire and trouble.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_atlas::{DeathCause, Kill, PlayRecord};
use serde::Serialize;

use super::floors::{Floors, Pin};
use super::spots::{Heat, Hotspot, hotspots};

/// Of more, the newest are drawn.
const MOST_LINES: usize = 3000;
/// Places nearer to each other than this are one hotspot.
const NEAR: f32 = 128.0;

#[derive(Serialize)]
pub struct History {
    seconds: u32,
    /// In seconds.
    traffic: Layer,
    /// By where the killer stood.
    kills: Layer,
    deaths: Layer,
    /// Each has the killer, the victim and the weapon.
    lines: Vec<(Pin, Pin, String)>,
    /// The deadliest first.
    weapons: Vec<Weapon>,
    stuck: Vec<Hotspot>,
    /// Landings that hurt.
    falls: Vec<Hotspot>,
    /// Deaths by the map itself.
    hazards: Vec<Hotspot>,
}

#[derive(Serialize)]
struct Layer {
    total: f64,
    heat: Heat,
    hotspots: Vec<Hotspot>,
}

#[derive(Serialize)]
struct Weapon {
    name: String,
    kills: usize,
    /// The median.
    range: f32,
}

impl Layer {
    fn of(places: impl Iterator<Item = (Vec3, f32)> + Clone, floors: &Floors) -> Layer {
        Layer {
            total: places.clone().map(|place| f64::from(place.1)).sum(),
            heat: Heat::of(places.clone(), floors),
            hotspots: hotspots(places, NEAR, 10, floors),
        }
    }
}

impl History {
    pub fn new(floors: &Floors, record: &PlayRecord) -> History {
        let (ground, kills) = (record.ground.iter(), record.kills.iter());
        let traffic = (ground.clone()).map(|(cell, it)| (cell.centre(), it.tenths as f32 / 10.0));
        let stuck = ground.map(|(cell, it)| (cell.centre(), it.stuck as f32));
        let falls = (record.moves.iter()).map(|(ends, it)| (ends.1.centre(), it.bad as f32));
        let victim = |kill: &Kill| (kill.victim.at(), 1.0);
        let hazards = kills.clone().filter(|kill| kill.cause == DeathCause::World);
        let shots = (kills.clone()).filter_map(|kill| Some((kill.line_of_fire()?, &kill.weapon)));
        let mut ranges = BTreeMap::<_, Vec<f32>>::new();
        for ((from, to), weapon) in shots.clone() {
            ranges.entry(weapon).or_default().push(from.distance(to));
        }
        let summarise = |(name, mut ranges): (&racc_atlas::Name, Vec<f32>)| {
            ranges.sort_by(f32::total_cmp);
            Weapon {
                name: name.to_string(),
                kills: ranges.len(),
                range: ranges[ranges.len() / 2].round(),
            }
        };
        let mut weapons: Vec<_> = ranges.into_iter().map(summarise).collect();
        weapons.sort_by_key(|weapon| std::cmp::Reverse(weapon.kills));
        weapons.truncate(100);
        History {
            seconds: record.seconds,
            traffic: Layer::of(traffic, floors),
            kills: Layer::of(shots.clone().map(|((from, _), _)| (from, 1.0)), floors),
            deaths: Layer::of(kills.map(victim), floors),
            lines: (shots.rev().take(MOST_LINES))
                .map(|((from, to), weapon)| (floors.pin(from), floors.pin(to), weapon.to_string()))
                .collect(),
            weapons,
            stuck: hotspots(stuck, NEAR, 50, floors),
            falls: hotspots(falls, NEAR, 20, floors),
            hazards: hotspots(hazards.map(victim), 2.0 * NEAR, 20, floors),
        }
    }
}

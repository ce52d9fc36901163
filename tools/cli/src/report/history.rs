//! What the atlas tells of a map's ground: traffic, kills, deaths, lines of fire and trouble.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_atlas::{DeathCause, Kill, PlayRecord};
use serde::Serialize;

use super::causes::Cause;
use super::entities::CitedEntities;
use super::floors::{Floors, Pin};
use super::spots::{Heat, Hotspot, explained, hotspots};

/// Of more, the newest are drawn.
const MOST_LINES: usize = 3000;
/// The deadliest weapons, which have heat maps of their own.
const MOST_WEAPONS: usize = 24;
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
    /// Left out where they are the same as for all weapons.
    layers: Option<WeaponLayers>,
}

#[derive(Serialize)]
struct WeaponLayers {
    kills: Layer,
    deaths: Layer,
}

impl Layer {
    fn of(places: impl Iterator<Item = (Vec3, f32)> + Clone, floors: &Floors) -> Layer {
        Layer {
            total: places
                .clone()
                .fold(0.0, |sum, place| sum + f64::from(place.1)),
            heat: Heat::of(places.clone(), floors),
            hotspots: hotspots(places, NEAR, 10, floors),
        }
    }
}

impl History {
    pub fn new(floors: &Floors, record: &PlayRecord, cited: &mut CitedEntities) -> History {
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
                layers: None,
            }
        };
        let mut weapons: Vec<_> = ranges.into_iter().map(summarise).collect();
        weapons.sort_by_key(|weapon| std::cmp::Reverse(weapon.kills));
        weapons.truncate(MOST_WEAPONS);
        for weapon in weapons
            .iter_mut()
            .filter(|it| it.kills < record.kills.len())
        {
            let lines = shots
                .clone()
                .filter(|shot| **shot.1 == weapon.name)
                .map(|shot| shot.0);
            weapon.layers = Some(WeaponLayers {
                kills: Layer::of(lines.clone().map(|line| (line.0, 1.0)), floors),
                deaths: Layer::of(lines.map(|line| (line.1, 1.0)), floors),
            });
        }
        let commonest_killer = |at: Vec3| {
            let mut counts = BTreeMap::<_, usize>::new();
            for kill in hazards
                .clone()
                .filter(|kill| kill.victim.at().distance(at) < 2.0 * NEAR)
            {
                *counts.entry(kill.weapon).or_default() += 1;
            }
            counts
                .into_iter()
                .max_by_key(|it| it.1)
                .unwrap_or_default()
                .0
        };
        let commonest_start = |at: Vec3| {
            let near = record
                .moves
                .iter()
                .filter(|(ends, _)| ends.1.centre().distance(at) < NEAR);
            near.max_by_key(|it| it.1.bad)
                .map_or(at, |(ends, _)| ends.0.centre())
        };
        History {
            seconds: record.seconds,
            traffic: Layer::of(traffic, floors),
            kills: Layer::of(shots.clone().map(|((from, _), _)| (from, 1.0)), floors),
            deaths: Layer::of(kills.map(victim), floors),
            lines: (shots.rev().take(MOST_LINES))
                .map(|((from, to), weapon)| (floors.pin(from), floors.pin(to), weapon.to_string()))
                .collect(),
            weapons,
            stuck: explained(hotspots(stuck, NEAR, 50, floors), |at| {
                Cause::of_getting_stuck(at, cited)
            }),
            falls: explained(hotspots(falls, NEAR, 20, floors), |at| {
                Cause::of_falls(at, commonest_start(at), cited)
            }),
            hazards: explained(
                hotspots(hazards.clone().map(victim), 2.0 * NEAR, 20, floors),
                |at| Cause::of_deaths(at, &commonest_killer(at), cited),
            ),
        }
    }
}

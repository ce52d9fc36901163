//! What regulars know of a map's machinery: its chargers, and the alarms that come before a strike.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_games::SoundSignature;
use racc_games::physics::USE_RANGE;
use racc_map::{Entity, Hull, LineOfSight, Map};

use super::patches::is_firm;
use super::{Geography, PostId};
use crate::mesh::Mesh;
use crate::terrain::{Brush, Wiring};

/// Of each. They bound the work on a map that is made of nothing else.
const MOST_FIXTURES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChargeKind {
    Health,
    Armour,
}

#[derive(Clone, Copy, Debug)]
pub struct Charger {
    pub gives: ChargeKind,
    /// What to look at, and where to stand.
    pub face: Vec3,
    pub stance: Vec3,
    pub post: PostId,
}

/// Harm that a map switches on over much of its ground, some time after a sound.
pub struct Strike {
    /// Each sound, with the seconds from its start to the harm.
    pub alarms: Vec<(SoundSignature, f32)>,
    /// For each post.
    pub is_deadly: Vec<bool>,
}

pub fn chargers(map: &Map, mesh: &Mesh, geography: &Geography) -> Vec<Charger> {
    /// With something to spare.
    const REACH: f32 = USE_RANGE - 12.0;
    let charger = |(entity, gives): (&Entity, ChargeKind)| {
        let bounds = Brush::new(map.model_of(entity)?.1, entity.origin(), Vec3::ZERO).bounds;
        let (face, mut best) = (bounds.centre(), None::<(f32, Charger)>);
        mesh.areas
            .each(bounds.reaching(REACH, 96.0, 0.0), |id, area| {
                let stance = area.well_inside(face.truncate(), 6.0);
                let centre = Hull::Standing.centre(stance);
                let (edge, off) = (bounds.nearest(centre), centre.distance(face));
                if is_firm(area)
                    && centre.distance(edge) < REACH
                    && best.is_none_or(|best| off < best.0)
                    && geography
                        .walls
                        .is_clear(centre, edge.move_towards(centre, 2.0))
                    && let Some(post) = geography.post_in(id, stance)
                {
                    best = Some((
                        off,
                        Charger {
                            gives,
                            face,
                            stance,
                            post,
                        },
                    ));
                }
            });
        Some(best?.1)
    };
    let entities = map.entities.iter().filter(|entity| entity.in_deathmatch());
    let all = entities.filter_map(|entity| match entity.class() {
        "func_healthcharger" => Some((entity, ChargeKind::Health)),
        "func_recharge" => Some((entity, ChargeKind::Armour)),
        _ => None,
    });
    all.take(4 * MOST_FIXTURES)
        .filter_map(charger)
        .take(MOST_FIXTURES)
        .collect()
}

pub fn strikes(map: &Map, geography: &Geography) -> Vec<Strike> {
    const STARTS_OFF: u32 = 2;
    /// A shorter warning leaves no time to get anywhere.
    const LEAST_WARNING: f32 = 2.0;
    let mut volumes: BTreeMap<&str, Vec<Brush>> = BTreeMap::new();
    for entity in &map.entities {
        if entity.class() == "trigger_hurt"
            && entity.flag(STARTS_OFF)
            && entity.number("dmg") >= 50.0
            && let Some((name, (_, model))) = entity.name().zip(map.model_of(entity))
        {
            volumes
                .entry(name)
                .or_default()
                .push(Brush::new(model, entity.origin(), Vec3::ZERO));
        }
    }
    if volumes.is_empty() {
        return Vec::new();
    }
    let wiring = Wiring::new(map);
    let sounds: Vec<_> = (map.entities.iter())
        .filter(|entity| entity.class() == "ambient_generic")
        .filter_map(|entity| Some((entity.name()?, SoundSignature::of(entity.text("message")?))))
        .take(4 * MOST_FIXTURES)
        .map(|(name, sound)| (sound, wiring.sources(name)))
        .collect();
    let strike = |(name, volumes): (&str, Vec<Brush>)| {
        let mut causes = BTreeMap::new();
        for (cause, delay) in wiring.sources(name) {
            let soonest = causes.entry(std::ptr::from_ref(cause)).or_insert(delay);
            *soonest = delay.min(*soonest);
        }
        let soonest = |cause: &Entity| causes.get(&std::ptr::from_ref(cause)).copied();
        let warning = |(sound, sources): &(SoundSignature, Vec<(&Entity, f32)>)| {
            let leads = sources
                .iter()
                .filter_map(|&(cause, delay)| Some(soonest(cause)? - delay));
            Some((
                *sound,
                leads
                    .reduce(f32::max)
                    .filter(|&lead| lead >= LEAST_WARNING)?,
            ))
        };
        let is_struck = |feet: Vec3| {
            volumes
                .iter()
                .any(|volume| volume.holds(&map.hulls, Hull::Standing, Hull::Standing.centre(feet)))
        };
        let strike = Strike {
            alarms: sounds.iter().filter_map(warning).collect(),
            is_deadly: geography
                .posts
                .iter()
                .map(|post| is_struck(post.at))
                .collect(),
        };
        (!strike.alarms.is_empty() && strike.is_deadly.contains(&true)).then_some(strike)
    };
    volumes
        .into_iter()
        .take(MOST_FIXTURES)
        .filter_map(strike)
        .collect()
}

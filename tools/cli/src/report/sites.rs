//! Pickups and spawns: whether each can be reached, and how it has fared in play.

use glam::Vec3;
use racc_atlas::PlayRecord;
use racc_games::ItemKind;
use racc_nav::mesh;
use racc_nav::mesh::{Access, Mesh, Obstacle};
use serde::Serialize;

use super::causes::Cause;
use super::entities::CitedEntities;
use super::floors::{Floors, Pin};
use super::sight::Sightline;
use crate::mesh::report::{Site, Standing};

/// What the atlas has within this of a site is the site's.
const SAME_PLACE: f32 = 96.0;

#[derive(Serialize)]
pub struct Sites<'a> {
    pickups: Vec<Pickup<'a>>,
    spawns: Vec<Spawn>,
}

#[derive(Serialize)]
struct Pickup<'a> {
    name: &'a str,
    kind: &'static str,
    at: Pin,
    #[serde(flatten)]
    standing: Standing,
    #[serde(flatten)]
    cause: Cause,
    taken: u64,
}

#[derive(Serialize)]
struct Spawn {
    at: Pin,
    #[serde(flatten)]
    standing: Standing,
    #[serde(flatten)]
    cause: Cause,
    /// The percentage of the ground that sees it, and the other spawns that do.
    exposure: f32,
    seen_by: Vec<usize>,
    /// The lives that began here, and those of them that ended soon.
    lives: u64,
    cut_short: u64,
}

fn feet(spawn: &mesh::Spawn) -> Vec3 {
    spawn.spot.map_or(spawn.origin, |spot| spot.at)
}

fn nearest(sites: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    let near = sites.filter(|site| site.1 < SAME_PLACE);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|site| site.0)
}

fn times_taken(mesh: &Mesh, record: &PlayRecord) -> Vec<u64> {
    let mut taken = vec![0; mesh.pickups.len()];
    for ((point, class), &times) in &record.pickups {
        let (all, item_kind) = (mesh.pickups.iter().enumerate(), ItemKind::of(class));
        let alike = all.filter(|(_, pickup)| Some(pickup.item_kind) == item_kind);
        if let Some(index) = nearest(alike.map(|(index, it)| (index, it.at.distance(point.at())))) {
            taken[index] += u64::from(times);
        }
    }
    taken
}

impl<'a> Sites<'a> {
    pub fn new(
        floors: &Floors<'a>,
        sight: &Sightline,
        record: &PlayRecord,
        cited: &mut CitedEntities,
    ) -> Sites<'a> {
        let mesh = floors.mesh;
        let mut cause = |at, obstacle: Option<Obstacle>, is_own: &dyn Fn(&str) -> bool| {
            let cause = obstacle.map(|it| Cause::of_obstacle(it, at, mesh, cited));
            let mut cause = cause.unwrap_or_default();
            cause.entities.extend(cited.above(at, is_own));
            cause
        };
        let pickup = |(pickup, taken): (&'a mesh::Pickup, u64)| Pickup {
            name: &pickup.class,
            kind: match pickup.item_kind {
                ItemKind::Weapon(_) => "weapon",
                ItemKind::Ammo(_) => "ammo",
                ItemKind::Health => "health",
                _ => "item",
            },
            at: floors.pin(pickup.at),
            standing: Site::of_pickup(pickup, mesh).standing,
            cause: match pickup.access {
                Access::Barred(obstacle) => {
                    cause(pickup.at, Some(obstacle), &|it| it == pickup.class)
                }
                Access::Open { .. } => cause(pickup.at, None, &|it| it == pickup.class),
            },
            taken,
        };
        let pickups = mesh
            .pickups
            .iter()
            .zip(times_taken(mesh, record))
            .map(pickup)
            .collect();
        let spawn = |(index, spawn): (usize, &mesh::Spawn)| Spawn {
            at: floors.pin(feet(spawn)),
            standing: Site::of_spawn(spawn, mesh).standing,
            cause: cause(spawn.origin, spawn.obstacle, &|it| it.starts_with("info_")),
            exposure: sight.exposure(feet(spawn)),
            seen_by: (0..mesh.spawns.len())
                .filter(|&other| other != index)
                .filter(|&other| sight.sees(feet(&mesh.spawns[other]), feet(spawn)))
                .collect(),
            lives: 0,
            cut_short: 0,
        };
        let mut spawns: Vec<_> = mesh.spawns.iter().enumerate().map(spawn).collect();
        for (point, lives) in &record.spawns {
            // A spawn may hang in the air, well over where its player lands.
            let gap = |it: &mesh::Spawn| {
                (it.origin.distance(point.at())).min(feet(it).distance(point.at()))
            };
            if let Some(index) = nearest(mesh.spawns.iter().map(gap).enumerate()) {
                let [good, bad] = [lives.survival.good, lives.survival.bad].map(u64::from);
                spawns[index].lives += good + bad;
                spawns[index].cut_short += bad;
            }
        }
        Sites { pickups, spawns }
    }
}

//! Harmful ground: which of it is worth having, and the health that the ways over it cost.

use std::collections::{BTreeSet, BinaryHeap};

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::physics::{FULL_HEALTH, survives};

use super::cancel::Cancel;
use super::draft::Draft;
use super::{BuildError, reach};
use crate::mesh::{Access, Area, AreaId, Areas, Link, Mesh, Obstacle, Pickup, Spot};
use crate::routes::Queued;

/// The areas that are within a survivable run of a pickup that a mesh has no way to.
pub fn near_barred_pickups(
    deadly: Vec<Area>,
    mesh: &Mesh,
    cancel: Cancel,
) -> Result<Vec<Area>, BuildError> {
    const RUN: f32 = 768.0;
    let (deadly, mut near) = (Areas::new(deadly), BTreeSet::new());
    for pickup in &mesh.pickups {
        if matches!(pickup.access, Access::Barred(obstacle) if obstacle != Obstacle::InSolid) {
            deadly.each(Bounds::around(pickup.at, Vec3::splat(RUN)), |id, _| {
                _ = near.insert(id)
            });
            cancel.check()?;
        }
    }
    Ok(near.into_iter().map(|id| deadly[id].clone()).collect())
}

/// For each pickup that can be touched only from deadly ground, the nearest spot of that.
pub fn deadly_footings(draft: &Draft) -> Result<Vec<Spot>, BuildError> {
    let mut footings = Vec::new();
    if !draft.areas.iter().any(|area| area.ground.is_deadly()) {
        return Ok(footings);
    }
    for pickup in reach::pickups(draft.terrain, draft.cancel)? {
        let mut spots = Vec::new();
        (draft.areas).each_within_reach(pickup.at, pickup.reach(), |spot, _| spots.push(spot));
        let distance = |spot: &Spot| spot.at.distance(pickup.at);
        if spots
            .iter()
            .all(|spot| draft.areas[spot.area].ground.is_deadly())
        {
            footings.extend(
                spots
                    .into_iter()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b))),
            );
        }
    }
    Ok(footings)
}

#[derive(Clone, Copy, PartialEq)]
pub enum HarmDirection {
    From,
    To,
}

/// The least damage on the way from some areas, or to them, wherever that can be survived.
pub struct Damages(
    /// For each area, the points at which a way enters it, each with its damage.
    Vec<Vec<(f32, Vec3)>>,
);

impl Damages {
    pub fn find(
        mesh: &Mesh,
        direction: HarmDirection,
        areas: impl IntoIterator<Item = AreaId>,
        is_usable: impl Fn(&Link) -> bool,
    ) -> Damages {
        const MOST_ENTRIES: usize = 32;
        let ordered = |ends: (AreaId, AreaId)| {
            if direction == HarmDirection::From {
                ends
            } else {
                (ends.1, ends.0)
            }
        };
        let mut links = vec![Vec::new(); mesh.areas.len()];
        for link in mesh.links.iter().filter(|link| is_usable(link)) {
            links[ordered((link.from, link.to)).0.index()].push(link);
        }
        let mut damages = Damages(vec![Vec::new(); mesh.areas.len()]);
        let mut open = BinaryHeap::from_iter(areas.into_iter().map(|area| Queued {
            cost: 0.0,
            item: Spot {
                area,
                at: mesh.areas[area].centre,
            },
        }));
        while let Some(Queued { cost, item: spot }) = open.pop() {
            let is_known = damages
                .at(mesh, spot, 0.0)
                .is_some_and(|known| known <= cost + 0.5);
            let entries = &mut damages.0[spot.area.index()];
            if is_known || entries.len() == MOST_ENTRIES || !survives(FULL_HEALTH, cost) {
                continue;
            }
            entries.push((cost, spot.at));
            open.extend(links[spot.area.index()].iter().map(|link| {
                let (start, end) = link.passage(spot.at);
                let (near, at) = if direction == HarmDirection::From {
                    (start, end)
                } else {
                    (end, start)
                };
                let walk = mesh.areas[spot.area].damage(spot.at, near, 0.0, &mesh.physics);
                Queued {
                    cost: cost + walk + mesh.harm_of(link),
                    item: Spot {
                        area: ordered((link.from, link.to)).1,
                        at,
                    },
                }
            }));
        }
        damages
    }

    /// For coming within `short` of a spot.
    fn at(&self, mesh: &Mesh, spot: Spot, short: f32) -> Option<f32> {
        let area = &mesh.areas[spot.area];
        (self.0[spot.area.index()].iter())
            .map(|&(damage, entry)| damage + area.damage(entry, spot.at, short, &mesh.physics))
            .min_by(f32::total_cmp)
    }

    /// For the best point of an area.
    pub fn of_area(&self, area: AreaId) -> Option<f32> {
        Some(self.0[area.index()].first()?.0)
    }

    /// For touching a pickup.
    pub fn of_pickup(&self, mesh: &Mesh, pickup: &Pickup) -> Option<f32> {
        let mut damages = Vec::new();
        mesh.areas
            .each_within_reach(pickup.at, pickup.reach(), |spot, _| {
                let short =
                    Pickup::TOUCHED_FROM - spot.at.truncate().distance(pickup.at.truncate());
                damages.extend(self.at(mesh, spot, short.max(0.0)));
            });
        let least = damages.into_iter().min_by(f32::total_cmp);
        least.filter(|&damage| survives(FULL_HEALTH, damage))
    }
}

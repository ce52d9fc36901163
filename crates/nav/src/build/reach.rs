//! Floods the finished links from the spawn points, to say what can be reached and why not.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::Vec3;
use racc_base::geometry::{Bounds, across};
use racc_games::ItemKind;
use racc_games::physics::FULL_HEALTH;
use racc_map::{Entity, Hull};

use super::BuildError;
use super::cancel::Cancel;
use super::draft::Draft;
use super::harm::{Damages, HarmDirection};
use crate::mesh::{Access, AreaId, Link, Mesh, Obstacle, Pickup, Spawn, Spot, Traits, Travel};
use crate::terrain::{Poses, Terrain};

/// How an area was first reached.
type Flood = Vec<Option<Access>>;

fn is_open(flood: &Flood, area: AreaId) -> bool {
    matches!(flood[area.index()], Some(Access::Open { .. }))
}

pub fn finish(draft: Draft, mut spawns: Vec<Spawn>) -> Result<Mesh, BuildError> {
    let dispensers = super::switches::dispensers(&draft);
    let Draft {
        terrain,
        cancel,
        areas,
        landmarks,
        mut links,
        ..
    } = draft;
    links.sort_by_key(|link| link.from);
    let first_links = (0..=areas.len())
        .map(|area| links.partition_point(|link| link.from.index() < area) as u32)
        .collect();
    let mut teleports: Vec<(Vec3, Vec3)> = Vec::new();
    for (from, to) in links
        .iter()
        .filter(|link| link.travel.contains(Travel::TELEPORT))
        .map(Link::ends)
    {
        cancel.check()?;
        if !teleports
            .iter()
            .any(|known| known.0.distance(from) < 128.0 && known.1.distance(to) < 128.0)
        {
            teleports.push((from, to));
        }
    }
    let pickups = pickups(terrain, cancel)?;
    let mut mesh = Mesh {
        physics: terrain.physics,
        areas,
        links,
        movers: terrain.movers.clone(),
        pickups,
        spawns: Vec::new(),
        dispensers,
        teleports,
        landmarks,
        geography: Default::default(),
        first_links,
    };

    let starts: Vec<AreaId> = spawns
        .iter()
        .filter_map(|spawn| Some(spawn.spot?.area))
        .collect();
    let kit = terrain.given_equipment.at_spawn;
    let mut flood = flood_from(
        &mesh,
        &starts,
        kit | terrain.given_equipment.on_joining,
        cancel,
    )?;
    let is_reached = |area| is_open(&flood, area);
    let outward = Damages::find(&mesh, HarmDirection::From, starts.iter().copied(), |link| {
        is_reached(link.to) && is_workable(&mesh, link, is_reached)
    });
    for (id, access) in mesh.areas.ids().zip(&mut flood) {
        if matches!(access, Some(Access::Open { .. })) && outward.of_area(id).is_none() {
            *access = Some(Access::Barred(Obstacle::Harm));
        }
    }
    for index in 0..mesh.pickups.len() {
        let pickup = &mesh.pickups[index];
        let (access, damage) = match (
            access(&mesh, terrain, &flood, pickup),
            outward.of_pickup(&mesh, pickup),
        ) {
            (Access::Open { .. }, None) => (Access::Barred(Obstacle::Harm), 0.0),
            (access, damage) => (access, damage.unwrap_or(0.0)),
        };
        (mesh.pickups[index].access, mesh.pickups[index].damage) = (access, damage);
        cancel.check()?;
    }
    let heart = heart(&mesh, &incoming(&mesh, kit), &starts, cancel)?;
    let to_heart = Damages::find(&mesh, HarmDirection::To, heart, |link| {
        is_passable(&mesh, link, kit)
    });
    // Not every bot can jump with the gauss gun, and it runs out.
    let homeward = Damages::find(
        &mesh,
        HarmDirection::To,
        starts.into_iter().chain(heart),
        |link| is_passable(&mesh, link, kit - Travel::GAUSS_JUMP),
    );
    for index in 0..mesh.pickups.len() {
        let damage = homeward.of_pickup(&mesh, &mesh.pickups[index]);
        mesh.pickups[index].return_damage = damage.unwrap_or(FULL_HEALTH);
        cancel.check()?;
    }
    for id in mesh.areas.ids() {
        mesh.areas[id].return_damage = homeward.of_area(id).unwrap_or(0.0);
        let traits = &mut mesh.areas[id].ground.traits;
        traits.set(Traits::REACHABLE, is_open(&flood, id));
        traits.set(Traits::TRAP, homeward.of_area(id).is_none());
    }
    for index in super::drifts::swept_past(&mesh, &spawns, cancel)? {
        mesh.pickups[index].access = Access::Barred(Obstacle::Drift);
    }
    // The way out may take equipment that lies near the spawn point.
    let mut ways_out = BTreeMap::new();
    for spawn in &mut spawns {
        let Some(Spot { area, .. }) = spawn
            .spot
            .filter(|spot| to_heart.of_area(spot.area).is_none())
        else {
            continue;
        };
        if let Entry::Vacant(unknown) = ways_out.entry(area) {
            let flood = flood_from(&mesh, &[area], kit, cancel)?;
            let is_reached = |area| is_open(&flood, area);
            unknown.insert(heart.is_some_and(|heart| {
                is_reached(heart)
                    && Damages::find(&mesh, HarmDirection::From, [area], |link| {
                        is_reached(link.to)
                    })
                    .of_area(heart)
                    .is_some()
            }));
        }
        if !ways_out[&area] {
            spawn.obstacle.get_or_insert(Obstacle::NoWayOut);
        }
    }
    Ok(Mesh { spawns, ..mesh })
}

/// Each where it comes to rest, and as yet with no way to it.
pub fn pickups(terrain: &Terrain, cancel: Cancel) -> Result<Vec<Pickup>, BuildError> {
    (terrain.map.entities.iter())
        .filter_map(|entity| pickup(terrain, entity))
        .map(|pickup| cancel.check().map(|()| pickup))
        .collect()
}

/// Weapons fall as points, and everything else as a box as wide as a player.
fn pickup(terrain: &Terrain, entity: &Entity) -> Option<Pickup> {
    let item_kind = ItemKind::of(entity.class()).filter(|_| entity.in_deathmatch())?;
    let hull = if matches!(item_kind, ItemKind::Weapon(_)) {
        Hull::Point
    } else {
        Hull::Ducked
    };
    let origin = entity.origin();
    let at = terrain
        .sweep(hull, origin, origin - Vec3::Z * 8192.0, &Poses::default())
        .end;
    Some(Pickup {
        class: entity.class().into(),
        item_kind,
        at,
        access: Access::Barred(Obstacle::NoFooting),
        damage: 0.0,
        return_damage: 0.0,
    })
}

/// Whether a link's mover can be had, given the areas that have been reached.
fn is_workable(mesh: &Mesh, link: &Link, reached: impl Fn(AreaId) -> bool) -> bool {
    link.need.as_ref().is_none_or(|need| {
        let switched = need.switch.is_some()
            && need
                .stance
                .into_iter()
                .chain(need.keys().map(|key| key.stance))
                .all(|stance| reached(stance.area));
        switched
            || need.stop.index == 0
            || mesh
                .mover(need.stop.mover)
                .arrives_by_itself(need.stop.index)
    })
}

/// First on foot, then with the `kit` and whatever equipment was reached, and last as if every door were open.
fn flood_from(
    mesh: &Mesh,
    starts: &[AreaId],
    kit: Travel,
    cancel: Cancel,
) -> Result<Flood, BuildError> {
    let mut flood: Flood = vec![None; mesh.areas.len()];
    for start in starts {
        flood[start.index()] = Some(Access::Open {
            equipment: Travel::empty(),
        });
    }
    let mut owned = Travel::empty();
    loop {
        cancel.check()?;
        let grew = spread(mesh, &mut flood, |link, access, flood| {
            let Access::Open { equipment } = access else {
                return None;
            };
            let needed = link.travel & Travel::EQUIPPED;
            let open = owned.contains(needed)
                && is_workable(mesh, link, |area| flood[area.index()].is_some());
            open.then_some(Access::Open {
                equipment: equipment | needed,
            })
        });
        let found = mesh.pickups.iter().filter(|pickup| {
            !Travel::enabled_by(pickup.item_kind).is_empty()
                && best_access(mesh, &flood, pickup).is_some()
        });
        let dispensed =
            (mesh.dispensers.iter()).filter(|it| flood[it.stance.area.index()].is_some());
        let found: Travel = (found.map(|pickup| Travel::enabled_by(pickup.item_kind)))
            .chain(dispensed.map(|it| it.equipment))
            .chain([owned, kit])
            .collect();
        match (grew, found == owned) {
            (true, _) => {}
            (false, false) => owned = found,
            (false, true) => break,
        }
    }
    spread(mesh, &mut flood, |link, access, _| {
        match (access, &link.need) {
            (Access::Barred(_), _) => Some(access),
            (_, need) => Some(Access::Barred(Obstacle::Mover {
                model: mesh.mover(need.as_ref()?.stop.mover).model,
            })),
        }
    });
    Ok(flood)
}

/// Extends a flood over the links that `cross` allows, and says whether it grew.
fn spread(
    mesh: &Mesh,
    flood: &mut Flood,
    cross: impl Fn(&Link, Access, &Flood) -> Option<Access>,
) -> bool {
    let mut open: Vec<(AreaId, Access)> = mesh
        .areas
        .ids()
        .filter_map(|id| Some((id, flood[id.index()]?)))
        .collect();
    let mut grew = false;
    while let Some((area, access)) = open.pop() {
        for (_, link) in mesh.links_from(area) {
            if flood[link.to.index()].is_none()
                && let Some(access) = cross(link, access, flood)
            {
                flood[link.to.index()] = Some(access);
                open.push((link.to, access));
                grew = true;
            }
        }
    }
    grew
}

fn best_access(mesh: &Mesh, flood: &Flood, pickup: &Pickup) -> Option<Access> {
    let mut found = Vec::new();
    mesh.areas
        .each_within_reach(pickup.at, pickup.reach(), |spot, _| {
            found.extend(flood[spot.area.index()])
        });
    found.into_iter().min_by_key(|access| match access {
        Access::Open { equipment } => equipment.bits(),
        Access::Barred(_) => u32::MAX,
    })
}

fn access(mesh: &Mesh, terrain: &Terrain, flood: &Flood, pickup: &Pickup) -> Access {
    let point = pickup.at;
    best_access(mesh, flood, pickup).unwrap_or_else(|| {
        let mut has_footing = false;
        mesh.areas
            .each_within_reach(point, pickup.reach(), |_, _| has_footing = true);
        let nearest = has_footing.then(|| nearest_reached(mesh, flood, point));
        Access::Barred(match nearest.flatten() {
            Some(ground) => Obstacle::Gap {
                across: across(ground, point),
                below: point.z - ground.z,
            },
            _ if !terrain.fits(Hull::Point, point + Vec3::Z, &Poses::default()) => {
                Obstacle::InSolid
            }
            _ => Obstacle::NoFooting,
        })
    })
}

/// The nearest point of the ground that can be reached, sought in ever larger boxes.
fn nearest_reached(mesh: &Mesh, flood: &Flood, point: Vec3) -> Option<Vec3> {
    [256.0, 1024.0, 4096.0, f32::INFINITY]
        .into_iter()
        .find_map(|reach| {
            let mut found = Vec::new();
            let within = Bounds::around(point, Vec3::splat(reach + 1.0));
            mesh.areas.each(within, |id, area| {
                if is_open(flood, id) {
                    let ground = area.nearest(point.truncate());
                    found.push((ground.distance(point), id, ground));
                }
            });
            let nearest = found
                .iter()
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
            (nearest.0 <= reach).then_some(nearest.2)
        })
}

fn is_passable(mesh: &Mesh, link: &Link, kit: Travel) -> bool {
    kit.contains(link.travel & Travel::EQUIPPED) && is_workable(mesh, link, |_| true)
}

/// For each area, those from which anyone with this kit can get to it in one move.
fn incoming(mesh: &Mesh, kit: Travel) -> Vec<Vec<AreaId>> {
    let mut incoming = vec![Vec::new(); mesh.areas.len()];
    for link in mesh
        .links
        .iter()
        .filter(|link| is_passable(mesh, link, kit))
    {
        incoming[link.to.index()].push(link.from);
    }
    incoming
}

/// For each area, whether it leads to one of the ends.
fn leading_to(incoming: &[Vec<AreaId>], ends: impl IntoIterator<Item = AreaId>) -> Vec<bool> {
    let (mut leads, mut open) = (vec![false; incoming.len()], Vec::from_iter(ends));
    while let Some(area) = open.pop() {
        if !std::mem::replace(&mut leads[area.index()], true) {
            open.extend(&incoming[area.index()]);
        }
    }
    leads
}

/// An area in the main part of the map: the largest group of spawn points and pickups that all
/// lead to each other.
fn heart(
    mesh: &Mesh,
    incoming: &[Vec<AreaId>],
    starts: &[AreaId],
    cancel: Cancel,
) -> Result<Option<AreaId>, BuildError> {
    let mut outgoing = vec![Vec::new(); incoming.len()];
    for to in mesh.areas.ids() {
        incoming[to.index()]
            .iter()
            .for_each(|from| outgoing[from.index()].push(to));
    }
    let reachable = mesh
        .pickups
        .iter()
        .filter(|pickup| matches!(pickup.access, Access::Open { .. }));
    let floors = reachable
        .filter_map(|pickup| mesh.areas.underfoot(pickup.at))
        .map(|spot: Spot| spot.area);
    let mut sites: Vec<AreaId> = starts.iter().copied().chain(floors).collect();
    let mut best = None;
    while let Some(&site) = sites
        .first()
        .filter(|_| best.is_none_or(|(count, _)| count < sites.len()))
    {
        let (to, from) = (leading_to(incoming, [site]), leading_to(&outgoing, [site]));
        cancel.check()?;
        let before = sites.len();
        sites.retain(|other| !(to[other.index()] && from[other.index()]));
        best = best.max(Some((before - sites.len(), site)));
    }
    Ok(best.map(|best| best.1))
}

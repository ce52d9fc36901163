//! How much of a map the picture shows.

use racc_base::geometry::Bounds;
use racc_nav::mesh::{Area, AreaId, Mesh, Traits};

/// The reachable ground, or all of it on a map where there is none.
pub fn main_ground(mesh: &Mesh) -> Vec<&Area> {
    let (reachable, others): (Vec<_>, Vec<_>) = mesh
        .areas
        .iter()
        .partition(|area| area.is(Traits::REACHABLE));
    if reachable.is_empty() {
        others
    } else {
        reachable
    }
}

fn bounds_of<'a>(areas: impl Iterator<Item = &'a Area>) -> Bounds {
    areas
        .map(Area::bounds)
        .reduce(Bounds::union)
        .unwrap_or_default()
}

/// Takes in the pickups and spawns too, but not the far corners of a box of sky round the map.
pub fn frame(mesh: &Mesh, ground: &[&Area]) -> Bounds {
    let world = bounds_of(mesh.areas.iter());
    let played = bounds_of(ground.iter().copied());
    let pickups = mesh.pickups.iter().map(|pickup| pickup.at);
    let sites = pickups.chain(mesh.spawns.iter().map(|spawn| spawn.origin));
    let frame = sites.fold(played, |frame, site| {
        frame.union(world.nearest(site).into())
    });
    let border = 32.0 + 0.025 * frame.size().truncate().max_element();
    frame.reaching(border, 0.0, 0.0)
}

/// For each area, whether it is unreachable and unreachable ground leads to it from one of `open`.
fn unreachable_from(mesh: &Mesh, mut open: Vec<AreaId>) -> Vec<bool> {
    let mut found = vec![false; mesh.areas.len()];
    while let Some(id) = open.pop() {
        if !mesh.areas[id].is(Traits::REACHABLE) && !found[id.index()] {
            found[id.index()] = true;
            open.extend(mesh.links_from(id).map(|(_, link)| link.to));
        }
    }
    found
}

/// In the order of drawing. Ground that runs out of the frame or overhangs the whole map, with no
/// pickup on it, is the outside: it would fill every gap between the rooms, and is left out.
pub fn areas_to_draw<'a>(mesh: &'a Mesh, ground: &[&Area], frame: Bounds) -> Vec<&'a Area> {
    let played = bounds_of(ground.iter().copied());
    let sticks_out = |id: &AreaId| {
        let area = &mesh.areas[*id];
        let limit = if area.centre.z > frame.max.z {
            played
        } else {
            frame
        };
        let mut corners = area.corners.iter();
        corners.any(|&corner| limit.nearest(corner.extend(0.0)).truncate() != corner)
    };
    let outside = unreachable_from(mesh, mesh.areas.ids().filter(sticks_out).collect());
    let floors = mesh
        .pickups
        .iter()
        .filter_map(|pickup| mesh.areas.underfoot(pickup.at));
    let stocked = unreachable_from(mesh, floors.map(|spot| spot.area).collect());
    let mut areas: Vec<&Area> = mesh
        .areas
        .ids()
        .filter(|id| stocked[id.index()] || !outside[id.index()])
        .map(|id| &mesh.areas[id])
        .collect();
    // Unreachable ground goes underneath, since much of it is roofs.
    areas.sort_by_key(|area| {
        let layer = (area.is(Traits::REACHABLE), area.is(Traits::LADDER));
        (layer, area.centre.z as i32)
    });
    areas
}

//! Finds each room's hiding places.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_map::LineOfSight;

use super::patches::is_firm;
use super::rooms::free_around;
use super::{Geography, SHOULDERS};
use crate::grid::Grid;
use crate::mesh::{Mesh, Traits};

const MOST_IN_A_ROOM: usize = 4;
const APART: f32 = 160.0;
const FROM_SPAWNS: f32 = 128.0;

pub fn find(geography: &mut Geography, mesh: &Mesh, cancel: &AtomicBool) {
    let mut found: Vec<Vec<(f32, Vec3)>> = geography.rooms.iter().map(|_| Vec::new()).collect();
    let spawns = Grid::new(
        mesh.spawns.iter().map(|it| it.origin.into()).collect(),
        256.0,
    );
    let areas = mesh.areas.ids().zip(mesh.areas.iter());
    let areas = areas.take_while(|_| !cancel.load(Ordering::Relaxed));
    for (id, area) in
        areas.filter(|(_, area)| is_firm(area) && area.size() > 1000.0 && !area.is(Traits::TRAP))
    {
        for at in area
            .corners
            .iter()
            .map(|&corner| area.well_inside(corner, 8.0))
        {
            let is_walled = || {
                free_around(&geography.walls, at, 48.0)
                    .iter()
                    .filter(|&&free| free < 48.0)
                    .count()
                    >= 5
            };
            let Some(post) = geography.post_in(id, at).filter(|_| is_walled()) else {
                continue;
            };
            let room = geography.room_of(post);
            let sees = |point: Vec3| geography.walls.is_clear(at + SHOULDERS, point + SHOULDERS);
            let seen_from = room
                .doorways
                .iter()
                .filter(|door| sees(geography.post(door.outside).at))
                .count();
            // Whoever stands on a spawn point is killed by the next to appear there.
            let mut is_spawn = false;
            spawns.each(Bounds::around(at, Vec3::splat(FROM_SPAWNS)), |index| {
                is_spawn |= mesh.spawns[index].origin.distance(at) < FROM_SPAWNS;
            });
            if !is_spawn
                && sees(geography.post(room.posts[0]).at)
                && 2 * seen_from <= room.doorways.len()
            {
                found[geography.post(post).room.index()]
                    .push((seen_from as f32 + geography.post(post).traffic, at));
            }
        }
    }
    for (room, mut found) in geography.rooms.iter_mut().zip(found) {
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, at) in found {
            let places = &mut room.hiding_places;
            if places.len() < MOST_IN_A_ROOM
                && places.iter().all(|known| known.distance(at) > APART)
            {
                places.push(at);
            }
        }
    }
}

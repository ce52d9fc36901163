//! Links on which a player is carried: lifts, trains and teleporters.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_map::Hull;

use super::BuildError;
use super::draft::Draft;
use crate::mesh::{
    Area, AreaId, Drive, Link, Mover, MoverKind, MoverStop, Spot, Traits, Travel, Way,
};
use crate::terrain::{Effect, Poses};

pub fn link(draft: &mut Draft) -> Result<(), BuildError> {
    let terrain = draft.terrain;
    for id in draft.areas.ids() {
        let area = &draft.areas[id];
        let Some(on) = area.ground.on.filter(|_| !area.is(Traits::TELEPORTER)) else {
            continue;
        };
        draft.check()?;
        let mover = terrain.mover(on.mover);
        let Some((next, offset)) = next_stop(mover, on) else {
            continue;
        };
        let Some((from, to)) = place_aboard(draft, id, next, offset) else {
            continue;
        };
        let crouch = area.is(Traits::CROUCH) || draft.areas[to.area].is(Traits::CROUCH);
        // A train's way between its stops need not be straight.
        let lifted = |point: Vec3| point + Vec3::Z * 0.5;
        let way = terrain.sweep(
            Hull::of_player(crouch),
            lifted(from),
            lifted(to.at),
            &Poses::default().without(on.mover),
        );
        let only_a_door = way
            .solid
            .is_some_and(|solid| terrain.solids[solid].when.is_some());
        if way.is_clear() || only_a_door || mover.kind == MoverKind::Train && mover.stops.len() > 2
        {
            let travel = if crouch {
                Travel::CROUCH
            } else {
                Travel::empty()
            };
            draft.add(
                Link {
                    from: id,
                    to: to.area,
                    travel,
                    way: Way::Carried { from, to: to.at },
                    seconds: mover.travel,
                    need: None,
                },
                Some(next),
            );
        }
    }
    Ok(())
}

/// Where to stand in an area of a mover, and where that is at its next stop. Only part of its deck
/// may have headroom there.
fn place_aboard(draft: &Draft, id: AreaId, next: MoverStop, offset: Vec3) -> Option<(Vec3, Spot)> {
    let (area, is_deck) = (&draft.areas[id], |other: &Area| {
        other.ground.on == Some(next)
    });
    let middle = area.well_inside(area.centre.truncate(), 16.0);
    if let Some(to) = draft
        .areas
        .nearest(middle + offset, [0.0, 1.0, 1.0], is_deck)
    {
        return Some((middle, to));
    }
    let near = draft
        .areas
        .nearest(middle + offset, [128.0, 1.0, 1.0], is_deck)?;
    let at = draft.areas[near.area].well_inside(near.at.truncate(), 16.0);
    let from = at - offset;
    (area.nearest(from.truncate()).distance(from) < 1.0).then_some((from, Spot { at, ..near }))
}

/// Where a mover takes its rider from a stop, and how far that is.
fn next_stop(mover: &Mover, from: MoverStop) -> Option<(MoverStop, Vec3)> {
    let next = (usize::from(from.index) + 1) % mover.stops.len();
    let offset = mover.stops[next]?.origin - mover.stops[usize::from(from.index)]?.origin;
    let stays = match mover.drive {
        Drive::Stays => next == 0,
        // A platform waits at the top for as long as someone is on it.
        Drive::Returns { .. } => mover.kind == MoverKind::Lift && next == 0 && offset.z < 0.0,
        Drive::Toggles | Drive::Cycles { .. } => false,
    };
    (mover.carries() && !stays).then_some((
        MoverStop {
            index: next as u8,
            ..from
        },
        offset,
    ))
}

pub fn teleport(draft: &mut Draft, id: AreaId) {
    let area = &draft.areas[id];
    if !area.is(Traits::TELEPORTER) {
        return;
    }
    let (terrain, from, hull) = (
        draft.terrain,
        area.centre,
        Hull::of_player(area.is(Traits::CROUCH)),
    );
    let centre = hull.centre(from + Vec3::Z * 0.1);
    let exits = terrain
        .volumes_near(Bounds::around(centre, hull.half_size()))
        .filter_map(|volume| match volume.effect {
            Effect::Teleport { feet } if volume.brush.holds(&terrain.map.hulls, hull, centre) => {
                Some((feet, volume.when))
            }
            _ => None,
        });
    let Some((exit, when)) = exits.min_by_key(|exit| exit.1.is_some()) else {
        return;
    };
    if let Some((to, gravity)) = draft.put_down(exit, draft.gravity(id)) {
        draft.reach(to.area, gravity);
        draft.add(
            Link {
                from: id,
                to: to.area,
                travel: Travel::TELEPORT,
                way: Way::Carried { from, to: to.at },
                seconds: 0.5,
                need: None,
            },
            when,
        );
    }
}

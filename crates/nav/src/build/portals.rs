//! Turns crossings into links, narrowed so that paths keep clear of walls and ledges.

use glam::{Vec2, Vec3};
use racc_base::geometry::{Bounds, across, nearest_share};
use racc_games::physics::DUCKED_PACE;

use super::BuildError;
use super::borders::{Borders, Crossing, Fence, LEDGE_MARGIN, conflict};
use super::draft::Draft;
use crate::grid::Grid;
use crate::mesh::{Area, Ground, Link, Traits, Travel, Way};

/// What it costs to pass a portal that has no room at all, so that paths prefer the open floor.
const SQUEEZE_SECONDS: f32 = 0.15;

pub fn link(draft: &mut Draft, borders: &Borders) -> Result<(), BuildError> {
    let boxes = borders
        .fences
        .iter()
        .map(|fence| Bounds::between(fence.ends[0], fence.ends[1]));
    let grid = Grid::new(boxes.collect(), 96.0);
    let mut near: Vec<&Fence> = Vec::new();
    for crossing in &borders.crossings {
        let (from, to) = (&draft.areas[crossing.from], &draft.areas[crossing.to]);
        if from.is(Traits::TELEPORTER)
            || is_swept_past(crossing, from, draft.terrain.physics.max_speed)
        {
            continue;
        }
        near.clear();
        let special = |ground: Ground| {
            ground.traits
                & (Traits::CROUCH
                    | Traits::TELEPORTER
                    | Traits::UPDRAFT
                    | Traits::PIT
                    | Traits::SNAG)
        };
        grid.each(
            Bounds::between(crossing.left, crossing.right).reaching(LEDGE_MARGIN, 20.0, 20.0),
            |index| {
                let fence = &borders.fences[index];
                // A fence that runs along the portal is the portal itself, as passers-by see it.
                let runs_along = fence
                    .ends
                    .iter()
                    .all(|&end| distance_to_line(end, crossing) < 0.5);
                let enters = special(from.ground) != special(to.ground)
                    || from.ground.on != to.ground.on
                    || from.ground.drift != to.ground.drift;
                if !(conflict(&fence.ground, &from.ground)
                    || conflict(&fence.ground, &to.ground)
                    || runs_along && enters)
                {
                    near.push(fence);
                }
            },
        );
        let (left, room) = clear_of(&near, crossing.left, crossing.right);
        let (right, _) = clear_of(&near, crossing.right, left);
        let (travel, seconds) = (travel(crossing, from, to), SQUEEZE_SECONDS * (1.0 - room));
        draft.add(
            Link {
                from: crossing.from,
                to: crossing.to,
                travel,
                way: Way::Portal { left, right },
                seconds,
                need: None,
            },
            None,
        );
        draft.check()?;
    }
    Ok(())
}

/// Whether a drift that cannot be outrun keeps a player from an edge of its area.
fn is_swept_past(crossing: &Crossing, from: &Area, max_speed: f32) -> bool {
    let (downstream, strength) = from.ground.drift.normalize_and_length();
    let outward = downstream.dot(
        -(crossing.left - crossing.right)
            .truncate()
            .perp()
            .normalize_or_zero(),
    );
    let (speed, steepest) = if from.is(Traits::CROUCH) {
        (max_speed * DUCKED_PACE, 0.3)
    } else {
        (max_speed, -0.7)
    };
    strength > speed && outward < steepest
}

fn distance_to_line(point: Vec3, crossing: &Crossing) -> f32 {
    (crossing.right - crossing.left)
        .truncate()
        .normalize_or_zero()
        .perp_dot((point - crossing.left).truncate())
        .abs()
}

/// The first point from `end` toward `other` that keeps every margin, or else the one that does
/// best, with the share of its margin that it keeps.
fn clear_of(fences: &[&Fence], end: Vec3, other: Vec3) -> (Vec3, f32) {
    const STEP: f32 = 3.5;
    const FARTHEST: f32 = 56.0;
    let room = |point: Vec3| {
        let shares = fences.iter().map(|fence| {
            let [a, b] = fence.ends;
            across(
                a.lerp(
                    b,
                    nearest_share(a.truncate(), b.truncate(), point.truncate()),
                ),
                point,
            ) / fence.margin
        });
        shares.fold(1.0, f32::min)
    };
    let length = end.distance(other);
    let steps = (length.min(FARTHEST) / STEP).ceil().max(2.0);
    let mut best = (end, room(end));
    for step in 1..=steps as u32 {
        if best.1 > 0.99 {
            break;
        }
        let point = end.move_towards(other, length.min(FARTHEST) * step as f32 / steps);
        best = Some((point, room(point)))
            .filter(|next| next.1 > best.1 + 0.01)
            .unwrap_or(best);
    }
    best
}

fn travel(crossing: &Crossing, from: &Area, to: &Area) -> Travel {
    let mut travel = if to.is(Traits::WATER | Traits::SURFACE) {
        Travel::SWIM
    } else {
        Travel::WALK
    };
    travel.set(
        Travel::STAIRS,
        crossing.rise.abs() > 2.0 && travel == Travel::WALK,
    );
    travel.set(Travel::SLOPE, to.slope.length() > 0.1);
    travel.set(Travel::CROUCH, crossing.low || to.is(Traits::CROUCH));
    if to.ground.drift != from.ground.drift || to.ground.drift != Vec2::ZERO {
        travel |= if to.is(Traits::BELT) || from.is(Traits::BELT) {
            Travel::CONVEYOR
        } else {
            Travel::PUSH
        };
    }
    travel
}

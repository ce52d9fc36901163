//! Finds the holds on each ladder, and the ways on and off them.

use glam::{Vec2, Vec3};
use racc_base::geometry::{across, heading};
use racc_games::physics::eyes;
use racc_map::Hull;

use super::BuildError;
use super::cancel::Cancel;
use super::draft::Draft;
use crate::mesh::{Area, AreaId, Ground, Launch, Spot, Traits};
use crate::terrain::{Brush, Effect, Poses, Terrain};

/// Between holds, upwards and sideways.
const SPACING: [f32; 2] = [40.0, 64.0];
const MOST_HOLDS_A_FACE: f32 = 600.0;

pub fn holds(terrain: &Terrain, cancel: Cancel) -> Result<Vec<Area>, BuildError> {
    let mut holds: Vec<Area> = Vec::new();
    for volume in terrain
        .volumes
        .iter()
        .filter(|volume| volume.effect == Effect::Ladder && volume.when.is_none())
    {
        let size = volume.brush.bounds.size();
        let (broad, narrow) = if size.x < size.y {
            (Vec2::X, Vec2::Y)
        } else {
            (Vec2::Y, Vec2::X)
        };
        let first = holds.len();
        for side in [broad, -broad] {
            holds_on_face(terrain, &volume.brush, side, &mut holds);
        }
        if holds.len() == first || size.truncate().min_element() > 20.0 {
            for side in [narrow, -narrow] {
                holds_on_face(terrain, &volume.brush, side, &mut holds);
            }
        }
        cancel.check_areas(holds.len())?;
    }
    Ok(holds)
}

fn holds_on_face(terrain: &Terrain, ladder: &Brush, side: Vec2, holds: &mut Vec<Area>) {
    let (bounds, along) = (ladder.bounds, side.perp());
    let (width, depth) = (
        along.abs().dot(bounds.size().truncate()),
        side.abs().dot(bounds.size().truncate()),
    );
    // The hands reach a ladder that begins overhead, and the feet stay on to its very top.
    let (bottom, top) = (bounds.min.z - 30.0, bounds.max.z - 10.0);
    let rungs = ((top - bottom) / SPACING[0])
        .ceil()
        .clamp(1.0, MOST_HOLDS_A_FACE);
    let columns = (width / SPACING[1])
        .round()
        .clamp(1.0, MOST_HOLDS_A_FACE / rungs);
    for column in 0..columns as u32 {
        let middle =
            bounds.centre().truncate() + along * width * ((column as f32 + 0.5) / columns - 0.5);
        for rung in 0..=rungs as u32 {
            let height = bottom + (top - bottom) * rung as f32 / rungs;
            let shifts = [0.0, 8.0, -8.0, 16.0, -16.0, 24.0, -24.0];
            let tries = [Hull::Standing, Hull::Ducked]
                .into_iter()
                .flat_map(|hull| shifts.map(|shift| (hull, shift)));
            holds.extend(tries.into_iter().find_map(|(hull, shift)| {
                let reach = (side * (depth / 2.0 + 24.0)).extend(0.0);
                let centre = (middle + along * shift).extend(height);
                hold(
                    terrain,
                    ladder,
                    hull,
                    [centre + reach, centre - reach],
                    side,
                )
            }));
        }
    }
}

/// Where a player who comes along this line is on the ladder, if he fits there.
fn hold(
    terrain: &Terrain,
    ladder: &Brush,
    hull: Hull,
    [from, to]: [Vec3; 2],
    side: Vec2,
) -> Option<Area> {
    let hulls = &terrain.map.hulls;
    let contact = ladder.trace(hulls, hull, hull.centre(from), hull.centre(to))?;
    let feet = from.lerp(to, contact.fraction) - (side * 0.5).extend(0.0);
    let facing = ladder.face_toward(hulls, hull.centre(feet))?.truncate();
    let facing = if facing.dot(side) > 0.5 {
        facing.normalize()
    } else {
        side
    };
    let room = terrain.sweep(hull, feet, feet, &Poses::default());
    let gate = match room.solid {
        _ if room.is_clear() => None,
        solid => Some(terrain.out_of_the_way(terrain.solids[solid?].when?)?),
    };
    let mut traits = Traits::LADDER;
    traits.set(Traits::CROUCH, hull == Hull::Ducked);
    traits.set(
        Traits::SUBMERGED,
        terrain.liquid(eyes(feet, false)).is_liquid(),
    );
    let corners = [
        Vec2::new(-1.0, -1.0),
        Vec2::new(1.0, -1.0),
        Vec2::ONE,
        Vec2::new(-1.0, 1.0),
    ]
    .map(|corner| feet.truncate() + corner * 0.25);
    Some(Area {
        corners: corners.into(),
        centre: feet,
        slope: Vec2::ZERO,
        return_damage: 0.0,
        ground: Ground {
            traits,
            gate,
            facing,
            ..Ground::default()
        },
    })
}

/// From a floor to the holds near it, or from a hold to the next holds and to the floors near it.
pub fn link(draft: &mut Draft, area: AreaId) {
    const MOST_FAILURES: usize = 8;
    const FARTHEST_DISMOUNT: f32 = 260.0;
    let source = &draft.areas[area];
    let climbing = source.is(Traits::LADDER);
    let mut moves: Vec<(f32, Spot, Spot)> = Vec::new();
    let within = if climbing {
        source
            .bounds()
            .reaching(FARTHEST_DISMOUNT, FARTHEST_DISMOUNT, 60.0)
    } else {
        source.bounds().reaching(56.0, 80.0, 70.0)
    };
    draft.areas.each(within, |id, target| {
        let (from, to) = match (climbing, target.is(Traits::LADDER)) {
            (false, false) => return,
            (false, true) => (beside(source, target), target.centre),
            (true, false) => (source.centre, beside(target, source)),
            (true, true) => (source.centre, target.centre),
        };
        let (apart, rise) = (across(from, to), to.z - from.z);
        let is_near = (-100.0..70.0).contains(&rise)
            && apart
                < if climbing && target.is(Traits::LADDER) {
                    90.0
                } else {
                    64.0
                };
        // A ledge farther off is reached by letting go from about as far above it.
        let is_below = climbing
            && target.is(Traits::LEDGE)
            && apart > 60.0
            && (-apart - 40.0..(110.0 - apart).min(0.0)).contains(&rise);
        if is_near || is_below {
            moves.push((
                apart + rise.abs(),
                Spot { area, at: from },
                Spot { area: id, at: to },
            ));
        }
    });
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut failures = 0;
    for (_, from, to) in moves {
        let next_hold = climbing && draft.areas[to.area].is(Traits::LADDER);
        if failures == MOST_FAILURES
            || !draft.would_save(area, to.area, if next_hold { 0.3 } else { 0.8 }, false)
        {
            continue;
        }
        let mut step = draft.propose(from, to);
        // Backing off a ledge at a run would miss the ladder under it.
        step.stunt.speed = if to.at.z < from.at.z - 4.0 && !climbing {
            90.0
        } else {
            step.stunt.speed
        };
        let (mut ducked, mut jump) = (step, step);
        (ducked.stunt.crouch, ducked.stunt.tuck) = (true, true);
        (jump.stunt.launch, jump.stunt.tuck) = (Launch::Jump, climbing);
        if !climbing {
            draft.give_run_up(&mut jump, heading(from.at, to.at), 16.0);
        }
        let may_jump = if climbing {
            !next_hold && across(from.at, to.at) > 24.0
        } else {
            to.at.z > from.at.z
        };
        let variants = [
            Some(step),
            may_jump.then_some(jump),
            (!step.stunt.crouch).then_some(ducked),
        ];
        failures += usize::from(
            !variants
                .into_iter()
                .flatten()
                .any(|proposal| draft.attempt(proposal)),
        );
    }
}

/// The point of a floor from which to take a hold, or onto which to leave it.
fn beside(floor: &Area, hold: &Area) -> Vec3 {
    let in_front = hold.centre.truncate() + hold.ground.facing * 16.0;
    floor.well_inside(in_front, 10.0)
}

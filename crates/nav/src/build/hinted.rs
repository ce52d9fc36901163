//! Applies the hints: cuts blocked ground out of the floors, and adds links and marks.

use glam::{DVec2, Vec3};
use racc_base::geometry::{Bounds, heading};

use super::cancel::Cancel;
use super::draft::Draft;
use super::polygon::{Cut, Linear, Polygon};
use super::{BuildError, floors};
use crate::hints::{HintGait, Hints, LinkHint};
use crate::mesh::{Area, Landmark, Landmarks, Launch, Link, Spot, Stunt, Traits, Travel, Way};

/// How far from a hinted point its floor may be: sideways, down and up. That allows for a point
/// taken at a player's eyes.
const SNAP: [f32; 3] = [32.0, 72.0, 18.0];
const RUN_UP: f32 = 48.0;

/// Takes the blocked ground out of `areas`.
pub fn block(
    areas: &mut Vec<Area>,
    hints: &Hints,
    cancel: Cancel,
) -> Result<Landmarks, BuildError> {
    let mut landmarks = Landmarks {
        places: hints.places.clone(),
        ..Landmarks::default()
    };
    for (&bounds, number) in hints.blocks.iter().zip(1..) {
        let block = Landmarks::underfoot(bounds);
        let touched: Vec<Area> = areas
            .extract_if(.., |area| area.bounds().touches(&block))
            .collect();
        if touched.is_empty() {
            let misfit = format!("block {number} covers no floor");
            landmarks.misfits.push(misfit);
        }
        areas.extend(touched.into_iter().flat_map(|area| outside(area, block)));
        landmarks.blocks.push(block);
        cancel.check_areas(areas.len())?;
    }
    Ok(landmarks)
}

/// The convex parts of an area that a box leaves.
fn outside(area: Area, block: Bounds) -> Vec<Area> {
    let slope = area.slope.as_dvec2();
    let height = Linear {
        slope,
        base: f64::from(area.centre.z) - slope.dot(area.centre.truncate().as_dvec2()),
    };
    let coordinates = [DVec2::X, DVec2::Y].map(|slope| Linear { slope, base: 0.0 });
    let mut inside = Polygon(
        area.corners
            .iter()
            .map(|corner| corner.as_dvec2())
            .collect(),
    );
    let mut parts = Vec::new();
    for (axis, coordinate) in coordinates.into_iter().chain([height]).enumerate() {
        for (sign, side) in [(-1.0, block.min[axis]), (1.0, block.max[axis])] {
            let beyond = Linear {
                slope: coordinate.slope * sign,
                base: (coordinate.base - f64::from(side)) * sign,
            };
            match inside.cut(beyond) {
                Cut::Front => return vec![area],
                Cut::Back | Cut::Flush => {}
                Cut::Through(front, back) => {
                    parts.push(front);
                    inside = back;
                }
            }
        }
    }
    // A hold on a ladder is all or nothing.
    parts.retain(|part| !part.is_hairline() && !area.is(Traits::LADDER));
    let parts = parts.iter();
    parts
        .map(|part| floors::area(part, height, area.ground))
        .collect()
}

/// Comes before the search for stunts, so that it goes on from wherever a hinted link leads.
pub fn link_and_mark(draft: &mut Draft, hints: &Hints) {
    // A link that is asked for may go through a block.
    let blocks = std::mem::take(&mut draft.landmarks.blocks);
    for (hint, number) in hints.links.iter().zip(1..) {
        if let Err(cause) = link(draft, hint) {
            let misfit = format!("link {number} {cause}");
            draft.landmarks.misfits.push(misfit);
        }
    }
    draft.landmarks.blocks = blocks;
    for (hint, number) in hints.spots.iter().zip(1..) {
        match floor(draft, hint.at) {
            Ok(spot) => draft.landmarks.marks.push(Landmark {
                kind: hint.kind,
                spot,
                yaw: hint.yaw,
            }),
            Err(cause) => {
                let misfit = format!("spot {number} {cause}");
                draft.landmarks.misfits.push(misfit);
            }
        }
    }
}

fn floor(draft: &Draft, at: Vec3) -> Result<Spot, String> {
    let spot = draft.areas.nearest(at, SNAP, |_| true);
    spot.ok_or_else(|| format!("has no floor at {:.0} {:.0} {:.0}", at.x, at.y, at.z))
}

fn link(draft: &mut Draft, hint: &LinkHint) -> Result<(), String> {
    let (from, to) = (floor(draft, hint.from)?, floor(draft, hint.to)?);
    if from.area == to.area {
        return Err("begins and ends in one area".into());
    }
    one_way(draft, from, to, hint.by);
    if hint.both_ways {
        one_way(draft, to, from, hint.by);
    }
    Ok(())
}

/// A move that fails its trial run is added all the same, as shaky: its author may know better.
fn one_way(draft: &mut Draft, from: Spot, to: Spot, gait: HintGait) {
    let mut proposal = draft.propose(from, to);
    let (launch, travel) = match gait {
        HintGait::Walk => (Launch::Step, Travel::WALK),
        HintGait::Crouch => (Launch::Step, Travel::WALK | Travel::CROUCH),
        HintGait::Jump => (Launch::Jump, Travel::GAP_JUMP),
        HintGait::LongJump => (Launch::LongJump, Travel::LONG_JUMP),
        HintGait::Teleport => {
            let carried = Link {
                from: from.area,
                to: to.area,
                travel: Travel::TELEPORT,
                way: Way::Carried {
                    from: from.at,
                    to: to.at,
                },
                seconds: 0.5,
                need: None,
            };
            return draft.add(carried, None);
        }
    };
    proposal.stunt.launch = launch;
    proposal.stunt.crouch |= gait == HintGait::Crouch;
    proposal.stunt.tuck |= gait != HintGait::Walk;
    if launch != Launch::Step {
        draft.give_run_up(&mut proposal, heading(from.at, to.at), RUN_UP);
    }
    if !draft.attempt(proposal) {
        let untried = Link {
            from: proposal.from,
            to: to.area,
            travel,
            way: Way::Stunt(Box::new(Stunt {
                shaky: true,
                ..proposal.stunt
            })),
            seconds: proposal.stunt.start.distance(to.at) / proposal.stunt.speed,
            need: None,
        };
        draft.add(untried, None);
    }
}

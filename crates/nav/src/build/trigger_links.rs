//! Moves into the volumes that carry a player off: pushes, and teleporters that are off the floor.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use racc_base::geometry::{Bounds, across, heading};
use racc_map::Hull;

use super::draft::Draft;
use super::trial_runs::Proposal;
use crate::mesh::{AreaId, Launch, Spot, Traits, Travel};
use crate::terrain::{Effect, Poses, Volume};

/// How many places around one volume are tried as a start, and how far apart they are.
const MOST_STARTS: usize = 10;
const START_SPACING: f32 = 56.0;
const MOST_FAILURES: usize = 10;

/// The starts that have been tried, by the middle of the volume that they were for.
#[derive(Default)]
pub struct Tried(BTreeMap<[u32; 3], Vec<Vec3>>);

impl Tried {
    fn admit(&mut self, middle: Vec3, start: Vec3, inside: bool) -> bool {
        let earlier = self
            .0
            .entry(middle.to_array().map(f32::to_bits))
            .or_default();
        let (most, spacing) = if inside {
            (2 * MOST_STARTS, START_SPACING / 4.0)
        } else {
            (MOST_STARTS, START_SPACING)
        };
        let admitted =
            earlier.len() < most && earlier.iter().all(|tried| tried.distance(start) > spacing);
        earlier.extend(admitted.then_some(start));
        admitted
    }
}

pub fn link(draft: &mut Draft, area: AreaId, tried: &mut Tried) {
    let (terrain, source) = (draft.terrain, draft.areas[area].clone());
    if source.is(Traits::LADDER | Traits::TELEPORTER) {
        return;
    }
    let (reach, depth) = if source.is(Traits::LEDGE) {
        (140.0, 1500.0)
    } else {
        (40.0, 0.0)
    };
    for volume in terrain.volumes_near(source.bounds().reaching(reach, depth, 115.0)) {
        let bounds = volume.brush.bounds;
        let start = Spot {
            area,
            at: source.well_inside(bounds.centre().truncate(), 6.0),
        };
        let inside = volume.brush.holds(
            &terrain.map.hulls,
            Hull::Standing,
            Hull::Standing.centre(start.at + Vec3::Z),
        );
        let is_worth_entering = match volume.effect {
            Effect::Push(push) => push.z > 1.0 || push.length() > terrain.physics.max_speed,
            Effect::Teleport { .. } => !has_floor(draft, bounds),
            _ => false,
        };
        if is_worth_entering
            && (inside || can_enter(draft, start.at, bounds))
            && tried.admit(bounds.centre(), start.at, inside)
        {
            enter(draft, start, volume, inside);
        }
    }
}

fn has_floor(draft: &Draft, teleporter: Bounds) -> bool {
    let mut found = false;
    draft.areas.each(
        teleporter.reaching(8.0, Hull::Standing.height(), 0.0),
        |_, area| found |= area.is(Traits::TELEPORTER),
    );
    found
}

/// Whether there is a way over to the volume and down into it, at a glance.
fn can_enter(draft: &Draft, from: Vec3, volume: Bounds) -> bool {
    let from = from + Vec3::Z * 30.0;
    let target = volume.nearest(from).move_towards(volume.centre(), 16.0);
    let over = target.with_z(from.z.max(target.z));
    [(from, over), (over, target)].iter().all(|&(a, b)| {
        draft
            .terrain
            .sweep(Hull::Point, a, b, &Poses::default())
            .is_clear()
    })
}

/// Goes in without a plan to see where that leads, and then aims at what was passed on the way.
fn enter(draft: &mut Draft, start: Spot, volume: &Volume, inside: bool) {
    let bounds = volume.brush.bounds;
    let entry = bounds.nearest(start.at).move_towards(bounds.centre(), 40.0);
    let sideways = match volume.effect {
        Effect::Push(push) if push.truncate().length() > 50.0 => push.truncate().normalize(),
        _ => Vec2::ZERO,
    };
    for launch in [Launch::Jump, Launch::Step] {
        let mut blind = Proposal {
            to: None,
            away: volume.when,
            ..draft.propose(start, start)
        };
        let stunt = &mut blind.stunt;
        (stunt.launch, stunt.wet) = (launch, false);
        stunt.aim = match volume.effect {
            Effect::Teleport { .. } => Hull::Standing.feet(entry),
            _ if sideways == Vec2::ZERO => bounds.centre().with_z(bounds.max.z + 8192.0),
            _ if inside => start.at + (sideways * 8192.0).extend(0.0),
            _ => start.at + (heading(start.at, entry) * 8192.0).extend(0.0),
        };
        // Far from anywhere, so that it ends only by coming to rest.
        stunt.landing = stunt.aim + Vec3::Z * 8192.0;
        if !inside && launch == Launch::Jump {
            draft.give_run_up(&mut blind, heading(start.at, entry), 32.0);
        }
        let outcome = draft.trial_run(&blind);
        if outcome.travel.intersects(Travel::PUSH | Travel::TELEPORT) {
            draft.adopt(&blind, &outcome);
            if !outcome.travel.contains(Travel::TELEPORT) {
                let way_in = if inside {
                    Vec2::ZERO
                } else {
                    heading(start.at, entry)
                };
                steer_off(draft, start, &blind, way_in, &outcome.track);
            }
        }
    }
}

fn steer_off(draft: &mut Draft, start: Spot, blind: &Proposal, way_in: Vec2, track: &[Vec3]) {
    const FARTHEST: f32 = 600.0;
    let Some(&top) = track
        .iter()
        .max_by(|a, b| a.z.total_cmp(&b.z))
        .filter(|top| top.z > start.at.z + 70.0)
    else {
        return;
    };
    let mut targets: Vec<(f32, Spot)> = Vec::new();
    draft.areas.each(
        Bounds::from(top).reaching(FARTHEST, top.z - start.at.z - 40.0, 10.0),
        |id, area| {
            let at = area.well_inside(top.truncate(), 16.0);
            if area.is(Traits::LEDGE)
                && !area.is(Traits::UPDRAFT)
                && way_in.dot(heading(start.at, at)) > if way_in == Vec2::ZERO { -1.0 } else { 0.7 }
            {
                targets.push((across(top, at), Spot { area: id, at }));
            }
        },
    );
    targets.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut failures = 0;
    for (_, target) in targets {
        let over = target.at + Vec3::Z * 16.0;
        let level = track.iter().find(|point| point.z > over.z).unwrap_or(&top);
        let in_sight = [*level, top].iter().any(|&from| {
            draft
                .terrain
                .sweep(Hull::Ducked, from, over, &Poses::default())
                .is_clear()
        });
        if failures == MOST_FAILURES
            || !in_sight
            || !draft.would_save(start.area, target.area, 2.0, false)
        {
            continue;
        }
        let variants = [1.0, 0.4, 0.0].map(|share| {
            let mut proposal = Proposal {
                away: blind.away,
                ..draft.propose(start, target)
            };
            let stunt = &mut proposal.stunt;
            (stunt.launch, stunt.speed, stunt.tuck) =
                (blind.stunt.launch, stunt.speed * share, true);
            if share > 0.0 {
                draft.give_run_up(&mut proposal, heading(start.at, target.at), 40.0);
            }
            proposal
        });
        failures += usize::from(!variants.into_iter().any(|proposal| draft.attempt(proposal)));
    }
}

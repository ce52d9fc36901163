//! What lies beyond each edge of each area: a neighbour within a step, a wall, or a fall.

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;
use racc_map::Hull;

use super::BuildError;
use super::cancel::Cancel;
use crate::mesh::{Area, AreaId, Areas, Ground, MoverStop, Spot, Traits};
use crate::terrain::{Poses, Terrain};

/// How far beyond an edge its neighbours are looked for.
const PROBE: f32 = 0.3;
const LEDGE_SPACING: f32 = 40.0;
/// How far a walker's centre keeps from a wall, and from a fall.
const WALL_MARGIN: f32 = 6.0;
pub const LEDGE_MARGIN: f32 = 14.0;

#[derive(Default)]
pub struct Borders {
    pub crossings: Vec<Crossing>,
    pub fences: Vec<Fence>,
    /// In the order of their areas.
    pub ledges: Vec<Ledge>,
}

/// A stretch of edge over which one can step into a neighbour.
pub struct Crossing {
    pub from: AreaId,
    pub to: AreaId,
    pub right: Vec3,
    pub left: Vec3,
    pub rise: f32,
    /// The step can only be taken ducked.
    pub low: bool,
}

/// A stretch of edge to keep away from.
pub struct Fence {
    pub ends: [Vec3; 2],
    pub margin: f32,
    /// Of the area that it borders.
    pub ground: Ground,
}

/// A point on an edge that one can step off.
#[derive(Clone, Copy)]
pub struct Ledge {
    pub area: AreaId,
    pub at: Vec3,
    pub out: Vec2,
    /// Only a ducked player fits past it.
    pub low: bool,
    /// Where something let go just beyond it comes down.
    pub below: Option<Spot>,
    /// Where a mover has to be for the way down to be open.
    pub away: Option<MoverStop>,
}

/// Whether two grounds need one mover in two places.
pub fn conflict(a: &Ground, b: &Ground) -> bool {
    a.needs().any(|one| {
        b.needs()
            .any(|other| one.mover == other.mover && one.index != other.index)
    })
}

/// Also marks the areas that have a ledge.
pub fn find(terrain: &Terrain, areas: &mut Areas, cancel: Cancel) -> Result<Borders, BuildError> {
    let mut borders = Borders::default();
    for id in areas.ids().filter(|&id| !areas[id].is(Traits::LADDER)) {
        for (a, b) in areas[id].edges().filter(|(a, b)| a.distance(*b) > 0.1) {
            Edge {
                terrain,
                areas,
                id,
                ends: [a, b].map(|end| areas[id].lift(end)),
                out: (a - b).perp().normalize(),
            }
            .find(&mut borders);
            cancel.check_links(borders.crossings.len().max(borders.ledges.len()))?;
        }
    }
    for ledge in &borders.ledges {
        areas[ledge.area].ground.traits |= Traits::LEDGE;
    }
    Ok(borders)
}

struct Edge<'a> {
    terrain: &'a Terrain<'a>,
    areas: &'a Areas,
    id: AreaId,
    ends: [Vec3; 2],
    out: Vec2,
}

impl Edge<'_> {
    fn at(&self, share: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], share)
    }

    fn ground(&self) -> &Ground {
        &self.areas[self.id].ground
    }

    fn is_deadlier(&self, other: &Area) -> bool {
        other.ground.is_deadly() && !self.ground().is_deadly()
    }

    fn fence(&self, (low, high): (f32, f32), margin: f32) -> Fence {
        Fence {
            ends: [self.at(low), self.at(high)],
            margin,
            ground: *self.ground(),
        }
    }

    fn find(&self, borders: &mut Borders) {
        let (own, step) = (self.ground(), self.terrain.physics.step_height + 0.1);
        let length = self.ends[0].distance(self.ends[1]);
        let mut covered = Vec::new();
        self.areas.each(
            Bounds::between(self.ends[0], self.ends[1]).reaching(1.0, step, step),
            |id, other| {
                if id == self.id || other.is(Traits::LADDER) || conflict(own, &other.ground) {
                    return;
                }
                let Some(span) = self
                    .shared_with(other, step)
                    .filter(|span| (span.1 - span.0) * length > 0.4)
                else {
                    return;
                };
                let Some(crossing) = self.crossing(id, other, span) else {
                    return;
                };
                borders.crossings.push(crossing);
                // A mover that is the floor next door may be elsewhere, a swimmer can go under a surface,
                // and deadly ground is jumped like a gap.
                if other.ground.on.is_none_or(|on| own.on == Some(on))
                    && !self.is_deadlier(other)
                    && (!other.is(Traits::SURFACE) || own.traits.contains(Traits::SURFACE))
                {
                    covered.push(span);
                }
                borders
                    .fences
                    .extend(margin_from(own, &other.ground).map(|margin| self.fence(span, margin)));
            },
        );
        covered.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut done = 0.0;
        for (low, high) in covered.into_iter().chain([(1.0, 1.0)]) {
            if (low - done) * length > 1.0 {
                self.find_open((done, low), length, borders);
            }
            done = high.max(done);
        }
    }

    /// The shares of the edge between which a neighbour is within a step.
    fn shared_with(&self, other: &Area, step: f32) -> Option<(f32, f32)> {
        let [a, b] = self.ends.map(|end| end.truncate() + self.out * PROBE);
        let (mut low, mut high) = other.clip(a, b)?;
        let (first, last) = (
            other.lift(a).z - self.ends[0].z,
            other.lift(b).z - self.ends[1].z,
        );
        if (last - first).abs() < 0.01 {
            return (first.abs() <= step).then_some((low, high));
        }
        let [one, another] = [-step, step].map(|limit| (limit - first) / (last - first));
        (low, high) = (low.max(one.min(another)), high.min(one.max(another)));
        (low < high).then_some((low, high))
    }

    /// `None` if there is no headroom for the step.
    fn crossing(&self, to: AreaId, other: &Area, (low, high): (f32, f32)) -> Option<Crossing> {
        let middle = self.at(low.midpoint(high));
        let rise = other.lift(middle.truncate() + self.out * PROBE).z - middle.z;
        let mut crossing = Crossing {
            from: self.id,
            to,
            right: self.at(low),
            left: self.at(high),
            rise,
            low: false,
        };
        if rise.abs() > 1.0 {
            let poses = Poses::default()
                .with(self.ground().needs())
                .with(other.ground.needs());
            let over_lower =
                middle + (self.out * PROBE * -rise.signum()).extend(rise.max(0.0) + 0.1);
            crossing.low = !self.terrain.fits(Hull::Standing, over_lower, &poses);
            if crossing.low && !self.terrain.fits(Hull::Ducked, over_lower, &poses) {
                return None;
            }
        }
        Some(crossing)
    }

    /// A stretch with no lasting neighbour.
    fn find_open(&self, (low, high): (f32, f32), length: f32, borders: &mut Borders) {
        let count = ((high - low) * length / LEDGE_SPACING).ceil();
        let share = |index: f32| low + (high - low) * index / count;
        let mut run: Option<(f32, f32)> = None;
        for index in (0..count as u32).map(|index| index as f32) {
            let before = borders.ledges.len();
            self.find_ledges(self.at(share(index + 0.5)), &mut borders.ledges);
            let is_ledge =
                borders.ledges.len() > before && !self.ground().traits.contains(Traits::WATER);
            let margin = if is_ledge { LEDGE_MARGIN } else { WALL_MARGIN };
            if let Some((start, margin)) = run.take_if(|run| run.1 != margin) {
                borders
                    .fences
                    .push(self.fence((start, share(index)), margin));
            }
            run.get_or_insert((share(index), margin));
        }
        borders
            .fences
            .extend(run.map(|(start, margin)| self.fence((start, high), margin)));
    }

    /// One ledge as the movers stand, and another if the way down ends on one that can leave.
    fn find_ledges(&self, at: Vec3, ledges: &mut Vec<Ledge>) {
        let uphill = self.areas[self.id].slope.dot(self.out).max(0.0);
        let beyond = at + self.out.extend(uphill + 0.25);
        let mut away = None;
        for _ in 0..2 {
            let poses = Poses::default().with(away).with(self.ground().needs());
            let (below, solid) = self.fall(beyond, &poses);
            let is_fall = below.is_none_or(|below| {
                at.z - below.at.z > self.terrain.physics.step_height
                    || self.is_deadlier(&self.areas[below.area])
            });
            if is_fall && self.terrain.fits(Hull::Ducked, beyond, &poses) {
                let low = !self.terrain.fits(Hull::Standing, beyond, &poses);
                ledges.push(Ledge {
                    area: self.id,
                    at,
                    out: self.out,
                    low,
                    below,
                    away,
                });
            }
            let blocking = solid
                .and_then(|solid| self.terrain.solids[solid].when)
                .filter(|stop| !poses.places(stop.mover));
            away = blocking.and_then(|stop| self.terrain.out_of_the_way(stop));
            if away.is_none() {
                break;
            }
        }
    }

    /// Follows a fall, and a slide down whatever is too steep, to the area and entity that end it.
    fn fall(&self, mut at: Vec3, poses: &Poses) -> (Option<Spot>, Option<usize>) {
        const FARTHEST: f32 = 4096.0;
        let present = |area: &Area| area.ground.needs().all(|stop| poses.admits(Some(stop)));
        let mut way = Vec3::NEG_Z;
        for _ in 0..6 {
            let sweep = self.terrain.sweep(
                Hull::Ducked,
                at,
                at + way * if way == Vec3::NEG_Z { FARTHEST } else { 48.0 },
                poses,
            );
            if self
                .terrain
                .liquid(Hull::Standing.centre(sweep.end))
                .is_liquid()
            {
                let afloat = |area: &Area| area.is(Traits::SURFACE) && present(area);
                if let Some(surface) =
                    self.areas
                        .nearest(sweep.end, [2.0, 0.0, at.z - sweep.end.z], afloat)
                {
                    return (Some(surface), sweep.solid);
                }
            }
            if sweep.hit_floor() {
                let floor = |area: &Area| !area.is(Traits::LADDER) && present(area);
                return (
                    self.areas.nearest(sweep.end, [1.0, 2.0, 2.0], floor),
                    sweep.solid,
                );
            } else if sweep.fraction == 0.0 && sweep.normal == Vec3::ZERO {
                return (None, sweep.solid);
            }
            at = sweep.end + sweep.normal * 0.25;
            way = Vec3::NEG_Z
                .reject_from_normalized(sweep.normal)
                .normalize_or(Vec3::NEG_Z);
        }
        (None, None)
    }
}

/// How far someone on one ground keeps from a neighbour that he is not going into.
fn margin_from(own: &Ground, other: &Ground) -> Option<f32> {
    let new = other.traits - own.traits;
    if other.harm > own.harm
        || new.intersects(Traits::TELEPORTER | Traits::UPDRAFT | Traits::PIT)
        || other.drift.length() > own.drift.length() + 50.0
    {
        Some(LEDGE_MARGIN)
    } else {
        new.intersects(Traits::CROUCH | Traits::SNAG)
            .then_some(WALL_MARGIN)
    }
}

//! The mesh, with what else the queries need to know of each area: its light, its width, the
//! liquids near it, and the ways out of it by air.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use racc_games::Physics;
use racc_map::{Contents, Hull, LineOfSight, Map, Surfaces};
use racc_nav::mesh::{Area, AreaId, Mesh, Spot, Traits};

use crate::space::Space;

/// A point this close beside an area belongs to it, since areas stop 16 units short of walls.
const ASIDE: f32 = 24.0;
const STEP: f32 = Physics::STOCK.step_height;
const DEEPEST: f32 = 4096.0;
/// A liquid within this of an area's edge is close.
const CLOSE: [f32; 2] = [40.0, 96.0];
/// Beyond this, more room makes no difference.
pub const WIDEST: f32 = 512.0;
/// How far over a floor a flyer keeps, where there is room.
const HOVER: f32 = 18.0;
const LONGEST_FLIGHT: f32 = 2048.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct AreaFacts {
    /// On the floor, from 0 to 255.
    pub light: f32,
    /// From wall to wall, the shortest way across.
    pub width: f32,
    /// There is water on it, however shallow.
    pub wet: bool,
    pub near_water: bool,
    /// Or slime.
    pub near_lava: bool,
}

impl AreaFacts {
    pub fn is_dark(&self) -> bool {
        self.light < 32.0
    }
}

/// A way by air from one area to another: level as far as `bend`, or straight up to it.
#[derive(Clone, Copy, Debug)]
pub struct AirPath {
    pub from: Spot,
    pub bend: Vec3,
    pub to: Spot,
}

pub struct AreaTable {
    pub mesh: Arc<Mesh>,
    pub(super) space: Space,
    facts: Vec<AreaFacts>,
    /// In the order of the areas that they leave.
    airways: Vec<AirPath>,
}

impl AreaTable {
    /// Without `surfaces`, everywhere is fully lit.
    pub fn new(mesh: Arc<Mesh>, map: &Map, surfaces: Option<&Surfaces>) -> AreaTable {
        let space = Space::new(map, mesh.physics);
        let mut airways = Vec::new();
        for id in mesh.areas.ids() {
            find_airways(&mesh, &space, id, &mut airways);
        }
        airways.sort_by_key(|airway| airway.from.area);
        let facts = mesh.areas.iter().map(|area| facts(area, &space, surfaces));
        AreaTable {
            facts: facts.collect(),
            airways,
            space,
            mesh,
        }
    }

    pub fn facts(&self, area: AreaId) -> &AreaFacts {
        &self.facts[area.index()]
    }

    pub(super) fn airways_from(&self, area: AreaId) -> &[AirPath] {
        let rest = &self.airways[self.airways.partition_point(|way| way.from.area < area)..];
        &rest[..rest.partition_point(|way| way.from.area == area)]
    }

    /// The floor under a point, which may be at someone's feet, at his eyes, or in the air.
    pub fn locate(&self, point: Vec3) -> Option<Spot> {
        let lifted = point + Vec3::Z;
        if self.space.contents(lifted) == Contents::Solid {
            return None;
        }
        let depth = DEEPEST * self.space.world.reach(lifted, lifted - Vec3::Z * DEEPEST);
        // Blocked ground has no area, and is not part of its neighbours.
        let spot = (self.mesh.areas).nearest(point, [ASIDE, depth + STEP, STEP], |_| true)?;
        let under = point.with_z(spot.at.z);
        (!self.mesh.landmarks.bars(under, under)).then_some(spot)
    }

    /// The nearest floor that can be flown to in a straight line.
    pub(super) fn landing_for(&self, point: Vec3) -> Option<Spot> {
        self.locate(point).or_else(|| {
            let is_open = |area: &Area| {
                let over = area.nearest(point.truncate()) + Vec3::Z * hover(area);
                self.space
                    .solids
                    .for_hull(Hull::Ducked)
                    .is_clear(point, over)
            };
            self.mesh.areas.nearest(point, [WIDEST; 3], is_open)
        })
    }

    /// Places to stand that mark out an area: its middle, then points round its edge.
    pub fn points(&self, id: AreaId) -> Vec<Vec3> {
        let area = &self.mesh.areas[id];
        let mut points = vec![area.centre];
        for (at, _) in rim(area, 64.0, 0.0) {
            let at = area.well_inside(at.truncate(), 2.0);
            if points.iter().all(|other| other.distance(at) > 8.0) {
                points.push(at);
            }
        }
        points
    }

    /// The areas that one move leads to, in the order of their numbers.
    pub fn adjacent(&self, id: AreaId) -> Vec<AreaId> {
        let mut areas: Vec<_> = self.mesh.links_from(id).map(|(_, link)| link.to).collect();
        areas.sort_unstable();
        areas.dedup();
        areas
    }
}

pub fn hover(area: &Area) -> f32 {
    if area.is(Traits::CROUCH) { 0.5 } else { HOVER }
}

/// Points along an area's edges, each with the way out. `phase` 0 begins at the corners.
fn rim(area: &Area, spacing: f32, phase: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    area.edges().flat_map(move |(a, b)| {
        let count = (a.distance(b) / spacing).ceil();
        let out = (a - b).perp().normalize_or_zero().extend(0.0);
        (0..count as u32)
            .map(move |index| (area.lift(a.lerp(b, (index as f32 + phase) / count)), out))
    })
}

fn facts(area: &Area, space: &Space, surfaces: Option<&Surfaces>) -> AreaFacts {
    let knee = Vec3::Z * 20.0;
    let halfway = area
        .corners
        .iter()
        .map(|&corner| area.lift(corner).midpoint(area.centre));
    let lights = halfway
        .chain([area.centre])
        .filter_map(|at| surfaces?.light(at + knee));
    let (sum, count) = lights.fold((0.0, 0.0), |(sum, count), light| (sum + light, count + 1.0));
    let middle = area.centre + knee;
    let span = |way: Vec3| WIDEST * space.world.reach(middle, middle + way * WIDEST);
    let spans = [0.0_f32, 45.0, 90.0, 135.0].map(|degrees| {
        let way = Vec2::from_angle(degrees.to_radians()).extend(0.0);
        span(way) + span(-way)
    });
    let mut facts = AreaFacts {
        light: if count > 0.0 { sum / count } else { 255.0 },
        width: spans.into_iter().fold(WIDEST, f32::min),
        ..AreaFacts::default()
    };
    if space.has_liquid {
        let underfoot = |at: Vec3| space.contents(at + Vec3::Z) == Contents::Water;
        facts.wet = area.is(Traits::WATER | Traits::SURFACE)
            || underfoot(area.centre)
            || area
                .corners
                .iter()
                .any(|&corner| underfoot(area.well_inside(corner, 2.0)));
        facts.near_water = facts.wet;
        for (at, out) in rim(area, 96.0, 0.5) {
            for contents in liquids_beyond(space, at + knee, out) {
                facts.near_water |= contents == Contents::Water;
                facts.near_lava |= matches!(contents, Contents::Lava | Contents::Slime);
            }
        }
    }
    facts
}

/// What lies on the floor, or not far below it, at two distances along a clear line.
fn liquids_beyond(space: &Space, from: Vec3, out: Vec3) -> impl Iterator<Item = Contents> {
    const BELOW: f32 = 160.0;
    let clear = CLOSE[1] * space.world.reach(from, from + out * CLOSE[1]);
    let reached = CLOSE.into_iter().filter(move |&distance| distance <= clear);
    reached.map(move |distance| {
        let top = from + out * distance;
        let depth = BELOW * space.world.reach(top, top - Vec3::Z * BELOW);
        space.contents(top - Vec3::Z * (depth - 1.0))
    })
}

/// From each open edge, to the first floor below and to the first across the gap, and back.
fn find_airways(mesh: &Mesh, space: &Space, id: AreaId, airways: &mut Vec<AirPath>) {
    let area = &mesh.areas[id];
    let is_lasting = |area: &Area| {
        !area.is(Traits::LADDER | Traits::TELEPORTER)
            && area.ground.needs().all(|stop| stop.index == 0)
    };
    if !is_lasting(area) {
        return;
    }
    for (edge, out) in rim(area, 192.0, 0.5) {
        let is_floor = |area: &Area| area.ground.on.is_none() && !area.is(Traits::LADDER);
        if mesh
            .areas
            .nearest(edge + out * 2.0, [0.0, STEP, STEP], is_floor)
            .is_some()
        {
            continue;
        }
        let from = Spot {
            area: id,
            at: area.nearest((edge - out).truncate()),
        };
        let start = from.at + Vec3::Z * hover(area);
        let clear = LONGEST_FLIGHT
            * space
                .solids
                .for_hull(Hull::Ducked)
                .reach(start, start + out * LONGEST_FLIGHT);
        let mut has_way_down = false;
        for distance in (8..clear as u32).step_by(48) {
            let bend = start + out * distance as f32;
            if mesh.landmarks.bars(start, bend) {
                break;
            }
            let farthest = if has_way_down { 64.0 } else { DEEPEST };
            let below = mesh.areas.nearest(bend, [0.0, farthest, 0.0], is_lasting);
            let Some(to) = below.filter(|to| {
                let end = to.at + Vec3::Z * 0.5;
                space.solids.for_hull(Hull::Ducked).is_clear(bend, end)
                    && !mesh.landmarks.bars(bend, end)
            }) else {
                continue;
            };
            airways.extend([(from, to), (to, from)].map(|(from, to)| AirPath { from, bend, to }));
            has_way_down = true;
            if bend.z - to.at.z <= 64.0 {
                break;
            }
        }
    }
}

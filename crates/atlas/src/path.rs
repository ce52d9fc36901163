//! Turns a route through areas into waypoints.

use glam::Vec3;
use racc_map::{Hull, LineOfSight};
use racc_nav::funnel::first_corner;
use racc_nav::mesh::{AreaId, Link, LinkId, Need, Traits, Travel, Way};

use crate::area_facts::hover;
use crate::path_options::{JUMPS, PathOptions, PathPenalties};
use crate::search::{AreaRoute, Hop};
use crate::{AreaTable, Queries, Snapshot};

/// A step or a door marks this much of the way beyond it.
const THRESHOLD: f32 = 32.0;
/// How many waypoints ahead a flyer looks for a straight line.
const FLYERS_SIGHT: usize = 12;

bitflags::bitflags! {
    /// What a leg of a path involves. The bits are those of `RACC_LEG_` in the C API.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct WaypointKind: u32 {
        const WALK = 1;
        const STEPS = 1 << 1;
        const CROUCH = 1 << 2;
        const JUMP = 1 << 3;
        const FALL = 1 << 4;
        const LADDER = 1 << 5;
        const WATER = 1 << 6;
        const UNDER_WATER = 1 << 7;
        const DOOR = 1 << 8;
        const RIDE = 1 << 9;
        const TELEPORT = 1 << 10;
        const PUSHED = 1 << 11;
        const BREAK = 1 << 12;
        const FLY = 1 << 13;
        const DARK = 1 << 14;
        const HARMFUL = 1 << 15;
        const LEARNT = 1 << 16;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: Vec3,
    /// Of the leg that ends here. It is empty for the first.
    pub going: WaypointKind,
}

pub struct AreaPath {
    /// There is at least one.
    pub waypoints: Vec<Waypoint>,
    path_options: PathOptions,
    /// Without the waits.
    cost: f32,
    /// The links that depend on a mover.
    gates: Vec<LinkId>,
}

impl AreaPath {
    pub(super) fn along(route: &AreaRoute, penalties: &PathPenalties) -> AreaPath {
        let mesh = &penalties.queries.table.mesh;
        let mut builder = PathBuilder {
            penalties,
            area: route.start.area,
            at: route.start.at,
            threshold: WaypointKind::empty(),
            path: AreaPath {
                waypoints: Vec::new(),
                path_options: penalties.path_options,
                cost: 0.0,
                gates: Vec::new(),
            },
        };
        builder.put(
            route.start.at,
            WaypointKind::empty(),
            hover(&mesh.areas[builder.area]),
        );
        let mut portals = Vec::new();
        for &(hop, into) in &route.hops {
            match hop {
                Hop::Link(id) => builder.take(id, &mut portals),
                Hop::Shortcut(way) => {
                    builder.walk(&mut portals, way.from);
                    let falls = way.from.z - way.to.at.z > mesh.physics.step_height;
                    let fall = if falls {
                        WaypointKind::FALL
                    } else {
                        WaypointKind::empty()
                    };
                    builder.leap(
                        way.to.at,
                        into,
                        WaypointKind::JUMP | WaypointKind::LEARNT | fall,
                    );
                    builder.path.cost += penalties.shortcut(&way).unwrap_or(0.0);
                }
                Hop::Airway(way) => {
                    builder.walk(&mut portals, way.from.at);
                    builder.put(way.bend, WaypointKind::FLY, 0.0);
                    builder.leap(way.to.at, into, WaypointKind::FLY);
                    builder.path.cost += penalties.airway(&way);
                }
            }
        }
        builder.walk(&mut portals, route.end.at);
        builder.path
    }

    /// A flight between two points in the air, by way of a route between the floors near them.
    pub(super) fn flown(
        from: Vec3,
        route: Option<&AreaRoute>,
        to: Vec3,
        penalties: &PathPenalties,
    ) -> Option<AreaPath> {
        let table = &penalties.queries.table;
        let is_open = |from: Vec3, to: Vec3| {
            let [from, to] = [from, to].map(|feet| feet + Vec3::Z * 0.5);
            table.space.solids.for_hull(Hull::Ducked).is_clear(from, to)
                && !table.mesh.landmarks.bars(from, to)
        };
        let is_free = !penalties.path_options.intersects(PathOptions::OF_PLACE);
        let mut path = match route {
            _ if is_free && is_open(from, to) => AreaPath {
                waypoints: Vec::new(),
                path_options: penalties.path_options,
                cost: 0.0,
                gates: Vec::new(),
            },
            route => AreaPath::along(route?, penalties),
        };
        let before = path.length(WaypointKind::empty());
        let waypoint = |at, going| Waypoint { at, going };
        let mut ahead = std::mem::replace(
            &mut path.waypoints,
            vec![waypoint(from, WaypointKind::empty())],
        );
        ahead.push(waypoint(to, WaypointKind::FLY));
        ahead[0].going = WaypointKind::FLY;
        let (mut rest, mut at) = (&ahead[..], from);
        while !rest.is_empty() {
            // Doors, teleporters and water keep their place on the path.
            let is_plain = |next: &&Waypoint| {
                is_free && (next.going - WaypointKind::DARK) == WaypointKind::FLY
            };
            let sight = rest.iter().take(FLYERS_SIGHT).take_while(is_plain).count();
            let next = (1..sight)
                .rev()
                .find(|&next| is_open(at, rest[next].at))
                .unwrap_or(0);
            path.waypoints.push(rest[next]);
            (at, rest) = (rest[next].at, &rest[next + 1..]);
        }
        path.cost =
            (path.cost + (path.length(WaypointKind::empty()) - before) / penalties.run()).max(0.0);
        Some(path)
    }

    /// With the movers as they are now. `None` if one of them has shut it since.
    pub fn cost(&self, queries: &Queries, present: &Snapshot) -> Option<f32> {
        let penalties = PathPenalties {
            queries,
            present,
            path_options: self.path_options,
        };
        let waits = self.gated(&queries.table).map(|link| penalties.wait(link));
        Some(self.cost + waits.sum::<Option<f32>>()?)
    }

    /// Of the legs that involve any of `mask`, or of all if it is empty. A teleport has none.
    pub fn length(&self, mask: WaypointKind) -> f32 {
        let counts = |going: WaypointKind| {
            !going.contains(WaypointKind::TELEPORT) && (mask.is_empty() || going.intersects(mask))
        };
        let legs = self.waypoints.windows(2).filter(|leg| counts(leg[1].going));
        legs.fold(0.0, |sum, leg| sum + leg[0].at.distance(leg[1].at))
    }

    /// The first mover on the way that will not come unless somebody sees to it.
    pub(super) fn first_switch_needed(
        &self,
        table: &AreaTable,
        present: &Snapshot,
    ) -> Option<Need> {
        let needs = self.gated(table).filter_map(|link| link.need.as_deref());
        needs.copied().find(|need| {
            need.stance
                .or(need.keys().next().map(|key| key.stance))
                .is_some()
                && present.comes_in(&table.mesh, need).is_none()
        })
    }

    fn gated<'a>(&self, table: &'a AreaTable) -> impl Iterator<Item = &'a Link> {
        self.gates.iter().map(|id| &table.mesh.links[id.0 as usize])
    }
}

/// Lays a path down, leg by leg.
struct PathBuilder<'a> {
    penalties: &'a PathPenalties<'a>,
    area: AreaId,
    at: Vec3,
    /// What the last portal involved.
    threshold: WaypointKind,
    path: AreaPath,
}

impl<'a> PathBuilder<'a> {
    fn take(&mut self, id: LinkId, portals: &mut Vec<(&'a Link, (Vec3, Vec3))>) {
        let link = &self.penalties.queries.table.mesh.links[id.0 as usize];
        self.path.cost += self.penalties.link(id, link).unwrap_or(0.0);
        self.path.gates.extend(link.need.as_ref().map(|_| id));
        if let Way::Portal { left, right } = link.way {
            return portals.push((link, (left, right)));
        }
        let ((start, _), (takeoff, landing)) = (link.passage(self.at), link.ends());
        self.walk(portals, start);
        if takeoff.distance(start) > 1.0 {
            self.leap(takeoff, self.area, self.underfoot(self.area));
        }
        let wet = self.underfoot(link.to) & (WaypointKind::WATER | WaypointKind::UNDER_WATER);
        let wet = if link.travel.contains(Travel::SWIM) {
            wet | WaypointKind::WATER
        } else {
            WaypointKind::empty()
        };
        let going = self.involved(link) | wet;
        let going = if going.is_empty() {
            WaypointKind::WALK
        } else {
            going
        };
        self.leap(landing, link.to, going);
    }

    /// Along the taut line through the portals, with a point on each.
    fn walk(&mut self, portals: &mut Vec<(&Link, (Vec3, Vec3))>, to: Vec3) {
        let gaps: Vec<_> = portals.iter().map(|it| it.1).chain([(to, to)]).collect();
        let mut next = 0;
        while next < portals.len() {
            let (from, (corner, ahead)) =
                (self.at, first_corner(self.at.truncate(), &gaps[next..]));
            for (index, &(link, gap)) in portals.iter().enumerate().skip(next).take(ahead + 1) {
                let crossing = if index == next + ahead {
                    corner
                } else {
                    meeting(from, corner, gap)
                };
                self.cross(crossing, link.to);
                (self.area, self.threshold) = (link.to, self.threshold | self.involved(link));
            }
            next += ahead + 1;
        }
        portals.clear();
        self.cross(to, self.area);
    }

    /// Across the area that it is in, to where the `next` begins.
    fn cross(&mut self, to: Vec3, next: AreaId) {
        let areas = &self.penalties.queries.table.mesh.areas;
        let (area, distance) = (&areas[self.area], self.at.distance(to));
        let (going, lift) = (
            self.underfoot(self.area),
            hover(area).min(hover(&areas[next])),
        );
        let cost = self.penalties.crossing(self.area, self.at, to);
        self.path.cost += cost.map_or(distance / self.penalties.run(), |price| price.cost);
        if distance > 2.0 * THRESHOLD && !going.contains(self.threshold) {
            let beyond = area.lift(self.at.move_towards(to, THRESHOLD).truncate());
            self.put(beyond, going | self.threshold, hover(area));
            self.threshold = WaypointKind::empty();
        }
        if distance > 0.1 {
            self.put(to, going | self.threshold, lift);
            self.threshold = WaypointKind::empty();
        }
    }

    fn leap(&mut self, to: Vec3, into: AreaId, going: WaypointKind) {
        let lift = hover(&self.penalties.queries.table.mesh.areas[into]);
        self.put(to, going | self.threshold, lift);
        (self.area, self.threshold) = (into, WaypointKind::empty());
    }

    /// A point that only carries the last leg straight on takes its end's place.
    fn put(&mut self, at: Vec3, going: WaypointKind, hover: f32) {
        self.at = at;
        let at = at
            + Vec3::Z
                * if self.penalties.has(PathOptions::FLYER) {
                    hover
                } else {
                    0.0
                };
        if let [.., before, last] = self.path.waypoints[..]
            && last.going == going
            && !going.intersects(WaypointKind::TELEPORT | WaypointKind::JUMP | WaypointKind::FALL)
            && before.at.distance(last.at) + last.at.distance(at) < before.at.distance(at) + 0.01
        {
            self.path.waypoints.pop();
        }
        self.path.waypoints.push(Waypoint { at, going });
    }

    fn underfoot(&self, id: AreaId) -> WaypointKind {
        let table = &self.penalties.queries.table;
        let (area, facts, flies) = (
            &table.mesh.areas[id],
            table.facts(id),
            self.penalties.has(PathOptions::FLYER),
        );
        let is_afloat = area.is(Traits::WATER | Traits::SURFACE);
        chosen([
            (WaypointKind::FLY, flies),
            (
                WaypointKind::WALK,
                !flies && !is_afloat && !area.is(Traits::LADDER),
            ),
            (WaypointKind::LADDER, !flies && area.is(Traits::LADDER)),
            (WaypointKind::CROUCH, !flies && area.is(Traits::CROUCH)),
            (WaypointKind::WATER, is_afloat),
            (WaypointKind::UNDER_WATER, area.is(Traits::SUBMERGED)),
            (WaypointKind::DARK, facts.is_dark()),
            (WaypointKind::HARMFUL, area.ground.harm > 0.0),
        ])
    }

    fn involved(&self, link: &Link) -> WaypointKind {
        let has = |travel| link.travel.intersects(travel);
        let (from, to) = link.ends();
        let jumps = has(JUMPS);
        let descends = from.z - to.z > self.penalties.queries.table.mesh.physics.step_height;
        let splashes = link.stunt().is_some_and(|stunt| stunt.wet)
            && !self.penalties.queries.table.facts(link.from).wet;
        let passes = chosen([
            (WaypointKind::DOOR, has(Travel::DOOR)),
            (WaypointKind::BREAK, has(Travel::BREAKABLE)),
            (WaypointKind::TELEPORT, has(Travel::TELEPORT)),
        ]);
        if self.penalties.has(PathOptions::FLYER) {
            return passes | WaypointKind::FLY;
        }
        passes
            | chosen([
                (WaypointKind::STEPS, has(Travel::STAIRS)),
                (WaypointKind::CROUCH, has(Travel::CROUCH)),
                (WaypointKind::JUMP, jumps),
                (
                    WaypointKind::FALL,
                    has(Travel::DROP) || descends && (jumps || splashes),
                ),
                (WaypointKind::LADDER, has(Travel::LADDER)),
                (WaypointKind::RIDE, link.is_ride()),
                (
                    WaypointKind::PUSHED,
                    has(Travel::PUSH) && link.stunt().is_some(),
                ),
                (
                    WaypointKind::HARMFUL,
                    link.stunt().is_some_and(|stunt| stunt.damage > 0.0),
                ),
            ])
    }
}

fn chosen<const N: usize>(options: [(WaypointKind, bool); N]) -> WaypointKind {
    options
        .into_iter()
        .filter_map(|(going, holds)| holds.then_some(going))
        .collect()
}

/// The point of a portal that a line comes through, as seen from above.
fn meeting(from: Vec3, to: Vec3, (left, right): (Vec3, Vec3)) -> Vec3 {
    let [before, after] =
        [left, right].map(|end| (to - from).truncate().perp_dot((end - from).truncate()));
    let share = match before - after {
        span if span.abs() > 0.01 => before / span,
        // Along the portal, or in it.
        _ => (from - left).dot(right - left) / left.distance_squared(right).max(0.01),
    };
    left.lerp(right, share.clamp(0.0, 1.0))
}

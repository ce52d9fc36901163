//! Sight: a few looks a second, each a set of the engine's line traces within the field of view.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::{Bounds, View};
use racc_games::Slot;
use racc_map::LineOfSight;
use racc_mind::brain::Mode;
use racc_mind::percepts::{Attention, FAN_RAYS, Fan, Glimpse, Percepts, Ranges, SeenBrush};
use racc_mind::profile::SkillLimits;

use super::noticing::Noticing;
use super::occlusion::Occlusion;
use super::screen::FieldOfView;
use super::world::LiveWalls;
use super::{Body, EntityClass, Hit, Life, Surroundings, Trace, TraceFilter, World};

/// A look waits for the next command, so twelve a second never come to fifteen in any one second.
pub const BETWEEN_LOOKS: f64 = 1.0 / 12.0;
const PICKUP_RANGE: f32 = 1200.0;
/// Within this, a pickup is seen at every survey and in any light.
const PICKUP_NEARBY: f32 = 300.0;
/// Within this, a door or a lift is heard and felt wherever the eyes point.
const BRUSH_NEARBY: f32 = 160.0;
/// Things stay put, so they need only one look in this many.
const LOOKS_FOR_EACH_SURVEY: u32 = 4;
/// The surveys that it takes to cover every pickup in view.
const SURVEYS_IN_A_ROUND: u32 = 4;

#[derive(Default)]
pub struct Vision {
    next_look: f64,
    looks: u32,
    /// By slot.
    watches: [Noticing; 32],
}

pub struct Eyes<'a> {
    pub world: &'a dyn World,
    pub surroundings: &'a Surroundings,
    pub shadows: &'a Occlusion,
    pub own: &'a Body,
    pub mode: &'a Mode,
    pub leader: Option<Slot>,
    pub named_enemy: Option<Slot>,
    pub skill_limits: &'a SkillLimits,
    pub view: View,
    pub picture: FieldOfView,
    pub now: f64,
}

impl Vision {
    /// Each slot has its own beat. Steps of the golden ratio keep any number of them apart.
    pub fn is_due(&mut self, slot: Slot, now: f64) -> bool {
        let is_due = now >= self.next_look;
        if is_due {
            let phase = f64::from(slot.0) * 0.618;
            self.next_look = ((now / BETWEEN_LOOKS - phase).floor() + 1.0 + phase) * BETWEEN_LOOKS;
        }
        is_due
    }

    pub fn look(&mut self, eyes: &Eyes, attention: &Attention, percepts: &mut Percepts) {
        (percepts.looked_at, self.looks) = (eyes.now, self.looks.wrapping_add(1));
        percepts.brushes.clear();
        percepts.brushes.extend(
            attention
                .brushes
                .iter()
                .filter_map(|&(model, place)| eyes.brush(model, place)),
        );
        percepts.obstacle = attention.feel.and_then(|point| eyes.feel(point));
        percepts.ranges = attention.ranges.then(|| eyes.ranges());
        let watches_enemy = percepts.players.iter().any(|seen| !seen.friend);
        percepts.players.clear();
        percepts.projectiles.clear();
        percepts.monsters.clear();
        percepts.glimpses.clear();
        percepts.items.clear();
        percepts.corpses.clear();
        percepts.mines.clear();
        percepts.depths.clear();
        (percepts.fan, percepts.dot) = (None, None);
        if eyes.picture.is_blind() {
            return;
        }
        let players = eyes
            .world
            .players()
            .iter()
            .take(percepts.players.capacity())
            .filter(|other| !eyes.picture.is_behind(other.origin - eyes.own.eyes));
        percepts.players.extend(players.filter_map(|other| {
            self.watches[other.slot.index()].look(eyes, other, self.looks, watches_enemy)
        }));
        for seen in eyes
            .surroundings
            .projectiles
            .iter()
            .filter_map(|thing| eyes.projectile(thing))
        {
            keep_nearest(
                &mut percepts.projectiles,
                seen,
                |seen| seen.at,
                eyes.own.eyes,
            );
        }
        for seen in eyes
            .surroundings
            .mines
            .iter()
            .filter_map(|it| eyes.mine(it))
        {
            keep_nearest(&mut percepts.mines, seen, |seen| seen.at, eyes.own.eyes);
        }
        for seen in eyes
            .surroundings
            .monsters
            .iter()
            .filter_map(|it| eyes.monster(it))
        {
            keep_nearest(
                &mut percepts.monsters,
                seen,
                |seen| seen.centre,
                eyes.own.eyes,
            );
        }
        let depths = attention.depths.iter().map(|&line| eyes.depth(line));
        percepts.depths.extend(depths);
        percepts.dot = attention.dot.then(|| eyes.dot());
        let surveys = self.looks.is_multiple_of(LOOKS_FOR_EACH_SURVEY);
        percepts.surveyed = surveys;
        let places = attention.places.iter().filter(|place| surveys || !place.1);
        percepts
            .glimpses
            .extend(places.filter_map(|&(at, for_pickup)| eyes.glimpse(at, for_pickup)));
        percepts.fan = attention.fan.then(|| eyes.fan());
        if surveys {
            eyes.survey(self.looks / LOOKS_FOR_EACH_SURVEY, percepts);
            eyes.corpses(percepts);
        }
    }
}

/// The order of the engine's entities depends on what has happened out of sight, so it must not show.
fn keep_nearest<T, const N: usize>(
    list: &mut ArrayVec<T, N>,
    new: T,
    place: fn(&T) -> Vec3,
    to: Vec3,
) {
    let rank = |item: &T| (place(item).distance_squared(to), place(item).to_array());
    let index = list.partition_point(|old| rank(old) <= rank(&new));
    if index < N {
        list.truncate(N - 1);
        list.insert(index, new);
    }
}

impl Eyes<'_> {
    fn trace(&self, to: Vec3, stops: TraceFilter) -> Trace {
        self.world.trace(self.own.eyes, to, stops, self.own.slot)
    }

    fn faces(&self, point: Vec3) -> bool {
        let offset = point - self.own.eyes;
        offset.length_squared() < PICKUP_RANGE * PICKUP_RANGE && self.picture.spans(offset)
    }

    /// `None` if something that cannot be seen through is in the way.
    pub(super) fn line_to(&self, point: Vec3) -> Option<Trace> {
        let (from, surfaces) = (self.own.eyes, self.surroundings.surfaces.as_deref());
        if surfaces.is_some_and(|surfaces| self.shadows.hide(from, point, surfaces)) {
            return None;
        }
        let line = self.trace(point, TraceFilter::OpaqueWalls);
        self.shadows.note(from, point, &line);
        (line.fraction == 1.0 && !self.surroundings.is_veiled(from, point)).then_some(line)
    }

    /// A pickup's place decides whose turn it is, so those that are hidden take no turn from the rest.
    fn survey(&self, turn: u32, percepts: &mut Percepts) {
        let ahead = self.surroundings.items.iter().filter(|it| self.faces(it.1));
        for &(item_kind, at) in ahead {
            let (top, distance) = (at + Vec3::Z * 8.0, at.distance(self.own.eyes));
            let is_near = distance < PICKUP_NEARBY;
            let cells = (at / 24.0).to_array().map(|axis| axis as i32 as u32);
            let place = cells.into_iter().fold(0, u32::wrapping_add);
            if (is_near || place.wrapping_add(turn).is_multiple_of(SURVEYS_IN_A_ROUND))
                && self.line_to(top).is_some()
                && (is_near || distance < PICKUP_RANGE * self.surroundings.light(top).sqrt())
            {
                keep_nearest(
                    &mut percepts.items,
                    (item_kind, at),
                    |it| it.1,
                    self.own.eyes,
                );
            }
        }
    }

    /// A dead player lies where he fell until he comes back, and then the game leaves a body there.
    fn corpses(&self, percepts: &mut Percepts) {
        const RANGE: f32 = 700.0;
        let dead = self
            .world
            .players()
            .iter()
            .filter(|body| body.life != Life::Alive && body.visible);
        let left = self.surroundings.corpses.iter().copied();
        for at in dead.map(|body| body.origin).chain(left) {
            if at.distance(self.own.eyes) < RANGE && self.faces(at) && self.line_to(at).is_some() {
                keep_nearest(&mut percepts.corpses, at, |&at| at, self.own.eyes);
            }
        }
    }

    fn ranges(&self) -> Ranges {
        let ahead = self.view.level().extend(0.0);
        let directions = [
            ahead,
            Vec3::Z.cross(ahead),
            -ahead,
            ahead.cross(Vec3::Z),
            Vec3::Z,
            -Vec3::Z,
        ];
        Ranges(directions.map(|direction| {
            let (from, reach) = (self.own.origin, direction * Ranges::FARTHEST);
            let walls = LiveWalls {
                world: self.world,
                viewer: self.own.slot,
            };
            (
                direction,
                walls.reach(from, from + reach) * Ranges::FARTHEST,
            )
        }))
    }

    /// Whoever can see the brush, or the place where it is looked for, knows how it stands.
    fn brush(&self, model: u16, place: Bounds) -> Option<SeenBrush> {
        let eyes = self.own.eyes;
        let in_view = |bounds: Bounds| {
            let edge = bounds.nearest(eyes);
            let seen = |point: Vec3| {
                !self.picture.is_blind() && self.faces(point) && {
                    let end = self.trace(point, TraceFilter::OpaqueWalls).end;
                    bounds.distance(end) < 8.0
                        && !self
                            .surroundings
                            .is_veiled(eyes, bounds.grown(Vec3::splat(2.0)).nearest(eyes))
                }
            };
            edge.distance(eyes) < BRUSH_NEARBY || seen(edge.lerp(bounds.centre(), 0.5))
        };
        if place.distance(eyes) > PICKUP_RANGE {
            return None;
        }
        let mut thing = None;
        self.world.each(EntityClass::Brush(model), &mut |it| {
            thing = thing.or(Some(*it))
        });
        let seen = self.own.standing_on == Some(model)
            || in_view(place)
            || thing.is_some_and(|thing| {
                in_view(Bounds {
                    min: thing.min,
                    max: thing.max,
                })
            });
        seen.then(|| SeenBrush {
            model,
            pose: thing.map(|thing| (thing.origin, thing.angles)),
        })
    }

    fn glimpse(&self, at: Vec3, for_pickup: bool) -> Option<Glimpse> {
        let lies_there = |&(_, place): &(_, Vec3)| place.distance_squared(at) < 24.0 * 24.0;
        let seen = self.faces(at) && self.line_to(at + Vec3::Z * 8.0).is_some();
        seen.then(|| Glimpse {
            at,
            stocked: for_pickup.then(|| self.surroundings.items.iter().any(lies_there)),
        })
    }

    fn fan(&self) -> Fan {
        const DEEPEST: f32 = 512.0;
        let eyes = self.own.eyes;
        let mut fan = Fan {
            yaw: self.view.yaw,
            distances: [0.0; FAN_RAYS],
            drop_ahead: 0.0,
        };
        fan.distances = std::array::from_fn(|ray| {
            self.trace(
                eyes + fan.direction(ray).forward() * Fan::FARTHEST,
                TraceFilter::Walls,
            )
            .fraction
                * Fan::FARTHEST
        });
        let ahead = eyes
            + (self.view.level() * (fan.distances[FAN_RAYS / 2] - 8.0).clamp(0.0, 72.0))
                .extend(0.0);
        fan.drop_ahead = self.own.feet().z
            - self
                .world
                .trace(
                    ahead,
                    ahead - Vec3::Z * DEEPEST,
                    TraceFilter::Walls,
                    self.own.slot,
                )
                .end
                .z;
        fan
    }

    fn feel(&self, point: Vec3) -> Option<(u16, Vec3)> {
        let toward = (point - self.own.feet()).truncate().normalize_or_zero();
        let shoulders = [0.0, 15.0, -15.0].map(|aside| (toward.perp() * aside).extend(0.0));
        let starts = [
            self.own.origin,
            self.own.feet() + Vec3::Z * 8.0,
            self.own.eyes,
        ]
        .into_iter()
        .flat_map(|start| shoulders.map(|aside| start + aside));
        starts.into_iter().find_map(|from| {
            let trace = self.world.trace(
                from,
                from + (toward * 32.0).extend(0.0),
                TraceFilter::Walls,
                self.own.slot,
            );
            if let Hit::Brush { model, .. } = trace.hit {
                Some((model, trace.end))
            } else {
                None
            }
        })
    }
}

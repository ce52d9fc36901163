//! Sight: a few looks a second, each a set of the engine's line traces within the field of view.

use glam::Vec3;

use super::{
    Attention, Body, Class, FAN_RAYS, Fan, Glimpse, Hit, Life, Percepts, Roster, SeenBrush,
    SeenPlayer, Stops, Thing, Trace, World,
};
use crate::navigation::{Bounds, View};

const BETWEEN_LOOKS: f64 = 1.0 / 15.0;
/// The cosine of half the field of view of a wide screen, 106°.
const FIELD_OF_VIEW: f32 = 0.6;
const PLAYER_RANGE: f32 = 4096.0;
const PICKUP_RANGE: f32 = 1200.0;
/// Within this, a door or a lift is heard and felt wherever the eyes point.
const BRUSH_NEARBY: f32 = 160.0;
/// Things stay put, so they need only one look in this many.
const LOOKS_FOR_EACH_SURVEY: u32 = 4;

#[derive(Default)]
pub struct Sight {
    next_look: f64,
    looks: u32,
    /// Where in the list of things the next survey begins.
    cursor: usize,
}

pub struct Eyes<'a> {
    pub world: &'a dyn World,
    pub own: &'a Body,
    pub view: View,
    pub roster: &'a Roster,
}

impl Sight {
    pub fn look(&mut self, eyes: &Eyes, attention: &Attention, now: f64, percepts: &mut Percepts) {
        percepts.looked = now >= self.next_look;
        if !percepts.looked {
            return;
        }
        (self.next_look, percepts.looked_at, self.looks) =
            (now + BETWEEN_LOOKS, now, self.looks.wrapping_add(1));
        let forward = eyes.view.forward();
        let surveys = self.looks.is_multiple_of(LOOKS_FOR_EACH_SURVEY);
        percepts.players.clear();
        percepts.players.extend(
            eyes.world
                .players()
                .iter()
                .filter_map(|other| eyes.player(other, forward))
                .take(32),
        );
        percepts.brushes.clear();
        percepts.brushes.extend(
            attention
                .brushes
                .iter()
                .filter_map(|&(model, place)| eyes.brush(model, place, forward)),
        );
        percepts.glimpses.clear();
        let places = attention.places.iter().filter(|place| surveys || !place.1);
        percepts
            .glimpses
            .extend(places.filter_map(|&(at, for_pickup)| eyes.glimpse(at, for_pickup, forward)));
        percepts.fan = attention.fan.then(|| eyes.fan());
        percepts.obstacle = attention.feel.and_then(|point| eyes.feel(point));
        percepts.goods.clear();
        if surveys {
            self.survey(eyes, forward, percepts);
        }
    }

    fn survey(&mut self, eyes: &Eyes, forward: Vec3, percepts: &mut Percepts) {
        let things = eyes.world.things();
        let mut traces = percepts.goods.capacity();
        for _ in 0..things.len() {
            self.cursor = if self.cursor + 1 < things.len() {
                self.cursor + 1
            } else {
                0
            };
            let thing = &things[self.cursor];
            if let Class::Pickup(goods) = thing.class
                && eyes.faces(thing.origin, forward, PICKUP_RANGE)
            {
                percepts.goods.extend(
                    eyes.has_line_to(thing.origin + Vec3::Z * 8.0)
                        .then_some((goods, thing.origin)),
                );
                traces -= 1;
                if traces == 0 {
                    break;
                }
            }
        }
    }
}

impl Eyes<'_> {
    fn trace(&self, to: Vec3, stops: Stops) -> Trace {
        self.world.trace(self.own.eyes, to, stops, self.own.slot)
    }

    fn faces(&self, point: Vec3, forward: Vec3, range: f32) -> bool {
        let offset = point - self.own.eyes;
        let (ahead, squared) = (offset.dot(forward), offset.length_squared());
        squared < range * range
            && ahead > 0.0
            && ahead * ahead > FIELD_OF_VIEW * FIELD_OF_VIEW * squared
    }

    fn has_line_to(&self, point: Vec3) -> bool {
        self.trace(point, Stops::OpaqueWalls).fraction == 1.0
    }

    fn player(&self, other: &Body, forward: Vec3) -> Option<SeenPlayer> {
        if other.slot == self.own.slot || other.life != Life::Alive || !other.visible {
            return None;
        }
        let parts = [other.origin.lerp(other.eyes, 0.4), other.eyes];
        let exposed = parts
            .into_iter()
            .find(|&part| self.faces(part, forward, PLAYER_RANGE) && self.has_line_to(part))?;
        Some(SeenPlayer {
            who: other.slot,
            friend: self.roster.are_teammates(self.own.slot, other.slot),
            feet: other.feet(),
            velocity: other.velocity,
            ducked: other.ducked,
            on_ground: other.on_ground,
            exposed,
            in_the_clear: self.trace(exposed, Stops::Walls).fraction == 1.0,
        })
    }

    /// Whoever can see the brush, or the place where it is looked for, knows how it stands.
    fn brush(&self, model: u16, place: Bounds, forward: Vec3) -> Option<SeenBrush> {
        let eyes = self.own.eyes;
        let in_view = |bounds: Bounds| {
            let edge = bounds.nearest(eyes);
            let seen = |point: Vec3| {
                self.faces(point, forward, PICKUP_RANGE)
                    && bounds.distance(self.trace(point, Stops::OpaqueWalls).end) < 8.0
            };
            edge.distance(eyes) < BRUSH_NEARBY || seen(edge.lerp(bounds.centre(), 0.5))
        };
        if place.distance(eyes) > PICKUP_RANGE {
            return None;
        }
        let thing = self
            .world
            .things()
            .iter()
            .find(|thing| thing.class == Class::Brush(model));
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

    fn glimpse(&self, at: Vec3, for_pickup: bool, forward: Vec3) -> Option<Glimpse> {
        let lies_there = |thing: &Thing| {
            matches!(thing.class, Class::Pickup(_))
                && thing.origin.distance_squared(at) < 24.0 * 24.0
        };
        let seen = self.faces(at, forward, PICKUP_RANGE) && self.has_line_to(at + Vec3::Z * 8.0);
        seen.then(|| Glimpse {
            at,
            stocked: for_pickup.then(|| self.world.things().iter().any(lies_there)),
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
                Stops::Walls,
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
                    Stops::Walls,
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
                Stops::Walls,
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

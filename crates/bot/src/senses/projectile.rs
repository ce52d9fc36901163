//! Things in flight: their kinds, and whether one that is seen will hit.

use glam::Vec3;
use racc_games::Projectile;
use racc_mind::percepts::SeenProjectile;

use super::sight::Eyes;
use super::{EntityClass, TraceFilter, WorldEntity};

/// Nobody judges a flight further ahead than this many seconds.
const FORESIGHT: f32 = 3.0;

impl Eyes<'_> {
    pub(super) fn projectile(&self, thing: &WorldEntity) -> Option<SeenProjectile> {
        let EntityClass::Projectile(kind) = thing.class else {
            return None;
        };
        let (at, (size, reach)) = (thing.origin + Vec3::Z * 2.0, kind.measures());
        self.picture.eccentricity(at - self.own.eyes)?;
        let has_trail = matches!(kind, Projectile::Rocket | Projectile::Hornet);
        let light = if has_trail {
            1.0
        } else {
            self.surroundings.light(at)
        };
        if at.distance(self.own.eyes) > size * (25.0 + 75.0 * light) * self.picture.zoom {
            return None;
        }
        self.line_to(at)?;
        let (offset, velocity) = (self.own.origin - at, thing.velocity);
        let nearest_in = offset.dot(velocity) / velocity.length_squared().max(1.0);
        let lies_in_wait = matches!(kind, Projectile::Grenade | Projectile::Satchel);
        let seconds = nearest_in.clamp(0.0, FORESIGHT);
        let is_within_reach = |point: Vec3| point.distance(self.own.origin) < reach;
        let nearest = at + velocity * seconds;
        let will_hit = (nearest_in > 0.0 || lies_in_wait)
            && is_within_reach(nearest)
            && is_within_reach(
                self.world
                    .trace(at, nearest, TraceFilter::Walls, self.own.slot)
                    .end,
            );
        Some(SeenProjectile {
            kind,
            at,
            velocity,
            size,
            light,
            hits_in: will_hit.then_some(seconds),
        })
    }
}

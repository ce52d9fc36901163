//! Loose things: items that fall, grenades that bounce, rockets that fly and crates that slide.

use glam::Vec3;
use racc_ffi::*;

use crate::BspTrace;
use crate::border::EngineEdict;
use crate::engine::FakeEngine;

/// The least upward part of a floor's normal.
const FLOOR: f32 = 0.7;
/// A bouncing thing comes to rest on a floor below this speed.
const REST_SPEED: f32 = 30.0;
/// How many surfaces a sliding thing may meet in one frame.
const SLIDES: usize = 4;

/// A tossed thing comes off a wall with a tenth of its speed.
const TOSS_SPRING: f32 = 1.1;
/// The share of its speed that a crate loses in a second, for each level of depth.
const WATER_DRAG: f32 = 0.8;

/// With a `spring` of 1 the velocity runs along the surface, and with 2 it is mirrored.
fn deflect(velocity: Vec3, normal: Vec3, spring: f32) -> Vec3 {
    let deflected = velocity - normal * (velocity.dot(normal) * spring);
    deflected.map(|part| if part.abs() < 0.1 { 0.0 } else { part })
}

fn is_liquid(contents: i32) -> bool {
    (CONTENTS_CURRENT_DOWN..=CONTENTS_WATER).contains(&contents)
}

impl FakeEngine {
    fn limit_speed(&self, velocity: Vec3) -> Vec3 {
        let most = self.movement.settings.with(|settings| settings.maxvelocity);
        velocity.map(|part| {
            if part.is_nan() {
                0.0
            } else {
                part.min(most).max(-most)
            }
        })
    }

    /// The vertical part of base velocity is an acceleration.
    fn fall(&self, edict: EngineEdict, step: f32) {
        let gravity = self.movement.settings.with(|settings| settings.gravity);
        edict.edit(|vars| {
            let scale = if vars.gravity == 0.0 {
                1.0
            } else {
                vars.gravity
            };
            vars.velocity[2] +=
                (std::mem::take(&mut vars.basevelocity[2]) - scale * gravity) * step;
        });
    }

    /// Sets `waterlevel` and `watertype`. Entering a liquid halves the vertical speed.
    fn update_depth(&self, edict: EngineEdict) {
        let (bounds, old) = (edict.bounds(), edict.watertype());
        let centre = bounds.centre();
        let at_feet = self.contents(centre.with_z(bounds.min.z + 1.0));
        let depth = match is_liquid(at_feet) {
            true => {
                1 + [centre, centre + edict.view_ofs()]
                    .into_iter()
                    .take_while(|&at| is_liquid(self.contents(at)))
                    .count()
            }
            false => 0,
        };
        edict.edit(|vars| {
            vars.waterlevel = depth as i32;
            vars.watertype = if depth > 0 { at_feet } else { CONTENTS_EMPTY };
            if depth > 0 && old == CONTENTS_EMPTY {
                vars.velocity[2] *= 0.5;
            }
        });
    }

    fn is_at_rest(&self, edict: EngineEdict) -> bool {
        let has_footing = self
            .ground(edict)
            .is_some_and(|ground| !ground.has(FL_MONSTER | FL_CLIENT));
        if !has_footing || edict.velocity().z > 0.0 {
            edict.set_flags(FL_ONGROUND, false);
        } else if edict.velocity() == Vec3::ZERO {
            edict.set_avelocity(Vec3::ZERO);
            return edict.basevelocity() == Vec3::ZERO;
        }
        false
    }

    pub(super) fn fly(&self, edict: EngineEdict, step: f32) {
        if edict.watertype() == 0 {
            self.update_depth(edict);
        }
        if !self.think(edict) || self.is_at_rest(edict) {
            return;
        }
        if matches!(edict.movetype(), MOVETYPE_TOSS | MOVETYPE_BOUNCE) {
            self.fall(edict, step);
        }
        edict.set_angles(edict.angles() + edict.avelocity() * step);
        // In ReHLDS a tossed thing slides, and so stays where it is if that is inside a wall.
        if edict.movetype() == MOVETYPE_TOSS {
            self.slide_along(edict, step, TOSS_SPRING);
            return self.update_depth(edict);
        }
        let drift = edict.basevelocity();
        let travel = self.limit_speed(edict.velocity() + drift);
        edict.set_velocity(travel - drift);
        let trace = self.shove(edict, travel * step);
        if edict.is_free() {
            return;
        }
        if trace.all_solid {
            return stop(edict);
        }
        if trace.fraction < 1.0 {
            self.rebound(edict, &trace, step);
        }
        self.update_depth(edict);
    }

    fn rebound(&self, edict: EngineEdict, trace: &BspTrace, step: f32) {
        let spring = match edict.movetype() {
            MOVETYPE_BOUNCE => Some(2.0 - edict.friction()),
            MOVETYPE_BOUNCEMISSILE => Some(2.0),
            _ => None,
        };
        edict.set_velocity(deflect(
            self.limit_speed(edict.velocity()),
            trace.normal,
            spring.unwrap_or(1.0),
        ));
        if trace.normal.z <= FLOOR {
            return;
        }
        let travel = edict.velocity() + edict.basevelocity();
        if spring.is_none() || travel.length() < REST_SPEED {
            self.land(edict, trace);
            return stop(edict);
        }
        // Too weak a bounce to outlast a frame's gravity becomes a roll.
        if travel.z < self.movement.settings.with(|settings| settings.gravity) * step {
            self.land(edict, trace);
            edict.edit(|vars| vars.velocity[2] = 0.0);
        }
        self.shove(
            edict,
            (edict.velocity() + edict.basevelocity()) * ((1.0 - trace.fraction) * step * 0.9),
        );
    }

    /// How much of an entity's height is under water, found by five halvings as the engine does.
    fn draught(&self, edict: EngineEdict) -> f32 {
        let bounds = edict.bounds();
        let is_wet = |z: f32| self.contents(bounds.centre().with_z(z)) == CONTENTS_WATER;
        let (mut wet, mut dry) = match edict.edit(|vars| vars.waterlevel) {
            1 => (bounds.min.z, bounds.centre().z),
            3 if is_wet(bounds.max.z) => return edict.body().size().z,
            _ => (bounds.centre().z, bounds.max.z),
        };
        for _ in 0..5 {
            let middle = wet.midpoint(dry);
            *(if is_wet(middle) { &mut wet } else { &mut dry }) = middle;
        }
        wet.midpoint(dry) - bounds.min.z
    }

    pub(super) fn slide(&self, edict: EngineEdict, step: f32) {
        let depth = || edict.edit(|vars| vars.waterlevel);
        edict.set_flags(FL_INWATER, depth() > 0);
        edict.set_velocity(edict.velocity() * (1.0 - WATER_DRAG * depth() as f32 * step));
        self.update_depth(edict);
        if edict.has(FL_FLOAT) && depth() > 0 {
            // `skin` is the buoyancy.
            let lift = self.draught(edict) * edict.skin() as f32 * step;
            self.fall(edict, step);
            edict.set_velocity(self.limit_speed(edict.velocity()) + Vec3::Z * lift);
        }
        if !edict.has(FL_ONGROUND | FL_FLY) && depth() <= 1 {
            self.fall(edict, step);
        }
        if edict.velocity() != Vec3::ZERO || edict.basevelocity() != Vec3::ZERO {
            if edict.has(FL_ONGROUND) {
                self.brake(edict, step);
            }
            edict.set_flags(FL_ONGROUND, false);
            self.slide_along(edict, step, 1.0);
        }
        if !edict.is_free() && self.think(edict) {
            self.update_depth(edict);
        }
    }

    fn brake(&self, edict: EngineEdict, step: f32) {
        let (velocity, settings) = (
            edict.velocity(),
            self.movement.settings.with(|settings| *settings),
        );
        let grip =
            edict.edit(|vars| std::mem::replace(&mut vars.friction, 1.0)) * settings.friction;
        let level = velocity.truncate();
        let speed =
            (level.length() - level.length().max(settings.stopspeed) * grip * step).max(0.0);
        edict.set_velocity((level.normalize_or_zero() * speed).extend(velocity.z));
    }

    fn slide_along(&self, edict: EngineEdict, mut seconds: f32, spring: f32) {
        let drift = edict.basevelocity();
        let intended = self.limit_speed(edict.velocity() + drift);
        edict.set_velocity(intended);
        for _ in 0..SLIDES {
            let trace = self.trace_entity(edict, edict.origin() + edict.velocity() * seconds);
            if trace.all_solid {
                edict.set_velocity(Vec3::ZERO);
                break;
            }
            edict.set_origin(trace.end);
            let Some(hit) = trace.hit.filter(|_| trace.fraction < 1.0) else {
                break;
            };
            let hit = self.edicts.get(hit);
            let bears_weight = matches!(hit.solid(), SOLID_BSP | SOLID_SLIDEBOX)
                || hit.movetype() == MOVETYPE_PUSHSTEP;
            if trace.normal.z > FLOOR && bears_weight {
                self.land(edict, &trace);
            }
            let comes_to_rest = trace.normal.z > FLOOR
                && edict.has(FL_ONGROUND)
                && edict.movetype() == MOVETYPE_TOSS;
            let onward = deflect(edict.velocity(), trace.normal, spring);
            self.collide(edict, hit, &trace);
            if edict.is_free() {
                return;
            }
            if comes_to_rest || onward.dot(intended) <= 0.0 {
                edict.set_velocity(Vec3::ZERO);
                break;
            }
            edict.set_velocity(onward);
            seconds *= 1.0 - trace.fraction;
        }
        edict.set_velocity(edict.velocity() - drift);
        edict.set_flags(FL_ONGROUND, edict.has(FL_ONGROUND) || self.has_floor(edict));
        self.link_and_touch(edict);
    }
}

fn stop(edict: EngineEdict) {
    edict.set_velocity(Vec3::ZERO);
    edict.set_avelocity(Vec3::ZERO);
}

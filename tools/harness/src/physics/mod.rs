//! How entities collide and move. Each frame, every entity but the players takes a turn.

mod command;
mod flight;
mod hitboxes;
mod links;
mod movement;
mod pusher;
mod trace;

use glam::Vec3;
use racc_ffi::*;

pub use self::links::Links;
pub use self::movement::{Movement, movement_hull, pm_trace};
use crate::BspTrace;
use crate::border::EngineEdict;
use crate::engine::FakeEngine;

impl FakeEngine {
    pub fn move_entities(&self) {
        let retouches = self.globals.with(|globals| globals.force_retouch) != 0.0;
        let step = self.clock.step.get() as f32;
        for edict in self.edicts.from(0) {
            if retouches {
                self.link_and_touch(edict);
            }
            if !self.is_player_slot(edict) && !edict.is_free() && !self.is_idle(edict) {
                self.take_turn(edict, step);
            }
        }
        if retouches {
            self.globals
                .with(|globals| globals.force_retouch = (globals.force_retouch - 1.0).max(0.0));
        }
    }

    /// Whether its turn would change nothing. That holds for most of a map in any frame, and is much
    /// quicker to tell than the turn is to take.
    fn is_idle(&self, edict: EngineEdict) -> bool {
        let world = self.edicts.get(0);
        let is_on_world = || {
            edict.groundentity() == world.raw() && !world.has(FL_CONVEYOR | FL_MONSTER | FL_CLIENT)
        };
        let is_still = || edict.velocity() == Vec3::ZERO && edict.avelocity() == Vec3::ZERO;
        let has_no_think = || {
            let due = f64::from(edict.nextthink());
            due <= 0.0 || due > self.clock.now.get() + self.clock.step.get()
        };
        let is_settled = match (edict.movetype(), edict.has(FL_ONGROUND)) {
            (MOVETYPE_NONE, false) => has_no_think(),
            (MOVETYPE_PUSH, false) => edict.nextthink() <= edict.ltime(),
            (MOVETYPE_TOSS, true) => {
                has_no_think() && is_on_world() && is_still() && edict.watertype() != 0
            }
            _ => false,
        };
        is_settled && !edict.has(FL_BASEVELOCITY | FL_KILLME) && edict.basevelocity() == Vec3::ZERO
    }

    fn take_turn(&self, edict: EngineEdict, step: f32) {
        self.update_drift(edict, step);
        match edict.movetype() {
            MOVETYPE_NONE => _ = self.think(edict),
            MOVETYPE_PUSH => self.move_pusher(edict, step),
            MOVETYPE_FOLLOW => self.follow(edict),
            MOVETYPE_NOCLIP => self.glide(edict, step),
            MOVETYPE_STEP | MOVETYPE_PUSHSTEP => self.slide(edict, step),
            MOVETYPE_TOSS
            | MOVETYPE_BOUNCE
            | MOVETYPE_BOUNCEMISSILE
            | MOVETYPE_FLY
            | MOVETYPE_FLYMISSILE => {
                self.fly(edict, step);
            }
            other => self.fault(format!("a {} has movetype {other}", self.class(edict))),
        }
        if edict.has(FL_KILLME) {
            self.free(edict);
        }
    }

    fn ground(&self, edict: EngineEdict) -> Option<EngineEdict> {
        edict
            .has(FL_ONGROUND)
            .then(|| self.edicts.find(edict.groundentity()))
            .flatten()
    }

    /// Base velocity lasts while a conveyor or a push renews it. After that it becomes momentum.
    fn update_drift(&self, edict: EngineEdict, step: f32) {
        let belt = self.ground(edict).filter(|ground| ground.has(FL_CONVEYOR));
        let is_pushed = edict.has(FL_BASEVELOCITY);
        let drift = edict.basevelocity();
        if let Some(belt) = belt {
            let carry = belt.edit(|vars| Vec3::from(vars.movedir) * vars.speed);
            edict.edit(|vars| {
                vars.basevelocity = if is_pushed { drift + carry } else { carry }.into()
            });
        } else if !is_pushed && drift != Vec3::ZERO {
            edict.set_velocity(edict.velocity() + drift * (1.0 + step * 0.5));
            edict.edit(|vars| vars.basevelocity = [0.0; 3]);
        }
        edict.set_flags(FL_BASEVELOCITY, false);
    }

    /// Runs an entity's think if it falls due in this frame. False if the entity is gone.
    fn think(&self, edict: EngineEdict) -> bool {
        self.think_by(edict, self.clock.now.get(), self.clock.step.get());
        if edict.has(FL_KILLME) {
            self.free(edict);
        }
        !edict.is_free()
    }

    fn think_by(&self, edict: EngineEdict, now: f64, step: f64) {
        let due = f64::from(edict.nextthink());
        if due > 0.0 && due <= now + step && !edict.has(FL_KILLME) {
            edict.edit(|vars| vars.nextthink = 0.0);
            self.set_time(due.max(now));
            self.call_think(edict);
        }
    }

    /// Tells two entities that they have run into each other.
    fn collide(&self, first: EngineEdict, second: EngineEdict, trace: &BspTrace) {
        self.set_time(self.clock.now.get());
        for (touched, other) in [(first, second), (second, first)] {
            let is_gone = |edict: EngineEdict| edict.has(FL_KILLME) || edict.is_free();
            if touched.solid() != SOLID_NOT && !is_gone(touched) && !is_gone(other) {
                self.publish_trace(trace);
                self.call_touch(touched, other);
            }
        }
    }

    /// Moves an entity as far along `offset` as it can go, touching what it meets.
    fn shove(&self, edict: EngineEdict, offset: Vec3) -> BspTrace {
        let trace = self.trace_entity(edict, edict.origin() + offset);
        if trace.fraction != 0.0 {
            edict.set_origin(trace.end);
        }
        self.link_and_touch(edict);
        if let Some(hit) = trace.hit {
            self.collide(edict, self.edicts.get(hit), &trace);
        }
        trace
    }

    fn follow(&self, edict: EngineEdict) {
        if !self.think(edict) {
            return;
        }
        let Some(leader) = self.edicts.find(edict.aiment()) else {
            return edict.edit(|vars| vars.movetype = MOVETYPE_NONE);
        };
        let origin = leader.origin() + edict.v_angle();
        let has_moved = origin != edict.origin();
        edict.set_origin(origin);
        edict.set_angles(leader.angles());
        // Every carried weapon follows its owner, and a bot moves in only one frame of three.
        if has_moved || !self.links.stays_out(edict) {
            self.link_and_touch(edict);
        }
    }

    fn glide(&self, edict: EngineEdict, step: f32) {
        if self.think(edict) {
            edict.set_origin(edict.origin() + edict.velocity() * step);
            edict.set_angles(edict.angles() + edict.avelocity() * step);
            self.link(edict);
        }
    }
}

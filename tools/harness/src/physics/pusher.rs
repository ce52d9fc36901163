//! Doors, lifts, trains and fans: brushes that carry, push and crush what is in their way.
//!
//! A pusher keeps its own clock, `ltime`, which stands still while it is blocked.

use glam::Vec3;
use racc_ffi::*;

use crate::border::EngineEdict;
use crate::engine::FakeEngine;
use crate::geometry::rotation;

/// Angles of endless turners are kept within ten turns.
const MOST_DEGREES: f32 = 3600.0;

#[derive(Clone, Copy)]
struct Pose {
    origin: Vec3,
    angles: Vec3,
}

impl Pose {
    fn of(edict: EngineEdict) -> Self {
        Self {
            origin: edict.origin(),
            angles: edict.angles(),
        }
    }
}

impl FakeEngine {
    pub(super) fn move_pusher(&self, pusher: EngineEdict, step: f32) {
        let (due, start) = (pusher.nextthink(), pusher.ltime());
        // It never moves past its next think, which is how doors stop exactly.
        let seconds = if due < start + step {
            (due - start).max(0.0)
        } else {
            step
        };
        let (turn, shift) = (pusher.avelocity() * seconds, pusher.velocity() * seconds);
        let blocker = match turn {
            Vec3::ZERO => None,
            _ => self.try_motion(pusher, Vec3::ZERO, turn),
        };
        let blocker = blocker.or_else(|| {
            (shift != Vec3::ZERO).then(|| self.try_motion(pusher, shift, Vec3::ZERO))?
        });
        if blocker.is_none() {
            pusher.edit(|vars| vars.ltime += seconds);
        }
        let is_due = pusher.has(FL_ALWAYSTHINK) || due <= pusher.ltime();
        if due > start && is_due && !pusher.has(FL_KILLME) {
            pusher.edit(|vars| vars.nextthink = 0.0);
            self.set_time(self.clock.now.get());
            self.call_think(pusher);
        }
    }

    fn put(&self, edict: EngineEdict, pose: Pose) {
        edict.set_origin(pose.origin);
        edict.set_angles(pose.angles);
        self.link(edict);
    }

    /// Moves the pusher and its load, or else leaves all as it was and returns what blocked it.
    fn try_motion(&self, pusher: EngineEdict, shift: Vec3, turn: Vec3) -> Option<EngineEdict> {
        let before = Pose::of(pusher);
        let after = Pose {
            origin: before.origin + shift,
            angles: (before.angles + turn) % MOST_DEGREES,
        };
        self.put(pusher, after);
        if pusher.solid() == SOLID_NOT {
            return None;
        }
        let mut moved = Vec::new();
        let blocker = self
            .edicts
            .from(1)
            .filter(|&edict| self.is_load(edict, pusher))
            .find(|&load| {
                moved.push((load, Pose::of(load)));
                let arm = load.origin() - before.origin;
                let offset = match turn {
                    Vec3::ZERO => shift,
                    _ => rotation(after.angles) * (rotation(before.angles).transpose() * arm) - arm,
                };
                !self.carry(load, pusher, offset, turn.y)
            })?;
        self.put(pusher, before);
        for &(load, pose) in moved.iter().filter(|(load, _)| !load.is_free()) {
            self.put(load, pose);
            if turn.y != 0.0 && load.has(FL_CLIENT) {
                load.edit(|vars| vars.avelocity[1] = 0.0);
            }
        }
        self.set_time(self.clock.now.get());
        self.call_blocked(pusher, blocker);
        Some(blocker)
    }

    fn is_embedded(&self, edict: EngineEdict) -> bool {
        self.trace(
            edict.body(),
            edict.origin(),
            edict.origin(),
            MOVE_NORMAL,
            Some(edict),
        )
        .start_solid
    }

    /// Whether an entity rides the pusher, or has just been run into by it.
    fn is_load(&self, edict: EngineEdict, pusher: EngineEdict) -> bool {
        let is_loose = !matches!(
            edict.movetype(),
            MOVETYPE_NONE | MOVETYPE_PUSH | MOVETYPE_FOLLOW | MOVETYPE_NOCLIP
        );
        is_loose
            && (self.ground(edict) == Some(pusher)
                || edict.bounds().touches(&pusher.bounds()) && self.is_embedded(edict))
    }

    /// False if the load is left wedged, and is solid enough to stop the pusher.
    fn carry(&self, load: EngineEdict, pusher: EngineEdict, offset: Vec3, yaw: f32) -> bool {
        if load.movetype() != MOVETYPE_WALK {
            load.set_flags(FL_ONGROUND, false);
        }
        let solid = pusher.edit(|vars| std::mem::replace(&mut vars.solid, SOLID_NOT));
        self.shove(load, offset);
        pusher.edit(|vars| vars.solid = solid);
        if yaw != 0.0 && load.has(FL_CLIENT) {
            // The client is told to turn its view by this much.
            load.edit(|vars| (vars.fixangle, vars.avelocity[1]) = (2, vars.avelocity[1] + yaw));
        } else if load.movetype() != MOVETYPE_PUSHSTEP {
            load.edit(|vars| vars.angles[1] += yaw);
        }
        if load.is_free() || load.body().size().x == 0.0 || !self.is_embedded(load) {
            return true;
        }
        let is_soft = matches!(load.solid(), SOLID_NOT | SOLID_TRIGGER);
        if is_soft {
            load.edit(|vars| [vars.mins, vars.maxs] = [[0.0, 0.0, vars.mins[2]]; 2]);
        }
        is_soft
    }
}

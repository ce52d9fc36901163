//! Getting past a tripmine's beam without touching it: under a high one, and over a low one.

use glam::Vec3;
use racc_games::Keys;

use super::{Posture, Stride};

/// A ducked player is 36 high.
const DUCKED_UNDER: f32 = 42.0;
/// A player is clear of the beam when his middle is this far from it.
const CLEAR: f32 = 28.0;
/// The run-up, and the seconds after which one that a wall cuts short has to do.
const RUN_UP: (f32, f64) = (120.0, 0.9);
/// Seconds from the jump to the beam, which then passes under the top of the arc.
const LEAD: f32 = 0.33;
const LONGEST: f64 = 3.5;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Crawling,
    BackingOff,
    Running,
    Flying,
}

pub struct Vault {
    /// Where the beam is crossed, and the level direction in which.
    point: Vec3,
    way: Vec3,
    phase: Phase,
    began: f64,
}

impl Vault {
    pub fn new(point: Vec3, body: &Posture, now: f64) -> Vault {
        let offset = point - body.feet;
        Vault {
            point,
            way: offset.with_z(0.0).normalize_or_zero(),
            phase: match offset.z >= DUCKED_UNDER {
                true => Phase::Crawling,
                false => Phase::BackingOff,
            },
            began: now,
        }
    }

    /// What the legs do in place of `stride`. `None` when it is over, done or not.
    pub fn step(&mut self, stride: Stride, body: &Posture, now: f64) -> Option<Stride> {
        let (offset, seconds) = (self.point - body.feet, now - self.began);
        let gap = offset.dot(self.way);
        if gap < -CLEAR || seconds > LONGEST || offset.length() > 2.0 * RUN_UP.0 {
            return None;
        }
        self.phase = match self.phase {
            Phase::BackingOff if gap > RUN_UP.0 || seconds > RUN_UP.1 => Phase::Running,
            Phase::Running if gap < (LEAD * body.velocity.dot(self.way)).max(1.5 * CLEAR) => {
                Phase::Flying
            }
            phase => phase,
        };
        let pace = match self.phase {
            Phase::BackingOff => -Keys::SPEED,
            Phase::Crawling if !body.ducked => 0.0,
            _ => Keys::SPEED,
        };
        let flies = self.phase == Phase::Flying;
        Some(Stride {
            velocity: self.way * pace,
            jump: flies && body.on_ground,
            duck: self.phase == Phase::Crawling || flies && !body.on_ground,
            ..stride
        })
    }
}

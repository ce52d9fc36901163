//! Where a hand believes its mark to be, and how it wavers about it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use rand::RngExt;

use crate::mind::Situation;
use crate::navigation::View;

/// Something to hit, as the bot believes it to be now.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The point to put a bullet in.
    pub at: Vec3,
    pub velocity: Vec3,
    /// The height of the floor under it, if a blast can be put there.
    pub floor: Option<f32>,
    pub in_view: bool,
}

impl Mark {
    pub fn still(at: Vec3) -> Mark {
        Mark {
            at,
            velocity: Vec3::ZERO,
            floor: None,
            in_view: true,
        }
    }
}

#[derive(Clone, Copy)]
struct Sighting {
    place: Vec3,
    velocity: Vec3,
    at: f64,
}

/// The last sightings of one thing, the newest last.
#[derive(Default)]
pub struct Track(ArrayVec<Sighting, 9>);

impl Track {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    pub fn see(&mut self, place: Vec3, velocity: Vec3, at: f64) {
        /// Longer than this between two sightings, and it was out of view.
        const UNBROKEN: f64 = 0.15;
        let stale = match self.0.last() {
            Some(last) if last.at == at => return,
            Some(last) if at - last.at < UNBROKEN => self.0.is_full().into(),
            _ => self.0.len(),
        };
        self.0.drain(..stale);
        self.0.push(Sighting {
            place,
            velocity,
            at,
        });
    }

    /// Where it is and how it moves, if it has kept the course that it had `delay` seconds ago.
    /// A change of course since then has not sunk in.
    pub fn belief(&self, delay: f32, now: f64) -> Option<(Vec3, Vec3)> {
        let settled = self.0.iter().rfind(|it| now - it.at >= delay.into());
        let (sighting, latest) = (settled.or(self.0.first())?, self.0.last()?);
        let velocity = sighting.velocity.with_z(0.0);
        let place = sighting.place.with_z(latest.place.z);
        Some((place + velocity * (now - sighting.at) as f32, velocity))
    }

    /// The mean of its velocities: the way that it is making, under its dodging.
    pub fn drift(&self) -> Vec3 {
        let sum: Vec3 = self.0.iter().map(|it| it.velocity.with_z(0.0)).sum();
        sum / self.0.len().max(1) as f32
    }

    /// Its mean speed.
    pub fn pace(&self) -> f32 {
        let sum: f32 = self.0.iter().map(|it| it.velocity.length()).sum();
        sum / self.0.len().max(1) as f32
    }
}

/// A direction that the hand is making for.
pub struct Sight {
    /// For the mouse.
    pub look: Vec3,
    /// The angle in radians by which the crosshair seems to be off.
    pub error: f32,
}

#[derive(Default)]
pub struct Wrist {
    /// The error in yaw and pitch, and when it next changes.
    tremor: Vec2,
    changes_at: f64,
}

impl Wrist {
    /// `offset` is from the eyes to a point that moves at `velocity`.
    pub fn point(&mut self, offset: Vec3, velocity: Vec3, situation: &mut Situation) -> Sight {
        let (body, distance) = (&situation.percepts.body, offset.length().max(1.0));
        if situation.now >= self.changes_at {
            // A hand that has to keep moving is less exact, the more so the faster it goes.
            let sweep = (velocity.reject_from(offset).length() / distance)
                .to_degrees()
                .min(90.0);
            let spread = situation.talent.tremor + 2.0 * situation.talent.hand_leak * sweep;
            let mut draw = || situation.random.random_range(-1.0..1.0_f32) * spread;
            self.tremor = Vec2::new(draw(), draw() * 0.6);
            self.changes_at = situation.now + 0.3;
        }
        let shaken = |direction: Vec3| {
            let view = View::along(direction);
            View {
                yaw: view.yaw + self.tremor.x,
                pitch: view.pitch + self.tremor.y,
            }
            .forward()
        };
        // A hand that tracks a target leads it by as much as it trails.
        let lead = (velocity - body.velocity).with_z(0.0) * situation.mouse_lag;
        Sight {
            look: shaken(offset + lead),
            error: body.view.degrees_from(shaken(offset)).to_radians(),
        }
    }
}

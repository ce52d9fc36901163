//! Moving a box through the world: along whatever it meets, and up steps.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use super::body::Gait;
use super::stride::MoveStep;
use super::surroundings::{FLOOR_NORMAL_Z, MoveWorld};

/// A move changes direction at most this often.
const MOST_LEGS: usize = 4;
/// After a collision, slower motion along an axis than this is dropped.
const CREEP: f32 = 0.1;

/// A place and a velocity: one way that a move might end.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub origin: Vec3,
    pub velocity: Vec3,
}

/// What is left of a velocity that meets a surface. A `rebound` of zero slides along it.
pub fn deflect(velocity: Vec3, normal: Vec3, rebound: f32) -> Vec3 {
    let left = velocity - normal * (velocity.dot(normal) * (1.0 + rebound));
    left.map(|speed| if speed.abs() < CREEP { 0.0 } else { speed })
}

/// A velocity that runs along one of the surfaces, or the crease of two, and into none of them.
fn way_past(velocity: Vec3, normals: &[Vec3]) -> Vec3 {
    let along = |normal: Vec3| deflect(velocity, normal, 0.0);
    let clear = normals.iter().enumerate().find_map(|(own, &normal)| {
        let way = along(normal);
        let mut others = normals.iter().enumerate().filter(|&(i, _)| i != own);
        others.all(|(_, &n)| way.dot(n) >= 0.0).then_some(way)
    });
    match (clear, normals) {
        (Some(way), _) => way,
        (None, &[first, second]) => {
            // Not normalised: in the real game a shallow crease costs speed.
            let crease = first.cross(second);
            crease * crease.dot(along(second))
        }
        (None, _) => Vec3::ZERO,
    }
}

impl<S: MoveWorld> MoveStep<'_, S> {
    pub fn motion(&self) -> Motion {
        Motion {
            origin: self.body.origin,
            velocity: self.body.velocity,
        }
    }

    fn adopt(&mut self, motion: Motion) {
        self.body.origin = motion.origin;
        self.body.velocity = motion.velocity;
    }

    /// Spends the command's time moving the body along whatever it meets.
    pub fn slide(&mut self) {
        let end = self.slide_from(self.motion());
        self.adopt(end);
    }

    fn slide_from(&mut self, start: Motion) -> Motion {
        let hull = self.body.hull();
        let skids =
            self.body.gait == Gait::OnFoot && (self.body.ground.is_none() || self.body.grip != 1.0);
        let mut now = start;
        let mut seconds = self.seconds;
        let mut advanced = false;
        // The surfaces met since the box last got anywhere, and its velocity at that time.
        let mut corner = ArrayVec::<Vec3, MOST_LEGS>::new();
        let mut arriving = start.velocity;

        for _ in 0..MOST_LEGS {
            if now.velocity == Vec3::ZERO {
                break;
            }
            let leg = self
                .world
                .sweep(hull, now.origin, now.origin + now.velocity * seconds);
            if leg.never_left_solid {
                advanced = false;
                break;
            }
            if leg.fraction > 0.0 {
                (now.origin, arriving, advanced) = (leg.end, now.velocity, true);
                corner.clear();
            }
            if leg.went_all_the_way() {
                break;
            }
            self.world.bump(&leg, now.velocity);
            seconds -= seconds * leg.fraction;
            corner.push(leg.normal);

            now.velocity = if skids && corner.len() == 1 {
                arriving = deflect(arriving, leg.normal, self.rebound_from(leg.normal));
                arriving
            } else {
                // Turning back on itself would make the box shiver in a corner.
                Some(way_past(arriving, &corner))
                    .filter(|way| way.dot(start.velocity) > 0.0)
                    .unwrap_or(Vec3::ZERO)
            };
        }
        if !advanced {
            now.velocity = Vec3::ZERO;
        }
        now
    }

    /// On ice, walls throw the player back.
    fn rebound_from(&self, normal: Vec3) -> f32 {
        if normal.z > FLOOR_NORMAL_Z {
            0.0
        } else {
            self.rules.bounce * (1.0 - self.body.grip)
        }
    }

    /// Moves over the ground, and up a step if that gets further than sliding along it.
    pub fn slide_or_step(&mut self) {
        let start = self.motion();
        let ahead = start.origin + (start.velocity * self.seconds).with_z(0.0);
        let straight = self.world.sweep(self.body.hull(), start.origin, ahead);
        if straight.went_all_the_way() {
            self.body.origin = straight.end;
            return;
        }
        let level = self.slide_from(start);
        let progress = |end: &Motion| end.origin.xy().distance_squared(start.origin.xy());
        let best = self
            .over_a_step(start)
            .filter(|stepped| progress(stepped) >= progress(&level))
            .map_or(level, |stepped| Motion {
                velocity: stepped.velocity.with_z(level.velocity.z),
                ..stepped
            });
        self.adopt(best);
    }

    /// The same move made a step higher and set down again, if there is floor to set it on.
    fn over_a_step(&mut self, start: Motion) -> Option<Motion> {
        let hull = self.body.hull();
        let step = Vec3::Z * self.rules.step_height;
        let lift = self.world.sweep(hull, start.origin, start.origin + step);
        let raised = self.slide_from(Motion {
            origin: lift.valid_end().unwrap_or(start.origin),
            ..start
        });
        let drop = self.world.sweep(hull, raised.origin, raised.origin - step);
        drop.met_floor().then(|| Motion {
            origin: drop.valid_end().unwrap_or(raised.origin),
            ..raised
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_walls_leave_only_their_crease_and_three_leave_nothing() {
        let into_corner = Vec3::new(-100.0, -100.0, -50.0);
        assert_eq!(way_past(into_corner, &[Vec3::X, Vec3::Y]), Vec3::Z * -50.0);
        assert_eq!(
            way_past(into_corner, &[Vec3::X, Vec3::Y, Vec3::Z]),
            Vec3::ZERO
        );
    }
}

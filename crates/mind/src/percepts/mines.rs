//! A tripmine, as it is seen.

use glam::Vec3;

/// A beam is faint, and a mine is small.
const RANGE: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenMine {
    pub at: Vec3,
    /// Where its beam ends.
    pub end: Vec3,
    /// The mine itself shows, and not only its beam.
    pub is_exposed: bool,
}

impl SeenMine {
    /// The point of its beam that is nearest to another.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let beam = self.end - self.at;
        let share = (point - self.at).dot(beam) / beam.length_squared().max(1.0);
        self.at + beam * share.clamp(0.0, 1.0)
    }

    /// Whether a mine that is not hidden would be made out from here.
    pub fn is_within_sight(at: Vec3, eyes: Vec3) -> bool {
        at.distance_squared(eyes) < RANGE * RANGE
    }
}

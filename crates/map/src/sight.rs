//! The one way to ask whether a line is clear, of the map at rest or of the live engine.

use glam::Vec3;

/// Which things stop a line is settled by whoever makes the value.
pub trait LineOfSight {
    /// The share of a line that is free. It is 0 for one that begins in solid.
    fn reach(&self, from: Vec3, to: Vec3) -> f32;

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.reach(from, to) == 1.0
    }
}

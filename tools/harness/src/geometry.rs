//! Boxes, and the engine's angles.

use glam::{Mat3, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extents {
    pub min: Vec3,
    pub max: Vec3,
}

impl Extents {
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self::new(centre - half, centre + half)
    }

    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The space that `body` fills while its origin ranges over this box.
    pub fn swept_by(self, body: Self) -> Self {
        Self::new(self.min + body.min, self.max + body.max)
    }

    /// The origins at which `body` would overlap this box.
    pub fn barring(self, body: Self) -> Self {
        Self::new(self.min - body.max, self.max - body.min)
    }

    /// Boxes that only share a face touch too.
    pub fn touches(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && self.max.x >= other.min.x
            && self.min.y <= other.max.y
            && self.max.y >= other.min.y
            && self.min.z <= other.max.z
            && self.max.z >= other.min.z
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.touches(&Self::new(point, point))
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }
}

/// The rotation for pitch (positive downwards), yaw and roll. Its axes are forward, left and up.
pub fn rotation(angles: Vec3) -> Mat3 {
    let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(|degrees| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        (sin as f32, cos as f32)
    });
    let forward = Vec3::new(cp * cy, cp * sy, -sp);
    let (level_left, level_up) = (Vec3::new(-sy, cy, 0.0), Vec3::new(sp * cy, sp * sy, cp));
    Mat3::from_cols(
        forward,
        level_left * cr + level_up * sr,
        level_up * cr - level_left * sr,
    )
}

/// The pitch (positive **upwards**) and yaw of a direction, each from 0 to 360.
pub fn angles_of(direction: Vec3) -> Vec3 {
    let turn = |y: f32, x: f32| y.atan2(x).to_degrees().rem_euclid(360.0);
    let level = direction.truncate().length();
    let yaw = if level == 0.0 {
        0.0
    } else {
        turn(direction.y, direction.x)
    };
    Vec3::new(turn(direction.z, level), yaw, 0.0)
}

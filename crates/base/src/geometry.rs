//! Boxes, segments and angles.

use glam::{Vec2, Vec3};
use libm::{acosf, atan2f};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, half: Vec3) -> Bounds {
        Bounds {
            min: centre - half,
            max: centre + half,
        }
    }

    pub fn between(a: Vec3, b: Vec3) -> Bounds {
        Bounds {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        points
            .into_iter()
            .map(|point| Bounds::between(point, point))
            .reduce(Bounds::union)
            .unwrap_or_default()
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn grown(self, by: Vec3) -> Bounds {
        Bounds {
            min: self.min - by,
            max: self.max + by,
        }
    }

    /// Grown sideways, downwards and upwards by different amounts.
    pub fn reaching(self, across: f32, down: f32, up: f32) -> Bounds {
        Bounds {
            min: self.min - Vec3::new(across, across, down),
            max: self.max + Vec3::new(across, across, up),
        }
    }

    pub fn touches(&self, other: &Bounds) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.nearest(point).distance(point)
    }
}

impl From<Vec3> for Bounds {
    fn from(point: Vec3) -> Bounds {
        Bounds {
            min: point,
            max: point,
        }
    }
}

/// How far along the segment from `a` to `b` it comes nearest to `point`, from 0 to 1.
pub fn nearest_share(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    let along = b - a;
    ((point - a).dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0)
}

/// The distance between two points as seen from above.
pub fn across(a: Vec3, b: Vec3) -> f32 {
    a.truncate().distance(b.truncate())
}

/// The horizontal unit vector from one point toward another, or zero.
pub fn heading(from: Vec3, to: Vec3) -> Vec2 {
    (to - from).truncate().normalize_or_zero()
}

/// A direction of view, in degrees. Pitch is positive downwards, as in the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub pitch: f32,
    pub yaw: f32,
}

impl View {
    pub fn along(direction: Vec3) -> View {
        let pitch = atan2f(-direction.z, direction.truncate().length());
        View {
            pitch: pitch.to_degrees(),
            yaw: atan2f(direction.y, direction.x).to_degrees(),
        }
    }

    pub fn forward(self) -> Vec3 {
        let (down, level) = self.pitch.to_radians().sin_cos();
        (self.level() * level).extend(-down)
    }

    /// Forward, in the horizontal plane.
    pub fn level(self) -> Vec2 {
        Vec2::from_angle(self.yaw.to_radians())
    }

    /// The angle to a direction, in degrees.
    pub fn degrees_from(self, direction: Vec3) -> f32 {
        let cosine = self.forward().dot(direction.normalize_or_zero());
        acosf(cosine.clamp(-1.0, 1.0)).to_degrees()
    }
}

/// An angle in degrees, brought into -180 to 180.
pub fn wrap_degrees(angle: f32) -> f32 {
    if (-180.0..180.0).contains(&angle) {
        return angle;
    }
    (angle + 180.0).rem_euclid(360.0) - 180.0
}

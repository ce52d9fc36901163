//! Between angles (pitch, yaw, roll, in degrees) and directions.

use glam::Vec3;

/// The directions of a view. Pitch is positive downwards.
#[derive(Clone, Copy)]
pub struct Axes {
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

impl Axes {
    pub fn of(angles: Vec3) -> Self {
        let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(|degrees| {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            (sin as f32, cos as f32)
        });
        let level_right = Vec3::new(sy, -cy, 0.0);
        let level_up = Vec3::new(sp * cy, sp * sy, cp);
        Self {
            forward: Vec3::new(cp * cy, cp * sy, -sp),
            right: level_right * cr - level_up * sr,
            up: level_up * cr + level_right * sr,
        }
    }
}

/// The angles of a model that points along `direction`: pitch is positive upwards, both in 0..360.
pub fn model_angles(direction: Vec3) -> Vec3 {
    let degrees =
        |y: f32, x: f32| f64::from(y).atan2(x.into()).to_degrees().rem_euclid(360.0) as f32;
    let level = direction.truncate().length();
    Vec3::new(
        degrees(direction.z, level),
        degrees(direction.y, direction.x),
        0.0,
    )
}

//! What keys do to a player's velocity, in each medium.

use glam::{Vec2, Vec3};
use racc_base::geometry::View;
use racc_games::physics::{
    ACCELERATION, AIR_CONTROL, DUCKED_PACE, FRICTION, LADDER_SPEED, STOP_SPEED,
};
use racc_games::{Keys, Physics};

use super::Posture;

/// The velocity that the keys ask for, given the unit vector that the forward key follows.
pub fn wish(keys: Keys, forward: Vec3, right: Vec2, posture: &Posture, physics: &Physics) -> Vec3 {
    let [ahead, aside, up] = keys.wish();
    let wish = (forward * ahead + (right * aside).extend(up)).clamp_length_max(physics.max_speed);
    if posture.ducked {
        wish * DUCKED_PACE
    } else {
        wish
    }
}

/// Forward and right, in the horizontal plane.
pub fn axes(view: View) -> (Vec2, Vec2) {
    let forward = view.level();
    (forward, -forward.perp())
}

/// `grip` is 1, or 2 near an edge.
pub fn after_friction(velocity: Vec2, grip: f32, seconds: f32) -> Vec2 {
    let speed = velocity.length();
    let left = (speed - speed.max(STOP_SPEED) * FRICTION * grip * seconds).max(0.0);
    velocity * (left / speed.max(0.1))
}

pub fn pushed(velocity: Vec2, wish: Vec2, on_ground: bool, seconds: f32) -> Vec2 {
    pushed_along(velocity, wish.normalize_and_length(), on_ground, seconds)
}

pub fn pushed_along(
    velocity: Vec2,
    (direction, speed): (Vec2, f32),
    on_ground: bool,
    seconds: f32,
) -> Vec2 {
    let ceiling = if on_ground {
        speed
    } else {
        speed.min(AIR_CONTROL)
    };
    velocity
        + direction * (ceiling - velocity.dot(direction)).clamp(0.0, ACCELERATION * speed * seconds)
}

pub fn swum(velocity: Vec3, wish: Vec3, seconds: f32) -> Vec3 {
    let slowed = velocity * (1.0 - FRICTION * seconds).max(0.0);
    let speed = wish.length();
    slowed
        + wish.normalize_or_zero()
            * (speed - slowed.length()).clamp(0.0, ACCELERATION * speed * seconds)
}

/// On a ladder, whatever the keys ask toward its face becomes ascent.
pub fn climbed(keys: Keys, posture: &Posture, normal: Vec3) -> Vec3 {
    let [ahead, aside, _] = keys
        .wish()
        .map(|speed| if speed == 0.0 { 0.0 } else { speed.signum() });
    let pace = LADDER_SPEED * if posture.ducked { DUCKED_PACE } else { 1.0 };
    let asked =
        (posture.view.forward() * ahead + (axes(posture.view).1 * aside).extend(0.0)) * pace;
    let away = asked.dot(normal);
    let up = normal.cross(Vec3::Z.cross(normal).normalize_or_zero());
    let push_off = if posture.on_ground && away > 0.0 {
        LADDER_SPEED
    } else {
        0.0
    };
    asked - (normal + up) * away + normal * push_off
}

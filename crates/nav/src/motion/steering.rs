//! Picks the keys that best give a wanted velocity, wherever the eyes point.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use glam::{Vec2, Vec3};
use racc_games::physics::{DUCKED_PACE, LADDER_SPEED};
use racc_games::{Keys, Physics};

use super::forces::{after_friction, axes, climbed, pushed_along};
use super::{Keyboard, Posture, Stride};

/// A key stays down for two commands or more, so its effect is judged over most of that.
const LOOKAHEAD_SECONDS: f32 = 0.045;

/// Each set of keys, the way that it asks for as ahead and right, and its speed beside one key's.
const DIRECTIONS: [(Keys, Vec2, f32); 9] = {
    const SLANT: f32 = FRAC_1_SQRT_2;
    [
        (Keys::empty(), Vec2::ZERO, 0.0),
        (Keys::FORWARD, Vec2::X, 1.0),
        (Keys::BACK, Vec2::NEG_X, 1.0),
        (Keys::LEFT, Vec2::NEG_Y, 1.0),
        (Keys::RIGHT, Vec2::Y, 1.0),
        (
            Keys::FORWARD.union(Keys::LEFT),
            Vec2::new(SLANT, -SLANT),
            SQRT_2,
        ),
        (
            Keys::FORWARD.union(Keys::RIGHT),
            Vec2::new(SLANT, SLANT),
            SQRT_2,
        ),
        (
            Keys::BACK.union(Keys::LEFT),
            Vec2::new(-SLANT, -SLANT),
            SQRT_2,
        ),
        (
            Keys::BACK.union(Keys::RIGHT),
            Vec2::new(-SLANT, SLANT),
            SQRT_2,
        ),
    ]
};
const STEERING: Keys = Keys::FORWARD
    .union(Keys::BACK)
    .union(Keys::LEFT)
    .union(Keys::RIGHT)
    .union(Keys::WALK);

pub fn keys_for(
    stride: &Stride,
    posture: &Posture,
    physics: &Physics,
    keyboard: &Keyboard,
) -> Keys {
    let mut keys = if posture.on_ladder {
        climbing(stride, posture, keyboard)
    } else if posture.swims() {
        swimming(stride, posture)
    } else {
        running(stride, posture, physics, keyboard)
    };
    // Only a fresh press jumps.
    let stale = posture.on_ground && !posture.swims() && keyboard.held().contains(Keys::JUMP);
    keys.set(Keys::JUMP, stride.jump && !stale);
    keys.set(Keys::DUCK, stride.duck);
    keys
}

/// The choice with the least error, among those that the fingers are free to make. `error` also
/// gets its place in [`DIRECTIONS`].
fn best(may_walk: bool, keyboard: &Keyboard, error: impl Fn(Keys, usize) -> f32) -> Keys {
    let mut best = (f32::INFINITY, Keys::empty());
    for pace in &[Keys::empty(), Keys::WALK][..=usize::from(may_walk)] {
        for (index, (direction, ..)) in DIRECTIONS.into_iter().enumerate() {
            let keys = direction | *pace;
            if !(keys ^ keyboard.held()).intersects(keyboard.busy() & STEERING) {
                let error = error(keys, index);
                best = if error < best.0 { (error, keys) } else { best };
            }
        }
    }
    best.1
}

fn running(stride: &Stride, posture: &Posture, physics: &Physics, keyboard: &Keyboard) -> Keys {
    let (wanted, mut velocity) = (stride.velocity.truncate(), posture.velocity.truncate());
    if wanted == Vec2::ZERO && velocity == Vec2::ZERO {
        return Keys::empty();
    }
    if posture.on_ground {
        velocity = after_friction(velocity, 1.0, LOOKAHEAD_SECONDS);
    }
    let (forward, right) = axes(posture.view);
    let [wanted, velocity] = [wanted, velocity].map(|it| Vec2::new(it.dot(forward), it.dot(right)));
    // Leaning the right way costs nothing, and carries a jump over a lip that it has hit.
    let leaning = wanted.normalize_or_zero() / physics.max_speed;
    let flat_out = posture.on_ground && wanted.length() > 0.9 * physics.max_speed;
    let may_walk = !flat_out || keyboard.busy().contains(Keys::WALK);
    let pace = if posture.ducked { DUCKED_PACE } else { 1.0 };
    best(may_walk, keyboard, |keys, index| {
        let (_, way, share) = DIRECTIONS[index];
        let [one_key, ..] = (keys & Keys::WALK | Keys::FORWARD).wish();
        let speed = (share * one_key).min(physics.max_speed) * pace;
        let outcome = pushed_along(velocity, (way, speed), posture.on_ground, LOOKAHEAD_SECONDS);
        outcome.distance(wanted) - speed * way.dot(leaning)
    })
}

fn climbing(stride: &Stride, posture: &Posture, keyboard: &Keyboard) -> Keys {
    let normal = stride
        .ladder
        .try_normalize()
        .unwrap_or_else(|| -posture.view.level());

    // The keys give full speed or none, so a slow wish is judged by its direction.
    let wanted = if stride.velocity.length() < 30.0 {
        Vec3::ZERO
    } else {
        stride.velocity.clamp_length_min(LADDER_SPEED)
    };
    best(true, keyboard, |keys, _| {
        climbed(keys, posture, normal.extend(0.0)).distance(wanted)
    })
}

fn swimming(stride: &Stride, posture: &Posture) -> Keys {
    let push = stride.velocity * 1.5 - posture.velocity * 0.5;
    let (forward, right) = axes(posture.view);
    let (ahead, aside) = (push.truncate().dot(forward), push.truncate().dot(right));
    // The forward key follows the pitch of the view, which the other two keys make up for.
    let rise = push.z + ahead * posture.view.pitch.to_radians().sin();
    let least = (0.35 * ahead.abs().max(aside.abs()).max(rise.abs())).max(25.0);
    let axis = |amount: f32, plus, minus| match amount {
        _ if amount > least => plus,
        _ if amount < -least => minus,
        _ => Keys::empty(),
    };
    axis(ahead, Keys::FORWARD, Keys::BACK)
        | axis(aside, Keys::RIGHT, Keys::LEFT)
        | axis(rise, Keys::SWIM_UP, Keys::SWIM_DOWN)
}

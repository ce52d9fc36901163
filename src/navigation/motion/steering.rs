//! Picks the keys that best give a wanted velocity, wherever the eyes point.

use glam::{Vec2, Vec3};

use super::forces::{axes, climbed, pushed, rubbed, wish};
use super::{Posture, Stride};
use crate::actuation::{Keyboard, Keys};
use crate::navigation::Physics;
use crate::navigation::physics::LADDER_SPEED;

/// A key stays down for two commands or more, so its effect is judged over most of that.
const FORESIGHT: f32 = 0.045;

const DIRECTIONS: [Keys; 9] = [
    Keys::empty(),
    Keys::FORWARD,
    Keys::BACK,
    Keys::LEFT,
    Keys::RIGHT,
    Keys::FORWARD.union(Keys::LEFT),
    Keys::FORWARD.union(Keys::RIGHT),
    Keys::BACK.union(Keys::LEFT),
    Keys::BACK.union(Keys::RIGHT),
];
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

/// The choice with the least error, among those that the fingers are free to make.
fn best(
    choices: impl Iterator<Item = Keys>,
    keyboard: &Keyboard,
    error: impl Fn(Keys) -> f32,
) -> Keys {
    let possible =
        choices.filter(|&keys| !(keys ^ keyboard.held()).intersects(keyboard.busy() & STEERING));
    let least = possible
        .map(|keys| (error(keys), keys))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    least.map_or(Keys::empty(), |least| least.1)
}

fn running(stride: &Stride, posture: &Posture, physics: &Physics, keyboard: &Keyboard) -> Keys {
    let (wanted, mut velocity) = (stride.velocity.truncate(), posture.velocity.truncate());
    if wanted == Vec2::ZERO && velocity == Vec2::ZERO {
        return Keys::empty();
    }
    if posture.on_ground {
        velocity = rubbed(velocity, 1.0, FORESIGHT);
    }
    let (forward, right) = axes(posture.view);
    let heading = wanted.normalize_or_zero();
    let flat_out = posture.on_ground && wanted.length() > 0.9 * physics.max_speed;
    let gently = DIRECTIONS
        .iter()
        .take(if flat_out && !keyboard.busy().contains(Keys::WALK) {
            0
        } else {
            9
        });
    let choices = DIRECTIONS
        .into_iter()
        .chain(gently.map(|&keys| keys | Keys::WALK));
    best(choices, keyboard, |keys| {
        let wish = wish(keys, forward.extend(0.0), right, posture, physics).truncate();
        // Leaning the right way costs nothing, and carries a jump over a lip that it has hit.
        let lean = wish.dot(heading) / physics.max_speed;
        pushed(velocity, wish, posture.on_ground, FORESIGHT).distance(wanted) - lean
    })
}

fn climbing(stride: &Stride, posture: &Posture, keyboard: &Keyboard) -> Keys {
    let normal = stride
        .ladder
        .try_normalize()
        .unwrap_or_else(|| -posture.view.level());
    let choices = DIRECTIONS
        .into_iter()
        .chain(DIRECTIONS.map(|keys| keys | Keys::WALK));
    // The keys give full speed or none, so a slow wish is judged by its direction.
    let wanted = if stride.velocity.length() < 30.0 {
        Vec3::ZERO
    } else {
        stride.velocity.clamp_length_min(LADDER_SPEED)
    };
    best(choices, keyboard, |keys| {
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

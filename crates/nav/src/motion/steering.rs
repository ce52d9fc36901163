//! Picks the keys that best give a wanted velocity, wherever the eyes point.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use glam::{Vec2, Vec3};
use racc_games::physics::{AIR_CONTROL, DUCKED_PACE, LADDER_SPEED, STOP_SPEED};
use racc_games::{Keys, Physics};

use super::forces::{after_friction, axes, climbed, pushed_along};
use super::{Gaze, Keyboard, Posture, Stride};

/// A key stays down for two commands or more, so its effect is judged over most of that.
const LOOKAHEAD_SECONDS: f32 = 0.045;

/// For this long after a change, the fingers would rather not change again.
const SETTLED_SECONDS: f32 = 0.2;
const FORWARD_SETTLES_SECONDS: f32 = 0.35;
/// After this long on the same keys, it shows where they are taking him.
const DRIFT_SHOWS_SECONDS: f32 = 0.5;
/// The degrees by which the keys may be off the course before they are changed.
const KEPT_WHEN_FRESH: f32 = 55.0;
const KEPT_ON_A_ROUTE: f32 = 30.0;
const KEPT_IN_A_FIGHT: f32 = 42.0;
const KEPT_FOR_LONG: f32 = 23.5;
/// From letting go of a key to pressing the opposite one.
const REVERSAL_SECONDS: f32 = 0.09;
/// What it costs to move a finger: as a share of the speed where it steers exactly, and of the cosine where it does not.
const FINGER_COST: [f32; 2] = [0.035, 0.3];
/// The error in speed that is not worth pressing a key for, on the ground. In the air, a jump may hang on less.
const PRESS_COST: f32 = 25.0;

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
const STEERING: Keys = Keys::DIRECTIONS.union(Keys::WALK);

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
    } else if let Gaze::Sweep(_, turn) = stride.gaze {
        // On the ground it is a run-up, in which two keys and a turn outrun one key.
        let runs_up = posture.on_ground && !stride.jump;
        air_strafing(turn, posture)
            | if runs_up {
                Keys::FORWARD
            } else {
                Keys::empty()
            }
    } else if stride.is_rough {
        running_roughly(stride, posture, physics, keyboard)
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
    let press_cost = PRESS_COST * f32::from(posture.on_ground);
    best(may_walk, keyboard, |keys, index| {
        let (_, way, share) = DIRECTIONS[index];
        let [one_key, ..] = (keys & Keys::WALK | Keys::FORWARD).wish();
        let speed = (share * one_key).min(physics.max_speed) * pace;
        let outcome = pushed_along(velocity, (way, speed), posture.on_ground, LOOKAHEAD_SECONDS);
        let moved = (keys ^ keyboard.held()) & Keys::DIRECTIONS;
        outcome.distance(wanted) - speed * way.dot(leaning)
            + FINGER_COST[0] * wanted.length() * moved.bits().count_ones() as f32
            + press_cost * (moved & keys).bits().count_ones() as f32
    })
}

/// As people run. Eight directions cannot match every course, and whoever tried would flutter between
/// two of them. So the keys stay until they are well off, and the mouse does the fine steering.
fn running_roughly(
    stride: &Stride,
    posture: &Posture,
    physics: &Physics,
    keyboard: &Keyboard,
) -> Keys {
    let (course, speed) = stride.velocity.truncate().normalize_and_length();
    // Friction stops a player soon enough, and in the middle of a jump a key along it does nothing.
    let is_adrift = posture.is_airborne()
        && stride.gaze == Gaze::Free
        && posture.velocity.z.abs() > 100.0
        && posture.velocity.truncate().dot(course) > 0.8 * physics.max_speed;
    if speed < STOP_SPEED / 2.0 || is_adrift {
        return Keys::empty();
    }
    // It leans against the way that it is still sliding.
    let slide = posture.velocity.truncate().reject_from_normalized(course) / physics.max_speed;
    let push = (course - 0.3 * slide).normalize();
    let (forward, right) = axes(posture.view);
    let push = Vec2::new(push.dot(forward), push.dot(right));
    let held = keyboard.held() & Keys::DIRECTIONS;
    let kept_within = match stride.gaze {
        _ if keyboard.steady_seconds() < SETTLED_SECONDS => KEPT_WHEN_FRESH,
        // A side key has only just come up, and the other would be a wiggle.
        _ if held == Keys::FORWARD && keyboard.steady_seconds() < FORWARD_SETTLES_SECONDS => {
            KEPT_IN_A_FIGHT
        }
        _ if keyboard.steady_seconds() > DRIFT_SHOWS_SECONDS || held == Keys::FORWARD => {
            KEPT_FOR_LONG
        }
        Gaze::Free => KEPT_IN_A_FIGHT,
        _ => KEPT_ON_A_ROUTE,
    };
    let fit = DIRECTIONS
        .iter()
        .find(|it| it.0 == held)
        .map_or(0.0, |it| it.1.dot(push));
    let pace = if speed < 0.65 * physics.max_speed {
        Keys::WALK
    } else {
        Keys::empty()
    };
    if fit > kept_within.to_radians().cos() {
        return held | pace;
    }
    // One finger comes up before the opposite one goes down.
    if fit < -0.3
        || held.is_empty()
            && keyboard.steady_seconds() < REVERSAL_SECONDS
            && posture.velocity.length() > STOP_SPEED
    {
        return pace;
    }
    let is_free = |it: &&(Keys, Vec2, f32)| !(it.0 ^ held).intersects(keyboard.busy());
    // Of those that are better, the one that moves fewer fingers, and then the one that runs forward.
    let merit = |it: &(Keys, Vec2, f32)| {
        it.1.dot(push) - FINGER_COST[1] * (it.0 ^ held).bits().count_ones() as f32
            + 0.15 * it.1.x
            + FINGER_COST[1] * f32::from((it.0 & held).contains(Keys::FORWARD))
    };
    // The forward key is not tapped: for a while after it has moved, a side key has to do.
    let is_settling = keyboard.forward_steady_seconds() < FORWARD_SETTLES_SECONDS;
    let least_fit = |keys: Keys| match (keys ^ held).contains(Keys::FORWARD) {
        true if is_settling && fit > 0.0 && held.contains(Keys::FORWARD) => f32::INFINITY,
        false if is_settling => 0.0,
        _ => 0.7,
    };
    let nearest = DIRECTIONS[1..]
        .iter()
        .filter(|it| it.1.dot(push) > fit.max(least_fit(it.0)))
        .max_by(|a, b| merit(a).total_cmp(&merit(b)));
    nearest.filter(is_free).map_or(held, |it| it.0) | pace
}

/// The key on the side that the view is turning to, unless it would brake.
fn air_strafing(turn: f32, posture: &Posture) -> Keys {
    let (key, way) = match turn {
        0.0 => return Keys::empty(),
        ..0.0 => (Keys::RIGHT, axes(posture.view).1),
        _ => (Keys::LEFT, -axes(posture.view).1),
    };
    let brakes = posture.velocity.truncate().dot(way) < -2.3 * AIR_CONTROL;
    if brakes { Keys::empty() } else { key }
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

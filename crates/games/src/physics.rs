//! The rules of movement: the server's settings, and the game's constants.

use std::ffi::CStr;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The least z of a normal that can be stood on.
pub const STEEPEST_FLOOR: f32 = 0.7;
/// Upwards, at the start of a jump.
pub const JUMP_SPEED: f32 = 268.3;
/// Forwards and upwards, at the start of a long jump.
pub const LONG_JUMP_SPEED: [f32; 2] = [560.0, 299.3];
/// A jump at more than this many times the top speed loses much of it, unless the game lifts the cap.
pub const HOP_CAP: f32 = 1.7;
/// The physics keys by which a game tells a client that he has the long jump, and that it lifts that cap.
pub const LONG_JUMP_KEY: &CStr = c"slj";
pub const FREE_HOPS_KEY: &CStr = c"bj";
/// How far the feet rise when a player ducks in the air.
pub const TUCK: f32 = 18.0;
/// The share of his speed that a ducked player keeps.
pub const DUCKED_PACE: f32 = 0.333;
/// The share of his speed that a swimmer keeps.
pub const SWIMMING_PACE: f32 = 0.8;
/// With a lower top speed than this, a player is being held in place.
pub const SLOWEST: f32 = 30.0;
pub const LADDER_SPEED: f32 = 200.0;
/// Seconds under water before a player starts to drown.
pub const BREATH: f32 = 12.0;
pub const FULL_HEALTH: f32 = 100.0;
/// The game leaves no body below this health, unless the weapon forbids that.
pub const GIB_HEALTH: f32 = -40.0;
/// The game passes over a spawn point that has a player this near.
pub const SPAWN_CLEARANCE: f32 = 128.0;
/// A trigger deals this many seconds' harm at the first touch, and again as often.
pub const HURT_INTERVAL: f32 = 0.5;
/// The recoil of the gauss gun for each second of charge, and the longest charge that adds any.
pub const GAUSS_KICK: f32 = 1000.0 / GAUSS_FULL_CHARGE;
pub const GAUSS_FULL_CHARGE: f32 = 1.5;

/// From the feet to the eyes.
pub const STANDING_EYES: f32 = 64.0;
pub const DUCKED_EYES: f32 = 30.0;
/// From a player's centre to the box of what he can use.
pub const USE_RANGE: f32 = 64.0;
/// `sv_accelerate` and `sv_airaccelerate`, `sv_friction`, `sv_stopspeed` and `sv_maxvelocity`, as
/// servers leave them.
pub const ACCELERATION: f32 = 10.0;
pub const FRICTION: f32 = 4.0;
pub const STOP_SPEED: f32 = 100.0;
pub const MAX_VELOCITY: f32 = 2000.0;
/// In the air, keys add no speed beyond this along their own direction.
pub const AIR_CONTROL: f32 = 30.0;
/// Away from a ladder, at a jump off it.
pub const LADDER_JUMP_SPEED: f32 = 270.0;
/// Upwards, at the start of a jump out of water.
pub const WATER_JUMP_SPEED: f32 = 225.0;
/// Downwards, for a swimmer who holds no key.
pub const SINKING_SPEED: f32 = 60.0;

/// The server's `sv_` and `mp_` settings that bear on movement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    /// `sv_gravity`.
    pub gravity: f32,
    /// `sv_maxspeed`.
    pub max_speed: f32,
    /// `sv_stepsize`.
    pub step_height: f32,
    /// `mp_falldamage`.
    pub falls: Falls,
}

/// What a landing above the safe speed costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Falls {
    /// Ten points, from any height.
    Flat,
    BySpeed,
    Harmless,
}

impl Physics {
    /// The settings of the game's own `server.cfg`.
    pub const STOCK: Physics = Physics {
        gravity: 800.0,
        max_speed: 270.0,
        step_height: 18.0,
        falls: Falls::Flat,
    };

    /// The nearest settings under which routes can be worked out.
    pub fn workable(self) -> Physics {
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        Physics {
            gravity: within(self.gravity, 20.0, 20_000.0),
            // The movement keys ask for no more than this.
            max_speed: within(self.max_speed, SLOWEST, crate::Keys::SPEED),
            step_height: within(self.step_height, 1.0, 34.0),
            ..self
        }
    }

    /// Health lost by landing at this downward speed.
    pub fn fall_damage(&self, speed: f32) -> f32 {
        const SAFE: f32 = 580.0;
        match self.falls {
            Falls::Flat if speed > SAFE => 10.0,
            Falls::BySpeed if speed > SAFE => (speed - SAFE) * 100.0 / 444.0,
            Falls::Flat | Falls::BySpeed | Falls::Harmless => 0.0,
        }
    }
}

/// The eyes of a player whose feet are here.
pub fn eyes(feet: Vec3, ducked: bool) -> Vec3 {
    feet + Vec3::Z * if ducked { DUCKED_EYES } else { STANDING_EYES }
}

/// Seconds until something that rises at `speed` comes down through `rise`, if it gets that high.
pub fn flight_seconds(speed: f32, rise: f32, gravity: f32) -> Option<f32> {
    let square = speed * speed - 2.0 * gravity * rise;
    (square >= 0.0)
        .then(|| (speed + square.sqrt()) / gravity)
        .filter(|&seconds| seconds >= 0.0)
}

/// Whether someone lives through some damage, with a little to spare, since it varies.
pub fn survives(health: f32, damage: f32) -> bool {
    damage == 0.0 || damage * 1.1 < health
}

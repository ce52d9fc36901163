//! A player's body, as others aim at it and judge it.

use glam::Vec3;
use racc_map::Hull;

/// Of his origin over his feet, when he stands and when he ducks.
pub const CENTRE_HEIGHT: f32 = Hull::Standing.height() / 2.0;
pub const DUCKED_CENTRE_HEIGHT: f32 = Hull::Ducked.height() / 2.0;
/// From a standing player's feet to his origin.
pub const CENTRE: Vec3 = Vec3::new(0.0, 0.0, CENTRE_HEIGHT);
/// From his feet to where a crosshair waits for him.
pub const CHEST: Vec3 = Vec3::new(0.0, 0.0, CENTRE_HEIGHT + 4.0);

pub const FULL_ARMOUR: f32 = 100.0;
/// What a health kit or a battery gives under the stock rules.
pub const DOSE: f32 = 15.0;
/// The points that a charger holds under the stock rules, and the seconds that it takes to fill again.
pub const HEALTH_CHARGER: (f32, f64) = (50.0, 60.0);
pub const SUIT_CHARGER: (f32, f64) = (30.0, 30.0);

/// The damage that it takes to kill him. Armour takes four fifths of a hit, at half a point for each.
pub fn damage_to_kill(health: f32, armour: f32) -> f32 {
    health + (2.0 * armour).min(4.0 * health)
}

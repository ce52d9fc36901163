//! Ducking and standing up. In the air the box shrinks about its middle, which lifts the feet.

use glam::Vec3;

use super::body::DuckState;
use super::stride::MoveStep;
use super::surroundings::{MoveHull, MoveWorld};

/// The share of its speed that a ducked body keeps.
pub const DUCKED_SHARE: f32 = 0.333;

const DUCK_TIMER_MSEC: f32 = 1000.0;
const LOWERING_MSEC: f32 = 400.0;
const STANDING_EYES: f32 = 28.0;
const DUCKED_EYES: f32 = 12.0;
/// How much lower the origin of a ducked body is on the same floor.
const DROP: f32 = 18.0;

impl<S: MoveWorld> MoveStep<'_, S> {
    pub fn change_posture(&mut self) {
        let was_held = std::mem::replace(&mut self.body.duck_was_held, self.keys.duck);
        if self.body.posture == DuckState::Ducked {
            self.stick *= DUCKED_SHARE;
        }
        match (self.body.posture, self.keys.duck) {
            (DuckState::Ducked, _) if self.body.dead => self.stand_up(),
            _ if self.body.dead => {}
            (DuckState::Ducked | DuckState::Lowering, false) => self.stand_up(),
            (DuckState::Upright | DuckState::Lowering, true) if !was_held => {
                self.body.posture = DuckState::Lowering;
                self.body.timers.duck = DUCK_TIMER_MSEC;
                self.lower();
            }
            (DuckState::Lowering, true) => self.lower(),
            (DuckState::Upright, _) | (DuckState::Ducked, true) => {}
        }
    }

    fn lower(&mut self) {
        let done = (DUCK_TIMER_MSEC - self.body.timers.duck) / LOWERING_MSEC;
        let grounded = self.body.ground.is_some();
        if grounded && done < 1.0 {
            let eased = done * done * (3.0 - 2.0 * done);
            self.body.eye_height = STANDING_EYES + (DUCKED_EYES - DROP - STANDING_EYES) * eased;
            return;
        }
        self.body.posture = DuckState::Ducked;
        self.body.eye_height = DUCKED_EYES;
        if grounded {
            let low = self.body.origin - Vec3::Z * DROP;
            self.body.origin = (0..36u8)
                .map(|rise| low + Vec3::Z * f32::from(rise))
                .find(|&at| self.world.overlap(MoveHull::Ducked, at).is_none())
                .unwrap_or(low);
            self.find_footing();
        }
    }

    /// Stands up if there is room. The origin rises even if the body had not yet sunk, so a tap on
    /// the duck key pops the player off the ground.
    fn stand_up(&mut self) {
        let rise = if self.body.ground.is_some() {
            DROP
        } else {
            0.0
        };
        let risen = self.body.origin + Vec3::Z * rise;
        let cramped = [self.body.hull(), MoveHull::Standing]
            .into_iter()
            .any(|hull| self.world.sweep(hull, risen, risen).started_in_solid);
        if !cramped {
            self.body.posture = DuckState::Upright;
            self.body.eye_height = STANDING_EYES;
            self.body.timers.duck = 0.0;
            self.body.origin = risen;
            self.find_footing();
        }
    }
}

//! On ladders, where only the buttons count and motion into the rungs becomes ascent.

use glam::Vec3;

use super::body::{DuckState, Gait};
use super::duck::DUCKED_SHARE;
use super::stride::MoveStep;
use super::surroundings::{Filling, Ladder, MoveWorld};

const CLIMB_SPEED: f32 = 200.0;
const PUSH_OFF_SPEED: f32 = 270.0;

impl<S: MoveWorld> MoveStep<'_, S> {
    /// Takes hold of the ladder and sets the velocity from the buttons, or jumps off.
    pub fn hold(&mut self, ladder: Ladder) {
        self.body.gait = Gait::Climbing;
        // As in the real game, a ladder undoes a trigger_gravity for good.
        self.body.gravity_scale = 0.0;
        let Some(face) = ladder.face else { return };
        if self.keys.jump {
            self.body.gait = Gait::OnFoot;
            self.body.velocity = face * PUSH_OFF_SPEED;
            return;
        }

        let mut speed = CLIMB_SPEED.min(self.body.top_speed);
        if self.body.posture == DuckState::Ducked {
            speed *= DUCKED_SHARE;
        }
        let axis = |plus: bool, minus: bool| f32::from(i8::from(plus) - i8::from(minus)) * speed;
        let wish = self.forward * axis(self.keys.forward, self.keys.back)
            + self.right * axis(self.keys.right, self.keys.left);

        let outward = wish.dot(face);
        let up_the_rungs = face.cross(Vec3::Z.cross(face).normalize_or_zero());
        self.body.velocity = wish - (face + up_the_rungs) * outward;
        if outward > 0.0 && self.world.filling(self.body.above_feet(-1.0)) == Filling::Solid {
            self.body.velocity += face * CLIMB_SPEED;
        }
    }

    pub fn climb(&mut self) {
        self.sound_the_water();
        self.body.jump_spent &= self.keys.jump;
        self.body.velocity += self.body.drift;
        self.slide();
        self.body.velocity -= self.body.drift;
    }
}

//! In liquids: depth, currents, swimming, and the jump out onto a bank.

use glam::Vec3;

use super::body::WaterLevel;
use super::stride::MoveStep;
use super::surroundings::{Filling, Liquid, MoveHull, MoveWorld};

/// What a current adds for each level of depth.
const CURRENT_SPEED: f32 = 50.0;
const SINK_SPEED: f32 = 60.0;
const SWIM_SHARE: f32 = 0.8;
const STROKE_MSEC: f32 = 1000.0;

/// A bank is looked for this far ahead, at this height over the origin.
const BANK_REACH: f32 = 24.0;
const BANK_HEIGHT: f32 = 8.0;
/// Someone who has just dived in this fast is not thrown out again.
const DIVE_SPEED: f32 = 180.0;
const VAULT_RISE: f32 = 225.0;
const VAULT_ADVANCE: f32 = 50.0;
const VAULT_MSEC: f32 = 2000.0;

impl<S: MoveWorld> MoveStep<'_, S> {
    /// Measures the depth. As in the real game, a current adds to the drift at every measurement.
    pub fn sound_the_water(&mut self) {
        let Filling::Liquid(liquid, current) = self.world.filling(self.body.above_feet(1.0)) else {
            (self.body.depth, self.body.liquid) = (WaterLevel::Dry, None);
            return;
        };
        let origin = self.body.origin;
        let mut is_wet = |at| matches!(self.world.filling(at), Filling::Liquid(..));
        let depth = if !is_wet(origin) {
            WaterLevel::Feet
        } else if !is_wet(origin + Vec3::Z * self.body.eye_height) {
            WaterLevel::Waist
        } else {
            WaterLevel::Eyes
        };
        (self.body.depth, self.body.liquid) = (depth, Some(liquid));
        self.body.drift += current * CURRENT_SPEED * f32::from(depth as u8);
    }

    pub fn swim(&mut self) {
        if self.body.depth == WaterLevel::Waist {
            self.reach_for_bank();
        }
        if self.keys.jump {
            self.kick_upwards();
        } else {
            self.body.jump_spent = false;
        }
        self.paddle();
        self.body.velocity -= self.body.drift;
        self.find_footing();
    }

    fn kick_upwards(&mut self) {
        if self.body.dead {
            self.body.jump_spent = true;
        } else if self.body.is_water_jumping() {
            self.body.timers.water_jump -= f32::from(self.msec);
        } else {
            self.body.ground = None;
            self.body.velocity.z = match self.body.liquid {
                Some(Liquid::Water) => 100.0,
                Some(Liquid::Slime) => 80.0,
                Some(Liquid::Lava | Liquid::Other(_)) | None => 50.0,
            };
            if self.body.timers.next_stroke <= 0.0 {
                self.body.timers.next_stroke = STROKE_MSEC;
                self.splash();
            }
        }
    }

    fn paddle(&mut self) {
        let wish = if self.stick == Vec3::ZERO {
            Vec3::NEG_Z * SINK_SPEED
        } else {
            self.wish_along_view()
        };
        let (direction, wished) = wish.normalize_and_length();
        let wished = wished.min(self.body.top_speed) * SWIM_SHARE;

        // Liquids use the ground's friction and acceleration, not the settings named after them.
        let effect = self.seconds * self.body.grip;
        self.body.velocity += self.body.drift;
        self.body.velocity *= (1.0 - self.rules.friction * effect).max(0.0);
        if wished < 0.1 {
            return;
        }
        let lacking = (wished - self.body.velocity.length()).max(0.0);
        self.body.velocity += direction * lacking.min(self.rules.accelerate * wished * effect);

        // Coming down on the destination from above takes a swimmer up steps and slopes.
        let goal = self.body.origin + self.body.velocity * self.seconds;
        let above = goal + Vec3::Z * (self.rules.step_height + 1.0);
        match self.world.sweep(self.body.hull(), above, goal).valid_end() {
            Some(end) => self.body.origin = end,
            None => self.slide(),
        }
    }

    /// Starts a water jump at a wall whose top is below the swimmer's own.
    fn reach_for_bank(&mut self) {
        let ahead = self.forward.with_z(0.0).normalize_or_zero();
        if self.body.velocity.z < -DIVE_SPEED || self.body.velocity.dot(ahead) < 0.0 {
            return;
        }
        let (origin, top) = (self.body.origin, self.body.hull().half_height());
        let mut feel_at = |height: f32| {
            let from = origin + Vec3::Z * height;
            self.world
                .sweep(MoveHull::Point, from, from + ahead * BANK_REACH)
        };
        let wall = feel_at(BANK_HEIGHT);
        if wall.went_all_the_way() || wall.normal.z.abs() >= 0.1 {
            return;
        }
        self.body.water_jump_heading = wall.normal * -VAULT_ADVANCE;
        if feel_at(top).went_all_the_way() {
            self.body.timers.water_jump = VAULT_MSEC;
            self.body.velocity.z = VAULT_RISE;
            self.body.jump_spent = true;
            self.body.marked_water_jumping = true;
        }
    }

    /// Carries a water jump on, free of gravity, until the feet are out or its time is up.
    pub fn vault(&mut self) {
        self.body.timers.water_jump -= f32::from(self.msec);
        if self.body.timers.water_jump < 0.0 || self.body.depth == WaterLevel::Dry {
            self.body.timers.water_jump = 0.0;
            self.body.marked_water_jumping = false;
        }
        self.body.velocity = self.body.water_jump_heading.with_z(self.body.velocity.z);
        self.slide();
        self.sound_the_water();
    }
}

//! On land and in the air: friction, acceleration, jumps and landings.

use glam::Vec3;

use super::body::{DuckState, WaterLevel};
use super::stride::MoveStep;
use super::surroundings::{MoveSource, MoveWorld};

/// In the air the keys add speed only until there is this much in the wished direction.
const AIR_CONTROL_SPEED: f32 = 30.0;
/// Friction grows when there is no floor this far ahead within `EDGE_DEPTH`.
const EDGE_LOOKAHEAD: f32 = 16.0;
const EDGE_DEPTH: f32 = 34.0;

/// Jumps leave at the speed that reaches these heights at the default gravity, whatever it is now.
const JUMP_HEIGHT: f32 = 45.0;
const LONG_JUMP_HEIGHT: f32 = 56.0;
const DEFAULT_GRAVITY: f32 = 800.0;
const LONG_JUMP_SPEED: f32 = 560.0;
const LONG_JUMP_RUN_UP: f32 = 50.0;
const LONG_JUMP_PUNCH: f32 = -5.0;
/// A jump above this multiple of the top speed keeps only `HOP_PENALTY` of that limit.
const HOP_LIMIT: f32 = 1.7;
const HOP_PENALTY: f32 = 0.65;

/// Landings are heard and felt from the first speed, and hurt above the second.
const HARD_LANDING: f32 = 350.0;
const HURTFUL_LANDING: f32 = 580.0;
const LANDING_ROLL_PER_SPEED: f32 = 0.013;

impl<S: MoveWorld> MoveStep<'_, S> {
    /// Half of gravity acts before the move and half after, which makes arcs exact parabolas.
    pub fn walk_or_fall(&mut self) {
        self.pull_down(0.5);
        self.absorb_updraught();
        self.limit_velocity();
        if !self.keys.jump {
            self.body.jump_spent = false;
        } else if self.ladder.is_none() {
            self.jump();
        }

        if self.body.ground.is_some() {
            self.walk();
        } else {
            self.accelerate(self.rules.air_accelerate, AIR_CONTROL_SPEED);
            self.body.velocity += self.body.drift;
            self.slide();
        }

        self.find_footing();
        self.body.velocity -= self.body.drift;
        self.limit_velocity();
        if !self.body.is_swimming() {
            self.pull_down(0.5);
            self.limit_velocity();
        }
        if self.body.ground.is_some() {
            self.body.velocity.z = 0.0;
            self.land();
        }
    }

    fn walk(&mut self) {
        self.body.velocity.z = 0.0;
        self.brake();
        self.accelerate(self.rules.accelerate, f32::INFINITY);
        self.body.velocity += self.body.drift;
        if self.body.velocity.length() < 1.0 {
            self.body.velocity = Vec3::ZERO;
        } else {
            self.slide_or_step();
        }
    }

    fn brake(&mut self) {
        let speed = self.body.velocity.length();
        if speed < 0.1 {
            return;
        }
        let probe = self.body.above_feet(0.0) + self.body.velocity / speed * EDGE_LOOKAHEAD;
        let at_edge = self
            .world
            .sweep(self.body.hull(), probe, probe - Vec3::Z * EDGE_DEPTH)
            .went_all_the_way();
        let edge = if at_edge {
            self.rules.edge_friction
        } else {
            1.0
        };
        let friction = self.rules.friction * edge * self.body.grip;
        let loss = speed.max(self.rules.stop_speed) * friction * self.seconds;
        self.body.velocity *= (speed - loss).max(0.0) / speed;
    }

    /// Gains speed in the wished level direction, up to the wished speed or the `ceiling`.
    fn accelerate(&mut self, rate: f32, ceiling: f32) {
        let level = |axis: Vec3| axis.with_z(0.0).normalize_or_zero();
        let wish = level(self.forward) * self.stick.x + level(self.right) * self.stick.y;
        let (direction, speed) = wish.normalize_and_length();
        let speed = speed.min(self.body.top_speed);
        let lacking = speed.min(ceiling) - self.body.velocity.dot(direction);
        if speed > 0.0 && lacking > 0.0 {
            let gain = rate * self.seconds * speed * self.body.grip;
            self.body.velocity += direction * gain.min(lacking);
        }
    }

    fn jump(&mut self) {
        // A press in the air is spent too, so it cannot be held in readiness for the landing.
        let spent = std::mem::replace(&mut self.body.jump_spent, true);
        if spent || self.body.dead || self.body.ground.take().is_none() {
            return;
        }
        let limit = HOP_LIMIT * self.body.top_speed;
        let speed = self.body.velocity.length();
        if self.rules.caps_bunny_hops && limit > 0.0 && speed > limit {
            self.body.velocity *= limit / speed * HOP_PENALTY;
        }
        if !self.body.frozen {
            self.stamp(1.0);
        }
        let height = if self.is_set_for_long_jump() {
            self.body.punch.x = LONG_JUMP_PUNCH;
            self.body.velocity = self.forward * LONG_JUMP_SPEED;
            LONG_JUMP_HEIGHT
        } else {
            JUMP_HEIGHT
        };
        self.body.velocity.z = (2.0 * DEFAULT_GRAVITY * height).sqrt();
        self.pull_down(0.5);
        self.limit_velocity();
    }

    fn is_set_for_long_jump(&self) -> bool {
        self.body.has_long_jump
            && self.keys.duck
            && self.body.posture != DuckState::Upright
            && self.body.timers.duck > 0.0
            && self.body.velocity.length() > LONG_JUMP_RUN_UP
    }

    /// The noise and jolt of a landing. The damage is dealt after the move, by the player's code.
    fn land(&mut self) {
        let speed = std::mem::take(&mut self.body.fall_speed);
        if self.body.dead || speed < HARD_LANDING {
            return;
        }
        let volume = if self.body.depth != WaterLevel::Dry {
            0.5
        } else if speed > HURTFUL_LANDING {
            self.world
                .play(MoveSource::Voice, "player/pl_fallpain3.wav", 1.0);
            1.0
        } else {
            0.85
        };
        self.body.timers.next_step = 0;
        self.pace();
        self.stamp(volume);
        self.body.punch.z = speed * LANDING_ROLL_PER_SPEED;
        self.body.punch.x = self.body.punch.x.min(8.0);
    }
}

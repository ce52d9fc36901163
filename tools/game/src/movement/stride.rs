//! One command's worth of movement: reading the keys, finding the footing, and choosing a gait.

use glam::Vec3;

use super::body::{Gait, MoveBody, MoveCommand, MoveKeys, MoveRules, WaterLevel};
use super::slide::deflect;
use super::stuck::Wriggle;
use super::surroundings::{FLOOR_NORMAL_Z, Ladder, MoveObstacle, MoveWorld};
use crate::angles::Axes;

/// Ground this far below the soles still carries the player.
const GROUND_REACH: f32 = 2.0;
/// Nothing carries a player who rises faster.
const TAKE_OFF_SPEED: f32 = 180.0;
const DEAD_EYE_HEIGHT: f32 = -8.0;

/// What movement remembers between commands, outside the engine's record of the player.
#[derive(Debug, Default)]
pub struct Habits {
    pub wriggle: Wriggle,
    /// Counts wading steps, of which every fourth is silent.
    pub wades: u8,
}

/// A command in progress.
pub struct MoveStep<'a, S> {
    pub body: &'a mut MoveBody,
    pub habits: &'a mut Habits,
    pub world: &'a mut S,
    pub rules: MoveRules,
    pub keys: MoveKeys,
    /// The wished speeds forward, right and up, within what the body can do.
    pub stick: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub msec: u8,
    pub seconds: f32,
    pub ladder: Option<Ladder>,
}

/// Moves `body` by one command.
pub fn run<S: MoveWorld>(
    body: &mut MoveBody,
    habits: &mut Habits,
    world: &mut S,
    rules: MoveRules,
    command: MoveCommand,
) {
    let seconds = f32::from(command.msec) * 0.001;
    if command.keys.using && body.ground.is_some() {
        body.top_speed /= 3.0;
    }
    let stick = if body.dead || body.frozen || body.driving {
        Vec3::ZERO
    } else {
        command.stick.clamp_length_max(body.top_speed.max(0.0))
    };
    look(body, &rules, command.view, seconds);
    count_down(body, command.msec);
    let Axes { forward, right, .. } = Axes::of(body.angles);
    MoveStep {
        body,
        habits,
        world,
        rules,
        keys: command.keys,
        stick,
        forward,
        right,
        msec: command.msec,
        seconds,
        ladder: None,
    }
    .take();
    // A func_friction has to be touched anew after every command.
    if body.gait == Gait::OnFoot {
        body.grip = 1.0;
    }
}

/// Lets the punch fade, and turns the view: the command's, plus punch, leaning into a strafe.
fn look(body: &mut MoveBody, rules: &MoveRules, view: Vec3, seconds: f32) {
    let (direction, size) = body.punch.normalize_and_length();
    body.punch = direction * (size - (10.0 + size * 0.5) * seconds).max(0.0);
    if body.dead {
        body.eye_height = DEAD_EYE_HEIGHT;
    } else {
        let punched = view + body.punch;
        body.angles = punched.with_z(lean(body.velocity, punched, rules));
    }
    if body.angles.y > 180.0 {
        body.angles.y -= 360.0;
    }
}

/// The roll of a view that moves sideways.
fn lean(velocity: Vec3, view: Vec3, rules: &MoveRules) -> f32 {
    // Servers have none by default, and the axes take long to work out.
    if rules.roll_angle == 0.0 {
        return 0.0;
    }
    let sideways = velocity.dot(Axes::of(view).right);
    let share = if sideways.abs() < rules.roll_speed {
        sideways / rules.roll_speed
    } else {
        sideways.signum()
    };
    share * rules.roll_angle * 4.0
}

fn count_down(body: &mut MoveBody, msec: u8) {
    let timers = &mut body.timers;
    timers.next_step = (timers.next_step - i32::from(msec)).max(0);
    for timer in [&mut timers.duck, &mut timers.next_stroke] {
        *timer = (*timer - f32::from(msec)).max(0.0);
    }
}

impl<S: MoveWorld> MoveStep<'_, S> {
    fn take(mut self) {
        if !matches!(self.body.gait, Gait::Ghost | Gait::Fixed) && !self.get_free() {
            return;
        }
        self.find_footing();
        let was_dry = self.body.depth == WaterLevel::Dry;
        if self.body.ground.is_none() {
            self.body.fall_speed = -self.body.velocity.z;
        }
        let can_climb = !self.body.dead && !self.body.driving;
        if can_climb {
            self.ladder = self.world.ladder(self.body.hull(), self.body.origin);
        }
        self.pace();
        self.change_posture();
        if can_climb && self.body.gait != Gait::Ghost {
            self.body.gait = Gait::OnFoot;
            if let Some(ladder) = self.ladder {
                self.hold(ladder);
            }
        }

        match self.body.gait {
            Gait::Fixed => {}
            Gait::Ghost => self.float(),
            Gait::Limp => self.tumble(),
            Gait::Climbing => self.climb(),
            Gait::OnFoot if self.body.is_water_jumping() => self.vault(),
            Gait::OnFoot => {
                if self.body.is_swimming() {
                    self.swim();
                } else {
                    self.walk_or_fall();
                }
                if was_dry != (self.body.depth == WaterLevel::Dry) {
                    self.splash();
                }
            }
        }
    }

    /// Finds the water level and the ground, and sets the body down on ground just below it.
    pub fn find_footing(&mut self) {
        self.sound_the_water();
        self.body.ground = None;
        if self.body.velocity.z > TAKE_OFF_SPEED {
            return;
        }
        let origin = self.body.origin;
        let below = self
            .world
            .sweep(self.body.hull(), origin, origin - Vec3::Z * GROUND_REACH);
        self.body.ground = below.hit.filter(|_| below.met_floor());
        if self.body.ground.is_some() {
            self.body.timers.water_jump = 0.0;
            if !self.body.is_swimming() {
                self.body.origin = below.valid_end().unwrap_or(origin);
            }
        }
        if below.hit.is_some_and(|hit| hit != MoveObstacle::WORLD) {
            self.world.bump(&below, self.body.velocity);
        }
    }

    /// Applies a share of this command's gravity.
    pub fn pull_down(&mut self, share: f32) {
        let scale = match self.body.gravity_scale {
            0.0 => 1.0,
            scale => scale,
        };
        self.body.velocity.z -= scale * self.rules.gravity * share * self.seconds;
    }

    /// The upward part of a push acts as an acceleration, and is used up by it.
    pub fn absorb_updraught(&mut self) {
        self.body.velocity.z += self.body.drift.z * self.seconds;
        self.body.drift.z = 0.0;
    }

    /// Holds each axis to `sv_maxvelocity`, and clears what is not a number.
    pub fn limit_velocity(&mut self) {
        let limit = self.rules.max_velocity;
        let number = |value: f32| if value.is_nan() { 0.0 } else { value };
        self.body.origin = self.body.origin.map(number);
        self.body.velocity = self
            .body
            .velocity
            .map(|speed| number(speed).min(limit).max(-limit));
    }

    fn float(&mut self) {
        self.body.origin += self.wish_along_view() * self.seconds;
        self.body.velocity = Vec3::ZERO;
    }

    pub fn wish_along_view(&self) -> Vec3 {
        self.forward * self.stick.x + self.right * self.stick.y + Vec3::Z * self.stick.z
    }

    /// A corpse flies until it meets a floor, and stays there.
    fn tumble(&mut self) {
        self.sound_the_water();
        if self.body.velocity.z > 0.0 {
            self.body.ground = None;
        }
        let still = self.body.velocity == Vec3::ZERO && self.body.drift == Vec3::ZERO;
        if still && self.body.ground.is_some() {
            return;
        }
        self.pull_down(1.0);
        self.absorb_updraught();
        self.limit_velocity();
        let origin = self.body.origin;
        let travel = (self.body.velocity + self.body.drift) * self.seconds;
        let flight = self.world.sweep(self.body.hull(), origin, origin + travel);
        self.body.origin = flight.end;
        if flight.never_left_solid || flight.normal.z > FLOOR_NORMAL_Z {
            self.body.ground = flight.hit;
        }
        if flight.never_left_solid {
            self.body.velocity = Vec3::ZERO;
            return;
        }
        if !flight.went_all_the_way() {
            self.world.bump(&flight, self.body.velocity);
            self.body.velocity = if flight.normal.z > FLOOR_NORMAL_Z {
                Vec3::ZERO
            } else {
                deflect(self.body.velocity, flight.normal, 0.0)
            };
        }
        self.sound_the_water();
    }
}

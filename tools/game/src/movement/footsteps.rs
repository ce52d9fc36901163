//! The noise of moving, which is all that gives away an enemy who is not shooting.

use glam::{Vec3, Vec3Swizzles};

use super::body::{DuckState, Gait};
use super::materials::Material;
use super::stride::MoveStep;
use super::surroundings::{Filling, Liquid, MoveSource, MoveWorld};

/// Off ladders, steps are silent up to this horizontal speed.
const SNEAKING_SPEED: f32 = 220.0;
const DUCKED_VOLUME: f32 = 0.35;

/// A family of four samples, `player/pl_<name>1.wav` and so on.
#[derive(Clone, Copy, PartialEq)]
struct Tread(&'static str);

const LADDER: Tread = Tread("ladder");
const WADE: Tread = Tread("wade");
const SLOSH: Tread = Tread("slosh");

/// The sound of a material, with its volume at a walk and at a run.
fn tread_on(material: Material) -> (Tread, f32, f32) {
    match material.0 {
        b'D' => (Tread("dirt"), 0.25, 0.55),
        b'V' => (Tread("duct"), 0.4, 0.7),
        b'M' => (Tread("metal"), 0.2, 0.5),
        b'G' => (Tread("grate"), 0.2, 0.5),
        b'T' => (Tread("tile"), 0.2, 0.5),
        b'S' => (SLOSH, 0.2, 0.5),
        _ => (Tread("step"), 0.2, 0.5),
    }
}

impl<S: MoveWorld> MoveStep<'_, S> {
    /// Takes a step if one is due.
    pub fn pace(&mut self) {
        if self.body.timers.next_step > 0 || self.body.frozen {
            return;
        }
        let origin = self.body.origin;
        self.body.underfoot =
            self.world
                .material(self.body.ground, origin, origin - Vec3::Z * 64.0);
        let climbing = self.body.gait == Gait::Climbing;
        let ducked = self.body.posture == DuckState::Ducked;
        let speed = self.body.velocity.length();
        if speed == 0.0 || !(climbing || self.body.ground.is_some()) {
            return;
        }

        let (running_speed, delay) = if climbing || ducked {
            (80.0, 100)
        } else {
            (210.0, 0)
        };
        let knee = self.body.hull().half_height() * 0.4;
        let (tread, volume, msec) = if climbing {
            (LADDER, 0.35, 350)
        } else if self.has_water_at(knee) {
            (WADE, 0.65, 600)
        } else {
            let puddle = self.has_water_at(0.0).then_some(Material(b'S'));
            let (tread, walking, running) = tread_on(puddle.unwrap_or(self.body.underfoot));
            if speed < running_speed {
                (tread, walking, 400)
            } else {
                (tread, running, 300)
            }
        };
        self.body.timers.next_step = msec + delay;
        self.put_foot_down(tread, volume * if ducked { DUCKED_VOLUME } else { 1.0 });
    }

    /// The step of a jump or a landing.
    pub fn stamp(&mut self, volume: f32) {
        self.put_foot_down(tread_on(self.body.underfoot).0, volume);
    }

    /// Entering or leaving water, or a stroke in it. No speed is low enough to hide it.
    pub fn splash(&mut self) {
        let variant = self.world.pick(4);
        self.play(WADE, variant, 1.0);
    }

    fn has_water_at(&mut self, height: f32) -> bool {
        let filling = self.world.filling(self.body.above_feet(height));
        matches!(filling, Filling::Liquid(Liquid::Water, _))
    }

    fn put_foot_down(&mut self, tread: Tread, volume: f32) {
        self.body.on_left_foot ^= true;
        let sneaking = self.ladder.is_none() && self.body.velocity.xy().length() <= SNEAKING_SPEED;
        if sneaking || !self.rules.footsteps {
            return;
        }
        if tread == WADE {
            self.habits.wades = (self.habits.wades + 1) % 4;
            if self.habits.wades == 1 {
                return;
            }
        }
        // The right foot has samples 1 and 3, the left 2 and 4.
        let variant = self.world.pick(2) * 2 + u8::from(self.body.on_left_foot);
        self.play(tread, variant, volume);
    }

    fn play(&mut self, tread: Tread, variant: u8, volume: f32) {
        let sample = format!("player/pl_{}{}.wav", tread.0, variant + 1);
        self.world.play(MoveSource::Body, &sample, volume);
    }
}

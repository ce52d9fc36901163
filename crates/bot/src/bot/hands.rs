//! The end of a command's way: the mouse is turned and the keys are pressed.

use glam::Vec3;
use racc_base::geometry::{View, wrap_degrees};
use racc_games::{Command, Keys, Typed};
use racc_mind::arbiters::GazePriority;
use racc_nav::motion::{Gaze, Posture, Stride, keys_for};
use rand::RngExt;

use crate::outside::Pause;
use crate::senses::Life;
use crate::{Bot, BotFrame, Effort};

/// How much brisker than another glance is one toward where an enemy may be.
const ALERT: f32 = 1.1;

/// What the three arbiters have settled on.
pub struct Controls {
    pub stride: Stride,
    /// Who has the gaze, and the direction to turn to. With none, the view rests.
    pub look: Option<(GazePriority, Vec3)>,
    /// Beside those that the stride takes.
    pub keys: Keys,
    pub typed: Option<Typed>,
}

impl Bot {
    pub(super) fn work_mouse_and_keys(
        &mut self,
        controls: &Controls,
        frame: &BotFrame,
        seconds: f32,
    ) -> Command {
        let yaw = self.mouse.view().yaw;
        let body = Posture {
            view: self.work_mouse(controls, seconds),
            ..self.senses.percepts().body
        };
        self.is_strafing = matches!(controls.stride.gaze, Gaze::Sweep(..));
        let mut keys = controls.keys;
        if !self.outside.steers() {
            let mut stride = controls.stride;
            // The side key keeps time with the mouse, and waits for it to come round.
            if let Gaze::Sweep(_, turn) = &mut stride.gaze
                && body.is_airborne()
                && *turn * wrap_degrees(body.view.yaw - yaw) <= 0.0
            {
                *turn = 0.0;
            }
            keys |= keys_for(&stride, &body, &frame.physics, &self.keyboard);
        }
        if log::log_enabled!(log::Level::Trace) {
            log::trace!(
                "{} {:.2} {body} wants {:.0} with {keys}; {}",
                self.profile.name,
                frame.now,
                controls.stride.velocity,
                self.locomotion
            );
            self.log_senses(frame);
        }
        Command {
            keys,
            typed: controls.typed,
            ..Command::default()
        }
    }

    fn work_mouse(&mut self, controls: &Controls, seconds: f32) -> View {
        let look =
            (controls.look).filter(|(_, look)| look.length_squared() > 0.0 && look.is_finite());
        // With nothing to look at, it only comes back from the ceiling or the floor.
        let (view, drop) = (self.mouse.view(), self.habits.crosshair_drop);
        let level = View {
            pitch: view.pitch.clamp(0.5 * drop, drop) - drop,
            ..view
        };
        let (purpose, mut ideal) =
            look.map_or((GazePriority::Ahead, level), |it| (it.0, View::along(it.1)));
        // These look along the ground, and a runner keeps the floor before him in his view.
        if matches!(
            purpose,
            GazePriority::Ahead
                | GazePriority::Sweep
                | GazePriority::LookAround
                | GazePriority::Teammate
                | GazePriority::Hint
        ) {
            ideal.pitch += drop;
        }
        if matches!(
            purpose,
            GazePriority::Expected | GazePriority::Goal | GazePriority::Startle | GazePriority::Hit
        ) {
            ideal.pitch += 0.6 * drop;
        }
        let effort = match (purpose, controls.stride.gaze) {
            (GazePriority::Sweep, Gaze::Sweep(_, turn)) => {
                ideal.yaw += turn * (self.mouse.lag() + seconds / 2.0);
                Effort::Aim
            }
            (GazePriority::Expected | GazePriority::Startle, _) => {
                Effort::Glance(ALERT * self.habits.sensitivity)
            }
            // At a run along a ledge, the mouse has to do the steering exactly.
            (GazePriority::Ahead, Gaze::Ahead(_)) if self.runs_exactly(&controls.stride) => {
                Effort::Aim
            }
            _ if purpose <= GazePriority::OutsideMind => Effort::Aim,
            _ => Effort::Glance(self.habits.sensitivity),
        };
        self.mouse.turn_toward(ideal, effort, seconds)
    }

    fn runs_exactly(&self, stride: &Stride) -> bool {
        let body = &self.senses.percepts().body;
        !stride.is_rough && body.on_ground && body.velocity.dot(stride.velocity) > 230.0 * 230.0
    }

    /// Dead, frozen, or at the scoreboard. The game goes on at a fresh press, but not every game at
    /// every key, so it tries one after another.
    pub(super) fn wait(&mut self, life: Life, frame: &BotFrame) -> Command {
        const PAUSE: f64 = 0.6;
        const KEYS: [Keys; 3] = [Keys::JUMP, Keys::ATTACK, Keys::USE];
        self.outside.pause(Pause::of(life, frame.intermission));
        let since = frame.now - *self.died_at.get_or_insert(frame.now);
        if since > PAUSE && (life == Life::Respawnable || frame.intermission) {
            let usual = self.habits.respawn_seconds;
            (self.respawns_at).get_or_insert_with(|| {
                frame.now + f64::from(usual * 2.0 * self.random.random::<f32>().powi(2))
            });
        }
        let may_press = self.respawns_at.is_some_and(|at| frame.now >= at)
            && (life == Life::Respawnable || frame.intermission);
        let is_down = self.keyboard.held().contains(KEYS[self.next_key]);
        self.next_key = match may_press {
            true => (self.next_key + usize::from(is_down)) % KEYS.len(),
            false => 0,
        };
        let presses = may_press && self.keyboard.held().is_empty();
        Command {
            keys: if presses {
                KEYS[self.next_key]
            } else {
                Keys::empty()
            },
            ..Command::default()
        }
    }
}

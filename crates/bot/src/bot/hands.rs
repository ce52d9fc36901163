//! The end of a command's way: the mouse is turned and the keys are pressed.

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::{Command, Keys, Typed};
use racc_nav::motion::{Posture, Stride, keys_for};

use crate::outside::Pause;
use crate::senses::Life;
use crate::{Bot, BotFrame};

/// What the three arbiters have settled on.
pub struct Controls {
    pub stride: Stride,
    /// The direction to turn to. With none, the view comes level.
    pub look: Option<Vec3>,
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
        let level = View {
            pitch: 0.0,
            ..self.mouse.view()
        };
        let look = controls
            .look
            .filter(|look| look.length_squared() > 0.0 && look.is_finite());
        let body = Posture {
            view: self
                .mouse
                .turn_toward(look.map_or(level, View::along), seconds),
            ..self.senses.percepts().body
        };
        let mut keys = controls.keys;
        if !self.outside.steers() {
            keys |= keys_for(&controls.stride, &body, &frame.physics, &self.keyboard);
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

    /// Dead, frozen, or at the scoreboard. The game goes on at a fresh press, but not every game at
    /// every key, so it tries one after another.
    pub(super) fn wait(&mut self, life: Life, frame: &BotFrame) -> Command {
        const PAUSE: f64 = 0.6;
        const KEYS: [Keys; 3] = [Keys::JUMP, Keys::ATTACK, Keys::USE];
        self.outside.pause(Pause::of(life, frame.intermission));
        let since = frame.now - *self.died_at.get_or_insert(frame.now);
        let may_press = since > PAUSE && (life == Life::Respawnable || frame.intermission);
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

//! The flashlight and its battery.

use super::Player;
use crate::messages::{Byte, Msg};
use crate::prelude::*;
use crate::settings;

const CLICK: &str = "items/flashlight1.wav";
pub const SOUNDS: &[&str] = &[CLICK];

#[derive(Clone, Copy)]
pub struct Flashlight {
    percent: i32,
    /// None once the battery has been reported full.
    next_step: Option<f32>,
}

impl Default for Flashlight {
    fn default() -> Self {
        Self {
            percent: 99,
            next_step: Some(0.0),
        }
    }
}

impl Player {
    fn is_shining(&self) -> bool {
        self.ent.effects() & EF_DIMLIGHT != 0
    }

    /// When the battery next gains or loses one percent.
    fn next_battery_step(&self) -> Option<f32> {
        Some(time() + if self.is_shining() { 1.2 } else { 0.2 })
    }

    pub(super) fn toggle_flashlight(&self) {
        if self.is_shining() || settings::FLASHLIGHT.is_on() {
            self.ent.set_effects(self.ent.effects() ^ EF_DIMLIGHT);
            self.flashlight.update(|light| Flashlight {
                next_step: self.next_battery_step(),
                ..light
            });
            EmittedSound::new(CLICK).play(self.ent, CHAN_WEAPON);
            self.tell_flashlight();
        }
    }

    pub(super) fn tell_flashlight(&self) {
        self.tell(
            Msg::Flashlight,
            &[self.is_shining().into(), self.flashlight.get().percent].map(Byte),
        );
    }

    pub(super) fn run_battery(&self) {
        let old = self.flashlight.get();
        if old.next_step.is_none_or(|due| time() < due) {
            return;
        }
        let percent = (old.percent + if self.is_shining() { -1 } else { 1 }).clamp(0, 100);
        let next_step = self.next_battery_step().filter(|_| percent != old.percent);
        self.flashlight.set(Flashlight { percent, next_step });
        if percent == 0 {
            self.toggle_flashlight();
        }
        self.tell(Msg::FlashBat, &[Byte(percent)]);
    }
}

//! The shotgun: one barrel or both, and loading shell by shell, which a shot interrupts.

use glam::Vec2;

use super::bullets::Volley;
use super::events::WeaponEvent;
use super::guns::MISFIRE_SECONDS;
use super::{Action, Grip};
use crate::prelude::*;

const PUMP: &str = "weapons/scock1.wav";
const SHELLS: [&str; 2] = ["weapons/reload1.wav", "weapons/reload3.wav"];
pub const SOUNDS: &[&str] = &[PUMP, SHELLS[0], SHELLS[1]];

const FEED_POSE: i32 = 3;
const PUMP_POSE: i32 = 4;
const OPEN_POSE: i32 = 5;

#[derive(Clone, Copy, Default, PartialEq)]
enum Breech {
    #[default]
    Closed,
    Open,
    /// A shell is on its way in.
    Feeding,
}

#[derive(Default)]
pub struct Shotgun {
    breech: Cell<Breech>,
    pump_at: Cell<Option<f32>>,
}

impl Shotgun {
    fn shoot(&self, grip: &Grip, barrels: u8, event: WeaponEvent, pump_after: f32) {
        if grip.is_submerged() {
            return grip.misfire(MISFIRE_SECONDS);
        }
        if !grip.spend(barrels.into()) {
            self.reload(grip);
            return grip.click();
        }
        let spread = Vec2::new(if barrels == 1 { 0.08716 } else { 0.17365 }, 0.04362);
        Volley {
            pellets: 4 * u32::from(barrels),
            damage: 20.0,
            spread,
            range: 2048.0,
            event,
        }
        .fire(grip);
        grip.pace_both(0.75 * f32::from(barrels));
        self.breech.set(Breech::Closed);
        self.pump_at.set(Some(time() + pump_after));
    }
}

fn clatter(grip: &Grip, sample: &str, lowest_pitch: i32) {
    EmittedSound::new(sample)
        .pitch(lowest_pitch + random_int(0, 31))
        .play(grip.holder(), CHAN_ITEM);
}

impl Action for Shotgun {
    fn primary(&self, grip: &Grip) {
        self.shoot(grip, 1, WeaponEvent::ShotgunSingle, 0.5);
    }

    fn secondary(&self, grip: &Grip) {
        self.shoot(grip, 2, WeaponEvent::ShotgunDouble, 0.95);
    }

    fn reload(&self, grip: &Grip) {
        if !grip.can_reload() || !grip.primary.is_over() {
            return;
        }
        let next = match self.breech.get() {
            Breech::Closed => {
                grip.pose(OPEN_POSE);
                grip.occupy_hands(0.6);
                grip.motion.start(0.6);
                grip.pace_both(1.0);
                Breech::Open
            }
            Breech::Open if grip.motion.is_over() => {
                clatter(grip, pick(&SHELLS), 85);
                grip.pose(FEED_POSE);
                grip.motion.start(0.5);
                Breech::Feeding
            }
            Breech::Open => Breech::Open,
            Breech::Feeding => {
                grip.load(1);
                Breech::Open
            }
        };
        self.breech.set(next);
    }

    fn rest(&self, grip: &Grip) {
        if self.breech.get() == Breech::Closed || !grip.motion.is_over() {
            return;
        }
        if grip.can_reload() {
            return self.reload(grip);
        }
        self.breech.set(Breech::Closed);
        grip.pose(PUMP_POSE);
        clatter(grip, PUMP, 95);
    }

    fn each_command(&self, grip: &Grip) {
        if self.pump_at.get().is_some_and(|due| due < time()) {
            self.pump_at.set(None);
            clatter(grip, PUMP, 95);
        }
    }
}

//! The hornet gun: homing hornets or fast straight ones, from a store that grows back.

use super::events::WeaponEvent;
use super::{Action, Ammo, Grip};
use crate::prelude::*;
use crate::projectiles::{self, HornetFlight};

const REGROWTH_SECONDS: f32 = 0.3;
/// Straight hornets leave in turn from a ring of mouths, given as steps to the right and up.
const MOUTHS: [(f32, f32); 8] = [
    (0.0, 1.0),
    (1.0, 1.0),
    (1.0, 0.0),
    (1.0, -1.0),
    (0.0, -1.0),
    (-1.0, -1.0),
    (-1.0, 0.0),
    (-1.0, 1.0),
];

#[derive(Default)]
pub struct HornetGun {
    next_grown: Cell<f32>,
    next_mouth: Cell<usize>,
}

impl HornetGun {
    fn regrow(&self, grip: &Grip) {
        while grip.reserve() < Ammo::Hornets.limit() && self.next_grown.get() < time() {
            grip.add_to_reserve(1);
            self.next_grown.update(|due| due + REGROWTH_SECONDS);
        }
    }

    /// False if none has grown.
    fn release(&self, grip: &Grip, flight: HornetFlight, (right, up): (f32, f32)) -> bool {
        self.regrow(grip);
        if !grip.spend(1) {
            return false;
        }
        let shooter = grip.holder();
        let view = Axes::of(shooter.v_angle());
        let mouth =
            view.forward * 16.0 + view.right * (8.0 + 8.0 * right) + view.up * (8.0 * up - 12.0);
        projectiles::release_hornet(shooter.eyes() + mouth, view.forward, flight, shooter);
        WeaponEvent::Hornet.play_plain(shooter);
        self.next_grown.set(time() + REGROWTH_SECONDS);
        true
    }
}

impl Action for HornetGun {
    fn primary(&self, grip: &Grip) {
        if self.release(grip, HornetFlight::Homing, (0.0, 0.0)) {
            grip.pace(0.25);
        } else {
            grip.in_burst.set(false);
        }
    }

    fn secondary(&self, grip: &Grip) {
        if self.release(grip, HornetFlight::Straight, MOUTHS[self.next_mouth.get()]) {
            self.next_mouth.update(|mouth| (mouth + 1) % MOUTHS.len());
            grip.primary.start(0.1);
            grip.secondary.start(0.1);
        }
    }

    fn rest(&self, grip: &Grip) {
        self.regrow(grip);
    }

    /// It keeps one hornet, or it could never be drawn again.
    fn put_away(&self, grip: &Grip) {
        if grip.reserve() == 0 {
            grip.add_to_reserve(1);
        }
    }
}

//! The rocket launcher and its laser. While it guides a rocket it cannot be reloaded.

use super::events::WeaponEvent;
use super::{Action, Grip};
use crate::prelude::*;
use crate::projectiles;

#[derive(Default)]
pub struct Launcher {
    laser_is_off: Cell<bool>,
    spot: Cell<Option<Ent>>,
    last_rocket: Cell<Option<Ent>>,
}

impl Launcher {
    fn point_laser(&self, grip: &Grip) {
        if !self.laser_is_off.get() {
            let me = grip.holder();
            let lit = grip
                .player
                .trace_along(me.eyes(), Axes::of(me.v_angle()).forward * 8192.0)
                .end;
            let spot = self
                .spot
                .get()
                .unwrap_or_else(|| projectiles::laser_spot(lit));
            spot.set_origin(lit);
            self.spot.set(Some(spot));
        }
    }

    fn douse_laser(&self) {
        self.spot.take().into_iter().for_each(Ent::remove);
    }
}

impl Action for Launcher {
    fn primary(&self, grip: &Grip) {
        if grip.spend(1) {
            let me = grip.holder();
            let view = Axes::of(me.v_angle());
            let muzzle = me.eyes() + view.forward * 16.0 + (view.right - view.up) * 8.0;
            let rocket = projectiles::launch_rocket(muzzle, me.v_angle(), me);
            rocket.set_velocity(
                rocket.velocity() + me.velocity().project_onto_normalized(view.forward),
            );
            self.last_rocket.set(Some(rocket));
            WeaponEvent::Rocket.play_plain(me);
            grip.pace(1.5);
        } else {
            grip.misfire(0.2);
        }
        self.point_laser(grip);
    }

    fn secondary(&self, grip: &Grip) {
        self.laser_is_off.update(|is_off| !is_off);
        self.douse_laser();
        grip.secondary.start(0.2);
    }

    fn reload(&self, grip: &Grip) {
        const DARK_SECONDS: f32 = 2.1;
        if !grip.can_reload() {
            return;
        }
        grip.primary.start(0.5);
        if !self.is_busy() {
            grip.start_reload();
            if let Some(spot) = self.spot.get() {
                spot.add_effect(EF_NODRAW);
                spot.think_in(DARK_SECONDS);
                grip.secondary.start(DARK_SECONDS);
            }
        }
    }

    fn rest(&self, grip: &Grip) {
        self.point_laser(grip);
    }

    fn put_away(&self, _: &Grip) {
        self.douse_laser();
    }

    fn is_busy(&self) -> bool {
        !self.laser_is_off.get()
            && self
                .last_rocket
                .get()
                .is_some_and(projectiles::is_steerable)
    }
}

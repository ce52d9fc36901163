//! The gluon gun: a beam that hurts in pulses for as long as the trigger is held.

use super::events::WeaponEvent;
use super::{Action, Grip};
use crate::border::sound::Playback;
use crate::prelude::*;
use crate::{damage, effects};

const RANGE: f32 = 2048.0;
const PULSE_SECONDS: f32 = 0.1;
const SECONDS_PER_CELL: f32 = 0.2;
/// The sound of starting gives way to a hum.
const HUM_AFTER: f32 = 2.0;

#[derive(Clone, Copy)]
struct Firing {
    next_pulse: f32,
    next_cell: f32,
    next_shake: f32,
    hum_at: f32,
}

#[derive(Default)]
pub struct Egon {
    firing: Cell<Option<Firing>>,
    /// The two strands of the beam.
    strands: Cell<Option<[Ent; 2]>>,
}

impl Egon {
    fn start(&self, grip: &Grip) {
        let now = time();
        self.firing.set(Some(Firing {
            next_pulse: now + PULSE_SECONDS,
            next_cell: now,
            next_shake: now,
            hum_at: now + HUM_AFTER,
        }));
        grip.motion.start(PULSE_SECONDS);
        announce(grip, true);
    }

    fn burn(&self, grip: &Grip, mut firing: Firing) {
        let (shooter, now) = (grip.holder(), time());
        let trace = grip.player.trace_ahead(RANGE);
        self.draw_beam(shooter, trace.end);
        if firing.next_pulse < now && !trace.all_solid {
            firing.next_pulse = now + PULSE_SECONDS;
            let burning = kind::ENERGY_BEAM | kind::ALWAYS_GIB;
            damage::strike(&trace, Damage::by(shooter, 20.0, burning));
            let splash = Damage::by(grip.weapon.ent, 5.0, burning | kind::BLAST);
            damage::blast(trace.end, splash.on_behalf_of(Some(shooter)), 128.0);
            if !shooter.is_alive() {
                return;
            }
            if firing.next_cell <= now {
                firing.next_cell = now + SECONDS_PER_CELL;
                grip.spend(1);
            }
            if firing.next_shake < now {
                firing.next_shake = now + 1.5;
                effects::shake(trace.end, 5.0, 150.0, 0.75, 250.0);
            }
        }
        if firing.hum_at < now {
            firing.hum_at = f32::INFINITY;
            announce(grip, false);
        }
        self.firing.set(Some(firing));
        if grip.reserve() == 0 {
            self.stop(grip, 1.0);
        }
    }

    fn draw_beam(&self, shooter: Ent, end: Vec3) {
        let strands = self
            .strands
            .get()
            .unwrap_or_else(|| [(); 2].map(|()| effects::beam(effects::PLASMA, end)));
        for strand in strands {
            strand.set_owner(Some(shooter));
            strand.set_origin_unlinked(end);
        }
        self.strands.set(Some(strands));
    }

    fn stop(&self, grip: &Grip, rest_seconds: f32) {
        let was_firing = self.firing.take().is_some();
        let details = Playback {
            flags: FEV_RELIABLE | FEV_GLOBAL,
            ints: [was_firing.into(), 0],
            ..Playback::default()
        };
        WeaponEvent::EgonStop.play_placed(grip.holder(), details);
        self.strands
            .take()
            .into_iter()
            .flatten()
            .for_each(Ent::remove);
        grip.primary.start(rest_seconds);
    }
}

fn announce(grip: &Grip, is_start: bool) {
    const WIDE_BEAM: i32 = 1;
    WeaponEvent::EgonFire.play(
        grip.holder(),
        Playback {
            ints: [0, WIDE_BEAM],
            bools: [is_start, false],
            ..Playback::default()
        },
    );
}

impl Action for Egon {
    fn primary(&self, grip: &Grip) {
        match self.firing.get() {
            Some(_) if grip.is_submerged() => self.stop(grip, 0.5),
            Some(firing) => self.burn(grip, firing),
            None if grip.is_submerged() || grip.reserve() == 0 => grip.misfire(0.25),
            None => self.start(grip),
        }
    }

    fn rest(&self, grip: &Grip) {
        if self.firing.get().is_some() && grip.motion.is_over() {
            self.stop(grip, 0.5);
        }
    }

    fn put_away(&self, grip: &Grip) {
        self.stop(grip, 0.5);
    }
}

//! Hand grenades, trip mines, satchel charges and snarks, while they are still in the hand.

use super::catalogue::RADIO_MODEL;
use super::events::WeaponEvent;
use super::{Action, Grip};
use crate::border::sound::Playback;
use crate::prelude::*;
use crate::projectiles;

/// The fuse burns from the press, and the grenade flies when the trigger is let go.
#[derive(Default)]
pub struct Grenades {
    pin_pulled_at: Cell<Option<f32>>,
}

impl Action for Grenades {
    fn primary(&self, grip: &Grip) {
        const PIN_POSE: i32 = 2;
        if !self.is_busy() && grip.reserve() > 0 {
            self.pin_pulled_at.set(Some(time()));
            grip.pose(PIN_POSE);
            grip.motion.start(0.5);
        }
    }

    fn rest(&self, grip: &Grip) {
        const FUSE_SECONDS: f32 = 3.0;
        const GENTLEST_THROW_POSE: i32 = 3;
        let Some(pulled_at) = self.pin_pulled_at.get().filter(|_| grip.motion.is_over()) else {
            return;
        };
        self.pin_pulled_at.set(None);
        let me = grip.holder();
        let view = me.v_angle() + me.punchangle();
        // A level throw goes 10 degrees up, and the lift fades towards straight up and down.
        let pitch = view.x - 10.0 * (1.0 - view.x.abs() / 90.0);
        let speed = ((90.0 - pitch) * 6.5).min(1000.0);
        let direction = Axes::of(view.with_x(pitch)).forward;
        let velocity = direction * speed + me.velocity();
        projectiles::throw_grenade(
            me.eyes() + direction * 16.0,
            velocity,
            pulled_at + FUSE_SECONDS,
            me,
        );
        grip.pose(GENTLEST_THROW_POSE + (speed / 500.0) as i32);
        grip.spend(1);
        grip.primary.start(0.5);
    }

    fn put_away(&self, _: &Grip) {
        self.pin_pulled_at.set(None);
    }

    fn is_busy(&self) -> bool {
        self.pin_pulled_at.get().is_some()
    }
}

pub struct Tripmines;

impl Action for Tripmines {
    fn primary(&self, grip: &Grip) {
        let me = grip.holder();
        WeaponEvent::Mine.play(
            me,
            Playback {
                bools: [grip.reserve() == 1, false],
                ..Playback::default()
            },
        );
        grip.pace(0.3);
        let surface = grip.player.trace_ahead(128.0);
        if surface.is_stopped() && !surface.hit.has_flag(FL_CONVEYOR) && grip.spend(1) {
            projectiles::plant_mine(&surface, me);
            if grip.reserve() == 0 {
                grip.retire();
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Radio {
    #[default]
    Stowed,
    Ready,
    JustPressed,
}

/// The primary trigger throws, and the secondary sets off all that were thrown.
#[derive(Default)]
pub struct Satchels {
    radio: Cell<Radio>,
}

impl Action for Satchels {
    fn primary(&self, grip: &Grip) {
        if self.radio.get() != Radio::JustPressed && grip.spend(1) {
            let me = grip.holder();
            projectiles::throw_satchel(
                me.origin(),
                Axes::of(me.v_angle()).forward * 274.0 + me.velocity(),
                me,
            );
            self.radio.set(Radio::Ready);
            grip.show(RADIO_MODEL);
            grip.pose(grip.spec.poses.draw[0]);
            grip.pace(1.0);
            grip.secondary.start(0.5);
        }
    }

    fn secondary(&self, grip: &Grip) {
        const PRESS_POSE: i32 = 3;
        const RADIO_RANGE: f32 = 4096.0;
        if self.radio.get() == Radio::Ready {
            let me = grip.holder();
            self.radio.set(Radio::JustPressed);
            grip.pose(PRESS_POSE);
            grip.pace_both(0.5);
            grip.motion.start(0.5);
            projectiles::satchels_of(me)
                .filter(|charge| charge.origin().distance(me.origin()) <= RADIO_RANGE)
                .for_each(|charge| {
                    charge.signal(Signal {
                        activator: Some(me),
                        caller: me,
                        switch: UseType::On,
                    })
                });
        }
    }

    fn rest(&self, grip: &Grip) {
        if self.radio.get() == Radio::JustPressed && grip.motion.is_over() {
            self.radio.set(Radio::Stowed);
            if grip.reserve() == 0 {
                return grip.retire();
            }
            grip.show(grip.spec.model);
            grip.pose(grip.spec.poses.draw[0]);
            grip.pace_both(0.5);
        }
    }

    fn drawn(&self, grip: &Grip) {
        if self.radio.get() == Radio::Ready {
            grip.show(RADIO_MODEL);
        }
    }

    fn put_away(&self, grip: &Grip) {
        // Death takes the charges with it.
        if self.radio.get() == Radio::JustPressed || !grip.holder().is_alive() {
            self.radio.set(Radio::Stowed);
        }
    }

    fn works_without_ammo(&self) -> bool {
        self.radio.get() != Radio::Stowed
    }
}

pub struct Snarks;

impl Snarks {
    fn chirp(grip: &Grip, pitch: i32) {
        EmittedSound::new(pick(&projectiles::CHIRPS[1..]))
            .pitch(pitch)
            .play(grip.weapon.ent, CHAN_VOICE);
    }
}

impl Action for Snarks {
    fn primary(&self, grip: &Grip) {
        if grip.reserve() == 0 {
            return;
        }
        let me = grip.holder();
        let view = me.v_angle();
        let (ahead, level) = (Axes::of(view).forward, Axes::of(view.with_x(0.0)).forward);
        // A snark is never thrown upwards, and only half-heartedly downwards.
        let levelling = if view.x <= 0.0 { 1.0 } else { view.x / 90.0 };
        let direction = ahead.lerp(level, levelling);
        let lift = if me.has_flag(FL_DUCKING) {
            18.0 * (1.0 + levelling)
        } else {
            0.0
        };
        let hand = me.origin() + Vec3::Z * lift;
        let room = GameTrace::line(
            hand + direction * 24.0,
            hand + ahead * 60.0,
            Against::Everything,
            None,
        );
        WeaponEvent::Snark.play_plain(me);
        if !room.start_solid && room.fraction > 0.0 {
            grip.spend(1);
            projectiles::release_snark(room.end, direction * 200.0 + me.velocity(), me);
            Self::chirp(grip, 105);
            grip.pace(0.3);
        }
    }

    fn drawn(&self, grip: &Grip) {
        Self::chirp(grip, PITCH_NORM);
    }
}

//! The rifle's contact grenade and the hand grenade.

use super::explosion::{explode_at_rest, explode_on_impact};
use super::{Shape, TICK, remove_if_lost};
use crate::damage;
use crate::prelude::*;

const DAMAGE: f32 = 100.0;
const BOUNCES: [&str; 3] = [
    "weapons/grenade_hit1.wav",
    "weapons/grenade_hit2.wav",
    "weapons/grenade_hit3.wav",
];

pub const CONTACT: Shape = Shape {
    class: "grenade",
    model: "models/grenade.mdl",
    movetype: MOVETYPE_BOUNCE,
    radius: 0.0,
    sounds: &[],
};
pub const TIMED: Shape = Shape {
    model: "models/w_grenade.mdl",
    sounds: &[&BOUNCES],
    ..CONTACT
};

pub fn lob_contact_grenade(from: Vec3, velocity: Vec3, owner: Ent) {
    CONTACT.launch(Contact, from, velocity, owner).think_in(0.0);
}

/// One that was held too long drops from the hand.
pub fn throw_grenade(from: Vec3, velocity: Vec3, fuse_ends: f32, owner: Ent) {
    let (velocity, wait) = if fuse_ends - time() < TICK {
        (Vec3::ZERO, 0.0)
    } else {
        (velocity, TICK)
    };
    let timed = Timed {
        fuse_ends,
        is_burnt_down: Cell::new(false),
        next_bruise: Cell::new(0.0),
    };
    let me = TIMED.launch(timed, from, velocity, owner);
    me.set_friction(0.8);
    me.think_in(wait);
}

fn drift(me: Ent, think_after: f32) {
    if !remove_if_lost(me) {
        me.think_in(think_after);
        if me.waterlevel() != 0 {
            me.set_velocity(me.velocity() * 0.5);
        }
    }
}

struct Contact;

impl GameClass for Contact {
    fn think(&self, me: Ent) {
        drift(me, 2.0 * TICK);
    }

    fn touch(&self, me: Ent, _: Ent) {
        explode_on_impact(me, DAMAGE);
    }
}

struct Timed {
    fuse_ends: f32,
    /// It goes off one think after the fuse is found to have ended.
    is_burnt_down: Cell<bool>,
    next_bruise: Cell<f32>,
}

impl GameClass for Timed {
    fn think(&self, me: Ent) {
        if self.is_burnt_down.replace(self.fuse_ends <= time()) {
            explode_at_rest(me, DAMAGE);
        } else {
            drift(me, TICK);
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        if me.owner() == Some(other) {
            return;
        }
        if self.next_bruise.get() < time() && me.velocity().length() > 100.0 {
            self.next_bruise.set(time() + 1.0);
            damage::strike(
                &GameTrace {
                    hit: other,
                    ..GameTrace::of_touch()
                },
                Damage::by(me, 1.0, kind::CLUB).on_behalf_of(me.owner()),
            );
        }
        if me.has_flag(FL_ONGROUND) {
            me.set_velocity(me.velocity() * 0.8);
        } else {
            EmittedSound::new(pick(&BOUNCES))
                .volume(0.25)
                .play(me, CHAN_VOICE);
        }
    }
}

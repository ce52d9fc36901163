//! How grenades, rockets, satchels and mines go off.

use std::rc::Rc;

use crate::border::message::To;
use crate::damage::{self, BLAST_REACH};
use crate::effects;
use crate::prelude::*;

pub const DEBRIS: [&str; 3] = [
    "weapons/debris1.wav",
    "weapons/debris2.wav",
    "weapons/debris3.wav",
];

/// Explodes where it lies.
pub fn explode_at_rest(me: Ent, amount: f32) {
    explode(
        me,
        amount,
        me.origin() + Vec3::Z * 8.0,
        me.origin() - Vec3::Z * 32.0,
    );
}

/// Explodes against whatever it has flown into.
pub fn explode_on_impact(me: Ent, amount: f32) {
    let reach = me.velocity().normalize_or_zero() * 32.0;
    explode(me, amount, me.origin() - reach, me.origin() + reach);
}

/// The blast stands off from the first surface between `from` and `to`, further for a stronger
/// charge. The entity stays, unseen, until its smoke rises.
pub fn explode(me: Ent, amount: f32, from: Vec3, to: Vec3) {
    let surface = GameTrace::line(from, to, Against::Brushes, Some(me));
    if surface.is_stopped() {
        me.set_origin_unlinked(surface.end + surface.normal * (amount - 24.0) * 0.6);
    }
    let (at, owner) = (me.origin(), me.owner());
    me.set_class(Rc::new(Embers { amount }));
    me.set_model_name("");
    me.set_solid(SOLID_NOT);
    me.set_takedamage(DAMAGE_NO);
    me.set_owner(None);
    me.set_velocity(Vec3::ZERO);
    me.add_effect(EF_NODRAW);
    me.think_in(0.3);
    effects::explosion(To::InEarshot(at), at, ((amount - 50.0) * 0.6) as i32);
    damage::blast(
        at,
        Damage::by(me, amount, kind::BLAST).on_behalf_of(owner),
        amount * BLAST_REACH,
    );
    EmittedSound::new(pick(&DEBRIS))
        .volume(0.55)
        .play(me, CHAN_VOICE);
}

struct Embers {
    amount: f32,
}

impl GameClass for Embers {
    fn think(&self, me: Ent) {
        effects::smoke(me.origin(), ((self.amount - 50.0) * 0.8) as i32);
        me.remove();
    }
}

//! The satchel charge, which slides to a halt, floats in water and waits for its radio.

use super::explosion::explode_at_rest;
use super::{Shape, TICK, remove_if_lost};
use crate::prelude::*;

const THUDS: [&str; 3] = [
    "weapons/g_bounce1.wav",
    "weapons/g_bounce2.wav",
    "weapons/g_bounce3.wav",
];

pub const SHAPE: Shape = Shape {
    class: "monster_satchel",
    model: "models/w_satchel.mdl",
    movetype: MOVETYPE_BOUNCE,
    radius: 4.0,
    sounds: &[&THUDS],
};

pub fn throw_satchel(from: Vec3, velocity: Vec3, owner: Ent) {
    let me = SHAPE.launch(Satchel::default(), from, velocity, owner);
    me.set_angles(Vec3::ZERO);
    me.set_friction(0.8);
    me.think_in(TICK);
}

/// A player's live charges. A signal sets one off.
pub fn satchels_of(owner: Ent) -> impl Iterator<Item = Ent> {
    LiveEntity::<Satchel>::every()
        .map(|satchel| satchel.ent)
        .filter(move |ent| ent.owner() == Some(owner))
}

#[derive(Default)]
struct Satchel {
    is_set_off: Cell<bool>,
    last_touch: Cell<Vec3>,
}

impl GameClass for Satchel {
    fn used(&self, me: Ent, _: Signal) {
        self.is_set_off.set(true);
        me.think_in(0.0);
    }

    fn think(&self, me: Ent) {
        if self.is_set_off.get() {
            return explode_at_rest(me, 120.0);
        }
        if remove_if_lost(me) {
            return;
        }
        me.think_in(TICK);
        match me.waterlevel() {
            0 => me.set_movetype(MOVETYPE_BOUNCE),
            3 => {
                me.set_movetype(MOVETYPE_FLY);
                me.set_velocity(me.velocity() * 0.8 + Vec3::Z * 8.0);
            }
            _ => me.set_velocity(me.velocity() - Vec3::Z * 8.0),
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        if me.owner() == Some(other) {
            return;
        }
        let at = me.origin();
        me.set_gravity(1.0);
        if GameTrace::line(at, at - Vec3::Z * 10.0, Against::Brushes, Some(me)).is_stopped() {
            me.set_velocity(me.velocity() * 0.95);
        }
        let has_moved = self.last_touch.replace(at) != at;
        if has_moved && !me.has_flag(FL_ONGROUND) && me.velocity().truncate().length() > 10.0 {
            EmittedSound::new(pick(&THUDS)).play(me, CHAN_VOICE);
        }
    }
}

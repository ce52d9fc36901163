//! The crossbow's bolt, which explodes a moment after it strikes.

use super::{Shape, TICK};
use crate::border::message::To;
use crate::prelude::*;
use crate::{damage, effects};

const IN_FLESH: [&str; 2] = ["weapons/xbow_hitbod1.wav", "weapons/xbow_hitbod2.wav"];
const IN_WALL: &str = "weapons/xbow_hit1.wav";

pub const SHAPE: Shape = Shape {
    class: "crossbow_bolt",
    model: "models/crossbow_bolt.mdl",
    movetype: MOVETYPE_FLY,
    radius: 0.0,
    sounds: &[&IN_FLESH, &[IN_WALL]],
};

pub fn loose_bolt(from: Vec3, velocity: Vec3, owner: Ent) {
    SHAPE.launch(Bolt::default(), from, velocity, owner);
}

#[derive(Default)]
struct Bolt {
    has_struck: Cell<bool>,
}

impl GameClass for Bolt {
    fn touch(&self, me: Ent, other: Ent) {
        if self.has_struck.replace(true) {
            return;
        }
        if other.can_be_hurt() {
            let (amount, kind) = if other.is_player() {
                (20.0, kind::NEVER_GIB)
            } else {
                (50.0, kind::BULLET)
            };
            damage::strike(
                &GameTrace {
                    hit: other,
                    ..GameTrace::of_touch()
                },
                Damage::by(me, amount, kind).on_behalf_of(me.owner()),
            );
            EmittedSound::new(pick(&IN_FLESH)).play(me, CHAN_BODY);
        } else {
            EmittedSound::new(IN_WALL)
                .pitch(random_int(98, 105))
                .play(me, CHAN_BODY);
            me.set_solid(SOLID_NOT);
            me.set_origin(me.origin() - me.velocity().normalize_or_zero() * 12.0);
        }
        me.set_velocity(Vec3::ZERO);
        me.think_in(TICK);
    }

    fn think(&self, me: Ent) {
        let (at, owner) = (me.origin(), me.owner());
        // Traces pass through an owner, who would otherwise be hit from nowhere in particular.
        me.set_owner(None);
        effects::explosion(To::InSight(at), at, 10);
        damage::blast(
            at,
            Damage::by(me, 40.0, kind::BLAST | kind::ALWAYS_GIB).on_behalf_of(owner),
            128.0,
        );
        me.remove();
    }
}

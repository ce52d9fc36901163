//! The map's own explosions: placed ones, and those of crates and mortars.

use super::parts::*;
use crate::border::message::To;
use crate::damage::{BLAST_REACH, blast};
use crate::effects;

export_classes! {
    env_explosion => Blueprint::of(Explosion::placed),
}

const HARMLESS: i32 = 1;
const REPEATS: i32 = 2;
const NO_FIREBALL: i32 = 4;
const NO_SMOKE: i32 = 8;

const SMOKE_DELAY: f32 = 0.3;

/// As in the real game, nobody gets the credit for what it kills.
pub fn set_off(at: Vec3, magnitude: i32, source: Ent) {
    let me = Ent::create("env_explosion", at, Explosion { magnitude });
    me.set_effects(EF_NODRAW);
    me.set_owner(Some(source));
    me.signal(source.sends(UseType::Toggle, None));
}

struct Explosion {
    magnitude: i32,
}

impl Explosion {
    fn placed(me: Ent, keys: &EntityKeys) -> Self {
        me.set_effects(EF_NODRAW);
        Self {
            magnitude: keys.integer("iMagnitude"),
        }
    }

    /// The size of its sprites, of which 10 is their natural one.
    fn scale(&self) -> i32 {
        ((self.magnitude as f32 - 50.0) * 0.6).max(10.0) as i32
    }
}

impl GameClass for Explosion {
    fn used(&self, me: Ent, _: Signal) {
        let strength = self.magnitude as f32;
        // Near a floor, it is lifted clear by more the stronger it is.
        let (above, below) = (me.origin() + Vec3::Z * 8.0, me.origin() - Vec3::Z * 32.0);
        let floor = GameTrace::line(above, below, Against::Brushes, Some(me));
        if floor.is_stopped() {
            me.set_origin_unlinked(floor.end + floor.normal * (strength - 24.0) * 0.6);
        }
        let scale = self.scale() * i32::from(!me.has_spawnflag(NO_FIREBALL));
        effects::explosion(To::InEarshot(me.origin()), me.origin(), scale);
        if !me.has_spawnflag(HARMLESS) && strength > 0.0 {
            let damage = Damage::by(me, strength, kind::BLAST);
            blast(me.origin(), damage, strength * BLAST_REACH);
        }
        me.think_in(SMOKE_DELAY);
    }

    fn think(&self, me: Ent) {
        if !me.has_spawnflag(NO_SMOKE) {
            effects::smoke(me.origin(), self.scale());
        }
        if !me.has_spawnflag(REPEATS) {
            me.remove();
        }
    }
}

//! The box that holds what a player dropped.

use super::{GUN_SOUND, hide_with};
use crate::prelude::*;
use crate::weapons::{Ammo, WeaponBehaviour};

pub const MODEL: &str = "models/w_weaponbox.mdl";

/// A think is the end of it.
pub struct WeaponBox {
    weapon: Option<LiveEntity<WeaponBehaviour>>,
    ammo: Vec<(Ammo, i32)>,
}

impl WeaponBox {
    pub fn holding(weapon: Option<LiveEntity<WeaponBehaviour>>, ammo: Vec<(Ammo, i32)>) -> Self {
        Self { weapon, ammo }
    }

    pub fn throw(self, player: Ent, offset: Vec3, velocity: Vec3) -> Ent {
        let me = Ent::create("weaponbox", player.origin() + offset, self);
        me.set_owner(Some(player));
        me.set_angles(Vec3::Y * player.angles().y);
        me.set_velocity(velocity);
        me
    }
}

impl GameClass for WeaponBox {
    fn spawn(&self, me: Ent) {
        me.set_movetype(MOVETYPE_TOSS);
        me.set_solid(SOLID_TRIGGER);
        me.set_model(MODEL);
        me.set_size(Vec3::ZERO, Vec3::ZERO);
        if let Some(weapon) = &self.weapon {
            hide_with(weapon.ent, me, MOVETYPE_NONE);
        }
    }

    fn think(&self, me: Ent) {
        if let Some(weapon) = &self.weapon {
            weapon.ent.remove_in(0.1);
        }
        me.remove();
    }

    /// It is taken whole, even by a player who has room for none of it.
    fn touch(&self, me: Ent, other: Ent) {
        let Some(player) = other
            .player()
            .filter(|_| other.is_alive() && me.has_flag(FL_ONGROUND))
        else {
            return;
        };
        me.remove();
        for &(ammo, rounds) in &self.ammo {
            player.add_ammo(ammo, rounds);
        }
        if let Some(weapon) = &self.weapon {
            player.take_weapon(weapon);
        }
        EmittedSound::new(GUN_SOUND).play(other, CHAN_ITEM);
    }

    fn touch_box(&self) -> Option<(Vec3, Vec3)> {
        Some((Vec3::new(-16.0, -16.0, 0.0), Vec3::splat(16.0)))
    }
}

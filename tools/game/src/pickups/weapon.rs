//! A weapon on the floor. The entity goes with its taker, and a hidden new one takes its place.

use super::{GUN_SOUND, is_hidden, reappear};
use crate::prelude::*;
use crate::settings;
use crate::weapons::{Ammo, WeaponBehaviour};

const RESPAWN_SECONDS: f32 = 20.0;

/// Takes a weapon out of the world, into the keeping of a player or a box.
pub fn hide_with(me: Ent, keeper: Ent, movetype: i32) {
    me.set_solid(SOLID_NOT);
    me.set_movetype(movetype);
    me.set_aiment(Some(keeper).filter(|_| movetype == MOVETYPE_FOLLOW));
    me.set_owner(Some(keeper));
    me.set_effects(EF_NODRAW);
    me.set_modelindex(0);
    me.set_model_name("");
    me.set_nextthink(0.0);
    me.relink();
}

impl WeaponBehaviour {
    fn leave_successor(&self, me: Ent) {
        let Some(successor) = Ent::create_named(self.spec.class) else {
            return;
        };
        successor.set_origin_unlinked(me.origin());
        successor.set_angles(me.angles());
        successor.spawn();
        successor.add_effect(EF_NODRAW);
        let stays = settings::WEAPON_STAY.is_on() && !self.spec.is_throwable();
        successor.think_in(if stays { 0.0 } else { RESPAWN_SECONDS });
    }
}

impl GameClass for WeaponBehaviour {
    /// It falls as a solid point, and becomes a trigger when it has landed.
    fn spawn(&self, me: Ent) {
        me.set_classname(self.spec.class);
        me.set_movetype(MOVETYPE_TOSS);
        me.set_solid(SOLID_BBOX);
        me.set_model(self.spec.floor_model);
        me.set_size(Vec3::ZERO, Vec3::ZERO);
        me.think_in(0.1);
    }

    fn think(&self, me: Ent) {
        if is_hidden(me) {
            reappear(me);
        } else if !me.has_flag(FL_ONGROUND) {
            return me.think_in(0.1);
        }
        me.set_angles(Vec3::Y * me.angles().y);
        me.set_solid(SOLID_TRIGGER);
        me.relink();
    }

    fn touch(&self, me: Ent, other: Ent) {
        let (Some(player), Some(weapon)) = (other.player(), LiveEntity::<Self>::of(me)) else {
            return;
        };
        if is_hidden(me) || !self.is_new() || other.deadflag() != DEAD_NO || !player.wants(self) {
            return;
        }
        if !me.has_spawnflag(SF_NORESPAWN) {
            self.leave_successor(me);
        }
        let is_first = player.twin_of(self).is_none();
        player.take_weapon(&weapon);
        if is_first {
            EmittedSound::new(GUN_SOUND).play(other, CHAN_ITEM);
        }
        me.fire_targets(Some(other), UseType::Toggle);
    }

    fn touch_box(&self) -> Option<(Vec3, Vec3)> {
        Some(if self.spec.ammo == Some(Ammo::Mines) {
            (Vec3::new(-16.0, -16.0, -5.0), Vec3::new(16.0, 16.0, 28.0))
        } else {
            (Vec3::new(-24.0, -24.0, 0.0), Vec3::new(24.0, 24.0, 16.0))
        })
    }
}

//! What players take from the map: weapons, supplies, the boxes of the dead, and chargers.

mod charger;
mod supplies;
mod weapon;
mod weapon_box;

use crate::prelude::*;

pub use weapon::hide_with;
pub use weapon_box::WeaponBox;

pub const AMMO_SOUND: &str = "items/9mmclip1.wav";
const GUN_SOUND: &str = "items/gunpickup2.wav";
const RETURN_SOUND: &str = "items/suitchargeok1.wav";

/// Any pickup may be given later, when it is too late to announce what it needs.
pub fn precache() {
    [AMMO_SOUND, GUN_SOUND, RETURN_SOUND, supplies::KIT_SOUND]
        .into_iter()
        .for_each(engine::precache_sound);
    for model in supplies::MODELS.iter().chain(&[weapon_box::MODEL]) {
        engine::precache_model(model);
    }
}

/// Spawns a pickup that will not come back once it is taken.
pub fn leave_once(class: &str, at: Vec3) -> Option<Ent> {
    let item = Ent::create_named(class)?;
    item.set_origin_unlinked(at);
    item.set_spawnflags(SF_NORESPAWN);
    item.spawn();
    Some(item)
}

fn is_hidden(me: Ent) -> bool {
    me.effects() & EF_NODRAW != 0
}

fn reappear(me: Ent) {
    me.clear_effect(EF_NODRAW);
    me.add_effect(EF_MUZZLEFLASH);
    EmittedSound::new(RETURN_SOUND)
        .pitch(150)
        .play(me, CHAN_WEAPON);
}

//! Ammunition and items. A taken one keeps its entity, hidden until it comes back.

use super::{AMMO_SOUND, GUN_SOUND, is_hidden, reappear};
use crate::messages::{Msg, Text};
use crate::player::{Player, SUIT};
use crate::prelude::*;
use crate::settings;
use crate::weapons::Ammo;

pub const KIT_SOUND: &str = "items/smallmedkit1.wav";
const AMMO_RESPAWN_SECONDS: f32 = 20.0;
const ITEM_RESPAWN_SECONDS: f32 = 30.0;

#[derive(Clone, Copy)]
enum Gift {
    Rounds(Ammo, i32),
    Health,
    Armour,
    LongJump,
    Suit,
    /// Something that only the single-player game has a use for.
    Keepsake,
}

use Gift::Rounds;

macro_rules! supplies {
    ($($class:ident $model:literal $gift:expr,)*) => {
        pub const MODELS: &[&str] = &[$(concat!("models/w_", $model, ".mdl"),)*];

        export_classes! {$(
            $class => Supply {
                model: concat!("models/w_", $model, ".mdl"),
                gift: $gift,
                is_used_up: Cell::new(false),
            },
        )*}
    };
}

supplies! {
    ammo_9mmclip "9mmclip" Rounds(Ammo::Bullets, 17),
    ammo_glockclip "9mmclip" Rounds(Ammo::Bullets, 17),
    ammo_9mmAR "9mmARclip" Rounds(Ammo::Bullets, 50),
    ammo_mp5clip "9mmARclip" Rounds(Ammo::Bullets, 50),
    ammo_9mmbox "chainammo" Rounds(Ammo::Bullets, 200),
    ammo_ARgrenades "ARgrenade" Rounds(Ammo::RifleGrenades, 2),
    ammo_mp5grenades "ARgrenade" Rounds(Ammo::RifleGrenades, 2),
    ammo_357 "357ammobox" Rounds(Ammo::Magnum, 6),
    ammo_buckshot "shotbox" Rounds(Ammo::Buckshot, 12),
    ammo_crossbow "crossbow_clip" Rounds(Ammo::Bolts, 5),
    ammo_rpgclip "rpgammo" Rounds(Ammo::Rockets, 2),
    ammo_gaussclip "gaussammo" Rounds(Ammo::Uranium, 20),
    ammo_egonclip "chainammo" Rounds(Ammo::Uranium, 20),
    item_healthkit "medkit" Gift::Health,
    item_battery "battery" Gift::Armour,
    item_longjump "longjump" Gift::LongJump,
    item_suit "suit" Gift::Suit,
    item_antidote "antidote" Gift::Keepsake,
    item_security "security" Gift::Keepsake,
}

struct Supply {
    model: &'static str,
    gift: Gift,
    is_used_up: Cell<bool>,
}

impl Supply {
    /// False if the player has no use for it.
    fn hand_to(&self, me: Ent, player: &Player) -> bool {
        let body = player.ent;
        let name_it = || player.tell(Msg::ItemPickup, &[Text(&me.classname())]);
        match self.gift {
            Rounds(ammo, rounds) if player.add_ammo(ammo, rounds) => {
                EmittedSound::new(AMMO_SOUND).play(me, CHAN_ITEM)
            }
            Gift::Health if body.heal(15.0) => {
                name_it();
                EmittedSound::new(KIT_SOUND).play(body, CHAN_ITEM);
            }
            Gift::Armour if player.add_armour(15.0) => {
                EmittedSound::new(GUN_SOUND).play(body, CHAN_ITEM);
                name_it();
            }
            Gift::LongJump if !player.has_long_jump.replace(true) => {
                body.set_physics_key("slj", "1");
                name_it();
                player.suit_says("!336", CHAN_STATIC);
            }
            Gift::Suit if body.weapons() & SUIT == 0 => body.set_weapons(body.weapons() | SUIT),
            Gift::Keepsake => {}
            _ => return false,
        }
        true
    }

    fn is_ammo(&self) -> bool {
        matches!(self.gift, Rounds(..))
    }
}

impl GameClass for Supply {
    fn spawn(&self, me: Ent) {
        match self.gift {
            Gift::Health if settings::NO_HEALTH_KITS.is_on() => return me.remove(),
            Gift::Armour if settings::NO_BATTERIES.is_on() => return me.remove(),
            _ => {}
        }
        me.set_movetype(MOVETYPE_TOSS);
        me.set_solid(SOLID_TRIGGER);
        me.set_model(self.model);
        me.set_size(Vec3::new(-16.0, -16.0, 0.0), Vec3::splat(16.0));
        if !self.is_ammo() && !me.drop_to_floor() {
            me.remove();
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        let is_there = !is_hidden(me) && !self.is_used_up.get();
        if !(is_there
            && other.is_alive()
            && other
                .player()
                .is_some_and(|player| self.hand_to(me, &player)))
        {
            return;
        }
        if me.has_spawnflag(SF_NORESPAWN) {
            self.is_used_up.set(true);
            me.remove_in(0.1);
        } else {
            me.add_effect(EF_NODRAW);
            me.think_in(if self.is_ammo() {
                AMMO_RESPAWN_SECONDS
            } else {
                ITEM_RESPAWN_SECONDS
            });
        }
        if !self.is_ammo() {
            me.fire_targets(Some(other), UseType::Toggle);
        }
    }

    fn think(&self, me: Ent) {
        reappear(me);
    }
}

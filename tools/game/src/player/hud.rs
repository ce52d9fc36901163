//! Keeping a client's display current: each message goes out when its value changes.

use super::Player;
use crate::messages::{Byte, Long, Msg, Point, Short};
use crate::prelude::*;
use crate::{settings, weapons};

/// The kinds of damage that the display has an icon for.
const SHOWN: i32 = kind::BURN
    | kind::FREEZE
    | kind::SHOCK
    | kind::DROWN
    | kind::NERVE_GAS
    | kind::POISON
    | kind::RADIATION
    | kind::ACID
    | kind::SLOW_BURN
    | kind::SLOW_FREEZE;
const HIDE_FLASHLIGHT: i32 = 2;
/// The Geiger counter's reading with no radiation about.
const NO_RADIATION: i32 = 250;

/// The value that a client was last told, if any.
#[derive(Default)]
struct Told(Cell<Option<i32>>);

impl Told {
    fn is_news(&self, value: i32) -> bool {
        self.0.replace(Some(value)) != Some(value)
    }

    fn forget(&self) {
        self.0.set(None);
    }
}

#[derive(Default)]
pub struct HudState {
    /// Set once for the life of the private data, so a client that inherits it is told nothing.
    is_welcomed: Cell<bool>,
    knows_weapons: Cell<bool>,
    needs_reset: Cell<bool>,
    geiger_due: Cell<Option<f32>>,
    hidden_parts: Told,
    fov: Told,
    health: Told,
    armour: Told,
    damage_kinds: Told,
    train: Told,
}

impl HudState {
    pub(super) fn reset(&self) {
        self.needs_reset.set(true);
        self.geiger_due.set(Some(time() + 2.0));
        for told in [
            &self.hidden_parts,
            &self.fov,
            &self.armour,
            &self.damage_kinds,
            &self.train,
        ] {
            told.forget();
        }
    }

    pub(super) fn flag_damage(&self) {
        self.damage_kinds.forget();
    }

    pub(super) fn note_death(&self) {
        self.health.is_news(0);
        self.fov.is_news(0);
    }
}

impl Player {
    pub(super) fn update_hud(&self) {
        let (me, hud) = (self.ent, &self.hud);
        if hud.needs_reset.take() {
            self.start_hud();
        }
        let hidden_parts = if settings::FLASHLIGHT.is_on() {
            0
        } else {
            HIDE_FLASHLIGHT
        };
        if hud.hidden_parts.is_news(hidden_parts) {
            self.tell(Msg::HideWeapon, &[Byte(hidden_parts)]);
        }
        let has_zoomed = hud.fov.is_news(me.fov() as i32);
        if has_zoomed {
            self.tell(Msg::SetFov, &[Byte(me.fov() as i32)]);
        }
        if hud.health.is_news(me.health() as i32) {
            let least = i32::from(me.health() > 0.0);
            self.tell(Msg::Health, &[Byte((me.health() as i32).clamp(least, 255))]);
        }
        if hud.armour.is_news(me.armorvalue() as i32) {
            self.tell(Msg::Battery, &[Short(me.armorvalue() as i32)]);
        }
        if hud.damage_kinds.is_news(self.wounds.kinds()) {
            self.tell_damage();
        }
        self.run_battery();
        if hud.train.is_news(0) {
            self.tell(Msg::Train, &[Byte(0)]);
        }
        if !hud.knows_weapons.replace(true) {
            weapons::tell_catalogue(self);
        }
        self.tell_inventory(has_zoomed);
        self.update_status_bar();
        if hud.geiger_due.get().is_some_and(|due| time() >= due) {
            hud.geiger_due.set(None);
            self.tell(Msg::Geiger, &[Byte(NO_RADIATION)]);
        }
    }

    fn start_hud(&self) {
        self.tell(Msg::ResetHud, &[Byte(0)]);
        if !self.hud.is_welcomed.replace(true) {
            self.welcome();
        }
        self.fire_hook("game_playerspawn");
        self.tell_flashlight();
        self.tell(Msg::Geiger, &[Byte(0)]);
        self.reset_status_bar();
    }

    /// Forgetting the blow makes its kind news again, so an empty message follows each hit.
    fn tell_damage(&self) {
        let me = self.ent;
        let inflictor = me.dmg_inflictor().filter(|ent| ent.has_private_data());
        let source = inflictor.map_or(me.origin(), Ent::centre);
        let fields = [
            Byte(0),
            Byte(me.dmg_take() as i32),
            Long(self.wounds.kinds() & SHOWN),
            Point(source),
        ];
        self.tell(Msg::Damage, &fields);
        me.set_dmg_take(0.0);
        self.wounds.forget_blows();
    }

    /// Takes every weapon and all ammunition, and shows it at once.
    pub fn disarm(&self) {
        self.empty_inventory();
        self.hud.train.forget();
        self.update_hud();
        self.tell(Msg::CurWeapon, &[Byte(0); 3]);
    }
}

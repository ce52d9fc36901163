//! What a player carries: taking weapons and ammunition, choosing among them, and losing them.

use super::{Ammo, Countdown, WeaponBehaviour};
use crate::messages::{Byte, Msg};
use crate::pickups::{self, WeaponBox};
use crate::player::{Player, SUIT};
use crate::prelude::*;
use crate::{keys, projectiles, settings};

/// When a better weapon is drawn as it is picked up: the client's `cl_autowepswitch`.
#[derive(Clone, Copy, Default)]
enum Switching {
    Never,
    #[default]
    Always,
    UnlessFiring,
}

#[derive(Default)]
pub struct PlayerWeapons {
    /// By column of the menu, and the newest first within one.
    weapons: RefCell<Vec<LiveEntity<WeaponBehaviour>>>,
    in_hand: RefCell<Option<LiveEntity<WeaponBehaviour>>>,
    previous: Cell<Option<Ent>>,
    ammo: [Cell<i32>; Ammo::SLOTS],
    told_ammo: [Cell<i32>; Ammo::SLOTS],
    pub(super) hands: Countdown,
    switching: Cell<Switching>,
}

impl PlayerWeapons {
    pub fn ammo(&self, ammo: Ammo) -> &Cell<i32> {
        &self.ammo[ammo as usize]
    }

    pub fn has_weapons(&self) -> bool {
        !self.weapons.borrow().is_empty()
    }

    pub fn hands_are_free(&self) -> bool {
        self.hands.is_over()
    }

    pub fn pass_time(&self, seconds: f32) {
        self.hands.pass(seconds);
        for weapon in self.weapons.borrow().iter() {
            for countdown in [&weapon.primary, &weapon.secondary, &weapon.motion] {
                countdown.pass(seconds);
            }
        }
    }

    /// Readies it for a new life, in which the client knows of no ammunition.
    pub fn renew(&self) {
        self.ammo
            .iter()
            .chain(&self.told_ammo)
            .for_each(|count| count.set(0));
        self.hands.start(0.0);
    }

    pub fn set_switching(&self, preference: &str) {
        self.switching.set(match keys::integer(preference) {
            0 if !preference.is_empty() => Switching::Never,
            2 => Switching::UnlessFiring,
            _ => Switching::Always,
        });
    }

    pub fn always_switching(&self, equip: impl FnOnce()) {
        let preference = self.switching.replace(Switching::Always);
        equip();
        self.switching.set(preference);
    }

    fn find(
        &self,
        wanted: impl Fn(&LiveEntity<WeaponBehaviour>) -> bool,
    ) -> Option<LiveEntity<WeaponBehaviour>> {
        self.weapons
            .borrow()
            .iter()
            .find(|weapon| wanted(weapon))
            .cloned()
    }
}

/// Taking things.
impl Player {
    /// False if the player has no room for any.
    pub fn add_ammo(&self, ammo: Ammo, rounds: i32) -> bool {
        let held = self.inventory.ammo(ammo);
        let room = ammo.limit() - held.get();
        let added = rounds.min(room);
        if added > 0 {
            held.set(held.get() + added);
            self.tell(Msg::AmmoPickup, &[Byte(ammo as i32), Byte(added)]);
        }
        room > 0
    }

    pub fn twin_of(&self, weapon: &WeaponBehaviour) -> Option<LiveEntity<WeaponBehaviour>> {
        self.inventory.find(|own| own.spec.id == weapon.spec.id)
    }

    /// Whether a weapon on the floor has anything to offer.
    pub fn wants(&self, weapon: &WeaponBehaviour) -> bool {
        let spec = weapon.spec;
        let has_room = spec
            .ammo
            .is_some_and(|ammo| self.inventory.ammo(ammo).get() < ammo.limit());
        let stays = settings::WEAPON_STAY.is_on() && !spec.is_throwable();
        self.twin_of(weapon).is_none() || (has_room && !stays)
    }

    /// Takes a weapon, or only its rounds if the player has one like it.
    pub fn take_weapon(&self, weapon: &LiveEntity<WeaponBehaviour>) {
        let twin = self.twin_of(weapon);
        let keeper = twin.as_ref().unwrap_or(weapon);
        let is_new = weapon.is_new.take();
        if let Some(ammo) = weapon.spec.ammo {
            if is_new {
                let into_clip = if keeper.clip.get() == 0 {
                    weapon.spec.rounds.min(weapon.spec.clip)
                } else {
                    0
                };
                keeper.clip.update(|held| held + into_clip);
                self.add_ammo(ammo, weapon.spec.rounds - into_clip);
                let rattles =
                    usize::from(twin.is_some()) + usize::from(weapon.spec.second_ammo.is_some());
                (0..rattles).for_each(|_| {
                    EmittedSound::new(pickups::AMMO_SOUND).play(keeper.ent, CHAN_ITEM)
                });
            } else if twin.is_some() {
                self.add_ammo(ammo, weapon.clip.get());
            } else if weapon.spec.fills_itself() {
                self.inventory.ammo(ammo).set(ammo.limit());
            }
        }
        if twin.is_some() {
            weapon.ent.remove_in(0.1);
        } else {
            self.stow(weapon);
        }
    }

    fn stow(&self, weapon: &LiveEntity<WeaponBehaviour>) {
        let spec = weapon.spec;
        pickups::hide_with(weapon.ent, self.ent, MOVETYPE_FOLLOW);
        weapon.told.set(None);
        if !(spec.class == "weapon_egon" && crate::settings::BUSTERS.is_on()) {
            self.ent.set_weapons(self.ent.weapons() | 1 << spec.id);
        }
        let place = self
            .inventory
            .weapons
            .borrow()
            .partition_point(|own| own.spec.menu.0 < spec.menu.0);
        self.inventory
            .weapons
            .borrow_mut()
            .insert(place, weapon.clone());
        if !spec.is_throwable() {
            self.tell(Msg::WeapPickup, &[Byte(spec.id)]);
        }

        let is_willing = match self.inventory.switching.get() {
            Switching::Never => false,
            Switching::Always => true,
            Switching::UnlessFiring => !self.is_holding(IN_ATTACK | IN_ATTACK2),
        };
        let beats = |held: LiveEntity<WeaponBehaviour>| {
            is_willing && !held.action.is_busy() && spec.rank > held.spec.rank
        };
        if self.weapon_in_hand().is_none_or(beats) {
            self.switch_to(weapon);
        }
    }
}

/// Choosing among them.
impl Player {
    pub fn weapon_in_hand(&self) -> Option<LiveEntity<WeaponBehaviour>> {
        self.inventory.in_hand.borrow().clone()
    }

    /// Lowers the weapon in hand, which remains the chosen one unless it is spent.
    pub fn put_weapon_away(&self) {
        if let Some(weapon) = self.weapon_in_hand() {
            self.grip(&weapon).put_away();
        }
    }

    pub fn take_weapon_out(&self) {
        if let Some(weapon) = self.weapon_in_hand() {
            self.grip(&weapon).draw();
        }
    }

    /// False if the weapon is empty or in hand already.
    fn switch_to(&self, weapon: &LiveEntity<WeaponBehaviour>) -> bool {
        let switches = self.grip(weapon).is_usable()
            && self
                .weapon_in_hand()
                .is_none_or(|held| held.ent != weapon.ent);
        if switches {
            self.put_weapon_away();
            self.inventory.in_hand.replace(Some(weapon.clone()));
            self.take_weapon_out();
        }
        switches
    }

    pub fn select(&self, class: &str) {
        self.select_where(|weapon| weapon.spec.class == class);
    }

    pub fn select_previous(&self) {
        if self
            .weapon_in_hand()
            .is_none_or(|held| !held.action.is_busy())
        {
            self.select_where(|weapon| Some(weapon.ent) == self.inventory.previous.get());
        }
    }

    fn select_where(&self, wanted: impl Fn(&LiveEntity<WeaponBehaviour>) -> bool) {
        let old = self.weapon_in_hand().map(|held| held.ent);
        if self
            .inventory
            .find(wanted)
            .is_some_and(|weapon| self.switch_to(&weapon))
        {
            self.inventory.previous.set(old);
        }
    }

    /// Draws a usable weapon of the same rank as `spent`, or else the best. False if there is none.
    pub(super) fn fall_back_from(&self, spent: &LiveEntity<WeaponBehaviour>) -> bool {
        let best = (self.inventory.weapons.borrow().iter())
            .filter(|own| {
                own.ent != spent.ent && own.spec.is_fallback() && self.grip(own).is_usable()
            })
            .min_by_key(|own| (own.spec.rank != spent.spec.rank, -own.spec.rank))
            .cloned();
        let best = best.filter(|_| !spent.action.is_busy());
        best.inspect(|best| _ = self.switch_to(best)).is_some()
    }

    /// With `everything`, each weapon is reported whether or not it has changed.
    pub fn tell_inventory(&self, everything: bool) {
        let inventory = &self.inventory;
        for (slot, (held, told)) in (0..).zip(inventory.ammo.iter().zip(&inventory.told_ammo)) {
            if told.replace(held.get()) != held.get() {
                self.tell(Msg::AmmoX, &[Byte(slot), Byte(held.get().min(254))]);
            }
        }
        let in_hand = inventory.in_hand.borrow().as_ref().map(|weapon| weapon.ent);
        for weapon in inventory.weapons.borrow().iter() {
            let clip = if weapon.spec.clip > 0 {
                weapon.clip.get()
            } else {
                -1
            };
            let state = (Some(weapon.ent) == in_hand, clip);
            if weapon.told.replace(Some(state)) != Some(state) || everything {
                self.tell(
                    Msg::CurWeapon,
                    &[state.0.into(), weapon.spec.id, clip].map(Byte),
                );
            }
        }
    }
}

/// Losing them.
impl Player {
    pub(super) fn give_up(&self, weapon: &LiveEntity<WeaponBehaviour>) {
        self.inventory
            .weapons
            .borrow_mut()
            .retain(|own| own.ent != weapon.ent);
        self.inventory
            .in_hand
            .borrow_mut()
            .take_if(|held| held.ent == weapon.ent);
        self.ent
            .set_weapons(self.ent.weapons() & !(1 << weapon.spec.id));
    }

    /// Throws down the named weapon, or the one in hand, with half of its ammunition.
    pub fn drop_weapon(&self, class: &str) {
        let named = self.inventory.find(|weapon| weapon.spec.class == class);
        let weapon = if class.is_empty() {
            self.weapon_in_hand()
        } else {
            named
        };
        let Some(weapon) =
            weapon.filter(|weapon| self.grip(weapon).is_usable() || !weapon.spec.is_throwable())
        else {
            return;
        };
        if settings::WEAPON_STAY.is_on() || !self.ent.is_alive() || !self.fall_back_from(&weapon) {
            return;
        }
        self.give_up(&weapon);
        let ammo = weapon.spec.ammo.map(|ammo| {
            let held = self.inventory.ammo(ammo);
            let share = held.get() / if weapon.spec.is_throwable() { 1 } else { 2 };
            held.set(held.get() - share);
            (ammo, share)
        });
        let ahead = Axes::of(self.ent.angles()).forward;
        WeaponBox::holding(Some(weapon), ammo.into_iter().collect()).throw(
            self.ent,
            ahead * 10.0,
            ahead * 400.0,
        );
    }

    /// Leaves the weapon in hand, reloaded, in a box with its ammunition. The rest is lost.
    pub fn drop_belongings(&self) {
        const BOX_LASTS: f32 = 120.0;
        let weapon = self
            .weapon_in_hand()
            .filter(|held| !held.spec.is_throwable() || self.grip(held).reserve() > 0);
        let mut ammo = Vec::new();
        if let Some(weapon) = &weapon {
            self.grip(weapon).load(weapon.spec.clip);
            ammo.extend(
                weapon
                    .spec
                    .ammo_kinds()
                    .map(|kind| (kind, self.inventory.ammo(kind).get())),
            );
            self.give_up(weapon);
        }
        let dropped =
            WeaponBox::holding(weapon, ammo).throw(self.ent, Vec3::ZERO, self.ent.velocity() * 1.2);
        dropped.think_in(BOX_LASTS);
        self.ent.set_weapons(0);
        self.ent.clear_effect(EF_DIMLIGHT);
        self.disarm();
    }

    pub fn empty_inventory(&self) {
        if self.ent.is_alive() {
            self.put_weapon_away();
        }
        self.inventory.in_hand.take();
        for weapon in self.inventory.weapons.take() {
            weapon.ent.remove_in(0.1);
        }
        self.inventory.ammo.iter().for_each(|count| count.set(0));
        self.ent.set_weapons(self.ent.weapons() & SUIT);
        projectiles::satchels_of(self.ent).for_each(Ent::remove);
    }
}

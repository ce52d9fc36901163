//! What one bot knows of the weapons that it has had, and the modes that those in its inventory offer.

use racc_games::weapons::facts::{FireButton, FireMode, Weapon};
use racc_games::weapons::stock::{GAUSS, RELOAD_OPENING};
use racc_games::weapons::table::is_loaded;
use racc_games::{Inventory, Keys, OwnedWeapon, Text, WeaponTable};
use racc_tuning::weapons::ReadinessTuning;

use super::unknown::WeaponTrial;
use crate::percepts::Percepts;

/// A weapon, by the game's id, and one of its modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeaponPick {
    pub id: u8,
    pub button: FireButton,
}

/// A mode of a weapon that the bot has.
#[derive(Clone, Copy)]
pub struct UsableWeapon<'k> {
    pub pick: WeaponPick,
    pub owned: OwnedWeapon<'k>,
    pub facts: &'k Weapon,
    pub mode: &'k FireMode,
}

impl UsableWeapon<'_> {
    /// The ammunition that only this mode uses, as the grenades under a rifle.
    fn own_ammo(&self) -> Option<u8> {
        let is_second = self.pick.button == FireButton::Secondary && self.mode.switch.is_none();
        self.owned.second.filter(|_| is_second).map(|ammo| ammo.0)
    }

    /// The shots that it has the ammunition for.
    pub fn shots(&self) -> f32 {
        let rounds = self.own_ammo().map_or(self.owned.rounds(), u32::from);
        self.shots_of(rounds as f32)
    }

    /// Those that it can fire before it must reload.
    pub fn loaded(&self) -> f32 {
        match (self.own_ammo(), self.owned.clip) {
            (None, Some(clip)) if self.facts.regrow_seconds.is_none() => self.shots_of(clip.into()),
            _ => self.shots(),
        }
    }

    fn shots_of(&self, rounds: f32) -> f32 {
        if self.mode.rounds > 0.0 {
            (rounds / self.mode.rounds) as u32 as f32
        } else {
            f32::INFINITY
        }
    }

    /// The key that fires it.
    pub fn trigger(&self) -> Keys {
        match self.mode.switch {
            Some(_) => Keys::ATTACK,
            None => self.pick.button.key(),
        }
    }

    /// The seconds that reloading takes, until it can fire so many shots.
    pub fn reload_seconds(&self, shots: f32) -> f32 {
        if self.facts.reloads_singly {
            RELOAD_OPENING + self.facts.reload_seconds * shots * self.mode.rounds
        } else {
            self.facts.reload_seconds
        }
    }

    /// Whether it is worth reloading in a quiet moment. The longer that takes, the emptier it must be.
    pub fn is_low(&self, tuning: &ReadinessTuning) -> bool {
        let share = match self.facts.reload_seconds {
            _ if self.facts.reloads_singly => 0.9,
            ..3.0 => tuning.reloads_below,
            _ => tuning.slowly_reloads_below,
        };
        let has_spare = self.owned.reserve.is_some_and(|reserve| reserve.0 > 0);
        let is_low = |clip: u8| f32::from(clip) < share * f32::from(self.facts.clip);
        has_spare && self.owned.clip.is_some_and(is_low)
    }
}

pub(super) struct KnownWeapon {
    class: Text,
    pub facts: Weapon,
    /// For a weapon that the weapon table does not tell of.
    pub trial: Option<WeaponTrial>,
}

#[derive(Default)]
pub struct KnownWeapons {
    /// By the game's ids.
    by_id: [Option<KnownWeapon>; 32],
    /// Of the inventory, when the bot last went through it.
    edition: u32,
    gauss: Option<u8>,
}

impl KnownWeapons {
    /// Looks up the weapons that are new to the bot. It never gets to know those that it may not use.
    pub(super) fn update(&mut self, percepts: &Percepts, weapon_table: &WeaponTable) {
        let inventory = &percepts.inventory;
        if std::mem::replace(&mut self.edition, inventory.edition()) == inventory.edition() {
            return;
        }
        for owned in (inventory.weapons()).filter(|it| weapon_table.limit.allows(it.name())) {
            let place = &mut self.by_id[usize::from(owned.listing.id % 32)];
            if place.as_ref().map(|it| &it.class) != Some(&owned.listing.class) {
                let known = weapon_table.facts(owned.name());
                *place = Some(KnownWeapon {
                    class: owned.listing.class,
                    facts: known.map_or_else(|| WeaponTrial::first_guess(&owned), |facts| *facts),
                    trial: known.is_none().then(WeaponTrial::default),
                });
                self.gauss = (owned.name() == GAUSS)
                    .then_some(owned.listing.id)
                    .or(self.gauss);
            }
        }
    }

    pub(super) fn get(&self, id: u8) -> Option<&KnownWeapon> {
        self.by_id[usize::from(id % 32)].as_ref()
    }

    pub(super) fn get_mut(&mut self, id: u8) -> Option<&mut KnownWeapon> {
        self.by_id[usize::from(id % 32)].as_mut()
    }

    /// The gun that gauss jumps are rehearsed with.
    pub fn gauss<'k>(&self, inventory: &'k Inventory) -> Option<OwnedWeapon<'k>> {
        inventory.by_id(self.gauss?)
    }

    /// The power of the best weapon that has ammunition.
    pub fn firepower(&self, inventory: &Inventory) -> f32 {
        let power = |owned: OwnedWeapon| {
            let known = self.get(owned.listing.id)?;
            let counts = known.trial.is_none() || owned.reserve.is_some();
            (counts && is_loaded(&owned, &known.facts)).then_some(known.facts.power)
        };
        inventory.weapons().filter_map(power).fold(0.0, f32::max)
    }

    pub(super) fn weapon<'k>(
        &'k self,
        owned: OwnedWeapon<'k>,
        button: FireButton,
    ) -> Option<UsableWeapon<'k>> {
        let id = owned.listing.id;
        let facts = &self.get(id)?.facts;
        Some(UsableWeapon {
            pick: WeaponPick { id, button },
            owned,
            facts,
            mode: facts.mode(button)?,
        })
    }
}

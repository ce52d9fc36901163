//! What every player knows of the game's weapons, and so what each is worth having.

use super::facts::{FireButton, Weapon};
use crate::{Inventory, OwnedWeapon};
use crate::{ItemKind, ItemName, WeaponLimit};

/// The power of the pistol that everyone starts with.
pub const SIDEARM: f32 = 0.3;

/// Which side of its 25th anniversary update the game is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Classic,
    Anniversary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeaponEntry {
    /// Its class without `weapon_`. Ids differ between builds of the game, and names do not.
    pub name: ItemName,
    /// As others see it held: `357` for `models/p_357.mdl`.
    pub model: ItemName,
    /// The boxes that feed each button, without `ammo_`.
    pub ammo: [Vec<ItemName>; 2],
    pub facts: Weapon,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponTable {
    pub entries: Vec<WeaponEntry>,
    /// It binds the bots alone, so it does not change how an enemy's weapon is feared.
    pub limit: WeaponLimit,
}

impl WeaponTable {
    pub fn facts(&self, name: &str) -> Option<&Weapon> {
        let entry = self.entries.iter().find(|it| it.name.as_str() == name)?;
        Some(&entry.facts)
    }

    /// Whether the file tells of this weapon, or of what this ammunition is for.
    pub fn knows(&self, item_kind: ItemKind) -> bool {
        match item_kind {
            ItemKind::Weapon(name) => self.facts(&name).is_some(),
            ItemKind::Ammo(name) => self.fed_by(name).next().is_some(),
            ItemKind::Other => false,
            _ => true,
        }
    }

    fn fed_by(&self, ammo: ItemName) -> impl Iterator<Item = (&WeaponEntry, FireButton)> {
        self.entries.iter().flat_map(move |entry| {
            let is_fed = move |button: &FireButton| entry.ammo[*button as usize].contains(&ammo);
            let buttons = FireButton::BOTH.into_iter().filter(is_fed);
            buttons.map(move |button| (entry, button))
        })
    }

    /// By its name, or by the model in someone's hands.
    fn held(&self, name: &str) -> Option<&WeaponEntry> {
        (self.entries.iter())
            .find(|it| it.model.eq_ignore_ascii_case(name) || it.name.eq_ignore_ascii_case(name))
    }

    /// Whether the limit allows a weapon that was seen in someone's hands.
    pub fn allows_held(&self, model: &str) -> bool {
        (self.limit).allows(self.held(model).map_or(model, |entry| &entry.name))
    }

    /// From 0 to 1, for a weapon by its name, or by the model in someone's hands.
    pub fn power(&self, name: &str) -> f32 {
        match self.held(name) {
            Some(entry) => entry.facts.power,
            None if name.is_empty() => SIDEARM,
            None => Weapon::default().power,
        }
    }

    /// How much a weapon or a box of ammunition is wanted, from 0 to about 1, by the owner of an inventory
    /// that has this firepower.
    pub fn worth(&self, item_kind: ItemKind, inventory: &Inventory, firepower: f32) -> f32 {
        let unknown = Weapon::default();
        let gain = |facts: &Weapon| 0.3 * facts.power + 2.0 * (facts.power - firepower).max(0.0);
        let refill = |owned: OwnedWeapon, facts: &Weapon| {
            if is_loaded(&owned, facts) {
                0.4 * facts.power * shortage(owned.reserve)
            } else {
                gain(facts)
            }
        };
        match item_kind {
            ItemKind::Weapon(name) if self.limit.allows(&name) => {
                let facts = self.facts(&name).unwrap_or(&unknown);
                match inventory.weapon(&name) {
                    Some(_) if facts.regrow_seconds.is_some() => 0.0,
                    Some(owned) => refill(owned, facts),
                    None => gain(facts),
                }
            }
            ItemKind::Ammo(name) if self.knows(item_kind) => {
                let want = |(entry, button): (&WeaponEntry, FireButton)| {
                    let owned = (inventory.weapon(&entry.name))
                        .filter(|it| self.limit.allows(it.name()))?;
                    Some(match button {
                        FireButton::Primary => refill(owned, &entry.facts),
                        FireButton::Secondary => 0.5 * entry.facts.power * shortage(owned.second),
                    })
                };
                self.fed_by(name).filter_map(want).fold(0.0, f32::max)
            }
            // A box that it does not know may be for a weapon that it does not know.
            ItemKind::Ammo(_) => inventory
                .weapons()
                .filter(|owned| {
                    self.facts(owned.name()).is_none() && self.limit.allows(owned.name())
                })
                .map(|owned| 0.3 * unknown.power * shortage(owned.reserve))
                .fold(0.0, f32::max),
            _ => 0.0,
        }
    }
}

pub fn is_loaded(owned: &OwnedWeapon, facts: &Weapon) -> bool {
    let needed = facts
        .mode(FireButton::Primary)
        .map_or(1.0, |mode| mode.rounds);
    facts.regrow_seconds.is_some() || owned.rounds() as f32 >= needed
}

/// From 1 with no spare rounds to 0 with half of what can be carried.
fn shortage(reserve: Option<(u8, u8)>) -> f32 {
    reserve.map_or(0.0, |(spare, most)| {
        (1.0 - 2.0 * f32::from(spare) / f32::from(most.max(1))).max(0.0)
    })
}

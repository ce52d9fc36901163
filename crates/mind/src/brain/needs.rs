//! What a player has, how strong that makes him, and how much he wants each thing. A bot judges
//! itself and its enemies by the same measures.

use racc_games::physics::FULL_HEALTH;
use racc_games::player::{DOSE, FULL_ARMOUR, damage_to_kill};
use racc_games::{Inventory, ItemKind, SIDEARM, Slot, WeaponTable};
use racc_nav::geography::ChargeKind;

use super::{GameFacts, KnownWeapons, Persona};
use crate::memory::{Lead, Memory, PickupBelief};
use crate::percepts::Percepts;

/// What is worth this much is needed, and gone after. What is worth less is only taken in passing.
pub const NEEDED: f32 = 0.12;
/// The worth of a dose of each, to someone in middling shape.
const HEALTH_WORTH: f32 = 0.2;
const ARMOUR_WORTH: f32 = 0.24;
/// For each unit of a weapon's power, the worth of keeping it from others.
const DENIAL: f32 = 0.12;

/// What a stranger is taken to have.
const USUAL_ARMOUR: f32 = 10.0;
const USUAL_FIREPOWER: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Needs<'a> {
    pub health: f32,
    pub armour: f32,
    pub firepower: f32,
    /// Only a bot's own is known.
    inventory: Option<&'a Inventory>,
}

impl<'a> Needs<'a> {
    const STRANGER: Needs<'static> = Needs {
        health: 90.0,
        armour: USUAL_ARMOUR,
        firepower: USUAL_FIREPOWER,
        inventory: None,
    };

    pub fn own(percepts: &'a Percepts, known_weapons: &'a KnownWeapons) -> Needs<'a> {
        Needs {
            health: percepts.health,
            armour: percepts.armour,
            firepower: known_weapons.firepower(&percepts.inventory),
            inventory: Some(&percepts.inventory),
        }
    }

    /// By his wounds, and the weapon that he was seen to hold.
    pub fn seen(
        who: Slot,
        weapon: &str,
        memory: &Memory,
        weapon_table: &WeaponTable,
        now: f64,
    ) -> Needs<'a> {
        Needs {
            health: memory.enemies.health(who, now),
            firepower: weapon_table.power(weapon).max(SIDEARM),
            ..Needs::STRANGER
        }
    }

    pub fn of(lead: &Lead, memory: &Memory, weapon_table: &WeaponTable, now: f64) -> Needs<'a> {
        let stranger = Needs {
            health: if lead.is_weak {
                40.0
            } else {
                Needs::STRANGER.health
            },
            ..Needs::STRANGER
        };
        let known = lead.who.map_or(stranger, |who| {
            Needs::seen(who, &lead.weapon, memory, weapon_table, now)
        });
        Needs {
            health: known.health.min(if lead.is_weak {
                stranger.health
            } else {
                FULL_HEALTH
            }),
            ..known
        }
    }

    /// Two players' chances in a duel stand about as their strengths do. A stranger's is 1.
    pub fn strength(&self) -> f32 {
        let might = |needs: &Needs| damage_to_kill(needs.health, needs.armour) * needs.firepower;
        might(self) / might(&Needs::STRANGER)
    }

    /// Of so many points of health or armour.
    pub fn worth_of_charge(&self, charge: ChargeKind, points: f32) -> f32 {
        match charge {
            ChargeKind::Health => {
                points.min(FULL_HEALTH - self.health).max(0.0) / DOSE * HEALTH_WORTH * 90.0
                    / (self.health + 30.0)
            }
            ChargeKind::Armour => {
                points.min(FULL_ARMOUR - self.armour).max(0.0) / DOSE * ARMOUR_WORTH
            }
        }
    }

    fn worth_of_power(&self, power: f32) -> f32 {
        0.2 * power + 2.0 * (power - self.firepower).max(0.0)
    }

    /// From 0 to about 1, with that of its like beside it.
    pub fn worth(
        &self,
        belief: &PickupBelief,
        percepts: &Percepts,
        persona: &Persona,
        game: &GameFacts,
    ) -> f32 {
        let (weapon_table, doses) = (game.weapon_table, DOSE * f32::from(1 + belief.company));
        let stays = |name: &str| game.rules.weapons_stay && percepts.inventory.may_stay(name);
        match (belief.item_kind, self.inventory) {
            (ItemKind::Health, _) => self.worth_of_charge(ChargeKind::Health, doses),
            (ItemKind::Battery, _) => self.worth_of_charge(ChargeKind::Armour, doses),
            (ItemKind::LongJump, Some(inventory)) if !inventory.has_long_jump => 0.11,
            (ItemKind::Pack, _) => {
                0.1 + self
                    .worth_of_power(belief.holds.map_or(0.5, |held| weapon_table.power(&held)))
            }
            (ItemKind::Weapon(name), Some(inventory))
                if stays(&name) && inventory.weapon(&name).is_some() =>
            {
                0.0
            }
            (ItemKind::Weapon(name), Some(inventory)) => {
                let denies = persona.faculties.timing
                    && (percepts.teammates == 0 || persona.has_squad)
                    && !stays(&name);
                weapon_table
                    .worth(belief.item_kind, inventory, self.firepower)
                    .max(if denies {
                        DENIAL * weapon_table.power(&name)
                    } else {
                        0.0
                    })
            }
            (ItemKind::Ammo(_), Some(inventory)) => {
                weapon_table.worth(belief.item_kind, inventory, self.firepower)
            }
            (ItemKind::Weapon(name), None) => self.worth_of_power(weapon_table.power(&name)),
            (ItemKind::Ammo(_) | ItemKind::LongJump | ItemKind::Other, _) => 0.0,
        }
    }
}

//! What a player has, how strong that makes him, and how much he wants each thing. A bot judges
//! itself and its enemies by the same measures.

use racc_games::{Inventory, ItemKind, SIDEARM, Slot};
use racc_nav::geography::ChargeKind;

use super::Situation;
use crate::memory::{Lead, PickupBelief};

/// What is worth this much is needed, and gone after. What is worth less is only taken in passing.
pub const NEEDED: f32 = 0.12;
/// What a health kit or a battery gives under the stock rules.
const DOSE: f32 = 15.0;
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

    pub fn own(situation: &Situation<'a>) -> Needs<'a> {
        let percepts = situation.percepts;
        Needs {
            health: percepts.health,
            armour: percepts.armour,
            firepower: situation.known_weapons.firepower(&percepts.inventory),
            inventory: Some(&percepts.inventory),
        }
    }

    /// By his wounds, and the weapon that he was seen to hold.
    pub fn seen(who: Slot, weapon: &str, situation: &Situation) -> Needs<'a> {
        Needs {
            health: situation.memory.enemies.health(who, situation.now),
            firepower: situation.weapon_table.power(weapon).max(SIDEARM),
            ..Needs::STRANGER
        }
    }

    pub fn of(lead: &Lead, situation: &Situation) -> Needs<'a> {
        let stranger = Needs {
            health: if lead.is_weak {
                40.0
            } else {
                Needs::STRANGER.health
            },
            ..Needs::STRANGER
        };
        let known = lead
            .who
            .map_or(stranger, |who| Needs::seen(who, &lead.weapon, situation));
        Needs {
            health: known
                .health
                .min(if lead.is_weak { stranger.health } else { 100.0 }),
            ..known
        }
    }

    /// Two players' chances in a duel stand about as their strengths do. A stranger's is 1.
    pub fn strength(&self) -> f32 {
        // Armour takes four fifths of a hit, at half a point for each.
        let might = |means: &Needs| {
            (means.health + (2.0 * means.armour).min(4.0 * means.health)) * means.firepower
        };
        might(self) / might(&Needs::STRANGER)
    }

    /// Of so many points of health or armour.
    pub fn worth_of_charge(&self, charge: ChargeKind, points: f32) -> f32 {
        match charge {
            ChargeKind::Health => {
                points.min(100.0 - self.health).max(0.0) / DOSE * HEALTH_WORTH * 90.0
                    / (self.health + 30.0)
            }
            ChargeKind::Armour => points.min(100.0 - self.armour).max(0.0) / DOSE * ARMOUR_WORTH,
        }
    }

    fn worth_of_power(&self, power: f32) -> f32 {
        0.2 * power + 2.0 * (power - self.firepower).max(0.0)
    }

    /// From 0 to about 1, with that of its like beside it.
    pub fn worth(&self, belief: &PickupBelief, situation: &Situation) -> f32 {
        let (weapon_table, doses) = (situation.weapon_table, DOSE * f32::from(1 + belief.company));
        let stays = |name: &str| {
            situation.rules.weapons_stay && situation.percepts.inventory.may_stay(name)
        };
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
                let denies = situation.faculties.timing
                    && (situation.percepts.teammates == 0 || situation.has_squad())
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

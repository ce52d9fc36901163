//! What a player has, how strong that makes him, and how much he wants each thing. A bot judges
//! itself and its enemies by the same measures.

use racc_games::physics::FULL_HEALTH;
use racc_games::player::{DOSE, FULL_ARMOUR, damage_to_kill};
use racc_games::{Inventory, ItemKind, SIDEARM, Slot, WeaponTable};
use racc_nav::geography::ChargeKind;
use racc_tuning::beliefs::NeedTuning;

use super::{Beliefs, GameFacts, KnownWeapons, Persona, Sides};
use crate::memory::{Lead, PickupBelief};
use crate::percepts::Percepts;

#[derive(Clone, Copy)]
pub struct Needs<'a> {
    pub health: f32,
    pub armour: f32,
    pub firepower: f32,
    /// Only a bot's own is known.
    inventory: Option<&'a Inventory>,
    tuning: &'a NeedTuning,
}

impl<'a> Needs<'a> {
    fn stranger(tuning: &'a NeedTuning) -> Needs<'a> {
        Needs {
            health: tuning.stranger_health,
            armour: tuning.stranger_armour,
            firepower: tuning.stranger_firepower,
            inventory: None,
            tuning,
        }
    }

    pub fn own(
        percepts: &'a Percepts,
        known_weapons: &KnownWeapons,
        tuning: &'a NeedTuning,
    ) -> Needs<'a> {
        Needs {
            health: percepts.health,
            armour: percepts.armour,
            firepower: known_weapons.firepower(&percepts.inventory),
            inventory: Some(&percepts.inventory),
            tuning,
        }
    }

    /// By his wounds, and the weapon that he was seen to hold.
    pub fn seen(
        who: Slot,
        weapon: &str,
        beliefs: &Beliefs<'a>,
        weapon_table: &WeaponTable,
    ) -> Needs<'a> {
        Needs {
            health: beliefs.memory.enemies.health(who, beliefs.now),
            firepower: weapon_table.power(weapon).max(SIDEARM),
            ..Needs::stranger(&beliefs.tuning.needs)
        }
    }

    pub fn of(lead: &Lead, beliefs: &Beliefs<'a>, weapon_table: &WeaponTable) -> Needs<'a> {
        let tuning = &beliefs.tuning.needs;
        let known = lead.who.map_or(Needs::stranger(tuning), |who| {
            Needs::seen(who, &lead.weapon, beliefs, weapon_table)
        });
        let most = if lead.is_weak {
            tuning.weak_health
        } else {
            FULL_HEALTH
        };
        Needs {
            health: known.health.min(most),
            ..known
        }
    }

    /// Two players' chances in a duel stand about as their strengths do. A stranger's is 1.
    pub fn strength(&self) -> f32 {
        let might = |needs: &Needs| damage_to_kill(needs.health, needs.armour) * needs.firepower;
        might(self) / might(&Needs::stranger(self.tuning))
    }

    /// Of so many points of health or armour.
    pub fn worth_of_charge(&self, charge: ChargeKind, points: f32) -> f32 {
        match charge {
            ChargeKind::Health => {
                points.min(FULL_HEALTH - self.health).max(0.0) / DOSE * self.tuning.health * 90.0
                    / (self.health + 30.0)
            }
            ChargeKind::Armour => {
                points.min(FULL_ARMOUR - self.armour).max(0.0) / DOSE * self.tuning.armour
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
        let appetite = match percepts.teammates {
            0 => 1.0,
            _ => self.tuning.arms_in_team,
        };
        match (belief.item_kind, self.inventory) {
            // The game gives the Buster nothing more to shoot with.
            (ItemKind::Weapon(_) | ItemKind::Ammo(_) | ItemKind::Pack, Some(_))
                if game.mode.sides == Sides::OneAgainstAll && percepts.objectives.is_marked =>
            {
                0.0
            }
            (ItemKind::Health, _) if !game.rules.health_kits => 0.0,
            (ItemKind::Battery, _) if !game.rules.batteries => 0.0,
            (ItemKind::Health, _) => self.worth_of_charge(ChargeKind::Health, doses),
            (ItemKind::Battery, _) => self.worth_of_charge(ChargeKind::Armour, doses),
            (ItemKind::LongJump, Some(inventory)) if !inventory.has_long_jump => {
                self.tuning.long_jump
            }
            (ItemKind::Weapon(name), Some(_)) if !weapon_table.limit.allows(&name) => 0.0,
            // Its gun is of no use, and that is what a pack is fetched for.
            (ItemKind::Pack, Some(_))
                if belief
                    .holds
                    .is_some_and(|held| !weapon_table.allows_held(&held)) =>
            {
                0.0
            }
            (ItemKind::Pack, _) => {
                self.tuning.pack
                    + self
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
                (appetite
                    * self.tuning.weapons
                    * weapon_table.worth(belief.item_kind, inventory, self.firepower))
                .max(if denies {
                    self.tuning.denial * weapon_table.power(&name)
                } else {
                    0.0
                })
            }
            (ItemKind::Ammo(_), Some(inventory)) => {
                appetite
                    * self.tuning.ammunition
                    * weapon_table.worth(belief.item_kind, inventory, self.firepower)
            }
            (ItemKind::Weapon(name), None) => self.worth_of_power(weapon_table.power(&name)),
            (ItemKind::Ammo(_) | ItemKind::LongJump | ItemKind::Other, _) => 0.0,
        }
    }
}

//! What a player has, how strong that makes him, and how much he wants each thing. A bot judges
//! itself and its enemies by the same measures.

use racc_games::{Goods, Kit, SIDEARM, Slot};
use racc_nav::geography::Charge;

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
pub struct Means<'a> {
    pub health: f32,
    pub armour: f32,
    pub firepower: f32,
    /// Only a bot's own is known.
    kit: Option<&'a Kit>,
}

impl<'a> Means<'a> {
    const STRANGER: Means<'static> = Means {
        health: 90.0,
        armour: USUAL_ARMOUR,
        firepower: USUAL_FIREPOWER,
        kit: None,
    };

    pub fn own(situation: &Situation<'a>) -> Means<'a> {
        let percepts = situation.percepts;
        Means {
            health: percepts.health,
            armour: percepts.armour,
            firepower: situation.armoury.firepower(&percepts.kit),
            kit: Some(&percepts.kit),
        }
    }

    /// By his wounds, and the weapon that he was seen to hold.
    pub fn seen(who: Slot, weapon: &str, situation: &Situation) -> Means<'a> {
        Means {
            health: situation.memory.enemies.health(who, situation.now),
            firepower: situation.arsenal.power(weapon).max(SIDEARM),
            ..Means::STRANGER
        }
    }

    pub fn of(lead: &Lead, situation: &Situation) -> Means<'a> {
        let stranger = Means {
            health: if lead.is_weak {
                40.0
            } else {
                Means::STRANGER.health
            },
            ..Means::STRANGER
        };
        let known = lead
            .who
            .map_or(stranger, |who| Means::seen(who, &lead.weapon, situation));
        Means {
            health: known
                .health
                .min(if lead.is_weak { stranger.health } else { 100.0 }),
            ..known
        }
    }

    /// Two players' chances in a duel stand about as their strengths do. A stranger's is 1.
    pub fn strength(&self) -> f32 {
        // Armour takes four fifths of a hit, at half a point for each.
        let might = |means: &Means| {
            (means.health + (2.0 * means.armour).min(4.0 * means.health)) * means.firepower
        };
        might(self) / might(&Means::STRANGER)
    }

    /// Of so many points of health or armour.
    pub fn worth_of_charge(&self, charge: Charge, points: f32) -> f32 {
        match charge {
            Charge::Health => {
                points.min(100.0 - self.health).max(0.0) / DOSE * HEALTH_WORTH * 90.0
                    / (self.health + 30.0)
            }
            Charge::Armour => points.min(100.0 - self.armour).max(0.0) / DOSE * ARMOUR_WORTH,
        }
    }

    fn worth_of_power(&self, power: f32) -> f32 {
        0.2 * power + 2.0 * (power - self.firepower).max(0.0)
    }

    /// From 0 to about 1, with that of its like beside it.
    pub fn worth(&self, belief: &PickupBelief, situation: &Situation) -> f32 {
        let (arsenal, doses) = (situation.arsenal, DOSE * f32::from(1 + belief.company));
        let stays =
            |name: &str| situation.rules.weapons_stay && situation.percepts.kit.may_stay(name);
        match (belief.goods, self.kit) {
            (Goods::Health, _) => self.worth_of_charge(Charge::Health, doses),
            (Goods::Battery, _) => self.worth_of_charge(Charge::Armour, doses),
            (Goods::LongJump, Some(kit)) if !kit.has_long_jump => 0.11,
            (Goods::Pack, _) => {
                0.1 + self.worth_of_power(belief.holds.map_or(0.5, |held| arsenal.power(&held)))
            }
            (Goods::Weapon(name), Some(kit)) if stays(&name) && kit.weapon(&name).is_some() => 0.0,
            (Goods::Weapon(name), Some(kit)) => {
                let denies = situation.faculties.timing
                    && (situation.percepts.teammates == 0 || situation.has_squad())
                    && !stays(&name);
                arsenal
                    .worth(belief.goods, kit, self.firepower)
                    .max(if denies {
                        DENIAL * arsenal.power(&name)
                    } else {
                        0.0
                    })
            }
            (Goods::Ammo(_), Some(kit)) => arsenal.worth(belief.goods, kit, self.firepower),
            (Goods::Weapon(name), None) => self.worth_of_power(arsenal.power(&name)),
            (Goods::Ammo(_) | Goods::LongJump | Goods::Other, _) => 0.0,
        }
    }
}

//! What weapon handling goes by. It has no access to the memory.

use racc_games::weapons::facts::FireButton;
use racc_nav::mesh::Mesh;
use racc_tuning::Tuning;

use super::known::{KnownWeapons, UsableWeapon, WeaponPick};
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::percepts::Percepts;

pub struct Shooter<'k> {
    pub percepts: &'k Percepts,
    pub known_weapons: &'k KnownWeapons,
    pub mesh: Option<&'k Mesh>,
    pub persona: &'k Persona<'k>,
    pub game: &'k GameFacts<'k>,
    pub now: f64,
    pub tuning: &'k Tuning,
}

impl<'k> Shooter<'k> {
    pub fn new(beliefs: &Beliefs<'k>, persona: &'k Persona, game: &'k GameFacts) -> Shooter<'k> {
        Shooter {
            percepts: beliefs.percepts,
            known_weapons: beliefs.known_weapons,
            mesh: beliefs.mesh,
            persona,
            game,
            now: beliefs.now,
            tuning: beliefs.tuning,
        }
    }

    pub(super) fn weapon(&self, pick: WeaponPick) -> Option<UsableWeapon<'k>> {
        self.known_weapons
            .weapon(self.percepts.inventory.by_id(pick.id)?, pick.button)
    }

    /// Every mode that has ammunition and works where the bot is.
    pub(super) fn weapons(&self) -> impl Iterator<Item = UsableWeapon<'k>> + use<'k> {
        let (known_weapons, body) = (self.known_weapons, &self.percepts.body);
        let is_going_under = body.water_level == 3 || body.swims() && body.velocity.z < -60.0;
        let modes = move |owned| {
            FireButton::BOTH
                .into_iter()
                .filter_map(move |button| known_weapons.weapon(owned, button))
        };
        (self.percepts.inventory.weapons().flat_map(modes))
            .filter(|weapon| weapon.shots() >= 1.0 || weapon.facts.regrow_seconds.is_some())
            .filter(move |weapon| weapon.facts.under_water || !is_going_under)
    }

    /// The first mode of the weapon in hand.
    pub(super) fn weapon_in_hand(&self) -> Option<UsableWeapon<'k>> {
        let owned = self.percepts.inventory.held()?;
        FireButton::BOTH
            .into_iter()
            .find_map(|button| self.known_weapons.weapon(owned, button))
    }
}

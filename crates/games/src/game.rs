//! What a game's description holds, and what follows from it on a given server.

use std::ffi::CStr;

use crate::descriptions::GAMES;
use crate::{Edition, Falls, GAME_TYPE, Physics, Variables};

/// Weapons are changed by lines of `weapons.toml`, which leave out `weapon_` here.
#[derive(Debug)]
pub struct Game {
    pub name: &'static str,
    /// A variable that its library registers.
    pub(crate) sign: Option<&'static CStr>,
    /// Of the weapons.
    pub edition: Edition,
    /// For each value of `mp_falldamage`. Any other counts as 0.
    pub(crate) falls: &'static [Falls],
    /// Each with the key that it sets.
    pub(crate) damage_variables: &'static [(&'static CStr, &'static str)],
    /// Each with the change that it makes when it is 1.
    pub(crate) switches: &'static [(&'static CStr, &'static str)],
    /// The game types that change weapons, each with its changes.
    pub(crate) variants: &'static [(&'static str, &'static [&'static str])],
}

impl Game {
    pub fn identify(variables: &dyn Variables) -> &'static Game {
        let runs = |game: &&Game| game.sign.is_some_and(|it| variables.number(it).is_some());
        let [known @ .., classic] = GAMES;
        known.into_iter().find(runs).unwrap_or(classic)
    }

    pub fn physics(&self, variables: &dyn Variables) -> Physics {
        const MOST: f32 = 1e5;
        let read = |name, default: f32, least| {
            let value = variables.number(name).filter(|value| !value.is_nan());
            value.map_or(default, |value| value.clamp(least, MOST))
        };
        let falls = self.falls.get(read(c"mp_falldamage", 0.0, 0.0) as usize);
        Physics {
            gravity: read(c"sv_gravity", 800.0, -MOST),
            max_speed: read(c"sv_maxspeed", 320.0, 0.0),
            step_height: read(c"sv_stepsize", 18.0, 0.0),
            falls: *falls.unwrap_or(&self.falls[0]),
        }
    }

    /// The changes that the present game type makes. A vote may bring another at any time.
    pub fn variant(&self, variables: &dyn Variables) -> &'static [&'static str] {
        let mut variants = self.variants.iter();
        let found = variants.find(|(name, _)| variables.is_one_of(GAME_TYPE, &[name]));
        found.map_or(&[], |(_, changes)| changes)
    }

    /// Where the weapons differ from those of its edition, each as a line of `weapons.toml`.
    pub fn weapon_changes(&self, variables: &dyn Variables) -> Vec<String> {
        let damage = (self.damage_variables.iter())
            .filter_map(|(name, key)| Some(format!("weapon_{key} = {}", variables.number(name)?)));
        let switched = (self.switches.iter())
            .filter(|(name, _)| variables.number(name) == Some(1.0))
            .map(|(_, change)| change);
        let fixed = switched.chain(self.variant(variables));
        damage
            .chain(fixed.map(|line| format!("weapon_{line}")))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WeaponTable;

    #[test]
    fn each_game_has_its_own_meaning_of_mp_falldamage() {
        let falls = |sign, value| {
            let variables = [(c"sv_busters", "0"), (sign, "1"), (c"mp_falldamage", value)];
            Game::identify(&variables).physics(&variables).falls
        };
        assert_eq!(
            ["0", "1", "2"].map(|value| falls(c"mp_dmg_xbow_scope", value)),
            [Falls::Flat, Falls::BySpeed, Falls::Harmless]
        );
        assert_eq!(
            ["0.5", "1.5", "2"].map(|value| falls(c"mp_bhopcap", value)),
            [Falls::Flat, Falls::BySpeed, Falls::Flat]
        );
    }

    /// Every variable is 1, but for the game type.
    struct Ones(&'static str);

    impl Variables for Ones {
        fn number(&self, _: &'static CStr) -> Option<f32> {
            Some(1.0)
        }

        fn is_one_of(&self, _: &'static CStr, words: &[&str]) -> bool {
            words.contains(&self.0)
        }
    }

    #[test]
    fn every_line_of_a_description_changes_a_weapon() {
        for (game, lines) in GAMES.into_iter().zip([20, 21]) {
            let stock = WeaponTable::built_in(game.edition);
            for (game_type, more) in [("ffa", 0), ("sgbow", 1), ("instagib", 2)] {
                let changes = game.weapon_changes(&Ones(game_type));
                assert_eq!(changes.len(), lines + more);
                for line in changes.chunks(1) {
                    assert!(stock.clone().changed(line) != stock, "{line:?}");
                }
            }
        }
    }
}

//! How a server's variables change the weapons.

use std::ffi::CStr;

use crate::{Game, MODE, Variables};

/// A key of `weapons.toml`, and the variables that set it in Bugfixed HL and in Adrenaline Gamer.
#[rustfmt::skip]
const DAMAGE: [(&str, &CStr, &CStr); 18] = [
    ("crowbar.primary.damage", c"mp_dmg_crowbar", c"sv_ag_dmg_crowbar"),
    ("9mmhandgun.primary.damage", c"mp_dmg_glock", c"sv_ag_dmg_glock"),
    ("9mmhandgun.secondary.damage", c"mp_dmg_glock", c"sv_ag_dmg_glock"),
    ("357.primary.damage", c"mp_dmg_357", c"sv_ag_dmg_357"),
    ("357.secondary.damage", c"mp_dmg_357", c"sv_ag_dmg_357"),
    ("9mmAR.primary.damage", c"mp_dmg_mp5", c"sv_ag_dmg_mp5"),
    ("9mmAR.secondary.blast", c"mp_dmg_m203", c"sv_ag_dmg_m203"),
    ("shotgun.primary.damage", c"mp_dmg_shotgun", c"sv_ag_dmg_shotgun"),
    ("shotgun.secondary.damage", c"mp_dmg_shotgun", c"sv_ag_dmg_shotgun"),
    ("crossbow.primary.blast", c"mp_dmg_xbow_noscope", c"sv_ag_dmg_bolts"),
    ("rpg.primary.blast", c"mp_dmg_rpg", c"sv_ag_dmg_rpg"),
    ("gauss.primary.damage", c"mp_dmg_gauss_primary", c"sv_ag_dmg_gauss"),
    ("egon.primary.damage", c"mp_dmg_egon", c"sv_ag_dmg_egon_wide"),
    ("hornetgun.primary.damage", c"mp_dmg_hornet", c"sv_ag_dmg_hornet"),
    ("hornetgun.secondary.damage", c"mp_dmg_hornet", c"sv_ag_dmg_hornet"),
    ("handgrenade.primary.blast", c"mp_dmg_hgrenade", c"sv_ag_dmg_hgrenade"),
    ("satchel.primary.blast", c"mp_dmg_satchel", c"sv_ag_dmg_satchel"),
    ("tripmine.primary.blast", c"mp_dmg_tripmine", c"sv_ag_dmg_tripmine"),
];

const BUGFIXED_DAMAGE: [(&str, &CStr); 2] = [
    ("crossbow.secondary.damage", c"mp_dmg_xbow_scope"),
    ("gauss.secondary.damage", c"mp_dmg_gauss_secondary"),
];

/// Adrenaline Gamer has a switch for each change of the anniversary update.
#[rustfmt::skip]
const SWITCHES: [(&CStr, &str); 3] = [
    (c"sv_ag_hl25_satchel_controls", "satchel.primary.detonator = 'secondary'"),
    (c"sv_ag_hl25_handgrenade_throw", "handgrenade.primary = { speed = 1000, speed_per_degree = 6.5 }"),
    (c"sv_ag_hl25_mp5_spread", "9mmAR.primary.spread = 0.052"),
];

#[rustfmt::skip]
const BY_MODE: [(&str, &str); 3] = [
    // Any hit kills.
    ("instagib", "gauss.primary.damage = 300"),
    ("instagib", "crowbar.primary.damage = 300"),
    // The gauss gun only throws its owner.
    ("sgbow", "gauss = { power = 0, primary = false, secondary.damage = 0 }"),
];

impl Game {
    /// Where the weapons differ from those of the game's edition, each as a line of `weapons.toml`.
    pub fn weapon_changes(self, variables: &dyn Variables) -> Vec<String> {
        let damage = match self {
            Game::Bugfixed => [&DAMAGE.map(|it| (it.0, it.1))[..], &BUGFIXED_DAMAGE].concat(),
            Game::AdrenalineGamer => DAMAGE.map(|it| (it.0, it.2)).into(),
            Game::Classic | Game::Anniversary => Vec::new(),
        };
        let damage = damage
            .into_iter()
            .filter_map(|(key, name)| Some(format!("weapon_{key} = {}", variables.number(name)?)));
        let switched = (SWITCHES.into_iter())
            .filter(|it| self == Game::AdrenalineGamer && variables.number(it.0) == Some(1.0))
            .map(|it| it.1);
        let by_mode = (BY_MODE.into_iter()).filter(|it| variables.is_one_of(MODE, &[it.0])).map(|it| it.1);
        let fixed = switched.chain(by_mode).map(|line| format!("weapon_{line}"));
        damage.chain(fixed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WeaponTable;

    /// Every variable is 1, and the mode is any.
    struct Ones;

    impl Variables for Ones {
        fn number(&self, _: &'static CStr) -> Option<f32> {
            Some(1.0)
        }

        fn is_one_of(&self, _: &'static CStr, _: &[&str]) -> bool {
            true
        }
    }

    #[test]
    fn every_line_changes_a_weapon() {
        for (game, lines) in [(Game::Bugfixed, 22), (Game::AdrenalineGamer, 24)] {
            let (stock, changes) = (
                WeaponTable::built_in(game.edition()),
                game.weapon_changes(&Ones),
            );
            assert_eq!(changes.len(), lines);
            for line in changes.chunks(1) {
                assert!(stock.clone().changed(line) != stock, "{line:?}");
            }
        }
    }
}

//! Every game that bots play. To add one, describe it here.

use crate::game::Game;
use crate::{Edition, Falls};

/// The first whose sign is found is the one that runs, or else the last.
pub(crate) static GAMES: [&Game; 4] = [&BUGFIXED, &ADRENALINE_GAMER, &ANNIVERSARY, &CLASSIC];

/// The others state only where they differ from it.
const CLASSIC: Game = Game {
    name: "Half-Life, or a mod of it",
    sign: None,
    edition: Edition::Classic,
    falls: &[Falls::Flat, Falls::BySpeed],
    damage_variables: &[],
    switches: &[],
    variants: &[],
};

const ANNIVERSARY: Game = Game {
    name: "Half-Life since its 25th anniversary",
    sign: Some(c"sv_busters"),
    edition: Edition::Anniversary,
    ..CLASSIC
};

#[rustfmt::skip]
const BUGFIXED: Game = Game {
    name: "Bugfixed HL",
    sign: Some(c"mp_dmg_xbow_scope"),
    edition: Edition::Anniversary,
    falls: &[Falls::Flat, Falls::BySpeed, Falls::Harmless],
    damage_variables: &[
        (c"mp_dmg_crowbar", "crowbar.primary.damage"),
        (c"mp_dmg_glock", "9mmhandgun.primary.damage"),
        (c"mp_dmg_glock", "9mmhandgun.secondary.damage"),
        (c"mp_dmg_357", "357.primary.damage"),
        (c"mp_dmg_357", "357.secondary.damage"),
        (c"mp_dmg_mp5", "9mmAR.primary.damage"),
        (c"mp_dmg_m203", "9mmAR.secondary.blast"),
        (c"mp_dmg_shotgun", "shotgun.primary.damage"),
        (c"mp_dmg_shotgun", "shotgun.secondary.damage"),
        (c"mp_dmg_xbow_noscope", "crossbow.primary.blast"),
        (c"mp_dmg_rpg", "rpg.primary.blast"),
        (c"mp_dmg_gauss_primary", "gauss.primary.damage"),
        (c"mp_dmg_egon", "egon.primary.damage"),
        (c"mp_dmg_hornet", "hornetgun.primary.damage"),
        (c"mp_dmg_hornet", "hornetgun.secondary.damage"),
        (c"mp_dmg_hgrenade", "handgrenade.primary.blast"),
        (c"mp_dmg_satchel", "satchel.primary.blast"),
        (c"mp_dmg_tripmine", "tripmine.primary.blast"),
        (c"mp_dmg_xbow_scope", "crossbow.secondary.damage"),
        (c"mp_dmg_gauss_secondary", "gauss.secondary.damage"),
    ],
    switches: &[],
    // Plugins bring it these.
    variants: ADRENALINE_GAMER.variants,
};

#[rustfmt::skip]
const ADRENALINE_GAMER: Game = Game {
    name: "Adrenaline Gamer",
    sign: Some(c"sv_ag_dmg_crossbow"),
    damage_variables: &[
        (c"sv_ag_dmg_crowbar", "crowbar.primary.damage"),
        (c"sv_ag_dmg_glock", "9mmhandgun.primary.damage"),
        (c"sv_ag_dmg_glock", "9mmhandgun.secondary.damage"),
        (c"sv_ag_dmg_357", "357.primary.damage"),
        (c"sv_ag_dmg_357", "357.secondary.damage"),
        (c"sv_ag_dmg_mp5", "9mmAR.primary.damage"),
        (c"sv_ag_dmg_m203", "9mmAR.secondary.blast"),
        (c"sv_ag_dmg_shotgun", "shotgun.primary.damage"),
        (c"sv_ag_dmg_shotgun", "shotgun.secondary.damage"),
        (c"sv_ag_dmg_bolts", "crossbow.primary.blast"),
        (c"sv_ag_dmg_rpg", "rpg.primary.blast"),
        (c"sv_ag_dmg_gauss", "gauss.primary.damage"),
        (c"sv_ag_dmg_egon_wide", "egon.primary.damage"),
        (c"sv_ag_dmg_hornet", "hornetgun.primary.damage"),
        (c"sv_ag_dmg_hornet", "hornetgun.secondary.damage"),
        (c"sv_ag_dmg_hgrenade", "handgrenade.primary.blast"),
        (c"sv_ag_dmg_satchel", "satchel.primary.blast"),
        (c"sv_ag_dmg_tripmine", "tripmine.primary.blast"),
    ],
    // One for each change of the anniversary update.
    switches: &[
        (c"sv_ag_hl25_satchel_controls", "satchel.primary.detonator = 'secondary'"),
        (c"sv_ag_hl25_handgrenade_throw", "handgrenade.primary = { speed = 1000, speed_per_degree = 6.5 }"),
        (c"sv_ag_hl25_mp5_spread", "9mmAR.primary.spread = 0.052"),
    ],
    variants: &[
        // Any hit kills.
        ("instagib", &["gauss.primary.damage = 300", "crowbar.primary.damage = 300"]),
        // The gauss gun only throws its owner.
        ("sgbow", &["gauss = { power = 0, primary = false, secondary.damage = 0 }"]),
    ],
    ..CLASSIC
};

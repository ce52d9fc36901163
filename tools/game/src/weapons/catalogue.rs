//! The figures of each weapon and each kind of ammunition, as the real game lists them.

use super::{crossbow, crowbar, gauss, shotgun};
use crate::messages::{Byte, Msg, Text};
use crate::player::Player;
use crate::prelude::*;

/// Numbered as in messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ammo {
    Buckshot = 1,
    Bullets,
    RifleGrenades,
    Magnum,
    Uranium,
    Rockets,
    Bolts,
    Mines,
    Satchels,
    Grenades,
    Snarks,
    Hornets,
}

impl Ammo {
    pub const SLOTS: usize = Self::Hornets as usize + 1;

    /// The most that a player carries outside clips.
    pub fn limit(self) -> i32 {
        match self {
            Self::Bullets => 250,
            Self::Buckshot => 125,
            Self::Uranium => 100,
            Self::Bolts => 50,
            Self::Magnum => 36,
            Self::Snarks => 15,
            Self::RifleGrenades | Self::Grenades => 10,
            Self::Hornets => 8,
            Self::Rockets | Self::Mines | Self::Satchels => 5,
        }
    }
}

const SELECT_WHEN_EMPTY: i32 = 1;
/// It regrows its ammunition, so it neither reloads nor is put away when empty.
const SELF_FILLING: i32 = 2 | 4;
/// It is its own ammunition, and leaves the inventory with the last.
const THROWABLE: i32 = 8 | 16;
const NEVER_A_FALLBACK: i32 = 32;

pub struct Spec {
    pub class: &'static str,
    pub id: i32,
    /// Its column and row in the client's menu.
    pub(super) menu: (i32, i32),
    /// A pickup is drawn if it ranks above the weapon in hand.
    pub(super) rank: i32,
    pub ammo: Option<Ammo>,
    pub(super) second_ammo: Option<Ammo>,
    /// 0 if it feeds from the reserve.
    pub(super) clip: i32,
    pub(super) reload_seconds: f32,
    /// The rounds that a new one comes with.
    pub(super) rounds: i32,
    flags: i32,
    /// The stem of its `v_` and `p_` models.
    pub(super) model: &'static str,
    pub floor_model: &'static str,
    pub(super) poses: WeaponAnimations,
    sounds: &'static [&'static str],
}

/// Animations of the view model. A pair is for a loaded and for an empty clip.
pub(super) struct WeaponAnimations {
    pub draw: [i32; 2],
    pub put_away: Option<[i32; 2]>,
    pub reload: [i32; 2],
    pub body: i32,
}

const fn poses(draw: i32, put_away: Option<i32>, reload: i32) -> WeaponAnimations {
    let put_away = match put_away {
        Some(pose) => Some([pose; 2]),
        None => None,
    };
    WeaponAnimations {
        draw: [draw; 2],
        put_away,
        reload: [reload; 2],
        body: 0,
    }
}

impl Spec {
    pub fn is_throwable(&self) -> bool {
        self.flags & THROWABLE != 0
    }

    pub(super) fn fills_itself(&self) -> bool {
        self.flags & SELF_FILLING != 0
    }

    /// Whether it may be drawn in place of one that has run dry.
    pub(super) fn is_fallback(&self) -> bool {
        self.rank >= 0 && self.flags & NEVER_A_FALLBACK == 0
    }

    pub(super) fn ammo_kinds(&self) -> impl Iterator<Item = Ammo> {
        self.ammo.into_iter().chain(self.second_ammo)
    }

    pub(super) fn precache(&self) {
        engine::precache_model(self.floor_model);
        precache_held_models(self.model);
        self.sounds.iter().copied().for_each(engine::precache_sound);
        if self.ammo == Some(Ammo::Satchels) {
            precache_held_models(RADIO_MODEL);
        }
    }
}

pub(super) const RADIO_MODEL: &str = "satchel_radio";

/// The models that the holder and the others see.
pub(super) fn held_models(stem: &str) -> [String; 2] {
    ['v', 'p'].map(|seen_by| format!("models/{seen_by}_{stem}.mdl"))
}

fn precache_held_models(stem: &str) {
    for model in held_models(stem) {
        engine::precache_model(&model);
    }
}

pub fn tell_catalogue(player: &Player) {
    let describe = |ammo: Option<Ammo>| ammo.map_or([-1; 2], |ammo| [ammo as i32, ammo.limit()]);
    for spec in ALL {
        let numbers = [
            describe(spec.ammo),
            describe(spec.second_ammo),
            spec.menu.into(),
            [spec.id, spec.flags],
        ];
        let mut fields = vec![Text(spec.class)];
        fields.extend(numbers.into_iter().flatten().map(Byte));
        player.tell(Msg::WeaponList, &fields);
    }
}

pub(super) const ALL: [&Spec; 14] = [
    &CROWBAR,
    &PISTOL,
    &REVOLVER,
    &RIFLE,
    &CROSSBOW,
    &SHOTGUN,
    &LAUNCHER,
    &GAUSS,
    &EGON,
    &HORNET_GUN,
    &GRENADES,
    &MINES,
    &SATCHELS,
    &SNARKS,
];

/// What a weapon has unless it says otherwise.
const PLAIN: Spec = Spec {
    class: "",
    id: 0,
    menu: (0, 0),
    rank: 0,
    ammo: None,
    second_ammo: None,
    clip: 0,
    reload_seconds: 0.0,
    rounds: 0,
    flags: 0,
    model: "",
    floor_model: "",
    poses: poses(0, None, 0),
    sounds: &[],
};

pub(super) const CROWBAR: Spec = Spec {
    class: "weapon_crowbar",
    id: 1,
    menu: (0, 0),
    rank: 0,
    model: "crowbar",
    floor_model: "models/w_crowbar.mdl",
    poses: poses(1, Some(2), 0),
    sounds: crowbar::SOUNDS,
    ..PLAIN
};

pub(super) const PISTOL: Spec = Spec {
    class: "weapon_9mmhandgun",
    id: 2,
    menu: (1, 0),
    rank: 10,
    ammo: Some(Ammo::Bullets),
    clip: 17,
    reload_seconds: 1.5,
    rounds: 17,
    model: "9mmhandgun",
    floor_model: "models/w_9mmhandgun.mdl",
    poses: WeaponAnimations {
        reload: [6, 5],
        ..poses(7, None, 0)
    },
    ..PLAIN
};

pub(super) const REVOLVER: Spec = Spec {
    class: "weapon_357",
    id: 3,
    menu: (1, 1),
    rank: 15,
    ammo: Some(Ammo::Magnum),
    clip: 6,
    reload_seconds: 2.0,
    rounds: 6,
    model: "357",
    floor_model: "models/w_357.mdl",
    poses: WeaponAnimations {
        body: 1,
        ..poses(5, Some(4), 3)
    },
    ..PLAIN
};

pub(super) const RIFLE: Spec = Spec {
    class: "weapon_9mmAR",
    id: 4,
    menu: (2, 0),
    rank: 15,
    ammo: Some(Ammo::Bullets),
    second_ammo: Some(Ammo::RifleGrenades),
    clip: 50,
    reload_seconds: 1.5,
    rounds: 50,
    model: "9mmAR",
    floor_model: "models/w_9mmAR.mdl",
    poses: poses(4, None, 3),
    ..PLAIN
};

pub(super) const CROSSBOW: Spec = Spec {
    class: "weapon_crossbow",
    id: 6,
    menu: (2, 2),
    rank: 10,
    ammo: Some(Ammo::Bolts),
    clip: 5,
    reload_seconds: 4.5,
    rounds: 5,
    model: "crossbow",
    floor_model: "models/w_crossbow.mdl",
    poses: WeaponAnimations {
        draw: [8, 9],
        put_away: Some([10, 11]),
        ..poses(0, None, 7)
    },
    sounds: crossbow::SOUNDS,
    ..PLAIN
};

pub(super) const SHOTGUN: Spec = Spec {
    class: "weapon_shotgun",
    id: 7,
    menu: (2, 1),
    rank: 15,
    ammo: Some(Ammo::Buckshot),
    clip: 8,
    rounds: 12,
    model: "shotgun",
    floor_model: "models/w_shotgun.mdl",
    poses: poses(6, None, 0),
    sounds: shotgun::SOUNDS,
    ..PLAIN
};

pub(super) const LAUNCHER: Spec = Spec {
    class: "weapon_rpg",
    id: 8,
    menu: (3, 0),
    rank: 20,
    ammo: Some(Ammo::Rockets),
    clip: 1,
    reload_seconds: 2.0,
    rounds: 2,
    flags: NEVER_A_FALLBACK,
    model: "rpg",
    floor_model: "models/w_rpg.mdl",
    poses: WeaponAnimations {
        draw: [5, 7],
        ..poses(0, Some(4), 2)
    },
    ..PLAIN
};

pub(super) const GAUSS: Spec = Spec {
    class: "weapon_gauss",
    id: 9,
    menu: (3, 1),
    rank: 20,
    ammo: Some(Ammo::Uranium),
    rounds: 20,
    model: "gauss",
    floor_model: "models/w_gauss.mdl",
    poses: poses(8, Some(7), 0),
    sounds: gauss::SOUNDS,
    ..PLAIN
};

pub(super) const EGON: Spec = Spec {
    class: "weapon_egon",
    id: 10,
    menu: (3, 2),
    rank: 20,
    ammo: Some(Ammo::Uranium),
    rounds: 20,
    model: "egon",
    floor_model: "models/w_egon.mdl",
    poses: poses(9, Some(10), 0),
    ..PLAIN
};

pub(super) const HORNET_GUN: Spec = Spec {
    class: "weapon_hornetgun",
    id: 11,
    menu: (3, 3),
    rank: 15,
    ammo: Some(Ammo::Hornets),
    rounds: 8,
    flags: SELF_FILLING,
    model: "hgun",
    floor_model: "models/w_hgun.mdl",
    poses: poses(4, Some(3), 0),
    ..PLAIN
};

pub(super) const GRENADES: Spec = Spec {
    class: "weapon_handgrenade",
    id: 12,
    menu: (4, 0),
    rank: 5,
    ammo: Some(Ammo::Grenades),
    rounds: 5,
    flags: THROWABLE,
    model: "grenade",
    floor_model: "models/w_grenade.mdl",
    poses: poses(7, Some(6), 0),
    ..PLAIN
};

pub(super) const MINES: Spec = Spec {
    class: "weapon_tripmine",
    id: 13,
    menu: (4, 2),
    rank: -10,
    ammo: Some(Ammo::Mines),
    rounds: 1,
    flags: THROWABLE,
    model: "tripmine",
    floor_model: "models/v_tripmine.mdl",
    poses: poses(6, Some(5), 0),
    ..PLAIN
};

pub(super) const SATCHELS: Spec = Spec {
    class: "weapon_satchel",
    id: 14,
    menu: (4, 1),
    rank: -10,
    ammo: Some(Ammo::Satchels),
    rounds: 1,
    flags: THROWABLE | SELECT_WHEN_EMPTY,
    model: "satchel",
    floor_model: "models/w_satchel.mdl",
    poses: poses(2, Some(3), 0),
    ..PLAIN
};

pub(super) const SNARKS: Spec = Spec {
    class: "weapon_snark",
    id: 15,
    menu: (4, 3),
    rank: 5,
    ammo: Some(Ammo::Snarks),
    rounds: 5,
    flags: THROWABLE,
    model: "squeak",
    floor_model: "models/w_sqknest.mdl",
    poses: poses(4, Some(3), 0),
    ..PLAIN
};

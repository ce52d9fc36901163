//! Last man or team standing as Adrenaline Gamer plays it, with `sv_ag_gametype lms`. Everybody starts
//! a round fully armed, nothing heals, and the dead watch until one side is left.

use super::teams;
use crate::border::Global;
use crate::messages::{Byte, Msg, Text, To};
use crate::player::Player;
use crate::prelude::*;
use crate::settings;
use crate::weapons::Ammo;

const COUNTDOWN_SECONDS: f32 = 8.0;
const WEAPONS: [&str; 13] = [
    "crowbar",
    "9mmhandgun",
    "357",
    "9mmAR",
    "shotgun",
    "crossbow",
    "rpg",
    "gauss",
    "hornetgun",
    "handgrenade",
    "satchel",
    "tripmine",
    "snark",
];
const AMMO: [(Ammo, i32); 5] = [
    (Ammo::Bullets, 250),
    (Ammo::RifleGrenades, 5),
    (Ammo::Buckshot, 125),
    (Ammo::Magnum, 36),
    (Ammo::Uranium, 100),
];

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// For two sides.
    Waiting,
    /// With when the round begins, and when that is next announced.
    Countdown(f32, f32),
    Playing,
}

static STAGE: Global<Cell<Stage>> = Global::new(Cell::new(Stage::Waiting));

pub fn is_on() -> bool {
    settings::GAME_TYPE.text() == "lms"
}

/// Nobody can be hurt then.
pub fn is_between_rounds() -> bool {
    is_on() && STAGE.get() != Stage::Playing
}

pub(super) fn start_map() {
    STAGE.set(Stage::Waiting);
}

pub(super) fn equip(player: &Player) {
    WEAPONS
        .iter()
        .for_each(|name| player.give(&format!("weapon_{name}")));
    AMMO.iter()
        .for_each(|&(ammo, rounds)| _ = player.add_ammo(ammo, rounds));
    player.give("item_longjump");
    player.ent.set_armorvalue(100.0);
}

fn has_two_sides(mut players: impl Iterator<Item = Player>) -> bool {
    let first = players.next();
    first.is_some_and(|first| players.any(|other| !teams::are_allies(&first, &other)))
}

pub(super) fn referee() {
    let announce =
        |seconds: i32| Msg::Countdown.send(To::All, &[Byte(seconds), Byte(1), Text(""), Text("")]);
    let living = || Player::all().filter(|player| player.ent.is_alive());
    match STAGE.get() {
        _ if !is_on() => {}
        Stage::Playing if !has_two_sides(living()) => STAGE.set(Stage::Waiting),
        Stage::Waiting if has_two_sides(Player::all()) => {
            STAGE.set(Stage::Countdown(time() + COUNTDOWN_SECONDS, time()));
        }
        Stage::Countdown(begins, _) if time() >= begins => {
            Player::all().for_each(|player| player.start_round());
            STAGE.set(Stage::Playing);
            announce(-1);
        }
        Stage::Countdown(begins, next) if time() >= next => {
            STAGE.set(Stage::Countdown(begins, next + 1.0));
            announce((begins - time()) as i32);
        }
        _ => {}
    }
}

//! What differs from one game library to the next, and from one server's settings to the next.
//!
//! A game is known by the variables and messages that its library registers, and never by its title.

#![forbid(unsafe_code)]

mod command;
mod events;
mod inventory;
mod items;
pub mod messages;
pub mod physics;
pub mod player;
mod projectile;
mod scoreboard;
mod slot;
mod sounds;
mod teamplay;
mod unsupported;
mod wav;
pub mod weapons;

use std::ffi::CStr;

pub use command::{Command, Keys, Typed};
pub use events::{Event, Hud, Sound, SoundOrigin, Speech, Text, WeaponListing};
pub use inventory::{Inventory, OwnedWeapon};
pub use items::{ItemKind, ItemName};
pub use physics::{Falls, Physics};
pub use projectile::Projectile;
pub use scoreboard::Scoreboard;
pub use slot::{MAX_CLIENTS, Slot};
pub use sounds::{NoiseKind, PickupSound, SoundSignature};
pub use wav::{WavError, WavSample};
pub use weapons::table::{Edition, SIDEARM, WeaponTable};

pub use teamplay::Teamplay;
pub use unsupported::{UNSUPPORTED, Unsupported};

/// The server's console variables. Each answer is `None` or false for one that does not exist.
pub trait Variables {
    fn number(&self, name: &'static CStr) -> Option<f32>;

    /// Whether its text is one of these words, in any case.
    fn is_one_of(&self, name: &'static CStr, words: &[&str]) -> bool;

    fn is_on(&self, name: &'static CStr) -> Option<bool> {
        self.number(name).map(|value| value != 0.0)
    }
}

/// The games that bots play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Half-Life before its 25th anniversary, and the mods that are made from it.
    Classic,
    /// Half-Life since then, as Valve and hlsdk-portable have it.
    Anniversary,
    Bugfixed,
    AdrenalineGamer,
}

/// Each game with a variable that those after it lack.
const SIGNS: [(&CStr, Game); 3] = [
    (c"mp_dmg_xbow_scope", Game::Bugfixed),
    (c"sv_ag_dmg_crossbow", Game::AdrenalineGamer),
    (c"sv_busters", Game::Anniversary),
];

/// Adrenaline Gamer's mode. The plugins that bring its modes to Bugfixed HL keep the name.
const MODE: &CStr = c"sv_ag_gametype";

impl Game {
    pub fn identify(variables: &dyn Variables) -> Game {
        let mut signs = SIGNS.into_iter();
        let found = signs.find(|(sign, _)| variables.number(sign).is_some());
        found.map_or(Game::Classic, |(_, game)| game)
    }

    pub fn edition(self) -> Edition {
        match self {
            Game::Classic | Game::AdrenalineGamer => Edition::Classic,
            Game::Anniversary | Game::Bugfixed => Edition::Anniversary,
        }
    }

    pub fn physics(self, variables: &dyn Variables) -> Physics {
        const MOST: f32 = 1e5;
        let read = |name, default: f32, least| {
            let value = variables.number(name).filter(|value| !value.is_nan());
            value.map_or(default, |value| value.clamp(least, MOST))
        };
        Physics {
            gravity: read(c"sv_gravity", 800.0, -MOST),
            max_speed: read(c"sv_maxspeed", 320.0, 0.0),
            step_height: read(c"sv_stepsize", 18.0, 0.0),
            falls: match (read(c"mp_falldamage", 0.0, -MOST) as i32, self) {
                (1, _) => Falls::BySpeed,
                (2, Game::Bugfixed) => Falls::Harmless,
                _ => Falls::Flat,
            },
        }
    }
}

/// The server's `mp_` settings that change how it is best to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub friendly_fire: bool,
    pub weapons_stay: bool,
    pub footsteps: bool,
}

pub fn rules(variables: &dyn Variables) -> Rules {
    Rules {
        friendly_fire: variables.is_on(c"mp_friendlyfire").unwrap_or(true),
        weapons_stay: variables.number(c"mp_weaponstay") > Some(0.0),
        footsteps: variables.is_on(c"mp_footsteps").unwrap_or(true),
    }
}

/// Whether players sit among the spectators until their next round or match.
pub fn has_rounds(variables: &dyn Variables) -> bool {
    variables.is_one_of(MODE, &["arena", "lms", "lts"])
        || variables.is_on(c"sv_ag_match_running") == Some(true)
}

/// The slots that AMX Mod X keeps for admins, by kicking whoever else takes one.
pub fn reserved_slots(variables: &dyn Variables) -> usize {
    variables.number(c"amx_reservation").unwrap_or(0.0) as usize
}

/// The slots that server browsers show, if that has been set.
pub fn visible_slots(variables: &dyn Variables) -> Option<usize> {
    let slots = variables.number(c"sv_visiblemaxplayers")? as usize;
    (slots > 0).then_some(slots)
}

#[cfg(test)]
impl<const N: usize> Variables for [(&CStr, &str); N] {
    fn number(&self, name: &'static CStr) -> Option<f32> {
        let (_, text) = self.iter().find(|it| it.0 == name)?;
        Some(text.parse().unwrap_or(0.0))
    }

    fn is_one_of(&self, name: &'static CStr, words: &[&str]) -> bool {
        self.iter().any(|it| it.0 == name && words.contains(&it.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}

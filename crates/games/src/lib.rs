//! What differs from one game library to the next, and from one server's settings to the next.
//!
//! A game is known by the variables and messages that its library registers, and never by its title.

#![forbid(unsafe_code)]

mod command;
mod descriptions;
mod events;
mod flags;
mod game;
mod inventory;
mod items;
mod locations;
pub mod messages;
mod monsters;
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
pub use flags::FlagState;
pub use game::Game;
pub use inventory::{Inventory, OwnedWeapon};
pub use items::{ItemKind, ItemName};
pub use locations::Locations;
pub use monsters::Monster;
pub use physics::{Falls, Physics};
pub use projectile::Projectile;
pub use scoreboard::Scoreboard;
pub use slot::{MAX_CLIENTS, Slot};
pub use sounds::{NoiseKind, PickupSound, SoundSignature};
pub use wav::{WavError, WavSample};
pub use weapons::limit::WeaponLimit;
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

/// Adrenaline Gamer's mode. The plugins that bring its modes to Bugfixed HL keep the name.
pub const GAME_TYPE: &CStr = c"sv_ag_gametype";

/// The server's settings that change how it is best to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub friendly_fire: bool,
    pub weapons_stay: bool,
    pub footsteps: bool,
    /// A mode may leave these out of the map.
    pub health_kits: bool,
    pub batteries: bool,
    pub chargers: bool,
}

pub fn rules(variables: &dyn Variables) -> Rules {
    Rules {
        friendly_fire: variables.is_on(c"mp_friendlyfire").unwrap_or(true),
        weapons_stay: variables.number(c"mp_weaponstay") > Some(0.0),
        footsteps: variables.is_on(c"mp_footsteps").unwrap_or(true),
        health_kits: variables.is_on(c"sv_ag_ban_health") != Some(true),
        batteries: variables.is_on(c"sv_ag_ban_armour") != Some(true),
        chargers: variables.is_on(c"sv_ag_ban_recharg") != Some(true),
    }
}

/// Whether a match is on, which those who come late have to watch.
pub fn is_match_running(variables: &dyn Variables) -> bool {
    variables.is_on(c"sv_ag_match_running") == Some(true)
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

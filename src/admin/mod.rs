//! What an admin can say, on the console or in `racc.cfg`.
//!
//! Commands only edit the settings and the roster. The host makes the server match them whenever a
//! map is ready, so a command means the same before, during and after a map load.

#![forbid(unsafe_code)]

mod commands;
mod config;
mod names;
mod roster;
mod settings;
#[cfg(test)]
mod tests;
mod words;

pub use commands::{Reply, Situation};
pub use config::decode;
pub use roster::{Member, MemberId, Order, Roster};
pub use settings::Settings;

#[derive(Default)]
pub struct Admin {
    pub settings: Settings,
    pub roster: Roster,
}

/// Why a command changed nothing, and what to type instead.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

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

pub use commands::{Asker, Command, Outcome, Reply, Situation, Usage};
pub use config::decode;
pub use roster::{Member, MemberId, Order, Roster};
pub use settings::Settings;
pub use words::place;

#[derive(Default)]
pub struct Admin {
    pub settings: Settings,
    pub roster: Roster,
    /// The host's commands, which need a running map.
    live: Vec<Usage>,
}

impl Admin {
    pub fn new(live: Vec<Usage>) -> Admin {
        Admin {
            live,
            ..Admin::default()
        }
    }
}

/// Why a command changed nothing, and what to type instead.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

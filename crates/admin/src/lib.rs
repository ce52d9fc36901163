//! What an admin can say: on the console, by rcon, in a variable, in a menu or in a file.
//!
//! Commands only edit the settings and the roster. The host makes the server match them whenever a
//! map is ready, so a command means the same before, during and after a map load.

#![forbid(unsafe_code)]

mod bot_entry;
mod bot_list;
mod bot_names;
mod bots;
mod chat_lines;
mod commands;
mod config;
mod files;
mod layers;
mod menu;
mod names;
pub mod other_bots;
mod quota;
mod rating;
pub mod server_files;
mod settings;
pub mod socket;
mod teams;
#[cfg(test)]
mod tests;
mod text;
mod toml_lines;
mod words;

pub use bot_entry::{AddRequest, BotEntry, BotId, Presence};
pub use bot_list::BotList;
pub use chat_lines::{Blanks, ChatLines, ChatOccasion};
pub use commands::{AdminCommand, Asker, CommandOutcome, CommandUsage, Drill, Reply, ServerFacts};
pub use files::{FileCheck, find, read_levels, read_weapons, review};
pub use layers::SettingSource;
pub use menu::{MenuChoice, MenuPage};
pub use names::checked_name;
pub use quota::PlayerCounts;
pub use rating::Rating;
pub use settings::Settings;
pub use teams::Teams;
pub use text::{check_letters, numbered};
pub use words::{place, split};

#[derive(Default)]
pub struct Admin {
    /// What the layers add up to. Only commands change it.
    pub settings: Settings,
    pub roster: BotList,
    pub phrases: ChatLines,
    pub rating: Rating,
    layers: layers::Layers,
    files: files::SettingsFiles,
    /// How many maps have been played since the library loaded, this one included.
    pub maps: u64,
    /// The host's commands, which need a running map.
    live: Vec<CommandUsage>,
}

impl Admin {
    pub fn new(live: Vec<CommandUsage>) -> Admin {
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

/// The lines of a file that were left out, by number.
pub type Complaints = Vec<(usize, Refusal)>;

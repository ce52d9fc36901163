//! What an admin can say: on the console, by rcon, in a variable, in a menu or in a file.
//!
//! Commands only edit the settings and the bot list. `racc_server` makes the server match them whenever a
//! map is ready, so a command means the same before, during and after a map load.

#![forbid(unsafe_code)]

mod bots;
mod commands;
mod files;
pub mod server_files;
mod settings;
#[cfg(test)]
mod tests;

pub use bots::chat_lines::{ChatLines, ChatOccasion};
pub use bots::entry::{BotEntry, BotId, BotOptions, GotoOrder, Presence};
pub use bots::list::BotList;
pub use bots::names::checked_name;
pub use bots::quota::PlayerCounts;
pub use bots::rating::Rating;
pub use bots::skill_choice::SkillChoice;
pub use bots::teams::Teams;
pub use commands::kick::BotSelection;
pub use commands::menu::{MenuChoice, MenuPage};
pub use commands::other_bots;
pub use commands::words::{place, quoted, split, suggestion};
pub use commands::{AdminCommand, Asker, CommandOutcome, CommandUsage, Drill, Reply, ServerFacts};
pub use files::text::{check_letters, numbered};
pub use files::tuning::read_tuning;
pub use files::{FileCheck, find, read_levels, read_weapons, review};
pub use settings::Settings;
pub use settings::layers::SettingSource;
pub use settings::socket;

#[derive(Default)]
pub struct Admin {
    /// What the layers add up to. Only commands change it.
    pub settings: Settings,
    pub bot_list: BotList,
    pub chat_lines: ChatLines,
    pub rating: Rating,
    layers: settings::layers::Layers,
    files: files::SettingsFiles,
    tunings: files::tuning::TuningFiles,
    /// How many maps have been played since the library loaded, this one included.
    pub maps: u64,
    /// The commands of `racc_server`, which need a running map.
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

//! The flags of capture the flag. There are two, and the game counts blue before red.

use serde::{Deserialize, Serialize};

/// What every player's display shows of a flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlagState {
    #[default]
    Home,
    Carried,
    Dropped,
}

impl FlagState {
    /// In the order of the flags.
    pub const TEAMS: [&str; 2] = ["blue", "red"];

    /// The game gives its flags these classes, whatever the map has called them.
    pub fn index_of_class(class: &str) -> Option<usize> {
        ["item_flag_team1", "item_flag_team2"]
            .iter()
            .position(|it| *it == class)
    }

    pub fn index_of_team(team: &str) -> Option<usize> {
        FlagState::TEAMS
            .iter()
            .position(|it| it.eq_ignore_ascii_case(team))
    }
}

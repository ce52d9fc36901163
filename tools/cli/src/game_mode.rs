//! The modes that the built-in server plays beside deathmatch. Each has two teams.

use clap::ValueEnum;
use racc_games::FlagState;
use racc_harness::Setup;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameMode {
    /// Capture the flag
    Ctf,
    /// Last team standing
    Lts,
}

impl GameMode {
    pub const TEAMS: [&str; 2] = FlagState::TEAMS;

    pub fn name(self) -> &'static str {
        match self {
            GameMode::Ctf => "capture the flag",
            GameMode::Lts => "last team standing",
        }
    }

    /// With the settings that Adrenaline Gamer gives it.
    pub fn set_up(self, setup: Setup) -> Setup {
        let setup = (setup.cvar("mp_teamplay", 1)).cvar("mp_teamlist", GameMode::TEAMS.join(";"));
        match self {
            GameMode::Ctf => setup
                .cvar("sv_ag_gametype", "ctf")
                .cvar("mp_friendlyfire", 1),
            GameMode::Lts => setup
                .cvar("sv_ag_gametype", "lms")
                .cvar("mp_friendlyfire", 0)
                .cvar("sv_ag_ban_health", 1)
                .cvar("sv_ag_ban_armour", 1)
                .cvar("sv_ag_ban_recharg", 1),
        }
    }
}

//! The rules of deathmatch, teamplay and two modes: who scores, where players appear, and when a map ends.

pub mod flags;
pub mod imitation;
pub mod last_standing;
mod map_cycle;
mod map_rules;
pub mod round;
pub mod score;
pub mod spawning;
pub mod teams;

use crate::border::engine;
use crate::settings;

pub use map_rules::equip;

pub fn start_map(map_teams: &teams::MapTeams) {
    imitation::start_map();
    teams::start_map(map_teams);
    round::start_map();
    flags::start_map();
    last_standing::start_map();
    spawning::start_map();
}

pub fn start_frame() {
    engine::publish_teamplay(settings::TEAMPLAY.number());
    round::referee();
    last_standing::referee();
}

//! Last man standing, last team standing and the arena: whoever is alive at the end of a round scores.
//!
//! That a death is final makes a squad keep together (`squad/group.rs`)
//! and a bot take cover sooner. The count of survivors says how keen a bot is to fight (`odds.rs`).

use racc_games::GAME_TYPE;

use super::{Mode, Sides};

pub(super) const MODE: Mode = Mode {
    name: "last man or team standing",
    is_on: |variables| variables.is_one_of(GAME_TYPE, &["lms", "lts"]),
    death_is_final: true,
    ..Mode::DEATHMATCH
};

/// Two duel, and the rest wait their turn.
pub(super) const ARENA: Mode = Mode {
    name: "arena",
    is_on: |variables| variables.is_one_of(GAME_TYPE, &["arena"]),
    sides: Sides::None,
    ..MODE
};

//! Modes. Each has a file with its [`Mode`]: how it is known, who is an enemy, what a death costs, and
//! the goals by which it is won.
//!
//! To add one, write that file and list it below.

pub(super) mod busters;
pub(super) mod capture_the_flag;
mod last_standing;

use std::fmt;

use racc_games::Variables;

use super::Beliefs;
use super::goals::{GoalContext, Review};

/// The first that is on is the one that is played.
static MODES: [&Mode; 4] = [
    &capture_the_flag::MODE,
    &last_standing::ARENA,
    &last_standing::MODE,
    &busters::MODE,
];

pub struct Mode {
    /// Its words in `racc status`.
    pub name: &'static str,
    /// By the server's variables, which a client is told of.
    is_on: fn(&dyn Variables) -> bool,
    /// The game takes it up only as a map loads, whatever becomes of the variables.
    begins_with_map: bool,
    pub sides: Sides,
    /// The dead watch until the next round.
    pub death_is_final: bool,
    /// It has flags to carry.
    pub has_flags: bool,
    /// Offers the tasks that score, beside those of every mode.
    pub(super) propose: fn(&mut Review, &GoalContext, &Beliefs),
}

/// Who is an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// All but its teammates on the scoreboard, if it has any.
    Teams,
    /// Everybody, whatever the scoreboard shows.
    None,
    /// The one who glows is everybody's, and all are his.
    OneAgainstAll,
}

impl Mode {
    /// A kill scores, and the dead come back. Every other states only where it differs.
    pub const DEATHMATCH: Mode = Mode {
        name: "deathmatch",
        is_on: |_| true,
        begins_with_map: false,
        sides: Sides::Teams,
        death_is_final: false,
        has_flags: false,
        propose: |_, _, _| {},
    };

    /// `before` is what it was a moment ago, unless the map has just begun.
    pub fn identify(variables: &dyn Variables, before: Option<&Mode>) -> &'static Mode {
        let is_played = |mode: &&Mode| match before {
            Some(before) if mode.begins_with_map => before == *mode,
            _ => (mode.is_on)(variables),
        };
        MODES
            .into_iter()
            .find(is_played)
            .unwrap_or(&Mode::DEATHMATCH)
    }
}

impl PartialEq for Mode {
    fn eq(&self, other: &Mode) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

//! Who a bot is: what stays the same about it from map to map.

mod faculties;
mod habits;
mod levels;
mod personality;

use std::sync::Arc;

use racc_tuning::Tuning;

pub use faculties::Faculties;
pub use habits::Habits;
pub use levels::{SkillLevels, SkillLevelsError, SkillLimits};
pub use personality::{Leaning, Personality};

/// How well a bot plays. Levels differ in reaction, hand, attention and judgement, never in what
/// they may know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skill {
    Novice,
    Easy,
    #[default]
    Normal,
    Hard,
    Expert,
}

impl Skill {
    /// From the weakest up.
    pub const ALL: [Skill; 5] = [
        Skill::Novice,
        Skill::Easy,
        Skill::Normal,
        Skill::Hard,
        Skill::Expert,
    ];
}

/// What a bot knows of a map before it has walked it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Knowledge {
    /// Knows the layout and where the pickups lie, as a regular player does.
    #[default]
    Veteran,
    /// Knows nothing, and learns by walking, looking and watching.
    Newcomer,
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub skill: Skill,
    pub knowledge: Knowledge,
    pub personality: Personality,
    pub faculties: Faculties,
    pub tuning: Arc<Tuning>,
    /// The server's seed. The bot's own random stream is drawn from this and its name.
    pub seed: u64,
}

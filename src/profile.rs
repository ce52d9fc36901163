//! Who a bot is: what stays the same about it from map to map.

/// How well a bot plays. Levels differ in reaction and hand, never in what they may know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skill {
    Novice,
    Easy,
    #[default]
    Normal,
    Hard,
    Expert,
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
    /// The server's seed. The bot's own random stream is drawn from this and its name.
    pub seed: u64,
}

/// What a level of skill comes to. The numbers are a matter of taste.
#[derive(Clone, Copy, Debug)]
pub struct Talent {
    /// From first sight of an enemy to the first move against him.
    pub reaction_seconds: f32,
    /// The mouse's reaction speed, from 0 to 1.
    pub hand_speed: f32,
    /// The share of each mouse axis that leaks into the other.
    pub hand_leak: f32,
    /// How far the aim wanders from its mark, in degrees.
    pub tremor: f32,
    pub gauss_jumps: bool,
}

impl Skill {
    pub fn talent(self) -> Talent {
        let (reaction_seconds, hand_speed, hand_leak, tremor) = match self {
            Skill::Novice => (0.70, 0.28, 0.12, 4.0),
            Skill::Easy => (0.48, 0.38, 0.09, 2.6),
            Skill::Normal => (0.32, 0.50, 0.06, 1.5),
            Skill::Hard => (0.24, 0.62, 0.04, 0.9),
            Skill::Expert => (0.18, 0.75, 0.03, 0.5),
        };
        Talent {
            reaction_seconds,
            hand_speed,
            hand_leak,
            tremor,
            gauss_jumps: self >= Skill::Hard,
        }
    }
}

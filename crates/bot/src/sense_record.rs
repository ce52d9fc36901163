//! What a bot senses and feels, as the trace log has it: a line of JSON for each record.

use std::fmt;

use racc_games::{Projectile, Slot};
use racc_mind::arbiters::LegsPriority;
use racc_mind::brain::Goal;
use racc_mind::percepts::{FAN_RAYS, Noise, Outfit};
use serde::{Deserialize, Serialize};

/// What comes before the JSON, to tell these lines from the rest of the log.
const LABEL: &str = "sensed ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SenseRecord {
    pub bot: String,
    pub time: f64,
    pub sensed: Sensed,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sensed {
    /// One comes with each command of a living bot.
    State(BotState),
    Noise(Noise),
    /// It has looked. What it saw follows.
    Look,
    Player(PlayerSighting),
    Projectile(ProjectileSighting),
    /// The free distance ahead, left, behind, right, up and down.
    Ranges([f32; 6]),
    /// The free distance along each ray, from right to left.
    Fan([f32; FAN_RAYS]),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BotState {
    /// The loudness under which it hears nothing.
    pub hearing_floor: f32,
    pub panic: f32,
    /// How quickly its hand moves the mouse.
    pub hand: f32,
    pub goal: Option<Goal>,
    pub reflex: Option<LegsPriority>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlayerSighting {
    pub who: Slot,
    pub outfit: Outfit,
    pub light: f32,
    pub size: f32,
    /// The bot's estimate.
    pub health: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProjectileSighting {
    pub kind: Projectile,
    pub light: f32,
    pub size: f32,
    pub will_hit: bool,
}

impl SenseRecord {
    /// The records among the lines of a log.
    pub fn read_all(log: &str) -> serde_json::Result<Vec<SenseRecord>> {
        let labelled = log.lines().filter_map(|line| line.split_once(LABEL));
        (labelled.filter(|(_, rest)| rest.starts_with('{')))
            .map(|(_, json)| serde_json::from_str(json))
            .collect()
    }
}

impl fmt::Display for SenseRecord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let json = serde_json::to_string(self).unwrap_or_default();
        write!(out, "{LABEL}{json}")
    }
}

//! What is counted of a side's play.

use std::ops::AddAssign;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// Seconds between two looks at the bots.
pub const BETWEEN_SAMPLES: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SideCounts {
    pub bot_minutes: f64,
    /// Of anyone but a teammate.
    pub kills: u32,
    /// Of other sides, and by them.
    pub enemy_kills: u32,
    pub enemy_deaths: u32,
    /// By its own hand, or by the map.
    pub suicides: u32,
    /// Of flags, by it and by the other side.
    pub captures: u32,
    pub enemy_captures: u32,
    pub draws: u32,
    /// How often a living bot was looked at, and of those, how often it stood still, flew or ran backwards.
    pub samples: u32,
    pub still: u32,
    pub airborne: u32,
    pub backwards: u32,
    pub speed_sum: f64,
    /// Degrees of yaw, to either side.
    pub turned: f64,
}

impl AddAssign for SideCounts {
    fn add_assign(&mut self, other: SideCounts) {
        self.bot_minutes += other.bot_minutes;
        self.kills += other.kills;
        self.enemy_kills += other.enemy_kills;
        self.enemy_deaths += other.enemy_deaths;
        self.suicides += other.suicides;
        self.captures += other.captures;
        self.enemy_captures += other.enemy_captures;
        self.draws += other.draws;
        self.samples += other.samples;
        self.still += other.still;
        self.airborne += other.airborne;
        self.backwards += other.backwards;
        self.turned += other.turned;
        self.speed_sum += other.speed_sum;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Per bot-minute.
    Kills,
    Suicides,
    /// Changes of the weapon in hand, per bot-minute.
    Draws,
    /// The mean along the ground, in units a second.
    Speed,
    /// The mean rate of the view, in degrees a second.
    Turning,
    /// The percentage of the time alive.
    Still,
    Airborne,
    Backwards,
}

impl Measure {
    pub fn of(self, counts: &SideCounts) -> f64 {
        let samples = f64::from(counts.samples.max(1));
        match self {
            Measure::Kills => f64::from(counts.kills) / counts.bot_minutes,
            Measure::Suicides => f64::from(counts.suicides) / counts.bot_minutes,
            Measure::Draws => f64::from(counts.draws) / counts.bot_minutes,
            Measure::Speed => counts.speed_sum / samples,
            Measure::Turning => counts.turned / samples / BETWEEN_SAMPLES,
            Measure::Backwards => 100.0 * f64::from(counts.backwards) / samples,
            Measure::Still => 100.0 * f64::from(counts.still) / samples,
            Measure::Airborne => 100.0 * f64::from(counts.airborne) / samples,
        }
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

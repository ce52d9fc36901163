//! What a bot is doing and what it believes. `racc why` prints this, in words or as JSON.

use arrayvec::ArrayString;
use glam::Vec3;
use racc_games::{FlagState, ItemKind};
use serde::{Deserialize, Serialize};

use super::{Goal, Reason};
use crate::arbiters::LegsPriority;
use crate::memory::LeadSource;
use crate::percepts::{Role, Whose};

/// Every time is in seconds from now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MindReport {
    /// The top goal, and then its subgoals.
    pub goals: Vec<TaskReport>,
    pub distraction: Option<TaskReport>,
    /// What has taken the legs from the goals.
    pub reflex: Option<LegsPriority>,
    /// A sentence on what it does with its weapon.
    pub hands: String,
    /// All that it has weighed, the best first.
    pub scores: Vec<TaskReport>,
    /// 1 is a stranger's.
    pub strength: f32,
    pub panic: f32,
    /// It cannot shoot until it has reloaded.
    pub must_reload: bool,
    pub threat: Option<ThreatReport>,
    pub leads: Vec<LeadReport>,
    /// What a lost enemy will go for.
    pub forecast: Option<ForecastReport>,
    /// Where an unseen enemy may first appear.
    pub expectation: Option<ExpectationReport>,
    pub teammates: Vec<TeammateReport>,
    /// The one that is back soonest is first.
    pub missing_pickups: Vec<MissingPickup>,
    /// In capture the flag.
    pub flags: Vec<FlagReport>,
    pub role: Role,
    pub died_at: Option<Vec3>,
    /// It has heard an alarm.
    pub strike_within: Option<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TaskReport {
    pub goal: Goal,
    pub at: Vec3,
    pub reason: Reason,
    /// 0 for a subgoal.
    pub score: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ThreatReport {
    pub at: Vec3,
    pub odds: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LeadReport {
    pub source: LeadSource,
    pub at: Vec3,
    pub age: f32,
    /// Set if it knows who he is.
    pub enemy: Option<EnemyReport>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EnemyReport {
    pub health: f32,
    pub weapon: ArrayString<16>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ForecastReport {
    pub item: ItemKind,
    pub at: Vec3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ExpectationReport {
    pub at: Vec3,
    pub soonest: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TeammateReport {
    pub at: Vec3,
    pub age: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MissingPickup {
    pub item: ItemKind,
    pub at: Vec3,
    pub back_in: f32,
    /// It did not sense it go.
    pub is_estimate: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FlagReport {
    pub whose: Whose,
    pub state: FlagState,
    /// `None` if it has no idea.
    pub at: Option<Vec3>,
}

impl MindReport {
    /// Its goals and its distraction, without what it has only weighed.
    pub fn tasks(&self) -> impl Iterator<Item = &TaskReport> {
        self.goals.iter().chain(&self.distraction)
    }

    pub fn has_goal(&self, goal: Goal) -> bool {
        self.tasks().any(|task| task.goal == goal)
    }

    pub fn has_reason(&self, reason: Reason) -> bool {
        self.tasks().any(|task| task.reason == reason)
    }
}
